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

_SEARCHED = 30_000
"""How many dice and steps may go on finding a roll that falls in a gap."""


def count(notation: Notation, given: Mapping[str, int], depth: int, work: Work) -> Joint:
    """The ways for its sides to come out."""
    steps, wanted = _needed(notation), notation.results
    known = rolling.constants(steps, given)
    tally = _Tally(known, Counter([*wanted, *(it for step in steps for it in step.inputs)]), work)
    groups = [*pools.groups(steps, known)]
    first = {(it.readings or it.rolls)[0]: it for it in groups}
    in_groups = {place for it in groups for part in it for place in part}
    work.spend(5 * len(steps))
    for place, step in enumerate(steps):
        if group := first.get(place):
            tally.roll(group, steps, depth)
        elif place not in known and place not in in_groups:
            tally.work_out(place, step)
    found = tally.joint(wanted)
    if any(None in each for each in found):
        raise Malformed(BY_ZERO, "zero")
    if sum(found.values()).bit_length() > MOST_BITS:
        raise TooLarge("This is too large to count exactly: its chances pass 4,000 digits each.")
    if notation.outcomes and (GAP,) in found:
        _find_the_gap(notation, given, depth)
    return found


def _needed(notation: Notation) -> list[Step]:
    """With a mere number in place of each step that nothing turns on."""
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
        """Independent of each other: some steps, and the ways for their values."""

    def work_out(self, place: int, step: Step) -> None:
        places, cases = self._together(step.inputs)
        inputs = self._picker(places, step.inputs)
        kept, keep = self._keeping([*places, place], step.inputs)
        self.work.spend(len(cases) * (2 + len(places) / 4))
        results = {each: (work_out(step, each),) for each in {*map(inputs, cases)}}
        found: Joint = {}
        for values, ways in cases.items():
            key = keep(values + results[inputs(values)])
            found[key] = found.get(key, 0) + ways
        self.parts.append((kept, found))

    def roll(self, group: pools.Group, steps: Sequence[Step], depth: int) -> None:
        needed = [it for roll in group.rolls for it in steps[roll].inputs]
        places, cases = self._together(needed)
        inputs, kept = self._picker(places, needed), self._keeping(places + group.readings, needed)
        counts = {
            each: pools.counted(
                group,
                steps,
                {**self.known, **dict(zip(needed, each, strict=True))},
                depth,
                self.work,
            )
            for each in dict.fromkeys(map(inputs, cases))
        }
        if not places and kept[0] == group.readings:  # nothing turns on other dice, as is usual
            self.parts.append((kept[0], counts[()]))
            return
        totals = {each: sum(it.values()) for each, it in counts.items()}
        common, found = lcm(*totals.values()), Joint()
        self.work.spend(sum(len(counts[inputs(each)]) for each in cases))
        for values, ways in cases.items():
            scale = ways * (common // totals[inputs(values)])
            for read, more in counts[inputs(values)].items():
                key = kept[1](values + read)
                found[key] = found.get(key, 0) + scale * more
        self.parts.append((kept[0], found))

    def joint(self, wanted: Sequence[int]) -> Joint:
        places, cases = self._together(wanted)
        if places == [*wanted]:
            return cases
        pick, found = self._picker(places, wanted), Joint()
        for values, ways in cases.items():
            found[pick(values)] = found.get(pick(values), 0) + ways
        return found

    def _together(self, wanted: Sequence[int]) -> tuple[list[int], Joint]:
        """Takes out the parts that hold these steps, as one."""
        places = [it for it in dict.fromkeys(wanted) if it in self.known]
        cases: Joint = {tuple(self.known[it] for it in places): 1}
        for part in [it for it in self.parts if not {*it[0]}.isdisjoint(wanted)]:
            self.parts.remove(part)
            self.work.spend(len(cases) * len(part[1]) / 2)
            cases = part[1] if cases == {(): 1} else _crossed(cases, part[1])
            places += part[0]
        return places, cases

    def _keeping(
        self, places: list[int], used: Sequence[int]
    ) -> tuple[list[int], Callable[[Sequence[Value]], tuple[Value, ...]]]:
        self.uses.subtract(used)
        kept = [it for it in places if self.uses[it] > 0 and it not in self.known]
        return kept, self._picker(places, kept)

    @staticmethod
    def _picker(
        places: list[int], wanted: Sequence[int]
    ) -> Callable[[Sequence[Value]], tuple[Value, ...]]:
        found = [places.index(it) for it in wanted]
        if len(found) > 1:
            return itemgetter(*found)
        return itemgetter(slice(found[0], found[0] + 1) if found else slice(0))  # still a tuple


def _crossed(one: Joint, other: Joint) -> Joint:
    return {a + b: ways * more for a, ways in one.items() for b, more in other.items()}


def _find_the_gap(notation: Notation, given: Mapping[str, int], depth: int) -> None:
    """Rolling refuses a throw that falls in it. Loaded dice reach the rare ones sooner."""
    random, thrown = Random(0), 0

    def loaded(step: int, number: int, faces: Sequence[int]) -> list[int]:
        nonlocal thrown
        thrown += number
        liked, how_much = random.choice([faces[0], faces[-1], *faces[:20]]), random.random()
        return [
            liked if random.random() < how_much else random.choice(faces) for _ in range(number)
        ]

    while (thrown := thrown + len(notation.steps)) < _SEARCHED:
        with suppress(TooLarge):
            rolling.roll(notation, given, loaded, depth).require_an_outcome()
    raise Malformed(f"Some rare rolls meet no outcome. {rolling.CLOSE_THE_GAP}", "gap")
