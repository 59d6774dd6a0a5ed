"""What the table's own moves are decided on, where a game's moves get the state alone."""

from collections.abc import Mapping
from random import Random
from sys import maxsize
from typing import Any

from stakes.core.data import Data, tag_of
from stakes.core.events import Events, parted_events
from stakes.core.forms.prompts import Preview
from stakes.core.game import Game
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table.log import Log


class MoveContext(Data):
    """The table as a move finds it: the state that its seat knows, the game, the log and dice."""

    state: State
    game: Game[Any]
    log: Log[Any]
    random: Random
    moves: Mapping[str, type[Move[Any]]]
    until: int = maxsize
    """The entry of a past move that undo is trying again. The move must read none from there on."""

    def decide(self, seat: Seat, move: Move[Any]) -> Events:
        """Return the events of any move, the game's or the table's, or raise a `Refusal`."""
        self.game.admit(self.state, seat, move)
        return parted_events(move.decide(self._context_for(move), seat))

    def preview(self, seat: Seat, move: Move[Any]) -> Preview:
        self.game.admit(self.state, seat, move)
        return move.preview(self._context_for(move), seat)

    @property
    def open_conflict(self) -> str:
        """Why something that waits for a lull cannot be done now, or "" if it can."""
        return "Settle or cancel what is open first." if self.game.in_conflict(self.state) else ""

    def _context_for(self, move: Move[Any]) -> Any:
        return self.state if tag_of(move) in self.game.moves else self


def own_or_for_the_gm(state: State, seat: Seat, name: str | None, refusal: str) -> Seat:
    """Return the seat that is named, which for a player must be their own, or else the sender's."""
    named = state.seat_named(name) if name else seat
    if named.id != seat.id and not seat.is_gm:
        raise Forbidden(refusal)
    return named
