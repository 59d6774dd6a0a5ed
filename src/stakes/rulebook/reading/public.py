"""A rulebook as its players may have it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import tomli_w

from stakes.rulebook.reading.book import book_of
from stakes.rulebook.reading.formulas import QUOTED, band_of, without_comments
from stakes.rulebook.reading.records import by_key
from stakes.rulebook.reading.source import Path, Source
from stakes.rulebook.sheet import key_of
from stakes.rules import secrets_apart

_UNSEEN = "Something that only the GM knows."
_STEPS = ("do", "changes", "cost")
_FORMULAS = {
    *("roll", "when", "only_if", "where", "bot", "main"),
    *("start", "min", "max", "most", "budget", "gone", "blocked_by"),
}
_NAMED_FORMULAS = ("rolls", "derived", "resources", "values", "when", "budget")
_SECRET_NAME = re.compile(r"\bGM.{0,8}\bonly\b|^secret\b", re.IGNORECASE)
_TO_THE_GM = re.compile(r"(?<![(\[])\bGM:")
"""“GM: set the difficulty” is an instruction, unless it is in brackets."""


@lru_cache(maxsize=256)
def public_text(text: str, language: int) -> str:
    """Return the text without its foes, its other secrets and its comments."""
    book, whole = book_of(text, language), Source(text, language).tables
    secret_keys = {
        "secret_notes",
        *(key for key, part in book.main.parts.items() if part.seen_by != "everyone"),
    }
    public = {}
    for name, section in whole.items():
        if key_of(name) == "characters":
            public[name] = {label: _without(sheet, secret_keys) for label, sheet in section.items()}
        elif key_of(name) == "tables":
            is_secret = {key for key, table in book.tables.items() if table.seen_by == "gm"}
            public[name] = {
                label: _blanked(table) if key_of(label) in is_secret else table
                for label, table in section.items()
            }
        elif key_of(name) in ("rules", "opening"):
            public[name] = _without_secrets(section)
        elif key_of(name) != "foes":
            public[name] = section
        if name in public and key_of(name) not in ("characters", "texts"):
            public[name] = _uncommented(public[name], ("", key_of(name)))
    is_all_public = public == whole and "#" not in text
    return text if is_all_public else tomli_w.dumps(public, multiline_strings=True).strip()


def stray_secrets(text: str, language: int) -> Iterator[tuple[Path, str]]:
    """Yield each secret part that players would read all the same, after where it is written."""

    def within(written: Any, at: Path) -> Iterator[tuple[Path, str]]:
        if isinstance(written, str):
            if secret := secrets_apart(_TO_THE_GM.sub("GM,", written))[1]:
                yield at, secret
        elif isinstance(written, dict | list):
            for key, part in written.items() if isinstance(written, dict) else enumerate(written):
                yield from within(part, [*at, key])

    yield from within(Source(public_text(text, language), language).tables, [])
    for name, section in Source(text, language).tables.items():
        for label, written in section.items() if isinstance(section, dict) else ():
            parts = by_key(written) if isinstance(written, dict) else {}
            if key_of(name) == "characters":  # whoever picks one reads all of it
                yield from within(parts.get("notes"), [name, label, "notes"])
            elif key_of(name) == "tables" and _SECRET_NAME.search(label) and "seen_by" not in parts:
                yield [name, label], label


def _uncommented(written: Any, at: tuple[str, ...]) -> Any:
    """Return a part of a rulebook without the comments inside its formulas and steps."""
    if isinstance(written, dict):
        return {name: _uncommented(part, (*at, key_of(name))) for name, part in written.items()}
    if isinstance(written, list):
        return [_uncommented(part, at) for part in written]
    *above, parent, key = at
    is_an_option = parent == "options" and "moves" in above  # which may be just its steps
    if isinstance(written, str) and (key in _STEPS or is_an_option):
        return without_comments(written, QUOTED)
    if isinstance(written, str) and (key in _FORMULAS or parent in _NAMED_FORMULAS):
        return without_comments(written)
    return written


def _without_secrets(text: Any) -> Any:
    is_marked = isinstance(text, str) and (parted := secrets_apart(text))[1]
    return parted[0] if is_marked else text


def _without(sheet: Any, secret_keys: set[str]) -> Any:
    if not isinstance(sheet, dict):
        return sheet
    open_keys = (key for key in sheet if key_of(key) not in secret_keys)
    return {key: _open(key, _without(sheet[key], secret_keys)) for key in open_keys}


def _open(key: str, value: Any) -> Any:
    return _without_secrets(value) if key_of(key) == "notes" else value


def _blanked(table: dict[str, Any]) -> dict[str, Any]:
    """Return a table without its rows' words. Their steps stay, so that the programs match."""

    def blank(row: Any) -> Any:
        return (
            {key: _UNSEEN if key_of(key) == "text" else part for key, part in row.items()}
            if isinstance(row, dict)
            else _UNSEEN
        )

    return {
        key: [*map(blank, part)] if key_of(key) == "rows" else blank(part) if band_of(key) else part
        for key, part in table.items()
    }
