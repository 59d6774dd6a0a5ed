"""What the table's own moves have in common."""

from collections.abc import Iterable, Mapping
from random import Random
from sys import maxsize
from typing import Any, ClassVar

from stakes.core.data import Data
from stakes.core.events import Events, parted_events
from stakes.core.forms.prompts import Preview, Prompt
from stakes.core.game import Game
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table.entry import Entry
from stakes.table.log import Log


class Sitting(Data):
    """What the table's own moves may need beside the state."""

    game: Game[Any]
    log: Log[Any]
    random: Random
    moves: Mapping[str, type[Move[Any]]]
    until: int = maxsize
    """While undo tries a past move again, its entry. It must look at none from there on."""

    def decide(self, state: State, seat: Seat, move: Move[Any]) -> Events:
        if isinstance(move, TableMove):
            self.game.admit(state, seat, move)
            return parted_events(move.events_at(self, state, seat))
        return parted_events(self.game.decide(state, seat, move))

    def conflict_open(self, state: State) -> str:
        """Why something that waits for a lull cannot be done now, if it cannot."""
        return "Settle or cancel what is open first." if self.game.in_conflict(state) else ""


class TableMove(Move[State]):
    """A move that needs the log, the game or the dice overrides the methods that end in `_at`."""

    anonymous: ClassVar[bool] = False
    """Nothing that is stored says who made it."""
    gives_way: ClassVar[bool] = False
    """It came after the first release, so a game that has a move of its tag keeps its own."""
    keeps_secret_parts: ClassVar[bool] = False
    """Its text is parted, so that a remark in it stays its writer's."""
    reads_log: ClassVar[bool] = False
    """Its prompts can change when a move is made or taken back, whatever becomes of the state."""

    @classmethod
    def offers_at(cls, table: Sitting, state: State, seat: Seat) -> Iterable[Prompt]:
        return cls.offers(state, seat)

    @classmethod
    def menu_offers_at(cls, table: Sitting, state: State, seat: Seat) -> Iterable[Prompt]:
        return cls.menu_offers(state, seat)

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        return self.events(state, seat)

    def foresee_at(self, table: Sitting, state: State, seat: Seat) -> Preview:
        return Preview()

    def cautions_at(self, table: Sitting, state: State, seat: Seat) -> tuple[str, ...]:
        """Anything grave that it would bring about, which the page must show before it is made."""
        return ()

    def linked(self, table: Sitting, seat: Seat, entry: Entry[Any]) -> Entry[Any]:
        """Its entry, pointing to any earlier ones that it bears on."""
        return entry


def own_or_for_the_gm(state: State, seat: Seat, name: str | None, refusal: str) -> Seat:
    """The seat that is named, which for a player must be their own. With no name, the sender's."""
    named = state.seat_named(name) if name else seat
    if named.id != seat.id and not seat.is_gm:
        raise Forbidden(refusal)
    return named
