"""Rolls an expression, keeping every die that fell."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from stakes.core.refusal import TooLarge
from stakes.dice import wording
from stakes.dice.expression import (
    OPERATIONS,
    Chain,
    Dice,
    Expression,
    Negated,
    Pool,
    Selection,
    Subtotals,
)

_MOST_ROLLS = 20_000


class Die(NamedTuple):
    value: int
    rolls: tuple[int, ...]
    """The numbers that the die rolled: several, where it exploded onto itself."""
    rerolled: tuple[int, ...] = ()
    kept: bool = True


class Handful(NamedTuple):
    label: str
    sides: int
    """The number of sides, or 0 for dice with faces of their own and for subtotals."""
    dice: tuple[Die, ...]
    counted: tuple[int, ...] = ()
    """The places of the dice that qualify, where dice are counted."""
    is_fudge: bool = False

    @property
    def spelt(self) -> str:
        """Every roll: 1→4 was rerolled, 6+2 exploded, 9* counts, and [3] was dropped."""
        words = []
        for place, die in enumerate(self.dice):
            word = "→".join([*map(str, die.rerolled), "+".join(map(str, die.rolls))])
            word += f"→{die.value}" if die.value != sum(die.rolls) else ""
            marked = f"{word}*" if place in self.counted else word
            words.append(marked if die.kept else f"[{word}]")
        return "  ".join(words)


class Roller:
    def __init__(self, source: Callable[[int, Sequence[int]], Sequence[int]], depth: int) -> None:
        """The source gives so many dice with these faces."""
        self.source, self.depth = source, depth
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
                for operator, operand in rest:
                    total = OPERATIONS[operator](total, self.total(operand))
                return total
            case Dice() | Pool() | Subtotals():
                return sum(map(expression.selection.worth, self.faces(expression)))
        raise TypeError("a name has no value yet")

    def faces(self, roll: Dice | Pool | Subtotals) -> tuple[int, ...]:
        """Roll the dice, and return the faces that are kept, highest first."""
        if isinstance(roll, Subtotals):
            totals = tuple(Die(total, (total,)) for total in map(self.total, roll.parts))
            return self.select([Handful("totals", 0, totals)], roll.selection)
        parts = roll.parts if isinstance(roll, Pool) else (roll,)
        return self.select(list(map(self.throw, parts)), roll.selection)

    def throw(self, dice: Dice) -> Handful:
        number = self.total(dice.number)
        sides = None if dice.sides is None else self.total(dice.sides)
        thrown: list[Die] = []
        faces = dice.faces(sides)
        for first in self.draw(number, faces):
            chain = list(self.chain(dice, faces, first))
            if dice.explosion == "!!":
                rolls = tuple(die.value for die in chain)
                chain = [
                    Die(sum(rolls), rolls, tuple(face for die in chain for face in die.rerolled))
                ]
            thrown += chain
        label = f"{number}d{sides or wording.own_faces(dice)}"
        return Handful(label, sides or 0, tuple(thrown), is_fudge=label.endswith("dF"))

    def chain(self, dice: Dice, faces: Sequence[int], first: int) -> Iterator[Die]:
        for explosions in range(self.depth + 1):
            rolls = self.draw(1, faces) if explosions else [first]
            while dice.rerolled(rolls[-1]) and (dice.rerolls_repeatedly or len(rolls) == 1):
                rolls += self.draw(1, faces)
            yield Die(dice.bounded(rolls[-1]), (rolls[-1],), tuple(rolls[:-1]))
            if not dice.explodes(rolls[-1], faces):
                return

    def draw(self, number: int, faces: Sequence[int]) -> list[int]:
        self.rolls += number
        if self.rolls > _MOST_ROLLS:
            raise TooLarge(
                f"Its rerolls and explosions went past the limit of {_MOST_ROLLS:,} rolls."
            )
        return list(self.source(number, faces)) if number else []

    def select(self, handfuls: list[Handful], selection: Selection) -> tuple[int, ...]:
        places = [
            (index, place)
            for index, handful in enumerate(handfuls)
            for place in range(len(handful.dice))
        ]
        places.sort(key=lambda at: -handfuls[at[0]].dice[at[1]].value)
        ranked = [places[rank] for rank in selection.window(len(places))]
        kept = set(ranked)
        for index, handful in enumerate(handfuls):
            dice = tuple(
                die._replace(kept=(index, place) in kept) for place, die in enumerate(handful.dice)
            )
            worths = [selection.worth(die.value) * die.kept for die in dice]
            counted = tuple(
                place for place, worth in enumerate(worths) if worth > 0 and selection.counting
            )
            self.handfuls.append(handful._replace(dice=dice, counted=counted))
        return tuple(handfuls[index].dice[place].value for index, place in ranked)
