"""From a sheet to a pool of dice, and from two throws to a result.

Neither module knows of the table, so the odds use them too.
"""
