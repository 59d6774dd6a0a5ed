"""The SQLite file that holds every table."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from datetime import date
from pathlib import Path
from typing import Any

from stakes.core.refusal import Refusal
from stakes.store import checking, ledger, schema
from stakes.store.checking import Damage

FILE, LOCK_FILE, KEY_FILE = "stakes.sqlite3", "stakes.lock", "operator.key"
PUSH_KEY_FILE, ADDRESS_FILE, SHARING_FILE = "push.key", "address", "sharing"
BACKUPS = "backups"
KEPT_LOG = "-kept-wal"
"""After a damaged store's name: a copy of its write-ahead log, as it was found."""
CURE = "Whoever runs the server can mend it, on the operator’s page or with “stakes repair”."
Statement = ledger.Statement
_SWAPPED = "The store’s file was removed or replaced while Stakes was running."
_OWN_FILES = (
    f"{FILE}*",
    f"{ledger.FILE}*",
    LOCK_FILE,
    KEY_FILE,
    PUSH_KEY_FILE,
    ADDRESS_FILE,
    SHARING_FILE,
    "before-*.sqlite3*",
)


class StoreError(Refusal):
    """A failure of the disk or the store, by which nothing was changed."""


class Database:
    """A data folder. One server holds it at a time, and commands can work beside that one.

    A store that is damaged still opens, so that it can be repaired, but refuses all other use.
    """

    def __init__(self, folder: Path, serving: bool = False) -> None:
        self.folder, self.file = folder, folder / FILE
        self.damage = Damage()
        """The damage that was found on opening. Only a server looks at everything."""
        self._write_lock = threading.RLock()
        self._readers = 0
        self._readers_changed = threading.Condition()
        self._claimed = serving
        self._connection: sqlite3.Connection | None = None
        self._files = ExitStack()
        self._identity = (0, 0)
        """The device and inode of the file that is open."""
        self._revision = 0
        """The number of this process's latest commit."""
        with failing_as("store", f"Cannot keep tables in {folder}"), ExitStack() as held:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _make_private(folder)
            if serving:
                held.enter_context(closing(_claim(folder)))
            held.enter_context(self._files)
            self._open()
            self._held = held.pop_all()

    def hold(self, advice: str) -> None:
        """Keep any server out until this is closed. If one is in, refuse with this advice."""
        self._held.enter_context(closing(_claim(self.folder, advice)))
        self._claimed = True

    def commit(self, statements: Sequence[Statement]) -> None:
        """Put all of these on disk, or none."""
        with self._write_lock:
            self._shut_if_swapped()
            try:
                with self._require_connection() as store:
                    for sql, values in statements:
                        store.execute(sql, values)
                    advance = "UPDATE revision SET number = number + 1 RETURNING number"
                    [(revision,)] = store.execute(advance)
                    if revision <= self._revision:
                        store.rollback()
            except sqlite3.Error as error:
                detail = f"The server could not save that ({error}), so nothing has changed."
                raise StoreError("not_saved", detail) from error
            if revision <= self._revision:
                self.shut(_SWAPPED)
                self._require_connection()
            self._revision = revision
            self._ledger.follow(revision, statements)

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            with self._reading() as store:
                return store.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError("unreadable", f"The store cannot be read ({error}). {CURE}") from error

    def changes(self) -> int:
        """Return a number that moves whenever this process writes."""
        with self._write_lock:
            return self._connection.total_changes if self._connection else 0

    def checkpoint(self) -> None:
        """Empty the write-ahead logs into their files, unless someone is using them just now."""
        with suppress(StoreError), self._write_lock:
            if self.rows("SELECT number FROM revision") < [(self._revision,)]:
                self.shut(_SWAPPED)
        for file in (self.file, self.folder / ledger.FILE):
            with (
                suppress(sqlite3.Error, StoreError),
                self._reading(),
                checking.opened(file) as connection,
            ):
                connection.executescript(
                    "PRAGMA busy_timeout = 0; PRAGMA fullfsync = ON;"
                    "PRAGMA wal_checkpoint(TRUNCATE);"
                )

    def inspect(self, thoroughly: bool = True) -> Damage:
        """Return what is wrong with the store. To be thorough, all of it is read."""
        self._shut_if_swapped()
        if not _has_data(self.file):
            traces = [self.folder / ledger.FILE, Path(f"{self.file}-wal"), *self.backups()]
            was_used = any(map(_has_data, traces))
            return Damage("The store’s file is missing or empty." if was_used else "")
        with checking.ignoring_damage():
            with checking.opened(self.file) as store:
                version = checking.format_of(store)
                if version == len(schema.STEPS) and checking.revision_of(store) is None:
                    return Damage(checking.UNREADABLE)
            if version > len(schema.STEPS):
                detail = f"{self.file} was written by a newer Stakes. Upgrade Stakes to open it."
                raise StoreError("newer_store", detail)
            damage = Damage()
            if version and (thoroughly or version < len(schema.STEPS)):
                damage = checking.check(self.file)
            return damage._replace(to_store=damage.to_store or self._losses(thoroughly))
        return Damage(checking.UNREADABLE)

    def shut(self, why: str) -> None:
        """Refuse all further use, once what the open connection still has is in a backup."""
        with self._write_lock, self._readers_changed:
            self._readers_changed.wait_for(lambda: not self._readers)
            if store := self._connection:
                with suppress(OSError, sqlite3.Error, StoreError):
                    store.execute("PRAGMA main.wal_checkpoint(TRUNCATE)")
                    _back_up(store, self.todays_backup(), self.folder / ledger.FILE)
                    if not [*self.folder.glob("stakes.*")]:  # the whole folder went
                        _copy(store, self.file)
            self._files.close()
            self._connection = None
            self.damage = Damage(why)

    def todays_backup(self) -> Path:
        for folder in (self.folder, self.folder / BACKUPS):  # either may have been deleted
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder / f"day-{date.today()}.sqlite3"

    def backups(self) -> list[Path]:
        """Return the daily copies, the newest first."""
        copies = (self.folder / BACKUPS).glob("day-*.sqlite3")
        return sorted(copies, key=lambda copy: copy.stat().st_mtime, reverse=True)

    def back_up(self, file: Path) -> None:
        """Copy one moment of the store. The file appears whole and sound, or not at all."""
        with failing_as("no_backup", f"Cannot back up to {file}"), self._reading() as store:
            _back_up(store, file)

    def copy_to(self, file: Path) -> None:
        """Copy one moment of the store, with any damage that it has."""
        with self._reading() as store:
            _copy(store, file)

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Make other threads' commits wait."""
        with self._write_lock:
            yield

    def replace_with(self, new: Path, old_name: Path) -> None:
        """Make another file the store, and give this one a new name."""
        with self._write_lock, self._readers_changed:
            self._readers_changed.wait_for(lambda: not self._readers)
            self._files.close()
            self._connection = None
            try:
                for ending in ("", "-wal", KEPT_LOG):
                    if (old := self.folder / f"{FILE}{ending}").exists():
                        old.touch()  # the time for which it is kept runs from now
                        old.rename(f"{old_name}{ending}")
                (self.folder / f"{FILE}-shm").unlink(missing_ok=True)
                new.replace(self.file)
                ledger.forget(self.folder)
            finally:
                self._open()

    def close(self) -> None:
        with self._write_lock:
            self._files.close()
            self._held.close()

    def _require_connection(self) -> sqlite3.Connection:
        if self._connection is None:
            raise StoreError("damaged", f"{self.damage.to_store or 'The store is shut.'} {CURE}")
        return self._connection

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        self._shut_if_swapped()
        with self._readers_changed:
            self._require_connection()
            self._readers += 1
        try:
            with closing(self._connect()) as store:
                yield store
        finally:
            with self._readers_changed:
                self._readers -= 1
                self._readers_changed.notify_all()

    def _shut_if_swapped(self) -> None:
        """Shut the store if its file is deleted or replaced, since SQLite would go on writing."""
        if self._connection and _identity(self.file) != self._identity:
            with self._write_lock:
                if self._connection and _identity(self.file) != self._identity:
                    self.shut(_SWAPPED)

    def _losses(self, thoroughly: bool) -> str:
        """Return, in words, what the store lacks of what its ledger or its newest backup has."""
        witnesses = [*filter(ledger.is_usable, [self.folder / ledger.FILE])]
        for backup in self.backups()[:1] if thoroughly else ():
            with checking.ignoring_damage():
                if ledger.losses(self.file, backup) and not checking.check(backup):
                    witnesses.append(backup)
        return next(filter(None, (ledger.losses(self.file, witness) for witness in witnesses)), "")

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.file.resolve().as_uri()}?mode=rw"  # so that none is made afresh
        return sqlite3.connect(address, timeout=20, check_same_thread=False, uri=True)

    def _open(self) -> None:
        log, kept = b"", Path(f"{self.file}{KEPT_LOG}")
        # Merely by looking, SQLite throws away all of a log that follows a bad block.
        with suppress(OSError):
            log = Path(f"{self.file}-wal").read_bytes()
        self.damage = self.inspect(thoroughly=self._claimed)
        if self.damage.to_store:
            if log and not _has_data(kept):
                with suppress(OSError):  # on a full disk the damage must still be told
                    kept.touch(0o600)
                    kept.write_bytes(log)
            return
        if self._claimed:
            kept.unlink(missing_ok=True)  # a store that was put in by hand goes on otherwise
        if not self.file.exists():
            self.file.touch(0o600)  # SQLite gives the write-ahead log the same permissions
        store = self._files.enter_context(closing(self._connect()))
        store.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            # On macOS a plain sync leaves the data in the drive's cache.
            "PRAGMA secure_delete = ON; PRAGMA fullfsync = ON;"
        )
        version = checking.format_of(store)
        is_old = version < len(schema.STEPS)
        if is_old:
            # An older server must not have the format changed under it.
            with nullcontext() if self._claimed else closing(_claim(self.folder)):
                self._migrate(store, version)
        self._ledger = ledger.Ledger(self.file, afresh=is_old or self._claimed)
        self._files.callback(self._ledger.close)
        self._connection = store
        self._identity = _identity(self.file)
        self._revision = store.execute("SELECT number FROM revision").fetchall()[0][0]

    def _migrate(self, store: sqlite3.Connection, old_version: int) -> None:
        if old_version:
            _copy(store, self.folder / f"before-upgrade-{old_version}.sqlite3")
        store.create_function("checksum", 2, schema.checksum)
        for version, step in enumerate(schema.STEPS[old_version:], old_version + 1):
            store.executescript(f"BEGIN; {step}; PRAGMA user_version = {version}; COMMIT")


