"""A rulebook as its players may have it."""

from functools import lru_cache
from typing import Any

import tomli_w

from stakes.rulebook.book.schema import key_of
from stakes.rulebook.book.source import Source
from stakes.rules import secrets_apart


@lru_cache(maxsize=256)
def public_text(text: str) -> str:
    """The text without its foes and secret notes. It is written afresh, so comments go too."""
    whole = Source(text).tables
    public = {name: table for name, table in whole.items() if name != "foes"}
    if "characters" in public:
        sheets = public["characters"].items()
        public["characters"] = {name: _without_secret_notes(sheet) for name, sheet in sheets}
    return text if public == whole else tomli_w.dumps(public, multiline_strings=True).strip()


def _without_secret_notes(sheet: Any) -> Any:
    if not isinstance(sheet, dict):
        return sheet
    kept = (key for key in sheet if key_of(key) != "secret_notes")
    return {key: _open(key, _without_secret_notes(sheet[key])) for key in kept}


def _open(key: str, value: Any) -> Any:
    return secrets_apart(value)[0] if key_of(key) == "notes" and isinstance(value, str) else value
