"""The copies of the store that a server keeps by itself, and how long any copy stays."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from stakes.store import checking
from stakes.store.database import BACKUPS, FILE, Database, StoreError, failing_as

MOST = 5
"""How many daily backups are kept."""
DAYS = 30
"""How long any copy is kept."""
_SCRATCH = "stakes.scratch-"


def roll(database: Database) -> None:
    """Bring today's backup up to date, if anything has changed, and let old copies go."""
    with failing_as("no_backup", "No backup was made"):
        last = next(sound(database), None)
        try:
            if not (last and _is_current(last, database)):
                last = _make_backup(database)
        finally:
            _expire(database, keeping=last)


def sound(database: Database) -> Iterator[Path]:
    """Yield the backups that pass every check, the newest first."""
    for backup in database.backups():
        with suppress(sqlite3.Error):
            if not checking.check(backup):
                yield backup


def restorable(database: Database) -> list[Path]:
    """Return every copy that is worth going back to, the newest first."""
    copies = [*database.backups(), *database.folder.glob("before-restore-*.sqlite3")]
    return sorted(copies, key=lambda copy: copy.stat().st_mtime, reverse=True)


def every_copy(database: Database) -> list[Path]:
    """Return all that could fill a gap, the newest first, with any that the operator has added."""
    folder = database.folder
    copies = [*folder.glob(f"{BACKUPS}/*.sqlite3"), *folder.glob("before-*.sqlite3")]
    return sorted(copies, key=lambda copy: copy.stat().st_mtime, reverse=True)


@contextmanager
def scratch(database: Database) -> Iterator[Path]:
    """Make a private folder on the store's own disk, for as long as the block lasts."""
    with (
        failing_as("no_room", f"Nothing has changed, since {database.folder} cannot be worked in"),
        TemporaryDirectory(prefix=_SCRATCH, dir=database.folder) as folder,
    ):
        yield Path(folder)


def clear_scratch(database: Database) -> None:
    """Remove what a crash left of a backup or a repair."""
    for folder in database.folder.glob(f"{_SCRATCH}*"):
        shutil.rmtree(folder, ignore_errors=True)
    for part in (database.folder / BACKUPS).glob("day-*.part*"):
        part.unlink()


def _is_current(backup: Path, database: Database) -> bool:
    with checking.opened(backup) as copy:
        return [checking.revision_of(copy)] == database.rows("SELECT * FROM revision")


def _make_backup(database: Database) -> Path:
    if losses := database.inspect(thoroughly=False).to_store:
        raise StoreError("damaged", f"No backup was made. {losses}")
    size = sum(file.stat().st_size for file in database.folder.glob(f"{FILE}*"))
    if shutil.disk_usage(database.folder).free < 2 * size:
        raise StoreError("no_backup", "No backup was made: the disk is nearly full.")
    backup = database.todays_backup()
    database.back_up(backup)
    return backup


def _expire(database: Database, keeping: Path | None) -> None:
    backups = database.backups()
    oldest = time.time() - DAYS * 86_400
    for copy in [*backups, *database.folder.glob("before-*.sqlite3*")]:
        if copy != keeping and (copy in backups[MOST:] or copy.stat().st_mtime < oldest):
            copy.unlink()
