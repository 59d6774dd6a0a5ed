"""Rulebooks: whole games as plain text, with no code. rules.md is the guide to the language.

`reading` turns a text into a checked program, once. `running` is that program and the machine that
runs it, which knows nothing of who answers its questions or throws its dice. People do that in
`playing`, on the `sheets` that it draws, and bots and exact counting in `lab`.
"""

from stakes.rulebook.game import Rulebook

__all__ = ["Rulebook"]
