"""A mechanic for a game to use: read once, and then rolled or counted with any values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from stakes.core.display import Dice
from stakes.core.refusal import TooLarge
from stakes.dice.checks import USUAL_DEPTH
from stakes.dice.distribution import distribution
from stakes.dice.effort import Work
from stakes.dice.mechanics import rolling
from stakes.dice.reading import lines
from stakes.dice.reading.typed import MOST_LETTERS
from stakes.dice.shown import drawn


class Result(NamedTuple):
    outcome: str
    """The outcome's label, or else its number."""
    values: dict[str, int]
    """What each name came to. With no outcomes, `result` is the last line's number."""
    dice: tuple[Dice, ...]


class Mechanic:
    def __init__(self, text: str, given: Iterable[str] = ()) -> None:
        if len(text) > MOST_LETTERS:
            raise TooLarge(f"A mechanic can have at most {MOST_LETTERS:,} letters.")
        self._notation = notation = lines.read(text, given)
        self.outcomes, self.notes = notation.outcomes, notation.notes
        self.names = (*notation.names, *(() if notation.outcomes else ("result",)))
        self.uses = tuple(step.of for step in notation.steps if step.does == "given")
        self._cached_value = lru_cache(maxsize=64)(self._work_out)
        self.rolls_dice = any(step.does == "roll" for step in notation.steps)

    def value(self, values: Mapping[str, int]) -> int:
        """Return the value of a formula that rolls no dice. Dividing by zero gives 0."""
        return self._cached_value(*map(values.__getitem__, self.uses))

    def _work_out(self, *used: int) -> int:
        values = rolling.constants(self._notation.steps, dict(zip(self.uses, used, strict=True)))
        return values[self._notation.results[0]] or 0

    def odds(self, values: Mapping[str, int], work: Work | None = None) -> dict[str, Fraction]:
        counted = distribution(self._notation, values, USUAL_DEPTH, work or Work())
        return {
            str(outcome): counted.chance(outcome) for outcome in self.outcomes or counted.weights
        }

    def roll(
        self,
        values: Mapping[str, int],
        throw: Callable[[str, int, int, Sequence[int]], Sequence[int]],
    ) -> Result:
        """Roll the mechanic with dice from `throw`.

        `throw` is given the name of a roll, a number that marks it, and its dice and faces.
        """
        steps = self._notation.steps

        def source(place: int, number: int, faces: Sequence[int]) -> Sequence[int]:
            return throw(steps[place].name, place, number, faces)

        rolled = rolling.roll(self._notation, values, source, USUAL_DEPTH).require_an_outcome()
        named = rolled.named | ({} if self.outcomes else {"result": rolled.totals[0]})
        outcome = rolled.outcome or str(rolled.totals[0])
        return Result(outcome, named, tuple(map(drawn, rolled.handfuls)))
