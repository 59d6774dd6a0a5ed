"""The names that a changed rulebook lacks, and what each has become.

A name is known by its path, such as `kind monster/hp`, since two sheets can each have their own.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Derived, Kind, Part, Things, Words
from stakes.rulebook.running.thing_names import names_for
from stakes.rulebook.sheet import key_of


class Named(NamedTuple):
    """Something that a table stores by name."""

    label: str
    sort: str
    within: "dict[str, Named]"


class Doubt(NamedTuple):
    """A name that has gone from some places, in each of which the same new ones have come."""

    label: str
    paths: list[str]
    heirs: tuple[str, ...]


class Became:
    """What things are now called, from the new label of each path that was renamed."""

    def __init__(self, labels: Mapping[str, str], old: Book) -> None:
        self._labels, self._old = labels, old

    def house_rule(self, key: str) -> str:
        return self._key(key, key)

    def deck(self, key: str) -> str:
        return self._key(f"deck {key}", key)

    def kind(self, kind: Kind) -> str:
        return self._key(_path_of(kind, self._old), key_of(kind.label))

    def slot(self, kind: Kind, slot: str) -> str:
        thing, new_line, value = slot.partition("\n")
        key, slash, name = thing.partition("/")
        path = f"{_path_of(kind, self._old)}/{key}"
        name, value = self.name(kind, key, name), self._key(f"{path}/{value}", value)
        return f"{self._key(path, key)}{slash}{name}{new_line}{value}"

    def name(self, kind: Kind, key: str, name: str) -> str:
        """Return the name of a thing or a pick. A numbered copy follows its option."""
        part, path = kind.parts.get(key), f"{_path_of(kind, self._old)}/{key}"
        options = {*map(key_of, part.options)} if isinstance(part, Things | Words) else set()
        for was in names_for(name, options):
            ending = f"/option {key_of(was)}"
            heir = self._labels.get(path + ending)
            if isinstance(part, Things) and not part.is_written and key_of(was) not in options:
                # Play has brought it here from another list.
                heir = next((self._labels[at] for at in self._labels if at.endswith(ending)), "")
            if heir:
                return heir + name.removeprefix(was)
        return name

    def _key(self, path: str, unchanged: str) -> str:
        return key_of(self._labels[path]) if path in self._labels else unchanged


def doubts(old: Book, new: Book) -> dict[str, Doubt]:
    """Return each name that may have been renamed, by the key of its label."""
    before, after = _names(old), _names(new)
    alike: dict[tuple[str, tuple[str, ...]], dict[str, str]] = {}
    for path, whose, label, heirs in _gone(before, after, "", ""):
        alike.setdefault((label, heirs), {})[path] = whose
    found: dict[str, Doubt] = {}
    for (label, heirs), places in alike.items():
        is_elsewhere = _times_named(before, label) > len(places)
        whose = next(iter(places.values()))
        label = f"{label} ({whose})" if is_elsewhere and whose else label
        while key_of(label) in found:
            label += " again"
        found[key_of(label)] = Doubt(label, [*places], heirs)
    return found


def _gone(
    before: dict[str, Named], after: dict[str, Named], at: str, whose: str
) -> Iterator[tuple[str, str, str, tuple[str, ...]]]:
    """Yield each name that has gone: its path, where it was, its label, and what it could be."""
    for key, named in before.items():
        new = [now for heir, now in after.items() if heir not in before and now.sort == named.sort]
        if key not in after and new:
            yield at + key, whose, named.label, tuple(now.label for now in new)
        heirs = [after[key]] if key in after else new
        within = {key: inner for heir in heirs for key, inner in heir.within.items()}
        inside = ", ".join(filter(None, (whose, named.label)))
        yield from _gone(named.within, within, f"{at}{key}/", inside)


def _times_named(names: dict[str, Named], label: str) -> int:
    return sum((one.label == label) + _times_named(one.within, label) for one in names.values())


def _names(book: Book) -> dict[str, Named]:
    names = {key_of(label): Named(label, "house rule", {}) for label in book.house_rules}
    decks = (table for table in book.tables.values() if table.gets_used_up)
    names |= {f"deck {table.key}": Named(table.label, "deck", {}) for table in decks}
    for kind in book.every_kind:
        label = kind.label if kind in book.kinds.values() else ""
        sheet = names.setdefault(_path_of(kind, book), Named(label, "kind" if label else "", {}))
        stored = (part for part in kind.parts.values() if not isinstance(part, Derived))
        sheet.within.update({part.key: _named(part) for part in stored})
    return names


def _named(part: Part) -> Named:
    options = part.options if isinstance(part, Things | Words) else {}
    values = part.values if isinstance(part, Things) else {}
    within = {f"option {key_of(label)}": Named(label, "option", {}) for label in options}
    within |= {key: Named(value.label, "value", {}) for key, value in values.items()}
    return Named(part.label, type(part).__name__, within)


def _path_of(kind: Kind, book: Book) -> str:
    """The table and the GM share one, since a value can move between them."""
    if kind is book.main:
        return "the sheet"
    return "the table" if kind in (book.table, book.gm) else f"kind {key_of(kind.label)}"
