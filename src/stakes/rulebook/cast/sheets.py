"""A sheet of whatever game: reading one, its form, and the limits on a new one."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from stakes.rulebook.book.schema import Book, Number, Scale, key_of
from stakes.rules import (
    Field,
    Name,
    Option,
    Text,
    cast,
    choice,
    count,
    listed,
    quoted,
    replace,
    secrets_apart,
    suggest,
)
from stakes.rules.cast import Fault, Unreadable, pieces, read

_RATED = re.compile(r"(.+?)[ :(]+((?:1?[dD])?[-+−]?[0-9]{1,4})\)?")
_PLAIN = {"name": Name, "notes": Text, "secret_notes": Text}


class Sheet(cast.Sheet):
    ratings: dict[str, Any] = {}
    """By label, a number."""
    traits: dict[str, Any] = {}
    """By a list's label and then a trait's name, its rating, or 1 if it has none."""
    notes: Text = ""

    def with_notes_parted(self) -> "Sheet":
        """Return the sheet with any secret part of its notes moved to its secret notes."""
        notes, secrets = secrets_apart(self.notes)
        return replace(self, notes=notes, secret_notes=f"{self.secret_notes}\n\n{secrets}".strip())

    def rows(self) -> tuple[tuple[str, str], ...]:
        ratings = ((label, str(rating)) for label, rating in self.ratings.items())
        traits = (
            (label, ", ".join(f"{name} {n}" if n != 1 else name for name, n in it.items()))
            for label, it in self.traits.items()
        )
        return tuple(it for it in (*ratings, *traits, ("Notes", self.notes)) if it[1])


def sheet_from(book: Book, fields: Mapping[str, Any]) -> Sheet:
    """From a form, a row of a file or a ready-made's line. What is left out is at its least."""
    labels = {key_of(label): label for label in (*book.scales, *book.traits)}
    ratings = {label: scale.usual for label, scale in book.scales.items()}
    traits: dict[str, Any] = {label: {} for label in book.traits}
    plain, faults = dict[str, Any](), list[Fault]()
    for key, raw in _flattened(book, fields):
        try:
            if key in _PLAIN:
                plain[key] = read(_PLAIN[key], raw, loose=True)
            elif (label := labels.get(key)) is None:
                raise _wrong(f"is not on the sheet.{suggest(key, labels.values())}")
            elif label in ratings:
                ratings[label] = _rating(book.scales[label], raw)
            else:
                traits[label] = _traits(book.traits[label], raw)
        except Unreadable as unreadable:
            faults += (Fault((key,), it.cause) for it in unreadable.faults)
    if faults or "name" not in plain:
        raise Unreadable(faults[:20] or [Fault(("name",), "is missing.")])
    return Sheet(ratings=ratings, traits=traits, **plain)


def settled(book: Book, sheet: Sheet) -> Sheet:
    return sheet_from(book, {name: getattr(sheet, name) for name in sheet.__struct_fields__})


def creation_problems(book: Book, sheet: Sheet, rules: dict[str, int]) -> Iterator[str]:
    for label, scale in (book.ratings | book.traits).items():
        own = {it: sheet.ratings[it] for it in scale.names} or sheet.traits.get(label, {})
        most = scale.start_max
        if over := [name for name, it in own.items() if most is not None and it > most]:
            yield f"{listed(over)} can start at {scale.spelt(most or 0)} at most."
        if scale.budget:
            # A trait costs one for being there, where a rating at its least costs nothing.
            spent = sum(
                scale.steps.index(scale.fitted(it)) + (not scale.names) for it in own.values()
            )
            if spent > (budget := book.value(scale.budget, rules)):
                yield f"{label} can take {count(budget, 'point')}, and {sheet.name} spends {spent}."
        allowed = [*sorted(scale.spread, reverse=True), *[scale.usual] * len(own)]
        ranked = zip(sorted(own.values(), reverse=True), allowed, strict=False)
        if scale.spread and any(has > may for has, may in ranked):
            yield f"{label} can be {_spread(scale)}, and {sheet.name} has more."


