"""The tables that are in memory."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from stakes.catalogue import find_game
from stakes.core.forms.house_rules import under
from stakes.core.game import Game
from stakes.core.refusal import Refusal, TooLarge
from stakes.core.text.words import quoted
from stakes.service.room import OutOfPlay, Room
from stakes.store import lost_seats, outbox, tables, transfer
from stakes.store.database import Database, StoreError
from stakes.store.entries import Damaged, StoredEntries
from stakes.store.hosts import OPERATOR
from stakes.store.outbox import Target
from stakes.store.tables import TableRecord
from stakes.store.tokens import Tokens
from stakes.store.writer import Writer
from stakes.table.entry import Entry
from stakes.table.table import Opening

logger = logging.getLogger("stakes")

TABLES_A_HOST = 30
IDLE_SECONDS = 600.0
SWEEP_SECONDS = 15.0
_EVERY_TABLE = "*"


class Rooms:
    def __init__(self, database: Database, writer: Writer, posted: asyncio.Event) -> None:
        self._database = database
        self._writer = writer
        self._posted = posted
        self._rooms: dict[str, Room] = {}
        self._loading: dict[str, asyncio.Task[Room]] = {}
        self._counting = asyncio.Lock()
        self._broken: set[str] = set()
        self._out_of_play_ids: set[str] = set()

    async def open(self, opening: Opening, host: str = OPERATOR) -> tuple[Room, str]:
        """Return a new table, and its GM's token."""
        room = self._new(find_game(opening.game), opening.name, host)
        token = await self._open(room, await asyncio.to_thread(room.table.open, opening), host)
        self._rooms[room.id] = room
        logger.info("Table %s is opened, for %s.", room.id, room.table.game.name)
        return room, token

    async def open_practice(self, game: Game[Any], rulebook: str, host: str) -> tuple[Room, str]:
        """Return a new table of bots, and the learner's token."""
        rules = await asyncio.to_thread(under, game.start.rules, rulebook)
        name = f"Practice: {game.cover(rules).title}"
        room = self._new(game, name, host)
        await self._open(room, room.table.open_practice(name, rules), host)
        self._rooms[room.id] = room
        return room, await room.join("Newcomer", room.invite())

    async def get(self, id: str) -> Room:
        self._require_in_play(id)
        if (room := self._rooms.get(id)) is None:
            if id not in self._loading:
                self._loading[id] = asyncio.create_task(self._load_in_thread(id))
            room = await asyncio.shield(self._loading[id])
        room.used_at = time.monotonic()
        return room

    async def keep(self) -> None:
        """Load the tables at which something falls due, and let idle ones go, for ever."""
        while True:
            with suppress(StoreError):
                soon = time.time() + 2 * SWEEP_SECONDS
                for id in await asyncio.to_thread(tables.waking_by, self._database, soon):
                    if id not in self._rooms and id not in self._broken:
                        with suppress(Refusal):
                            await self.get(id)
            for room in list(self._rooms.values()):
                with suppress(Refusal):
                    await self._let_go_if_idle(room)
            await asyncio.sleep(SWEEP_SECONDS)

    def gave_up(self, target: Target, address: str, trouble: str) -> None:
        if room := self._rooms.get(target.table):
            room.addresses.give_up(target, address, trouble)
            room.connections.wake()

    async def _let_go_if_idle(self, room: Room) -> None:
        moment = time.monotonic() - IDLE_SECONDS
        if room.idle_since(moment):
            entries = len(room.table.log.entries)
            await room.note_when_to_wake()
            if room.idle_since(moment) and len(room.table.log.entries) == entries:
                room.stop_alarm()
                self._rooms.pop(room.id, None)

    async def _load_in_thread(self, id: str) -> Room:
        try:
            room = self._rooms[id] = await asyncio.to_thread(self._load, id)
            room.set_alarm()
            return room
        finally:
            del self._loading[id]

    async def delete(self, room: Room, token: str) -> None:
        await room.delete(token)
        self._rooms.pop(room.id, None)
        logger.info("Table %s is deleted.", room.id)
        await asyncio.to_thread(transfer.erase, self._database, room.id)

    async def discard(self, id: str) -> None:
        """Delete a table without opening it, which may be impossible."""
        async with self._out_of_play(id):
            record = await asyncio.to_thread(tables.record, self._database, id)
            await self._writer.write(record.hide_sql())
        logger.info("Table %s is deleted.", id)
        await asyncio.to_thread(transfer.erase, self._database, id)

    @asynccontextmanager
    async def all_out_of_play(self) -> AsyncIterator[None]:
        """Close every table, so that the store can be replaced. Their pages come back unasked."""
        async with self._out_of_play(_EVERY_TABLE):
            for id in [*self._loading, *self._rooms]:
                await self._close(id)
            yield
            self._broken.clear()

    @asynccontextmanager
    async def _out_of_play(self, id: str) -> AsyncIterator[None]:
        self._require_in_play(id)
        self._out_of_play_ids.add(id)
        try:
            await self._close(id)
            yield
        finally:
            self._out_of_play_ids.remove(id)

    async def _close(self, id: str) -> None:
        if loading := self._loading.get(id):
            await asyncio.wait([loading])
        if room := self._rooms.pop(id, None):
            await room.close()

    def _require_in_play(self, id: str) -> None:
        if self._out_of_play_ids & {id, _EVERY_TABLE}:
            raise OutOfPlay

    async def _open(self, room: Room, opening: Entry[Any], host: str) -> str:
        if host == OPERATOR:
            return await room.open(opening)
        async with self._counting:
            if await asyncio.to_thread(tables.opened_by, self._database, host) >= TABLES_A_HOST:
                raise TooLarge(f"A host can have {TABLES_A_HOST} tables here. Delete one first.")
            return await room.open(opening)

    def _new(self, game: Game[Any], name: str, host: str) -> Room:
        record = TableRecord.new(game.name, name, host)
        table = tables.live(game, StoredEntries(self._database, record.id, game))
        return Room(record, table, Tokens(record.id), {}, self._writer, self._posted)

    def _load(self, id: str) -> Room:
        record = tables.record(self._database, id)
        try:
            table = tables.load(self._database, record)
        except Exception as error:
            if id not in self._broken:
                logger.error("Table %s cannot be opened: %r", id, error)
            self._broken.add(id)
            cause = (error if isinstance(error, Refusal) else Damaged("log")).detail
            detail = (
                f"The table {quoted(record.name)} cannot be opened, but its data is kept. {cause}"
            )
            raise StoreError("unreadable", detail) from error
        lost_seats.forget(self._database, id, table)
        tokens, addresses = Tokens.load(self._database, id), outbox.addresses(self._database, id)
        return Room(record, table, tokens, addresses, self._writer, self._posted)
