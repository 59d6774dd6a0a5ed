"""Stepping away, renaming or removing a seat, and handing the table to another GM."""

from collections.abc import Iterator
from typing import Annotated

from stakes.core.data import Name, replace
from stakes.core.display import Line
from stakes.core.events import Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt, choice
from stakes.core.moves import Candidates, Move
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat, SeatId, Seats
from stakes.core.state import State, arranged, everyone, with_seat
from stakes.core.table_events import AwayMarked, HandedOver, TableBusiness, TableEvent
from stakes.core.text.names import find, match
from stakes.core.text.words import quoted
from stakes.table.context import MoveContext, own_or_for_the_gm


def _others(state: State, seat: Seat) -> list[Seat]:
    return [other for other in state.present if other.id != seat.id]


def _not_removed(state: State, seat: Seat) -> list[Seat]:
    return [other for other in everyone(state).values() if not other.removed]


def _named(state: State, seat: Seat, name: str) -> Seat:
    seats = {other.name: other for other in _not_removed(state, seat)}
    return seats[find(name, seats, "a seat at this table")]


def _why_not_removable(state: State, seat: Seat, candidate: Seat) -> Refusal | None:
    if candidate.is_gm:
        return Refusal("gm_seat", "Hand the table to someone else before you leave it.")
    return None


def _why_not_heir(state: State, seat: Seat, candidate: Seat) -> Refusal | None:
    if candidate.role != "player" or candidate.bot:
        return Refusal("gm_seat", "Pick another person’s seat to hand the table to.")
    return None


_REMOVABLE = Candidates(_not_removed, _named, _why_not_removable)
_HEIRS = Candidates(_not_removed, _named, _why_not_heir)


class Away(Move[MoveContext], tag="away"):
    """Mark oneself, or the GM anyone, as not to be waited for."""

    while_paused = True
    away: bool = True
    seat: Name | None = None

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if seat.away and not seat.bot:
            yield cls.ask("I am back", "now", about="You are marked away").giving(away=False)
        elif not seat.bot:
            note = "Nobody will wait for you."
            yield cls.ask("Step away", "menu", section="you", note=note).giving(away=True)
        for away in (True, False) if seat.is_gm else ():
            who = choice(
                "seat",
                "Who?",
                (other.name for other in _others(table.state, seat) if other.away != away),
            )
            label = f"Mark a seat {'away' if away else 'back'}"
            yield cls.ask(label, "menu", who, section="seats").giving(away=away)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        refusal = "You can only mark yourself as away or back."
        marked = own_or_for_the_gm(table.state, seat, self.seat, refusal)
        return [AwayMarked(marked.id, self.away, seat.id)] if marked.away != self.away else []


class Renamed(TableBusiness, tag="seat_renamed/1"):
    seat: SeatId
    was: str
    name: str

    def apply(self, state: State) -> State:
        return with_seat(state, replace(state.seats[self.seat], name=self.name))

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.was} is now called {self.name}.", tone="note")


class Rename(Move[MoveContext], tag="rename"):
    """Rename one's own seat, or the GM anyone's."""

    while_paused = True
    name: Annotated[Name, about("The new name")]
    seat: Name | None = None

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Change my name", "menu", section="you")
        if seat.is_gm:
            whose = choice("seat", "Whose?", (other.name for other in _others(table.state, seat)))
            yield cls.ask("Rename a seat", "menu", whose, "name", section="seats")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        renamed = own_or_for_the_gm(
            table.state, seat, self.seat, "You can only rename your own seat."
        )
        others = [other.name for other in everyone(table.state).values() if other.id != renamed.id]
        if taken := match(self.name, others):
            raise Refusal("name_taken", f"{quoted(taken)} is taken at this table.")
        return [Renamed(renamed.id, renamed.name, self.name)] if self.name != renamed.name else []


class Removed(TableEvent, tag="removed/1"):
    survives_undo = True
    seat: SeatId
    by: SeatId

    def apply(self, state: State) -> State:
        asking = state.arrangements.returning.items()
        state = arranged(
            state, returning={code: seat for code, seat in asking if seat != self.seat}
        )
        return with_seat(
            state, replace(everyone(state)[self.seat], removed=True, away=True, bot=False)
        )

    def tell(self, seats: Seats) -> Line:
        by, name = seats[self.by].name, seats[self.seat].name
        return Line(f"{by} removes {name} from the table.", tone="note")


class Remove(Move[MoveContext], tag="remove"):
    """The GM shuts a seat out. Its characters stay, for the GM to hand over or retire."""

    gm_only = while_paused = True
    seat: Name

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        whose = choice(
            "seat", "Whose?", (other.name for other in _REMOVABLE.all(table.state, seat))
        )
        note = "They can ask to come back."
        yield cls.ask("Remove a seat", "menu", whose, section="seats", note=note)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return [Removed(_REMOVABLE.named(table.state, seat, self.seat).id, seat.id)]


class HandOver(Move[MoveContext], tag="hand_over"):
    """The GM gives the role, and its secrets, to another seat. Undo cannot reach past this."""

    gm_only = slow = True
    seat: Name

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask(
            f"Make someone else {table.game.gm_title}",
            "menu",
            choice("seat", "Who?", (other.name for other in _HEIRS.all(table.state, seat))),
            section="seats",
            caution="They will see all that you have hidden. This cannot be undone.",
            blocked=table.open_conflict,
        )

    def events(self, table: MoveContext, seat: Seat) -> Events:
        heir = _HEIRS.named(table.state, seat, self.seat)
        if busy := table.open_conflict:
            raise Refusal("conflict_open", busy)
        return [HandedOver(seat.id, heir.id)]
