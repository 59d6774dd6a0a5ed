"""What all games share: seats, the log, secrets, undo and chance. Nothing here does any I/O.

A `Table` turns a request into an `Entry`, and changes nothing. Its holder stores the entry and only
then appends it to the `log`, whose fold is each seat's state. `moves` has the moves of every game,
`automatic` makes those that nobody asks for, and `story` is the log as one seat may read it.
"""
