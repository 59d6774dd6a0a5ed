"""Purses of points, for the games that have them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta

from stakes.core.data import Name, replace
from stakes.core.display import Board, Gauge, Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Option, Prompt, choice
from stakes.core.game import Kit
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import EVERYONE, Seat, SeatId, Seats
from stakes.core.state import State
from stakes.core.table_events import Joined
from stakes.core.text.words import count

MOST_POINTS = 10_000


class Purses(State):
    """The purses of a game's state. Mix it in, and declare `purses: dict[SeatId, int] = {}`."""

    if TYPE_CHECKING:  # a record cannot take fields from two bases
        purses: dict[SeatId, int] = {}

    def starting_points(self, seat: Seat) -> int:
        raise NotImplementedError

    def held(self, seat: SeatId) -> int:
        """The points that this seat has promised, and cannot spend meanwhile."""
        return 0

    def free(self, seat: SeatId) -> int:
        return self.purses[seat] - self.held(seat)

    def points(self) -> dict[str, int]:
        return {self.seats[seat].name: points for seat, points in self.purses.items()}

    def coins(self, show_held: bool = True) -> Board:
        """The top of the page: each seat's purse, with what is held drawn hollow."""
        gauges: dict[SeatId, tuple[Gauge, ...]] = {}
        for seat, points in self.purses.items():
            held = self.held(seat) if show_held else 0
            label = count(points, "point") + (f", {held} held" if held else "")
            gauges[seat] = (Gauge("coins", points - held, label, spare=held),)
        return Board(gauges)


class PurseOpened(Event[Purses], tag="purse_opened/1"):
    audience = EVERYONE
    survives_undo = True
    seat: SeatId
    points: int

    def apply(self, state: Purses) -> Purses:
        return replace(state, purses=state.purses | {self.seat: self.points})


class PurseCorrected(Event[Purses], tag="purse_corrected/1"):
    audience = EVERYONE
    seat: SeatId
    was: int
    points: int

    def apply(self, state: Purses) -> Purses:
        return replace(state, purses=state.purses | {self.seat: self.points})

    def tell(self, seats: Seats) -> Line:
        text = f"The GM corrects {seats[self.seat].name}’s purse from {self.was} to {self.points}."
        return Line(text, tone="business")


class CorrectPurse(Move[Purses], tag="purse"):
    """The GM sets a seat's purse."""

    gm_only = needs_fresh_screen = True
    seat: Name
    points: Annotated[int, Meta(ge=0, le=MOST_POINTS), about("It should hold")]

    @classmethod
    def menu_offers(cls, state: Purses, seat: Seat) -> Iterator[Prompt]:
        among = (Option(name, name, str(points)) for name, points in state.points().items())
        whose = choice("seat", "Whose purse?", among)
        yield cls.ask("Correct a purse", "menu", whose, "points", section="corrections")

    def events(self, state: Purses, seat: Seat) -> Events:
        owner = state.seat_named(self.seat, removed_too=True)
        if self.points < (held := state.held(owner.id)):
            raise Refusal(
                "points_held",
                f"{owner.name} may have to pay {count(held, 'point')} for what is open. "
                "Settle or cancel that first.",
            )
        return [PurseCorrected(owner.id, state.purses[owner.id], self.points)]


class PurseKit(Kit[Purses]):
    """The kit that opens a purse for each seat that joins, and lets the GM correct one."""

    parts = (PurseOpened, PurseCorrected, CorrectPurse)

    def react(self, state: Purses, event: Event[Any]) -> Events:
        if type(event) is Joined:
            return [PurseOpened(event.seat.id, state.starting_points(event.seat))]
        return ()
