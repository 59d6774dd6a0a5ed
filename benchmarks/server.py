"""A real server on loopback, under load from this process. Name parts to run only those."""

import asyncio
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path

import msgspec
import psutil
from websockets.asyncio.client import connect

from stakes.files import table_files
from stakes.games.catalogue import find_game
from stakes.store import tables
from stakes.store.database import Database
from stakes.table.table import Opening

TABLES, RATE, SECONDS = 50, 100, 15
SEATS = ("GM", "Red", "Blue", "Green")
QUALITIES = ["Bold", "Sly", "Rich", "Vain"]
BARE = """
import sys, fastapi, uvicorn
app = fastapi.FastAPI()
@app.post("/")
async def answer(request: fastapi.Request):
    return fastapi.Response(await request.body(), media_type="application/json")
uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", access_log=False)
"""


def play():
    """Challenges and their answers, round the table for ever."""
    for one, other in cycle(zip(SEATS, SEATS[1:] + SEATS[:1], strict=True)):
        bid = {"character": one, "against": other, "strength": 3, "qualities": QUALITIES[:1]}
        yield one, {"move": "challenge", "text": "Slips past the guard, and runs.", **bid}
        yield other, {"move": "accept"}


class Client:
    """Just enough HTTP, so that the load costs little beside what it measures."""

    def __init__(self, port, prefer=""):
        self.port, self.prefer, self.streams = port, prefer, None

    async def ask(self, path, body=None, token="", key=""):
        reader, writer = self.streams = self.streams or await asyncio.open_connection(
            "127.0.0.1", self.port
        )
        sent = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {token}\r\nIdempotency-Key: {key}\r\n"
            f"Prefer: {self.prefer}\r\nContent-Length: {len(sent)}\r\n\r\n"
        )
        writer.write(head.encode() + sent)
        headers = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(headers.split(b"content-length: ")[1].split()[0]))
        assert headers[9:10] == b"2", answer
        return answer


@contextmanager
def running(*arguments):
    with closing(socket.create_server(("127.0.0.1", 0))) as spare:
        port = spare.getsockname()[1]
    environment = os.environ | {"STAKES_RATE_LIMIT": "0"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [sys.executable, *arguments, str(port)], env=environment, **quiet
    ) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield port, psutil.Process(server.pid)
        finally:
            server.kill()


@contextmanager
def stakes(folder=None):
    # Beside the project, since a system's temporary folder may be in memory and sync nothing.
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as fresh:
        serve = "-m", "stakes", "serve", "--no-browser", "--data", folder or fresh, "--port"
        with running(*serve) as server:
            yield server


def cpu(process):
    return sum(process.cpu_times()[:2])


async def seated_table(port, prefix):
    """Its path, each seat's token, and each seat's socket."""
    client = Client(port)
    made = json.loads(
        await client.ask("/api/tables", {"game": "starflower", "name": "T", "host": "GM"})
    )
    path, tokens = f"/api/tables/{made['table']}", {"GM": made["token"]}
    for name in SEATS[1:]:
        joined = await client.ask(f"{path}/seats", {"invite": made["invite"], "name": name})
        tokens[name] = json.loads(joined)["token"]
    for name, token in tokens.items():
        await client.ask(
            f"{path}/moves", {"move": "character", "name": name, "qualities": QUALITIES}, token
        )
    await client.ask(f"{path}/moves", {"move": "quick_start"}, tokens["GM"])
    client.streams[1].close()
    address = f"ws://127.0.0.1:{port}{prefix}/{made['table']}/live"
    sockets = [
        await connect(
            address,
            additional_headers={"Authorization": f"Bearer {each}"},
            proxy=None,
            max_queue=None,
        )
        for each in tokens.values()
    ]
    return path, tokens, sockets


async def paced(process, turns):
    """Take `turns` in rotation. Return the server's CPU for one, and how long each took."""
    took, began, used = [], time.perf_counter(), cpu(process)

    async def take(place, turn):
        for number in range(place, RATE * SECONDS, len(turns)):
            due = began + number / RATE
            await asyncio.sleep(due - time.perf_counter())
            start = time.perf_counter()
            await turn(number)
            took.append(time.perf_counter() - start)

    await asyncio.gather(*(take(*each) for each in enumerate(turns)))
    assert time.perf_counter() - began < SECONDS * 1.05, "the server did not keep up"
    return (cpu(process) - used) / len(took), took


