"""What an expression means. Rolling and counting both take their meaning from here."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, cast

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "/up": lambda dividend, divisor: -(-dividend // divisor),
    "/nearest": lambda dividend, divisor: (2 * dividend + divisor) // (2 * divisor),
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
FUDGE = (-1, 0, 1)


class Condition(NamedTuple):
    comparison: str
    number: int

    def holds(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.number)


class Keep(NamedTuple):
    keeps: bool
    """Whether the dice are kept, rather than dropped."""
    highest: bool
    number: "int | Ref"


class Selection(NamedTuple):
    """Which of the dice thrown go into the result, and for how much."""

    keeps: tuple[Keep, ...] = ()
    counting: Condition | None = None
    failing: Condition | None = None
    """The condition on which a die comes off the count."""

    def window(self, dice: int) -> range:
        """The places that are kept, of so many dice in order from the highest."""
        places = range(dice)
        for keep in self.keeps:
            # A name counts as 1 until its number takes its place.
            taken = max(0, min(keep.number if isinstance(keep.number, int) else 1, len(places)))
            cut = taken if keep.highest else len(places) - taken
            places = places[:cut] if keep.keeps == keep.highest else places[cut:]
        return places

    def worth(self, face: int) -> int:
        if self.counting is None:
            return face
        return self.counting.holds(face) - bool(self.failing and self.failing.holds(face))

    @property
    def least_count(self) -> int:
        """The least that one die can add to a count."""
        return -bool(self.failing)


class Dice(NamedTuple):
    number: "Expression"
    sides: "Expression | None"
    """The number of sides, or None if the die has `own_faces`."""
    rerolls: tuple[Condition, ...] = ()
    rerolls_repeatedly: bool = False
    """Whether a die is rerolled until it differs, rather than once."""
    explosion: Literal["", "!", "!!"] = ""
    explodes_on: Condition | None = None
    selection: Selection = Selection()
    least: int | None = None
    most: int | None = None
    own_faces: tuple[int, ...] = FUDGE

    def faces(self, sides: int | None) -> Sequence[int]:
        """Return its faces, lowest first, once its sides have come to this."""
        return self.own_faces if self.sides is None else range(1, (sides or 0) + 1)

    @property
    def is_bounded(self) -> bool:
        return (self.least, self.most) != (None, None)

    def bounded(self, face: int) -> int:
        face = face if self.least is None else max(face, self.least)
        return face if self.most is None else min(face, self.most)

    def rerolled(self, face: int) -> bool:
        return any(condition.holds(face) for condition in self.rerolls)

    def explodes(self, face: int, faces: Sequence[int]) -> bool:
        if not self.explosion:
            return False
        return self.explodes_on.holds(face) if self.explodes_on else face == faces[-1]


class Pool(NamedTuple):
    """`{2d6+1d8}`: the dice themselves, as one throw."""

    parts: tuple[Dice, ...]
    selection: Selection


class Subtotals(NamedTuple):
    """`{2d6,1d8}`: each part's total stands as one die."""

    parts: "tuple[Expression, ...]"
    selection: Selection


class Chain(NamedTuple):
    """Arithmetic, from left to right."""

    first: "Expression"
    rest: "tuple[tuple[str, Expression], ...]"


class Negated(NamedTuple):
    inner: "Expression"


class Ref(NamedTuple):
    """The value of a mechanic's step. A number takes its place before any die is rolled."""

    step: int
    words: str = ""
    is_dice: bool = False


Expression = int | Dice | Pool | Subtotals | Chain | Negated | Ref
T = TypeVar("T")
Part = TypeVar("Part")


class Step(NamedTuple):
    does: str
    inputs: tuple[int, ...]
    """Earlier steps, by place."""
    of: Any = None
    """A roll's expression, a number, a given name, or how a total counts."""
    name: str = ""
    """The name of the line that the step is in."""


class Notation(NamedTuple):
    """One whole input, as the steps that work it out. Plain dice are a mechanic of one line."""

    sides: tuple[Expression, ...]
    """The expressions as they are written: one, or two that are compared."""
    reading: str = ""
    notes: tuple[str, ...] = ()
    explodes: bool = False
    steps: tuple[Step, ...] = ()
    results: tuple[int, ...] = ()
    """The step that gives each side's value."""
    is_plain: bool = False
    """Whether it is dice and arithmetic alone, with no name, function or outcome."""
    names: Mapping[str, int] = {}
    """The step that gives each name's number."""
    outcomes: tuple[str, ...] = ()
    """The outcomes' labels. If there are any, the result is the place of one."""
    may_have_a_gap: bool = False
    label: str = ""
    repeats: int = 1


def parts_of(kind: type[Part], whole: object) -> Iterator[Part]:
    if isinstance(whole, kind):
        yield whole
    for part in whole if isinstance(whole, tuple) else ():
        yield from parts_of(kind, part)


def contains(kind: type, whole: object) -> bool:
    return next(parts_of(kind, whole), None) is not None


def changed(kind: type[Part], whole: T, change: Callable[[Part], object]) -> T:
    """Return `whole` with `change` applied to each part of this kind."""
    if isinstance(whole, kind):
        return cast(T, change(whole))
    if not isinstance(whole, tuple):
        return whole
    parts = [changed(kind, part, change) for part in whole]
    return cast(T, getattr(whole, "_make", tuple)(parts))
