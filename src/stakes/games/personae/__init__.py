"""Personae, by Craig Hatler Games: highest die plus an attribute, in encounters that escalate.

An identity (`cast`) issues one of the `challenges`. Once its reactors have answered, the steps of
its resolution fall due one by one, each waiting for any dice. An attack that lands does `harm`.
Challenges start and escalate `encounters`, whose end heals or kills. `odds` and `bots` build
their pools with the table's own functions.
"""

from stakes.games.personae.game import Personae

__all__ = ["Personae"]
