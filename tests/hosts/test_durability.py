"""Nothing that was acknowledged is ever lost."""

import json
import shutil
import sqlite3
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from random import Random

import httpx
import pytest
from fuzzing import MORE
from serving import BLOCK, Server, court, until
from websockets.exceptions import WebSocketException

KILLS = 5 * MORE


def store_of(server):
    return closing(sqlite3.connect(server.data / "stakes.sqlite3", isolation_level=None))


def said(table):
    texts, after = [], 0
    while entries := table.get("GM", f"/log?after={after}").json()["entries"]:
        texts += [each["events"][0].get("text") for each in entries]
        after += len(entries)
    return [each for each in texts if each]


def test_every_acknowledged_move_is_there_once_after_each_kill(own_server):
    tables, random = [own_server.table("sealed", "GM", "Red") for _ in range(3)], Random(1)
    acknowledged, heard, done = Counter(), Counter(), threading.Event()

    def talk(table, seat):
        """As the page does: the same key again, until an answer comes."""
        for number in count(acknowledged[table, seat]):
            while True:
                with suppress(httpx.TransportError):
                    table.move(seat, "say", text=f"{seat} {number}", key=str(number))
                    break
                time.sleep(0.02)
            acknowledged[table, seat] += 1
            if done.is_set():
                return

    def listen(table):
        with suppress(WebSocketException, OSError), table.socket("GM") as live:
            for view in live:
                heard[table] = json.loads(view)["position"]

    with ThreadPoolExecutor(9) as pool:
        talking = [pool.submit(talk, table, seat) for table in tables for seat in ("GM", "Red")]
        try:
            for _ in range(KILLS):
                listening = [pool.submit(listen, table) for table in tables]
                enough = acknowledged.total() + random.randint(20, 80)
                until(lambda enough=enough: acknowledged.total() > enough)
                own_server.kill()
                for each in listening:
                    each.result()
                with store_of(own_server) as store:
                    kept = dict(store.execute("SELECT table_id, count(*) FROM entries GROUP BY 1"))
                assert all(heard[table] <= kept[table.id] for table in tables)
                own_server.start()
        finally:
            done.set()
        for each in talking:
            each.result()
    print(f"{acknowledged.total():,} moves through {KILLS} kills")
    for table in tables:
        for seat in ("GM", "Red"):
            wanted = [f"{seat} {number}" for number in range(acknowledged[table, seat])]
            assert [each for each in said(table) if each.startswith(seat)] == wanted
    assert min(heard.values()) > 2


def test_no_seat_hears_of_a_move_while_it_waits_for_the_disk(own_server):
    table = court(own_server)
    with table.socket("Blue") as live, store_of(own_server) as store, ThreadPoolExecutor() as pool:
        before = json.loads(live.recv(10))
        store.execute("BEGIN IMMEDIATE")
        moving = pool.submit(table.move, "Red", "challenge", **BLOCK)
        with pytest.raises(TimeoutError):
            live.recv(0.5)
        assert (table.get("Blue").json(), moving.done()) == (before, False)
        store.execute("ROLLBACK")
        assert json.loads(live.recv(10))["waiting"] == moving.result()["waiting"] == ["Blue"]


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process")
@pytest.mark.parametrize("room", [0, 10_000], ids=["takes no write", "fills up in mid-write"])
def test_a_disk_that_fails_refuses_the_move_and_recovers(own_server, room):
    import resource

    table, pid = court(own_server), own_server.process.pid
    before = [table.get("Red", tail).json() for tail in ("", "/log")]
    most = room and room + (own_server.data / "stakes.sqlite3-wal").stat().st_size
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))
    for _ in range(3):
        refused = table.send("Red", "challenge", key="k", **BLOCK | {"text": "x" * 20_000})
        assert (refused.status_code, "could not save" in refused.text) == (503, True)
    assert [table.get("Red", tail).json() for tail in ("", "/log")] == before
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    after = table.move("Red", "challenge", key="k", **BLOCK)
    own_server.restart()
    assert (table.get("Red").json(), len(after["state"]["offers"])) == (after, 1)


def test_a_backup_taken_during_play_is_restored(own_server, run, tmp_path):
    table, done = court(own_server), threading.Event()

    def talk():
        for number in count():
            table.move("Red", "say", text=str(number))
            if done.is_set():
                return

    with ThreadPoolExecutor() as pool:
        talking = pool.submit(talk)
        so_far = until(lambda: len(said(table)) > 20 and len(said(table)))
        status = run(f"backup {tmp_path / 'copy'} --data {own_server.data}")[0]
        done.set()
        talking.result()
    assert (
        "part of the store"
        in run(f"backup {own_server.data / 'stakes.sqlite3'} --data {own_server.data}")[2]
    )
    assert "left alone" in run(f"backup {own_server.errors} --data {own_server.data}")[2]
    (tmp_path / "restored").mkdir()
    shutil.copy(tmp_path / "copy", tmp_path / "restored" / "stakes.sqlite3")
    with closing(Server(tmp_path / "restored")) as table.server:
        kept = said(table)
        assert (status, len(kept) >= so_far, kept) == (0, True, [*map(str, range(len(kept)))])
        assert table.move("Red", "challenge", **BLOCK)["waiting"] == ["Blue"]
        assert table.join("Green").status_code == 201


@pytest.mark.skipif(sys.platform == "win32", reason="there, terminating is killing")
def test_stopping_is_clean_with_people_connected(own_server):
    table = court(own_server)
    with table.socket("Red") as live:
        live.recv(10)
        assert own_server.stop() == 0
    log = own_server.errors.read_text()
    assert f"Table {table.id} is opened" in log
    assert log.endswith("Stopped. Every move is saved.\n")
    assert not (own_server.data / "stakes.sqlite3-wal").exists()
