"""A roll of whatever someone typed."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

from stakes.core.refusal import TooLarge
from stakes.dice import wording
from stakes.dice.checks import USUAL_DEPTH, require_depth, require_rollable
from stakes.dice.mechanics import counting, rolling
from stakes.dice.mechanics.sweep import MOST_WORK, Work
from stakes.dice.reading.typed import parse
from stakes.dice.rolling import Handful, Roller


class Roll(NamedTuple):
    totals: tuple[int, ...]
    """Two, for `A vs B`, and more for a repeat. An outcome has none."""
    handfuls: tuple[Handful, ...]
    reading: str
    notes: tuple[str, ...]
    verdicts: tuple[str, ...]
    label: str

    @property
    def verdict(self) -> str:
        return ("; " if "," in self.verdicts[0] else ", ").join(self.verdicts)


def roll(expression: str, random: Random, depth: int = USUAL_DEPTH) -> Roll:
    def throw(number: int, faces: range) -> list[int]:
        return [random.choice(faces) for _ in range(number)]

    notation, roller = parse(expression), Roller(throw, require_depth(depth))
    if not notation.steps:
        require_rollable(notation._replace(sides=notation.sides * notation.repeats), depth)
    elif notation.may_have_a_gap:
        with suppress(TooLarge):  # then a gap is refused only when a roll falls in it
            counting.count(notation, {}, depth, Work(MOST_WORK / 10))
    totals, verdicts = list[int](), []
    for _ in range(notation.repeats):
        if notation.steps:
            rolled = rolling.roll(notation, {}, lambda _, *dice: roller.draw(*dice), depth)
            sides, outcome = rolled.require_an_outcome().totals, rolled.outcome
            roller.handfuls += rolled.handfuls
        else:
            sides, outcome = tuple(map(roller.total, notation.sides)), ""
        totals += () if outcome else sides
        verdicts.append(outcome or _verdict(*sides))
    reading, notes = notation.reading, wording.notes(notation, depth)
    reading += f", {notation.repeats} times over" if notation.repeats > 1 else ""
    handfuls = tuple(roller.handfuls)
    return Roll(tuple(totals), handfuls, reading, notes, tuple(verdicts), notation.label)


def _verdict(one: int, other: int | None = None) -> str:
    if other is None:
        return str(one)
    return f"{one} against {other}, a {'win' if one > other else 'loss' if one < other else 'tie'}"
