"""Finds the header and the characters among a spreadsheet's rows."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from stakes.core.data import Data
from stakes.core.forms.validation import Fault
from stakes.core.refusal import Malformed
from stakes.core.sheets import SheetFormat
from stakes.core.text.words import listed, quoted
from stakes.files.grids import UNSAVED, Grid, Row, letter
from stakes.files.headings import LEFT_OUT, SECRET_NOTES, Headings, ImportChoices
from stakes.files.hiding import VISIBLE, is_hidden_mark

_NOTHING = ("", "-", "--", "–", "—", "−", "n/a", "N/A")
_ERROR = re.compile(r"#([A-Z/0]+[!?]|N/A)")
_RULE = re.compile(r"[-:=_ ]*")
_TOTALS = re.compile(r"(grand |sub-?)?(totals?|sum|average):?", re.IGNORECASE)


class SheetRecord(Data):
    place: str
    fields: Mapping[str, Any]
    columns: Mapping[str, str] = {}
    """Each column's place in the spreadsheet, in words."""
    is_marked: bool = False
    """Whether something other than its `hidden` or `visible` field says that it is hidden."""

    def locate(self, fault: Fault) -> str:
        named = (self.columns[str(step)] for step in fault.path[:2] if step in self.columns)
        column = next(named, None)
        if column is None:
            return f"{self.place}: {fault}"
        inner = [step for step in fault.path[1:] if step not in self.columns]
        part = " ".join(f"item {step + 1}" if isinstance(step, int) else step for step in inner)
        return f"{self.place}, {column}: {part or 'this'} {fault.cause}"


