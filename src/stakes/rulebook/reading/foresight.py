"""What steps will name and ask, found before they are read, so that order does not matter."""

import re
from collections.abc import Iterator

from stakes.rulebook.reading.formulas.names import Name
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.written.grammar import LABEL, PATH
from stakes.rulebook.sheet import key_of

_START = r"(?:^|[;:\n]) *"


def names_given_by(text: str, scope: Scope) -> Iterator[tuple[str, Name]]:
    """Yield each name that some steps give, so that all of a move's formulas can use it."""
    for name, path in re.findall(rf"\bfor each +(\w+) +in +({PATH})", text, re.IGNORECASE):
        members = (
            scope.members(path.casefold())[1]
            if scope.is_a_collection(path.casefold())
            else "things"
        )
        yield name.casefold(), Name(members, shows_label=True)
    for name, best, path in re.findall(
        rf"\blet +(\w+) *= *(best *\( *)?({PATH}(?= *(?:[,;\n]|$)))?", text, re.IGNORECASE
    ):
        path = path.casefold()
        if best and scope.is_a_collection(path):
            yield name.casefold(), Name(scope.members(path)[1], shows_label=True)
        elif path in scope.names and re.search(rf"{_START}{name} *[-+−–]=", text, re.IGNORECASE):
            yield name.casefold(), Name()  # a sum is done on it, which must leave the sheet alone
        elif path in scope.names:
            yield name.casefold(), scope.names[path]._replace(is_for_many=False)
        elif not path and re.search(rf"\blet +{name} *= *(highest|lowest) *\(", text):
            yield name.casefold(), Name(is_a_number=True)
        else:
            members = scope.stands_for(path) if path else ""
            yield name.casefold(), Name(members, shows_label=bool(members))
    for label in re.findall(
        rf"\bdraw +({LABEL})(?= +at | +into | *(?:[;\n]|$))", text, re.IGNORECASE
    ):
        if key_of(label) not in scope.parts:
            yield key_of(label), Name(shows_label=True)
    if re.search(r"\b(gain|into) ", text, re.IGNORECASE) and "gained" not in scope.parts:
        yield "gained", Name("things", shows_label=True)


def asked_in(text: str) -> set[str]:
    """Return the keys of the asks that some steps ask themselves."""
    lists = re.findall(rf"{_START}ask +([^;\n=]+)(?=[;\n]|$)", text, re.IGNORECASE)
    return {key_of(label) for labels in lists for label in labels.split(",")}


def changed_by(text: str, anyones: bool = True) -> set[str]:
    """Return the names that some steps change, and unless told not to, those after a dot too."""
    pattern = rf"{_START}(?:(?:gain|lose|reset) +({PATH})|(?:let +)?({PATH}) *[-+−–]?=(?!=))"
    paths = (listed or assigned for listed, assigned in re.findall(pattern, text.casefold()))
    return {path.rpartition(".")[2] if anyones else path for path in paths}
