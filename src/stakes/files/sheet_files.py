"""Reads a file of sheets, or says where and why it cannot."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from stakes.core.data import MOST_SHEETS, TEXT_LETTERS, Data
from stakes.core.forms.house_rules import HouseRules
from stakes.core.forms.validation import Fault, Unreadable, key_name, summary
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.sheets import SheetFormat
from stakes.core.text.names import fold
from stakes.core.text.parting import secrets_apart
from stakes.core.text.words import quoted
from stakes.files import documents, grids, hiding
from stakes.files.headings import SECRET_NOTES, ImportChoices
from stakes.files.spreadsheet import SheetRecord, Spreadsheet

FILE_BYTES = 5_000_000
_MOST_PROBLEMS = 100
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ROSTER = re.compile(r"sheet|character|npc|foe|enem|monster|cast|roster|party|identit|people")


class SheetsRead(Data):
    """What a file of sheets holds."""

    sheets: list[Any]
    """The sheets, or none if there is any problem, so that nothing is half imported."""
    problems: list[str]
    notes: list[str]
    hidden: list[str] = []
    """The names of the sheets that the file marks as hidden."""
    tabs: dict[str, bool] = {}
    """A workbook's tabs, and whether each was read."""
    columns: dict[str, str] = {}
    """A spreadsheet's headings, and which of `meanings` each was given, if any."""
    meanings: list[str] = []
    encoding: str = ""
    """What the file was read as, if it is not Unicode."""
    encodings: dict[str, str] = {}
    """The encodings to choose from, with their languages, if the file is not Unicode."""


def read_sheets(
    form: SheetFormat[Any],
    data: bytes,
    filename: str,
    rules: HouseRules,
    player: bool,
    choices: ImportChoices | None = None,
) -> SheetsRead:
    if len(data) > FILE_BYTES:
        raise TooLarge("A sheet file can be at most 5 MB.")
    reader = _Reader(form.under(rules), choices or ImportChoices())
    try:
        for number, record in enumerate(reader.records(data, filename.lower()), 1):
            if number > MOST_SHEETS:
                raise TooLarge(f"A file can hold at most {MOST_SHEETS:,} sheets.")
            reader.take(record, rules, player)
            if len(reader.problems) > _MOST_PROBLEMS:
                break
    except Malformed as refusal:
        reader.problems.append(refusal.detail)
    if len(reader.problems) > _MOST_PROBLEMS:
        reader.problems[_MOST_PROBLEMS:] = ["There are more. Mend these first."]
    if not (reader.sheets or reader.problems):
        reader.problems.append("There are no sheets in this file.")
    return SheetsRead(
        sheets=[] if reader.problems else reader.sheets,
        problems=reader.problems,
        notes=reader.notes[:_MOST_PROBLEMS],
        hidden=reader.hidden,
        tabs=reader.spreadsheet.tabs,
        columns=reader.spreadsheet.columns,
        meanings=reader.spreadsheet.headings.meanings,
        encoding=reader.encoding,
        encodings=documents.LANGUAGES if reader.encoding else {},
    )


def read_all(form: SheetFormat[Any], data: bytes, filename: str, rules: HouseRules) -> list[Any]:
    """Return the sheets in a file, or refuse it if it has any fault."""
    reading = read_sheets(form, data, filename, rules, player=False)
    if reading.problems:
        raise Malformed(f"In {quoted(filename)}: {summary(reading.problems)}")
    return reading.sheets


