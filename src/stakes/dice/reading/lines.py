"""Reads a mechanic: lines that name rolls and values, and then outcomes or a last formula."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stakes.core.refusal import Malformed, Refusal
from stakes.core.text.names import match, tidy
from stakes.core.text.words import listed, quoted
from stakes.dice import wording
from stakes.dice.expression import Dice, Expression, Notation, Pool, Ref, contains
from stakes.dice.mechanics.steps import FUNCTIONS, GAP, Steps
from stakes.dice.reading.formulas import Formula
from stakes.dice.reading.tokens import KEYWORDS
from stakes.dice.reading.words import spelt_out

_DEFINITION = re.compile(r"([^\W\d]\w*(?: \w+)*?) *=(?![=<>])(.*)", re.DOTALL)
_LIKE_DICE = re.compile(r"d[\df].*", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d]\w+")
_MOST_LABEL = 100


class LineFault(NamedTuple):
    line: int
    """The line's number, from 1."""
    cause: str


class Unsound(Malformed):
    def __init__(self, faults: list[LineFault], several_lines: bool) -> None:
        told = (f"Line {line}. {cause}" if several_lines else cause for line, cause in faults)
        super().__init__(" ".join(told), "syntax")
        self.faults = faults


def why_no_name(name: str) -> str:
    """Why a formula could not use this name, or nothing."""
    if not _NAME.fullmatch(name):
        return "needs two letters or more, with a letter first and _ between words"
    if name.casefold() in (*KEYWORDS, *FUNCTIONS, "vs") or _LIKE_DICE.fullmatch(name):
        return "already means something in a formula"
    return ""


def is_a_mechanic(text: str) -> bool:
    lines = [line for _, line in _lines(text)]
    defined = (definition[1] for line in lines if (definition := _DEFINITION.fullmatch(line)))
    naming = any(
        not _LIKE_DICE.fullmatch(name) and (lines[1:] or " " not in name) for name in defined
    )
    return naming or sum(":" in line for line in lines) > 1


def read(text: str, given: Iterable[str] = (), swept: str = "") -> Notation:
    """Return a mechanic's notation, or raise `Unsound` with every line's fault.

    The `given` names get their values later, and so does a `swept` one that a line defines.
    """
    reader = _Reader(given, swept)
    lines = [*_lines(text)]
    faults = []
    for place, (number, line) in enumerate(lines, 1):
        try:
            reader.take(line, is_last=place == len(lines))
        except Refusal as refusal:
            faults.append(LineFault(number, refusal.detail))
    if faults or not lines:
        raise Unsound(faults or [LineFault(1, "This is empty. Write a formula.")], "\n" in text)
    return reader.notation()


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        parts = map(str.strip, line.partition("#")[0].split(";"))
        yield from ((number, part) for part in parts if part)


class _Reader:
    def __init__(self, given: Iterable[str], swept: str) -> None:
        self.steps = Steps(given)
        self.swept = swept.casefold()
        self.outcomes: list[tuple[str, Expression]] = []
        self.result: Expression = 0
        self.is_closed = False
        self.outcomes_rolling = 0
        self.notes: list[str] = []
        self.clauses: list[str] = []

    def take(self, line: str, is_last: bool) -> None:
        label, colon, condition = line.rpartition(":")
        definition = _DEFINITION.fullmatch(line)
        if colon:
            self.outcome(tidy(label), condition.strip())
        elif definition and not (is_last and definition[1].casefold() in self.steps.names):
            self.define(definition[1], definition[2].strip())
        elif self.outcomes or not is_last:
            known = definition and "is named already. Each name is given once"
            cause = known or "does nothing. Name it, as in pool = 3d6, or make it an outcome"
            raise Malformed(f"{quoted(definition[1] if definition else line)} {cause}.")
        else:
            self.result = self.formula(line)
            self.clauses.append(f"the result is {wording.words(self.result)}")

    def formula(self, text: str) -> Expression:
        formula = Formula(spelt_out(text, self.steps.names), self.steps, in_a_mechanic=True)
        (expression,) = formula.whole(versus=False)
        self.notes += formula.notes
        return expression

    def define(self, name: str, text: str) -> None:
        if why := why_no_name(name):
            raise Malformed(f"The name {quoted(name)} {why}.")
        if name.casefold() in self.steps.names:
            raise Malformed(f"The name {quoted(name)} is named already.")
        try:
            value = self.steps.given(name) if name.casefold() == self.swept else self.formula(text)
        except Refusal:
            self.steps.name(name, Dice(1, 1))  # so that later lines are not blamed for it too
            raise
        if name.casefold() != self.swept:
            self.clauses.append(f"{name} is {wording.words(value)}")
        self.result = self.steps.name(name, value)

    def outcome(self, label: str, text: str) -> None:
        if not 0 < len(label) <= _MOST_LABEL:
            raise Malformed(f"An outcome needs a label of 1 to {_MOST_LABEL} letters, and a colon.")
        if self.is_closed:
            raise Malformed(f"{quoted(label)} comes after “otherwise”, so it can never happen.")
        self.is_closed = text.lower() in ("otherwise", "else")
        before = len(self.steps.steps)
        condition = 1 if self.is_closed else self.formula(text)
        self.outcomes_rolling += contains(Dice, (condition, *self.steps.steps[before:]))
        if self.outcomes_rolling > 1:
            self.notes.append(
                "Each outcome rolls its own dice afresh. To read one roll, name it on a first "
                "line, as in total = 2d6+1, and test the name."
            )
        if isinstance(condition, Dice | Pool) and condition.selection.counting:
            self.notes.append(
                f"{quoted(label)} holds if any die qualifies. To test the total, put the dice in "
                "brackets."
            )
        self.outcomes.append((match(label, dict(self.outcomes)) or label, condition))

    def notation(self) -> Notation:
        labels = tuple(dict(self.outcomes))
        result = GAP if self.outcomes else self.result
        tested = [(label, self.steps.number(condition)) for label, condition in self.outcomes]
        for label, condition in reversed(tested):
            result = self.steps.call(
                "if", Ref(condition), labels.index(label), result, worded=False
            )
        clauses = [
            *self.clauses,
            *([f"the first that holds of {listed(labels)}"] if labels else []),
        ]
        return self.steps.notation(
            (result,), "; ".join(clauses), self.notes, labels, in_lines=True
        )._replace(may_have_a_gap=bool(labels) and not self.is_closed)
