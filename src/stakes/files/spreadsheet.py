"""Finds the header and the characters among a spreadsheet's rows."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from stakes.core.data import Data
from stakes.core.forms.validation import Fault, key_name
from stakes.core.refusal import Malformed
from stakes.core.sheets import SheetFormat
from stakes.core.text.names import suggest
from stakes.core.text.words import quoted
from stakes.files.grids import UNSAVED, Grid, Row, letter

_NAME = dict.fromkeys(("character", "character_name", "npc", "npc_name"), "name")
_ERROR = re.compile(r"#([A-Z/0]+[!?]|N/A)")
_RULE = re.compile(r"[-:=_ ]*")
_TOTALS = re.compile(r"(grand |sub-?)?(totals?|sum|average):?", re.IGNORECASE)


class Record(Data):
    place: str
    fields: Mapping[str, Any]
    columns: Mapping[str, str] = {}
    """Each column's place in the spreadsheet, in words."""

    def locate(self, fault: Fault) -> str:
        named = (self.columns[str(step)] for step in fault.path[:2] if step in self.columns)
        column = next(named, None)
        if column is None:
            return f"{self.place}: {fault}"
        inner = [step for step in fault.path[1:] if step not in self.columns]
        part = " ".join(f"item {step + 1}" if isinstance(step, int) else step for step in inner)
        return f"{self.place}, {column}: {part or 'this'} {fault.cause}"


class Spreadsheet:
    def __init__(self, form: SheetFormat[Any], problems: list[str], notes: list[str]) -> None:
        self.form = form
        self.problems = problems
        self.notes = notes

    def heading(self, cell: str) -> str | None:
        key = key_name(cell.partition("(")[0]).strip(":*._")
        return self.form.columns.get(key) or _NAME.get(key)

    def score(self, row: Row) -> int:
        """How much this looks like a header."""
        return len({self.heading(cell) for cell in row[:200]} - {None})

    def records(self, tabs: list[Grid]) -> Iterator[Record]:
        filled = [grid for grid in tabs if grid.rows]
        usable = [grid for grid in filled if self._has_characters(grid)]
        for grid in filled:
            if grid in usable or (not usable and grid is filled[0]):
                if len(usable) > 1:
                    self.notes.append(f"Read the tab {quoted(grid.tab)}.")
                yield from self._rows(grid)
            else:
                why = "is hidden" if grid.hidden else "has no “name” column"
                self.notes.append(f"Passed over the tab {quoted(grid.tab)}, which {why}.")

    def _header(self, grid: Grid) -> int:
        return max(list(grid.rows)[:100], key=lambda number: self.score(grid.rows[number]))

    def _has_characters(self, grid: Grid) -> bool:
        return not grid.hidden and "name" in map(self.heading, grid.rows[self._header(grid)])

    def _rows(self, grid: Grid) -> Iterator[Record]:
        prefix, header = f"Tab {quoted(grid.tab)}, row" if grid.tab else "Row", self._header(grid)
        headings = grid.rows[header]
        if not self.score(headings):
            start = quoted(next(filter(None, headings)))
            known = ", ".join(dict.fromkeys(self.form.columns.values()))
            raise Malformed(
                f"No row names the columns. {prefix} {header} starts with {start}. "
                f"Add a header, from: {known}."
            )
        keys = self._keys(f"{prefix} {header}", headings)
        if "name" not in keys.values():
            raise Malformed(f"{prefix} {header}: there is no “name” column.")
        columns = {key: f"column {letter(n)} ({quoted(headings[n])})" for n, key in keys.items()}
        for number, row in grid.rows.items():
            place = f"{prefix} {number}"
            if row[0] == "#" or row[0].startswith("# ") or all(map(_RULE.fullmatch, row)):
                self.notes.append(f"{place} is passed over as a comment.")
            elif number < header:
                self._above(place, row, len(keys))
            elif number > header:
                if grid.delimiter == ";" and keys.get(last := _last(headings)) == self.form.listing:
                    row = [*row[:last], ";".join(row[last:]).strip(";")]  # it needed no quotes
                if fields := self._fields(place, row, headings, keys, grid.delimiter):
                    yield Record(place, fields, columns)

    def _above(self, place: str, row: Row, columns: int) -> None:
        cells = [cell for cell in row if cell]
        if len(cells) >= max(3, columns - 1) and len(set(cells)) > 1:
            self.problems.append(f"{place} looks like a character, but is above the header.")
        else:
            self.notes.append(f"{place} is passed over as a title: {quoted(cells[0])}.")

    def _fields(
        self, place: str, row: Row, headings: Row, keys: dict[int, str], delimiter: str
    ) -> dict[str, str] | None:
        """A character's cells by column, or None for a row that is something else."""
        cells = {n: cell for n, cell in enumerate(row) if cell}
        fields = {keys[n]: cell for n, cell in cells.items() if n in keys}
        as_header = {n: self.heading(cell) for n, cell in cells.items()}
        if as_header == keys:
            return None
        problem = ""
        if all(as_header.values()) and "name" in as_header.values():
            problem = ": this is a second header. Put its characters in a file or tab of their own."
        elif _TOTALS.fullmatch(fields.get("name", "")):
            problem = ": this looks like a row of totals. Remove it."
        for n, cell in cells.items() if not problem else ():
            if n >= len(headings) or not headings[n]:
                quoting = f" Put quotes around a cell that holds {quoted(delimiter)}."
                cure = quoting if delimiter else ""
                problem = problem or f", column {letter(n)}: {quoted(cell)} has no heading.{cure}"
            elif _ERROR.fullmatch(cell):
                holds = "a formula with no saved result" if cell == UNSAVED else f"the error {cell}"
                problem = problem or f", column {letter(n)} holds {holds}. Type its value."
        if problem:
            self.problems.append(place + problem)
            return None
        if list(fields) == ["name"] and len(keys) > 2:  # it could be a footnote
            self.notes.append(f"{place} has nothing but a name: {quoted(fields['name'])}.")
        elif delimiter and len(row) <= max(keys):
            self.notes.append(f"{place} is shorter than the header, so its last cells are empty.")
        return fields

    def _keys(self, place: str, headings: Row) -> dict[int, str]:
        keys: dict[int, str] = {}
        for column, cell in enumerate(headings[:200]):
            where, key = f"{place}, column {letter(column)}", self.heading(cell)
            if key in keys.values():
                self.problems.append(f"{where}: there are two columns for “{key}”.")
            elif key:
                keys[column] = key
            elif cell:
                hint = suggest(cell, self.form.columns)
                self.problems.append(f"{where}: {quoted(cell)} is not a column of this game.{hint}")
        return keys


def _last(row: Row) -> int:
    return max(n for n, cell in enumerate(row) if cell)
