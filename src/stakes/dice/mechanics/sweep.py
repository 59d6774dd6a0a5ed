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
    sift: Callable[[int, Left], list[int]],
    readings: Sequence[Reading],
    work: Work,
) -> Joint:
    """`sift` takes a face and how many of each pool show it, and says what each reading sees."""
    dice = [die for pool in pools for die, _ in pool.kinds]
    numbers = tuple(number for pool in pools for _, number in pool.kinds)
    below = [sum(die.values()) for die in dice]
    cost = (
        2
        + len(readings)
        + sum(n * b.bit_length() for n, b in zip(numbers, below, strict=True)) / 500
    )

    ends = [0, *accumulate(len(pool.kinds) for pool in pools)]
    spans = list(map(slice, ends, ends[1:]))
    # Most pools are of one kind of die and keep them all, so what falls is what is seen.
    is_plain = all(len(it.kinds) == 1 and len(it.kept) == it.kinds[0][1] for it in pools)

    def falls(face: int, left: Left) -> Iterator[tuple[Left, Left, int]]:
        """Each way for some of those left to show this face: the rest, those kept, its weight."""
        some = choices(face, left)
        weights = [
            [comb(has, n) * die.get(face, 0) ** n for n in each]
            for die, has, each in zip(dice, left, some, strict=True)
        ]
        rests = [[has - n for n in each] for has, each in zip(left, some, strict=True)]
        showing: Iterator[Left] = product(*some)
        if not is_plain:
            fallen = [sum(numbers[it]) - sum(left[it]) for it in spans]
            by_pool = ([sum(each[it]) for it in spans] for each in showing)
            showing = (tuple(map(_kept, pools, fallen, each)) for each in by_pool)
        return zip(product(*rests), showing, map(prod, product(*weights)), strict=True)

    def choices(face: int, left: Left) -> list[range]:
        return [
            range(has * (not rest), has + 1) if face in die else range(1)
            for die, has, rest in zip(dice, left, below, strict=True)
        ]

    states: dict[Left, Joint] = {numbers: {tuple(it.start for it in readings): 1}}
    done: Joint = {}
    settled, valued = [it.is_settled for it in readings], [it.value for it in readings]
    for face in sorted({face for die in dice for face in die}, reverse=True) or [0]:
        below = [rest - die.get(face, 0) for rest, die in zip(below, dice, strict=True)]
        sizes = (prod(map(len, choices(face, n))) * (len(it) + 3) for n, it in states.items())
        work.spend(sum(sizes) * cost / 2)
        reached: dict[Left, Joint] = {}
        for left, cases in states.items():
            for after, kept, ways in falls(face, left):
                seen = sift(face, kept)
                _advance(cases, reached.setdefault(after, {}), readings, face, seen, ways)
        states = {}
        for left, cases in reached.items():
            rest, over = prod(map(pow, below, left)), not any(left)
            for so_far, ways in cases.items():
                if over or all(map(call, settled, so_far, repeat(face))):
                    values = tuple(map(call, valued, so_far))
                    done[values] = done.get(values, 0) + ways * rest
                else:
                    states.setdefault(left, {})[so_far] = ways
        if not states:
            break
    return done


def _kept(pool: KeptDice, fallen: int, showing: int) -> int:
    return max(0, min(fallen + showing, pool.kept.stop) - max(fallen, pool.kept.start))


def _advance(
    cases: Joint, into: Joint, readings: Sequence[Reading], face: int, seen: list[int], ways: int
) -> None:
    changing = [(place, readings[place].after, n) for place, n in enumerate(seen) if n]
    for so_far, weight in cases.items():
        if changing:
            now = list(so_far)
            for place, after, n in changing:
                now[place] = after(now[place], face, n)
            so_far = tuple(now)
        into[so_far] = into.get(so_far, 0) + weight * ways
