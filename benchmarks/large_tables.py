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
    """The server's milliseconds of CPU for each call of `move`."""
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
        found = []
        for name, (seats, npcs, each_seat) in sizes.items():
            with stakes() as server:
                table = await Table.seated(server, game, seats, npcs)
                await table.connect(PAGES, each_seat, cast=True)
                used = await cost(server, lambda table=table: table.move("Red", SAY))
            found.append(used / len(table.sockets))
            print(
                f"a chat line in {game}, {name}: {found[-1]:.3f} ms for each connection,",
                f"{found[-1] / found[0]:.2f} times",
            )


async def sheets():
    for game in GAMES[:2]:
        for cast in (False, True):
            found = []
            for npcs in (0, 996):
                with stakes() as server:
                    table = await (await Table.seated(server, game, 4, npcs)).connect(
                        PAGES, 1, cast
                    )
                    page = len(await table.get("/t/{id}"))
                    page += len(await table.get("/t/{id}/update?after=999999&cast=")) * cast
                    found.append(await cost(server, lambda table=table: table.play(2)) / 2)
            print(
                f"a move in {game} at 1,000 sheets{', with the cast in view' * cast}:",
                f"{found[1]:.1f} ms, {found[1] / found[0]:.1f} times a small table's;",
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
        made = [(data := Path(folder, str(n)), *restored(data, long_file(n))) for n in sizes]
        runs = []
        for _ in range(5):  # in turn, so that a busy spell on the machine falls on both
            runs.append([await after_a_restart(*asleep(*each)) for each in made])
    short, long = (
        [*map(statistics.median, zip(*each, strict=True))] for each in zip(*runs, strict=True)
    )
    names = "the first page after a restart, in ms", "a move, in ms", "the server's memory, in MB"
    for name, one, other in zip(names, short, long, strict=True):
        print(
            f"at 1,000 and 100,000 entries, {name}: {one:.2f}, {other:.2f}, {other / one:.2f} times"
        )


def asleep(data, id, tokens):
    """Or the server would open the table before it is asked for, to see if anything is due."""
    with closing(sqlite3.connect(data / "stakes.sqlite3")) as store, store:
        store.execute("UPDATE tables SET wake_at = NULL")
    return data, id, tokens


if __name__ == "__main__":
    main(chat, sheets, long_log)
