"""Formulas that could be worked out, but not to what their designer meant."""

import re

from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.written.grammar import PATH
from stakes.rulebook.reading.written.schema import QUOTED
from stakes.rulebook.running.book import RandomTable
from stakes.rulebook.running.rolls import THEIR
from stakes.rules import Malformed, match, quoted, suggest

_OF_DICE = re.compile(r"\b(highest|lowest|count|matches|only|cancel) *\( *(\w+) *[,)]")
_IS_OUT = re.compile(r"(?<!not )(?<![\w.])(this\.)?out\b(?! *= *0)", re.IGNORECASE)


def require_the_fallen_to_be_meant(path: str, formula: str, scope: Scope) -> None:
    """Refuse a search for those who are out in a crowd that never has any."""
    if path != "fallen" and scope.is_a_crowd(path) and _IS_OUT.search(formula):
        fix = "For the players who are, write fallen in its place."
        raise Malformed(f"{quoted(path)} has nobody who is out of action. {fix}")


def require_as_secret(path: str, table: RandomTable, scope: Scope) -> None:
    for part in scope.parts.get(path.rpartition(".")[2].removeprefix(THEIR), ()):
        if part.seen_by == "everyone" != table.seen_by:
            fix = f'Write {part.label} = {{ seen_by = "{table.seen_by}" }}, or use say'
            raise Malformed(f"Everyone would read this secret draw in {part.label}. {fix}.")


def require_an_amount_for_all(path: str, sign: str, amount: str, scope: Scope) -> None:
    """Refuse `players.hp = hp.max`, which would give everyone the actor's."""
    whose, _, key = path.rpartition(".")
    if scope.is_a_collection(whose) and key in re.findall(r"(?<![\w.])\w+", amount.casefold()):
        fix = f"Write: for each one in {whose}: one.{key} {sign} …, with one.{key} in it."
        raise Malformed(f"The amount is worked out once, and not for each of them. {fix}")


def require_among(written: str, labels: tuple[str, ...] | None, name: str) -> None:
    is_a_label = re.fullmatch(QUOTED, written) and written[1:-1] and "{" not in written
    if labels and is_a_label and not match(label := written[1:-1], labels):
        raise Malformed(f"{quoted(name)} is never {quoted(label)}.{suggest(label, labels)}")


def require_no_one(amount: str, scope: Scope) -> None:
    """Refuse a character as an amount, which would be 1 whoever it was."""
    path = amount.strip().casefold()
    is_a_count = path in scope.names and scope.names[path].is_for_many
    if re.fullmatch(PATH, path) and scope.stands_for(path) == "holders" and not is_a_count:
        fix = "To know whose a thing is, keep it in a list of theirs, and write thing.holder."
        raise Malformed(f"{quoted(amount)} is someone, and this needs a number. {fix}")


def require_dice_to_be_at_hand(formula: str, rolled_here: list[str], scope: Scope) -> None:
    for function, name in _OF_DICE.findall(formula.casefold()):
        if name in scope.names and name not in rolled_here and not scope.is_a_collection(name):
            fix = f"Name what is needed there, as in: top = {function}({name})."
            raise Malformed(f"Only the lines of a move’s roll can read single dice. {fix}")


def require_numbers(used: list[str], scope: Scope) -> None:
    """Refuse a choice whose number is not the one that it seems to be."""
    for key in filter(scope.is_own_name, used):
        name = scope.names[key]
        if name.names_dice:
            fix = 'Give each its steps, as in options = { 2d6 = "harm += 2d6" }.'
            raise Malformed(f"The options of {quoted(key)} are labels, and are not thrown. {fix}")
        if scope.item == "holders" and name.members == "things" and name.labels:
            fix = f"Write this.{key} for each one’s, or me.{key} for that of whoever acts."
            raise Malformed(f"Whose {quoted(key)} is this? {fix}")
