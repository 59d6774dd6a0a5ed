"""A table's log: entries are only ever added, and the state is their fold."""

from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import takewhile
from typing import Any, Generic, Protocol

from stakes.core.data import Data
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.core.seats import Seat, SeatId, hears
from stakes.core.state import S
from stakes.core.table_events import HandedOver
from stakes.table.entry import Entry
from stakes.table.index import Index, VisibleEntries

ANYONE = Seat(0, "", "spectator")
"""Sees what everyone sees."""

# Undo refolds from the state before the move. Once few of those are left, from the start.
_MOST_CHECKPOINTS, _FEWEST_CHECKPOINTS = 64, 12

Checkpoints = dict[int, Knowledge[S]]
"""The knowledge before each of the latest moves, by its number."""


class Entries(Protocol):
    """A list will do. The server's keeps only the latest in memory."""

    def __len__(self) -> int: ...
    def __getitem__(self, number: int, /) -> Entry[Any]: ...
    def __iter__(self) -> Iterator[Entry[Any]]: ...
    def append(self, entry: Entry[Any], /) -> None: ...


class Snapshot(Data, Generic[S]):
    """What the entries before this one fold to. It only saves time, and can be thrown away."""

    before: int
    knowledge: Knowledge[S]
    index: Index


class Log(Generic[S]):
    """Entries are numbered from 0. A seat's positions count from 1, over only what it may see."""

    def __init__(
        self, game: Game[S], entries: Entries, snapshot: Snapshot[S] | None = None
    ) -> None:
        self.game, self.entries = game, entries
        self.index = snapshot.index if snapshot else Index()
        self._prepared: tuple[Entry[Any], Knowledge[S], Checkpoints[S]] | None = None
        kept = {snapshot.before: snapshot.knowledge} if snapshot else {}
        for number in range(self.index.count, len(entries)):
            self.index.note(entry := entries[number])
            kept = _left_by(entry, kept)
        self.knowledge, self._before = self._refold(kept, self.index.undone, self.index.gm)

    def prepare(self, entry: Entry[Any], after: Knowledge[S] | None = None) -> Knowledge[S]:
        """Work out the knowledge once this entry is added, so that adding it is then quick.

        `after` is that knowledge if the past is left as it is. No reader sees any change.
        """
        if (it := self._prepared) and it[0].events is entry.events and it[0].undoes == entry.undoes:
            return it[1]
        knowledge, before, first = self.knowledge, self._before, entry.events[0]
        if entry.undoes or isinstance(first, HandedOver):
            before, after = _left_by(entry, before), None
            earlier = bisect_left(self.index.moves, min(entry.undoes, default=0))
            knowledge, before = self._refold(
                before if len(before) >= min(earlier, _FEWEST_CHECKPOINTS) else {},
                self.index.undone.union(entry.undoes),
                first.gm if isinstance(first, HandedOver) else self.index.gm,
            )
        if entry.changes_game:
            before = _with_checkpoint(before, len(self.entries), knowledge)
        after = after or fold(knowledge, entry, undone=False)
        self._prepared = entry, after, before
        return after

    def append(self, entry: Entry[Any]) -> None:
        self.prepare(entry)
        assert self._prepared
        (_, self.knowledge, self._before), self._prepared = self._prepared, None
        self.entries.append(entry)
        self.index.note(entry)

    def snapshot(self) -> Snapshot[S]:
        """From a little way back, so that the latest moves are still quick to undo."""
        before, knowledge = next(iter(self._before.items()), (len(self.entries), self.knowledge))
        return Snapshot(before, knowledge, self.index.copy())

    def digest_of(self, seat: SeatId, key: str) -> str | None:
        for number in self.index.perhaps_keyed(key):
            if ((entry := self.entries[number]).seat, entry.key) == (seat, key):
                return entry.digest
        return None

    def seen_by(self, seat: Seat) -> VisibleEntries:
        return self.index.visible_to(seat)

    def position(self, seat: Seat, number: int) -> int | None:
        return self.index.visible_to(seat).position(number)

    def standing_moves(self, seat: Seat, after: int = -1) -> Iterator[int]:
        """The moves that changed the game and that this seat saw, the latest first."""
        for number in takewhile(after.__lt__, reversed(self.index.moves)):
            entry = self.entries[number]
            if hears(seat, entry.audience) and not self.is_of_a_lesson(entry):
                yield number

    def is_of_a_lesson(self, entry: Entry[Any]) -> bool:
        """Whether it is a bot's at a practice table, and so goes with the learner's move."""
        return entry.by == "bot" and self.knowledge.public.arrangements.cue is not None

    def before(self, move: int) -> Knowledge[S]:
        """The knowledge just before this move."""
        earlier = {number: known for number, known in self._before.items() if number <= move}
        return self._refold(earlier, self.index.undone, self.index.gm, move)[0]

    def _refold(
        self, kept: Checkpoints[S], undone: Container[int], gm: SeatId, end: int | None = None
    ) -> tuple[Knowledge[S], Checkpoints[S]]:
        """Fold on from the last of these checkpoints, or from the start."""
        before, start = dict(kept), self.game.start
        first, knowledge = before.popitem() if before else (0, Knowledge(start, start, gm))
        for number in range(first, len(self.entries) if end is None else end):
            entry = self.entries[number]
            if entry.changes_game and number not in undone:
                before = _with_checkpoint(before, number, knowledge)
            knowledge = fold(knowledge, entry, number in undone)
        return knowledge, before


def _left_by(entry: Entry[Any], checkpoints: Checkpoints[S]) -> Checkpoints[S]:
    """Those that still hold after this entry. A new GM learns every GM's secrets, so then none."""
    if entry.undoes:
        first = min(entry.undoes)
        return {number: known for number, known in checkpoints.items() if number <= first}
    return {} if isinstance(entry.events[0], HandedOver) else checkpoints


def _with_checkpoint(kept: Checkpoints[S], number: int, knowledge: Knowledge[S]) -> Checkpoints[S]:
    more = kept | {number: knowledge}
    if len(more) > _MOST_CHECKPOINTS:
        del more[next(iter(more))]
    return more


def fold(knowledge: Knowledge[S], entry: Entry[Any], undone: bool) -> Knowledge[S]:
    for event in entry.events:
        knowledge = knowledge.after(event, undone and not event.survives_undo)
    return knowledge
