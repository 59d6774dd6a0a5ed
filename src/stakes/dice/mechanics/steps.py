"""Builds a mechanic's steps while its formulas are read."""

from collections.abc import Iterable, Sequence

from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted
from stakes.dice import wording
from stakes.dice.expression import (
    Chain,
    Dice,
    Expression,
    Negated,
    Notation,
    Pool,
    Ref,
    Selection,
    Step,
    Subtotals,
    changed,
    contains,
    parts_of,
)
from stakes.dice.mechanics.meaning import FILTERS, READINGS

GAP = -1
"""The result where no outcome holds."""
FUNCTIONS = {
    "highest": (range(1, 3), "highest(pool) or highest(pool, 2)"),
    "lowest": (range(1, 3), "lowest(pool) or lowest(pool, 2)"),
    "count": (range(1, 4), "count(pool), count(pool, 6) or count(pool, 5, 6)"),
    "matches": (range(1, 2), "matches(pool)"),
    "only": (range(2, 4), "only(pool, 6) or only(pool, 1, 3)"),
    "cancel": (range(2, 3), "cancel(pool, other)"),
    "if": (range(3, 4), "if(condition, 1, 0)"),
    **{name: (range(1, 100), f"{name}(1d6, 3)") for name in ("min", "max")},
    **{name: (range(1, 2), f"{name}(1d6/2)") for name in ("abs", "floor", "ceil", "round")},
}
"""How many things each takes, and an example."""


class Steps:
    def __init__(self, given: Iterable[str] = ()) -> None:
        self.steps: list[Step] = []
        self._places: dict[Step, int] = {}
        self.names: dict[str, Expression] = {}
        self.names |= {name: Ref(_UNUSED, name) for name in given}

    def given(self, name: str) -> Ref:
        return Ref(self._add(Step("given", (), name.casefold())), name)

    def name(self, name: str, value: Expression) -> Ref:
        first = len(self.steps)
        is_dice = isinstance(value, Dice | Pool) or (isinstance(value, Ref) and value.is_dice)
        is_dice |= isinstance(value, Subtotals) and len(value.parts) > 1
        ref = Ref(self.dice(value) if is_dice else self.number(value), name, is_dice)
        self.steps[first:] = [step._replace(name=name) for step in self.steps[first:]]
        self.names[name.casefold()] = ref
        return ref

    def call(self, function: str, *arguments: Expression, worded: bool = True) -> Ref:
        takes, example = FUNCTIONS.get(function, (range(1, 3), ""))
        if len(arguments) not in takes:
            raise Malformed(f"{function} is written as in {example}")
        if function in ("min", "max") and len(arguments) == 1:
            function = "lowest" if function == "min" else "highest"
        pools = 2 if function == "cancel" else int(function in (*READINGS, *FILTERS))
        inputs = (*map(self.dice, arguments[:pools]), *map(self.number, arguments[pools:]))
        words = wording.call(function, arguments) if worded else ""
        return Ref(self._add(Step(function, inputs)), words, function in FILTERS)

    def number(self, expression: Expression) -> int:
        """The step that gives its value."""
        match expression:
            case int():
                return self._add(Step("number", (), expression))
            case Ref(step, name, is_dice=False):
                return self.given(name).step if step == _UNUSED else step
            case Negated(inner) if _is_formula(expression):
                return self._add(Step("-", (self.number(0), self.number(inner))))
            case Chain(first, rest) if _is_formula(expression):
                total = self.number(first)
                for operator, operand in rest:
                    total = self._add(Step(operator, (total, self.number(operand))))
                return total
        if isinstance(expression, Chain | Negated):
            expression = Subtotals((expression,), Selection())
        pool = self.dice(expression)
        rolled = self.steps[pool].of
        return self._add(Step("total", (pool,), rolled.selection if rolled else Selection()))

    def dice(self, expression: Expression) -> int:
        """The step that gives its faces."""
        if isinstance(expression, Ref) and expression.is_dice:
            return expression.step
        if not isinstance(expression, Dice | Pool | Subtotals):
            raise Malformed(
                f"{quoted(wording.words(expression))} is a number, and this reads dice. Name the "
                "dice alone, or pool them, as in {2d6+1d8}. To count faces, write count(pool, 4, 6)"
            )
        rolled = changed(Ref, expression, lambda ref: Ref(self.number(ref), ref.words))
        self.steps.append(Step("roll", tuple(ref.step for ref in parts_of(Ref, rolled)), rolled))
        return len(self.steps) - 1

    def notation(
        self,
        sides: Sequence[Expression],
        reading: str,
        notes: Iterable[str],
        outcomes: tuple[str, ...] = (),
        in_lines: bool = False,
    ) -> Notation:
        is_plain = not (self.steps or in_lines or contains(Ref, tuple(sides)))
        results = tuple(map(self.number, sides))
        names = {
            name: self.number(expression)
            for name, expression in self.names.items()
            if expression != Ref(_UNUSED, name)
        }
        explodes = any(dice.explosion for dice in parts_of(Dice, tuple(self.steps)))
        distinct_notes = tuple(dict.fromkeys(notes))
        steps = tuple(self.steps)
        return Notation(
            tuple(sides),
            reading,
            distinct_notes,
            explodes,
            steps,
            results,
            is_plain,
            names,
            outcomes,
        )

    def _add(self, step: Step) -> int:
        """Return a step's place, adding it if it is new. What is worked out twice is one step."""
        if step not in self._places:
            self._places[step] = len(self.steps)
            self.steps.append(step)
        return self._places[step]


_UNUSED = -1
"""The step of a given name, until a formula uses it."""


def _is_formula(expression: Expression) -> bool:
    return contains(Ref, expression) or not contains(Dice, expression)
