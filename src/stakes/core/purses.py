"""Purses of points, for the games that have them."""

from typing import Annotated, Any

from msgspec import Meta

from stakes.core import prompts
from stakes.core.data import Name, replace
from stakes.core.display import Board, Gauge, Line
from stakes.core.game import Event, Events, Move, State
from stakes.core.prompts import Prompt
from stakes.core.refusal import Refusal
from stakes.core.seats import EVERYONE, Seat, SeatId, Seats
from stakes.core.words import count

MOST_POINTS = 10_000


class Purses(State, kw_only=True):
    purses: dict[SeatId, int] = {}

    def held(self, seat: SeatId) -> int:
        """The points that this seat has promised, and cannot spend meanwhile."""
        return 0

    def free(self, seat: SeatId) -> int:
        return self.purses[seat] - self.held(seat)

    def points(self) -> dict[str, int]:
        return {self.seats[seat].name: points for seat, points in self.purses.items()}


class PurseOpened(Event[Purses], tag="purse_opened/1"):
    audience = EVERYONE
    lasting = True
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
        name = seats[self.seat].name
        return Line(f"The GM corrects {name}’s purse from {self.was} to {self.points}.")


class CorrectPurse(Move[Purses], tag="purse"):
    """The GM sets a seat's purse."""

    gm_only = needs_fresh_screen = True
    seat: Name
    points: Annotated[int, Meta(ge=0, le=MOST_POINTS)]

    def decide(self, state: Purses, seat: Seat) -> Events:
        owner = state.seat_named(self.seat, removed_too=True)
        if self.points < (held := state.held(owner.id)):
            raise Refusal(
                "points_held",
                f"{owner.name} may have to pay {count(held, 'point')} for what is open. "
                "Settle or cancel that first.",
            )
        return [PurseCorrected(owner.id, state.purses[owner.id], self.points)]


def correction(state: Purses) -> Prompt:
    among = (prompts.Option(name, name, str(points)) for name, points in state.points().items())
    fields = (
        prompts.choice("seat", "Whose purse?", among),
        prompts.number("points", "It should hold", 0, MOST_POINTS, required=True),
    )
    return Prompt("purse", "Correct a purse", "menu", fields, about="Put things right")


def coins(points: int, held: int = 0) -> Gauge:
    label = count(points, "point") + (f", {held} held" if held else "")
    return Gauge("coins", points - held, label, spare=held)


def board(state: Purses, **more: Any) -> Board:
    gauges = {seat: (coins(points, state.held(seat)),) for seat, points in state.purses.items()}
    return Board(dict(gauges), **more)
