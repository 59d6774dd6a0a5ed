"""Rolls an expression, keeping every die that fell."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from stakes.core.refusal import TooLarge
from stakes.dice import wording
from stakes.dice.checks import USUAL_DEPTH, require_rollable
from stakes.dice.expression import (
    OPERATIONS,
    Chain,
    Dice,
    Expression,
    Negated,
    Pool,
    Selection,
    Subtotals,
    faces_of,
)
from stakes.dice.notation import parse

_MOST_ROLLS = 20_000


class Die(NamedTuple):
    value: int
    rolls: tuple[int, ...]
    """More than one where it exploded onto itself."""
    rerolled: tuple[int, ...] = ()
    kept: bool = True


class Handful(NamedTuple):
    label: str
    sides: int
    """0 for Fudge dice and subtotals."""
    dice: tuple[Die, ...]
    counted: tuple[int, ...] = ()
    """The places of the dice that qualify, where dice are counted."""

    @property
    def spelt(self) -> str:
        """Every roll: 1→4 was rerolled, 6+2 exploded, 9* counts, and [3] was dropped."""
        words = []
        for place, die in enumerate(self.dice):
            word = "→".join([*map(str, die.rerolled), "+".join(map(str, die.rolls))])
            marked = f"{word}*" if place in self.counted else word
            words.append(marked if die.kept else f"[{word}]")
        return "  ".join(words)


class Roll(NamedTuple):
    totals: tuple[int, ...]
    """Two, for `A vs B`."""
    handfuls: tuple[Handful, ...]
    reading: str
    notes: tuple[str, ...]

    @property
    def verdict(self) -> str:
        if len(self.totals) == 1:
            return str(self.totals[0])
        one, other = self.totals
        result = "win" if one > other else "loss" if one < other else "tie"
        return f"{one} against {other}, a {result}"


def roll(expression: str, random: Random, depth: int = USUAL_DEPTH) -> Roll:
    notation = parse(expression)
    require_rollable(notation, depth)
    roller = _Roller(random, depth)
    totals = tuple(map(roller.total, notation.sides))
    reading, notes = wording.reading(notation), wording.notes(notation, depth)
    return Roll(totals, tuple(roller.handfuls), reading, notes)


class _Roller:
    def __init__(self, random: Random, depth: int) -> None:
        self.random = random
        self.depth = depth
        self.handfuls: list[Handful] = []
        self.rolls = 0

    def total(self, expression: Expression) -> int:
        match expression:
            case int():
                return expression
            case Negated(inner):
                return -self.total(inner)
            case Chain(first, rest):
                total = self.total(first)
                for operator, each in rest:
                    total = OPERATIONS[operator](total, self.total(each))
                return total
            case Dice():
                return self.select([self.throw(expression)], expression.selection)
            case Pool(parts, selection):
                return self.select(list(map(self.throw, parts)), selection)
            case Subtotals(parts, selection):
                totals = tuple(Die(total, (total,)) for total in map(self.total, parts))
                return self.select([Handful("totals", 0, totals)], selection)

    def throw(self, dice: Dice) -> Handful:
        number = self.total(dice.number)
        sides = None if dice.sides is None else self.total(dice.sides)
        thrown: list[Die] = []
        for _ in range(number):
            chain = list(self.chain(dice, faces_of(sides)))
            if dice.explosion == "!!":
                rolls = tuple(die.value for die in chain)
                chain = [Die(sum(rolls), rolls, tuple(f for die in chain for f in die.rerolled))]
            thrown += chain
        return Handful(f"{number}d{sides or 'F'}", sides or 0, tuple(thrown))

    def chain(self, dice: Dice, faces: range) -> Iterator[Die]:
        for _ in range(self.depth + 1):
            rolls = [self.face(faces)]
            while dice.rerolled(rolls[-1]) and (dice.insistent or len(rolls) == 1):
                rolls.append(self.face(faces))
            yield Die(rolls[-1], (rolls[-1],), tuple(rolls[:-1]))
            if not dice.explodes(rolls[-1], faces):
                return

    def face(self, faces: range) -> int:
        self.rolls += 1
        if self.rolls > _MOST_ROLLS:
            raise TooLarge(
                f"Its rerolls and explosions went past the limit of {_MOST_ROLLS:,} rolls."
            )
        return self.random.choice(faces)

    def select(self, handfuls: list[Handful], selection: Selection) -> int:
        places = [(n, place) for n, each in enumerate(handfuls) for place in range(len(each.dice))]
        places.sort(key=lambda at: -handfuls[at[0]].dice[at[1]].value)
        kept = {places[rank] for rank in selection.window(len(places))}
        total = 0
        for n, handful in enumerate(handfuls):
            dice = tuple(
                d._replace(kept=(n, place) in kept) for place, d in enumerate(handful.dice)
            )
            worths = [selection.worth(die.value) * die.kept for die in dice]
            counted = tuple(p for p, worth in enumerate(worths) if worth and selection.counting)
            self.handfuls.append(handful._replace(dice=dice, counted=counted))
            total += sum(worths)
        return total
