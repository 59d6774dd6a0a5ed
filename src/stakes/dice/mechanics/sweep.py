"""Counts what several readings of some pools come to, together.

It goes down the faces, keeping only how many dice are still to fall and what each reading has seen.
A case leaves as soon as every reading is settled.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product, repeat
from math import comb, prod
from operator import call
from typing import Any, NamedTuple

from stakes.dice.effort import Work
from stakes.dice.keeping import Kinds
from stakes.dice.mechanics.meaning import Reading

Joint = dict[tuple[Any, ...], int]
"""The ways for several values to come out together."""
Left = tuple[int, ...]


class KeptDice(NamedTuple):
    kinds: Kinds
    kept: range


def sweep(
    pools: Sequence[KeptDice],
    filter_dice: Callable[[int, Left], list[int]],
    readings: Sequence[Reading],
    work: Work,
) -> Joint:
    """Return the ways for the readings to come out together.

    `filter_dice` takes a face and how many of each pool show it, and says what each reading sees.
    """
    dice = [die for pool in pools for die, _ in pool.kinds]
    numbers = tuple(number for pool in pools for _, number in pool.kinds)
    below = [sum(die.values()) for die in dice]
    cost = (
        2
        + len(readings)
        + sum(number * ways.bit_length() for number, ways in zip(numbers, below, strict=True)) / 500
    )

    ends = [0, *accumulate(len(pool.kinds) for pool in pools)]
    spans = list(map(slice, ends, ends[1:]))
    # Most pools are of one kind of die and keep them all, so what falls is what is seen.
    is_plain = all(len(pool.kinds) == 1 and len(pool.kept) == pool.kinds[0][1] for pool in pools)

    def falls(face: int, left: Left) -> Iterator[tuple[Left, Left, int]]:
        """Yield each way for those left to show this face: the rest, those kept, and its weight."""
        ranges = choices(face, left)
        weights = [
            [comb(remaining, number) * die.get(face, 0) ** number for number in counts]
            for die, remaining, counts in zip(dice, left, ranges, strict=True)
        ]
        rests = [
            [remaining - number for number in counts]
            for remaining, counts in zip(left, ranges, strict=True)
        ]
        showing: Iterator[Left] = product(*ranges)
        if not is_plain:
            fallen = [sum(numbers[span]) - sum(left[span]) for span in spans]
            by_pool = ([sum(counts[span]) for span in spans] for counts in showing)
            showing = (tuple(map(_kept_dice, pools, fallen, counts)) for counts in by_pool)
        return zip(product(*rests), showing, map(prod, product(*weights)), strict=True)

    def choices(face: int, left: Left) -> list[range]:
        return [
            range(remaining * (not rest), remaining + 1) if face in die else range(1)
            for die, remaining, rest in zip(dice, left, below, strict=True)
        ]

    states: dict[Left, Joint] = {numbers: {tuple(reading.start for reading in readings): 1}}
    done: Joint = {}
    settled = [reading.is_settled for reading in readings]
    valued = [reading.value for reading in readings]
    for face in sorted({face for die in dice for face in die}, reverse=True) or [0]:
        below = [rest - die.get(face, 0) for rest, die in zip(below, dice, strict=True)]
        sizes = (
            prod(map(len, choices(face, left))) * (len(cases) + 3) for left, cases in states.items()
        )
        work.spend(sum(sizes) * cost / 2)
        reached: dict[Left, Joint] = {}
        for left, cases in states.items():
            for after, kept, ways in falls(face, left):
                seen = filter_dice(face, kept)
                _advance(cases, reached.setdefault(after, {}), readings, face, seen, ways)
        states = {}
        for left, cases in reached.items():
            rest = prod(map(pow, below, left))
            all_fallen = not any(left)
            for so_far, ways in cases.items():
                if all_fallen or all(map(call, settled, so_far, repeat(face))):
                    values = tuple(map(call, valued, so_far))
                    done[values] = done.get(values, 0) + ways * rest
                else:
                    states.setdefault(left, {})[so_far] = ways
        if not states:
            break
    return done


def _kept_dice(pool: KeptDice, fallen: int, showing: int) -> int:
    return max(0, min(fallen + showing, pool.kept.stop) - max(fallen, pool.kept.start))


def _advance(
    cases: Joint, into: Joint, readings: Sequence[Reading], face: int, seen: list[int], ways: int
) -> None:
    changing = [(place, readings[place].after, dice) for place, dice in enumerate(seen) if dice]
    for so_far, weight in cases.items():
        if changing:
            now = list(so_far)
            for place, after, dice in changing:
                now[place] = after(now[place], face, dice)
            so_far = tuple(now)
        into[so_far] = into.get(so_far, 0) + weight * ways
