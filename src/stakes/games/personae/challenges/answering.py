"""Answering a challenge, or setting its difficulty."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from stakes.games.personae.challenges import forecast
from stakes.games.personae.challenges.habits import likely_answer
from stakes.games.personae.challenges.rolling import RollingMove
from stakes.games.personae.challenges.wording import headline, own_words, roll_in_words
from stakes.games.personae.events import InChallenge
from stakes.games.personae.sheets.attributes import Score
from stakes.games.personae.sheets.pools import DIFFICULTIES, NORMAL, Choice
from stakes.games.personae.state import Challenge, Identity, Participant, State
from stakes.rules import (
    Forbidden,
    Line,
    Move,
    Name,
    Option,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Seats,
    about,
    distinct,
    listed,
    match,
    replace,
    signed,
)

Awaited = tuple[Challenge, int, Participant]
_DIFFICULTY_OPTIONS = tuple(
    Option(value, name, signed(value)) for value, name in DIFFICULTIES.items()
)


class Answered(InChallenge, tag="answered/1", omit_defaults=True):
    side: int
    identity: str | None
    choice: Choice
    words: tuple[tuple[str, str], ...] = ()
    """The player's own words for each trait that is used."""

    def apply(self, state: State) -> State:
        if self.identity and self.choice.skill:
            usual = state.challenges[self.challenge].usual_answer
            answers = state.habit(self.identity).answers
            answer = Choice(self.choice.skill, enhancement=self.choice.enhancement)
            if answer != answers.get(usual):
                state = state.with_habit(self.identity, answers=answers | {usual: answer})
        return super().apply(state)

    def change(self, challenge: Challenge) -> Challenge:
        return challenge.with_side(self.side, choice=self.choice)

    def tell(self, seats: Seats) -> Line:
        if self.identity:
            return Line(
                f"{self.identity} answers with {roll_in_words(self.choice)}.", facts=self.words
            )
        difficulty = self.choice.difficulty
        name = DIFFICULTIES.get(min(difficulty, max(DIFFICULTIES)))
        return Line(f"The chorus sets the difficulty at {difficulty}{f': {name}' if name else ''}.")


