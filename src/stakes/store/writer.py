"""Group commit: moves that arrive while the disk is busy share the next sync."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from stakes.store.database import Database, Statement

logger = logging.getLogger("stakes")
_Write = tuple[Sequence[Statement], asyncio.Future[None]]


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue: list[_Write] = []
        self._failing = False
        # Its own, so that no move waits for a thread behind a search or an export.
        self._thread = ThreadPoolExecutor(1, "writer")
        self._flushing: asyncio.Task[None] | None = None

    async def write(self, *statements: Statement) -> None:
        """Return once these are on disk, or raise if none of them is."""
        done = asyncio.get_running_loop().create_future()
        self._queue.append((statements, done))
        if self._flushing is None or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        await done

    async def _flush(self) -> None:
        while self._queue:
            batch, self._queue = self._queue, []
            await self._commit(batch)

    async def _commit(self, batch: list[_Write]) -> None:
        statements = [statement for queued, _ in batch for statement in queued]
        try:
            await asyncio.wrap_future(self._thread.submit(self._database.commit, statements))
        except Exception as error:
            if len(batch) == 1:
                if not self._failing:  # once, since the log may be on the same full disk
                    logger.error("%s", error)
                self._failing = True
                _, done = batch[0]
                if not done.cancelled():
                    done.set_exception(error)
                return
            for write in batch:  # so that one table's fault fails no other's move
                await self._commit([write])
        else:
            self._failing = False
            for _, done in batch:
                if not done.cancelled():
                    done.set_result(None)
