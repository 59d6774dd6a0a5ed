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
            size = Extent(expression, expression)
        case Negated(inner):
            size = extent(inner, depth)
            size = size._replace(low=-size.high, high=-size.low)
        case Chain(first, rest):
            size = extent(first, depth)
            for operator, operand in rest:
                size = _operation_extent(operator, size, extent(operand, depth))
        case Dice():
            size = _pool_extent((expression,), expression.selection, depth)
        case Pool(parts, selection):
            size = _pool_extent(parts, selection, depth)
        case Subtotals(parts, selection):
            size = _subtotals_extent([extent(part, depth) for part in parts], selection)
        case _:
            raise TypeError("a name has no value yet")
    return within_limits(size)


def within_limits(size: Extent) -> Extent:
    if size.dice > MOST_DICE:
        detail = f"An expression can roll at most {MOST_DICE:,} dice, and this rolls {size.dice:,}."
        raise TooLarge(detail)
    if max(-size.low, size.high) > _LARGEST:
        raise TooLarge("A result can have at most 15 digits, and this could have more.")
    return size


def _operation_extent(operator: str, left: Extent, right: Extent) -> Extent:
    divisors = [
        divisor for divisor in (-1, 1) if right.low <= divisor <= right.high and "/" in operator
    ]
    corners = [
        OPERATIONS[operator](left_value, right_value)
        for left_value in (left.low, left.high)
        for right_value in (right.low, right.high, *divisors)
        if right_value or "/" not in operator
    ]
    low, high = min(corners, default=0), max(corners, default=0)
    pairs = left.outcomes * right.outcomes
    work = left.work + right.work + pairs * (150 + effort.product_cost(left.bits, right.bits))
    bits, dice = left.bits + right.bits, left.dice + right.dice
    return within_limits(Extent(low, high, min(pairs, high - low + 1), bits, dice, work))


def _pool_extent(parts: tuple[Dice, ...], selection: Selection, depth: int) -> Extent:
    throws = []
    dice = 0
    for part in parts:
        number = extent(part.number, depth)
        dice += number.dice + max(0, number.high)
        within_limits(Extent(0, 0, dice=dice))
        if number.low < 0:
            raise Malformed(f"This could ask for {number.low} dice, and nobody can roll those.")
        sides = _sides_extent(part, depth)
        _require_finite(part, part.faces(sides.low))
        dice += sides.dice
        throws.append(_part_extent(part, number, sides, selection, depth))
    fullest = [(throw.die, throw.most) for throw in throws]
    low, high = _bounds(fullest, selection)
    fewest = sum(throw.fewest for throw in throws)
    most = sum(throw.most for throw in throws)
    if fewest < most:
        least = (
            selection.least_count if selection.counting else min(throw.die.low for throw in throws)
        )
        best = 1 if selection.counting else max(throw.die.high for throw in throws)
        places = len(selection.window(most))
        low = least * (places if least < 0 else len(selection.window(fewest)))
        high = best * places if selection.keeps else high
    bits = sum(throw.bits for throw in throws)
    cases = prod(throw.cases for throw in throws)
    kinds = [kind for throw in throws for kind in throw.kinds]
    work = effort.selecting_cost(kinds, selection, even=all(map(_is_even, parts)))
    if cases > 1:
        work += (high - low + 1) * effort.product_cost(bits, bits / 8) / 2
    setup = sum(throw.setup for throw in throws)
    return Extent(low, high, high - low + 1, bits, dice, setup + cases * work)


class _PartExtent(NamedTuple):
    """One part of a pool."""

    die: Extent
    fewest: int
    most: int
    bits: float
    cases: float
    """How many different sets of ordinary dice it could turn out to be."""
    kinds: Kinds
    """A typical set of those ordinary dice."""
    setup: float


