"""Snapshots, and tables that leave memory."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zlib import crc32

import msgspec
import pytest
from fuzzing import Fuzzed

from stakes.files import table_files
from stakes.service import rooms
from stakes.store import snapshots, tables, transfer
from stakes.store.database import Database
from stakes.store.writer import Writer
from stakes.table.table import Opening
from stakes.testing.random_play import everything_seen


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path)) as opened:
        yield opened


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("game", ["personae", "sealed", "starflower"])
def test_a_snapshot_changes_nothing_whatever_is_undone_or_handed_over_later(database, game, seed):
    play = Fuzzed(game, seed)
    for _ in range(200):
        play.step()
    stored = map(msgspec.json.encode, play.log.entries)
    kept = transfer.restore(database, table_files.write(game, "whole", stored)).record
    assert snapshots.load(database, kept.id, play.game) is not None
    for entry in [*tables.load(database, kept).log.entries][len(play.log.entries) :]:
        play.log.append(entry)  # it holds the clocks, if any run
    taken, gm = len(play.log.entries), play.state.gm.id
    for _ in range(100 if seed else 0):
        play.step()
    for _ in range(100 if seed == 0 else 0):
        play.send(gm, {"move": "undo"})
    database.commit([kept.insert_entry_sql(*each) for each in enumerate(play.log.entries)][taken:])
    opened = tables.load(database, kept)
    for seat in play.table.seats:
        assert everything_seen(opened, seat) == everything_seen(play.table, seat)


@pytest.mark.parametrize(
    ("change", "scene"),
    [("code = code", 99), ("code = 'older'", 1), ("checksum = checksum + 1", 1)],
)
def test_a_snapshot_is_used_only_if_this_code_made_it_and_it_is_whole(database, change, scene):
    stored = map(msgspec.json.encode, Fuzzed("sealed", 0).log.entries)
    kept = transfer.restore(database, table_files.write("sealed", "whole", stored)).record
    [(written,)] = database.rows("SELECT snapshot FROM snapshots")
    telltale = written.replace(b'"scene":1', b'"scene":99')
    database.commit(
        [("UPDATE snapshots SET snapshot = ?, checksum = ?", (telltale, crc32(telltale)))]
    )
    database.commit([(f"UPDATE snapshots SET {change}", ())])
    assert tables.load(database, kept).view(1).scene == scene


def test_an_idle_table_leaves_memory_and_comes_back_for_its_deadline(database, monkeypatch):
    monkeypatch.setattr(rooms, "IDLE_SECONDS", 0.05)
    monkeypatch.setattr(rooms, "SWEEP_SECONDS", 0.02)

    async def until(found):
        async with asyncio.timeout(30):
            while not found():
                await asyncio.sleep(0.01)

    async def play():
        held = rooms.Rooms(database, Writer(database), asyncio.Event())
        watched, _ = await held.open(Opening("sealed", "T", "GM"))
        timed, gm = await held.open(Opening("sealed", "T", "GM"))
        await timed.move(gm, {"move": "deadline", "seconds": 2})
        await timed.move(gm, {"move": "conflict", "text": "Who?"})
        with watched.connections.opened(1, gm):
            keeping = asyncio.create_task(held.keep())
            await until(lambda: list(held._rooms) == [watched.id])
            await until(lambda: tables.listing(database)[0].entries == 4)
        await until(lambda: not held._rooms)
        keeping.cancel()
        return timed, await held.get(timed.id)

    with ThreadPoolExecutor(1) as pool:  # the browser tests keep a loop running in this thread
        before, after = pool.submit(asyncio.run, play()).result()
    assert [len(each.table.log.entries) for each in (before, after)] == [3, 4]
    assert tables.waking_by(database, float("inf")) == []
