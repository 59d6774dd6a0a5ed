"""Sealed bids: everyone bids in secret, and the winner pays those who lost.

All hear that a seat has answered, and only that seat hears what. Once nobody is awaited, the
reveal falls due. `conflict` has the rules, and `game` the view and the bot.
"""

from stakes.games.sealed.game import Sealed

__all__ = ["Sealed"]
