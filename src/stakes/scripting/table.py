"""A table for playing from Python, with no server."""

import time
from collections.abc import Mapping
from os import PathLike, fsync
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

import msgspec

from stakes.catalogue import find_game, require_playable
from stakes.core.forms.validation import read
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.files import table_files
from stakes.table import automatic, table
from stakes.table.entry import Entry
from stakes.table.notebook.reading import NotebookReader
from stakes.table.story import passages, recap

File = str | PathLike[str]


class Table:
    """A table of any game. Seats are named, and views are the JSON API's, as plain data.

    >>> table = Table("sealed", "GM", "Red")
    >>> _ = table.move("Red", "conflict", text="the last biscuit")
    >>> _ = table.move("Red", "bid", amount=4)
    >>> table.move("GM", "bid", amount=1)["state"]["points"]
    {'GM': 11, 'Red': 3}
    """

    def __init__(
        self,
        game: str | Game[Any],
        host: str = "GM",
        *players: str,
        name: str = "A table",
        rules: Mapping[str, object] | None = None,
        dice: str = "server",
        seed: int | None = None,
        file: File | None = None,
        rulebook: str = "",
    ) -> None:
        """Open a table. With `file`, which must be new, each move is saved before it is made."""
        if file and Path(file).exists():
            raise Refusal("file_exists", f"{file} exists already. Use Table.open to play on in it.")
        require_playable(game := find_game(game) if isinstance(game, str) else game)
        fields = {
            "game": game.name,
            "name": name,
            "host": host,
            "rules": dict(rules or {}),
            "dice": dice,
            "rulebook": rulebook,
        }
        opening = read(table.Opening, fields)
        self._load(table_files.TableFile(game, "whole", []), seed, None)
        self._add(self._table.open(opening))
        for player in players:
            self.join(player)
        self._file = Path(file) if file else None
        self._save(self._stored)

    @classmethod
    def open(cls, file: File, *, seed: int | None = None) -> "Table":
        """Play on in a table's file, such as one from `stakes export`."""
        opened = cls.__new__(cls)
        opened._load(table_files.read(Path(file).read_bytes()), seed, Path(file))
        return opened

    def join(self, name: str) -> None:
        self._add(self._table.join(read(table.Joining, {"name": name}).name))

    def move(self, seat: str, move: str, /, **fields: object) -> dict[str, Any]:
        """Make a move and return the seat's new view, or raise a `Refusal`."""
        sender = self._seat(seat).id
        if entry := self._table.move(sender, {"move": move, **fields}):
            self._add(entry)
        while entry := automatic.next_entry(self._table, hurry=True):
            self._add(entry)
        return dict(_plain(self._table.view(sender)))

    def preview(self, seat: str, move: str, /, **fields: object) -> dict[str, Any]:
        """Return what would come of a move. Nothing changes."""
        return dict(_plain(self._table.preview(self._seat(seat).id, {"move": move, **fields})))

    def view(self, seat: str) -> dict[str, Any]:
        return dict(_plain(self._table.view(self._seat(seat).id)))

    def log(self, seat: str, after: int = 0) -> list[dict[str, Any]]:
        """Return the entries that this seat may see, oldest first."""
        log = self._table.log
        return list(_plain(passages.passages(log, self._seat(seat), after, len(log.entries))))

    def notebook(self, seat: str) -> list[dict[str, Any]]:
        """Return the pages that this seat may read."""
        return list(_plain(NotebookReader(self._table.log, self._seat(seat)).search()))

    def recap(self, seat: str, session: int) -> list[dict[str, Any]]:
        """Return a game session in brief, as lines, from what this seat saw."""
        return list(_plain(recap.recap(self._table.log, self._seat(seat), session)))

    def _load(self, saved: table_files.TableFile, seed: int | None, file: Path | None) -> None:
        random = SystemRandom() if seed is None else Random(seed)
        self._table = table.Table(saved.game, [*saved.entries], time.time, random)
        self._stored = list(map(msgspec.json.encode, saved.entries))
        self._copy = saved.copy
        self._pictures = saved.pictures.items()
        self._file = file

    def _add(self, entry: Entry[Any]) -> None:
        stored = msgspec.json.encode(entry)
        if self._file:
            self._save([*self._stored, stored])
        self._stored.append(stored)
        self._table.log.append(entry)

    def _save(self, entries: list[bytes]) -> None:
        if self._copy == "seat":
            raise Refusal("partial_file", "This is a player’s copy, so it can only be read.")
        if self._file:
            part = self._file.with_name(f"{self._file.name}.part")
            with part.open("wb") as file:
                file.write(
                    table_files.write(self._table.game.name, self._copy, entries, self._pictures)
                )
                file.flush()
                fsync(file.fileno())
            part.replace(self._file)

    def _seat(self, name: str) -> Seat:
        seat: Seat = self._table.log.knowledge.public.seat_named(name)
        return seat


def _plain(data: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(data))
