"""What a server's age and its lab's load cost. Name parts to run only those."""

import asyncio
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness.server import ENVIRONMENT, PAGES, Client, main, scratch, stakes
from harness.tables import Table, long_file, restored

SMALL = {"study": "dice", "values": {"expressions": ["3d6"]}}
LONG = {"study": "personae-playtest", "values": {"sessions": 1_000, "scenes": 10}}


async def milliseconds(asking):
    began = time.perf_counter()
    await asking
    return (time.perf_counter() - began) * 1000


async def deleted_tables():
    with stakes() as server:
        for played in range(1, 2_401):
            table = await (await Table.seated(server, "personae")).connect(PAGES, cast=True)
            await table.play(4)
            await table.client.ask(table.path, None, table.tokens["GM"], method="DELETE")
            await table.close()
            if played in (100, 1_200, 2_400):
                print(
                    f"after {played:,} tables are played and deleted: {server.megabytes():.0f} MB"
                )


async def recap():
    for entries in (5_000, 50_000):
        with scratch() as data:
            id, tokens = restored(data, long_file(entries, a_scene=20, a_session=200))
            with stakes(data) as server:
                table, path = Table(server, "starflower", id, tokens), "/api/tables/{id}/recap"
                took = [await milliseconds(table.get(f"{path}?session=3")) for _ in range(15)]
        print(f"one session's recap at {entries:,} entries: {statistics.median(took):.1f} ms")


async def small_question():
    with stakes() as server:
        client, others = Client(server.port), [Client(server.port) for _ in range(4)]
        await client.ask("/lab/answer", SMALL)
        alone = await milliseconds(client.ask("/lab/answer", SMALL))
        for other in others:
            await other.send("/lab/answer", LONG)
        await asyncio.sleep(0.1)
        behind = await milliseconds(client.ask("/lab/answer", SMALL))
        assert not any(other.streams[0]._buffer for other in others), "a playtest ended too soon"
        print(f"3d6 alone: {alone:.0f} ms; just after four long playtests: {behind:.0f} ms")


async def repair():
    with scratch() as data:
        restored(data, long_file(100_000))
        command = [sys.executable, "-m", "stakes", "repair", "--data", data]
        subprocess.run([*command[:3], "backup", f"{data}/copy", *command[4:]], env=ENVIRONMENT)
        backups = Path(data, "backups")
        backups.mkdir()
        Path(data, "copy").rename(backups / "day-2000-01-01.sqlite3")
        store = Path(data, "stakes.sqlite3")
        for doing in ("checking", "repairing"):
            began = time.perf_counter()
            subprocess.run(command, env=ENVIRONMENT, check=True, capture_output=True)
            size, took = store.stat().st_size / 1e6, time.perf_counter() - began
            print(f"{doing} a store of 100,000 entries ({size:.0f} MB): {took:.1f} s")
            with store.open("r+b") as file:
                file.seek(4096 * 500)
                file.write(bytes(4096))


if __name__ == "__main__":
    main(deleted_tables, recap, small_question, repair)
