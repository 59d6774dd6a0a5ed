"""Tables to measure: small, crowded and long."""

import asyncio
import json
import subprocess
import sys
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

import msgspec
from harness.server import ENVIRONMENT, Client

from stakes.catalogue import find_game
from stakes.files import table_files
from stakes.rulebook.house_rules import example
from stakes.table import table as local

GAMES = ("starflower", "personae", "sealed")
BLADES = {
    "Red": ("The bruiser", "Wreck"),
    "Blue": ("The burglar", "Finesse"),
    "Green": ("The medium", "Study"),
}
"""Each player's character, and an action in which it has two dice."""
SEATS = ("GM", "Red", "Blue", "Green")
RULES = {"personae": {"creation": "free"}}
SAY = {"move": "say", "text": "I look under the bed."}
_KEYS = count()


def sheet(game, name):
    """Return a sheet like no other, so that no table gains from what was cached for another."""
    if game == "starflower":
        return {"name": name, "qualities": ["Bold", "Sly", f"Heir {next(_KEYS)}"]}
    return {
        "name": name,
        "notes": f"Heir {next(_KEYS)}",
        "attributes": {"cunning": 2, "stature": 3},
        "skills": [{"name": "Sword", "rating": 3, "attribute": "stature"}],
        "enhancements": [{"name": "Drilled", "effect": "bonus", "skill": "Sword"}],
        "extra_vitality": 100,
    }


def play(game):
    """Yield each seat and its move, in conflicts and their answers round the table for ever."""
    while game == "blades":  # with real dice, so that each roll takes the same four moves
        for player, (_, action) in BLADES.items():
            yield player, {"move": "attempt", "name": "Action roll", "choices": {"action": action}}
            yield "GM", {"move": "answer"}
            yield player, {"move": "answer"}
            yield player, {"move": "faces", "faces": [6, 2]}
    for challenger, opponent in cycle(zip(SEATS, SEATS[1:] + SEATS[:1], strict=True)):
        if game == "starflower":
            bid = {
                "character": challenger,
                "against": opponent,
                "strength": 3,
                "qualities": ["Bold"],
            }
            yield challenger, {"move": "challenge", "text": "Slips past the guard.", **bid}
            yield opponent, {"move": "accept"}
        elif game == "personae":
            attack = {"actor": challenger, "against": opponent, "kind": "attack", "skill": "Sword"}
            yield challenger, {"move": "challenge", "what": "Swings low.", **attack}
            yield opponent, {"move": "answer"}
        else:
            yield challenger, {"move": "conflict", "text": "Who drives?"}
            yield from (
                (seat, {"move": "bid", "amount": int(seat == challenger)}) for seat in SEATS
            )


class Table:
    def __init__(self, server, game, id, tokens):
        self.server, self.game, self.id, self.tokens = server, game, id, tokens
        self.client, self.path = Client(server.port), f"/api/tables/{id}"
        self.moves, self.sockets = play(game), []

    @classmethod
    async def seated(cls, server, game, seats=4, npcs=0, **rules):
        """Return a new table, whose first four seats have a character each."""
        client = Client(server.port)
        opening = {"game": game, "name": "T", "host": "GM", "rules": RULES.get(game, {}) | rules}
        if game == "blades":
            opening |= {
                "game": "rulebook",
                "rulebook": example("blades-in-the-dark"),
                "dice": "typed",
            }
        opened = json.loads(await client.ask("/api/tables", opening))
        table = cls(server, game, opened["table"], {"GM": opened["token"]})
        table.client = client
        for name in [*SEATS, *(f"Seat {n}" for n in range(5, 33))][1:seats]:
            joining = {"invite": opened["invite"], "name": name}
            joined = json.loads(await client.ask(f"{table.path}/seats", joining))
            table.tokens[name] = joined["token"]
        for name, (character, _) in BLADES.items() if game == "blades" else ():
            await table.move(name, {"move": "pick", "name": character})
        for name in SEATS if game in ("starflower", "personae") else ():
            await table.move(name, {"move": "import", "sheets": [sheet(game, name)]})
        if npcs:
            await table.move("GM", extras(game, npcs))
        return table

    async def connect(self, prefix, sockets_a_seat=1, cast=False):
        """Open each seat's sockets. With `cast`, they have the sheets in view, as on a laptop."""
        query = "?cast=" if cast else ""
        for token in [*self.tokens.values()] * sockets_a_seat:
            self.sockets.append(await self.server.socket(f"{prefix}/{self.id}/live{query}", token))
        for socket in self.sockets:  # the answer comes after all that was sent before it
            await socket.send("ping")
        for socket in self.sockets:
            while await socket.recv(decode=False) != b"pong":
                pass
        return self

    async def move(self, seat, body, route="moves"):
        """Make a move, and return once every socket has heard of it."""
        path, key = f"{self.path}/{route}", f"key-{next(_KEYS)}"
        answer = await self.client.ask(path, body, self.tokens[seat], key)
        for socket in self.sockets if route == "moves" else ():
            await socket.recv(decode=False)
        return answer

    async def play(self, moves=1):
        for seat, body in islice(self.moves, moves):
            await self.move(seat, body)

    async def get(self, path, seat="GM"):
        return await self.client.ask(path.format(id=self.id), None, self.tokens[seat])

    async def close(self):
        self.client.close()
        await asyncio.gather(*(socket.close() for socket in self.sockets))


def extras(game, how_many):
    return {"move": "import", "sheets": [sheet(game, f"Extra {n}") for n in range(how_many)]}


def long_file(entries, text="Slips past the guard.", a_scene=0, a_session=0):
    """Return a table's file of Starflower challenges, with a secret in it.

    `a_scene` and `a_session` say how many entries each lasts.
    """
    table = local.Table(find_game("starflower"), [], lambda: 1.0, Random(1))
    table.log.append(table.open(local.Opening("starflower", "Long", "GM")))
    for name in SEATS[1:]:
        table.log.append(table.join(name))
    making = [(name, {"move": "import", "sheets": [sheet("starflower", name)]}) for name in SEATS]
    making.append(("GM", {"move": "npc", "name": "Poisoner", "hidden": True}))
    for number, (name, move) in enumerate([*making, *islice(play("starflower"), entries)], -5):
        if a_scene and number > 0 and not number % a_scene:
            table.log.append(table.move(1, {"move": "scene" if number % a_session else "session"}))
        move = move | {"text": text} if "text" in move else move
        table.log.append(table.move(SEATS.index(name) + 1, move, f"key-{next(_KEYS)}"))
    return table_files.write("starflower", "whole", map(msgspec.json.encode, table.log.entries))


def restored(data, file):
    """Put a table's file in this data folder. Return its id, and the GM's token."""
    Path(data).mkdir(exist_ok=True)
    saved = Path(data, "table.json")
    saved.write_bytes(file)
    command = sys.executable, "-m", "stakes", "import", saved, "--data", data, "--json"
    imported = json.loads(subprocess.check_output(command, env=ENVIRONMENT))
    return imported["table"], {"GM": imported["token"]}
