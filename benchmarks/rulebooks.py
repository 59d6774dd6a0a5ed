"""How fast bots play a rulebook, and how long the heaviest ones keep another table waiting."""

import json
import statistics
import time
from collections import Counter
from pathlib import Path
from random import Random

from harness.neighbour import neighbour
from harness.racing import rates
from harness.server import PAGES, RELEASE, Client, main, source_of, stakes
from harness.tables import SAY, SEATS, Table

ROOT = Path(__file__).parents[1]
FIRST_BLADES = ROOT / "tests" / "rulebooks" / "first_format" / "blades-in-the-dark.toml"
PLAYTEST = """
import sys, time
from importlib.metadata import entry_points
game = entry_points(group="stakes.games")["rulebook"].load()()
rules = game.start.rules.with_rulebook(open(sys.argv[1], encoding="utf-8").read())
game.playtest().tally(game, rules, range(2))
began, rolls, session = time.process_time(), 0, 0
while time.process_time() < began + 3:
    rolls += game.playtest().tally(game, rules, range(session, session := session + 10))["rolls"]
print(rolls / (time.process_time() - began))
"""
ENDLESS = """title = "Endless"
[resources.Luck]
[lists.Junk]
[moves.Move0]
do = 'while 1: gain junk "More"; luck += count(characters.junk, rating > 0)'
"""


def plain_blades(random, rolls):
    """The rules of that rulebook, with its bots, as one would write them in a script."""
    dots, stress, counted = [2, 1, 2, 1, 1] + [0] * 7, [0] * 4, Counter()

    def pool(size):
        faces = [random.randint(1, 6) for _ in range(size or 2)]
        counted["rolls"] += 1
        return (max(faces), faces.count(6) > 1) if size else (min(faces), False)

    for turn in range(rolls):
        who, stress = turn % 4, stress if turn % 32 else [0] * 4
        pushes = stress[who] < 4
        stress[who] += 2 * pushes
        best, is_critical = pool(random.choice(dots) + pushes)
        counted["critical" if is_critical else "success" if best == 6 else best >= 4] += 1
        if best < 6 and 0 < stress[who] < 5:
            best, is_critical = pool(random.randint(1, 3))
            stress[who] += -1 if is_critical else 6 - best
        if stress[who] > 8:
            stress[who], counted["trauma"] = 0, counted["trauma"] + 1
    return counted["rolls"]


async def playtests():
    with source_of(RELEASE) as released:
        runs = [rates(PLAYTEST, ("", released), FIRST_BLADES) for _ in range(5)]
    now, then = map(statistics.median, zip(*runs, strict=True))
    print(f"the first Blades rulebook: {now:,.0f} rolls a CPU second; in {RELEASE}: {then:,.0f}")
    print(f"that is {statistics.median(now / then for now, then in runs):.1f} times")
    began = time.process_time()
    rolls = plain_blades(Random(1), 200_000)
    print(f"a plain script: {rolls / (time.process_time() - began):,.0f}")


def heavy_book(ratings, moves, spends, options=0, paragraphs=0):
    groups = range(0, ratings, 50)
    rules = json.dumps("Tell the GM what you **do**, and [roll](#dice) it.\n\n" * paragraphs)
    lines = ['title = "Heavy"', f"rules = {rules}", "[resources.Luck]", "start = 900"]
    for start in groups:
        names = json.dumps([f"Skill {n}" for n in range(start, min(ratings, start + 50))])
        lines += [f"[ratings.Group{start}]", f"names = {names}"]
    among = json.dumps([f"Group{start}" for start in groups])
    for move in range(moves):
        lines += [f"[moves.Move{move}]", f"ask.Skill = {{ from = {among} }}"]
        lines += [f'ask.Spend{n} = {{ max = 10, cost = "luck -= 1" }}' for n in range(spends)]
        if options:
            lines.append(f"ask.Way.options = {json.dumps([f'W{n}' for n in range(options)])}")
        bonus = " + ".join(f"spend{n}" for n in range(spends))
        lines.append(f'roll = "2d6 + skill + {bonus}; Hit: 9+; Miss: otherwise"')
    return "\n".join(lines)


async def heavy_books():
    books = {
        "30 ratings and 20 moves, each with two spends": heavy_book(30, 20, 2),
        "100 ratings and 80 moves, each with 8 spends and 50 options": heavy_book(100, 80, 8, 50),
        "190 kB of prose": heavy_book(30, 20, 2, paragraphs=3_400),
        "an endless loop": ENDLESS,
        "Fate Condensed": (ROOT / "rulebooks" / "fate-condensed.toml").read_text("utf-8"),
    }
    with stakes() as server:
        quiet, times = await (await Table.seated(server, "sealed")).connect(PAGES), []
        for _ in range(200):
            began = time.perf_counter()
            await quiet.move("Red", SAY)
            times.append(time.perf_counter() - began)
        print(f"a quiet move: {statistics.median(times) * 1000:.1f} ms")
        async with neighbour(server) as row:
            for name, text in books.items():
                with row(f"{name}: opening a table"):
                    table = await (await seated(server, text)).connect(PAGES, cast=True)
                with row(f"{name}: a page") as notes:
                    notes.append(f"{len(await table.get('/t/{id}', 'Red')) / 1000:,.0f} kB")
                with row(f"{name}: three previews and rolls"):
                    for seat in SEATS[1:]:
                        await roll(table, seat, "Overcome" if "Overcome" in text else "Move0")
                await table.close()


async def roll(table, seat, move):
    for route in ("preview", "moves"):
        await table.move(seat, {"move": "attempt", "name": move}, route)
    if move == "Overcome":
        await table.move("GM", {"move": "answer"})
        await table.move(seat, {"move": "spend"})


async def seated(server, rulebook):
    client = Client(server.port)
    opening = {"game": "rulebook", "name": "T", "host": "GM", "rulebook": rulebook}
    opened = json.loads(await client.ask("/api/tables", opening))
    table = Table(server, "rulebook", opened["table"], {"GM": opened["token"]})
    for name in SEATS[1:]:
        joining = {"invite": opened["invite"], "name": name}
        table.tokens[name] = json.loads(await client.ask(f"{table.path}/seats", joining))["token"]
        traits = {"Aspects": [f"{name} {n}" for n in range(5)]} if "Aspects" in rulebook else {}
        await table.move(name, {"move": "character", "sheet": {"name": name, "traits": traits}})
    return table


if __name__ == "__main__":
    main(playtests, heavy_books)
