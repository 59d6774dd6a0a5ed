"""From a rulebook's text to its program, or to its faults.

`source` reads the TOML and knows each thing's line, and `records` fits that to the `schema`. `book`
then has `kinds` build the sheets and `moves` the routines, from `formulas`, `asks` and `steps`,
whose names `scope` resolves.
"""
