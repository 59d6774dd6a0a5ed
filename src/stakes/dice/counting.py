"""The exact distribution of an expression."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import comb, prod
from operator import add

from stakes.dice.expression import (
    OPERATIONS,
    Chain,
    Dice,
    Expression,
    Negated,
    Pool,
    Selection,
    Subtotals,
)
from stakes.dice.keeping import kept_sum
from stakes.dice.sums import Weights, combine, mapped, mixture, repeated

Kind = tuple[Weights, int]


def weigh(expression: Expression, depth: int) -> Weights:
    """Return the weights of an expression, which must have passed `checks`."""
    match expression:
        case int():
            return {expression: 1}
        case Negated(inner):
            return {-value: weight for value, weight in weigh(inner, depth).items()}
        case Chain(first, rest):
            total = weigh(first, depth)
            for operator, operand in rest:
                total = combine(total, weigh(operand, depth), OPERATIONS[operator])
            return total
        case Dice():
            return _weigh_pool((expression,), expression.selection, depth)
        case Pool(parts, selection):
            return _weigh_pool(parts, selection, depth)
        case Subtotals(parts, selection):
            return _weigh_selection([(weigh(part, depth), 1) for part in parts], selection)
    raise TypeError("a name has no value yet")


def _weigh_selection(kinds: list[Kind], selection: Selection) -> Weights:
    window = selection.window(sum(number for _, number in kinds))
    return kept_sum(kinds, window, selection.worth if selection.counting else None)


def _weigh_pool(parts: tuple[Dice, ...], selection: Selection, depth: int) -> Weights:
    if not selection.keeps:  # with none dropped, the parts and their dice are independent
        totals = [_weigh_sum(part, selection, depth) for part in parts]
        return kept_sum([(total, 1) for total in totals], range(len(totals)))
    cases = list(product(*(as_plain_dice(part, depth) for part in parts)))
    weighed = (
        (
            prod(weight for weight, _ in case),
            _weigh_selection([kind for _, kinds in case for kind in kinds], selection),
        )
        for case in cases
    )
    return mixture(weighed) if len(cases) > 1 else next(weighed)[1]


def _possible_throws(dice: Dice, depth: int) -> Iterator[tuple[int, int, Sequence[int]]]:
    """Yield the weight, the number of dice and the faces of each throw that it could be."""
    sides: dict[int, int] | dict[None, int]
    sides = {None: 1} if dice.sides is None else weigh(dice.sides, depth)
    for number, weight in weigh(dice.number, depth).items():
        for size, other_weight in sides.items():
            yield weight * other_weight, number, dice.faces(size)


def _weigh_sum(dice: Dice, selection: Selection, depth: int) -> Weights:
    def one_die(faces: Sequence[int]) -> Weights:
        if not selection.counting:
            return _weigh_one_die(dice, faces, depth, int)
        if dice.explosion == "!":
            return _weigh_one_die(dice, faces, depth, selection.worth)
        return mapped(_weigh_one_die(dice, faces, depth, int), selection.worth)

    cases = [
        (weight, repeated(one_die(faces), number))
        for weight, number, faces in _possible_throws(dice, depth)
    ]
    return mixture(cases) if len(cases) > 1 else cases[0][1]


def _weigh_one_roll(dice: Dice, faces: Sequence[int]) -> Weights:
    """One roll of the die, after its rerolls."""
    die = dict.fromkeys(faces, 1) if isinstance(faces, range) else dict(Counter(faces))
    if not dice.rerolls:
        return die
    standing = {face: ways for face, ways in die.items() if not dice.rerolled(face)}
    again = len(faces) - sum(standing.values())
    if dice.rerolls_repeatedly or not again:
        return standing
    return {face: ways * (again + len(faces) * (face in standing)) for face, ways in die.items()}


def _split_exploding(dice: Dice, faces: Sequence[int]) -> tuple[Weights, Weights]:
    """The rolls that explode, and those that do not."""
    die = _weigh_one_roll(dice, faces)
    exploding = {face: weight for face, weight in die.items() if dice.explodes(face, faces)}
    return exploding, {face: weight for face, weight in die.items() if face not in exploding}


def _weigh_one_die(
    dice: Dice, faces: Sequence[int], depth: int, worth: Callable[[int], int]
) -> Weights:
    """The worth of one die and of all that it explodes into."""
    if not dice.explosion:
        die = _weigh_one_roll(dice, faces)
        return mapped(die, dice.bounded) if dice.is_bounded else die
    exploding, calm = (mapped(rolls, worth) for rolls in _split_exploding(dice, faces))
    chain = mapped(_weigh_one_roll(dice, faces), worth)
    for _ in range(depth if exploding else 0):
        total = sum(chain.values())
        chain = combine(exploding, chain, add)
        for value, weight in calm.items():
            chain[value] = chain.get(value, 0) + weight * total
    return chain


def as_plain_dice(dice: Dice, depth: int) -> list[tuple[int, list[Kind]]]:
    """The pools of ordinary dice that it could turn out to be, each after its weight."""
    throws = list(_possible_throws(dice, depth))
    if dice.explosion != "!":
        return [
            (weight, [(_weigh_one_die(dice, faces, depth, int), number)])
            for weight, number, faces in throws
        ]
    # Cases of one throw must add up to its weight, so each is scaled by the others' totals.
    scattered = [
        (weight, list(_explosion_cases(dice, number, faces, depth)))
        for weight, number, faces in throws
    ]
    totals = [sum(weight for weight, _ in cases) for _, cases in scattered]
    scale = prod(set(totals))
    return [
        (weight * case_weight * (scale // total), kinds)
        for (weight, cases), total in zip(scattered, totals, strict=True)
        for case_weight, kinds in cases
    ]


def _explosion_cases(
    dice: Dice, number: int, faces: Sequence[int], depth: int
) -> Iterator[tuple[int, list[Kind]]]:
    """Yield the weight and the ordinary dice of each way for these dice to explode.

    Dice that explode into more dice leave some that show an exploding face, and one calm die for
    each chain that was not cut short. Given how many there are of each, they are ordinary.
    """
    exploding, calm = _split_exploding(dice, faces)
    exploding_ways, calm_ways = sum(exploding.values()), sum(calm.values())
    if not exploding_ways:
        yield 1, [(calm, number)]
        return
    all_ways = exploding_ways + calm_ways
    lengths = {
        length: exploding_ways**length * calm_ways * all_ways ** (depth - length)
        for length in range(depth + 1)
    }
    for ended in range(number + 1):
        cut = number - ended
        for explosions, weight in repeated(lengths, ended).items():
            kinds = [(exploding, explosions + cut * (depth + 1)), (calm, ended)]
            yield comb(number, cut) * exploding_ways ** (cut * (depth + 1)) * weight, kinds
