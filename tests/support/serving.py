"""A real `stakes serve`, on a loopback port of its own."""

import io
import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from functools import cached_property

import httpx
import msgspec
import pytest
from PIL import Image
from websockets.sync.client import connect

from stakes.cli import main
from stakes.games.personae.sheets.ready_made import BY_NAME

# Imports are most of a start, so servers are forked from a process that has made them.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "stakes.cli",
        "stakes.web.hosting.server",
        "tests.support.warm",
        "websockets.sync.client",
        "pytest",
    ]
)
# A server that is killed leaves its semaphores for the tracker to clear, as it should.
os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"


def _serve(arguments, environment, output, errors):
    os.dup2(output.fileno(), 1)
    os.dup2(os.open(errors, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    output.close()
    sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
    if environment.keys() & {"PYTHONPATH", "MALLOC_ARENA_MAX"}:  # only a new process reads these
        os.execve(sys.executable, [sys.executable, "-m", "stakes", *arguments], environment)
    os.environ.clear()
    os.environ.update(environment)
    sys.exit(main(arguments))


class NotStarted(Exception):
    """With its exit status, and what it wrote."""


class Server:
    def __init__(self, data, *flags, **environment):
        self.data, self.flags, self.port = data, flags, 0
        self.environment = os.environ | {"STAKES_RATE_LIMIT": "0"} | environment
        self.errors = data.with_suffix(".log")
        self.start()
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=20)

    def start(self):
        usual = ["serve", "--no-browser", "--port", str(self.port), "--data", str(self.data)]
        heard, output = FORKS.Pipe(duplex=False)
        given = [*usual, *self.flags], self.environment, output, self.errors
        self.process = FORKS.Process(target=_serve, args=given)
        with output:
            self.process.start()
        with heard, open(heard.fileno(), closefd=False) as lines:
            announced = lines.readline()
        if not announced:
            self.process.join()
            raise NotStarted(self.process.exitcode, self.errors.read_text())
        self.url = announced.split()[-1]
        self.port = int(self.url.rpartition(":")[2])

    @cached_property
    def key(self):
        return (self.data / "operator.key").read_text().strip()

    def stored(self, backups=True):
        """Every byte that it has written. Backups keep what was deleted, for a time."""
        written = b""
        for file in [*self.data.glob("**/*" if backups else "*"), self.errors]:
            with suppress(IsADirectoryError, FileNotFoundError):  # a backup may be under way
                written += file.read_bytes()
        return written

    def stop(self, how=signal.SIGTERM):
        """Return its exit status."""
        os.kill(self.process.pid, how)
        self.process.join(20)
        return self.process.exitcode

    def kill(self):
        self.process.kill()
        self.process.join()

    def restart(self):
        self.kill()
        self.start()

    def close(self):
        self.http.close()
        self.kill()
        assert "Traceback" not in self.errors.read_text(), self.errors.read_text()

    def table(self, game, host="GM", *players, **more):
        return Remote(self, game, host, players, more)


def why_it_cannot_start(data, *flags, **environment):
    with pytest.raises(NotStarted) as failed:
        Server(data, *flags, **environment).close()
    status, why = failed.value.args
    assert (status, why.count("\n")) == (2, 1), why
    return why


class Remote:
    """A table on a server, played through the JSON API."""

    def __init__(self, server, game, host, players, more):
        self.server, self.game = server, game
        opening = {"game": game, "name": "Test", "host": host, **more}
        key = {"Authorization": f"Bearer {server.key}"}
        made = server.http.post("/api/tables", json=opening, headers=key)
        assert made.status_code == 201, made.text
        self.id, self.invite = made.json()["table"], made.json()["invite"]
        self.path, self.tokens = f"/api/tables/{self.id}", {host: made.json()["token"]}
        for name in players:
            self.tokens[name] = self.join(name).json()["token"]

    def join(self, name):
        return self.server.http.post(
            f"{self.path}/seats", json={"invite": self.invite, "name": name}
        )

    def auth(self, seat):
        return {"Authorization": f"Bearer {self.tokens[seat]}"}

    def socket(self, seat, prefix="/api/tables", **options):
        headers = {"additional_headers": self.auth(seat)} if seat else {}
        address = f"ws{self.server.url[4:]}{prefix}/{self.id}/live"
        return connect(address, proxy=None, **headers | options)

    def get(self, seat, tail=""):
        return self.server.http.get(self.path + tail, headers=self.auth(seat))

    def post(self, seat, body, tail="/moves", key=None):
        headers = self.auth(seat) | ({"Idempotency-Key": key} if key else {})
        return self.server.http.post(self.path + tail, json=body, headers=headers)

    def upload(self, seat, data, filename="photo.jpg"):
        address = f"{self.path}/pictures?filename={filename}"
        return self.server.http.post(address, content=data, headers=self.auth(seat))

    def notify(self, seat, address, scope="seat"):
        body = {"scope": scope, "address": address}
        return self.server.http.put(f"{self.path}/notices", json=body, headers=self.auth(seat))

    def send(self, seat, move, /, key=None, **fields):
        return self.post(seat, {"move": move, **fields}, key=key)

    def move(self, seat, move, /, **fields):
        answer = self.send(seat, move, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()


def photo(size=(300, 200), colour="teal", kind="JPEG"):
    """Taken on its side, somewhere that it names."""
    exif = Image.Exif()
    exif[0x0112], exif.get_ifd(0x8825)[0x1C] = 6, b"Harrow Bridge"
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()


def until(found):
    """Wait for something that happens by itself, and return it."""
    for _ in range(800):
        if result := found():
            return result
        time.sleep(0.05)
    raise AssertionError("it never happened")


BLOCK = {"character": "Duelist", "against": "Spy", "text": "slips past", "strength": 3}


def court(server):
    """A Starflower table where Red can challenge Blue with BLOCK."""
    table = server.table("starflower", "GM", "Red", "Blue")
    table.move("Red", "character", name="Duelist")
    table.move("Blue", "character", name="Spy")
    return table


PARTY = {"Red": "Pike", "Blue": "Brannoch", "Green": "Isaude", "Violet": "Mother Quill"}
GUARDS = ["Bridge guard", "Bridge guard 2", "Bridge guard 3", "Bridge guard 4"]
FOES = [*GUARDS, "Tollkeeper Grue", "The Drowned Ferryman"]


def ambush(server, **more):
    """A Personae table with four players, and six foes who are still hidden."""
    table = server.table("personae", "Mara", *PARTY, name="The toll at Harrow Bridge", **more)
    for seat, name in PARTY.items():
        table.move(seat, "pick", name=name)
    sheets = [msgspec.to_builtins(BY_NAME[name]) for name in (GUARDS[0], *FOES[4:])]
    table.move("Mara", "import", sheets=sheets, hidden=True)
    table.move("Mara", "copy", name=GUARDS[0], hidden=True, copies=3)
    table.move("Mara", "scene", title="On the bridge", text="The river is in flood.")
    return table


def fight(server, **more):
    """The same once the fight has begun, with the players first."""
    table = ambush(server, **more)
    table.move("Mara", "fight", order=[*PARTY.values(), *FOES])
    return table
