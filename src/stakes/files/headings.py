"""What each of a spreadsheet's columns means, unless the GM says otherwise."""

import re
from difflib import get_close_matches

from stakes.core.data import Data
from stakes.core.forms.validation import key_name
from stakes.core.sheets import SheetFormat
from stakes.core.text.names import suggest
from stakes.core.text.words import quoted
from stakes.files.hiding import HIDDEN, VISIBLE, column_meant

SECRET_NOTES, LEFT_OUT = "secret_notes", "left_out"
_HIDING = {HIDDEN: HIDDEN, VISIBLE: VISIBLE, "visibility": VISIBLE}
_MARKED_SECRET = re.compile(r"\(.*\b(secret|private|hidden|[gd]m)", re.IGNORECASE)
_NAME = dict.fromkeys(("character", "character_name", "npc", "npc_name"), "name")


class ImportChoices(Data):
    tabs: tuple[str, ...] | None = None
    """The tabs to read. None means every visible tab that has a column of names."""
    columns: dict[str, str] = {}
    """The column of the game that each heading means, or `left_out`."""
    encoding: str = ""
    """The file's encoding, if it is not the likeliest."""


class Headings:
    def __init__(self, form: SheetFormat[object], chosen: dict[str, str]) -> None:
        self._known = {**_HIDING, **_NAME, **form.columns}
        self.columns = list(dict.fromkeys(form.columns.values()))
        self.meanings = list(dict.fromkeys([*self.columns, HIDDEN, VISIBLE, LEFT_OUT]))
        self._chosen = {cell: key for cell, key in chosen.items() if key in self.meanings}

    def meaning(self, cell: str, is_hidden: bool = False) -> str | None:
        """Return the column that a heading means, if any.

        What is marked as secret, or is notes in a hidden column, never comes in as public.
        """
        key = self.usual(cell)
        marked = _MARKED_SECRET.search(cell) or (is_hidden and key == "notes")
        if marked and key in self.columns and key != "name" and not key.startswith("secret_"):
            key = self._known.get(
                f"secret_{key}", SECRET_NOTES if SECRET_NOTES in self.columns else LEFT_OUT
            )
        return self._chosen.get(cell) or key

    def usual(self, cell: str) -> str | None:
        key = _key(cell)
        known = self._known.get(key) or self._known.get(key.rstrip("?"))
        return known or column_meant(key)

    def objection(self, cell: str) -> str:
        """Return why an unknown heading cannot be taken as one of the GM's own, if it cannot."""
        key = _key(cell)
        alike = [known for known in self._known if len(known) > 3 and known[0] == key[:1]]
        if close := get_close_matches(key, alike, 1, 0.8):
            return f"{quoted(cell)} is not a column of this game. Did you mean “{close[0]}”?"
        if SECRET_NOTES not in self.columns:
            return f"{quoted(cell)} is not a column of this game.{suggest(cell, self.columns)}"
        return ""


def _key(cell: str) -> str:
    return key_name(cell.partition("(")[0]).strip(":*._")
