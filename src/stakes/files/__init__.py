"""Files as people bring them: sheets, pictures, rulebooks, and a whole table's file.

`documents` and `grids` turn bytes into records or rows, `spreadsheet` finds the characters among
the rows by their `headings`, `hiding` reads the marks that hide one, and `sheet_files` hands each
to its game and gathers the faults. `pictures`, `rulebook_files` and `table_files` read the rest.
"""
