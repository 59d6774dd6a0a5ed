"""What a crowded or a long table costs, against a small one. Name parts to run only those."""

import asyncio
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path

from harness.server import PAGES, main, scratch, stakes
from harness.tables import GAMES, SAY, Table, long_file, restored

SECONDS = 3


async def cost(server, move):
    """Return the server's milliseconds of CPU for each call of `move`."""
    await move()
    calls, began, used = 0, time.perf_counter(), server.cpu()
    while time.perf_counter() - began < SECONDS and calls < 500:
        await move()
        calls += 1
    return (server.cpu() - used) * 1000 / calls


async def chat():
    sizes = {"4 seats": (4, 0, 1), "32 seats, 1,000 sheets": (32, 996, 1)}
    sizes["32 seats of 20 connections"] = (32, 0, 20)
    for game in GAMES[:2]:
        costs = []
        for name, (seats, npcs, sockets_a_seat) in sizes.items():
            with stakes() as server:
                table = await Table.seated(server, game, seats, npcs)
                await table.connect(PAGES, sockets_a_seat, cast=True)
                used = await cost(server, lambda table=table: table.move("Red", SAY))
            costs.append(used / len(table.sockets))
            print(
                f"a chat line in {game}, {name}: {costs[-1]:.3f} ms for each connection,",
                f"{costs[-1] / costs[0]:.2f} times",
            )


async def sheets():
    for game in GAMES[:2]:
        for cast in (False, True):
            costs = []
            for npcs in (0, 996):
                with stakes() as server:
                    table = await Table.seated(server, game, 4, npcs)
                    await table.connect(PAGES, 1, cast)
                    page = len(await table.get("/t/{id}"))
                    update = await table.get("/t/{id}/update?after=999999&cast=")
                    page += len(update) if cast else 0
                    costs.append(await cost(server, lambda table=table: table.play(2)) / 2)
            print(
                f"a move in {game} at 1,000 sheets{', with the cast in view' if cast else ''}:",
                f"{costs[1]:.1f} ms, {costs[1] / costs[0]:.1f} times a small table's;",
                f"the GM's page is {page / 1000:,.0f} kB",
            )


async def after_a_restart(data, id, tokens):
    with stakes(data) as server:
        table = Table(server, "starflower", id, tokens)
        await table.get("/")
        await asyncio.sleep(0.5)
        began = time.perf_counter()
        await table.get("/t/{id}")
        took = (time.perf_counter() - began) * 1000
        return took, await cost(server, lambda: table.move("GM", SAY)), server.megabytes()


async def long_log():
    sizes = (1_000, 100_000)
    with scratch() as folder:
        folders = {size: Path(folder, str(size)) for size in sizes}
        tables = [(data, *restored(data, long_file(size))) for size, data in folders.items()]
        runs = []
        for _ in range(5):  # in turn, so that a busy spell on the machine falls on both
            runs.append([await after_a_restart(*asleep(*table)) for table in tables])
    short, long = (
        [*map(statistics.median, zip(*results, strict=True))] for results in zip(*runs, strict=True)
    )
    names = "the first page after a restart, in ms", "a move, in ms", "the server's memory, in MB"
    for name, before, after in zip(names, short, long, strict=True):
        ratio = after / before
        print(f"at 1,000 and 100,000 entries, {name}: {before:.2f}, {after:.2f}, {ratio:.2f} times")


def asleep(data, id, tokens):
    """Clear a table's alarm, or the server would open it early to see if anything is due."""
    with closing(sqlite3.connect(data / "stakes.sqlite3")) as store, store:
        store.execute("UPDATE tables SET wake_at = NULL")
    return data, id, tokens


if __name__ == "__main__":
    main(chat, sheets, long_log)
