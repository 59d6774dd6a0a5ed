"""What the table's own moves are decided on, where a game's moves get the state alone."""

from collections.abc import Mapping
from random import Random
from sys import maxsize
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Data, Name, tag_of
from stakes.core.events import Events, parted_events
from stakes.core.forms.prompts import Preview
from stakes.core.game import Game
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table.log import Log
from stakes.table.posts import Hearers

Names = Annotated[tuple[Name, ...], Meta(max_length=32)]
FINISHED = "The story has ended. A new scene reopens it."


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
        if self.state.arrangements.is_finished and tag_of(move) in self.game.moves:
            raise Refusal("finished", FINISHED)
        events = parted_events(move.decide(self._context_for(move), seat))
        if tag_of(move) in self.game.moves:
            self._require_entrances(seat, move, events)
        return events

    def preview(self, seat: Seat, move: Move[Any]) -> Preview:
        self.game.admit(self.state, seat, move)
        return move.preview(self._context_for(move), seat)

    @property
    def open_conflict(self) -> str:
        """Why something that waits for a lull cannot be done now, or "" if it can."""
        return "Settle or cancel what is open first." if self.game.in_conflict(self.state) else ""

    def _require_entrances(self, seat: Seat, move: Move[Any], events: Events) -> None:
        """Refuse a game's move that uses a hidden character in public, and does not bring it in."""
        for name, without_them in self.game.casting.named_while_hidden(self.state, events):
            try:
                move.decide(without_them, seat)  # it may only have had the same word in it
            except Refusal:
                detail = f"{name} is hidden, and this would name them to everyone. Reveal them."
                raise Refusal("hidden", detail) from None

    def _context_for(self, move: Move[Any]) -> Any:
        return self.state if tag_of(move) in self.game.moves else self


def own_or_for_the_gm(state: State, seat: Seat, name: str | None, refusal: str) -> Seat:
    """Return the seat that is named, which for a player must be their own, or else the sender's."""
    named = state.seat_named(name) if name else seat
    if named.id != seat.id and not seat.is_gm:
        raise Forbidden(refusal)
    return named


def hearers_named(state: State, names: str | tuple[str, ...] | None) -> Hearers:
    """Return the seats of these names, or None for no name. Refuse if any is wrong."""
    written = (names,) if isinstance(names, str) else names or ()
    seats = tuple(dict.fromkeys(state.seat_named(name).id for name in written))
    return seats if seats[1:] else seats[0] if seats else None
