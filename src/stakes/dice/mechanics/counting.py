"""The exact odds of a mechanic.

Values that do not depend on each other are kept apart until a step needs them together, and each is
forgotten after its last use.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import lcm
from operator import itemgetter
from random import Random

from stakes.core.refusal import Malformed, TooLarge
from stakes.dice.checks import MOST_BITS
from stakes.dice.effort import Work
from stakes.dice.expression import Notation, Step
from stakes.dice.mechanics import pools, rolling
from stakes.dice.mechanics.meaning import Value, work_out
from stakes.dice.mechanics.rolling import BY_ZERO
from stakes.dice.mechanics.steps import GAP
from stakes.dice.mechanics.sweep import Joint

_GAP_SEARCH_BUDGET = 30_000
"""How many dice and steps may go on finding a roll that falls in a gap."""


def count(notation: Notation, given: Mapping[str, int], depth: int, work: Work) -> Joint:
    """The ways for its sides to come out."""
    steps = _needed_steps(notation)
    wanted = notation.results
    known = rolling.constants(steps, given)
    uses = Counter([*wanted, *(source for step in steps for source in step.inputs)])
    tally = _Tally(known, uses, work)
    groups = [*pools.groups(steps, known)]
    group_at = {(group.readings or group.rolls)[0]: group for group in groups}
    in_groups = {place for group in groups for part in group for place in part}
    work.spend(5 * len(steps))
    for place, step in enumerate(steps):
        if group := group_at.get(place):
            tally.roll(group, steps, depth)
        elif place not in known and place not in in_groups:
            tally.work_out(place, step)
    joint = tally.joint(wanted)
    if any(None in values for values in joint):
        raise Malformed(BY_ZERO, "zero")
    if sum(joint.values()).bit_length() > MOST_BITS:
        raise TooLarge("This is too large to count exactly: its chances pass 4,000 digits each.")
    if notation.outcomes and (GAP,) in joint:
        _find_the_gap(notation, given, depth)
    return joint


def _needed_steps(notation: Notation) -> list[Step]:
    """Return the steps, with a mere number in place of each that nothing depends on."""
    steps, needed = [*notation.steps], {*notation.results}
    for place in reversed(range(len(steps))):
        if place in needed or steps[place].does == "roll":
            needed.update(steps[place].inputs)
        else:
            steps[place] = Step("number", (), 0)
    return steps


class _Tally:
    def __init__(self, known: Mapping[int, Value], uses: Counter[int], work: Work) -> None:
        self.known, self.uses, self.work = known, uses, work
        self.parts: list[tuple[list[int], Joint]] = []
        """The independent parts: each is some steps, and the ways for their values."""

    def work_out(self, place: int, step: Step) -> None:
        places, cases = self._take_joint(step.inputs)
        inputs = self._picker(places, step.inputs)
        kept, keep = self._still_needed([*places, place], step.inputs)
        self.work.spend(len(cases) * (2 + len(places) / 4))
        results = {arguments: (work_out(step, arguments),) for arguments in {*map(inputs, cases)}}
        joint: Joint = {}
        for values, ways in cases.items():
            key = keep(values + results[inputs(values)])
            joint[key] = joint.get(key, 0) + ways
        self.parts.append((kept, joint))

    def roll(self, group: pools.Group, steps: Sequence[Step], depth: int) -> None:
        needed = [source for roll in group.rolls for source in steps[roll].inputs]
        places, cases = self._take_joint(needed)
        inputs = self._picker(places, needed)
        kept, keep = self._still_needed(places + group.readings, needed)
        counts = {
            arguments: pools.count_group(
                group,
                steps,
                {**self.known, **dict(zip(needed, arguments, strict=True))},
                depth,
                self.work,
            )
            for arguments in dict.fromkeys(map(inputs, cases))
        }
        if not places and kept == group.readings:  # nothing turns on other dice, as is usual
            self.parts.append((kept, counts[()]))
            return
        totals = {arguments: sum(counted.values()) for arguments, counted in counts.items()}
        common = lcm(*totals.values())
        joint: Joint = {}
        self.work.spend(sum(len(counts[inputs(values)]) for values in cases))
        for values, ways in cases.items():
            scale = ways * (common // totals[inputs(values)])
            for read, read_ways in counts[inputs(values)].items():
                key = keep(values + read)
                joint[key] = joint.get(key, 0) + scale * read_ways
        self.parts.append((kept, joint))

    def joint(self, wanted: Sequence[int]) -> Joint:
        places, cases = self._take_joint(wanted)
        if places == [*wanted]:
            return cases
        pick = self._picker(places, wanted)
        joint: Joint = {}
        for values, ways in cases.items():
            joint[pick(values)] = joint.get(pick(values), 0) + ways
        return joint

    def _take_joint(self, wanted: Sequence[int]) -> tuple[list[int], Joint]:
        """Remove the parts that hold these steps, and return them joined as one."""
        places = [place for place in dict.fromkeys(wanted) if place in self.known]
        cases: Joint = {tuple(self.known[place] for place in places): 1}
        for part in [part for part in self.parts if not {*part[0]}.isdisjoint(wanted)]:
            part_places, part_cases = part
            self.parts.remove(part)
            self.work.spend(len(cases) * len(part_cases) / 2)
            cases = part_cases if cases == {(): 1} else _cross_product(cases, part_cases)
            places += part_places
        return places, cases

    def _still_needed(
        self, places: list[int], used: Sequence[int]
    ) -> tuple[list[int], Callable[[Sequence[Value]], tuple[Value, ...]]]:
        self.uses.subtract(used)
        kept = [place for place in places if self.uses[place] > 0 and place not in self.known]
        return kept, self._picker(places, kept)

    @staticmethod
    def _picker(
        places: list[int], wanted: Sequence[int]
    ) -> Callable[[Sequence[Value]], tuple[Value, ...]]:
        indexes = [places.index(place) for place in wanted]
        if len(indexes) > 1:
            return itemgetter(*indexes)
        # A slice keeps the result a tuple.
        return itemgetter(slice(indexes[0], indexes[0] + 1) if indexes else slice(0))


def _cross_product(left: Joint, right: Joint) -> Joint:
    return {
        left_values + right_values: left_ways * right_ways
        for left_values, left_ways in left.items()
        for right_values, right_ways in right.items()
    }


def _find_the_gap(notation: Notation, given: Mapping[str, int], depth: int) -> None:
    """Refuse a mechanic with a gap, naming a throw that falls in it if one can be found.

    Loaded dice reach the rare throws sooner.
    """
    random = Random(0)
    thrown = 0

    def loaded(step: int, number: int, faces: Sequence[int]) -> list[int]:
        nonlocal thrown
        thrown += number
        favoured = random.choice([faces[0], faces[-1], *faces[:20]])
        bias = random.random()
        return [favoured if random.random() < bias else random.choice(faces) for _ in range(number)]

    while (thrown := thrown + len(notation.steps)) < _GAP_SEARCH_BUDGET:
        with suppress(TooLarge):
            rolling.roll(notation, given, loaded, depth).require_an_outcome()
    raise Malformed(f"Some rare rolls meet no outcome. {rolling.CLOSE_THE_GAP}", "gap")
