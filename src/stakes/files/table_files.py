"""A table as one JSON file. The format is in docs/hosts/keeping.md."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from stakes.catalogue import find_game
from stakes.core.data import Data
from stakes.core.game import Game
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.seats import Seat
from stakes.files.pictures import is_whole
from stakes.table.entry import Entry
from stakes.table.story import passages
from stakes.table.table import Table
from stakes.table.upgrading import entry_decoder

KIND = "stakes table"
VERSION = 2
"""A file of version 1 differs only in having no pictures."""
FILE_BYTES = 200_000_000
_DAMAGED = "This table file is damaged"
_PIECE = 200  # lines


class _Label(Data):
    format: str
    version: int


class _Written(_Label):
    game: str
    copy: str
    entries: list[msgspec.Raw]
    sha256: str
    pictures: dict[str, bytes] = {}


class TableFile(NamedTuple):
    game: Game[Any]
    copy: str
    """Whose view it holds: "whole", "gm" or "seat"."""
    entries: Sequence[Entry[Any]]
    pictures: dict[str, bytes] = {}


Pictures = Iterable[tuple[str, bytes]]


def write(game: str, copy: str, entries: Iterable[bytes], pictures: Pictures = ()) -> bytes:
    return b"".join(pieces(game, copy, list(entries), pictures))


def pieces(
    game: str, copy: str, lines: Sequence[bytes], pictures: Pictures = ()
) -> Iterator[bytes]:
    """A file, from entries as JSON. Those and the pictures go one to a line."""
    album = (b"%b:%b" % tuple(map(msgspec.json.encode, each)) for each in pictures)
    picture = next(album, None)
    head = msgspec.json.encode({"format": KIND, "version": VERSION, "game": game, "copy": copy})
    yield head[:-1] + b',"entries":[\n'
    for first in range(0, len(lines), _PIECE):
        yield (b",\n" if first else b"") + b",\n".join(lines[first : first + _PIECE])
    yield b"\n],"
    if picture:
        yield from chain([b'"pictures":{\n' + picture], (b",\n" + it for it in album), [b"\n},"])
    yield f'"sha256":"{_checksum(game, copy, lines)}"}}\n'.encode()


def as_seen(table: Table[Any], seat: Seat, pictures: Pictures = ()) -> Iterator[bytes]:
    entries = map(msgspec.json.encode, passages.heard(table.log, seat))
    return pieces(table.game.name, "gm" if seat.is_gm else "seat", list(entries), pictures)


def read(data: bytes) -> TableFile:
    if len(data) > FILE_BYTES:
        raise TooLarge("A table’s file can be at most 200 MB.")
    written = _written(data)
    game = find_game(written.game)
    try:
        # Spaces and escapes that a JSON tool has changed do no harm.
        lines = [msgspec.json.encode(msgspec.json.decode(each)) for each in written.entries]
        whole = all(is_whole(*each) for each in written.pictures.items())
        if not whole or _checksum(written.game, written.copy, lines) != written.sha256:
            raise Malformed(f"{_DAMAGED}: it has been changed since it was saved.", "damaged_file")
        entries = list(map(entry_decoder(game), lines))
    except (ValueError, RecursionError) as error:
        detail = f"This table file holds something that this version of {game.title} does not know"
        raise Malformed(f"{detail} ({error}). Upgrade, and try again.", "newer_file") from error
    return TableFile(game, written.copy, entries, written.pictures)


def _written(data: bytes) -> _Written:
    foreign = Malformed("This is not a Stakes table file.", "not_a_table")
    # PowerShell's `>` writes UTF-16.
    wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    data = data.decode("utf-16", "replace").encode() if wide else data.removeprefix(b"\xef\xbb\xbf")
    try:
        label = msgspec.json.decode(data, type=_Label)
        if label.format != KIND:
            raise foreign
        if label.version > VERSION:
            detail = f"This table file is from a newer Stakes (format {label.version})."
            raise Malformed(f"{detail} Upgrade Stakes to open it.", "newer_file")
        return msgspec.json.decode(data, type=_Written)
    except (ValueError, RecursionError) as error:
        if KIND.encode() not in data[:200]:
            raise foreign from error
        cause = "it is cut short" if "truncated" in str(error) else error
        raise Malformed(f"{_DAMAGED}: {cause}.", "damaged_file") from error


def _checksum(game: str, copy: str, lines: Iterable[bytes]) -> str:
    digest = sha256(f"{game}\n{copy}\n".encode())
    for line in lines:
        digest.update(line + b"\n")
    return digest.hexdigest()
