"""A roll of whatever someone typed."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from stakes.core.refusal import TooLarge
from stakes.dice import wording
from stakes.dice.checks import USUAL_DEPTH, require_depth, require_rollable
from stakes.dice.effort import MOST_WORK, Work
from stakes.dice.expression import Notation
from stakes.dice.mechanics import counting, rolling
from stakes.dice.reading.typed import parse_all
from stakes.dice.rolling import Handful, Roller


class Roll(NamedTuple):
    totals: tuple[int, ...]
    """The totals: two for `A vs B`, more for a repeat, and none for an outcome."""
    handfuls: tuple[Handful, ...]
    reading: str
    notes: tuple[str, ...]
    verdicts: tuple[str, ...]
    label: str

    @property
    def verdict(self) -> str:
        return ("; " if "," in self.verdicts[0] else ", ").join(self.verdicts)


def roll(expression: str, random: Random, depth: int = USUAL_DEPTH) -> Roll:
    """Roll what was typed. Each output of an AnyDice program is rolled once, under its name."""
    rolls = [_roll(notation, random, depth) for notation in parse_all(expression)]
    if not rolls[1:]:
        return rolls[0]
    return Roll(
        tuple(total for output in rolls for total in output.totals),
        tuple(handful for output in rolls for handful in output.handfuls),
        "; ".join(output.reading for output in rolls),
        (),
        tuple(f"{output.label} {output.verdict}".strip() for output in rolls),
        "",
    )


def _roll(notation: Notation, random: Random, depth: int) -> Roll:
    def throw(number: int, faces: Sequence[int]) -> list[int]:
        return [random.choice(faces) for _ in range(number)]

    roller = Roller(throw, require_depth(depth))
    if notation.is_plain:
        require_rollable(notation.sides * notation.repeats, depth)
    elif notation.may_have_a_gap:
        with suppress(TooLarge):  # if so, a gap is refused only when a roll falls in it
            counting.count(notation, {}, depth, Work(MOST_WORK / 10))
    totals: list[int] = []
    verdicts = []
    for _ in range(notation.repeats):
        rolled = rolling.roll(notation, {}, lambda _, *dice: roller.draw(*dice), depth)
        sides, outcome = rolled.require_an_outcome().totals, rolled.outcome
        roller.handfuls += rolled.handfuls
        totals += () if outcome else sides
        verdicts.append(outcome or _verdict(*sides))
    reading, notes = notation.reading, wording.notes(notation, depth)
    reading += f", {notation.repeats} times over" if notation.repeats > 1 else ""
    handfuls = tuple(roller.handfuls)
    return Roll(tuple(totals), handfuls, reading, notes, tuple(verdicts), notation.label)


def _verdict(total: int, opposing: int | None = None) -> str:
    if opposing is None:
        return str(total)
    result = "win" if total > opposing else "loss" if total < opposing else "tie"
    return f"{total} against {opposing}, a {result}"
