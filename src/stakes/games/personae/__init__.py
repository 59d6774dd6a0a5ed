"""Personae, by Craig Hatler Games: highest die plus an attribute, in encounters that escalate.

From the bottom up: `read_dice` compares two throws, `sheets` makes their pools, `odds` counts them.
`state` is what is on the table, and `consequences` are the events that change it. `challenges` are
the heart of the game, and `encounters`, `harm` and `growth` are the moves around them. `cast` shows
it all, `bots` play it, and `studies` answer a designer.
"""

from stakes.games.personae.game import Personae

__all__ = ["Personae"]
