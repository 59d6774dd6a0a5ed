"""A rulebook as its players may have it."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tomli_w

from stakes.rulebook.reading.book import book_of
from stakes.rulebook.reading.written.records import by_key
from stakes.rulebook.reading.written.roll_text import band_of
from stakes.rulebook.reading.written.source import Faulty, Path, Source
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Kind
from stakes.rulebook.sheet import key_of
from stakes.rules import secrets_apart

Tables = dict[str, Any]
_UNSEEN, _UNSEEN_MAX = "Something that only the GM knows.", 1_000
_SECRET_NAME = re.compile(r"\bGM.{0,8}\bonly\b|^secret\b", re.IGNORECASE)


@lru_cache(maxsize=256)
def public_text(text: str, language: int, kinds_met: tuple[str, ...] = ()) -> str:
    """Return the text without its foes, its other secrets and its comments.

    A kind that only hidden foes have is left out with its moves, until play has met it.
    """
    book, whole = book_of(text, language), Source(text, language).tables
    public = _without_secrets(book, book.unsaid.in_public(whole))
    for kind in (kind for kind in book.hidden_kinds if kind not in kinds_met):
        moves = [move.key for move in book.moves.values() if move.by == kind]
        for gone in ({"moves": moves}, {"kinds": [kind]}):
            with suppress(Faulty):  # what everyone may read needs it
                book_of(_as_text(smaller := _less(public, gone)), language)
                public = smaller
    return text if public == whole and "#" not in text else _as_text(public)


def stray_secrets(text: str, language: int) -> Iterator[tuple[Path, str]]:
    """Yield each secret part that players would read all the same, after where it is written."""

    def within(written: Any, at: Path) -> Iterator[tuple[Path, str]]:
        if isinstance(written, str):
            if secret := secrets_apart(written)[1]:
                yield at, secret
        elif isinstance(written, dict | list):
            for key, part in written.items() if isinstance(written, dict) else enumerate(written):
                yield from within(part, [*at, key])

    every_kind = tuple(book_of(text, language).hidden_kinds)
    yield from within(Source(public_text(text, language, every_kind), language).tables, [])
    for name, section in Source(text, language).tables.items():
        for label, written in section.items() if isinstance(section, dict) else ():
            parts = by_key(written) if isinstance(written, dict) else {}
            if key_of(name) == "characters":  # whoever picks one reads all of it
                yield from within(parts.get("notes"), [name, label, "notes"])
            elif key_of(name) == "tables" and _SECRET_NAME.search(label) and "seen_by" not in parts:
                yield [name, label], label


def _as_text(tables: Tables) -> str:
    return tomli_w.dumps(tables, multiline_strings=True).strip()


def _without_secrets(book: Book, whole: Tables) -> Tables:
    secret_keys = {key for key, part in book.main.parts.items() if part.seen_by != "everyone"}
    public = _sheet(book.main, _without(whole, ["foes"]))
    for name, section in public.items():
        if (key := key_of(name)) in ("table", "gm"):
            public[name] = _sheet(book.table if key == "table" else book.gm, section)
        elif key == "kinds":
            public[name] = {
                label: _sheet(book.kinds[key_of(label)], parts) for label, parts in section.items()
            }
        elif key == "characters":
            public[name] = {
                label: _character(sheet, {"secret_notes", *secret_keys})
                for label, sheet in section.items()
            }
        elif key == "tables":
            public[name] = {
                label: _blanked(table) if book.tables[key_of(label)].seen_by == "gm" else table
                for label, table in section.items()
            }
    return public


def _less(tables: Tables, gone: dict[str, list[str]]) -> Tables:
    """Return the tables without these keys of these sections."""
    return {
        name: _without(section, gone[key_of(name)]) if key_of(name) in gone else section
        for name, section in tables.items()
    }


def _without(table: Tables, keys: Collection[str]) -> Tables:
    return {name: part for name, part in table.items() if key_of(name) not in keys}


def _sheet(kind: Kind, sections: Tables) -> Tables:
    """Return a kind of sheet without the start, the max or the news of what only the GM sees."""

    def resource(label: str, written: Any) -> Any:
        part = kind.parts[key_of(label)]
        if part.seen_by != "gm" or not isinstance(written, dict):
            return written
        # One that is rolled is no secret, and has a step that the programs must share.
        kept = _without(written, ["seen_by", *["start"] * (part.key not in kind.rolled)])
        # It may be secret only by what it follows from, which is left out here.
        return {key: unseen(key_of(key), value) for key, value in kept.items()} | {"seen_by": "gm"}

    def unseen(key: str, written: Any) -> Any:
        is_a_trigger = key.startswith(("at_", "past_"))
        return _UNSEEN_MAX if key == "max" else _blank(written) if is_a_trigger else written

    def things(label: str, written: Any) -> Any:
        values = kind.lists[key_of(label)].values
        secret = [key for key, value in values.items() if value.seen_by == "gm"]
        if not (secret and isinstance(written, dict)):
            return written
        return {key: of_things(key_of(key), part, secret) for key, part in written.items()}

    def of_things(key: str, entries: Any, secret: list[str]) -> Any:
        if key not in ("options", "values") or not isinstance(entries, dict):
            return entries
        return {
            name: _without(own, secret if key == "options" else ["start"])
            if isinstance(own, dict) and (key == "options" or key_of(name) in secret)
            else own
            for name, own in entries.items()
        }

    hiding = {"resources": resource, "lists": things, "traits": things}
    return {
        name: {label: hide(label, written) for label, written in section.items()}
        if (hide := hiding.get(key_of(name)))
        else section
        for name, section in sections.items()
    }


def _character(written: Any, secret_keys: set[str]) -> Any:
    if not isinstance(written, dict):
        return written
    return {
        key: _open_part(part) if key_of(key) == "notes" else _character(part, secret_keys)
        for key, part in _without(written, secret_keys).items()
    }


def _open_part(text: Any) -> Any:
    is_marked = isinstance(text, str) and (parted := secrets_apart(text))[1]
    return parted[0] if is_marked else text


def _blanked(table: Tables) -> Tables:
    return {
        key: [*map(_blank, part)]
        if key_of(key) == "rows"
        else _blank(part)
        if band_of(key)
        else part
        for key, part in table.items()
    }


def _blank(written: Any) -> Any:
    """Return a row or a trigger without its words. Its steps stay, so that the programs match."""
    if not isinstance(written, dict):
        return _UNSEEN
    return {key: _UNSEEN if key_of(key) == "text" else part for key, part in written.items()}
