"""How a character stands now: its sheet, as play has changed it, and the values for formulas."""

from collections.abc import Iterator
from typing import NamedTuple

from stakes.rulebook.book.schema import Book, Scale, key_of
from stakes.rulebook.cast.sheets import Sheet
from stakes.rules.cast import Character

MOST_OF_ANYTHING = 1_000_000


class Person(Character[Sheet]):
    now: dict[str, int] = {}
    """By slot, each resource and rating that play has changed."""
    out: bool = False

    @classmethod
    def having(cls, sheet: Sheet) -> "Person":
        return cls(sheet.name, 0, known=sheet)


class Rated(NamedTuple):
    """A rating, or a trait."""

    slot: str
    label: str
    group: str
    scale: Scale
    value: int
    on_the_sheet: int


def ratings_of(book: Book, it: Person) -> Iterator[Rated]:
    for group, scale in (book.ratings | book.traits).items():
        own = {name: it.sheet.ratings[name] for name in scale.names} or it.sheet.traits[group]
        for label, written in own.items():
            slot = key_of(label) if scale.names else f"{key_of(group)}/{label}"
            yield Rated(slot, label, group, scale, it.now.get(slot, written), written)


def values_of(book: Book, rules: dict[str, int], it: Person) -> dict[str, int]:
    """Each name that a formula can take from the house rules and this character."""
    values = rules | {key_of(label): len(traits) for label, traits in it.sheet.traits.items()}
    for label, written in it.sheet.ratings.items():
        values[key_of(label)] = it.now.get(key_of(label), written)
    for label, resource in book.resources.items():
        has = it.now.get(key := key_of(label))
        has = book.value(resource.start or "0", values) if has is None else has
        values[key] = max(0, min(has, most_of(book, label, values)))
    for label, formula in book.derived.items():
        values[key_of(label)] = book.value(formula, values)
    return values


def most_of(book: Book, resource: str, values: dict[str, int]) -> int:
    limit = book.resources[resource].max
    return max(0, min(book.value(limit, values), MOST_OF_ANYTHING)) if limit else MOST_OF_ANYTHING
