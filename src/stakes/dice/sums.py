"""Sums of dice, as whole-number weights."""

from collections.abc import Callable, Iterable
from math import gcd, lcm
from operator import mul
from typing import TypeVar

T = TypeVar("T")
Weights = dict[int, int]


def uniform(die: Weights) -> bool:
    """Whether its faces are a run of numbers that are equally likely."""
    return max(die) - min(die) + 1 == len(die) and len(set(die.values())) == 1


def combine(left: Weights, right: Weights, operation: Callable[[int, int], int]) -> Weights:
    both: Weights = {}
    for left_value, left_weight in left.items():
        for right_value, right_weight in right.items():
            value = operation(left_value, right_value)
            both[value] = both.get(value, 0) + left_weight * right_weight
    return both


def mapped(die: Weights, worth: Callable[[int], int]) -> Weights:
    return combine(die, {0: 1}, lambda face, _: worth(face))


def contest(one: Weights, other: Weights) -> tuple[int, int, int]:
    """The ways for the first to be higher, equal and lower."""
    wins = ties = below = 0
    for value in sorted(one.keys() | other.keys()):
        mine, theirs = one.get(value, 0), other.get(value, 0)
        wins += mine * below
        ties += mine * theirs
        below += theirs
    return wins, ties, sum(one.values()) * below - wins - ties


def mixture(cases: Iterable[tuple[int, dict[T, int]]]) -> dict[T, int]:
    """One of several distributions, each as likely as its weight, whatever its own total."""
    mixed: dict[T, int] = {}
    scale = 1
    for weight, case in cases:
        total = sum(case.values())
        if scale % total:
            factor = lcm(scale, total) // scale
            mixed, scale = {value: ways * factor for value, ways in mixed.items()}, scale * factor
        factor = weight * (scale // total)
        for value, ways in case.items():
            mixed[value] = mixed.get(value, 0) + ways * factor
    return mixed


def repeated(die: Weights, times: int) -> Weights:
    """The sum of so many of this die.

    Differentiating P = die ** times gives each weight from a few earlier ones, with no
    convolution.

    >>> repeated({1: 1, 2: 1}, 3)
    {3: 1, 4: 3, 5: 3, 6: 1}
    """
    if times < 2:
        return die if times else {0: 1}
    low = min(die)
    step = gcd(*(face - low for face in die)) or 1
    length = (max(die) - low) // step * times + 1
    if uniform(die):
        ways = _of_equal_faces(len(die), times, length, die[low] ** times)
    else:
        ways = _of_any_faces([die.get(face, 0) for face in range(low, max(die) + 1, step)], times)
    weights = dict(zip(range(low * times, low * times + length * step, step), ways, strict=True))
    return weights if all(ways) else {value: weight for value, weight in weights.items() if weight}


def _of_equal_faces(sides: int, times: int, length: int, first: int) -> list[int]:
    """Return the weights of a sum of fair dice.

    Here die = (1 - x ** sides) / (1 - x), so three earlier weights are enough.
    """
    ways = [0] * sides + [first]
    reach, back = sides * (times + 1), times * (sides - 1) + sides + 1
    last, older = first, 0
    for place in range(1, (length + 1) // 2):
        old = ways[place]
        last = (
            (times + place - 1) * last + (place - reach) * old + (back - place) * older
        ) // place
        older = old
        ways.append(last)
    half = ways[sides:]
    return half + half[: length // 2][::-1]


def _of_any_faces(die: list[int], times: int) -> list[int]:
    """J. C. P. Miller's recurrence for the power of a polynomial."""
    ways = [die[0] ** times]
    rest = die[1:]
    scaled = [(times + 1) * place * weight for place, weight in enumerate(rest, 1)]
    for place in range(1, len(rest) * times + 1):
        factors = (
            scaled_weight - place * weight
            for scaled_weight, weight in zip(scaled, rest, strict=True)
        )
        ways.append(sum(map(mul, factors, reversed(ways))) // (place * die[0]))
    return ways
