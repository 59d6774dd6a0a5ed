"""A rulebook at a table.

A seat's move only records an answer, once a trial on what that seat knows has shown it to be legal.
`driving` then runs the machine on the whole truth, and `story` turns what happens into events,
each under its own audience. The machine's frames wait in the `state` as an `Attempt`.
"""
