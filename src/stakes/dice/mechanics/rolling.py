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
"""Gives so many dice with these faces, for the step at this place."""


class Rolled(NamedTuple):
    notation: Notation
    values: Mapping[int, Value]
    handfuls: tuple[Handful, ...]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(self.values[it] for it in self.notation.results)

    @property
    def outcome(self) -> str:
        return self.notation.outcomes[self.totals[0]] if self.notation.outcomes else ""

    @property
    def named(self) -> dict[str, int]:
        """The number that each of its names came to."""
        return {name: self.values[it] or 0 for name, it in self.notation.names.items()}

    def require_an_outcome(self) -> "Rolled":
        if None in self.totals:
            raise Malformed(BY_ZERO, "zero")
        if self.notation.outcomes and self.totals == (GAP,):
            shown = (
                f"{it.label} shows {', '.join(str(die.value) for die in it.dice[:30])}"
                for it in self.handfuls[:6]
            )
            when = f" when {listed(shown)}" if self.handfuls else ""
            raise Malformed(f"No outcome holds{when}. {CLOSE_THE_GAP}", "gap")
        return self


def roll(notation: Notation, given: Mapping[str, int], source: DiceSource, depth: int) -> Rolled:
    values, roller = constants(notation.steps, given), Roller(partial(source, 0), depth)
    for place, step in enumerate(notation.steps):
        if step.does == "roll":
            _require_rollable(rolled := bound(step, values), depth)
            roller.source, first = partial(source, place), len(roller.handfuls)
            values[place] = roller.faces(rolled)
            roller.handfuls[first:] = [
                it._replace(label=step.name or it.label)
                for it in roller.handfuls[first:]
                if it.dice and it.label != "totals"
            ]
        elif place not in values:
            values[place] = work_out(step, [values[it] for it in step.inputs])
    return Rolled(notation, values, tuple(roller.handfuls))


def constants(steps: Sequence[Step], given: Mapping[str, int]) -> dict[int, Value]:
    """The values of the steps that no die bears on."""
    values: dict[int, Value] = {}
    for place, step in enumerate(steps):
        if step.does in ("number", "given"):
            values[place] = given[step.of] if step.does == "given" else step.of
        elif step.does != "roll" and all(it in values for it in step.inputs):
            values[place] = work_out(step, [values[it] for it in step.inputs])
    return values


def bound(step: Step, values: Mapping[int, Value]) -> Dice | Pool | Subtotals:
    """A roll, with numbers in place of its names."""
    if any(values[it] is None for it in step.inputs):
        raise Malformed(BY_ZERO, "zero")
    rolled: Dice | Pool | Subtotals = step.of
    return changed(Ref, rolled, lambda ref: values[ref.step]) if step.inputs else rolled


@lru_cache(maxsize=1024, typed=True)
def _require_rollable(expression: Expression, depth: int) -> None:
    require_rollable([expression], depth)
