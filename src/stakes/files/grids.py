"""The rows of a spreadsheet, whether it was saved as text or as a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, Literal

from stakes.core.data import Data, replace
from stakes.core.refusal import Malformed, Refusal, TooLarge

Row = list[str]
UNSAVED = "#UNSAVED!"
"""The cell that stands for a formula whose result is not in the file."""
_DELIMITERS = ",;\t|"
_SNIFFED_LETTERS = 20_000
_UNPACKED_BYTES = 10_000_000
_MERGED_CELLS = 100_000
_TRUE = ("1", "true")


class Grid(Data):
    rows: dict[int, Row]
    """The rows that hold anything, by the number that a spreadsheet would show."""
    tab: str = ""
    delimiter: str = ""
    hidden: bool = False
    hidden_columns: frozenset[int] = frozenset()
    hidden_rows: frozenset[int] = frozenset()


def letter(column: int) -> str:
    """Return a column's letters, as a spreadsheet shows them.

    >>> letter(0), letter(26)
    ('A', 'AA')
    """
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def from_text(text: str) -> Grid:
    import clevercsv

    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):  # Excel's hint, not a row
        delimiter, text = declared[1], text[declared.end() :]
    else:
        dialect = clevercsv.Sniffer().sniff(text[:_SNIFFED_LETTERS].replace("\0", ""), _DELIMITERS)
        delimiter = (dialect and dialect.delimiter) or ","
    # Python's reader allows spaces before an opening quote, but not after a closing one.
    trimmed = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)
    for attempt in (text, trimmed):
        rows, faulty = _split(attempt, delimiter, csv.QUOTE_MINIMAL)
        if not faulty:
            return Grid(rows, delimiter=delimiter)
    if delimiter == "\t" and text.count('"') % 2 == 0:  # such files often quote nothing
        return Grid(_split(text, delimiter, csv.QUOTE_NONE)[0], delimiter=delimiter)
    raise Malformed(f"Row {faulty} cannot be read. Is a quotation mark left open, or stray?")


def _split(text: str, delimiter: str, quoting: Literal[0, 3]) -> tuple[dict[int, Row], int]:
    """Return the rows, and the number of the first that cannot be read, or 0."""
    rows, number = {}, 0
    try:
        lines = io.StringIO(text)
        reader = csv.reader(
            lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
        )
        for number, row in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in row]):
                rows[number] = cells
    except (csv.Error, ValueError):
        return rows, number + 1
    return rows, 0


def from_workbook(data: bytes) -> list[Grid]:
    from openpyxl.reader.excel import ExcelReader

    try:
        _check_unpacked_size(data)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            # Read-only, it leaves alone the pivot tables and charts that it often cannot read.
            values, formulas = (
                ExcelReader(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            values.read()
            formulas.read()
            parts = {tab.name: part.target for tab, part in values.parser.find_sheets()}
            grids = [
                _grid(tab, formulas.wb[tab.title], values.archive.read(parts[tab.title]))
                for tab in values.wb.worksheets
            ]
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever zip and XML raise
        detail = (
            "This workbook is damaged, or of another kind, such as ods. Save it as xlsx or CSV."
        )
        raise Malformed(detail) from error
    return grids if grids[1:] else [replace(grid, tab="") for grid in grids]


def has_comments(workbook: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(workbook)) as book:
        return any("comment" in name.lower() for name in book.namelist())


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        parts = [part for part in book.infolist() if "/media/" not in part.filename]
        if sum(part.file_size for part in parts) > _UNPACKED_BYTES:
            raise TooLarge("A workbook can unpack to at most 10 MB. Save just the sheets as CSV.")


def _cells(tab: Any) -> Iterator[Any]:
    from openpyxl.cell.read_only import EmptyCell

    tab.reset_dimensions()  # or it makes every empty cell up to the furthest one that has a style
    return (cell for row in tab.rows for cell in row if not isinstance(cell, EmptyCell))


def _grid(tab: Any, formulas: Any, xml: bytes) -> Grid:
    from openpyxl.worksheet.cell_range import CellRange
    from openpyxl.xml.functions import fromstring

    layout = fromstring(xml)  # a read-only tab does not say what is merged or hidden
    merged = [CellRange(cells.attrib["ref"]) for cells in layout.iterfind("*/{*}mergeCell")]
    if sum(cells.size["rows"] * cells.size["columns"] for cells in merged) > _MERGED_CELLS:
        raise TooLarge(f"A tab can have at most {_MERGED_CELLS:,} merged cells.")
    spans = (span.attrib for span in layout.iterfind("*/{*}col") if span.get("hidden") in _TRUE)
    columns = (
        number
        for span in spans
        for number in range(int(span["min"]) - 1, min(200, int(span["max"])))
    )
    numbered = enumerate(layout.iterfind("*/{*}row"), 1)
    rows = (int(row.get("r", number)) for number, row in numbered if row.get("hidden") in _TRUE)
    hidden = tab.sheet_state != "visible", frozenset(columns), frozenset(rows)
    return Grid(_rows(tab, formulas, merged), tab.title, "", *hidden)


def _rows(tab: Any, formulas: Any, ranges: list[Any]) -> dict[int, Row]:
    from openpyxl.utils.escape import unescape

    filled: dict[tuple[int, int], str] = {}
    for cell, written in zip(_cells(tab), _cells(formulas), strict=True):
        unsaved = cell.value is None and (cell.data_type, written.data_type) == ("n", "f")
        value = UNSAVED if unsaved else cell.value
        if value is not None and (text := unescape(str(value)).strip().removesuffix(" 00:00:00")):
            filled[cell.row, cell.column] = text
    for merged in ranges:  # a merged value is meant for each of its cells
        if text := filled.get((merged.min_row, merged.min_col), ""):
            filled |= dict.fromkeys(merged.cells, text)
    rows: dict[int, Row] = {}
    for (row, column), text in sorted(filled.items()):
        cells = rows.setdefault(row, [])
        cells += [""] * (min(column, 200) - 1 - len(cells)) + [text]
    return rows
