"""What each answer to a move's asks does to the odds of its roll."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from stakes.dice.effort import Work
from stakes.rulebook.lab.characters import party_of
from stakes.rulebook.lab.trying import UpToTheRoll, staged
from stakes.rulebook.running.book import Book, MoveRule
from stakes.rulebook.running.parts import Things
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import Frame, World
from stakes.rulebook.sheet import Sheet
from stakes.rules import Refusal

Odds = dict[str, Fraction]
Values = tuple[tuple[str, Any], ...]
"""Each after its key or its slot."""
_MOST_WORK, _MOST_ANSWERS = 300_000, 12


class Weighed(NamedTuple):
    answer: Any
    """A label, or a number."""
    odds: Odds
    gain: Fraction
    """Over the usual answer, for whoever gives it."""


def chance_of(result: str, move: MoveRule, odds: Odds) -> Fraction:
    labels = (label for label, outcome in move.outcomes.items() if outcome.result == result)
    return sum((odds.get(label, Fraction()) for label in labels), Fraction())


def is_judged(move: MoveRule) -> bool:
    """Return whether the rulebook says which of a move's outcomes win or lose."""
    return any(outcome.result != "mixed" for outcome in move.outcomes.values())


def merit(move: MoveRule, odds: Odds) -> Fraction:
    """Return wins less losses, or for a roll with no outcomes its mean."""
    if move.outcomes:
        return chance_of("win", move, odds) - chance_of("loss", move, odds)
    return sum((int(result) * chance for result, chance in odds.items()), Fraction())


class Weighing:
    """One move, made by one character."""

    def __init__(
        self, book: Book, rules: dict[str, int], move: MoveRule, sheet: Sheet, now: Values = ()
    ) -> None:
        self._sheet, self._now = sheet, now
        self._book, self._rules, self.move, self._work = book, rules, move, Work(_MOST_WORK)
        self.frame = self._reached({})
        self.usual = self._odds(self.frame)
        self._weighed: dict[Ask, list[Weighed]] = {}

    def answers(self, ask: Ask) -> list[Weighed]:
        """Return the answers that change the odds, with the best for whoever answers first."""
        if ask not in self._weighed:
            self._weighed[ask] = sorted(self._tried(ask), key=lambda weighed: -weighed.gain)
        return self._weighed[ask]

    def _tried(self, ask: Ask) -> Iterator[Weighed]:
        if not (self.frame and self.usual) or ask.kind == "words":
            return
        sign = -1 if ask.who == "opponent" else 1
        for answer, names in [*self._possible(ask, self.frame)][:_MOST_ANSWERS]:
            odds = self._odds_with(ask, answer, names, self.frame)
            if odds and odds != self.usual:
                gain = merit(self.move, odds) - merit(self.move, self.usual)
                yield Weighed(answer, odds, sign * gain)

    @staticmethod
    def _possible(ask: Ask, frame: Frame) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Yield each answer, with the names that it would give."""
        frame.own = next(iter(ask.answerers(frame)), frame.actor)
        if ask.kind != "choice":
            yield (one_more := min(ask.usual(frame) + 1, ask.limits(frame)[1])), {ask.key: one_more}
            return
        for label, (number, place, _) in ask.offers(frame).items():
            places = {ask.places_key: (place,)} if place else {}
            yield label, {ask.key: number, ask.labels_key: (label,)} | places

    def _odds_with(self, ask: Ask, answer: Any, given: dict[str, Any], frame: Frame) -> Odds | None:
        if not (self.move.roll and ask.key in self.move.roll.live):
            return self._odds(self._reached({ask.key: answer}))
        # It is not asked again, so that a volunteer's counts, and one that cannot yet be paid for.
        names = frame.names
        frame.names = names | given
        try:
            return self._odds(frame)
        finally:
            frame.names = names

    def _reached(self, answers: dict[str, Any]) -> Frame | None:
        machine = staged(self._book, self._rules, self.move, self._sheet, None)
        for slot, value in self._now:
            machine.world.holders[1].put(slot, value)
        return UpToTheRoll(answers).reach(machine, self.move.roll) if self.move.roll else None

    def _odds(self, frame: Frame | None) -> Odds | None:
        try:
            return self.move.roll.odds(frame, self._work) if frame and self.move.roll else None
        except Refusal:
            return None


@lru_cache(maxsize=2048)
def _weighing(book: Book, rules: Values, move: MoveRule, character: int) -> Weighing:
    return Weighing(book, dict(rules), move, party_of(book)[character])


def weighing_of(book: Book, rules: dict[str, int], move: MoveRule, character: int = 0) -> Weighing:
    return _weighing(book, tuple(rules.items()), move, character)


def worth_paying_for(book: Book, rules: dict[str, int], move: MoveRule, ask: Ask) -> list[Any]:
    """Return the answers that better a roll, best first.

    Where nobody can tell what is better, whatever has a cost and alters the roll is taken to help.
    """
    weighing = weighing_of(book, rules, move)
    if weighing.usual is None:
        return [1] if move.roll and ask.key in move.roll.live and ask.kind != "choice" else []
    is_unknown = bool(move.outcomes) and not is_judged(move)
    return [one.answer for one in weighing.answers(ask) if one.gain > 0 or is_unknown]


def gain_from_using(world: World, move: MoveRule, ask: Ask, ref: str, rating: int) -> Fraction:
    """Return what a thing or a rating adds to a roll, as if the first character had it."""
    holder, slot = world.place_of(ref) or (None, "") if ref else (None, "")
    things = holder and holder.kind.part_at(slot)
    slots = [f"{slot}\n{key}" for key in things.values] if isinstance(things, Things) else []
    now = tuple([(own, holder.read(own)) for own in slots if holder])
    return _gain(world.book, tuple(world.rules.items()), move, ask, slot, rating, now)


@lru_cache(maxsize=4096)
def _gain(
    book: Book, rules: Values, move: MoveRule, ask: Ask, slot: str, rating: int, now: Values
) -> Fraction:
    sheet, (key, _, name) = party_of(book)[0], slot.partition("/")
    if (part := book.main.parts.get(key)) is None:
        return Fraction()
    now += ((slot, rating), *[(key, (name,))] * bool(name))
    answers = Weighing(book, dict(rules), move, sheet, now).answers(ask)
    weighed = next((one for one in answers if one.answer == (name or part.label)), None)
    if weighed and move.outcomes and not is_judged(move):
        return Fraction(rating)
    return weighed.gain if weighed else Fraction()