class Spreadsheet:
    def __init__(
        self, form: SheetFormat[Any], choices: ImportChoices, problems: list[str], notes: list[str]
    ) -> None:
        self.form, self.problems, self.notes = form, problems, notes
        self.headings = Headings(form, choices.columns)
        self._chosen_tabs = choices.tabs
        self.heading = self.headings.meaning
        self.tabs: dict[str, bool] = {}
        """Each tab, and whether it was read."""
        self.columns: dict[str, str] = {}
        """What each heading was taken to mean, or nothing if it is a fault."""

    def score(self, row: Row) -> int:
        """Return how much a row looks like a header."""
        return len({self.heading(cell) for cell in row[:200]} - {None})

    def records(self, tabs: list[Grid]) -> Iterator[SheetRecord]:
        filled = [grid for grid in tabs if grid.rows]
        if self._chosen_tabs is None or len(tabs) == 1:
            wanted = [grid for grid in filled if self._has_characters(grid)] or filled[:1]
        else:
            wanted = [grid for grid in filled if grid.tab in self._chosen_tabs]
        self.tabs = {grid.tab: grid in wanted for grid in filled if grid.tab}
        for grid in filled:
            if grid in wanted:
                if len(wanted) > 1:
                    self.notes.append(f"Read the tab {quoted(grid.tab)}.")
                yield from self._rows(grid)
            elif self._chosen_tabs is None:
                why = "is hidden" if grid.hidden else "has no “name” column"
                self.notes.append(f"Passed over the tab {quoted(grid.tab)}, which {why}.")

    def _header(self, grid: Grid) -> int:
        """Return the header's row number: the one with most known headings.

        Of equals, it is the first that is more than a title.
        """
        early = dict(list(grid.rows.items())[:100])
        return max(
            early, key=lambda number: (self.score(early[number]), len({*early[number]} - {""}) > 1)
        )

    def _has_characters(self, grid: Grid) -> bool:
        return not grid.hidden and "name" in map(self.heading, grid.rows[self._header(grid)])

    def _rows(self, grid: Grid) -> Iterator[SheetRecord]:
        prefix = f"Tab {quoted(grid.tab)}, row" if grid.tab else "Row"
        header = self._header(grid)
        headings = grid.rows[header]
        if not self.score(headings):
            start = quoted(next(filter(None, headings)))
            known = ", ".join(self.headings.columns)
            self.columns |= dict.fromkeys(filter(None, headings[:200]), LEFT_OUT)
            raise Malformed(
                f"No row names the columns. {prefix} {header} starts with {start}. "
                f"Add a header, from: {known}."
            )
        keys = self._keys(f"{prefix} {header}", headings, grid.hidden_columns)
        if "name" not in keys.values():
            raise Malformed(f"{prefix} {header}: there is no “name” column.")
        columns = {
            key: f"column {letter(column)} ({quoted(headings[column])})"
            for column, key in keys.items()
        }
        # An empty cell under `Visible` is an unticked box, and under `Visibility` says nothing.
        ticked = any(
            key == VISIBLE and "ility" not in headings[column].lower()
            for column, key in keys.items()
        )
        note_columns = [column for column, key in keys.items() if key in (SECRET_NOTES, "notes")]
        all_hidden = grid.hidden or is_hidden_mark(grid.tab)
        for number, row in grid.rows.items():
            place = f"{prefix} {number}"
            is_a_title = len({*row} - {""}) == 1 and (number < header or "(" not in max(row))
            if is_a_title and is_hidden_mark(max(row)):
                all_hidden = True
                self.notes.append(f"{place} says {quoted(max(row))}, so all below it are hidden.")
            elif row[0] == "#" or row[0].startswith("# ") or all(map(_RULE.fullmatch, row)):
                self.notes.append(f"{place} is passed over as a comment.")
            elif number < header:
                self._above(place, row, len(keys))
            elif number > header:
                last = _last_filled(headings) if grid.delimiter == ";" else None
                if last is not None and keys.get(last) == self.form.listing:
                    row = [*row[:last], ";".join(row[last:]).strip(";")]  # it needed no quotes
                if fields := self._fields(place, row, headings, keys, grid.delimiter):
                    if is_out_of_sight := number in grid.hidden_rows:
                        self.notes.append(f"{place} is hidden in the workbook, so it is here too.")
                    marks = (
                        is_hidden_mark(row[column], headings[column])
                        for column in note_columns
                        if column < len(row)
                    )
                    is_marked = all_hidden or is_out_of_sight or any(marks)
                    yield SheetRecord(
                        place, {VISIBLE: "no"} | fields if ticked else fields, columns, is_marked
                    )

    def _above(self, place: str, row: Row, columns: int) -> None:
        cells = [cell for cell in row if cell]
        if len(cells) >= max(3, columns - 1) and len(set(cells)) > 1:
            self.problems.append(f"{place} looks like a character, but is above the header.")
        else:
            self.notes.append(f"{place} is passed over as a title: {quoted(cells[0])}.")

    def _fields(
        self, place: str, row: Row, headings: Row, keys: dict[int, str], delimiter: str
    ) -> dict[str, str] | None:
        """Return a character's cells by column, or None for a row that is something else."""
        cells = {column: cell for column, cell in enumerate(row) if cell not in _NOTHING}
        fields = {
            keys[column]: cell
            for column, cell in cells.items()
            if keys.get(column, LEFT_OUT) != LEFT_OUT
        }
        if secret_columns := [column for column in cells if keys.get(column) == SECRET_NOTES]:
            fields[SECRET_NOTES] = "\n".join(
                self._secret_note(headings[column], cells[column]) for column in secret_columns
            )
        as_header = {column: self.heading(cell) for column, cell in cells.items()}
        if (
            as_header == {column: self.heading(headings[column]) for column in keys}
            and "name" in as_header.values()
        ):
            return None
        problem = ""
        if all(as_header.values()) and "name" in as_header.values():
            problem = ": this is a second header. Put its characters in a file or tab of their own."
        elif _TOTALS.fullmatch(fields.get("name", "")):
            problem = ": this looks like a row of totals. Remove it."
        for column, cell in cells.items() if not problem else ():
            if column >= len(headings) or not headings[column]:
                quoting = f" Put quotes around a cell that holds {quoted(delimiter)}."
                cure = quoting if delimiter else ""
                problem = (
                    problem or f", column {letter(column)}: {quoted(cell)} has no heading.{cure}"
                )
            elif _ERROR.fullmatch(cell) and keys.get(column) not in (SECRET_NOTES, LEFT_OUT):
                holds = "a formula with no saved result" if cell == UNSAVED else f"the error {cell}"
                problem = problem or f", column {letter(column)} holds {holds}. Type its value."
        if problem:
            self.problems.append(place + problem)
            return None
        if list(fields) == ["name"] and len(keys) > 2:  # it could be a footnote
            self.notes.append(f"{place} has nothing but a name: {quoted(fields['name'])}.")
        elif delimiter and len(row) <= max(keys):
            self.notes.append(f"{place} is shorter than the header, so its last cells are empty.")
        return fields

    def _secret_note(self, heading: str, cell: str) -> str:
        """Return a cell as a line of the secret notes, under its heading if that is the GM's."""
        return cell if self.headings.usual(heading) == SECRET_NOTES else f"{heading}: {cell}"

    def _keys(self, place: str, headings: Row, hidden: frozenset[int]) -> dict[int, str]:
        keys: dict[int, str] = {}
        into_notes = []
        for column, cell in enumerate(headings[:200]):
            if not cell:
                continue
            where = f"{place}, column {letter(column)}"
            key = self.heading(cell, column in hidden)
            if key is None and (objection := self.headings.objection(cell)):
                self.problems.append(f"{where}: {objection}")
            elif key in keys.values() and key not in (SECRET_NOTES, LEFT_OUT):
                self.problems.append(f"{where}: there are two columns for “{key}”.")
            else:
                keys[column] = key or SECRET_NOTES
                if keys[column] == SECRET_NOTES and self.headings.usual(cell) != SECRET_NOTES:
                    into_notes.append(quoted(cell))
                if column in hidden and keys[column] not in (SECRET_NOTES, LEFT_OUT):
                    self.notes.append(f"{where} is hidden in the workbook, and is read as “{key}”.")
            self.columns[cell] = keys.get(column, key or "")
        if into_notes:
            self.notes.append(
                f"{place}: what is under {listed(into_notes)} goes into the secret notes."
            )
        return keys


def _last_filled(row: Row) -> int:
    return max(column for column, cell in enumerate(row) if cell)
