"""What counting costs, so that too much is refused unstarted.

The formulas give nanoseconds, and follow the loops in `sums` and `keeping`. Their constants come
from timing those.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from stakes.core.refusal import TooLarge
from stakes.dice.expression import Selection

NANOSECONDS_A_UNIT = 1_000
MOST_WORK = 500_000
"""About half a second, in units of one sum."""
MOST_PLAIN_WORK = 14 * MOST_WORK
"""The budget for a plain expression, whose cost is known well enough to allow a few seconds."""


class Work:
    """A budget for counting. Each piece is paid for before it is done."""

    def __init__(self, most: float = MOST_WORK) -> None:
        self.left = most

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            raise TooLarge(
                "This is too large to count exactly: the work is past the limit. Try fewer or "
                "smaller dice, a smaller depth, or reading less of them at once."
            )


class Extent(NamedTuple):
    """Bounds on an expression, none of which the truth exceeds."""

    low: int
    high: int
    outcomes: float = 1
    bits: float = 0
    """The size of a weight."""
    dice: int = 0
    work: float = 0

    @property
    def span(self) -> int:
        return self.high - self.low + 1


Kinds = Sequence[tuple[Extent, int]]


def product_cost(bits: float, other_bits: float) -> float:
    """Return the cost of multiplying two whole numbers, and adding the result to another."""
    shorter, longer = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return 100 + 2 * longer + 1.5 * longer * min(shorter, 6 * float(shorter**0.585))


def selecting_cost(kinds: Kinds, selection: Selection, even: bool = False) -> float:
    """Return the cost of counting the dice kept. `even` says that all faces are as likely."""
    dice, bits = sum(number for _, number in kinds), sum(die.bits * number for die, number in kinds)
    window = selection.window(dice)
    even = even and not selection.counting
    setup = 30_000 + sum(die.work + 300 * die.outcomes for die, _ in kinds)
    if len(window) in (0, dice):
        return setup + _summing_cost(kinds, bits, even)
    reach = max(die.high for die, _ in kinds) - min(die.low for die, _ in kinds) + 1
    faces, kept = min(reach, sum(die.outcomes for die, _ in kinds)), len(window)
    if even and len(kinds) == 1 and (window.start == 0 or window.stop == dice):
        return setup + faces * kept * (kept / 2 + 5) * product_cost(bits, kept)
    places, width = kept * (1 if selection.counting else reach), bits + 8
    unpacking = places * (400 + width) * (kept > 1 or 0 < window.start < dice - 1)
    if window.start and window.stop < dice:
        states = prod(float(number + 1) for _, number in kinds)
        steps = states * sum(die.outcomes * (number / 2 + 1) for die, number in kinds)
        return setup + unpacking + steps * (1_500 + product_cost(places * width / 3, bits / 8))
    packed = places * width / 3 if kept > 1 else 0
    return setup + unpacking + _keeping_cost(kinds, faces, kept, packed, bits)


def _summing_cost(kinds: Kinds, bits: float, even: bool) -> float:
    work, outcomes = 0.0, 0.0
    for die, number in kinds:
        length = (die.span if number > 1 else die.outcomes) * number
        work += (number > 1) * length * (3 if even else die.outcomes) * product_cost(bits, die.bits)
        work += outcomes * length * product_cost(bits / 2, bits / 2)
        outcomes = min((outcomes or 1) * length, sum(other.span * count for other, count in kinds))
    return work


def _keeping_cost(kinds: Kinds, faces: float, kept: int, packed: float, bits: float) -> float:
    """Return the cost of keeping dice. `packed` is a typical packed polynomial's size in bits."""
    work, terms = 0.0, 0
    for die, number in kinds:
        own_terms = min(number + 1, kept)
        size = packed * own_terms / kept
        work += die.outcomes * own_terms * own_terms / 2 * product_cost(size, 30)
        work += faces * (
            5_000
            + product_cost(bits, bits)
            + (own_terms - 1) * product_cost(size, die.bits * number)
        )
        products = faces * max(0, terms - 1) * (own_terms - 1)
        work += products * product_cost(size, packed * terms / kept) / 8
        terms = min(kept, max(1, terms) + own_terms - 1)
    return work + faces * (terms - 1) * 3 * product_cost(3 * packed, 0)
