"""A table as one JSON file. The format is in docs/hosts/keeping.md."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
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
_LINES_A_PIECE = 200


class _Header(Data):
    format: str
    version: int


class _Document(_Header):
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
    """Yield a table's file in pieces, from entries as JSON. Each entry or picture gets a line."""
    picture_lines = (b"%b:%b" % tuple(map(msgspec.json.encode, picture)) for picture in pictures)
    first_picture = next(picture_lines, None)
    head = msgspec.json.encode({"format": KIND, "version": VERSION, "game": game, "copy": copy})
    yield head[:-1] + b',"entries":[\n'
    for first in range(0, len(lines), _LINES_A_PIECE):
        yield (b",\n" if first else b"") + b",\n".join(lines[first : first + _LINES_A_PIECE])
    yield b"\n],"
    if first_picture:
        yield b'"pictures":{\n' + first_picture
        yield from (b",\n" + line for line in picture_lines)
        yield b"\n},"
    yield f'"sha256":"{_checksum(game, copy, lines)}"}}\n'.encode()


def pieces_for_seat(table: Table[Any], seat: Seat, pictures: Pictures = ()) -> Iterator[bytes]:
    entries = map(msgspec.json.encode, passages.heard(table.log, seat))
    return pieces(table.game.name, "gm" if seat.is_gm else "seat", list(entries), pictures)


def read(data: bytes) -> TableFile:
    if len(data) > FILE_BYTES:
        raise TooLarge("A table’s file can be at most 200 MB.")
    document = _document(data)
    game = find_game(document.game)
    try:
        # Spaces and escapes that a JSON tool has changed do no harm.
        lines = [msgspec.json.encode(msgspec.json.decode(entry)) for entry in document.entries]
        is_intact = all(is_whole(*picture) for picture in document.pictures.items())
        if not is_intact or _checksum(document.game, document.copy, lines) != document.sha256:
            raise Malformed(f"{_DAMAGED}: it has been changed since it was saved.", "damaged_file")
        entries = list(map(entry_decoder(game), lines))
    except (ValueError, RecursionError) as error:
        detail = f"This table file holds something that this version of {game.title} does not know"
        raise Malformed(f"{detail} ({error}). Upgrade, and try again.", "newer_file") from error
    return TableFile(game, document.copy, entries, document.pictures)


def _document(data: bytes) -> _Document:
    foreign = Malformed("This is not a Stakes table file.", "not_a_table")
    # PowerShell's `>` writes UTF-16.
    is_utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    data = (
        data.decode("utf-16", "replace").encode()
        if is_utf16
        else data.removeprefix(b"\xef\xbb\xbf")
    )
    try:
        header = msgspec.json.decode(data, type=_Header)
        if header.format != KIND:
            raise foreign
        if header.version > VERSION:
            detail = f"This table file is from a newer Stakes (format {header.version})."
            raise Malformed(f"{detail} Upgrade Stakes to open it.", "newer_file")
        return msgspec.json.decode(data, type=_Document)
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