class Answer(RollingMove, tag="answer", kw_only=True):
    """Say how a reactor rolls. For an unopposed challenge, the chorus sets the difficulty."""

    challenge: int | None = None
    reactor: Name | None = None
    difficulty: Annotated[
        Score | None, about("Difficulty", options=_DIFFICULTY_OPTIONS, value=NORMAL, required=True)
    ] = None
    all: bool = False
    """Answer for every reactor of this seat. What is left out is as each one's form would start."""

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        together = _answerable_together(state, seat)
        asked: dict[str, list[Participant]] = {}
        for challenge, _, side in _owed_by(seat, state.unanswered()):
            asked.setdefault(challenge.id, []).append(side)
        for thread, sides in asked.items():
            challenge = state.challenges[thread]
            prompts = [cls._form(state, challenge, side) for side in sides]
            if len(sides) > 1:
                given = {"challenge": challenge.number, "all": True}
                rolls = _in_words(cls(challenge=challenge.number, all=True).events(state, seat))
                for_all = replace(prompts[0], fields=(), given=given, previewed=False)
                label, note = f"Answer for all {len(sides)}", f"With {rolls}."
                prompts = [replace(prompt, place="thread", default=False) for prompt in prompts]
                prompts.insert(0, replace(for_all, label=label, note=note, fallback=rolls))
            for prompt in prompts:
                yield replace(prompt, place="thread") if challenge in together else prompt

    def events(self, state: State, seat: Seat) -> list[Answered]:
        events = []
        for awaited in self._intended_answers(state, seat):
            events.append(self._answer(state, *awaited))
            state = events[-1].apply(state)
        return events

    def preview(self, state: State, seat: Seat) -> Preview:
        events = self.events(state, seat)
        return forecast.preview_roll(state, events, events[0].thread, events[0].side)

    @classmethod
    def _form(cls, state: State, challenge: Challenge, side: Participant) -> Prompt:
        shared: dict[str, Any] = {"about": headline(challenge), "quote": challenge.what}
        shared |= {"thread": challenge.id, "previewed": True, "default": True}
        if side.identity is None:
            label, fallback = "Set the difficulty", "normal difficulty"
            prompt = cls.ask(label, "now", "difficulty", fallback=fallback, **shared)
            return prompt.giving(challenge=challenge.number)
        reactor = state.identities[side.identity]
        likely = likely_answer(state, reactor, challenge)
        fields = cls.answering_fields(state, reactor, likely, challenge.role_at(1))
        label = f"Answer as {side.identity}"
        prompt = cls.ask(label, "now", *fields, fallback=likely.skill, **shared)
        return prompt.giving(challenge=challenge.number, reactor=side.identity)

    def _answer(
        self, state: State, challenge: Challenge, place: int, side: Participant
    ) -> Answered:
        if side.identity is None:
            if self.difficulty is None or any(
                getattr(self, field) for field in RollingMove.__struct_fields__
            ):
                detail = "That challenge is unopposed, so answer with a difficulty and no more."
                raise Refusal("needs_difficulty", detail)
            return Answered(challenge.id, place, None, Choice(difficulty=self.difficulty))
        if self.difficulty is not None:
            detail = f"{side.identity} opposes this, and answers with a skill, not a difficulty."
            raise Refusal("opposed", detail)
        reactor, role = state.identities[side.identity], challenge.role_at(place)
        asked = self._as_usual(state, reactor, challenge) if self.all else self
        skill = asked.skill if asked.skill or asked.attribute else challenge.usual_answer
        return _answered(challenge, place, reactor, asked.checked_roll(state, reactor, role, skill))

    def _as_usual(self, state: State, reactor: Identity, challenge: Challenge) -> "Answer":
        """Return this answer with its gaps filled in as the reactor's own form would fill them."""
        likely = likely_answer(state, reactor, challenge)
        skill = self.skill if self.skill or self.attribute else likely.skill
        skill = skill and (match(skill, reactor.sheet.ratings(state.rules)) or skill)
        worn = (
            enhancement
            for enhancement in reactor.sheet.enhancements
            if enhancement.name == likely.enhancement
        )
        serving = next(
            (enhancement.name for enhancement in worn if enhancement.works_with(skill)), None
        )
        return replace(self, skill=skill, enhancement=self.enhancement or serving)

    def _intended_answers(self, state: State, seat: Seat) -> list[Awaited]:
        matching = [
            (challenge, place, side)
            for challenge, place, side in state.unanswered()
            if self.challenge in (None, challenge.number)
            and (self.reactor is None or match(self.reactor, [side.identity or ""]))
        ]
        mine = _owed_by(seat, matching)
        if matching and not mine:
            raise Forbidden(f"That is for {state.seats[matching[0][2].seat].name} to answer.")
        if not mine:
            raise Refusal("no_challenge", "No such challenge is waiting for an answer.")
        if len(mine) > 1 and not self.all:
            alternatives = (
                f"{side.name} in challenge {challenge.number}" for challenge, _, side in mine
            )
            raise Refusal("ambiguous", f"Say which answer this is: {listed(alternatives, 'or')}.")
        return mine


class AnswerAll(Move[State], tag="answer_all"):
    """Answer several opposed challenges, each reactor as it did last time or else as is usual."""

    challenges: tuple[int, ...]

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if together := _answerable_together(state, seat):
            numbers = [challenge.number for challenge in together]
            rolls = _in_words(cls(tuple(numbers)).events(state, seat))
            prompt = cls.ask(
                f"Answer all {len(together)}" if len(together) > 2 else "Answer both",
                "now",
                about=f"{len(together)} challenges wait on you",
                quote="\n".join(map(headline, together)),
                note=f"With {rolls}. Or answer each on its card.",
                fallback=rolls,
            )
            yield prompt.giving(challenges=numbers)

    def events(self, state: State, seat: Seat) -> list[Answered]:
        events: list[Answered] = []
        owed = _owed_by(seat, state.unanswered())
        opposed = dict.fromkeys(challenge.number for challenge, *_ in owed if challenge.opposed)
        for number in opposed:
            if number in self.challenges:
                events += Answer(challenge=number, all=True).events(state, seat)
        if not events:
            raise Refusal("no_challenge", "No such challenge is waiting for your answer.")
        return events


def _answered(challenge: Challenge, place: int, reactor: Identity, roll: Choice) -> Answered:
    words = own_words(reactor, roll, challenge.role_at(place))
    return Answered(challenge.id, place, reactor.name, roll, words)


def _in_words(answers: list[Answered]) -> str:
    return listed(distinct(roll_in_words(answer.choice).replace(", ", " + ") for answer in answers))


def _answerable_together(state: State, seat: Seat) -> list[Challenge]:
    """Return the opposed challenges that wait on this seat, if there are several."""
    owed = {
        challenge.id: challenge
        for challenge, _, _ in _owed_by(seat, state.unanswered())
        if challenge.opposed
    }
    return list(owed.values()) if len(owed) > 1 else []


def _owed_by(seat: Seat, answers: Iterable[Awaited]) -> list[Awaited]:
    return [(challenge, place, side) for challenge, place, side in answers if side.seat == seat.id]
