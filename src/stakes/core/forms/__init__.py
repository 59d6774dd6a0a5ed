"""Asking people for values, and checking what they send.

A `Prompt` is a move that a seat has now, with its `Field`s. Most fields are made from a record's
annotations, which `validation` also holds a request to. So a label or a bound is written once.
"""
