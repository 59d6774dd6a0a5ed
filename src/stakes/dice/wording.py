"""Says in words how an expression was read."""

from collections.abc import Iterator
from typing import cast

from stakes.core.text.words import count, listed
from stakes.dice.expression import (
    Chain,
    Condition,
    Dice,
    Expression,
    Negated,
    Notation,
    Pool,
    Selection,
    Subtotals,
)

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


def reading(notation: Notation) -> str:
    """
    >>> from stakes.dice.notation import parse
    >>> reading(parse("2d20kh+5"))
    '(2 dice of 20 sides, keeping the highest 1) plus 5'
    """
    if len(notation.sides) == 1:
        return words(notation.sides[0])
    return " against ".join(map(_operand, notation.sides))


def notes(notation: Notation, depth: int) -> tuple[str, ...]:
    limit = f"A die explodes at most {count(depth, 'time')}, and its last roll stands."
    return (*notation.notes, limit) if notation.explodes else notation.notes


def surprises(dice: Dice) -> Iterator[str]:
    """Notes on spellings that are legal, but more often meant as something else."""
    keeps, counting = dice.selection
    if counting and isinstance(dice.sides, int) and dice.explosion != "!!":
        least = counting.number + (counting.comparison == ">")
        if least > dice.sides and "<" not in counting.comparison:
            yield "This counts dice, and none can show so much. To test the total, write (2d6)>=7."
    plain = keeps and isinstance(dice.number, int) and dice.explosion != "!"
    if plain and not dice.selection.window(min(cast(int, dice.number), 10**6)):
        yield "This drops every die. To roll as many dice as a roll shows, write (2d6)d6."
    if dice.explodes_on and dice.explodes_on.comparison != "=" and not counting:
        yield "A comparison after “!” says which faces explode. To count dice, write 8d10!cs>=8."


def words(expression: Expression) -> str:
    match expression:
        case int():
            return str(expression)
        case Negated(inner):
            return f"minus {_operand(inner)}"
        case Chain(first, rest):
            steps = (
                f" {_OPERATORS[operator]} {_operand(each)}{', rounded down' * (operator == '/')}"
                for operator, each in rest
            )
            return _operand(first) + "".join(steps)
        case Dice():
            return _dice(expression) + _selected(expression.selection)
        case Pool(parts, selection):
            return f"one pool of {listed(map(_operand, parts))}{_selected(selection)}"
        case Subtotals((only,), Selection((), Condition() as wanted)):
            return f"1 if {_operand(only)} comes to {_faces(wanted)}, or else 0"
        case Subtotals(parts, selection):
            return f"the totals of {listed(map(_operand, parts))}{_selected(selection)}"


def _operand(expression: Expression) -> str:
    said = words(expression)
    simple = isinstance(expression, int | Dice) and "," not in said
    return said if simple else f"({said})"


def _dice(dice: Dice) -> str:
    noun = "die" if dice.number == 1 else "dice"
    if dice.sides is None:
        said = f"{_operand(dice.number)} Fudge {noun} (−1, 0 or +1)"
    else:
        sides = _operand(dice.sides) if isinstance(dice.sides, int) else f"({words(dice.sides)})"
        number = dice.number if isinstance(dice.number, int) else f"({words(dice.number)})"
        said = f"{number} {noun} of {sides} side{'s' * (dice.sides != 1)}"
    if dice.rerolls:
        how = "until it differs" if dice.insistent else "once"
        said += f", rerolling {listed(map(_faces, dice.rerolls), 'or')} {how}"
    if dice.explosion:
        onto = "into more dice" if dice.explosion == "!" else "onto the same die"
        faces = _faces(dice.explodes_on) if dice.explodes_on else "the top face"
        said += f", exploding {onto} on {faces}"
    return said


def _selected(selection: Selection) -> str:
    steps = [
        f"{'keeping' if keep.keeps else 'dropping'} the "
        f"{'highest' if keep.highest else 'lowest'} {keep.number}"
        for keep in selection.keeps
    ]
    if selection.counting:
        steps.append(f"counting those that show {_faces(selection.counting)}")
    return ", " + ", then ".join(steps) if steps else ""


def _faces(condition: Condition) -> str:
    forms = {"=": "{}", "<": "less than {}", "<=": "{} or less", ">": "more than {}"}
    return forms.get(condition.comparison, "{} or more").format(condition.number)
