"""The SQLite file that holds every table."""

import sqlite3
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing, nullcontext, suppress
from pathlib import Path
from typing import Any

from stakes.core.refusal import Refusal
from stakes.store import schema

FILE = "stakes.sqlite3"
Statement = tuple[str, Sequence[object]]


class StoreError(Refusal):
    """The disk let us down. Nothing was changed."""


class Database:
    """A data folder. One server holds it at a time, and commands can work beside that one."""

    def __init__(self, folder: Path, serving: bool = False) -> None:
        self.folder = folder
        self._writing = threading.Lock()
        with ExitStack() as held:
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if serving:
                    held.enter_context(closing(_claim(folder)))
                self._connection = held.enter_context(closing(self._connect()))
                self._prepare(serving)
            except (OSError, sqlite3.Error) as error:
                detail = f"Cannot keep tables in {folder}: {_cause(error)}."
                raise StoreError("store", detail) from error
            self._held = held.pop_all()

    def hold(self, advice: str) -> None:
        """Keep any server out until this is closed. If one is in, refuse with this advice."""
        self._held.enter_context(closing(_claim(self.folder, advice)))

    def commit(self, statements: Sequence[Statement]) -> None:
        """All or none of these are on disk when it returns."""
        try:
            with self._writing, self._connection:
                for sql, values in statements:
                    self._connection.execute(sql, values)
        except sqlite3.Error as error:
            detail = f"The server could not save that ({error}), so nothing has changed."
            raise StoreError("not_saved", detail) from error

    def scrub(self) -> None:
        """Empty the write-ahead log, which would keep what was deleted for a while yet."""
        with suppress(sqlite3.Error), self._writing:
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            with closing(self._connect()) as connection:
                return connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError("unreadable", f"The store cannot be read ({error}).") from error

    def back_up(self, file: Path) -> None:
        """One moment of the store, whatever is written meanwhile. The file appears whole."""
        part = file.with_name(f"{file.name}.part")
        try:
            part.unlink(missing_ok=True)
            part.touch(0o600)
            with closing(self._connect()) as source, closing(sqlite3.connect(part)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            part.replace(file)
        except (OSError, sqlite3.Error) as error:
            with suppress(OSError):
                part.unlink()
            raise StoreError("no_backup", f"Cannot back up to {file}: {_cause(error)}.") from error

    def close(self) -> None:
        with self._writing:
            self._held.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.folder / FILE, timeout=20, check_same_thread=False)

    def _prepare(self, serving: bool) -> None:
        (found,) = self._connection.execute("PRAGMA user_version").fetchone()
        if found > len(schema.STEPS):
            detail = (
                f"{self.folder / FILE} was written by a newer Stakes. Upgrade Stakes to open it."
            )
            raise StoreError("newer_store", detail)
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            # On macOS a plain sync leaves the data in the drive's cache.
            "PRAGMA secure_delete = ON; PRAGMA fullfsync = ON;"
        )
        if found < len(schema.STEPS):
            # An older server must not have the format changed under it.
            with nullcontext() if serving else closing(_claim(self.folder)):
                self._migrate(found)

    def _migrate(self, found: int) -> None:
        if found:
            self.back_up(self.folder / f"before-upgrade-{found}.sqlite3")
        for version, step in enumerate(schema.STEPS[found:], found + 1):
            self._connection.executescript(
                f"BEGIN; {step}; PRAGMA user_version = {version}; COMMIT"
            )


def _cause(error: Exception) -> object:
    return error.strerror if isinstance(error, OSError) else error


def _claim(
    folder: Path, advice: str = "Stop it, or choose another with --data."
) -> sqlite3.Connection:
    """SQLite's own lock works on every system, and goes when its process does."""
    claim = sqlite3.connect(folder / "stakes.lock", timeout=1, check_same_thread=False)
    try:
        claim.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        claim.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        detail = f"Another Stakes server is using {folder}. {advice}"
        raise StoreError("store_in_use", detail) from error
    return claim
