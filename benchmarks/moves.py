"""What a move costs the server, with each synced to disk. Name parts to run only those."""

import asyncio
import shutil
import statistics
import subprocess
import tempfile
import time
from functools import partial

from harness.server import HERE, PAGES, PROGRAMS, RELEASE, main, running, scratch, source_of, stakes
from harness.tables import GAMES, SEATS, Table

TABLES, MOVES, RUNS = 50, 60, 3
SEATED = {
    "JSON seats": (PROGRAMS, False),
    "pages": (PAGES, False),
    "pages with the cast in view": (PAGES, True),
}
ACTIVE, PROMISED, EVERY_SECONDS, ROUNDS = 500, 300, 5, 8
SETTLING_SECONDS = 12
"""A rest after so many tables have opened at once, in which a server can tidy its memory."""


async def flat_out(server, tables):
    """Return the milliseconds of CPU for a move, with each table moving once all have heard."""
    for _ in ("warming up", "measured"):
        before = server.cpu()
        await asyncio.gather(*(table.play(MOVES) for table in tables))
    return (server.cpu() - before) * 1000 / (len(tables) * MOVES)


async def ours(prefix, source, cast=False):
    with stakes(source=source) as server:
        tables = [await Table.seated(server, "starflower") for _ in range(TABLES)]
        return await flat_out(server, [await table.connect(prefix, cast=cast) for table in tables])


async def bare():
    with scratch() as data, running(HERE / "bare.py", data) as server:
        tables = [Table(server, "starflower", n, dict.fromkeys(SEATS, "")) for n in range(TABLES)]
        for table in tables:
            table.sockets = [await server.socket(table.path) for _ in SEATS]
        return await flat_out(server, tables)


async def boardgame_io(folder):
    command = "node", HERE / "boardgameio.cjs", str(TABLES), str(MOVES)
    return float(subprocess.check_output(command, cwd=folder, timeout=300))


async def beside_boardgame_io():
    with tempfile.TemporaryDirectory() as folder, source_of(RELEASE) as released:
        rivals = {}
        if shutil.which("npm") and shutil.which("node"):
            install = "npm", "install", "--silent", "--prefix", folder
            subprocess.run([*install, "boardgame.io@0.50.2", "socket.io-client@4"], check=True)
            rivals["boardgame.io"] = lambda: boardgame_io(folder)
        else:
            print("boardgame.io is skipped: it needs node and npm on PATH.")
        rivals["uvicorn with no game"] = bare
        for name, (prefix, cast) in SEATED.items():
            rivals[name] = partial(ours, prefix, None, cast)
            rivals[f"{name}, in {RELEASE}"] = partial(ours, prefix, released, cast)
        # In turn, so that a busy spell on the machine falls on all alike.
        runs = [[await measure() for measure in rivals.values()] for _ in range(RUNS)]
    medians = dict(zip(rivals, map(statistics.median, zip(*runs, strict=True)), strict=True))
    for name, milliseconds in medians.items():
        ratio = (
            f", {milliseconds / medians['boardgame.io']:.1f} times"
            if "boardgame.io" in medians
            else ""
        )
        print(f"{name}: {milliseconds:.2f} ms of CPU a move{ratio}")


async def paced(table, first, took):
    for number in range(ROUNDS):
        due = first + number * EVERY_SECONDS
        await asyncio.sleep(due - time.perf_counter())
        await table.play()
        took.append(time.perf_counter() - due)


async def busy_server(game, source, cast, active=ACTIVE):
    """Time moves at many tables, each from when it was due until all four pages have heard."""
    with stakes(source=source) as server:
        tables = [await Table.seated(server, game) for _ in range(active)]
        for table in tables:
            await table.connect(PAGES, cast=cast)
            table.client.idle_seconds = 4 if source else 70
        await asyncio.sleep(SETTLING_SECONDS)
        took, began, used = [], time.perf_counter(), server.cpu()
        firsts = (began + EVERY_SECONDS * n / active for n in range(active))
        starts = zip(tables, firsts, strict=True)
        await asyncio.gather(*(paced(table, first, took) for table, first in starts))
        share = (server.cpu() - used) / (time.perf_counter() - began)
        worst = statistics.quantiles(took, n=100)[-1] * 1000
        return (
            f"{share:.0%} of a core, {server.megabytes():.0f} MB, "
            f"median {statistics.median(took) * 1000:.1f} ms, 99th percentile {worst:.0f} ms"
        )


async def many_tables():
    with source_of(RELEASE) as released:
        for game in (*GAMES, "blades"):
            print(f"{ACTIVE} tables of {game}, on phones:", await busy_server(game, None, False))
            print("  with the cast in view:", await busy_server(game, None, True))
            if game in GAMES:  # it cannot read today's Blades
                print(f"  the same, in {RELEASE}:", await busy_server(game, released, True))
    heaviest = await busy_server("personae", None, True, PROMISED)
    print(f"{PROMISED} tables of personae, with the cast in view:", heaviest)


if __name__ == "__main__":
    main(beside_boardgame_io, many_tables)
