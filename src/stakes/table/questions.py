"""What a table is waiting for, and how long each question has waited."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from zlib import crc32

from stakes.core.data import replace
from stakes.core.game import Events, Game, State
from stakes.core.knowledge import Knowledge
from stakes.core.prompts import Field, Prompt
from stakes.core.seats import Seat, SeatId
from stakes.core.words import count
from stakes.table.log import Log


class Question(NamedTuple):
    seat: Seat
    usual: Prompt

    @property
    def key(self) -> str:
        """The same for as long as it is the same question."""
        usual = self.usual
        return f"{self.seat.id}/{crc32(f'{usual.thread} {usual.move} {usual.given}'.encode()):x}"


def awaited(game: Game[Any], state: State) -> list[Seat]:
    waiting = {*game.waiting(state), *(throw.seat for throw in game.throws(state))}
    return [seat for seat in state.seats.values() if seat.id in waiting]


def answers(game: Game[Any], state: State, seat: Seat) -> Iterator[Prompt]:
    for prompt in game.answers(state, seat):
        yield replace(prompt, waiting=True)
    for throw in game.throws(state):
        if throw.seat == seat.id:
            dice = f"{count(throw.count, 'die', 'dice')} (d{throw.sides})"
            faces = Field(
                "faces",
                f"Throw {dice}",
                "faces",
                True,
                least=1,
                most=throw.sides,
                count=throw.count,
            )
            typed = Prompt(
                "faces",
                "These are my dice",
                "now",
                (faces,),
                {"throw": throw.id},
                throw.about,
                thread=throw.thread,
                waiting=True,
            )
            yield typed
            yield replace(typed, move="throw", label="Roll for me", fields=(), default=True)


def answers_for_others(game: Game[Any], state: State, gm: Seat) -> Iterator[Prompt]:
    for seat in state.seats.values():
        if gm.is_gm and seat.away and seat.id != gm.id:
            for prompt in answers(game, state, seat):
                about = f"For {seat.name}, who is away. {prompt.about}"
                yield replace(prompt, given=prompt.given | {"for": seat.name}, about=about)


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
    """The clocks, for an entry of these events. A question that is left out starts from then."""
    state = log.knowledge.public
    if state.arrangements.deadline is None:
        return {}
    last = log.entries[-1]
    passed = 0 if clocks_stopped(state) else round((at - last.at) * 1000)
    # A game may ask the very same question again, straight after it is answered.
    answered = {event.thread for event in events if not event.lasting and event.audience is None}
    return {
        question.key: last.waited.get(question.key, 0) + passed
        for question in open_questions(game, log.knowledge)
        if not (question.seat.id == seat and question.usual.thread in answered)
    }


def clocks_stopped(state: State) -> bool:
    return state.paused or state.arrangements.clocks_held


def seconds_left(log: Log[Any], question: Question) -> float:
    """As of the latest entry."""
    used: int = log.entries[-1].waited.get(question.key, 0)
    deadline: int = log.knowledge.public.arrangements.deadline
    return deadline - used / 1000