class _Reader:
    def __init__(self, form: SheetFormat[Any], choices: ImportChoices) -> None:
        self.form, self.encoding = form, choices.encoding
        self.sheets: list[Any] = []
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.places: dict[str, str] = {}
        self.hidden: list[str] = []
        self.spreadsheet = Spreadsheet(form, choices, self.problems, self.notes)

    def take(self, record: SheetRecord, rules: HouseRules, player: bool) -> None:
        fields, hidden = dict(record.fields), record.is_marked
        if isinstance(name := fields.get("name"), str):
            fields["name"] = hiding.unmarked_name(name)
            hidden |= fields["name"] != name
        self._part_notes(fields, record.place)
        try:
            for key in [key for key in fields if key not in self.form.columns]:
                if column := hiding.column_meant(key):
                    hidden |= hiding.hides_under(column, fields.pop(key))
            sheet = self.form.read(fields)
        except Unreadable as unreadable:
            self.problems += map(record.locate, unreadable.faults)
            return
        first = self.places.setdefault(fold(sheet.name), record.place)
        if first != record.place:
            twice = Fault(
                ("name",), f"repeats {quoted(sheet.name)}. See {first[0].lower()}{first[1:]}."
            )
            self.problems.append(record.locate(twice))
        self.problems += (
            f"{record.place}: {objection}"
            for objection in self.form.objections(sheet, rules, player)
        )
        self.sheets.append(sheet)
        if hidden and player:
            self.problems.append(f"{record.place}: only the GM can keep a character hidden.")
        elif hidden:
            self.hidden.append(sheet.name)

    def _part_notes(self, fields: dict[str, Any], place: str) -> None:
        """Move any secret part of a sheet's open notes to its secret notes."""
        notes, kept = fields.get("notes"), fields.get(SECRET_NOTES) or ""
        if SECRET_NOTES in self.form.columns and isinstance(notes, str) and isinstance(kept, str):
            open_notes, secrets = secrets_apart(notes[: TEXT_LETTERS + 1])
            if secrets and len(notes) <= TEXT_LETTERS:  # longer ones are refused as they are
                fields |= {"notes": open_notes, SECRET_NOTES: f"{kept}\n\n{secrets}".strip()}
                self.notes.append(f"{place}: what its notes mark as secret is in its secret notes.")

    def records(self, data: bytes, filename: str) -> Iterator[SheetRecord]:
        """Yield a file's records. Its content decides its format; its name only settles a doubt."""
        if data.startswith(_OLD_EXCEL):
            raise Malformed("This workbook is old-style or has a password. Save it as xlsx or CSV.")
        if data.startswith(b"PK\x03\x04"):
            yield from self.spreadsheet.records(grids.from_workbook(data))
            if grids.has_comments(data):
                self.notes.append(
                    "Comments on cells are passed over. To keep one, put it in a column."
                )
            return
        text, encoding = documents.decode(data, self.encoding)
        self.encoding = "" if encoding in documents.UNICODE else encoding
        if language := documents.LANGUAGES.get(encoding):
            self.notes.append(f"Read as {language} ({encoding}). Check the letters of the names.")
        start = text.lstrip()
        lines = (line.strip() for line in start.split("\n", 200)[:200])
        first = next((line for line in lines if line and not line.startswith("#")), "")
        tabular = filename.endswith((".csv", ".tsv"))
        toml = re.match(r"\[\[ *[\w\"]", first) or (
            " = " in first and not first.startswith(("{", "["))
        )
        if filename.endswith(".toml") or (toml and not tabular):
            yield from self.document(documents.read_toml(text))
        elif start and (filename.endswith(".json") or (start[0] in "{[" and not tabular)):
            yield from self.document(documents.read_json(text))
        else:
            yield from self.spreadsheet.records([grids.from_text(text)])

    def document(self, document: Any) -> Iterator[SheetRecord]:
        """Yield the records of JSON or TOML: one sheet, a list, or a list under a single key."""
        is_marked = False
        hidden_names: list[Any] = []
        match document:
            case {
                "sheets": list(sheets),
                "hidden": list(hidden_names),
            }:  # as `check --json` prints it
                document = sheets
        if isinstance(document, dict) and "name" not in map(key_name, document):
            lists = [key for key, value in document.items() if isinstance(value, list) and value]
            if len(lists) == 1 and key_name(lists[0]) not in self.form.columns:
                skipped = [key for key, value in document.items() if value and key != lists[0]]
                is_marked = hiding.is_hidden_mark(lists[0]) or any(
                    map(hiding.column_meant, skipped)
                )
                if not (_ROSTER.search(key_name(lists[0])) or is_marked):
                    self._require_sheets(document[lists[0]], lists[0])
                self.notes += (f"Passed over {quoted(key)}, beside the list." for key in skipped)
                document = document[lists[0]]
            elif "attributes" not in document and all(
                isinstance(value, dict) for value in document.values()
            ):
                self._require_sheets(document.values(), next(iter(document), ""))
                document = [
                    {"name": key} | value for key, value in document.items()
                ]  # [orc], [elf]
        for number, record in enumerate(document if isinstance(document, list) else [document], 1):
            place = f"Sheet {number}"
            if not isinstance(record, dict):
                raise Malformed(f"{place} must be a record with a name, not {quoted(record)}.")
            fields = {key_name(key): value for key, value in record.items()}
            if len(fields) < len(record):
                raise Malformed(f"{place} gives one key twice, spelt in two ways.")
            name = fields.get("name")
            marked = is_marked or name in hidden_names
            yield SheetRecord(f"{place} ({quoted(name)})" if name else place, fields, {}, marked)

    def _require_sheets(self, records: Iterable[Any], under: str) -> None:
        """Refuse a list of things that only happen to have names, such as a game's authors."""
        parts = {*self.form.columns, "attributes", "ratings", "traits"} - {"name"}
        keys = (key for record in records if isinstance(record, dict) for key in record)
        if under and parts.isdisjoint(map(key_name, keys)):
            raise Malformed(
                f"This does not look like a roster: nothing under {quoted(under)} has any part of "
                "a sheet. If they are characters, list them under “sheets”."
            )
