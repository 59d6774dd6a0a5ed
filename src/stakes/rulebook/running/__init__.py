"""A rulebook's program, and running it.

A `world` has holders, whose values are the `parts` of their kind of sheet. A move is a routine of
`steps`, `questions` and `rolls`, which the `machine` takes one by one. When one needs an answer or
dice that it cannot have yet, the machine stops, and its frames are plain data to go on from.
"""
