"""What each step of a mechanic does.

Dice are read one face at a time from the highest, so that the same reading serves a throw that has
fallen and a count that never lists the throws.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import not_
from typing import Any

from stakes.core.refusal import TooLarge
from stakes.dice.expression import COMPARISONS, OPERATIONS, Selection, Step

Faces = tuple[int, ...]
"""The numbers that some dice show, highest first."""
Value = Any
"""A number, some faces, or None for what comes of dividing by zero."""

LARGEST = 10**15
TOO_LONG = "A result can have at most 15 digits, and this could have more."


class Reading:
    start: Any = 0

    def after(self, so_far: Any, face: int, dice: int) -> Any:
        """Return the running value after so many more dice, of a lower face than any before."""
        raise NotImplementedError

    def is_settled(self, so_far: Any, face: int) -> bool:
        """Whether no lower face can change it."""
        return False

    def value(self, so_far: Any) -> Value:
        return so_far

    def for_pool_size(self, dice: int) -> "Reading":
        """Return this reading, or one that is quicker for knowing how many dice there are."""
        return self


class Highest(Reading):
    def __init__(self, place: int = 1) -> None:
        self.start = max(0, place), 0

    def after(self, so_far: tuple[int, int], face: int, dice: int) -> tuple[int, int]:
        wanted = so_far[0]
        if not wanted:
            return so_far
        return (wanted - dice, 0) if wanted > dice else (0, face)

    def is_settled(self, so_far: tuple[int, int], face: int) -> bool:
        return not so_far[0]

    def value(self, so_far: tuple[int, int]) -> int:
        return so_far[1]


class Lowest(Reading):
    start = ()

    def __init__(self, place: int = 1) -> None:
        self.place = place

    def after(self, so_far: Faces, face: int, dice: int) -> Faces:
        return (so_far + (face,) * dice)[-self.place :] if self.place > 0 else ()

    def value(self, so_far: Faces) -> int:
        return so_far[0] if so_far and len(so_far) == self.place else 0

    def for_pool_size(self, dice: int) -> Reading:
        return Highest(dice + 1 - self.place if self.place > 0 else 0)


class Count(Reading):
    def __init__(self, *faces: int) -> None:
        self.low, self.high = (faces[0], faces[-1]) if faces else (-LARGEST, LARGEST)

    def after(self, so_far: int, face: int, dice: int) -> int:
        return so_far + dice if self.low <= face <= self.high else so_far

    def is_settled(self, so_far: int, face: int) -> bool:
        return face <= self.low


class Matches(Reading):
    def after(self, so_far: int, face: int, dice: int) -> int:
        return dice if dice > so_far else so_far


class Total(Reading):
    def __init__(self, selection: Selection) -> None:
        self.worth = selection.worth

    def after(self, so_far: int, face: int, dice: int) -> int:
        return so_far + self.worth(face) * dice


class Whole(Reading):
    start = ()

    def after(self, so_far: Faces, face: int, dice: int) -> Faces:
        return so_far + (face,) * dice


READINGS: dict[str, Callable[..., Reading]] = {
    "highest": Highest,
    "lowest": Lowest,
    "count": Count,
    "matches": Matches,
    "total": Total,
}
FILTERS = ("only", "cancel")


def reading(step: Step, numbers: Sequence[int]) -> Reading:
    return Total(step.of) if step.does == "total" else READINGS[step.does](*numbers)


def dice_left(does: str, face: int, dice: int, others: Sequence[int]) -> int:
    """How many dice of a face are left. The others are its bounds, or the other pool's count."""
    if does == "cancel":
        return max(0, dice - others[0])
    return dice if others[0] <= face <= others[-1] else 0


def work_out(step: Step, inputs: Sequence[Value]) -> Value:
    if step.does in _SHORT_CIRCUITS:
        return None if inputs[0] is None else _SHORT_CIRCUITS[step.does](*inputs)
    if None in inputs:
        return None
    if step.does in READINGS:
        return _read(reading(step, inputs[1:]), Counter(inputs[0]).items())
    if step.does in FILTERS:
        return _read(Whole(), _filter_faces(step.does, *inputs))
    if step.does.startswith("/") and not inputs[1]:
        return None
    value = int(_ARITHMETIC[step.does](*inputs))
    if abs(value) > LARGEST:
        raise TooLarge(TOO_LONG)
    return value


def _filter_faces(does: str, faces: Faces, *arguments: Value) -> Iterator[tuple[int, int]]:
    for face, dice in Counter(faces).items():
        others = [arguments[0].count(face)] if does == "cancel" else arguments
        yield face, dice_left(does, face, dice, others)


def _read(how: Reading, faces: Iterable[tuple[int, int]]) -> Value:
    so_far = how.start
    for face, dice in faces:
        so_far = how.after(so_far, face, dice)
    return how.value(so_far)


def _truth(value: Value) -> Value:
    return None if value is None else int(bool(value))


_SHORT_CIRCUITS: dict[str, Callable[..., Value]] = {
    "if": lambda condition, then, otherwise: then if condition else otherwise,
    "and": lambda left, right: _truth(right) if left else 0,
    "or": lambda left, right: 1 if left else _truth(right),
}
"""The steps that look no further than they must: `if(n = 0, 0, 6 / n)` divides by no zero."""
_ARITHMETIC: dict[str, Callable[..., int]] = {
    **OPERATIONS,
    **COMPARISONS,
    "min": min,
    "max": max,
    "abs": abs,
    "not": not_,
}
