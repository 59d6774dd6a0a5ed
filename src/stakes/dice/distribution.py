"""Exact odds, for Python."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import sqrt
from typing import Any

from stakes.core.refusal import Malformed
from stakes.core.text.names import find
from stakes.dice import wording
from stakes.dice.checks import USUAL_DEPTH, require_depth, require_rollable
from stakes.dice.effort import MOST_PLAIN_WORK, MOST_WORK, Work
from stakes.dice.expression import Notation
from stakes.dice.mechanics.counting import count
from stakes.dice.reading.typed import parse, parse_all
from stakes.dice.sums import Weights, contest


class Distribution:
    """How likely each result is. For `A vs B` the results are 1, 0 and -1: a win, tie and loss.

    A mechanic's `outcomes` are its results, by label, and have no mean.
    """

    def __init__(
        self,
        weights: Weights,
        reading: str = "",
        notes: tuple[str, ...] = (),
        sides: "tuple[Distribution, ...]" = (),
        outcomes: tuple[str, ...] = (),
        label: str = "",
    ) -> None:
        self.outcomes, self.label = outcomes, label
        self.weights: dict[Any, int] = {
            outcomes[value] if outcomes else value: weights[value] for value in sorted(weights)
        }
        """Each possible result, in order, to a whole number in proportion to its chance."""
        self.reading = reading
        self.notes = notes
        self.sides = sides
        """The two distributions that `A vs B` compares."""

    @cached_property
    def total(self) -> int:
        return sum(self.weights.values())

    @cached_property
    def mean(self) -> Fraction:
        if self.outcomes:
            raise Malformed("This mechanic’s results are outcomes, so it has no mean.")
        return Fraction(sum(value * weight for value, weight in self.weights.items()), self.total)

    @property
    def deviation(self) -> float:
        mean = self.mean
        squares = sum(value * value * weight for value, weight in self.weights.items())
        return sqrt(Fraction(squares, self.total) - mean**2)

    def chance(self, value: int | str) -> Fraction:
        if isinstance(value, str):
            value = find(value, self.outcomes, "one of its outcomes")
        return Fraction(self.weights.get(value, 0), self.total)

    def at_least(self, value: int) -> Fraction:
        return Fraction(
            sum(weight for result, weight in self.weights.items() if result >= value), self.total
        )

    def at_most(self, value: int) -> Fraction:
        return Fraction(
            sum(weight for result, weight in self.weights.items() if result <= value), self.total
        )

    def __repr__(self) -> str:
        mean = "" if self.outcomes else f": mean {float(self.mean):g}"
        return f"<Distribution of {self.reading}{mean}>"


def odds(expression: str, depth: int = USUAL_DEPTH) -> Distribution:
    """The exact distribution of dice or a mechanic. A die explodes at most `depth` times.

    >>> odds("4d6kh3").mean, odds("3d6kh1 vs 2d6kh1").chance(1)
    (Fraction(15869, 1296), Fraction(3667, 7776))
    """
    return distribution(parse(expression), {}, depth)


def odds_of_each(program: str, depth: int = USUAL_DEPTH) -> list[Distribution]:
    """Return the distribution of each output of an AnyDice program, in order.

    >>> outputs = odds_of_each('output d4 named "Dagger" output 2d6')
    >>> [(output.label, output.mean) for output in outputs]
    [('Dagger', Fraction(5, 2)), ('', Fraction(7, 1))]
    """
    return [distribution(notation, {}, depth) for notation in parse_all(program)]


def distribution(
    notation: Notation, given: Mapping[str, int], depth: int, work: Work | None = None
) -> Distribution:
    reading = notation.reading
    notes = wording.notes(notation, require_depth(depth))
    if notation.repeats > 1:
        notes += (f"These are the odds of one of the {notation.repeats}.",)
    if notation.is_plain:
        require_rollable(notation.sides, depth)  # the limit on dice is for both sides together
    work = work or Work(MOST_PLAIN_WORK if notation.is_plain else MOST_WORK)
    alone = (notation._replace(results=(result,)) for result in notation.results)
    joints = (count(side, given, depth, work) for side in alone)  # they share no name
    sides = [{value: ways for (value,), ways in joint.items()} for joint in joints]
    if len(sides) == 1:
        return Distribution(sides[0], reading, notes, (), notation.outcomes, notation.label)
    results = {sign: ways for sign, ways in zip((1, 0, -1), contest(*sides), strict=True) if ways}
    both = tuple(map(Distribution, sides, map(wording.words, notation.sides)))
    return Distribution(results, reading, notes, both, label=notation.label)
