"""The cast kit, as each rulebook describes it."""

from collections.abc import Iterator, Mapping
from copy import copy
from functools import lru_cache
from itertools import groupby
from typing import Any, Self

from stakes.rulebook.book.schema import Book, key_of
from stakes.rulebook.cast import sheets
from stakes.rulebook.cast.sheets import Sheet
from stakes.rulebook.cast.standing import MOST_OF_ANYTHING, Person, Rated, most_of, ratings_of
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.play.events import lapsed
from stakes.rulebook.state import State
from stakes.rules import Card, Events, Field, Gauge, Refusal, Seat, Section, Shortcut, replace
from stakes.rules.cast import Cast, Edit

_MOST_BOXES = 10


class Company(Cast[State, Sheet]):
    sheet = Sheet
    book: Book

    @lru_cache(maxsize=256)  # noqa: B019 - a cast lasts as long as its game
    def under(self, rules: Rules) -> Self:
        it, book = copy(self), rules.book
        it.book, it.ready_made, it.npcs = book, book.characters, book.foes
        it.opening = (book.heading.title, book.heading.opening) if book.heading.opening else None
        return it

    @property
    def columns(self) -> Mapping[str, str]:
        keys = map(key_of, (*self.book.scales, *self.book.traits))
        return {name: name for name in ("name", *keys, "notes", "secret_notes")}

    def read(self, fields: Mapping[str, Any]) -> Sheet:
        return sheets.sheet_from(self.book, fields)

    def edit_values(self, sheet: Sheet) -> dict[str, Any]:
        return {"sheet": sheets.form_values(self.book, sheet)}

    def blurb(self, sheet: Sheet) -> str:
        best = sorted(ratings_of(self.book, Person.having(sheet)), key=lambda it: -it.value)[:3]
        return " ".join([sheet.notes[:200], " · ".join(map(_in_words, best))]).strip()

    def form(self, state: State, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return _form(state.rules, not seat.is_gm)

    def as_kept(self, state: State, sheet: Sheet, npc: bool) -> Sheet:
        return sheets.settled(state.book, sheet)

    def problems(self, sheet: Sheet, rules: Rules, player: bool) -> Iterator[str]:
        if player:
            whole = sheets.settled(rules.book, sheet)
            yield from sheets.creation_problems(rules.book, whole, rules.numbers)

    def busy(self, state: State, seat: Seat, character: Person) -> Refusal | None:
        if state.involving(character.name):
            return Refusal("move_open", f"Settle the move that {character.name} is in first.")
        return None

    def lapses(self, state: State, character: Person, retiring: bool) -> Events:
        why = f"It lapses, since {character.name} has left their seat."
        return [lapsed(each, why) for each in state.involving(character.name)]

    def has_fallen(self, character: Person) -> bool:
        return character.out

    def sections(self, state: State, character: Person) -> Iterator[Section]:
        book, values = state.book, state.values_of(character)
        if rows := tuple((label, _held(book, label, values)) for label in book.resources):
            yield Section("", rows, "columns")
        for group, among in groupby(ratings_of(book, character), key=lambda it: it.group):
            rows = tuple((it.label, _spelt(it)) for it in among)
            yield Section(group, rows, "columns" if group in book.ratings else "list")
        if book.derived:
            rows = tuple((label, str(values[key_of(label)])) for label in book.derived)
            yield Section("", rows, "scores")
        if character.sheet.notes:
            yield Section("", (("", character.sheet.notes),), "prose")

    def card(self, state: State, seat: Seat, character: Person, usual: Card) -> Card:
        values = state.values_of(character)
        now = {key_of(it): values[key_of(it)] for it in state.book.resources}
        given = {"name": character.name, "now": now, "out": character.out}
        adjust = () if character.hidden else (Shortcut("Adjust", "adjust", given),)
        marks = tuple(gauges(state, character))[:1]
        return replace(usual, gauges=marks, shortcuts=(*adjust, *usual.shortcuts))


COMPANY = Company()


class EditSheet(Edit[Sheet], tag="edit", kw_only=True):
    """Replace a whole sheet. What the GM has raised, its player may keep."""

    cast = COMPANY

    def edited(self, state: State, seat: Seat, character: Person) -> Sheet:
        sheet = sheets.settled(state.book, self.sheet)
        was, now = (
            {*COMPANY.problems(it, state.rules, not seat.is_gm)} for it in (character.sheet, sheet)
        )
        if now - was:
            raise Refusal("sheet", " ".join(sorted(now - was)))
        return sheet


def gauges(state: State, it: Person) -> Iterator[Gauge]:
    values = state.values_of(it)
    for label in state.book.resources:
        has, most = values[key_of(label)], most_of(state.book, label, values)
        words, boxed = f"{label} {_held(state.book, label, values)}", most <= _MOST_BOXES
        yield Gauge("boxes", has, words, most - has) if boxed else Gauge("coins", has, words)


def _held(book: Book, resource: str, values: dict[str, int]) -> str:
    most = most_of(book, resource, values)
    return f"{values[key_of(resource)]}" + (f" of {most}" if most < MOST_OF_ANYTHING else "")


@lru_cache(maxsize=256)
def _form(rules: Rules, is_new: bool) -> tuple[Field, ...]:
    return sheets.form_of(rules.book, rules.numbers, is_new)


def _spelt(it: Rated) -> str:
    if it.scale.max is None:
        return ""
    was = f" ({it.scale.spelt(it.on_the_sheet)})" if it.value != it.on_the_sheet else ""
    return it.scale.spelt(it.value) + was


def _in_words(it: Rated) -> str:
    return f"{it.label} {_spelt(it)}".strip()
