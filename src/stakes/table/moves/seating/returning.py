"""Asking for an old seat back, and the GM's answer, which can itself be taken back."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from stakes.core.data import MOST_SEATS, Name, Phrase, replace, without
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game
from stakes.core.moves import Move
from stakes.core.refusal import Busy, Malformed, Refusal
from stakes.core.seats import THE_GM, Seat, SeatId, Seats
from stakes.core.state import Admission, State, arranged, everyone, with_seat
from stakes.core.table_events import TableBusiness
from stakes.core.text.names import fold
from stakes.core.text.words import quoted
from stakes.table.context import MoveContext
from stakes.table.log import ANYONE
from stakes.table.moves.seating.invitations import namesake, require_room
from stakes.table.moves.seating.seats import Removed


class ReturnAsked(Event[State], tag="return_asked/1"):
    audience = THE_GM
    survives_undo = True
    seat: SeatId
    code: str

    def apply(self, state: State) -> State:
        return arranged(state, returning=state.arrangements.returning | {self.code: self.seat})


def return_asked(truth: State, name: str, random: Random) -> ReturnAsked:
    seat, waiting = namesake(truth, name), truth.arrangements.returning
    if seat is None:
        raise Refusal("unknown_name", f"Nobody at this table is called {quoted(name)}.")
    if len(waiting) >= MOST_SEATS:
        raise Busy("Too many are waiting to be let back in. Ask the GM to answer them first.")
    codes = map(str, random.sample(range(1000, 10_000), MOST_SEATS))
    return ReturnAsked(seat.id, next(code for code in codes if code not in waiting))


def character_called(game: Game[Any], state: State, name: str) -> tuple[str, Seat] | None:
    """Return a player's character of this name, or with it as part of theirs, and its seat."""
    players = game.casting.players(state)
    fitting = (full_name for full_name in players if f" {fold(name)} " in f" {fold(full_name)} ")
    character = min(fitting, key=len, default=None)
    return (character, state.seats[players[character]]) if character else None


class ReturnAnswered(Event[State], tag="return_answered/1"):
    audience = THE_GM
    survives_undo = True
    code: str
    allowed: bool

    def apply(self, state: State) -> State:
        return arranged(state, returning=without(state.arrangements.returning, self.code))


class Returned(TableBusiness, tag="returned/1"):
    seat: SeatId
    by: SeatId | None
    """The seat that let them in, or None for whoever runs the server."""
    admission: int = 0
    """The admission's number, if it can be taken back."""

    @property
    def thread(self) -> str:
        return _thread_of(self.admission) if self.admission else ""

    def apply(self, state: State) -> State:
        seat = everyone(state)[self.seat]
        if self.admission:
            admitted = {self.admission: Admission(seat.id, state.session, seat.removed)}
            state = arranged(state, admissions=_recent_admissions(state) | admitted)
        return with_seat(state, replace(seat, removed=False, away=False)) if seat.removed else state

    def tell(self, seats: Seats) -> Line:
        by = "Whoever runs the server" if self.by is None else seats[self.by].name
        return Line(f"{by} lets {seats[self.seat].name} back into their seat.", tone="note")


class LetIn(Move[MoveContext], tag="let_in"):
    """The GM answers a request for a seat. Letting one in turns away any others who ask for it.

    No prompt holds a code, so that the GM must hear it from the player.
    """

    gm_only = while_paused = True
    code: Annotated[Phrase, about("Their code", required=True)] = ""
    allowed: bool = True
    seat: Name | None = None
    """The seat that the code must be asking for. With no code, all who ask for it are meant."""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        for wanted in dict.fromkeys(table.state.arrangements.returning.values()):
            name = everyone(table.state)[wanted].name
            asked = cls.ask(
                f"Let {name} in",
                "now",
                about=f"Someone asks for {name}’s seat",
                quote=f"Ask {name} for the code on their screen. It opens their secrets.",
                waiting=True,
            ).giving(seat=name)
            yield asked
            yield replace(asked, label="Turn away", fields=()).giving(allowed=False)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        state = table.state
        asking = self._matching_requests(state)
        if not self.allowed:
            return [ReturnAnswered(code, False) for code in asking]
        ((code, wanted),) = asking.items()
        if everyone(state)[wanted].removed:
            require_room(state)
        rivals = (
            other
            for other, asked_for in state.arrangements.returning.items()
            if asked_for == wanted
        )
        admitted = Returned(wanted, seat.id, len(table.log.seen_by(ANYONE)) + 1)
        return [*(ReturnAnswered(other, other == code) for other in rivals), admitted]

    def _matching_requests(self, state: State) -> dict[str, SeatId]:
        code = fold(self.code).replace(" ", "")
        if not code and (self.allowed or not self.seat):
            raise Malformed("Give the “code” that is on the returning player’s screen.")
        named = self.seat and namesake(state, self.seat)
        asking = {
            other: wanted
            for other, wanted in state.arrangements.returning.items()
            if code in ("", other) and (not self.seat or (named and wanted == named.id))
        }
        if not asking:
            whose = f" for {self.seat}’s seat" if self.seat else ""
            detail = (
                f"Nobody is waiting{whose}{' with that code. Ask for it again' if code else ''}."
            )
            raise Refusal("nothing_asked", detail)
        return asking


class AdmissionTakenBack(TableBusiness, tag="admission_taken_back/1"):
    admission: int
    seat: SeatId
    by: SeatId

    @property
    def thread(self) -> str:
        return _thread_of(self.admission)

    def apply(self, state: State) -> State:
        return arranged(state, admissions=without(state.arrangements.admissions, self.admission))

    def tell(self, seats: Seats) -> Line:
        by, name = seats[self.by].name, seats[self.seat].name
        text = f"{by} signs that device out again, which turns off any notices for {name}."
        return Line(text, tone="note")


class ShutOut(Move[MoveContext], tag="shut_out"):
    """The GM takes back an admission of this game session, with any device that came in by it."""

    gm_only = while_paused = True
    admission: int

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        for number, admission in _recent_admissions(table.state).items():
            if not (admitted := everyone(table.state)[admission.seat]).removed:
                caution = f"It signs out that device. {admitted.name}’s earlier ones keep the seat."
                label, thread = f"That was not {admitted.name}", _thread_of(number)
                yield cls.ask(label, "thread", thread=thread, caution=caution).giving(
                    admission=number
                )

    def events(self, table: MoveContext, seat: Seat) -> Events:
        if (admission := _recent_admissions(table.state).get(self.admission)) is None:
            detail = "That admission is taken back already, or was in an earlier game session."
            raise Refusal("nothing_asked", detail)
        again = admission.was_removed and not everyone(table.state)[admission.seat].is_gm
        removed = [Removed(admission.seat, seat.id)] if again else []
        return [AdmissionTakenBack(self.admission, admission.seat, seat.id), *removed]


def _recent_admissions(state: State) -> dict[int, Admission]:
    admissions = state.arrangements.admissions.items()
    return {
        number: admission for number, admission in admissions if admission.session >= state.session
    }


def _thread_of(admission: int) -> str:
    return f"admission-{admission}"
