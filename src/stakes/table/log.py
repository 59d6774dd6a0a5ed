"""A table's log: entries are only ever added, and the state is their fold."""

from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import takewhile
from typing import Any, Generic, Protocol

from stakes.core.data import Data, replace
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.core.seats import Seat, SeatId, hears
from stakes.core.state import S
from stakes.core.table_events import HandedOver
from stakes.table.entry import Entry
from stakes.table.index import Index, VisibleEntries
from stakes.table.posts import Said

ANYONE = Seat(0, "", "spectator")
"""A seat that sees just what everyone sees."""

# Undo refolds from the state before the move. Once few of those are left, from the start.
_MOST_CHECKPOINTS, _FEWEST_CHECKPOINTS = 64, 12

Checkpoints = dict[int, Knowledge[S]]
"""The knowledge before each of the latest moves, by its number."""


class Entries(Protocol):
    """Where a log keeps its entries. A list will do; the server's has only the latest in memory."""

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
    """A table's entries, and the knowledge that they fold to.

    Entries are numbered from 0. A seat's positions count from 1, over only what it may see.
    """

    def __init__(
        self, game: Game[S], entries: Entries, snapshot: Snapshot[S] | None = None
    ) -> None:
        self.game, self.entries = game, entries
        self.index = snapshot.index if snapshot else Index()
        self._prepared: tuple[Entry[Any], Knowledge[S], Checkpoints[S]] | None = None
        checkpoints = {snapshot.before: snapshot.knowledge} if snapshot else {}
        for number in range(self.index.count, len(entries)):
            entry = entries[number]
            self.index.note(entry)
            checkpoints = _checkpoints_after(entry, checkpoints)
        self.knowledge, self._checkpoints = self._refold(
            checkpoints, self.index.undone, self.index.gm
        )

    def prepare(self, entry: Entry[Any], after: Knowledge[S] | None = None) -> Knowledge[S]:
        """Work out the knowledge once this entry is added, so that adding it is then quick.

        `after` is that knowledge if the past is left as it is. No reader sees any change.
        """
        if self._prepared:
            prepared, knowledge, _ = self._prepared
            if prepared.events is entry.events and prepared.undoes == entry.undoes:
                return knowledge
        knowledge, checkpoints, first = self.knowledge, self._checkpoints, entry.events[0]
        if entry.undoes or isinstance(first, HandedOver):
            checkpoints = _checkpoints_after(entry, checkpoints)
            after = None
            earlier = bisect_left(self.index.moves, min(entry.undoes, default=0))
            knowledge, checkpoints = self._refold(
                checkpoints if len(checkpoints) >= min(earlier, _FEWEST_CHECKPOINTS) else {},
                self.index.undone.union(entry.undoes),
                first.gm if isinstance(first, HandedOver) else self.index.gm,
            )
        if entry.changes_game:
            checkpoints = _with_checkpoint(checkpoints, len(self.entries), knowledge)
        after = after or fold(knowledge, entry, undone=False)
        self._prepared = entry, after, checkpoints
        return after

    def append(self, entry: Entry[Any]) -> None:
        self.prepare(entry)
        assert self._prepared
        _, self.knowledge, self._checkpoints = self._prepared
        self._prepared = None
        self.entries.append(entry)
        self.index.note(entry)

    def snapshot(self) -> Snapshot[S]:
        """Return a snapshot from a little way back, so the latest moves are still quick to undo."""
        before, knowledge = next(
            iter(self._checkpoints.items()), (len(self.entries), self.knowledge)
        )
        return Snapshot(before, knowledge, self.index.copy())

    def digest_of(self, seat: SeatId, key: str) -> str | None:
        for number in self.index.candidates_for_key(key):
            entry = self.entries[number]
            if entry.seat == seat and entry.key == key:
                return entry.digest
        return None

    def seen_by(self, seat: Seat) -> VisibleEntries:
        return self.index.visible_to(seat)

    def position(self, seat: Seat, number: int) -> int | None:
        return self.index.visible_to(seat).position(number)

    def standing_moves(self, seat: Seat, after: int = -1) -> Iterator[int]:
        """Yield the moves that changed the game and that this seat saw, the latest first."""
        for number in takewhile(after.__lt__, reversed(self.index.moves)):
            entry = self.entries[number]
            if hears(seat, entry.audience) and not self.is_of_a_lesson(entry):
                yield number

    def post(self, number: int) -> Said | None:
        """Return what this entry says now, if it is a post."""
        said = self.entries[number].events[0]
        if not isinstance(said, Said):
            return None
        edit = self.index.amended.get(number)
        return said if edit is None else replace(said, text=self.entries[edit].events[0].text)

    def is_of_a_lesson(self, entry: Entry[Any]) -> bool:
        """Return whether an entry is a practice bot's, and so goes with the learner's move."""
        return entry.by == "bot" and self.knowledge.public.arrangements.cue is not None

    def before(self, move: int) -> Knowledge[S]:
        """Return the knowledge just before this move."""
        earlier = {number: known for number, known in self._checkpoints.items() if number <= move}
        return self._refold(earlier, self.index.undone, self.index.gm, move)[0]

    def _refold(
        self, earlier: Checkpoints[S], undone: Container[int], gm: SeatId, end: int | None = None
    ) -> tuple[Knowledge[S], Checkpoints[S]]:
        """Fold on from the last of these checkpoints, or from the start."""
        checkpoints, start = dict(earlier), self.game.start
        first, knowledge = (
            checkpoints.popitem() if checkpoints else (0, Knowledge(start, start, gm))
        )
        for number in range(first, len(self.entries) if end is None else end):
            entry = self.entries[number]
            if entry.changes_game and number not in undone:
                checkpoints = _with_checkpoint(checkpoints, number, knowledge)
            knowledge = fold(knowledge, entry, number in undone)
        return knowledge, checkpoints


def _checkpoints_after(entry: Entry[Any], checkpoints: Checkpoints[S]) -> Checkpoints[S]:
    """Return the checkpoints that still hold after this entry.

    A new GM learns every GM's secrets, so then there are none.
    """
    if entry.undoes:
        first = min(entry.undoes)
        return {number: known for number, known in checkpoints.items() if number <= first}
    return {} if isinstance(entry.events[0], HandedOver) else checkpoints


def _with_checkpoint(
    checkpoints: Checkpoints[S], number: int, knowledge: Knowledge[S]
) -> Checkpoints[S]:
    extended = checkpoints | {number: knowledge}
    if len(extended) > _MOST_CHECKPOINTS:
        del extended[next(iter(extended))]
    return extended


def fold(knowledge: Knowledge[S], entry: Entry[Any], undone: bool) -> Knowledge[S]:
    for event in entry.events:
        knowledge = knowledge.after(event, undone and not event.survives_undo)
    return knowledge
