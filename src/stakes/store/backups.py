"""The copies of the store that a running server keeps by itself."""

import asyncio
import logging
import shutil
from datetime import date

from stakes.store.database import FILE, Database, StoreError

logger = logging.getLogger("stakes")

DAYS = 5
_EVERY_SECONDS = 1_800


async def keep(database: Database) -> None:
    while True:
        await asyncio.sleep(_EVERY_SECONDS)
        try:
            await asyncio.to_thread(roll, database, date.today())
        except (OSError, StoreError) as error:
            logger.warning("No backup was made. %s", error)


def roll(database: Database, today: date) -> None:
    """Bring today's copy up to date, if anything has changed, and let the oldest days go."""
    (folder := database.folder / "backups").mkdir(mode=0o700, exist_ok=True)
    store = [file.stat() for file in database.folder.glob(f"{FILE}*") if file.name[-4:] != "-shm"]
    latest = max((file.stat().st_mtime for file in folder.glob("day-*.sqlite3")), default=0)
    if max(each.st_mtime for each in store) < latest:
        return
    if shutil.disk_usage(folder).free < 2 * sum(each.st_size for each in store):
        raise StoreError("no_backup", "The disk is nearly full, and moves need the room.")
    database.back_up(folder / f"day-{today}.sqlite3")
    for old in sorted(folder.glob("day-*.sqlite3"))[:-DAYS]:
        old.unlink()
