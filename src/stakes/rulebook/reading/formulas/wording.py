"""A formula as a rules page has it."""

import re

from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.running.rolls import THEIR
from stakes.rulebook.sheet import key_of

_SIGNS = {">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under"}
_WHOSE = {
    "this": "its",
    "me": "your",
    "own": "your own",
    "opponent": "the opponent’s",
    "table": "the table’s",
    "gm": "the GM’s",
    "players": "each player’s",
    "friends": "each friend’s",
    "foes": "each foe’s",
    "characters": "everyone’s",
    "others": "everyone else’s",
}
_PART = r"((?:[^(),]|\((?:[^()]|\([^()]*+\))*+\))++)"
_CHOICE = re.compile(rf"\bif *\({_PART},{_PART},{_PART}\)", re.IGNORECASE)


def in_words(formula: str, scope: Scope) -> str:
    """Return a formula with labels for names, and words for its signs."""

    def label(written: re.Match[str]) -> str:
        name, dot = written.groups("")
        key = name.casefold()
        if parts := scope.parts.get(key.removeprefix(THEIR)):
            name = "their " * key.startswith(THEIR) + parts[0].label
        elif key in scope.rules:
            name = next(rule for rule in scope.book.house_rules if key_of(rule) == key)
        elif dot and key in _WHOSE and key not in scope.names:
            return f"{_WHOSE[key]} "
        elif key == "this":
            name = "what is chosen"
        return name.replace("_", " ") + "’s " * bool(dot)

    formula = re.sub(r"([^\W\d]\w*)(\.(?=[^\W\d]))?", label, formula)
    while (plainer := _CHOICE.sub(_choice_in_words, formula)) != formula:
        formula = plainer
    formula = re.sub(r" *([<>]=?) *", lambda sign: f" {_SIGNS[sign[1]]} ", formula)
    return re.sub('[{}"“”]', "", " ".join(formula.split())).replace("*", "×")


def _choice_in_words(choice: re.Match[str]) -> str:
    condition, then, otherwise = map(str.strip, choice.groups())
    return f"({then} when {condition}, or else {otherwise})"
