"""A table's entries, of which memory holds only the latest."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from stakes.core.game import Game
from stakes.store.database import Database, StoreError
from stakes.table.entry import Entry
from stakes.table.table import entry_decoder

_TAIL, _PAGE = 160, 32


class StoredEntries:
    """An entry is appended only once it is on disk, so it can be let go and read back."""

    def __init__(self, database: Database, table: str, game: Game[Any], count: int = 0) -> None:
        self._database, self._table, self._count = database, table, count
        self._decode = entry_decoder(game).decode
        self._tail = deque(self._read(max(0, count - _TAIL), count), _TAIL)
        self._page = lru_cache(maxsize=4)(lambda page: self._read(page * _PAGE, (page + 1) * _PAGE))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> Entry[Any]:
        number += self._count if number < 0 else 0
        if (place := number - self._count + len(self._tail)) >= 0:
            return self._tail[place]
        return self._page(number // _PAGE)[number % _PAGE]

    def __iter__(self) -> Iterator[Entry[Any]]:
        return map(self.__getitem__, range(self._count))

    def append(self, entry: Entry[Any]) -> None:
        self._tail.append(entry)
        self._count += 1

    def _read(self, first: int, end: int) -> list[Entry[Any]]:
        sql = (
            "SELECT CAST(entry AS BLOB) FROM entries"
            " WHERE table_id = ? AND number >= ? AND number < ? ORDER BY number"
        )
        rows = self._database.rows(sql, self._table, first, end) if first < end else []
        try:
            if len(rows) != end - first:
                raise ValueError("entries are missing")
            return [self._decode(entry) for (entry,) in rows]
        except ValueError as error:
            raise StoreError("unreadable", "Its log is damaged.") from error
