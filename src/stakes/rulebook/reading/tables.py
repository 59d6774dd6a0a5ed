"""Reads the random tables and the decks."""

from collections.abc import Iterator
from typing import Any

from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.kinds import read_routine
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.written.records import by_key
from stakes.rulebook.reading.written.roll_text import ENDLESS, Band, band_of
from stakes.rulebook.reading.written.schema import WrittenRow, WrittenTable
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running.book import RandomTable, Row
from stakes.rulebook.sheet import key_of
from stakes.rules import quoted

_MOST_ROWS = 200


class TableReader:
    """Declares a table when it is made, and reads its rows once every move is declared."""

    def __init__(self, reader: Reader, label: str, raw: Any, at: Path) -> None:
        self.reader, self.at = reader, at
        raw = raw if isinstance(raw, dict) else {"rows": raw}
        self.banded = {key: row for key, row in raw.items() if band_of(key)}
        self.listed = by_key(raw).get("rows", [])
        keys = {
            key: part
            for key, part in raw.items()
            if key not in self.banded and key_of(key) != "rows"
        }
        written = reader.record(WrittenTable, keys, at)
        self.table = RandomTable(
            label, written.about, written.roll, [], written.used_up, written.seen_by
        )
        bands = sorted(filter(None, map(band_of, self.banded)))
        if bands and not written.roll and bands[0].low == 1 and bands[-1].high < ENDLESS:
            self.table.roll = f"1d{bands[-1].high}"
        self.table.is_banded = bool(bands)
        if reader.is_a_free_name(label, (), at):
            reader.book.tables[self.table.key] = self.table

    def read(self, sheets: Scope) -> None:
        reader, table = self.reader, self.table
        for band, written, at in sorted(self._rows(), key=lambda row: row[0]):
            if table.rows and band.low != table.rows[-1].high + 1:
                fault = (
                    "overlaps the row before"
                    if band.low <= table.rows[-1].high
                    else f"leaves out {table.rows[-1].high + 1}"
                )
                reader.fault(at, f"The row {quoted(at[-1])} {fault}. Each number needs one row.")
            routine = read_routine(reader, sheets, written.do, at) if written.do else None
            text = reader.words(written.text, sheets.afresh(), at)
            table.rows.append(Row(*band, text, routine, written.value))
        if not table.rows or len(table.rows) > _MOST_ROWS or (self.banded and self.listed):
            fix = 'Write either rows = ["…", "…"], or lines such as "1-3" = "…"'
            reader.fault(self.at, f"A table has 1 to {_MOST_ROWS} rows. {fix}.")
        elif table.gets_used_up and (self.banded or table.roll):
            reader.fault(
                self.at, "A table that is used up is drawn from, so it has rows = […] and no roll."
            )

    def _rows(self) -> Iterator[tuple[Band, WrittenRow, Path]]:
        for key, raw in [*self.banded.items()][: _MOST_ROWS + 1]:
            yield (
                band_of(key) or Band(0, 0),
                self.reader.record(WrittenRow, raw, [*self.at, key], "text"),
                [*self.at, key],
            )
        number = 0
        for place, raw in enumerate(self.listed if isinstance(self.listed, list) else ()):
            written = self.reader.record(WrittenRow, raw, [*self.at, "rows"], "text")
            for _ in range(written.copies if number <= _MOST_ROWS else 0):
                number += 1
                yield Band(number, number), written, [*self.at, "rows", place]
