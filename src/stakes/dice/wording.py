"""Says in words how an expression was read."""

from collections.abc import Sequence

from stakes.core.text.words import count, listed
from stakes.dice.expression import (
    FUDGE,
    Chain,
    Condition,
    Dice,
    Expression,
    Negated,
    Notation,
    Pool,
    Ref,
    Selection,
    Subtotals,
)

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_MOST_FACES = 20
_ROUNDED = {"/": ", rounded down", "/up": ", rounded up", "/nearest": ", rounded"}
_CALLS = {
    "highest": ("the highest of {}", "die {1} from the top of {0}"),
    "lowest": ("the lowest of {}", "die {1} from the bottom of {0}"),
    "count": ("how many dice {} has", "how many of {} show {}", "how many of {} show {} to {}"),
    "matches": ("the largest set of equal faces in {}",),
    "only": ("those of {} that show {}", "those of {} that show {} to {}"),
    "cancel": ("{}, less a die for each equal one of {}",),
    "if": ("if {} then {}, or else {}",),
    "abs": ("the size of {}",),
    "not": ("not {}",),
}


def reading(sides: Sequence[Expression]) -> str:
    return words(sides[0]) if len(sides) == 1 else " against ".join(map(_operand, sides))


def notes(notation: Notation, depth: int) -> tuple[str, ...]:
    limit = f"A die explodes at most {count(depth, 'time')}, and its last roll stands."
    return (*notation.notes, limit) if notation.explodes else notation.notes


def call(function: str, arguments: Sequence[Expression]) -> str:
    operands = [*map(_operand, arguments)]
    if function in ("min", "max"):
        return f"the {'least' if function == 'min' else 'most'} of {listed(operands)}"
    forms = (form for form in _CALLS.get(function, ()) if form.count("{") == len(operands))
    return next(forms, f"{{}} {function} {{}}").format(*operands)


def words(expression: Expression) -> str:
    match expression:
        case int():
            return str(expression)
        case Ref():
            return expression.words
        case Negated(inner):
            return f"minus {_operand(inner)}"
        case Chain(first, rest):
            steps = (
                f" {_OPERATORS[operator[0]]} {_operand(operand)}{_ROUNDED.get(operator, '')}"
                for operator, operand in rest
            )
            return _operand(first) + "".join(steps)
        case Dice():
            return _dice(expression) + _selection(expression.selection)
        case Pool(parts, selection):
            return f"one pool of {listed(map(_operand, parts))}{_selection(selection)}"
        case Subtotals((only,), Selection((), Condition() as wanted)):
            return f"1 if {_operand(only)} comes to {_faces(wanted)}, or else 0"
        case Subtotals(parts, selection):
            return f"the totals of {listed(map(_operand, parts))}{_selection(selection)}"


def own_faces(dice: Dice) -> str:
    """Return what follows the d of a die that is not numbered from 1."""
    faces = [*map(str, dice.own_faces)]
    shown = faces if len(faces) <= _MOST_FACES else [*faces[: _MOST_FACES - 2], "…", faces[-1]]
    return "F" if dice.own_faces == FUDGE else f"{{{','.join(shown)}}}"


def _operand(expression: Expression) -> str:
    text = words(expression)
    simple = isinstance(expression, int | Dice) and "," not in text
    return text if simple or " " not in text else f"({text})"


def _dice(dice: Dice) -> str:
    noun = "die" if dice.number == 1 else "dice"
    if dice.sides is None and dice.own_faces == FUDGE:
        text = f"{_operand(dice.number)} Fudge {noun} (−1, 0 or +1)"
    elif dice.sides is None:
        text = f"{_operand(dice.number)} {noun} with the faces {own_faces(dice)}"
    else:
        sides = _operand(dice.sides) if isinstance(dice.sides, int) else f"({words(dice.sides)})"
        number = dice.number if isinstance(dice.number, int) else f"({words(dice.number)})"
        text = f"{number} {noun} of {sides} {'side' if dice.sides == 1 else 'sides'}"
    if dice.rerolls:
        how = "until it differs" if dice.rerolls_repeatedly else "once"
        text += f", rerolling {listed(map(_faces, dice.rerolls), 'or')} {how}"
    text += "" if dice.least is None else f", each at least {dice.least}"
    text += "" if dice.most is None else f", each at most {dice.most}"
    if dice.explosion:
        onto = "into more dice" if dice.explosion == "!" else "onto the same die"
        faces = _faces(dice.explodes_on) if dice.explodes_on else "the top face"
        text += f", exploding {onto} on {faces}"
    return text


def _selection(selection: Selection) -> str:
    steps = [
        f"{'keeping' if keep.keeps else 'dropping'} the "
        f"{'highest' if keep.highest else 'lowest'} {_operand(keep.number)}"
        for keep in selection.keeps
    ]
    if selection.counting:
        steps.append(f"counting those that show {_faces(selection.counting)}")
    if selection.failing:
        steps.append(f"taking off those that show {_faces(selection.failing)}")
    return ", " + ", then ".join(steps) if steps else ""


def _faces(condition: Condition) -> str:
    forms = {"=": "{}", "<": "less than {}", "<=": "{} or less", ">": "more than {}"}
    forms["<>"] = "other than {}"
    return forms.get(condition.comparison, "{} or more").format(condition.number)
