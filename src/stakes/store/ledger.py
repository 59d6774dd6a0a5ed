"""A small second file that says what the store should hold.

It has the store's schema and is given the same statements, but keeps only the last entry of each
table and none of its pictures' data. It is written after the store and never synced, so it can be
behind. If it is ahead, the store has lost something.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from stakes.core.text.words import count, listed, quoted
from stakes.store import checking, schema
from stakes.store.checking import Revision

Statement = tuple[str, Sequence[object]]
FILE = "stakes.ledger"
_MOST_NAMED = 5
_SLIMMING_TRIGGERS = """
    CREATE TRIGGER last_only BEFORE INSERT ON entries
        BEGIN DELETE FROM entries WHERE table_id = new.table_id; END;
    CREATE TRIGGER no_snapshots BEFORE INSERT ON snapshots BEGIN SELECT RAISE(IGNORE); END;
    CREATE TRIGGER no_data BEFORE INSERT ON pictures WHEN length(new.data) BEGIN
        INSERT INTO pictures VALUES (new.table_id, new.id, x''); SELECT RAISE(IGNORE);
    END
"""
# With a plain JOIN, SQLite would read every entry of every table.
_LAST_ENTRIES = (
    "{0}.tables CROSS JOIN {0}.entries ON table_id = id"
    " AND number = (SELECT max(number) FROM {0}.entries WHERE table_id = id)"
)


class Ledger:
    def __init__(self, store: Path, afresh: bool) -> None:
        self._store = store
        file = store.with_name(FILE)
        if afresh or not is_usable(file):
            forget(store.parent)
            file.touch(0o600)
        self._connection = sqlite3.connect(file, timeout=1, check_same_thread=False)
        with suppress(sqlite3.Error):
            self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            )
            if not checking.format_of(self._connection):
                self._create()

    def follow(self, revision: int, statements: Sequence[Statement]) -> None:
        """Repeat a commit that the store has made. That stands, whatever goes wrong here."""
        with suppress(sqlite3.Error):
            with self._connection as ledger:
                advance = "UPDATE revision SET number = ?1 WHERE number = ?1 - 1"
                if in_step := ledger.execute(advance, [revision]).rowcount:
                    for sql, values in _without_earlier_entries(statements):
                        ledger.execute(sql, values)
            if not in_step and (checking.revision_of(ledger) or (-1,))[0] < revision:
                self._copy_store()

    def close(self) -> None:
        self._connection.close()

    def _create(self) -> None:
        self._connection.create_function("checksum", 2, schema.checksum)
        steps = ";".join(
            [*schema.STEPS, _SLIMMING_TRIGGERS, f"PRAGMA user_version = {len(schema.STEPS)}"]
        )
        self._connection.executescript(f"BEGIN; {steps}; UPDATE revision SET number = -1; COMMIT")
        self._copy_store()

    def _copy_store(self) -> None:
        ledger = self._connection
        ledger.execute("ATTACH ? AS store", [str(self._store)])
        try:
            with ledger:
                for kind in ("revision", *schema.SMALL):
                    ledger.execute(f"DELETE FROM main.{kind}")
                    ledger.execute(f"INSERT INTO main.{kind} SELECT * FROM store.{kind}")
                ledger.execute("INSERT INTO pictures SELECT table_id, id, x'' FROM store.pictures")
                last = _LAST_ENTRIES.format("store")
                ledger.execute(f"INSERT INTO entries SELECT entries.* FROM {last}")
        finally:
            ledger.execute("DETACH store")


def _without_earlier_entries(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Leave out each entry that the next statement would replace, as in a large import."""
    for (sql, values), (next_sql, next_values) in pairwise([*statements, ("", ())]):
        if not (sql == next_sql == schema.INSERT_ENTRY and values[0] == next_values[0]):
            yield sql, values


def is_usable(file: Path) -> bool:
    """Return whether this is a sound ledger of today's format."""
    with suppress(sqlite3.Error, UnicodeError), checking.opened(file) as ledger:
        return (
            checking.format_of(ledger) == len(schema.STEPS)
            and ledger.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
            and all(checking.reads_whole(ledger, kind) for kind in (*schema.SMALL, "entries"))
        )
    return False


def forget(folder: Path) -> None:
    for file in folder.glob(f"{FILE}*"):
        file.unlink()


def losses(store: Path, witness: Path) -> str:
    """Return, in words, what the store lacks if it is behind its ledger or a backup."""
    # The witness is read first, since a server may be moving both on.
    was, lengths_before = _lengths(witness)
    now, lengths_now = _lengths(store)
    if not (was and now and was.store == now.store and now.number <= was.number):
        return ""
    shorter = [
        f"{quoted(name)} has {left:,} of its {count(length, 'entry', 'entries')}"
        for (table, name), length in lengths_before.items()
        if (left := lengths_now.get((table, name), 0)) < length
    ]
    if not shorter and now.number == was.number:
        return ""
    if (unnamed := len(shorter) - _MOST_NAMED) > 0:
        shorter[_MOST_NAMED:] = [f"{unnamed} more are short"]
    return f"The store has gone backwards: {listed(shorter) or 'it lacks its latest changes'}."


def _lengths(file: Path) -> tuple[Revision | None, dict[tuple[str, str], int]]:
    sql = f"SELECT id, name, number + 1 FROM {_LAST_ENTRIES.format('main')} WHERE secret != ''"
    with checking.opened(file) as store:
        store.execute("BEGIN")
        if revision := checking.revision_of(store):
            return revision, {(table, name): length for table, name, length in store.execute(sql)}
    return None, {}
