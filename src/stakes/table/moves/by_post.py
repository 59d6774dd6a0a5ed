"""Deadlines and standing answers, which keep a game moving while people are apart."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import unusual
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import form
from stakes.core.forms.prompts import Field, Option, Prompt, choice
from stakes.core.forms.validation import read
from stakes.core.game import StandingAnswers
from stakes.core.moves import Move
from stakes.core.seats import Audience, Seat, SeatId, Seats, only
from stakes.core.state import State, arranged
from stakes.core.table_events import TableBusiness
from stakes.core.text.words import count
from stakes.table.context import MoveContext
from stakes.table.entry import Link

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_OFFERED_SECONDS = (60, 300, 3_600, 8 * 3_600, 86_400, 2 * 86_400, 3 * 86_400, 7 * 86_400)


class DeadlineSet(TableBusiness, tag="deadline_set/1"):
    seconds: int | None

    def apply(self, state: State) -> State:
        return arranged(state, deadline=self.seconds, clocks_held=False)

    def tell(self, seats: Seats) -> Line:
        if self.seconds is None:
            return Line("Answers have no deadline now.", tone="note")
        return Line(
            f"After {duration_in_words(self.seconds)}, the usual answer will be given.", tone="note"
        )


class SetDeadline(Move[MoveContext], tag="deadline"):
    """The GM sets how long an answer may take before its default is given. Every clock restarts."""

    gm_only = while_paused = True
    seconds: Annotated[int, Meta(ge=1, le=365 * 86_400)] | None = None

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        deadline = table.state.arrangements.deadline
        yield cls.ask(
            "Set a deadline", "menu", _deadline_field(deadline), section="table", setting=True
        )
        if deadline:
            yield cls.ask("Drop the deadline", "menu", section="table").giving(seconds=None)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        changes = (
            self.seconds != table.state.arrangements.deadline
            or table.state.arrangements.clocks_held
        )
        return [DeadlineSet(self.seconds), Link(restarts_clocks=True)] if changes else []


class StandingSet(Event[State], tag="standing_set/1"):
    survives_undo = True
    seat: SeatId
    answers: dict[str, Any]

    @property
    def audience(self) -> Audience:
        return only(self.seat)

    def apply(self, state: State) -> State:
        return arranged(state, standing=state.arrangements.standing | {self.seat: self.answers})

    def tell(self, seats: Seats) -> Line:
        return Line(f"You {'set' if self.answers else 'drop'} your standing answers.", tone="note")


class SetStanding(Move[MoveContext], tag="standing"):
    """Replace one's standing answers. Nobody else can see them."""

    while_paused = True
    answers: dict[str, Any] = {}

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        chosen = table.state.arrangements.standing.get(seat.id, {})
        answers = _answers_field(table.game.standing, tuple(chosen.items()))
        note = "You have some set." if chosen else "Private. They answer for you."
        yield cls.ask(
            "Set standing answers", "menu", answers, section="you", note=note, setting=True
        )

    def events(self, table: MoveContext, seat: Seat) -> Events:
        answers = unusual(read(table.game.standing, self.answers))
        unchanged = answers == table.state.arrangements.standing.get(seat.id, {})
        return [] if unchanged else [StandingSet(seat.id, answers)]


def duration_in_words(seconds: int) -> str:
    """Return a duration in the largest unit that divides it.

    >>> duration_in_words(172_800), duration_in_words(90)
    ('2 days', '90 seconds')
    """
    return next(count(seconds // size, unit) for unit, size in _UNITS.items() if not seconds % size)


@lru_cache(maxsize=256)
def _answers_field(kind: type[StandingAnswers[Any]], chosen: tuple[tuple[str, Any], ...]) -> Field:
    return Field("answers", "", "group", fields=form(kind, dict(chosen)))


@lru_cache(maxsize=64)
def _deadline_field(deadline: int | None) -> Field:
    options = (
        Option(seconds, duration_in_words(seconds))
        for seconds in sorted({*_OFFERED_SECONDS, *filter(None, [deadline])})
    )
    hint = "Then the usual answer is given."
    return choice("seconds", "An answer may take", options, value=deadline, hint=hint)
