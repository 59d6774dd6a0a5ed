"""What the editor shows beside a rulebook as it is written. This runs in the worker's process."""

from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Data, replace
from stakes.core.forms.prompts import Field
from stakes.core.forms.validation import Unreadable
from stakes.lab.answers import Answer, drawn
from stakes.rulebook import writing
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.characters import first_sheet
from stakes.rulebook.lab.checking import findings_of
from stakes.rulebook.lab.trying import once_created
from stakes.rulebook.reading.written.source import Problem
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Derived, Resource
from stakes.rulebook.running.world import World
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rulebook.sheets import cards, sheet_forms


class Draft(Data):
    text: Annotated[str, Meta(max_length=1_000_000)] = ""
    sheet: dict[str, Any] = {}
    """As the designer has filled in its form."""


class Review(Data):
    problems: list[Problem]
    warnings: list[Problem] = []
    title: str = ""
    names: list[str] = []
    """Those that formulas can use, for the editor to offer."""
    fields: tuple[Field, ...] = ()
    sheet: dict[str, Any] = {}
    worked_out: list[tuple[str, str]] = []
    """The sheet's resources and derived values, with middling dice for what is rolled."""
    objections: list[str] = []
    odds: Answer | None = None
    """None while the sheet to try cannot be read."""


def review(draft: Draft) -> Review:
    problems, warnings = findings_of(draft.text)
    if problems:
        return Review(problems)
    rules = Rules(draft.text)
    book = rules.book
    names = [*book.usual_rules, *(key for kind in book.every_kind for key in kind.parts)]
    form = sheet_forms.form_of(book, book.main, rules.numbers, is_new=False)
    of_the_book = Review([], warnings, book.heading.title, names, form[1:-1])
    try:
        sheet = _sheet_to_try(book, draft.sheet)
    except Unreadable as unreadable:
        return replace(of_the_book, sheet=draft.sheet, objections=[unreadable.detail])
    now = once_created(book, rules.numbers, sheet, npc=False)
    holder = World(book, rules.numbers).add(1, sheet, now, npc=False)
    shown = [
        part
        for part in holder.parts.values()
        if isinstance(part, Resource | Derived) and part.shown_as != "nothing"
    ]
    return replace(
        of_the_book,
        sheet=sheet_forms.form_values(book, sheet),
        worked_out=cards.worked_out(
            holder, ((part.label, cards.in_words(holder, part)) for part in shown)
        ),
        objections=cards.worked_out(
            holder, writing.creation_problems(book, sheet, rules.numbers, is_rolled=True)
        ),
        odds=drawn({"": odds.report(rules, sheet)._replace(findings=())}, 720),
    )


def _sheet_to_try(book: Book, written: dict[str, Any]) -> Sheet:
    """Read the form, less whatever an earlier draft had and this one has not."""
    if not written:
        return first_sheet(book)
    keys = {*book.main.parts, *map(key_of, book.main.groups), "name", "ratings", "traits", "words"}

    def known(fields: dict[str, Any]) -> dict[str, Any]:
        return {
            key: known(part) if isinstance(part, dict) else part
            for key, part in fields.items()
            if key in keys
        }

    return writing.sheet_from(book, known(written))
