"""How large an expression is, found before anything is rolled or counted.

Whatever could never be rolled is refused here, so rolling and counting refuse the same things.
"""

from collections.abc import Sequence
from math import log2, prod
from typing import NamedTuple

from stakes.core.refusal import Malformed, TooLarge
from stakes.dice import effort
from stakes.dice.effort import Extent, Kinds
from stakes.dice.expression import (
    FUDGE,
    OPERATIONS,
    Chain,
    Dice,
    Expression,
    Negated,
    Pool,
    Selection,
    Subtotals,
)

MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_DEPTH = 100
_LARGEST = 10**15


def extent(expression: Expression, depth: int) -> Extent:
    match expression:
        case int():
            found = Extent(expression, expression)
        case Negated(inner):
            found = extent(inner, depth)
            found = found._replace(low=-found.high, high=-found.low)
        case Chain(first, rest):
            found = extent(first, depth)
            for operator, each in rest:
                found = _combined(operator, found, extent(each, depth))
        case Dice():
            found = _thrown((expression,), expression.selection, depth)
        case Pool(parts, selection):
            found = _thrown(parts, selection, depth)
        case Subtotals(parts, selection):
            found = _subtotals([extent(part, depth) for part in parts], selection)
        case _:
            raise TypeError("a name has no value yet")
    return within_limits(found)


def within_limits(found: Extent) -> Extent:
    if found.dice > MOST_DICE:
        detail = (
            f"An expression can roll at most {MOST_DICE:,} dice, and this rolls {found.dice:,}."
        )
        raise TooLarge(detail)
    if max(-found.low, found.high) > _LARGEST:
        raise TooLarge("A result can have at most 15 digits, and this could have more.")
    return found


def _combined(operator: str, left: Extent, right: Extent) -> Extent:
    divisors = [each for each in (-1, 1) if right.low <= each <= right.high and "/" in operator]
    corners = [
        OPERATIONS[operator](one, other)
        for one in (left.low, left.high)
        for other in (right.low, right.high, *divisors)
        if other or "/" not in operator
    ]
    low, high = min(corners, default=0), max(corners, default=0)
    pairs = left.outcomes * right.outcomes
    work = left.work + right.work + pairs * (150 + effort.product(left.bits, right.bits))
    bits, dice = left.bits + right.bits, left.dice + right.dice
    return within_limits(Extent(low, high, min(pairs, high - low + 1), bits, dice, work))


def _thrown(parts: tuple[Dice, ...], selection: Selection, depth: int) -> Extent:
    throws, dice = [], 0
    for part in parts:
        number = extent(part.number, depth)
        dice += number.dice + max(0, number.high)
        within_limits(Extent(0, 0, dice=dice))
        if number.low < 0:
            raise Malformed(f"This could ask for {number.low} dice, and nobody can roll those.")
        sides = _sides(part, depth)
        _require_end(part, part.faces(sides.low))
        dice += sides.dice
        throws.append(_throw(part, number, sides, selection, depth))
    fullest = [(each.die, each.most) for each in throws]
    low, high = _bounds(fullest, selection)
    if (fewest := sum(each.fewest for each in throws)) < sum(each.most for each in throws):
        least = (
            selection.least_count if selection.counting else min(each.die.low for each in throws)
        )
        best = 1 if selection.counting else max(each.die.high for each in throws)
        places = len(selection.window(sum(each.most for each in throws)))
        low = least * (places if least < 0 else len(selection.window(fewest)))
        high = best * places if selection.keeps else high
    bits, cases = sum(each.bits for each in throws), prod(each.cases for each in throws)
    kinds = [kind for each in throws for kind in each.kinds]
    work = effort.selecting(kinds, selection, even=all(map(_is_even, parts)))
    work += (cases > 1) * (high - low + 1) * effort.product(bits, bits / 8) / 2
    setup = sum(each.setup for each in throws)
    return Extent(low, high, high - low + 1, bits, dice, setup + cases * work)


class _Throw(NamedTuple):
    """One part of a pool."""

    die: Extent
    fewest: int
    most: int
    bits: float
    cases: float
    """How many different sets of ordinary dice it could turn out to be."""
    kinds: Kinds
    """A typical one of those."""
    setup: float


