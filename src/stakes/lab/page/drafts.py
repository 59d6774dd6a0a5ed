"""What the editor shows beside a rulebook as it is written. This runs in the worker's process."""

from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Data
from stakes.core.forms.prompts import Field
from stakes.core.refusal import Refusal
from stakes.lab.answers import Answer, drawn
from stakes.rulebook import odds
from stakes.rulebook.book.source import Problem
from stakes.rulebook.book.trial import problems_of
from stakes.rulebook.cast import sheets
from stakes.rulebook.cast.company import COMPANY
from stakes.rulebook.cast.standing import Person
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.state import State


class Draft(Data):
    text: Annotated[str, Meta(max_length=1_000_000)] = ""
    sheet: dict[str, Any] = {}
    """As the designer has filled in its form."""


class Review(Data):
    problems: list[Problem]
    title: str = ""
    fields: tuple[Field, ...] = ()
    sheet: dict[str, Any] = {}
    worked_out: list[tuple[str, str]] = []
    """The sheet's resources and derived values."""
    objections: list[str] = []
    odds: Answer | None = None


def review(draft: Draft) -> Review:
    if problems := problems_of(draft.text):
        return Review(problems)
    rules = Rules(draft.text)
    book, sheet = rules.book, odds.first_sheet(rules)
    with suppress(Refusal):  # it may have been filled in for an earlier draft
        sheet = sheets.sheet_from(book, draft.sheet)
    sections = COMPANY.sections(State(rules=rules), Person.having(sheet))
    return Review(
        [],
        book.heading.title,
        sheets.form_of(book, rules.numbers, is_new=True)[1:3],
        sheets.form_values(book, sheet),
        [row for it in sections if not it.title and it.layout != "prose" for row in it.rows],
        [*sheets.creation_problems(book, sheet, rules.numbers)],
        drawn({"": odds.report(rules, sheet)._replace(findings=())}, 720),
    )
