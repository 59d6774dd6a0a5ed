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
"""How many entries lie between one snapshot and the next."""
_DECODER = msgspec.json.Decoder(Snapshot[msgspec.Raw])  # type: ignore[type-var]


def save_sql(table_id: str, game: Game[Any], snapshot: Snapshot[Any]) -> list[Statement]:
    """Return the statements that save a snapshot: none, if JSON would not give it back the same."""
    with suppress(TypeError, ValueError):
        written = msgspec.json.encode(_map_states(snapshot, _encode_state))
        if _decode(game, written) == snapshot:
            row = table_id, _code_hash(game), written, crc32(written)
            return [("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", row)]
    return []


def load(database: Database, table_id: str, game: Game[Any]) -> Snapshot[Any] | None:
    sql = "SELECT CAST(snapshot AS BLOB), checksum FROM snapshots WHERE table_id = ? AND code = ?"
    for written, checksum in database.rows(sql, table_id, _code_hash(game)):
        with suppress(TypeError, ValueError):
            return _decode(game, written) if crc32(written) == checksum else None
    return None


def _encode_state(state: Any) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(state))


def _decode(game: Game[Any], written: bytes) -> Snapshot[Any]:
    # Cached, so that equal states are shared.
    decode_state = cache(partial(msgspec.json.decode, type=type(game.start)))
    return _map_states(_DECODER.decode(written), lambda raw: decode_state(bytes(raw)))


def _map_states(snapshot: Snapshot[Any], change: Callable[[Any], Any]) -> Snapshot[Any]:
    """Return a snapshot with its states changed one at a time, as msgspec stalls other threads."""
    old = snapshot.knowledge
    private = {seat: change(state) for seat, state in old.private.items()}
    knowledge = Knowledge(change(old.truth), change(old.public), old.gm, private)
    return replace(snapshot, knowledge=knowledge)


@cache
def _code_hash(game: Game[Any]) -> str:
    digest = sha256()
    for name in dict.fromkeys(["stakes", type(game).__module__.partition(".")[0]]):
        file = Path(sys.modules[name].__file__ or "")
        for source in sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]:
            with suppress(OSError):
                digest.update(source.read_bytes())
    return digest.hexdigest()
