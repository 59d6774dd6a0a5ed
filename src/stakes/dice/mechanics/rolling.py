"""Rolls a mechanic, step by step."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from stakes.core.refusal import Malformed
from stakes.core.text.words import listed
from stakes.dice.checks import require_rollable
from stakes.dice.expression import Dice, Expression, Notation, Pool, Ref, Step, Subtotals, changed
from stakes.dice.mechanics.meaning import Value, work_out
from stakes.dice.mechanics.steps import GAP
from stakes.dice.rolling import Handful, Roller

BY_ZERO = "This may divide by zero."
CLOSE_THE_GAP = "Add one, or end with a line such as “miss: otherwise”."

DiceSource = Callable[[int, int, Sequence[int]], Sequence[int]]
"""A function that gives so many dice with these faces, for the step at this place."""


class Rolled(NamedTuple):
    notation: Notation
    values: Mapping[int, Value]
    handfuls: tuple[Handful, ...]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(self.values[place] for place in self.notation.results)

    @property
    def outcome(self) -> str:
        return self.notation.outcomes[self.totals[0]] if self.notation.outcomes else ""

    @property
    def named(self) -> dict[str, int]:
        """The number that each of its names came to."""
        return {name: self.values[place] or 0 for name, place in self.notation.names.items()}

    def require_an_outcome(self) -> "Rolled":
        if None in self.totals:
            raise Malformed(BY_ZERO, "zero")
        if self.notation.outcomes and self.totals == (GAP,):
            shown = (
                f"{handful.label} shows {', '.join(str(die.value) for die in handful.dice[:30])}"
                for handful in self.handfuls[:6]
            )
            when = f" when {listed(shown)}" if self.handfuls else ""
            raise Malformed(f"No outcome holds{when}. {CLOSE_THE_GAP}", "gap")
        return self


def roll(notation: Notation, given: Mapping[str, int], source: DiceSource, depth: int) -> Rolled:
    values = constants(notation.steps, given)
    roller = Roller(partial(source, 0), depth)
    for place, step in enumerate(notation.steps):
        if step.does == "roll":
            rolled = bind_names(step, values)
            _require_rollable(rolled, depth)
            roller.source = partial(source, place)
            first = len(roller.handfuls)
            values[place] = roller.faces(rolled)
            roller.handfuls[first:] = [
                handful._replace(label=step.name or handful.label)
                for handful in roller.handfuls[first:]
                if handful.dice and handful.label != "totals"
            ]
        elif place not in values:
            values[place] = work_out(step, [values[earlier] for earlier in step.inputs])
    return Rolled(notation, values, tuple(roller.handfuls))


def constants(steps: Sequence[Step], given: Mapping[str, int]) -> dict[int, Value]:
    """The values of the steps that no die bears on."""
    values: dict[int, Value] = {}
    for place, step in enumerate(steps):
        if step.does in ("number", "given"):
            values[place] = given[step.of] if step.does == "given" else step.of
        elif step.does != "roll" and all(earlier in values for earlier in step.inputs):
            values[place] = work_out(step, [values[earlier] for earlier in step.inputs])
    return values


def bind_names(step: Step, values: Mapping[int, Value]) -> Dice | Pool | Subtotals:
    """A roll, with numbers in place of its names."""
    if any(values[earlier] is None for earlier in step.inputs):
        raise Malformed(BY_ZERO, "zero")
    rolled: Dice | Pool | Subtotals = step.of
    return changed(Ref, rolled, lambda ref: values[ref.step]) if step.inputs else rolled


@lru_cache(maxsize=1024, typed=True)
def _require_rollable(expression: Expression, depth: int) -> None:
    require_rollable([expression], depth)
