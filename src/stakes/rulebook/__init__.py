"""One game that plays any rulebook: a whole small game, written in TOML with no code."""

from stakes.rulebook.game import Rulebook

__all__ = ["Rulebook"]
