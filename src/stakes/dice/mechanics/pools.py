"""The pools of a mechanic that must be counted together, and what is read of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from stakes.dice.checks import require_countable, require_rollable
from stakes.dice.counting import as_plain_dice, weigh
from stakes.dice.effort import Work
from stakes.dice.expression import Dice, Pool, Step, Subtotals
from stakes.dice.mechanics import meaning
from stakes.dice.mechanics.meaning import READINGS, SIFTINGS, Value, Whole
from stakes.dice.mechanics.rolling import bound
from stakes.dice.mechanics.sweep import Joint, KeptDice, sweep
from stakes.dice.sums import mixture


class Group(NamedTuple):
    """Each by its place among the steps. A roll that is among the readings is read whole."""

    rolls: list[int]
    siftings: list[int]
    readings: list[int]


def groups(steps: Sequence[Step], known: Mapping[int, Value]) -> Iterator[Group]:
    """Pools that `cancel` ties together are swept as one.

    Where what is read of them turns on the dice, each is listed whole, as sorted faces.
    """
    tied: dict[int, set[int]] = {}
    for place, step in enumerate(steps):
        if step.does in ("roll", *SIFTINGS, *READINGS):
            pools = (tied[it] for it in _pools_of(step))
            together = {place}.union(*pools)
            tied |= dict.fromkeys(together, together)
    for members in {min(each): sorted(each) for each in tied.values()}.values():
        rolls, siftings, readings = (
            [it for it in members if steps[it].does in kinds]
            for kinds in (("roll",), SIFTINGS, READINGS)
        )
        numbers = (
            number
            for it in (members if rolls[1:] else siftings + readings)
            for number in steps[it].inputs[len(_pools_of(steps[it])) :]
        )
        if all(known.get(it) is not None for it in numbers):
            yield Group(rolls, siftings, readings)
        else:
            yield from (Group([it], [], [it]) for it in rolls)


def counted(
    group: Group, steps: Sequence[Step], values: Mapping[int, Value], depth: int, work: Work
) -> Joint:
    rolled = [bound(steps[it], values) for it in group.rolls]
    if not group.readings:
        work.spend(10 * len(require_rollable(rolled, depth)))
        return {(): 1}
    require_countable(rolled, depth, work)
    if [steps[it][:2] for it in group.readings] == [("total", tuple(group.rolls))]:
        return {(total,): ways for total, ways in weigh(rolled[0], depth).items()}

    def numbers(step: Step) -> list[int]:
        return [values[it] for it in step.inputs[1:]]

    whole = group.readings == group.rolls
    readings = [
        Whole() if whole else meaning.reading(steps[it], numbers(steps[it]))
        for it in group.readings
    ]
    read = [it if whole else steps[it].inputs[0] for it in group.readings]

    at = {place: index for index, place in enumerate(group.rolls + group.siftings)}

    def sift(face: int, dice: tuple[int, ...]) -> list[int]:
        for place in group.siftings:
            does, (pool, *others) = steps[place][:2]
            given = [dice[at[others[0]]]] if does == "cancel" else numbers(steps[place])
            dice += (meaning.sifted(does, face, dice[at[pool]], given),)
        return [dice[at[it]] for it in read]

    cases = [_cases(it, depth, work) for it in rolled]
    work.spend(30 * prod(map(len, cases)))

    def swept(thrown: list[KeptDice]) -> Joint:
        sizes = {place: len(it.kept) for place, it in zip(group.rolls, thrown, strict=True)}
        pairs = zip(readings, read, strict=True)
        fitted = [it.of_so_many(sizes[pool]) if pool in sizes else it for it, pool in pairs]
        return sweep(thrown, sift, fitted, work)

    return mixture(
        (prod(ways for ways, _ in case), swept([it for _, it in case])) for case in product(*cases)
    )


def _pools_of(step: Step) -> tuple[int, ...]:
    return step.inputs[: {"roll": 0, "cancel": 2}.get(step.does, 1)]


def _cases(it: Dice | Pool | Subtotals, depth: int, work: Work) -> list[tuple[int, KeptDice]]:
    """The sets of ordinary dice that it could turn out to be, each after its weight."""
    if isinstance(it, Subtotals):
        kinds = [(weigh(part, depth), 1) for part in it.parts]
        return [(1, KeptDice(kinds, it.selection.window(len(kinds))))]
    parts = it.parts if isinstance(it, Pool) else (it,)
    for part in parts:
        if part.explosion == "!":
            work.spend((sum(weigh(part.number, depth)) * depth) ** 2)
    each_ones = [as_plain_dice(part, depth) for part in parts]
    work.spend(5 * prod(map(len, each_ones)))
    found = []
    for case in product(*each_ones):
        kinds = [kind for _, some in case for kind in some if kind[1]]
        kept = it.selection.window(sum(number for _, number in kinds))
        found.append((prod(ways for ways, _ in case), KeptDice(kinds, kept)))
    return found
