"""From a rulebook's text to its program, or to its faults.

From what is `written`, `book` has `kinds` build the sheets and `moves` the routines, out of
`formulas`, `asks` and `steps`. `public` is the players' copy.
"""
