"""Tables in the store: making, listing, loading, exporting, importing and deleting them."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from random import SystemRandom
from typing import Any, NamedTuple

import msgspec

from stakes.core.game import Game
from stakes.core.refusal import Malformed, Refusal
from stakes.files import table_files
from stakes.games.catalogue import find_game
from stakes.store import snapshots
from stakes.store.database import Database, Statement, StoreError
from stakes.store.tokens import Holder, Tokens
from stakes.table.log import Entry, Snapshot
from stakes.table.opening import Opened
from stakes.table.story import passages
from stakes.table.table import Table, entry_decoder


class NoSuchTable(Refusal):
    def __init__(self, detail: str = "There is no such table on this server.") -> None:
        super().__init__("no_table", detail)


class Record(NamedTuple):
    id: str
    game: str
    name: str
    secret: str

    @classmethod
    def new(cls, game: str, name: str) -> "Record":
        return cls(secrets.token_hex(6), game, name, secrets.token_hex(16))

    def made(self) -> Statement:
        return "INSERT INTO tables (id, game, name, secret) VALUES (?, ?, ?, ?)", self

    def deleted(self) -> Statement:
        return "DELETE FROM tables WHERE id = ?", (self.id,)

    def waking(self, at: float | None) -> Statement:
        return "UPDATE tables SET wake_at = ? WHERE id = ?", (at, self.id)

    def adding(self, number: int, entry: Entry[Any]) -> Statement:
        written = msgspec.json.encode(entry).decode()
        return "INSERT INTO entries VALUES (?, ?, ?)", (self.id, number, written)


class Restored(NamedTuple):
    record: Record
    token: str
    """The GM's."""
    note: str
    """What was left out or held back, if anything."""


class Listed(NamedTuple):
    id: str
    game: str
    name: str
    entries: int
    played_at: float


def live(
    game: Game[Any], entries: Iterable[Entry[Any]] = (), snapshot: Snapshot[Any] | None = None
) -> Table[Any]:
    """With the real time, and the system's dice."""
    return Table(game, entries, time.time, SystemRandom(), snapshot)


def record(database: Database, table: str) -> Record:
    rows = database.rows("SELECT id, game, name, secret FROM tables WHERE id = ?", table)
    if not rows:
        raise NoSuchTable
    return Record(*rows[0])


def listing(database: Database) -> list[Listed]:
    """The latest played first. It reads no game's events, so a damaged table is listed too."""
    rows = database.rows(
        "SELECT id, game, name, number + 1, iif(json_valid(entry), json_extract(entry, '$.at'), 0)"
        " FROM tables JOIN entries ON table_id = id"
        " AND number = (SELECT max(number) FROM entries WHERE table_id = id) ORDER BY 5 DESC"
    )
    return [Listed(*row) for row in rows]


def waking_by(database: Database, time: float) -> list[str]:
    return [table for (table,) in database.rows("SELECT id FROM tables WHERE wake_at <= ?", time)]


def load(database: Database, kept: Record) -> Table[Any]:
    game = find_game(kept.game)
    snapshot = snapshots.load(database, kept.id, game)
    stored = _entries(database, kept)
    [(last,)] = database.rows("SELECT max(number) FROM entries WHERE table_id = ?", kept.id)
    if last != len(stored) - 1:
        raise ValueError("entries are missing")
    table = live(game, map(entry_decoder(game).decode, stored), snapshot)
    if len(table.log.entries) - (snapshot.before if snapshot else 0) > 2 * snapshots.EVERY:
        with suppress(StoreError):  # a full disk must not keep a table from being read
            database.commit(snapshots.save_statements(kept.id, table))
    return table


def export(database: Database, kept: Record) -> bytes:
    """Everything, as it is stored, so that it works even where the table will not open."""
    return table_files.write(kept.game, "whole", _entries(database, kept))


def restore(database: Database, data: bytes) -> Restored:
    """A new table from a file. It is stored whole or not at all."""
    file = table_files.read(data)
    if file.copy not in ("whole", "gm"):
        detail = "This is a player’s copy, with no secrets in it. Use the GM’s, or “stakes export”."
        raise Malformed(detail, "partial_file")
    table = _proved(file)
    kept, note = Record.new(file.game.name, table.name), ""
    if entry := table.imported(whole=file.copy == "whole"):
        table.log.append(entry)
        note = entry.events[0].tell(table.seats).text
    tokens = Tokens(kept.id)
    token, changes = tokens.issue(Holder(table.log.knowledge.public.gm.id))
    entries = (kept.adding(number, entry) for number, entry in enumerate(table.log.entries))
    database.commit(
        [
            kept.made(),
            *entries,
            *tokens.statements(changes),
            *snapshots.save_statements(kept.id, table),
        ]
    )
    return Restored(kept, token, note)


def _proved(file: table_files.TableFile) -> Table[Any]:
    try:
        table = live(file.game, file.entries)
        if not isinstance(file.entries[0].events[0], Opened):
            raise ValueError("it does not start with the opening of a table")
        for seat in table.seats:
            table.view(seat)
        passages.passages(table.log, table.log.knowledge.public.gm, 0, len(file.entries))
    except Exception as error:  # a game's events trust each other, and can fail in any way
        detail = f"This table file is damaged: its story cannot be played through ({error!r})."
        raise Malformed(detail, "damaged_file") from error
    return table


def _entries(database: Database, kept: Record) -> list[bytes]:
    sql = "SELECT CAST(entry AS BLOB) FROM entries WHERE table_id = ? ORDER BY number"
    return [entry for (entry,) in database.rows(sql, kept.id)]