def show(name, used, took):
    middle, worst = statistics.median(took) * 1e3, statistics.quantiles(took, n=100)[-1] * 1e3
    print(f"{name}: {used * 1e3:.2f} ms of CPU, median {middle:.1f} ms, 99th {worst:.1f} ms")


async def playing(prefix):
    with stakes() as (port, process):
        seated = [await seated_table(port, prefix) for _ in range(TABLES)]
        await asyncio.sleep(1)
        for each in (each for *_, sockets in seated for each in sockets):
            while each.recv_messages.frames.queue:
                await each.recv()

        def turn_at(path, tokens, sockets):
            client, moves = Client(port, "return=minimal" * (prefix == "/t")), play()

            async def turn(number):
                seat, move = next(moves)
                await client.ask(f"{path}/moves", move, tokens[seat], str(number))
                for each in sockets:
                    await each.recv(decode=False)

            return turn

        return await paced(process, [turn_at(*each) for each in seated])


async def load():
    with running("-c", BARE) as (port, process):
        clients = [Client(port) for _ in range(TABLES)]
        turns = [lambda _, client=client: client.ask("/", next(play())[1]) for client in clients]
        show("a bare FastAPI route", *await paced(process, turns))
    show("JSON seats", *await playing("/api/tables"))
    show("browser seats", *await playing("/t"))


async def idle():
    process = psutil.Process()
    process.rlimit(psutil.RLIMIT_NOFILE, (process.rlimit(psutil.RLIMIT_NOFILE)[1],) * 2)
    with stakes() as (port, process):
        seated = [await seated_table(port, "/t") for _ in range(500)]
        await asyncio.sleep(2)
        print(f"{4 * len(seated):,} idle browser seats: {process.memory_info().rss / 1e6:.0f} MB")


def long_table(folder, entries):
    table = tables.live(find_game("starflower"))
    table.log.append(table.open(Opening("starflower", "Long", "GM")))
    seats = {"GM": 1} | {
        name: table.log.append(table.join(name)) or n for n, name in enumerate(SEATS[1:], 2)
    }
    for name, seat in seats.items():
        table.log.append(
            table.move(seat, {"move": "character", "name": name, "qualities": QUALITIES})
        )
    table.log.append(table.move(1, {"move": "npc", "name": "Poisoner", "hidden": True}))
    for number, (name, move) in zip(range(entries), play(), strict=False):
        table.log.append(table.move(seats[name], move, str(number)))
    with closing(Database(folder)) as database:
        stored = map(msgspec.json.encode, table.log.entries)
        return tables.restore(database, table_files.write("starflower", "whole", stored))[:2]


async def timed(times, ask):
    took = []
    for _ in range(times):
        start = time.perf_counter()
        await ask()
        took.append(time.perf_counter() - start)
    return statistics.median(took) * 1e3


async def after_a_restart(folder, kept, token):
    with closing(Database(folder)) as database:
        database.commit([kept.waking(None)])  # or it would be opened before it is asked for
    bid = {"move": "challenge", "character": "GM", "against": "Red", "text": "x", "strength": 0}
    moves, page = cycle([bid, {"move": "withdraw"}]), f"/t/{kept.id}"
    with stakes(folder) as (port, process):
        ask = Client(port).ask
        await ask("/")
        return (
            await timed(1, lambda: ask(page, None, token)),
            await timed(200, lambda: ask(f"/api/tables/{kept.id}/moves", next(moves), token)),
            await timed(50, lambda: ask(page, None, token)),
            process.memory_info().rss / 1e6,
        )


async def long():
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as scratch:
        folders = {entries: Path(scratch, str(entries)) for entries in (1_000, 100_000)}
        made = [(folder, *long_table(folder, entries)) for entries, folder in folders.items()]
        # In turn, so that a busy spell on the machine falls on both.
        rounds = [[await after_a_restart(*each) for each in made] for _ in range(5)]
    for entries, runs in zip(folders, zip(*rounds, strict=True), strict=True):
        figures = "first page {:.0f} ms, a move {:.2f} ms, a page {:.1f} ms, {:.0f} MB"
        print(
            f"{entries:,} entries:",
            figures.format(*map(statistics.median, zip(*runs, strict=True))),
        )


if __name__ == "__main__":
    for part in (load, idle, long):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            asyncio.run(part())
