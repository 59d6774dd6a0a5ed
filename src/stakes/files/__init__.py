"""Files as people bring them: sheets from any editor or spreadsheet, and a whole table's file.

`documents` and `grids` turn bytes into records or rows, `spreadsheet` finds the characters among
the rows by their `headings`, and `sheet_files` hands each to its game and gathers the faults.
"""
