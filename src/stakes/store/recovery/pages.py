"""Reads rows straight from the pages of an SQLite file, which SQLite itself may refuse to open.

A page that holds rows can be read with no header, schema or parent page, so damage costs only the
rows that it touches. The layout is that of https://www.sqlite.org/fileformat2.html
"""

import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from stakes.store.checking import Row

PAGE = 4096
_LOG_HEADER, _FRAME_HEADER = 32, 24
_INDEX_INTERIOR, _INDEX_LEAF, _TABLE_LEAF = 2, 10, 13
_INTEGER_SIZES = (0, 1, 2, 3, 4, 6, 8)
_TYPE_LETTERS = {str: "t", int: "n", float: "n", bytes: "b", type(None): "0"}
_SHAPES = {
    "entries": "tnt[n0]?",
    "tokens": "ttn[t0][n0]([n0][n0])?",
    "targets": "tnttnn",
    "rule_sets": "tttt?",
    "handouts": "tttn",
    "hosts": "#tttn",
    "tables": "#tttt[n0]t?",
    "pictures": "#ttb",
    "outbox": "#0tntt",
    "rulebooks": "#tt(tntn)?",
    "revision": "#nt",
}
"""The types of each SQL table's values, in every format: text, number, blob or null, after a # if
the row has a rowid. A page does not name its SQL table, so these tell it."""


class _Pages(NamedTuple):
    read: Callable[[int], bytes]
    """Return the page of this number. The first is 1."""
    size: int
    """In bytes, of them all."""


def rows_in(file: Path, most_pages: int | None = None) -> Iterator[tuple[str, Row]]:
    """Yield each row that can be made out, with the name of its SQL table."""
    with file.open("rb") as opened:
        pages = _Pages(partial(_page, opened), file.stat().st_size)
        numbers = range(2, pages.size // PAGE + 1)[:most_pages]  # the first has only the schema
        yield from _rows(map(pages.read, numbers), pages)


def rows_in_log(log: Path, file: Path) -> Iterator[tuple[str, Row]]:
    """Yield the rows in every version of a page that this file's write-ahead log has."""
    data, size = log.read_bytes(), _FRAME_HEADER + PAGE
    frames = [data[at : at + size] for at in range(_LOG_HEADER, len(data) - size + 1, size)]
    frames.sort(key=lambda frame: frame[8:12])  # its salt, which goes up when the log starts again
    latest = {int.from_bytes(frame[:4]): frame[_FRAME_HEADER:] for frame in frames}
    with file.open("rb") as opened:
        pages = _Pages(
            lambda number: latest.get(number) or _page(opened, number),
            file.stat().st_size + len(data),
        )
        yield from _rows((frame[_FRAME_HEADER:] for frame in reversed(frames)), pages)


def _page(file: BinaryIO, number: int) -> bytes:
    file.seek((number - 1) * PAGE)
    return file.read(PAGE).ljust(PAGE, b"\0")


def _rows(wanted: Iterable[bytes], pages: _Pages) -> Iterator[tuple[str, Row]]:
    usable = PAGE - pages.read(1)[20]
    for page in wanted:
        for cell in _cells(page):
            with suppress(IndexError, ValueError, struct.error):
                rowid, payload = _payload(pages, usable, page, cell)
                yield from _with_table_name(rowid, _values(payload))


def _cells(page: bytes) -> Iterator[int]:
    if page[0] in (_INDEX_INTERIOR, _INDEX_LEAF, _TABLE_LEAF):
        # In a table without rowids the interior pages hold rows too, each after a page number.
        first, skip = (12, 4) if page[0] == _INDEX_INTERIOR else (8, 0)
        for at in range(first, min(PAGE, first + 2 * int.from_bytes(page[3:5])), 2):
            yield int.from_bytes(page[at : at + 2]) + skip


def _payload(pages: _Pages, usable: int, page: bytes, at: int) -> tuple[int | None, bytes]:
    size, at = _varint(page, at)
    rowid, at = _varint(page, at) if page[0] == _TABLE_LEAF else (None, at)
    if size > pages.size:
        raise ValueError("no row is larger than its file")
    most = (usable - 12) * 64 // 255 - 23 if rowid is None else usable - 35
    if size <= most:
        return rowid, page[at : at + size]
    least = (usable - 12) * 32 // 255 - 23
    on_page = least + (size - least) % (usable - 4)
    end = at + (on_page if on_page <= most else least)
    payload, overflow_page = bytearray(page[at:end]), int.from_bytes(page[end : end + 4])
    while len(payload) < size and overflow_page:
        overflow = pages.read(overflow_page)
        payload += overflow[4:usable]
        overflow_page = int.from_bytes(overflow[:4])
    return rowid, bytes(payload[:size].ljust(size, b"\0"))


def _values(payload: bytes) -> list[Any]:
    end, header = _varint(payload, 0)
    values, at = list[Any](), end
    while header < end:
        kind, header = _varint(payload, header)
        if kind >= 12:
            size = (kind - 12) // 2
            raw = payload[at : at + size]
            values.append(raw.decode(errors="replace") if kind % 2 else raw)
        elif kind == 7:
            size = 8
            values += struct.unpack(">d", payload[at : at + size])
        elif kind in (0, 8, 9):
            size = 0
            values.append(kind - 8 if kind else None)
        else:
            size = _INTEGER_SIZES[kind]
            values.append(int.from_bytes(payload[at : at + size], signed=True))
        at += size
    return values


def _with_table_name(rowid: int | None, values: list[Any]) -> Iterator[tuple[str, Row]]:
    letters = "".join(_TYPE_LETTERS[type(value)] for value in values)
    shape = letters if rowid is None else f"#{letters}"
    for kind, pattern in _SHAPES.items():
        if re.fullmatch(pattern, shape):
            yield kind, [rowid, *values[1:]] if kind == "outbox" else values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    while data[at] & 0x80:
        number, at = number << 7 | data[at] & 0x7F, at + 1
    return number << 7 | data[at], at + 1
