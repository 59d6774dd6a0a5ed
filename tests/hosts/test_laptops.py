"""What Windows, macOS and Safari do differently, against stand-ins."""

import asyncio
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from browsing import LAPTOP
from playwright.sync_api import expect
from serving import court

from stakes.service import room, rooms
from stakes.store.database import Database
from stakes.store.writer import Writer
from stakes.table.table import Opening
from stakes.web.hosting import listening
from stakes.web.hosting.listening import uvicorn_config


def test_scripts_run_whatever_the_registry_calls_them(serve, tmp_path):
    registry = "import mimetypes\nfor it in '.js', '.css': mimetypes.add_type('text/plain', it)"
    (tmp_path / "sitecustomize.py").write_text(registry)
    http = serve(PYTHONPATH=str(tmp_path)).http
    kinds = [http.get(f"/static/{it}").headers["content-type"] for it in ("dom.js", "base.css")]
    assert kinds == ["text/javascript; charset=utf-8", "text/css; charset=utf-8"]


def test_windows_gets_the_loop_that_outlives_a_failed_accept():
    assert uvicorn_config(print, "win32").get_loop_factory() is asyncio.SelectorEventLoop


def test_on_windows_a_connection_too_many_is_turned_away_and_the_rest_go_on(monkeypatch):
    async def first_line(port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        return await reader.readline(), writer

    async def greet(reader, writer):
        writer.write(b"hello\n")
        await reader.read()
        writer.close()

    async def crowd():
        listener = listening.listen("127.0.0.1", 0, "win32")
        async with await asyncio.start_server(greet, sock=listener):
            port = listener.getsockname()[1]
            met = [await first_line(port) for _ in range(4)]
            met[0][1].close()
            while (later := await first_line(port))[0] != b"hello\n":
                later[1].close()
            for _, writer in (*met, later):
                writer.close()
        return [line[:12] for line, _ in met]

    monkeypatch.setattr(listening, "MOST_ON_WINDOWS", 3)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(asyncio.run, crowd()).result(30) == [b"hello\n"] * 3 + [b"HTTP/1.1 503"]


def test_the_store_asks_the_drive_itself_to_sync(tmp_path):
    with closing(Database(tmp_path)) as database:
        assert database._connection.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_an_export_survives_powershell(server, run, tmp_path):
    table, file = court(server), tmp_path / "table.json"
    table.move("Red", "say", text="It’s Zoë 🎲")
    printed = run(export := f"export {table.id} --data {server.data}")[1]
    assert (run(f"{export} --output {file}")[:2], file.read_text()) == ((0, ""), printed)
    assert "left alone" in run(f"{export} --output {server.data / 'operator.key'}")[2]
    file.write_text(printed.encode().decode("cp437"), "utf-16", newline="\r\n")
    assert run(f"import {file} --data {tmp_path / 'new'}")[0] == 0
    assert "It\\u2019s Zo\\u00eb" in run(f"export Test --data {tmp_path / 'new'}")[1]


def test_redirected_output_keeps_its_minus_signs():
    command = [sys.executable, "-m", "stakes", "roll", "1d6 # Zoë −2 → 3"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Zoë -2 > 3" in printed.decode("cp1252")


def test_a_deadline_fires_when_the_laptop_wakes(tmp_path, monkeypatch):
    slept, clock = [0], time.time
    monkeypatch.setattr(time, "time", lambda: clock() + slept[0])
    monkeypatch.setattr(room, "POLL_SECONDS", 0.02)

    async def play(database):
        held = rooms.Rooms(database, Writer(database), asyncio.Event())
        table, gm = await held.open(Opening("sealed", "T", "GM"))
        await table.move(gm, {"move": "deadline", "seconds": 3_600})
        await table.move(gm, {"move": "conflict", "text": "Who?"})
        slept[0] = 4_000
        async with asyncio.timeout(30):
            while not (cause := table.table.log.entries[-1].by):
                await asyncio.sleep(0.01)
        return cause

    with closing(Database(tmp_path)) as database, ThreadPoolExecutor(1) as pool:
        assert pool.submit(asyncio.run, play(database)).result() == "deadline"


def test_the_enter_that_confirms_a_word_in_safari_sends_nothing(server, person):
    red = person(LAPTOP).sits(table := court(server), "Red")
    box = red.page.get_by_label("Say something")
    box.fill("こんにち")
    box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229, "isComposing": False})
    box.press_sequentially("は")
    box.press("Enter")
    expect(box).to_have_value("")
    assert table.get("Red", "/log").text.count("こんにちは") > 0


def test_old_seat_cookies_go_before_they_break_a_proxy(server):
    kept, table = court(server), court(server)
    jar = {f"seat-{each.id}": each.tokens["Red"] for each in (kept, table)}
    jar |= {f"seat-{number:012x}": "x" * 32 for number in range(100)}
    for _ in range(3):
        sent = "; ".join(f"{name}={value}" for name, value in jar.items())
        page = server.http.get(f"/t/{table.id}", headers={"Cookie": sent})
        for cookie in page.headers.get_list("set-cookie"):
            if "Max-Age=0" in cookie:
                del jar[cookie.partition("=")[0]]
    server.http.cookies.clear()
    assert (len(sent) < 4_100, f"seat-{kept.id}" in jar, f"seat-{table.id}" in jar) == (True,) * 3
