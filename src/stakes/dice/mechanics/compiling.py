"""Turns a mechanic's steps into functions, once, for a game that works it out again and again.

Tests hold each shortcut here to `meaning`, on every throw of small pools.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, Protocol

from stakes.core.refusal import TooLarge
from stakes.dice.checks import USUAL_DEPTH, require_rollable
from stakes.dice.expression import (
    COMPARISONS,
    OPERATIONS,
    Dice,
    Notation,
    Pool,
    Selection,
    Step,
    contains,
)
from stakes.dice.mechanics import rolling
from stakes.dice.mechanics.meaning import LARGEST, TOO_LONG, Faces, work_out
from stakes.dice.rolling import Roller


class Context(Protocol):
    memo: dict[object, Any]
    """Holds the value of each step that is worked out only once."""


Getter = Callable[[Any], Any]
Throw = Callable[[str, int, int, Sequence[int]], Sequence[int]]
"""Is given a roll's name, a number that marks it, and how many dice with which faces."""

_SIGNS: dict[str, Callable[[int, int], Any]] = {**OPERATIONS, **COMPARISONS}


class Compiled:
    """A mechanic whose given names are read from a context, by the getters that `given` makes."""

    def __init__(self, notation: Notation, given: Callable[[str], Getter]) -> None:
        self._steps, self._getters = notation.steps, list[Getter]()
        uses = Counter(place for step in notation.steps for place in step.inputs)
        self._in_turn: list[tuple[object, Step, Getter]] = []
        """The rolls, and the steps that several others use."""
        for place, step in enumerate(notation.steps):
            getter = given(step.of) if step.does == "given" else self._getter(step)
            is_shared = uses[place] + (place in notation.names.values()) > 1
            if step.does == "roll" or (is_shared and step.does not in ("number", "given")):
                self._in_turn.append((key := object(), step, getter))
                getter = _recalled(key)
            self._getters.append(getter)
        self._result = self._getters[notation.results[0]]
        self.names = {
            name: _or_zero(self._getters[place]) for name, place in notation.names.items()
        }
        """A getter for each name, which holds once the mechanic is rolled."""

    def number(self) -> Getter:
        """Return the getter of a formula with no dice. Dividing by zero gives 0."""
        if self._in_turn:
            return _or_zero(partial(self.roll, throw=lambda *_: ()))
        divides = any(step.does.startswith("/") for step in self._steps)
        return _or_zero(self._result) if divides else self._result

    def roll(self, context: Context, throw: Throw) -> int:
        """Return the result, or the place of the outcome. Raise `ZeroDivisionError` if it must."""
        memo = context.memo
        for key, step, getter in self._in_turn:
            if step.does == "roll":
                memo[key] = getter(context)(throw)
                continue
            try:
                memo[key] = getter(context)
            except ZeroDivisionError:  # a choice may yet pass it by
                memo[key] = None
        result: int = self._result(context)
        return result

    def _getter(self, step: Step) -> Getter:
        inputs = [self._getters[place] for place in step.inputs]
        fixed = [
            self._steps[place].of if self._steps[place].does == "number" else None
            for place in step.inputs
        ]
        match step.does, inputs:
            case "number", _:
                return _constant(step.of)
            case "roll", _:
                thrower = lru_cache(256)(partial(_thrower, step, len(self._getters)))
                return lambda context: thrower(*[getter(context) for getter in inputs])
            case "if", [test, then, otherwise]:
                return lambda context: then(context) if test(context) else otherwise(context)
            case "and", [one, other]:
                return lambda context: 1 if one(context) and other(context) else 0
            case "or", [one, other]:
                return lambda context: 1 if one(context) or other(context) else 0
            case "*", [one, other]:
                return lambda context: _bounded(one(context) * other(context))
            case sign, [one, other] if sign in _SIGNS:
                operation, number = _SIGNS[sign], fixed[1]
                if number is None:
                    return lambda context: operation(one(context), other(context))
                return lambda context: operation(one(context), number)
            case "min" | "max", [one, other]:
                pick = min if step.does == "min" else max
                return lambda context: pick(one(context), other(context))
            case "highest" | "lowest", [pool]:
                end = 0 if step.does == "highest" else -1
                return lambda context: faces[end] if (faces := pool(context)) else 0
            case "count", [pool, face]:
                return lambda context: pool(context).count(face(context))
            case "total", [pool] if not step.of.counting:
                return lambda context: sum(pool(context))
        return lambda context: work_out(step, [getter(context) for getter in inputs])


def _thrower(step: Step, place: int, *numbers: int) -> Callable[[Throw], Faces]:
    """Return what throws a roll's dice once its names have these values, and gives those kept."""
    rolled = rolling.bind_names(step, dict(zip(step.inputs, numbers, strict=True)))
    require_rollable([rolled], USUAL_DEPTH)
    parts = rolled.parts if isinstance(rolled, Pool) else (rolled,)
    if rolled.selection != Selection() or not all(map(_is_plain, parts)):
        return lambda throw: Roller(partial(throw, step.name, place), USUAL_DEPTH).faces(rolled)
    handfuls = [_handful(part) for part in parts if isinstance(part, Dice)]
    handfuls = [(number, faces) for number, faces in handfuls if number]

    def thrown(throw: Throw) -> Faces:
        fallen: list[int] = []
        for number, faces in handfuls:
            fallen += throw(step.name, place, number, faces)
        fallen.sort(reverse=True)
        return tuple(fallen)

    return thrown


def _is_plain(part: object) -> bool:
    if not isinstance(part, Dice) or part.rerolls or part.explosion or part.is_bounded:
        return False
    return not contains(Dice, (part.number, part.sides))


def _handful(dice: Dice) -> tuple[int, Sequence[int]]:
    arithmetic = Roller(lambda number, faces: (), 0)
    sides = None if dice.sides is None else arithmetic.total(dice.sides)
    return arithmetic.total(dice.number), dice.faces(sides)


def _constant(number: int) -> Getter:
    return lambda context: number


def _recalled(key: object) -> Getter:
    def recall(context: Context) -> Any:
        if (value := context.memo[key]) is None:
            raise ZeroDivisionError
        return value

    return recall


def _or_zero(getter: Getter) -> Getter:
    def value(context: Context) -> Any:
        try:
            return getter(context)
        except ZeroDivisionError:
            return 0

    return value


def _bounded(number: int) -> int:
    if abs(number) > LARGEST:
        raise TooLarge(TOO_LONG)
    return number
