"""Deadlines and standing answers, which keep a game moving while people are apart."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta

from stakes.core import forms, prompts
from stakes.core.data import Data, replace, unusual
from stakes.core.display import Line
from stakes.core.game import Event, Events, Game, Standing, State
from stakes.core.prompts import Option, Prompt
from stakes.core.reading import read
from stakes.core.seats import Audience, Seat, SeatId, Seats, only
from stakes.core.words import count
from stakes.table import questions
from stakes.table.log import Entry, Log
from stakes.table.moves import Sitting, TableMove
from stakes.table.seat_events import Announced, arranged

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_OFFERED = (60, 300, 3_600, 8 * 3_600, 86_400, 2 * 86_400, 3 * 86_400, 7 * 86_400)


class Clock(Data):
    seat: str
    default: str
    due: float | None
    """None while the clocks are stopped, by a pause or after an import."""
    left: float | None
    """The seconds that are left on a stopped clock."""


class DeadlineSet(Announced, tag="deadline_set/1"):
    seconds: int | None

    def apply(self, state: State) -> State:
        return arranged(state, deadline=self.seconds, clocks_held=False)

    def tell(self, seats: Seats) -> Line:
        if self.seconds is None:
            return Line("Answers have no deadline now.", tone="note")
        return Line(f"After {spelt(self.seconds)}, the usual answer will be given.", tone="note")


class StandingSet(Event[State], tag="standing_set/1"):
    lasting = True
    seat: SeatId
    answers: dict[str, Any]

    @property
    def audience(self) -> Audience:
        return only(self.seat)

    def apply(self, state: State) -> State:
        return arranged(state, standing=state.arrangements.standing | {self.seat: self.answers})

    def tell(self, seats: Seats) -> Line:
        return Line(f"You {'set' if self.answers else 'drop'} your standing answers.", tone="note")


class SetDeadline(TableMove, tag="deadline"):
    """The GM sets how long an answer may take before its default is given. Every clock restarts."""

    gm_only = while_paused = True
    seconds: Annotated[int, Meta(ge=1, le=365 * 86_400)] | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        now = state.arrangements
        return (
            [DeadlineSet(self.seconds)] if self.seconds != now.deadline or now.clocks_held else []
        )

    def linked(self, log: Log[Any], seat: Seat, entry: Entry[Any]) -> Entry[Any]:
        return replace(entry, waited={})


class SetStanding(TableMove, tag="standing"):
    """Replace one's standing answers. Nobody else can see them."""

    while_paused = True
    answers: dict[str, Any] = {}

    def decide_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        answers = unusual(read(table.game.standing, self.answers))
        unchanged = answers == state.arrangements.standing.get(seat.id, {})
        return [] if unchanged else [StandingSet(seat.id, answers)]


def clocks(game: Game[Any], log: Log[Any], known: State) -> tuple[Clock, ...]:
    """For the seats that this viewer knows to be waited for."""
    if known.arrangements.deadline is None:
        return ()
    visible, found = {seat.id for seat in questions.awaited(game, known)}, []
    for question in questions.open_questions(game, log.knowledge):
        left, usual = questions.seconds_left(log, question), question.usual
        due = round(log.entries[-1].at + left, 3)
        when = (None, round(left, 3)) if questions.clocks_stopped(known) else (due, None)
        if question.seat.id in visible:
            found.append(Clock(question.seat.name, usual.fallback or usual.label.lower(), *when))
    return tuple(found)


def offered(game: Game[Any], state: State, seat: Seat) -> Iterator[Prompt]:
    yield _standing(game.standing, tuple(state.arrangements.standing.get(seat.id, {}).items()))
    if seat.is_gm:
        yield _deadline(state.arrangements.deadline)
    if seat.is_gm and state.arrangements.clocks_held and not state.paused:
        about, note = "The clocks are held", "Once everyone is back. Each gets its full time."
        yield Prompt("resume", "Restart the clocks", "now", about=about, note=note)
    if seat.is_gm and state.arrangements.deadline:
        yield Prompt("deadline", "Drop the deadline", "menu", (), {"seconds": None}, "Run the game")


def spelt(seconds: int) -> str:
    """
    >>> spelt(172_800), spelt(90)
    ('2 days', '90 seconds')
    """
    return next(count(seconds // size, unit) for unit, size in _UNITS.items() if not seconds % size)


@lru_cache(maxsize=256)
def _standing(kind: type[Standing[Any]], chosen: tuple[tuple[str, Any], ...]) -> Prompt:
    fields = (prompts.group("answers", "", *forms.form(kind, dict(chosen))),)
    note = "You have some set." if chosen else "Private. They answer for you."
    label = "Set standing answers"
    return Prompt("standing", label, "menu", fields, about="You", note=note, setting=True)


@lru_cache(maxsize=64)
def _deadline(now: int | None) -> Prompt:
    among = (Option(each, spelt(each)) for each in sorted({*_OFFERED, *filter(None, [now])}))
    hint = "Then the usual answer is given."
    fields = (prompts.choice("seconds", "An answer may take", among, value=now, hint=hint),)
    return Prompt("deadline", "Set a deadline", "menu", fields, about="Run the game", setting=True)