def _throw(dice: Dice, number: Extent, sides: Extent, selection: Selection, depth: int) -> _Throw:
    faces, n = dice.faces(sides.high), number.high
    die = _die(dice, faces, depth)
    # Dice of several sizes share a denominator of about e ** sides.
    bits = number.bits + sides.bits + n * die.bits * max(1, min(sides.outcomes, sides.high / 3))
    cases, setup = number.outcomes * sides.outcomes, number.work + sides.work
    if dice.explosion != "!" or selection == Selection():
        if selection.counting and not selection.keeps:
            die = die._replace(
                low=selection.least_count, high=1, outcomes=2 - selection.least_count
            )
        return _Throw(die, number.low, n, bits, cases, [(die, n)], setup)
    single = _die(dice, faces, 0)
    if not selection.keeps:
        low = selection.least_count * (depth + 1)
        kinds = [(die._replace(low=low, high=depth + 1, outcomes=depth + 2 - low), n)]
    else:
        hot = single._replace(outcomes=(few := _exploding(dice, faces)), bits=log2(few), work=0)
        kinds = [(hot, n * (depth + 2) // 2), (single, n)]
        cases *= (n + 1) * (1 + n * depth / 2)
    return _Throw(single, number.low, n * (depth + 1), bits, cases, kinds, setup)


def _plain(dice: Dice) -> bool:
    return not (dice.rerolls or dice.explosion or dice.is_bounded)


def _is_even(dice: Dice) -> bool:
    """Whether it shows a run of numbers, each as often."""
    return _plain(dice) and dice.own_faces == FUDGE


def _exploding(dice: Dice, faces: Sequence[int]) -> int:
    """How many faces explode, at most."""
    if dice.explodes_on is None or dice.explodes_on.comparison == "=":
        return 1
    edge = dice.explodes_on.number
    reach = faces[-1] - edge if ">" in dice.explodes_on.comparison else edge - faces[0]
    return max(1, min(len(faces), reach + 1))


def _sides(dice: Dice, depth: int) -> Extent:
    sides = Extent(3, 3) if dice.sides is None else extent(dice.sides, depth)
    if sides.low < 1:
        raise Malformed(f"A die needs at least 1 side, and this could have {sides.low}.")
    if sides.high > MOST_SIDES:
        raise TooLarge(f"A die can have at most {MOST_SIDES:,} sides.")
    return sides


def _require_end(dice: Dice, faces: Sequence[int]) -> None:
    if _plain(dice):
        return
    # Conditions are runs of faces, so if any face escapes them, one beside an edge does.
    edges = [each.number for each in (*dice.rerolls, dice.explodes_on) if each]
    near = {edge + step for edge in (*edges, faces[0], faces[-1]) for step in (-1, 0, 1)}
    near |= {*faces} if dice.sides is None else set()
    standing = [f for f in near if f in faces and not (dice.insistent and dice.rerolled(f))]
    if not standing:
        raise Malformed("Every face would be rerolled, so this would never stop.", "endless")
    if all(dice.explodes(face, faces) for face in standing):
        raise Malformed("Every face would explode, so this would never stop.", "endless")


def _die(dice: Dice, faces: Sequence[int], depth: int) -> Extent:
    """One die, with all that it explodes into."""
    rolls = depth + 1 if dice.explosion else 1
    low, high = min(faces[0], faces[0] * rolls), max(faces[-1], faces[-1] * rolls)
    low, high = dice.bounded(low), dice.bounded(high)
    bits = log2(len(faces)) * rolls * (2 if dice.rerolls else 1)
    work: float = len(faces) * (100 if _plain(dice) else 700 * (1 + len(dice.rerolls)))
    work += (rolls - 1) * (high - low) * _exploding(dice, faces) * effort.product(bits, 1)
    return Extent(low, high, high - low + 1, bits, 1, work)


def _subtotals(parts: list[Extent], selection: Selection) -> Extent:
    kinds = [(each, 1) for each in parts]
    low, high = _bounds(kinds, selection)
    outcomes = min(high - low + 1, prod(float(each.outcomes) for each in parts))
    bits, dice = sum(each.bits for each in parts), sum(each.dice for each in parts)
    return Extent(low, high, outcomes, bits, dice, effort.selecting(kinds, selection))


def _bounds(kinds: Kinds, selection: Selection) -> tuple[int, int]:
    """The total of the places kept if every die fell lowest, and if every one fell highest."""
    window = selection.window(sum(number for _, number in kinds))
    if selection.counting:
        return selection.least_count * len(window), len(window)
    lows = sorted((die.low for die, number in kinds for _ in range(number)), reverse=True)
    highs = sorted((die.high for die, number in kinds for _ in range(number)), reverse=True)
    return sum(lows[window.start : window.stop]), sum(highs[window.start : window.stop])
