"""Tables in the store: making, listing and loading them."""

import secrets
import time
from contextlib import suppress
from random import SystemRandom
from typing import Any, NamedTuple

import msgspec

from stakes.catalogue import find_game
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.core.text.names import match
from stakes.core.text.words import listed, quoted
from stakes.store import snapshots
from stakes.store.database import Database, Statement, StoreError
from stakes.store.entries import StoredEntries, count
from stakes.store.hosts import OPERATOR
from stakes.store.schema import INSERT_ENTRY, checksum
from stakes.table.entry import Entry
from stakes.table.log import Entries, Snapshot
from stakes.table.table import Table

_MOST_NAMED = 12


class NoSuchTable(Refusal):
    def __init__(self, detail: str = "There is no such table on this server.") -> None:
        super().__init__("no_table", detail)


class TableRecord(NamedTuple):
    id: str
    game: str
    name: str
    secret: str
    host: str = OPERATOR
    """Who opened it."""

    @classmethod
    def new(cls, game: str, name: str, host: str = OPERATOR) -> "TableRecord":
        return cls(secrets.token_hex(6), game, name, secrets.token_hex(16), host)

    def insert_sql(self) -> Statement:
        return "INSERT INTO tables (id, game, name, secret, host) VALUES (?, ?, ?, ?, ?)", self

    def rename_sql(self, name: str) -> Statement:
        return "UPDATE tables SET name = ? WHERE id = ?", (name, self.id)

    def publish_sql(self) -> Statement:
        return "UPDATE tables SET secret = ? WHERE id = ?", (self.secret, self.id)

    def hide_sql(self) -> Statement:
        """Return the statement that hides the table until it is erased, by blanking its secret."""
        return self._replace(secret="").publish_sql()

    def wake_at_sql(self, at: float | None) -> Statement:
        return "UPDATE tables SET wake_at = ? WHERE id = ?", (at, self.id)

    def insert_entry_sql(self, number: int, entry: Entry[Any]) -> Statement:
        written = msgspec.json.encode(entry)
        row = self.id, number, checksum(number, written), written.decode()
        return INSERT_ENTRY, row


class ListedTable(NamedTuple):
    id: str
    game: str
    name: str
    entries: int
    played_at: float
    host: str


def live(game: Game[Any], entries: Entries, snapshot: Snapshot[Any] | None = None) -> Table[Any]:
    """Return a table with the real time, and the system's dice."""
    return Table(game, entries, time.time, SystemRandom(), snapshot)


def record(database: Database, table: str) -> TableRecord:
    sql = "SELECT id, game, name, secret, host FROM tables WHERE id = ? AND secret != ''"
    rows = database.rows(sql, table)
    if not rows:
        raise NoSuchTable
    return TableRecord(*rows[0])


def records(database: Database) -> list[TableRecord]:
    sql = "SELECT id, game, name, secret, host FROM tables WHERE secret != '' ORDER BY name"
    return [TableRecord(*row) for row in database.rows(sql)]


def named(database: Database, name: str) -> TableRecord:
    """Return the one table that has this id or name."""
    all_tables = listing(database)
    matches = [table for table in all_tables if table.id == name]
    matches = matches or [table for table in all_tables if match(name, [table.name])]
    if len(matches) != 1:
        trouble = "Several tables are" if matches else "No table is"
        among = [
            f"{table.id} ({quoted(table.name)})" for table in (matches or all_tables)[:_MOST_NAMED]
        ]
        choice = f" Give an id. From the latest played: {listed(among)}." if among else ""
        raise NoSuchTable(f"{trouble} called {quoted(name)}.{choice}")
    return record(database, matches[0].id)


def listing(database: Database) -> list[ListedTable]:
    """Return every table, the latest played first.

    It reads no game's events, so a damaged table is listed too.
    """
    rows = database.rows(
        "SELECT id, game, name, number + 1, iif(json_valid(entry), json_extract(entry, '$.at'), 0)"
        ", host FROM tables JOIN entries ON table_id = id AND secret != ''"
        " AND number = (SELECT max(number) FROM entries WHERE table_id = id) ORDER BY 5 DESC"
    )
    return [ListedTable(*row) for row in rows]


def opened_by(database: Database, host: str) -> int:
    sql = "SELECT count(*) FROM tables WHERE host = ? AND secret != ''"
    return int(database.rows(sql, host)[0][0])


def waking_by(database: Database, time: float) -> list[str]:
    return [table for (table,) in database.rows("SELECT id FROM tables WHERE wake_at <= ?", time)]


def load(database: Database, table_record: TableRecord) -> Table[Any]:
    game = find_game(table_record.game)
    snapshot = snapshots.load(database, table_record.id, game)
    stored = StoredEntries(database, table_record.id, game, count(database, table_record.id))
    folded = snapshot.index.count if snapshot else 0
    if folded > len(stored):  # the log has lost its end, and only the log is the truth
        snapshot, folded = None, 0
    table = live(game, stored, snapshot)
    if len(stored) - folded > snapshots.EVERY:
        with suppress(StoreError):  # a full disk must not keep a table from being read
            database.commit(snapshots.save_sql(table_record.id, game, table.log.snapshot()))
    return table
