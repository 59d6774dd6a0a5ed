"""What a server does for its store unasked, and what its operator may ask for."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import TypeVar

from stakes import workers
from stakes.service.rooms import Rooms
from stakes.store import transfer
from stakes.store.checking import Damage
from stakes.store.database import CURE, Database, StoreError
from stakes.store.recovery import backups, repair
from stakes.store.recovery.repair import RepairReport

T = TypeVar("T")
logger = logging.getLogger("stakes")

_QUIET_SECONDS = 1.0
_FIRST_BACKUPS = (3, 300)
"""Seconds to wait before each of the first backups."""
_BETWEEN_BACKUPS = 1_800


class Upkeep:
    def __init__(self, database: Database, rooms: Rooms) -> None:
        self._last_damage = database.damage
        self.backup_trouble = ""
        self.one_at_a_time = asyncio.Lock()
        """The lock held by whatever works on the store's file as a whole."""
        self._database, self._rooms = database, rooms
        backups.clear_scratch(database)
        if self.damage:
            logger.error("%s %s", self.damage.to_store or "A table is damaged.", CURE)

    @property
    def damage(self) -> Damage:
        """What the latest check found."""
        return self._database.damage if self._database.damage.to_store else self._last_damage

    async def checkpoint_when_quiet(self) -> None:
        """Keep the store's one file whole, for anyone who copies only that. It runs for ever."""
        last_changes = None
        while True:
            changes = await asyncio.to_thread(self._database.changes)
            if changes == last_changes:
                await asyncio.to_thread(self._database.checkpoint)
            last_changes = changes
            await asyncio.sleep(_QUIET_SECONDS)

    async def back_up_regularly(self) -> None:
        for wait in chain(_FIRST_BACKUPS, repeat(_BETWEEN_BACKUPS)):
            await asyncio.sleep(wait)
            async with self.one_at_a_time:
                await asyncio.to_thread(self.back_up)

    def back_up(self) -> None:
        try:
            backups.roll(self._database)
            self.backup_trouble = ""
        except StoreError as error:
            logger.warning("%s", error)
            if error.code == "damaged":
                self._last_damage = self._database.inspect()
            self.backup_trouble = "" if self.damage else error.detail

    def finish(self) -> None:
        """Make the last backup of a server that has stopped, and say how the store is left."""
        self.back_up()
        if self.damage:
            logger.error("Stopped. %s %s", self.damage.to_store or "A table is damaged.", CURE)
        else:
            logger.info("Stopped. Every move is saved.")

    async def preview_repair(self, table: str | None) -> RepairReport:
        async with self.one_at_a_time:
            report = await asyncio.to_thread(repair.if_sound, self._database, table)
            return report or await asyncio.to_thread(repair.preview, self._database, table)

    async def repair(self, table: str | None) -> RepairReport:
        """Repair the store, or one table. If that is sound, nobody's play is disturbed."""
        async with self.one_at_a_time:
            report = await asyncio.to_thread(repair.if_sound, self._database, table)
            report = report or await self._replace(partial(repair.repair, self._database, table))
        logger.info("%s", " ".join(report.in_words()))
        return report

    async def restore(self, backup: Path) -> RepairReport:
        async with self.one_at_a_time:
            report = await self._replace(partial(repair.restore, self._database, backup))
        logger.info("A backup is restored. The store as it was is in %s", report.old_file)
        return report

    async def import_table(self, file: Path) -> transfer.Restored:
        """Restore a table's file in another process, as a large one would hold this for seconds."""

        def restore() -> transfer.Restored:
            with workers.processes(1) as process:
                return process.submit(transfer.restore_file, self._database.folder, file).result()

        async with self.one_at_a_time:
            return await asyncio.to_thread(restore)

    async def discard(self, table: str) -> None:
        async with self.one_at_a_time:
            await self._rooms.discard(table)
            self._last_damage = self._last_damage._replace(
                to_tables=self._last_damage.to_tables - {table}
            )

    async def _replace(self, replace_store: Callable[[], T]) -> T:
        async with self._rooms.all_out_of_play():
            report = await asyncio.to_thread(replace_store)
        self._last_damage = self._database.damage
        return report
