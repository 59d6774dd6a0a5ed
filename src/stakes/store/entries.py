"""A table's entries, of which memory holds only the latest."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from stakes.core.game import Game
from stakes.store.database import CURE, Database, StoreError
from stakes.store.schema import checksum
from stakes.table.entry import Entry
from stakes.table.upgrading import entry_decoder

_TAIL = 160
"""How many of the latest entries stay in memory."""
_PAGE = 32
"""How many older entries are read at a time."""


class Damaged(StoreError):
    def __init__(self, part: str) -> None:
        super().__init__("unreadable", f"The table’s {part} is damaged. {CURE}")


def count(database: Database, table: str) -> int:
    sql = "SELECT coalesce(max(number) + 1, 0) FROM entries WHERE table_id = ?"
    return int(database.rows(sql, table)[0][0])


def amendments_after(database: Database, table: str, damaged: int) -> list[bytes]:
    """Return the sound entries after a damaged one that edit an earlier post or hide a page."""
    sql = (
        "SELECT number, CAST(entry AS BLOB), checksum FROM entries WHERE table_id = ?1"
        " AND number > ?2 AND iif(json_valid(entry), json_extract(entry, '$.amends') < ?2"
        " OR json_extract(entry, '$.events[0].event') IN ('page_taken_back/1', 'page_removed/1'),"
        " false)"
    )
    rows = database.rows(f"{sql} ORDER BY number", table, damaged)
    return [
        written
        for number, written, stored_checksum in rows
        if stored_checksum == checksum(number, written)
    ]


def checked(database: Database, table: str, first: int, end: int) -> Iterator[bytes]:
    """Yield entries as they are stored. Raise `Damaged` at the first that is missing or changed."""
    sql = (
        "SELECT number, CAST(entry AS BLOB), checksum FROM entries"
        " WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number"
    )
    rows = iter(database.rows(sql, table, first, end) if first < end else [])
    for number in range(first, end):
        stored_number, written, stored_checksum = next(rows, (None, b"", None))
        if stored_number != number or stored_checksum != checksum(number, written):
            raise Damaged(f"entry {number + 1}")
        yield written


class StoredEntries:
    """A table's entries. Each is appended only once it is on disk, so it can be read back."""

    def __init__(self, database: Database, table: str, game: Game[Any], count: int = 0) -> None:
        read = partial(_read, database, table, entry_decoder(game))
        self._count = count
        self._tail = deque(read(max(0, count - _TAIL), count), _TAIL)
        self._page = lru_cache(maxsize=4)(lambda page: read(page * _PAGE, (page + 1) * _PAGE))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> Entry[Any]:
        if number < 0:
            number += self._count
        if (place := number - self._count + len(self._tail)) >= 0:
            return self._tail[place]
        return self._page(number // _PAGE)[number % _PAGE]

    def __iter__(self) -> Iterator[Entry[Any]]:
        return map(self.__getitem__, range(self._count))

    def append(self, entry: Entry[Any]) -> None:
        self._tail.append(entry)
        self._count += 1


def _read(
    database: Database, table: str, decode: Callable[[bytes], Entry[Any]], first: int, end: int
) -> list[Entry[Any]]:
    try:
        return list(map(decode, checked(database, table, first, end)))
    except ValueError as error:
        raise Damaged("log") from error