@contextmanager
def failing_as(code: str, what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(code, f"{what}: {cause}.") from error


def _has_data(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _identity(file: Path) -> tuple[int, int]:
    with suppress(FileNotFoundError):
        status = file.stat()
        return status.st_dev, status.st_ino
    return 0, 0


def _back_up(store: sqlite3.Connection, file: Path, witness: Path | None = None) -> None:
    part = file.with_name(f"{file.name}.part")
    try:
        _copy(store, part)
        if checking.check(part) or (
            witness and ledger.is_usable(witness) and ledger.losses(part, witness)
        ):
            raise StoreError("damaged", f"No backup was made, since the store is damaged. {CURE}")
        part.replace(file)
    finally:
        part.unlink(missing_ok=True)


def _copy(store: sqlite3.Connection, file: Path) -> None:
    file.unlink(missing_ok=True)
    file.touch(0o600)
    with closing(sqlite3.connect(file)) as copy, file.open("r+b") as written:
        # One sync of a large copy would hold up every move's, so it is synced as it grows.
        try:
            store.executescript("BEGIN; PRAGMA schema_version")  # or a move would start it afresh
            store.backup(copy, pages=500, progress=lambda *_: os.fsync(written.fileno()))
        finally:
            store.rollback()
        with checking.ignoring_damage():
            copy.execute("PRAGMA journal_mode = DELETE")


def _make_private(folder: Path) -> None:
    """Close Stakes' own files to other users. The folder may hold other things, which are left."""
    for pattern in (*_OWN_FILES, BACKUPS, f"{BACKUPS}/day-*"):
        for file in folder.glob(pattern):
            with suppress(OSError):  # a memory stick has no permissions
                file.chmod(file.stat().st_mode & 0o700)


def is_served(folder: Path) -> bool:
    try:
        _claim(folder).close()
    except StoreError:
        return True
    return False


def _claim(
    folder: Path, advice: str = "Stop it, or choose another with --data."
) -> sqlite3.Connection:
    """Take the folder by SQLite's own lock, which works everywhere and goes with its process."""
    if not (file := folder / LOCK_FILE).exists():
        file.touch(0o600)
    claim = sqlite3.connect(file, timeout=1, check_same_thread=False)
    try:
        claim.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        claim.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        detail = f"Another Stakes server is using {folder}. {advice}"
        raise StoreError("store_in_use", detail) from error
    return claim
