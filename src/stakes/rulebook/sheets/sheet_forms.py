"""The form in which a sheet is written, and a sheet as that form holds it."""

from collections.abc import Iterator
from typing import Any

from stakes.rulebook import writing
from stakes.rulebook.reading.written.schema import Grant, Group
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import MOST_THINGS, Kind, Things, Words
from stakes.rulebook.running.world import Holder
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import Field, Option, choice, choices, count, listed, replace


def form_of(
    book: Book, kind: Kind, rules: dict[str, int], is_new: bool, is_gm: bool = True
) -> tuple[Field, ...]:
    """Return a sheet's fields. A new character's state its limits, and lack what is rolled."""
    blank = writing.alone(
        book,
        writing.sheet_from(book, {"name": "A"} | ({"kind": kind.label} if kind.label else {})),
        rules,
    )
    parts = [part for part in writing.written_parts(kind) if is_gm or part.seen_by != "gm"]

    def hint(label: str, scale: Group) -> str:
        return " ".join(
            filter(None, (scale.about, *(_limits(blank, label, scale) if is_new else ())))
        )

    asked = (part for part in parts if isinstance(part, Words) and not (is_new and part.is_rolled))
    words = tuple(_words_field(part, book, is_new) for part in asked)
    ratings = tuple(
        Field(
            key_of(label),
            label,
            "group",
            hint=hint(label, scale),
            fields=tuple(rating_field(key_of(name), name, scale) for name in scale.names),
        )
        for label, scale in kind.groups.items()
        if not (is_new and scale.start) and (is_gm or scale.seen_by != "gm")
    )
    traits = tuple(
        replace(_list_field(part), hint=hint(part.label, part.scale))
        for part in parts
        if isinstance(part, Things)
    )
    groups = {"words": words, "ratings": ratings, "traits": traits}
    name = Field("name", "Name", "line", required=True, most=200)
    notes = Field("notes", "Who are they?", "text", most=20_000)
    middle = [Field(key, "", "group", fields=fields) for key, fields in groups.items() if fields]
    if not is_new or len(middle) < 2:
        return name, *middle, notes
    steps = (
        replace(group, step=listed([field.label for field in group.fields[:4]])) for group in middle
    )
    return *steps, replace(name, step="Name"), replace(notes, step="Name")


def form_values(book: Book, sheet: Sheet) -> dict[str, Any]:
    kind, written = book.kind_of(sheet), sheet.by_label
    parts = writing.written_parts(kind)

    def listing(things: Things) -> list[Any]:
        held = written.get(things.label, {})
        is_rated = things.scale.max is not None and not _is_a_pick_list(things)
        return [
            {"name": name, "rating": rating} if is_rated else name for name, rating in held.items()
        ]

    return {
        "name": sheet.name,
        "notes": sheet.notes,
        "secret_notes": sheet.secret_notes,
        "words": {
            part.key: written.get(part.label) or None for part in parts if isinstance(part, Words)
        },
        "ratings": {
            key_of(label): {key_of(name): written.get(name, scale.usual) for name in scale.names}
            for label, scale in kind.groups.items()
        },
        "traits": {part.key: listing(part) for part in parts if isinstance(part, Things)},
    } | ({"kind": sheet.kind} if sheet.kind else {})


def rating_field(name: str, label: str, scale: Group) -> Field:
    if scale.dice:
        return choice(
            name, label, [Option(sides, f"d{sides}") for sides in scale.steps], value=scale.usual
        )
    return Field(name, label, "number", value=scale.usual, least=scale.min, most=scale.max)


def _options(grants: dict[str, Grant]) -> tuple[Option, ...]:
    return tuple(Option(label, label, grant.about) for label, grant in grants.items())


def _words_field(part: Words, book: Book, is_new: bool) -> Field:
    options = _options(part.options)
    if is_new and any(grant.gives for grant in part.options.values()):
        options = tuple(replace(one, sets=_given_by(book, part, one.label)) for one in options)
    if part.takes_own:
        return Field(part.key, part.label, "line", hint=part.about, most=200, options=options)
    return choice(part.key, part.label, options, required=is_new, hint=part.about)


def _given_by(book: Book, part: Words, label: str) -> dict[str, Any]:
    """Return the parts of the form that an option fills in."""
    blank, picked = (
        form_values(book, writing.sheet_from(book, {"name": "A"} | pick))
        for pick in ({}, {part.label: label})
    )
    return {key: picked[key] for key in ("ratings", "traits") if picked[key] != blank[key]}


def _is_a_pick_list(things: Things) -> bool:
    return bool(things.options) and not things.scale.own and things.scale.max is None


def _list_field(things: Things) -> Field:
    most = writing.most_written(things)
    if _is_a_pick_list(things):
        return choices(
            things.key,
            things.label,
            _options(things.options),
            most=most if most < MOST_THINGS and things.scale.most else None,
        )
    name = Field("name", "Name", "line", most=200, options=_options(things.options))
    fields = (
        (replace(name, name="", label=things.label),)
        if things.scale.max is None
        else (name, rating_field("rating", "Rating", things.scale))
    )
    return Field(things.key, things.label, "list", most=most, fields=fields)


def _limits(blank: Holder, label: str, scale: Group) -> Iterator[str]:
    if (budget := blank.kind.budgets.get(label)) and (
        scale.budget.isdecimal()
        or not any(isinstance(part, Words) for part in blank.parts.values())
    ):
        price = "one for each step up" if scale.names else "one for each, and for each step up"
        points = budget(blank.frame)
        yield (
            f"Take {points}." if scale.max is None else f"Spend {count(points, 'point')}: {price}."
        )
    if scale.start_max is not None:
        yield f"None starts above {scale.spelt(scale.start_max)}."
    if scale.spread:
        yield f"Share out {writing.spread_in_words(scale)}."
