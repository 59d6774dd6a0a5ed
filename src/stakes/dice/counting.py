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
    """It must have passed `checks`, which refuses what cannot be counted."""
    match expression:
        case int():
            return {expression: 1}
        case Negated(inner):
            return {-value: weight for value, weight in weigh(inner, depth).items()}
        case Chain(first, rest):
            total = weigh(first, depth)
            for operator, each in rest:
                total = combine(total, weigh(each, depth), OPERATIONS[operator])
            return total
        case Dice():
            return _thrown((expression,), expression.selection, depth)
        case Pool(parts, selection):
            return _thrown(parts, selection, depth)
        case Subtotals(parts, selection):
            return _selected([(weigh(part, depth), 1) for part in parts], selection)
    raise TypeError("a name has no value yet")


def _selected(kinds: list[Kind], selection: Selection) -> Weights:
    window = selection.window(sum(number for _, number in kinds))
    return kept_sum(kinds, window, selection.worth if selection.counting else None)


def _thrown(parts: tuple[Dice, ...], selection: Selection, depth: int) -> Weights:
    if not selection.keeps:  # then each part stands by itself, and so does each die
        totals = [_summed(part, selection, depth) for part in parts]
        return kept_sum([(total, 1) for total in totals], range(len(totals)))
    cases = list(product(*(as_plain_dice(part, depth) for part in parts)))
    weighed = (
        (
            prod(weight for weight, _ in case),
            _selected([k for _, ks in case for k in ks], selection),
        )
        for case in cases
    )
    return mixture(weighed) if len(cases) > 1 else next(weighed)[1]


def _throws(dice: Dice, depth: int) -> Iterator[tuple[int, int, Sequence[int]]]:
    """Each number of dice and set of faces that it could turn out to be, after its weight."""
    sides: dict[int, int] | dict[None, int]
    sides = {None: 1} if dice.sides is None else weigh(dice.sides, depth)
    for number, weight in weigh(dice.number, depth).items():
        for each, other_weight in sides.items():
            yield weight * other_weight, number, dice.faces(each)


def _summed(dice: Dice, selection: Selection, depth: int) -> Weights:
    def one(faces: Sequence[int]) -> Weights:
        if not selection.counting:
            return _exploded(dice, faces, depth, int)
        if dice.explosion == "!":
            return _exploded(dice, faces, depth, selection.worth)
        return mapped(_exploded(dice, faces, depth, int), selection.worth)

    cases = [(weight, repeated(one(faces), n)) for weight, n, faces in _throws(dice, depth)]
    return mixture(cases) if len(cases) > 1 else cases[0][1]


def _rolled(dice: Dice, faces: Sequence[int]) -> Weights:
    """One roll of the die, after its rerolls."""
    die = dict.fromkeys(faces, 1) if isinstance(faces, range) else dict(Counter(faces))
    if not dice.rerolls:
        return die
    standing = {face: ways for face, ways in die.items() if not dice.rerolled(face)}
    again = len(faces) - sum(standing.values())
    if dice.insistent or not again:
        return standing
    return {face: ways * (again + len(faces) * (face in standing)) for face, ways in die.items()}


def _split(dice: Dice, faces: Sequence[int]) -> tuple[Weights, Weights]:
    """The rolls that explode, and those that do not."""
    die = _rolled(dice, faces)
    exploding = {face: weight for face, weight in die.items() if dice.explodes(face, faces)}
    return exploding, {face: weight for face, weight in die.items() if face not in exploding}


def _exploded(dice: Dice, faces: Sequence[int], depth: int, worth: Callable[[int], int]) -> Weights:
    """The worth of one die and of all that it explodes into."""
    if not dice.explosion:
        die = _rolled(dice, faces)
        return mapped(die, dice.bounded) if dice.is_bounded else die
    exploding, calm = (mapped(each, worth) for each in _split(dice, faces))
    chain = mapped(_rolled(dice, faces), worth)
    for _ in range(depth if exploding else 0):
        total = sum(chain.values())
        chain = combine(exploding, chain, add)
        for value, weight in calm.items():
            chain[value] = chain.get(value, 0) + weight * total
    return chain


def as_plain_dice(dice: Dice, depth: int) -> list[tuple[int, list[Kind]]]:
    """The pools of ordinary dice that it could turn out to be, each after its weight."""
    throws = list(_throws(dice, depth))
    if dice.explosion != "!":
        return [(w, [(_exploded(dice, faces, depth, int), n)]) for w, n, faces in throws]
    # Cases of one throw must add up to its weight, so each is scaled by the others' totals.
    scattered = [(weight, list(_scattered(dice, n, faces, depth))) for weight, n, faces in throws]
    totals = [sum(weight for weight, _ in cases) for _, cases in scattered]
    scale = prod(set(totals))
    return [
        (weight * each * (scale // total), kinds)
        for (weight, cases), total in zip(scattered, totals, strict=True)
        for each, kinds in cases
    ]


def _scattered(
    dice: Dice, number: int, faces: Sequence[int], depth: int
) -> Iterator[tuple[int, list[Kind]]]:
    """Dice that explode into more dice leave some that show an exploding face, and one calm die
    for each chain that was not cut short. Given how many there are of each, they are ordinary."""
    exploding, calm = _split(dice, faces)
    hot, cool = sum(exploding.values()), sum(calm.values())
    if not hot:
        yield 1, [(calm, number)]
        return
    lengths = {n: hot**n * cool * (hot + cool) ** (depth - n) for n in range(depth + 1)}
    for ended in range(number + 1):
        cut = number - ended
        for explosions, weight in repeated(lengths, ended).items():
            kinds = [(exploding, explosions + cut * (depth + 1)), (calm, ended)]
            yield comb(number, cut) * hot ** (cut * (depth + 1)) * weight, kinds
