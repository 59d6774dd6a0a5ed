"""The worst that one table can do, and how long another waits. Name parts to run only those."""

import asyncio
import json
import re

from harness.neighbour import neighbour
from harness.server import PAGES, PROGRAMS, Client, main, scratch, stakes
from harness.tables import GAMES, SAY, Table, extras, long_file, restored, sheet


async def at_rest():
    with stakes() as server:
        async with neighbour(server) as row:
            with row("nothing at all"):
                await asyncio.sleep(3)


async def previews():
    reroll = {"name": "Lucky", "effect": "reroll", "skill": "Sword"}
    attack = {"move": "challenge", "actor": "Ace", "kind": "attack", "skill": "Sword", "what": "x"}
    with stakes() as server:
        async with neighbour(server) as row:
            for die, read in ((10, "highest"), (100, "highest"), (100, "best_two")):
                table = await Table.seated(server, "personae", die=die, read=read)
                lucky = sheet("personae", "Ace") | {"enhancements": [reroll]}
                await table.move("Red", {"move": "import", "sheets": [lucky]})
                with row(f"previews with a reroll, die={die} and read={read}") as notes:
                    for against in ("Blue", "GM", []):
                        move = attack | {"against": against, "enhancement": "Lucky"}
                        answer = await table.move("Red", move, "preview")
                        notes.append("counted" if b"%" in answer else "left to the lab")


async def heavy_pages():
    posts = {
        "rolls of 1000d6": lambda number: {"move": "roll", "dice": "1000d6"},
        "long posts full of emphasis": lambda number: (
            SAY | {"text": f"*{number} {'so ' * 30}very* " * 190}
        ),
    }
    with stakes() as server:
        async with neighbour(server) as row:
            for name, post in posts.items():
                table = await (await Table.seated(server, "sealed")).connect(PAGES)
                with row(f"making 80 {name}"):
                    for number in range(80):
                        await table.move("Red", post(number))
                with row(f"a page of {name}") as notes:
                    notes.append(f"{len(await table.get('/t/{id}')) / 1000:,.0f} kB")


async def crowds():
    for game in GAMES[:2]:
        with stakes() as server:
            async with neighbour(server) as row:
                table = await Table.seated(server, game, 32)
                with row(f"{game}: importing 996 sheets"):
                    await table.move("GM", extras(game, 996), "preview")
                    await table.move("GM", extras(game, 996))
                with row(f"{game}: the GM's page at 1,000 sheets"):
                    await table.get("/t/{id}")
                for name, prefix, sockets_a_seat in (
                    ("pages", PAGES, 20),
                    ("programs", PROGRAMS, 1),
                ):
                    where = f"at 32 seats, 1,000 sheets and {32 * sockets_a_seat} {name}"
                    with row(f"{game}: connecting {where}"):
                        await table.connect(prefix, sockets_a_seat, cast=True)
                    with row(f"{game}: a chat line {where}"):
                        await table.move("Red", SAY)
                    with row(f"{game}: two moves {where}"):
                        await table.play(2)
                    await table.close()
                    table = Table(server, game, table.id, table.tokens)


async def long_logs():
    with scratch() as data:
        id, tokens = restored(data, long_file(20_000))
        with stakes(data) as server:
            async with neighbour(server) as row:
                table = Table(server, "starflower", id, tokens)
                with row("undoing 70 moves at 20,000 entries"):
                    for _ in range(70):
                        await table.move("GM", {"move": "undo"})
                for path in ("search?q=nowhere", "transcript", "export"):
                    with row(f"the {path.partition('?')[0]} at 20,000 entries"):
                        await table.get(f"{table.path}/{path}")
                with row("a hand-over at 20,000 entries"):
                    await table.move("GM", {"move": "hand_over", "seat": "Red"})


async def large_files():
    file = long_file(100_000, "Slips past the guard. " * 18)
    with stakes() as server:
        async with neighbour(server) as row:
            operator = Client(server.port)
            with row(f"importing a table of {len(file) / 1e6:.0f} MB"):
                await operator.send("/operator/tables", file, server.key)
                answer = await operator.streams[0].readuntil(b"#arrived")
            id = re.search(rb'"/t/(\w+)', answer)[1].decode()
            operator = Client(server.port)
            with row("exporting it"):
                await operator.ask(f"/operator/tables/{id}", None, server.key)
            link = json.loads(await operator.ask(f"/operator/tables/{id}/link", {}, server.key))
            await operator.send(f"/t/{id}/sit", {"secret": re.search(r"sit#([\w-]+)", link)[1]})
            token = re.search(rb"seat-\w+=([\w-]+)", await operator.streams[0].readuntil(b"#"))[1]
            with row("deleting it"):
                await Client(server.port).ask(
                    f"/api/tables/{id}", None, token.decode(), method="DELETE"
                )


async def lab_questions():
    long = {"study": "starflower-playtest", "values": {"sessions": 1_000_000}}
    short = {"study": "dice", "values": {"expressions": ["3d6"]}}
    with stakes() as server:
        async with neighbour(server) as row:
            asker, table = Client(server.port), await Table.seated(server, "starflower")
            await asker.ask("/lab/answer", short)
            for _ in range(5):
                reloading = Client(server.port)
                await reloading.send("/lab/answer", long)
                await asyncio.sleep(0.3)
                reloading.close()
            with row("a small question after five that were abandoned"):
                await asker.ask("/lab/answer", short)
            waiting = [Client(server.port) for _ in range(2)]
            for client in waiting:
                await client.send("/lab/answer", long)
            await asyncio.sleep(2)
            with row("a small question behind two long ones"):
                await asker.ask("/lab/answer", short)
            with row("a table's figures behind them"):
                await table.get("/t/{id}/figures/answer")


if __name__ == "__main__":
    main(at_rest, previews, heavy_pages, crowds, long_logs, large_files, lab_questions)
