"""What a group has settled about its table, apart from any game."""

from typing import Any

from stakes.core.data import Data
from stakes.core.seats import Seat, SeatId


class Door(Data):
    open: bool
    number: int = 0
    """Each opening has a new link, so closing is the way to be rid of one that leaked."""


class UndoRequest(Data):
    seat: SeatId
    words: str
    """The move, in words that show whose it was."""


class Arrangements(Data):
    players: Door = Door(open=True)
    watchers: Door = Door(open=False)
    spectators: dict[SeatId, Seat] = {}
    returning: dict[str, SeatId] = {}
    """By the code that each newcomer was shown: the seat that they say is theirs."""
    undo_requests: dict[int, UndoRequest] = {}
    """By the move's position in the story that everyone sees."""
    keep_out: tuple[str, ...] = ()
    deadline: int | None = None
    """The seconds that an answer may take."""
    clocks_held: bool = False
    """After an import, until the GM restarts them."""
    standing: dict[SeatId, dict[str, Any]] = {}
    cue: int | None = None
    """At a practice table, how far the lesson has got."""
