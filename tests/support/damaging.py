"""Real data folders, and what disks do to them."""

import sqlite3
from contextlib import closing
from pathlib import Path

from serving import BLOCK, court, photo

from stakes.store import schema

PAGE = 4096
STORE = "stakes.sqlite3"
RULEBOOK = (Path(__file__).parents[2] / "rulebooks" / "blades-in-the-dark.toml").read_text("utf-8")


def as_operator(server, method, path, **more):
    key = {"Authorization": f"Bearer {server.key}"}
    return server.http.request(method, path, headers=key, **more)


def campaign(server, webhook_url):
    """Put something of every kind in the store, and return its two tables."""
    first, second = court(server), server.table("sealed", "GM", "Red", name="Auction")
    first.move("Red", "challenge", **BLOCK)
    assert first.upload("GM", photo((900, 900))).is_success
    for number in range(24):
        first.move("Red", "say", text=f"{number} " + "word " * (1500 if number == 9 else 120))
    second.move("Red", "say", text="Hello")
    assert second.notify("Red", f"{webhook_url}/topic").is_success
    saved = {"game": "sealed", "name": "Rich", "rules": {"starting_points": 20}}
    assert as_operator(server, "POST", "/lab/rules", json=saved).is_success
    assert as_operator(server, "POST", "/rulebooks/save", json={"text": RULEBOOK}).is_success
    return first, second


def zero(file, page):
    with file.open("r+b") as opened:
        opened.seek((page - 1) * PAGE)
        opened.write(bytes(PAGE))


def contents(file):
    """Return the rows of every SQL table that matters, each in order."""
    with closing(sqlite3.connect(file)) as store:
        return {
            kind: sorted(store.execute(f"SELECT * FROM {kind}"), key=lambda row: row[:2])
            for kind in (*schema.SMALL, "entries", "pictures")
        }


def pages_of(file):
    """Return each page's number, with what it is a part of and its kind."""
    with closing(sqlite3.connect(file)) as store:
        rows = store.execute("SELECT pageno, name, pagetype FROM dbstat")
        return {page: (name, kind) for page, name, kind in rows}


def spoil(server, table, change):
    with closing(sqlite3.connect(server.data / STORE)) as store, store:
        assert store.execute(f"{change} AND table_id = ?", [table.id]).rowcount