def _part_extent(
    dice: Dice, number: Extent, sides: Extent, selection: Selection, depth: int
) -> _PartExtent:
    faces = dice.faces(sides.high)
    most = number.high
    die = _die_extent(dice, faces, depth)
    # Dice of several sizes share a denominator of about e ** sides.
    bits = number.bits + sides.bits + most * die.bits * max(1, min(sides.outcomes, sides.high / 3))
    cases, setup = number.outcomes * sides.outcomes, number.work + sides.work
    if dice.explosion != "!" or selection == Selection():
        if selection.counting and not selection.keeps:
            die = die._replace(
                low=selection.least_count, high=1, outcomes=2 - selection.least_count
            )
        return _PartExtent(die, number.low, most, bits, cases, [(die, most)], setup)
    single = _die_extent(dice, faces, 0)
    if not selection.keeps:
        low = selection.least_count * (depth + 1)
        kinds = [(die._replace(low=low, high=depth + 1, outcomes=depth + 2 - low), most)]
    else:
        exploding_faces = _most_exploding_faces(dice, faces)
        exploding = single._replace(outcomes=exploding_faces, bits=log2(exploding_faces), work=0)
        kinds = [(exploding, most * (depth + 2) // 2), (single, most)]
        cases *= (most + 1) * (1 + most * depth / 2)
    return _PartExtent(single, number.low, most * (depth + 1), bits, cases, kinds, setup)


def _is_unmodified(dice: Dice) -> bool:
    return not (dice.rerolls or dice.explosion or dice.is_bounded)


def _is_even(dice: Dice) -> bool:
    """Whether it shows a run of numbers, each as often."""
    return _is_unmodified(dice) and dice.own_faces == FUDGE


def _most_exploding_faces(dice: Dice, faces: Sequence[int]) -> int:
    """How many faces explode, at most."""
    if dice.explodes_on is None or dice.explodes_on.comparison == "=":
        return 1
    edge = dice.explodes_on.number
    reach = faces[-1] - edge if ">" in dice.explodes_on.comparison else edge - faces[0]
    return max(1, min(len(faces), reach + 1))


def _sides_extent(dice: Dice, depth: int) -> Extent:
    sides = Extent(3, 3) if dice.sides is None else extent(dice.sides, depth)
    if sides.low < 1:
        raise Malformed(f"A die needs at least 1 side, and this could have {sides.low}.")
    if sides.high > MOST_SIDES:
        raise TooLarge(f"A die can have at most {MOST_SIDES:,} sides.")
    return sides


def _require_finite(dice: Dice, faces: Sequence[int]) -> None:
    if _is_unmodified(dice):
        return
    # Conditions are runs of faces, so if any face escapes them, one beside an edge does.
    edges = [condition.number for condition in (*dice.rerolls, dice.explodes_on) if condition]
    near = {edge + step for edge in (*edges, faces[0], faces[-1]) for step in (-1, 0, 1)}
    near |= {*faces} if dice.sides is None else set()
    standing = [
        face
        for face in near
        if face in faces and not (dice.rerolls_repeatedly and dice.rerolled(face))
    ]
    if not standing:
        raise Malformed("Every face would be rerolled, so this would never stop.", "endless")
    if all(dice.explodes(face, faces) for face in standing):
        raise Malformed("Every face would explode, so this would never stop.", "endless")


def _die_extent(dice: Dice, faces: Sequence[int], depth: int) -> Extent:
    """One die, with all that it explodes into."""
    rolls = depth + 1 if dice.explosion else 1
    low, high = min(faces[0], faces[0] * rolls), max(faces[-1], faces[-1] * rolls)
    low, high = dice.bounded(low), dice.bounded(high)
    bits = log2(len(faces)) * rolls * (2 if dice.rerolls else 1)
    work: float = len(faces) * (100 if _is_unmodified(dice) else 700 * (1 + len(dice.rerolls)))
    products = (rolls - 1) * (high - low) * _most_exploding_faces(dice, faces)
    work += products * effort.product_cost(bits, 1)
    return Extent(low, high, high - low + 1, bits, 1, work)


def _subtotals_extent(parts: list[Extent], selection: Selection) -> Extent:
    kinds = [(part, 1) for part in parts]
    low, high = _bounds(kinds, selection)
    outcomes = min(high - low + 1, prod(float(part.outcomes) for part in parts))
    bits, dice = sum(part.bits for part in parts), sum(part.dice for part in parts)
    return Extent(low, high, outcomes, bits, dice, effort.selecting_cost(kinds, selection))


def _bounds(kinds: Kinds, selection: Selection) -> tuple[int, int]:
    """The total of the places kept if every die fell lowest, and if every one fell highest."""
    window = selection.window(sum(number for _, number in kinds))
    if selection.counting:
        return selection.least_count * len(window), len(window)
    lows = sorted((die.low for die, number in kinds for _ in range(number)), reverse=True)
    highs = sorted((die.high for die, number in kinds for _ in range(number)), reverse=True)
    return sum(lows[window.start : window.stop]), sum(highs[window.start : window.stop])
