"""Whole tables in and out of the store: exporting, importing and deleting.

One transaction for a large table would keep every other from saving a move. So it is written and
erased in pieces, while its row has no secret. Such a row is no table to anyone.
"""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from stakes.core.refusal import Malformed
from stakes.files import table_files
from stakes.store import entries, pictures, snapshots
from stakes.store.database import Database, Statement, StoreError
from stakes.store.tables import TableRecord, live
from stakes.store.tokens import Holder, Tokens
from stakes.table.opening import Opened
from stakes.table.story import passages
from stakes.table.table import Table

_PIECE_BYTES, _PIECE_ENTRIES = 200_000, 200


class Restored(NamedTuple):
    record: TableRecord
    token: str
    """The GM's token."""
    note: str
    """What was left out or held back, if anything."""


def export(database: Database, record: TableRecord) -> Iterator[bytes]:
    """Return a whole table's file, in pieces.

    Entries go as they are stored, so it works even where the game is not installed.
    """
    lines = list(entries.checked(database, record.id, 0, entries.count(database, record.id)))
    if pictures.damaged(database, record.id):
        raise entries.Damaged("album of pictures")
    album = pictures.load(database, record.id, pictures.ids(database, record.id))
    return table_files.pieces(record.game, "whole", lines, album)


def restore(database: Database, data: bytes) -> Restored:
    """Make a new table from a file. It appears whole or not at all."""
    if data.startswith(b"SQLite format 3"):
        raise Malformed("This is a backup of every table. Use “Go back to a backup” for it.")
    file = table_files.read(data)
    if file.copy not in ("whole", "gm"):
        detail = "This is a player’s copy, with no secrets in it. Use the GM’s, or “stakes export”."
        raise Malformed(detail, "partial_file")
    table = _validated(file)
    record = TableRecord.new(file.game.name, table.name)
    note = ""
    if imported := table.imported(whole=file.copy == "whole"):
        table.log.append(imported)
        note = imported.events[0].tell(table.seats).text
    tokens = Tokens(record.id)
    token, changes = tokens.issue(Holder(table.log.knowledge.public.gm.id))
    snapshot = snapshots.save_sql(record.id, table.game, table.log.snapshot())
    try:
        piece, size = [record._replace(secret="").insert_sql()], 0
        for number, entry in enumerate(table.log.entries):
            sql, row = record.insert_entry_sql(number, entry)
            piece.append((sql, row))
            size += len(str(row[-1]))
            if size > _PIECE_BYTES:
                _commit_and_give_way(database, piece)
                piece, size = [], 0
        for picture in file.pictures.items():
            _commit_and_give_way(database, [*piece, pictures.insert_sql(record.id, *picture)])
            piece = []
        database.commit([*piece, *tokens.update_sql(changes), *snapshot, record.publish_sql()])
    except StoreError:
        with suppress(StoreError):
            erase(database, record.id)
        raise
    return Restored(record, token, note)


def restore_file(folder: Path, file: Path) -> Restored:
    """Restore a table's file beside the server that holds this data folder."""
    with closing(Database(folder)) as database:
        return restore(database, file.read_bytes())


def erase(database: Database, table: str) -> None:
    """Erase a table that is hidden already."""
    for first in range(entries.count(database, table) - _PIECE_ENTRIES, 0, -_PIECE_ENTRIES):
        piece = "DELETE FROM entries WHERE table_id = ? AND number >= ?", (table, first)
        _commit_and_give_way(database, [piece])
    for picture in pictures.ids(database, table):
        _commit_and_give_way(database, [pictures.delete_sql(table, picture)])
    database.commit([("DELETE FROM tables WHERE id = ?", (table,))])
    database.checkpoint()  # or the write-ahead log would keep what was deleted


def erase_hidden(database: Database) -> None:
    """Erase the tables that a crash left half imported, or half deleted."""
    with suppress(StoreError):
        for (table,) in database.rows("SELECT id FROM tables WHERE secret = ''"):
            erase(database, table)


def _commit_and_give_way(database: Database, statements: list[Statement]) -> None:
    began = time.monotonic()
    database.commit(statements)
    time.sleep(2 * (time.monotonic() - began))


def _validated(file: table_files.TableFile) -> Table[Any]:
    try:
        table = live(file.game, [*file.entries])
        if not isinstance(file.entries[0].events[0], Opened):
            raise ValueError("it does not start with the opening of a table")
        seen = map(table.log.index.pictures_for, table.seats.values())
        if set().union(*seen) - file.pictures.keys():
            raise ValueError("a picture is missing")
        for seat in table.seats:
            table.view(seat)
        passages.passages(table.log, table.log.knowledge.public.gm, 0, len(file.entries))
    except Exception as error:  # a game's events trust each other, and can fail in any way
        detail = f"This table file is damaged: its story cannot be played through ({error!r})."
        raise Malformed(detail, "damaged_file") from error
    return table
