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
from stakes.dice.mechanics.meaning import FILTERS, READINGS, Value, Whole
from stakes.dice.mechanics.rolling import bind_names
from stakes.dice.mechanics.sweep import Joint, KeptDice, sweep
from stakes.dice.sums import mixture


class Group(NamedTuple):
    """Steps that are counted together, by place. A roll among the readings is read whole."""

    rolls: list[int]
    filters: list[int]
    readings: list[int]


def groups(steps: Sequence[Step], known: Mapping[int, Value]) -> Iterator[Group]:
    """Yield the groups of steps. Pools that `cancel` ties together are swept as one.

    Where what is read of them turns on the dice, each is listed whole, as sorted faces.
    """
    tied: dict[int, set[int]] = {}
    for place, step in enumerate(steps):
        if step.does in ("roll", *FILTERS, *READINGS):
            pools = (tied[pool] for pool in _pools_of(step))
            together = {place}.union(*pools)
            tied |= dict.fromkeys(together, together)
    for members in {
        min(tied_places): sorted(tied_places) for tied_places in tied.values()
    }.values():
        rolls, filters, readings = (
            [member for member in members if steps[member].does in kinds]
            for kinds in (("roll",), FILTERS, READINGS)
        )
        numbers = (
            number
            for member in (members if rolls[1:] else filters + readings)
            for number in steps[member].inputs[len(_pools_of(steps[member])) :]
        )
        if all(known.get(number) is not None for number in numbers):
            yield Group(rolls, filters, readings)
        else:
            yield from (Group([roll], [], [roll]) for roll in rolls)


def count_group(
    group: Group, steps: Sequence[Step], values: Mapping[int, Value], depth: int, work: Work
) -> Joint:
    rolled = [bind_names(steps[roll], values) for roll in group.rolls]
    if not group.readings:
        work.spend(10 * len(require_rollable(rolled, depth)))
        return {(): 1}
    require_countable(rolled, depth, work)
    if [steps[place][:2] for place in group.readings] == [("total", tuple(group.rolls))]:
        return {(total,): ways for total, ways in weigh(rolled[0], depth).items()}

    def numbers(step: Step) -> list[int]:
        return [values[source] for source in step.inputs[1:]]

    whole = group.readings == group.rolls
    readings = [
        Whole() if whole else meaning.reading(steps[place], numbers(steps[place]))
        for place in group.readings
    ]
    read = [place if whole else steps[place].inputs[0] for place in group.readings]

    index_of = {place: index for index, place in enumerate(group.rolls + group.filters)}

    def filter_dice(face: int, dice: tuple[int, ...]) -> list[int]:
        for place in group.filters:
            does, (pool, *others) = steps[place][:2]
            others_seen = [dice[index_of[others[0]]]] if does == "cancel" else numbers(steps[place])
            dice += (meaning.dice_left(does, face, dice[index_of[pool]], others_seen),)
        return [dice[index_of[pool]] for pool in read]

    cases = [_plain_dice_cases(roll, depth, work) for roll in rolled]
    work.spend(30 * prod(map(len, cases)))

    def count_case(thrown: list[KeptDice]) -> Joint:
        sizes = {place: len(pool.kept) for place, pool in zip(group.rolls, thrown, strict=True)}
        pairs = zip(readings, read, strict=True)
        fitted = [
            reading.for_pool_size(sizes[pool]) if pool in sizes else reading
            for reading, pool in pairs
        ]
        return sweep(thrown, filter_dice, fitted, work)

    return mixture(
        (prod(ways for ways, _ in case), count_case([pool for _, pool in case]))
        for case in product(*cases)
    )


def _pools_of(step: Step) -> tuple[int, ...]:
    return step.inputs[: {"roll": 0, "cancel": 2}.get(step.does, 1)]


def _plain_dice_cases(
    roll: Dice | Pool | Subtotals, depth: int, work: Work
) -> list[tuple[int, KeptDice]]:
    """The sets of ordinary dice that it could turn out to be, each after its weight."""
    if isinstance(roll, Subtotals):
        kinds = [(weigh(part, depth), 1) for part in roll.parts]
        return [(1, KeptDice(kinds, roll.selection.window(len(kinds))))]
    parts = roll.parts if isinstance(roll, Pool) else (roll,)
    for part in parts:
        if part.explosion == "!":
            work.spend((sum(weigh(part.number, depth)) * depth) ** 2)
    cases_by_part = [as_plain_dice(part, depth) for part in parts]
    work.spend(5 * prod(map(len, cases_by_part)))
    cases = []
    for case in product(*cases_by_part):
        kinds = [kind for _, part_kinds in case for kind in part_kinds if kind[1]]
        kept = roll.selection.window(sum(number for _, number in kinds))
        cases.append((prod(ways for ways, _ in case), KeptDice(kinds, kept)))
    return cases
