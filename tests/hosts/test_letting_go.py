"""A table that is deleted or idle is freed at once, since a server seldom looks for cycles."""

import asyncio
import gc
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fuzzing import Fuzzed
from starlette.datastructures import QueryParams

from stakes.core.dependency_cache import DependencyCache
from stakes.core.refusal import Refusal
from stakes.service import rooms
from stakes.service.presenter import Presenter, PromptCache, SeatCache
from stakes.service.room import Room
from stakes.store.database import Database
from stakes.store.entries import StoredEntries
from stakes.store.writer import Writer
from stakes.table.index import Index
from stakes.table.log import Log
from stakes.table.table import Opening, Table
from stakes.web.hosting import memory
from stakes.web.live.cards import Cards
from stakes.web.live.parts import Parts, open_parts_in
from stakes.web.live.screen import Screen
from stakes.web.live.story import Story


async def played(held, game):
    play = Fuzzed(game, 1)
    book = getattr(play.state.rules, "rulebook", "")
    room, token = await held.open(Opening(game, "T", "GM", rulebook=book))
    await room.join("Red", room.invite())
    await room.move(token, {"move": "deadline", "seconds": 3_600})
    for attempt in play.steps(40):
        play.attempt(attempt)
        try:
            await room.move(token, attempt.body)
        except Refusal as refusal:
            refusal.__traceback__ = None
        with room.connections.opened(1, token):
            await Screen(room, 1, open_parts_in(QueryParams("menu=&cast="))).update()
            await room.view(2)
    return room, token


@pytest.mark.parametrize("game", ["sealed", "starflower", "personae", "rulebook"])
@pytest.mark.parametrize("how", ["deleted", "idle"])
def test_nothing_of_a_table_waits_for_the_collector(tmp_path, monkeypatch, game, how):
    async def let_go(database):
        held = rooms.Rooms(database, Writer(database), asyncio.Event())
        room, token = await played(held, game)
        gc.collect()
        gc.disable()
        if how == "deleted":
            await held.delete(room, token)
        else:
            monkeypatch.setattr(rooms, "IDLE_SECONDS", 0)
            await held._let_go_if_idle(room)
        del room
        await asyncio.sleep(0)
        return Counter(type(left).__name__ for left in gc.get_objects())

    before = Counter(type(thing).__name__ for thing in gc.get_objects())
    try:
        with closing(Database(tmp_path)) as database, ThreadPoolExecutor(1) as pool:
            left = pool.submit(asyncio.run, let_go(database)).result() - before
    finally:
        gc.enable()
    parts = (
        Room,
        Presenter,
        PromptCache,
        SeatCache,
        DependencyCache,
        Parts,
        Story,
        Cards,
        StoredEntries,
        Log,
        Index,
        Table,
    )
    assert {part: left[part.__name__] for part in parts if left[part.__name__]} == {}


def test_old_garbage_is_collected_once_the_server_is_quiet(monkeypatch):
    class Ring(list):
        pass

    async def leave_garbage():
        collecting = asyncio.create_task(memory.collect_the_old())
        await asyncio.sleep(0)
        ring = Ring(map(str, range(200_000)))
        ring.append(ring)
        left = weakref.ref(ring)
        del ring
        while left():
            await asyncio.sleep(0.01)
        collecting.cancel()
        return left()

    monkeypatch.setattr(memory, "_EVERY_SECONDS", 0.05)
    monkeypatch.setattr(memory, "_QUIET_SHARE", 1)
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(asyncio.run, asyncio.wait_for(leave_garbage(), 20)).result() is None
    finally:
        gc.enable()
