"""A challenge, from its declaration through its answers and its dice to its result.

`pools` turns a sheet and a choice into dice, and `read_dice` compares two throws. Neither knows of
the table, so the odds use them too.
"""
