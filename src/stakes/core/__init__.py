"""What a game is. Nothing here does any I/O.

A `Move` says when it is offered, and turns into `Event`s or raises a `Refusal`. The events are
stored, and then each one's `apply` folds it into the `State`. Deciding judges and changes nothing.
Applying never judges, so a rule that is mended later rewrites no old game. `consequences` adds
what follows by itself: the `Game`'s reactions, what falls due, and the server's dice.

Each event names its audience, and `knowledge` keeps a state for each seat from only the events that
it heard. A seat's moves are decided on that state, and its view and prompts are made from it, so
none of them can give a secret away. Only what happens by itself sees the whole truth.
"""
