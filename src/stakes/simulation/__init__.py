"""Play and analysis with nobody at the table. Nothing here does any I/O.

An `Evening` makes moves by the same rules as a real table, and keeps only a tally. A `Playtest`
says how its bots play and what to count, and a `Study` is any other question of a game. Both give
a `Report`, which is plain data for the terminal or the lab page to draw.
"""