def form_of(book: Book, rules: dict[str, int], is_new: bool) -> tuple[Field, ...]:
    def hint(scale: Scale) -> str:
        return " ".join(
            filter(None, (scale.about, *(_limits(book, scale, rules) if is_new else ())))
        )

    ratings = tuple(
        Field(
            key_of(label),
            label,
            "group",
            hint=hint(scale),
            fields=tuple(rating_field(key_of(it), it, scale) for it in scale.names),
        )
        for label, scale in book.ratings.items()
    )
    traits = tuple(
        Field(key_of(label), label, "list", hint=hint(it), most=it.most, fields=_parts(label, it))
        for label, it in book.traits.items()
    )
    return (
        Field("name", "Name", "line", required=True, most=200),
        Field("ratings", "", "group", fields=ratings),
        Field("traits", "", "group", fields=traits),
        Field("notes", "Who are they?", "text", most=20_000),
    )


def form_values(book: Book, sheet: Sheet) -> dict[str, Any]:
    def listing(label: str) -> list[Any]:
        traits = sheet.traits[label].items()
        rated = book.traits[label].max is not None
        return [{"name": name, "rating": it} if rated else name for name, it in traits]

    ratings = {
        key_of(label): {key_of(name): sheet.ratings[name] for name in scale.names}
        for label, scale in book.ratings.items()
    }
    plain = {name: getattr(sheet, name) for name in _PLAIN}
    return plain | {"ratings": ratings, "traits": {key_of(it): listing(it) for it in book.traits}}


def rating_field(name: str, label: str, scale: Scale) -> Field:
    if scale.dice:
        return choice(name, label, [Option(n, f"d{n}") for n in scale.steps], value=scale.usual)
    return Field(name, label, "number", value=scale.usual, least=scale.min, most=scale.max)


def _parts(label: str, scale: Scale) -> tuple[Field, ...]:
    if scale.max is None:
        return (Field("", label, "line", most=200),)
    return Field("name", "Name", "line", most=200), rating_field("rating", "Rating", scale)


def _limits(book: Book, scale: Scale, rules: dict[str, int]) -> Iterator[str]:
    if scale.budget:
        each = "one for each step up" if scale.names else "one for each, and for each step up"
        yield f"Spend {count(book.value(scale.budget, rules), 'point')}: {each}."
    if scale.start_max is not None:
        yield f"None starts above {scale.spelt(scale.start_max)}."
    if scale.spread:
        yield f"Share out {_spread(scale)}."


def _spread(scale: Scale) -> str:
    return listed(map(scale.spelt, scale.spread))


def _flattened(book: Book, fields: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
    groups = ("ratings", "traits", *map(key_of, book.ratings))
    for name, raw in [*fields.items()][:200]:
        if (key := key_of(name[:200])) in groups and isinstance(raw, Mapping) and depth < 2:
            yield from _flattened(book, raw, depth + 1)
        elif raw is not None:
            yield key, raw


def _rating(scale: Scale, raw: Any) -> int:
    bare = re.sub("^1?[dD]", "", raw) if isinstance(raw, str) else raw
    rating: int = read(Number, bare, loose=True)
    if rating not in scale.steps:
        low, high = map(scale.spelt, (scale.steps[0], scale.steps[-1]))
        raise _wrong(f"must be from {low} to {high}, not {quoted(raw)}.")
    return rating


def _traits(scale: Scale, raw: Any) -> dict[str, int]:
    if isinstance(raw, Mapping):
        raw = [{"name": name, "rating": it} for name, it in raw.items()]
    items = pieces(raw) if isinstance(raw, str) else raw
    if not isinstance(items, list | tuple) or len(items) > scale.most:
        raise _wrong(f"must be a list of at most {scale.most}.")
    found = {}
    for item in items:
        name, rating = item, None
        if isinstance(item, Mapping):
            name, rating = item.get("name"), item.get("rating")
        elif scale.max is not None and (written := _RATED.fullmatch(str(item)[:300])):
            name, rating = written.groups()
        if scale.max is not None and isinstance(item, str) and re.search(r"\d\)? *,", item):
            raise _wrong(f"has a comma in {quoted(item)}. Put a semicolon between two of them.")
        rating = (
            1 if scale.max is None else scale.usual if rating is None else _rating(scale, rating)
        )
        found[read(Name, name, loose=True)] = rating
    return found


def _wrong(cause: str) -> Unreadable:
    return Unreadable([Fault((), cause)])
