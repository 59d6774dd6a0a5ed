"""Mechanics: rolls that are named, and then read as often as they like.

A mechanic is a list of `steps`. `meaning` says what each does, and both `rolling` and `counting`
take it from there.
"""
