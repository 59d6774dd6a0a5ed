"""What is refused before any die is rolled or counted."""

from collections.abc import Iterator, Sequence

from stakes.core.refusal import Malformed, TooLarge
from stakes.dice.counting import weigh
from stakes.dice.effort import NANOSECONDS_A_UNIT, Extent, Work
from stakes.dice.expression import Chain, Dice, Expression, Negated, Pool, Subtotals, parts_of
from stakes.dice.extent import MOST_DEPTH, extent, within_limits

USUAL_DEPTH = 10
_MOST_OUTCOMES = 200_000
MOST_BITS = 14_000  # Python will not print a longer number unasked
_MOST_MEMORY = 2e8
# A roll happens at the table, where nothing may take long. A divisor that might be zero and
# needs more than this to find out is refused unseen.
_MOST_WORK_TO_ROLL = 2e7


def require_depth(depth: int) -> int:
    if not 0 <= depth <= MOST_DEPTH:
        raise Malformed(f"The depth must be from 0 to {MOST_DEPTH}, not {depth}.")
    return depth


def require_rollable(rolls: Sequence[Expression], depth: int) -> list[Extent]:
    """Return the extent of each of some rolls that are made together, or refuse them."""
    sizes = [extent(roll, depth) for roll in rolls]
    within_limits(Extent(0, 0, dice=sum(size.dice for size in sizes)))
    most_work = _MOST_WORK_TO_ROLL
    for divisor in (divisor for roll in rolls for divisor in _divisors(roll)):
        size = extent(divisor, depth)
        if size.low <= 0 <= size.high:
            most_work -= size.work
            if most_work < 0 or 0 in weigh(divisor, depth):
                raise Malformed("This may divide by zero.", "zero")
    return sizes


def require_countable(rolls: Sequence[Expression], depth: int, work: Work) -> None:
    """Pay for counting these rolls, or refuse them if that or their odds would be too large."""
    sizes = require_rollable(rolls, depth)
    bits = sum(size.bits for size in sizes)
    outcomes = max(size.outcomes for size in sizes)
    if outcomes > _MOST_OUTCOMES:
        why = (
            f"it could have {outcomes:,.0f} different results, and the limit is {_MOST_OUTCOMES:,}"
        )
    elif bits > MOST_BITS or outcomes * bits > _MOST_MEMORY:
        why = "its exact chances are past the limit of 4,000 digits each, or 25 MB in all"
    else:
        return work.spend(sum(10 + size.work / NANOSECONDS_A_UNIT for size in sizes))
    explodes = any(dice.explosion for dice in parts_of(Dice, tuple(rolls)))
    fewer = "fewer dice or a smaller depth" if explodes else "fewer or smaller dice"
    raise TooLarge(f"This is too large to count exactly: {why}. Try {fewer}.")


def _divisors(expression: Expression | None) -> Iterator[Expression]:
    """Yield the divisors, innermost first, so that each is checked before it is counted."""
    match expression:
        case Negated(inner):
            yield from _divisors(inner)
        case Chain(first, rest):
            yield from _divisors(first)
            for operator, operand in rest:
                yield from _divisors(operand)
                if "/" in operator:
                    yield operand
        case Dice(number, sides):
            yield from (*_divisors(number), *_divisors(sides))
        case Pool(parts) | Subtotals(parts):
            yield from (divisor for part in parts for divisor in _divisors(part))
