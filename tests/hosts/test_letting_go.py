"""A table that is deleted or idle is freed at once, since a server seldom looks for cycles."""

import asyncio
import gc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fuzzing import Fuzzed
from starlette.datastructures import QueryParams

from stakes.core.refusal import Refusal
from stakes.service import rooms
from stakes.store.database import Database
from stakes.store.writer import Writer
from stakes.table.table import Opening
from stakes.web.live.parts import open_parts_in
from stakes.web.live.screen import Screen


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
        "Room Presenter Parts Story PromptCache Memory Cards StoredEntries Known Log Table Index"
    )
    assert {name: left[name] for name in parts.split() if left[name]} == {}
