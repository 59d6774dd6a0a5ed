"""What a game that is played for points imports: purses, and a playtest to compare such games."""

from stakes.kits.purses import PurseKit, Purses
from stakes.simulation.contests import Contest, Contests, Leftover, Side, numbers

__all__ = ["Contest", "Contests", "Leftover", "PurseKit", "Purses", "Side", "numbers"]
