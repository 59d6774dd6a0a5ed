"""What a table is waiting for, and how long each question has waited."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple
from zlib import crc32

from stakes.core.data import Data, replace
from stakes.core.events import Events
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.table.log import Log
from stakes.table.moves.dice import ways_to_throw


class Question(NamedTuple):
    seat: Seat
    usual: Prompt

    @property
    def key(self) -> str:
        """A name for the question, which stays the same for as long as the question does."""
        usual = self.usual
        return f"{self.seat.id}/{crc32(f'{usual.thread} {usual.move} {usual.given}'.encode()):x}"


def awaited(game: Game[Any], state: State) -> list[Seat]:
    waiting = {*game.waiting(state), *(throw.seat for throw in game.throws(state))}
    return [seat for seat in state.seats.values() if seat.id in waiting]


def answers(game: Game[Any], state: State, seat: Seat) -> Iterator[Prompt]:
    throws = (ways_to_throw(throw) for throw in game.throws(state) if throw.seat == seat.id)
    return (replace(prompt, waiting=True) for prompt in chain(game.answers(state, seat), *throws))


def answers_for_others(game: Game[Any], state: State, gm: Seat) -> Iterator[Prompt]:
    for seat in state.seats.values():
        if gm.is_gm and seat.away and seat.id != gm.id:
            for prompt in answers(game, state, seat):
                about = f"For {seat.name}, who is away. {prompt.about}"
                yield replace(prompt, about=about).giving(**{"for": seat.name})


def for_seat(game: Game[Any], state: State, seat: Seat) -> list[Prompt]:
    others = answers_for_others(game, state, seat) if seat.is_gm else ()
    return [*answers(game, state, seat), *others]


def open_questions(game: Game[Any], knowledge: Knowledge[Any]) -> list[Question]:
    return [
        Question(seat, prompt)
        for seat in awaited(game, knowledge.truth)
        for prompt in answers(game, knowledge.of(seat.id), seat)
        if prompt.default and not prompt.blocked
    ]


def waited(
    game: Game[Any], log: Log[Any], at: float, seat: SeatId | None, events: Events
) -> dict[str, int]:
    """Return each open question's milliseconds so far, for an entry of these events.

    A question that is left out starts from then.
    """
    state = log.knowledge.public
    if state.arrangements.deadline is None:
        return {}
    last = log.entries[-1]
    passed = 0 if clocks_stopped(state) else round((at - last.at) * 1000)
    # A game may ask the very same question again, straight after it is answered.
    answered = {
        event.thread for event in events if not event.survives_undo and event.audience is None
    }
    return {
        question.key: last.waited.get(question.key, 0) + passed
        for question in open_questions(game, log.knowledge)
        if not (question.seat.id == seat and question.usual.thread in answered)
    }


def clocks_stopped(state: State) -> bool:
    return state.paused or state.arrangements.clocks_held


def seconds_left(log: Log[Any], question: Question) -> float:
    """Return the seconds that a question has left, as of the latest entry."""
    used: int = log.entries[-1].waited.get(question.key, 0)
    deadline: int = log.knowledge.public.arrangements.deadline
    return deadline - used / 1000


class Clock(Data):
    seat: str
    default: str
    due: float | None
    """When time is up. None while the clocks are stopped, by a pause or after an import."""
    left: float | None
    """The seconds that are left on a stopped clock."""


def clocks(game: Game[Any], log: Log[Any], state: State) -> tuple[Clock, ...]:
    """Return the clocks of the seats that a viewer with this state knows to be waited for."""
    if state.arrangements.deadline is None:
        return ()
    visible = {seat.id for seat in awaited(game, state)}
    shown = []
    for question in open_questions(game, log.knowledge):
        left, usual = seconds_left(log, question), question.usual
        due = round(log.entries[-1].at + left, 3)
        when = (None, round(left, 3)) if clocks_stopped(state) else (due, None)
        if question.seat.id in visible:
            shown.append(Clock(question.seat.name, usual.fallback or usual.label.lower(), *when))
    return tuple(shown)
