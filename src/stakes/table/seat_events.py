"""What happens to seats and invitations, and how the story tells it."""

from typing import Any, Literal

from stakes.core.arrangements import Door
from stakes.core.data import replace, without
from stakes.core.display import Line
from stakes.core.game import Event, State
from stakes.core.happenings import Happening
from stakes.core.seats import EVERYONE, THE_GM, Seat, SeatId, Seats

Guests = Literal["players", "watchers"]


def everyone(state: State) -> Seats:
    """Games know nothing of spectators, so those are kept apart from the seats."""
    spectators = state.arrangements.spectators
    return state.seats | spectators if spectators else state.seats


def arranged(state: State, **changes: Any) -> State:
    return replace(state, arrangements=replace(state.arrangements, **changes))


def with_seat(state: State, seat: Seat) -> State:
    if seat.role == "spectator":
        return arranged(state, spectators=state.arrangements.spectators | {seat.id: seat})
    return replace(state, seats=state.seats | {seat.id: seat})


class Announced(Event[State]):
    audience = EVERYONE
    lasting = True


class Watching(Announced, tag="watching/1"):
    seat: Seat

    def apply(self, state: State) -> State:
        return with_seat(state, self.seat)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.seat.name} joins the table, to watch.", tone="note")


class DoorSet(Announced, tag="door_set/1"):
    guests: Guests
    door: Door
    by: SeatId

    def apply(self, state: State) -> State:
        return arranged(state, **{self.guests: self.door})

    def tell(self, seats: Seats) -> Line:
        whom = "new players" if self.guests == "players" else "spectators"
        does = "opens" if self.door.open else "closes"
        return Line(f"{seats[self.by].name} {does} the table to {whom}.", tone="note")


class Removed(Happening, tag="removed/1"):
    lasting = True
    seat: SeatId
    by: SeatId

    def apply(self, state: State) -> State:
        asking = state.arrangements.returning.items()
        state = arranged(state, returning={code: s for code, s in asking if s != self.seat})
        return with_seat(
            state, replace(everyone(state)[self.seat], removed=True, away=True, bot=False)
        )

    def tell(self, seats: Seats) -> Line:
        by, name = seats[self.by].name, seats[self.seat].name
        return Line(f"{by} removes {name} from the table.", tone="note")


class ReturnAsked(Event[State], tag="return_asked/1"):
    audience = THE_GM
    lasting = True
    seat: SeatId
    code: str

    def apply(self, state: State) -> State:
        return arranged(state, returning=state.arrangements.returning | {self.code: self.seat})


class ReturnAnswered(Event[State], tag="return_answered/1"):
    audience = THE_GM
    lasting = True
    code: str
    allowed: bool

    def apply(self, state: State) -> State:
        return arranged(state, returning=without(state.arrangements.returning, self.code))


class Returned(Announced, tag="returned/1"):
    seat: SeatId
    by: SeatId | None
    """None is whoever runs the server."""

    def apply(self, state: State) -> State:
        seat = everyone(state)[self.seat]
        return with_seat(state, replace(seat, removed=False, away=False)) if seat.removed else state

    def tell(self, seats: Seats) -> Line:
        by = "Whoever runs the server" if self.by is None else seats[self.by].name
        return Line(f"{by} lets {seats[self.seat].name} back into their seat.", tone="note")
