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
"""For a plain expression, whose cost is known well enough to allow a few seconds."""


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


def product(bits: float, other_bits: float) -> float:
    """Multiplying two whole numbers, and adding the result to another."""
    less, more = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return 100 + 2 * more + 1.5 * more * min(less, 6 * float(less**0.585))


def selecting(kinds: Kinds, selection: Selection, even: bool = False) -> float:
    """`even` says that every face is as likely as any other."""
    dice, bits = sum(n for _, n in kinds), sum(die.bits * n for die, n in kinds)
    window, even = selection.window(dice), even and not selection.counting
    setup = 30_000 + sum(die.work + 300 * die.outcomes for die, _ in kinds)
    if len(window) in (0, dice):
        return setup + _summing(kinds, bits, even)
    reach = max(die.high for die, _ in kinds) - min(die.low for die, _ in kinds) + 1
    faces, kept = min(reach, sum(die.outcomes for die, _ in kinds)), len(window)
    if even and len(kinds) == 1 and (window.start == 0 or window.stop == dice):
        return setup + faces * kept * (kept / 2 + 5) * product(bits, kept)
    places, width = kept * (1 if selection.counting else reach), bits + 8
    unpacking = places * (400 + width) * (kept > 1 or 0 < window.start < dice - 1)
    if window.start and window.stop < dice:
        states = prod(float(n + 1) for _, n in kinds)
        steps = states * sum(die.outcomes * (n / 2 + 1) for die, n in kinds)
        return setup + unpacking + steps * (1_500 + product(places * width / 3, bits / 8))
    return setup + unpacking + _keeping(kinds, faces, kept, places * width / 3 * (kept > 1), bits)


def _summing(kinds: Kinds, bits: float, even: bool) -> float:
    work, outcomes = 0.0, 0.0
    for die, number in kinds:
        length = (die.span if number > 1 else die.outcomes) * number
        work += (number > 1) * length * (3 if even else die.outcomes) * product(bits, die.bits)
        work += outcomes * length * product(bits / 2, bits / 2)
        outcomes = min((outcomes or 1) * length, sum(each.span * n for each, n in kinds))
    return work


def _keeping(kinds: Kinds, faces: float, kept: int, packed: float, bits: float) -> float:
    """`packed` is the size in bits of a typical packed polynomial."""
    work, terms = 0.0, 0
    for die, number in kinds:
        mine = min(number + 1, kept)
        size = packed * mine / kept
        work += die.outcomes * mine * mine / 2 * product(size, 30)
        work += faces * (
            5_000 + product(bits, bits) + (mine - 1) * product(size, die.bits * number)
        )
        work += faces * max(0, terms - 1) * (mine - 1) * product(size, packed * terms / kept) / 8
        terms = min(kept, max(1, terms) + mine - 1)
    return work + faces * (terms - 1) * 3 * product(3 * packed, 0)
