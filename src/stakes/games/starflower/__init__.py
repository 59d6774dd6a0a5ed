"""The Starflower Throne, by Bosch: one player names a price, and the other takes it or pays it.

`actions` stay open to challenge until each seat has had its chance. A challenge, an insistence and
a compel are all `offers`, which `answers` settles or, for a rejected compel, puts to a vote.
What a seat might owe is held meanwhile. The prices themselves are in `house_rules`, where the
solver and the bots read them too.
"""

from stakes.games.starflower.game import Starflower

__all__ = ["Starflower"]
