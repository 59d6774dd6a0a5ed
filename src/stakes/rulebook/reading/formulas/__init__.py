"""Formulas: what their names stand for in a `scope`, and `compiling` them into functions."""
