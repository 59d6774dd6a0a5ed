"""A long table's folded state, kept so that it opens quickly. The log is the only truth."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

from stakes.core.data import replace
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.store.database import Database, Statement
from stakes.table.log import Snapshot

EVERY = 1_000
"""Entries."""
_DECODER = msgspec.json.Decoder(Snapshot[msgspec.Raw])  # type: ignore[type-var]


def save_sql(table_id: str, game: Game[Any], snapshot: Snapshot[Any]) -> list[Statement]:
    """Nothing, if the game's state does not come back from JSON as it went in."""
    with suppress(TypeError, ValueError):
        written = msgspec.json.encode(_each_state(snapshot, _written))
        if _read(game, written) == snapshot:
            row = table_id, _code(game), written, crc32(written)
            return [("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", row)]
    return []


def load(database: Database, table_id: str, game: Game[Any]) -> Snapshot[Any] | None:
    sql = "SELECT CAST(snapshot AS BLOB), checksum FROM snapshots WHERE table_id = ? AND code = ?"
    for written, checksum in database.rows(sql, table_id, _code(game)):
        with suppress(TypeError, ValueError):
            return _read(game, written) if crc32(written) == checksum else None
    return None


def _written(state: Any) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(state))


def _read(game: Game[Any], written: bytes) -> Snapshot[Any]:
    state = cache(partial(msgspec.json.decode, type=type(game.start)))  # equal ones are shared
    return _each_state(_DECODER.decode(written), lambda raw: state(bytes(raw)))


def _each_state(snapshot: Snapshot[Any], change: Callable[[Any], Any]) -> Snapshot[Any]:
    """One at a time, since no other thread runs while msgspec works."""
    known = snapshot.knowledge
    private = {seat: change(state) for seat, state in known.private.items()}
    knowledge = Knowledge(change(known.truth), change(known.public), known.gm, private)
    return replace(snapshot, knowledge=knowledge)


@cache
def _code(game: Game[Any]) -> str:
    digest = sha256()
    for name in dict.fromkeys(["stakes", type(game).__module__.partition(".")[0]]):
        file = Path(sys.modules[name].__file__ or "")
        for source in sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]:
            with suppress(OSError):
                digest.update(source.read_bytes())
    return digest.hexdigest()
