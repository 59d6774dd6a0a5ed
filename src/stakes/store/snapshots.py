"""A long table's folded state, kept so that it opens quickly. The log is the only truth."""

import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from stakes.core.data import replace
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.store.database import Database, Statement
from stakes.table.log import Snapshot
from stakes.table.table import Table

EVERY = 1_000
"""Entries."""


def save_statements(table_id: str, table: Table[Any]) -> list[Statement]:
    """Nothing, if the game's state does not come back from JSON as it went in."""
    snapshot = table.log.snapshot()
    with suppress(TypeError, ValueError):
        written = msgspec.json.encode(snapshot)
        if _read(table.game, written) == snapshot:
            row = table_id, _code(table.game), written
            return [("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)", row)]
    return []


def load(database: Database, table_id: str, game: Game[Any]) -> Snapshot[Any] | None:
    sql = "SELECT snapshot FROM snapshots WHERE table_id = ? AND code = ?"
    for (written,) in database.rows(sql, table_id, _code(game)):
        with suppress(TypeError, ValueError):
            return _read(game, written)
    return None


def _read(game: Game[Any], written: bytes) -> Snapshot[Any]:
    snapshot: Snapshot[Any] = msgspec.json.decode(written, type=Snapshot[type(game.start)])  # type: ignore[misc]
    known = snapshot.knowledge

    def shared(state: Any) -> Any:
        return known.truth if state == known.truth else state

    private = {seat: shared(state) for seat, state in known.private.items()}
    return replace(
        snapshot, knowledge=Knowledge(known.truth, shared(known.public), known.gm, private)
    )


@cache
def _code(game: Game[Any]) -> str:
    digest = sha256()
    for name in dict.fromkeys(["stakes", type(game).__module__.partition(".")[0]]):
        file = Path(sys.modules[name].__file__ or "")
        for source in sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]:
            with suppress(OSError):
                digest.update(source.read_bytes())
    return digest.hexdigest()
