"""Finds damage in a store's file, or in a copy of one, of any format."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from stakes.files import pictures
from stakes.store import schema

Row = Sequence[Any]
UNREADABLE = "The store’s file is damaged."
_ZEROED = "\0" * 64
"""The sign of a zeroed page. SQLite does not notice when the last page of a long text is zeroed."""
_DAMAGE_ERRORS = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_ERROR")
_TABLES_WITH_GAPS = (
    "SELECT id FROM tables LEFT JOIN entries ON table_id = id WHERE secret != ''"
    " GROUP BY id HAVING count(number) != coalesce(max(number), 0) + 1"
)


class Damage(NamedTuple):
    to_store: str = ""
    """The damage in words, if it is more than some tables' entries or pictures."""
    to_tables: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return any(self)


class Revision(NamedTuple):
    number: int
    store: str


def check(file: Path) -> Damage:
    """Read the whole file, and return what is wrong with it."""
    with ignoring_damage(), opened(file) as store:
        store.execute("BEGIN")
        is_intact = store.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        if is_intact and all(reads_whole(store, kind) for kind in schema.SMALL):
            tables = {table for (table,) in store.execute(_TABLES_WITH_GAPS)}
            for kind in ("entries", "pictures"):
                tables |= {row[0] for row in rows_of(store, kind) if not is_whole(kind, row)}
            return Damage(to_tables=frozenset(tables))
    return Damage(UNREADABLE)


def is_whole(kind: str, row: Row) -> bool:
    """Return whether a row of that SQL table is as it was written, as far as can be told."""
    match kind, row:
        case "entries", [_, int(number), str(entry), int(checksum)]:
            return checksum == schema.checksum(number, entry.encode())
        case "entries", [_, int(), str(entry), *_]:
            return _is_json(entry)  # the first two formats had no checksums
        case "pictures", [_, str(picture), bytes(data)]:
            return pictures.is_whole(picture, data)
        case "entries" | "pictures", _:
            return False
    return not any(isinstance(value, str) and _ZEROED in value for value in row)


def reads_whole(store: sqlite3.Connection, kind: str) -> bool:
    with ignoring_damage():
        return format_of(store) > 0 and all(is_whole(kind, row) for row in rows_of(store, kind))
    return False


def rows_of(store: sqlite3.Connection, kind: str) -> Iterator[Row]:
    """Yield the rows of an SQL table, which a store of an earlier format may not have."""
    if store.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [kind]).fetchone():
        yield from store.execute(f"SELECT * FROM {kind}")


def revision_of(store: sqlite3.Connection) -> Revision | None:
    return next((Revision(*row) for row in rows_of(store, "revision")), None)


def format_of(store: sqlite3.Connection) -> int:
    return int(store.execute("PRAGMA user_version").fetchone()[0])


def opened(file: Path) -> closing[sqlite3.Connection]:
    """Open a file that must exist, and whose text may be damaged."""
    store = sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", timeout=20, uri=True)
    store.text_factory = lambda text: text.decode(errors="replace")
    return closing(store)


@contextmanager
def ignoring_damage() -> Iterator[None]:
    """Leave the block if SQLite meets damage. A full or locked disk is not that, and is raised."""
    try:
        with suppress(UnicodeError):  # from a message that quotes a damaged schema
            yield
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith(_DAMAGE_ERRORS):
            raise


def _is_json(text: str) -> bool:
    try:
        return bool(json.loads(text))
    except ValueError:
        return False
