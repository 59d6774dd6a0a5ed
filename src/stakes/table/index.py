"""What a log knows of its entries without reading them. It is small, however long the log."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, overload
from zlib import crc32

from msgspec import Struct, field

from stakes.core.events import Events
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat, SeatId, hears
from stakes.core.table_events import HandedOver, SessionStarted
from stakes.table.entry import Entry
from stakes.table.notebook.events import NotebookEvent, PageSaved, PageShown
from stakes.table.notebook.pages import Notebook, PageId
from stakes.table.pictures import Album, PicturesDropped
from stakes.table.posts import Mentioned, Said, Starred

_MARK_BYTES = 4


class Index(Struct, dict=True):
    """What a log knows of its entries, each of which is given by its number."""

    count: int = 0
    gm: SeatId = 1
    moves: list[int] = []
    """The entries that undo could take back."""
    undone: set[int] = set()
    amended: dict[int, int] = {}
    """The latest edit of each edited post."""
    reopened_by: int | None = None
    """The latest undo that everyone saw, if the game has not moved since."""
    last_change: int = 0
    """The latest entry that bears on what undo would do."""
    secrets: dict[str, list[int]] = {}
    """The secret entries by their audience, which is written as its members with spaces."""
    key_marks: bytearray = bytearray()
    """A checksum of each entry's request key."""
    landmarks: list[int] = []
    """The entries that head a scene or a game session."""
    session_starts: dict[int, int] = {}
    """The entries that start a game session after the first, each to its number."""
    notebook: Notebook = Notebook()
    album: Album = field(default_factory=Album)
    handouts: dict[PageId, tuple[int, ...]] = {}
    """The entries that show each page."""
    starred: set[int] = set()
    called: set[SeatId] = set()
    """The seats that a post has told that it is their move, until they make one."""
    private_threads: dict[str, int] = {}
    """The latest post of each, by its seats in order with spaces."""

    def __post_init__(self) -> None:
        self._unseen: dict[tuple[SeatId, bool], list[int]] = {}

    def note(self, entry: Entry[Any]) -> None:
        number, first, audience = self.count, entry.events[0], entry.audience
        self.count += 1
        self.key_marks += _mark(entry.key)
        self._note_talk(entry, number)
        for event in entry.events:
            if isinstance(event, NotebookEvent):
                self.notebook = event.change(self.notebook)
            elif event.shown_picture or isinstance(event, PicturesDropped):
                self.album.note(event, entry.at)
            if event.is_landmark and self.landmarks[-1:] != [number]:
                self.landmarks.append(number)
            if isinstance(event, SessionStarted):
                self.session_starts[number] = event.session
            if isinstance(event, PageShown) or (
                isinstance(event, PageSaved) and event.news == "gives"
            ):
                self.handouts[event.page.id] = (*self.handouts.get(event.page.id, ()), number)
        if audience is not None:
            hearers = " ".join(map(str, audience))
            self.secrets.setdefault(hearers, []).append(number)
            for (seat, is_gm), unseen in self._unseen.items():
                if not _is_among(hearers, seat, is_gm):
                    unseen.append(number)
        if not first.survives_undo:
            self.moves.append(number)
            if audience is None:
                self.reopened_by = None
        elif entry.undoes:
            self.undone.update(entry.undoes)
            since = bisect_left(self.moves, min(entry.undoes))
            self.moves[since:] = [move for move in self.moves[since:] if move not in self.undone]
            if audience is None:
                self.reopened_by = number
        elif entry.amends is not None:
            self.amended[entry.amends] = number
        elif isinstance(first, HandedOver):  # nothing before it can be taken back
            self.gm, self.moves = first.gm, []
        elif all(event.survives_undo for event in entry.events):
            return
        self.last_change = number

    def _note_talk(self, entry: Entry[Any], number: int) -> None:
        first = entry.events[0]
        if isinstance(first, Starred) and entry.refers_to is not None:
            (self.starred.add if first.on else self.starred.discard)(entry.refers_to)
        elif self.called and not entry.by:
            self.called.discard(entry.seat or 0)
        if isinstance(first, Said):
            if isinstance(last := entry.events[-1], Mentioned):
                self.called.update(last.seats)
            if first.audience and first.audience[1:]:
                self.private_threads[" ".join(sorted(map(str, first.audience)))] = number

    def pictures_for(self, seat: Seat) -> set[str]:
        """Return the pictures that a seat may see.

        A page's can be taken back, so the album has none of them.
        """
        return self.notebook.pictures_for(seat).union(self.album.seen_by(seat))

    def require_seen(self, seat: Seat, events: Events) -> None:
        """Refuse to name a picture that the seat cannot see, or that would be a way to see it."""
        named = {event.shown_picture for event in events if hears(seat, event.audience)} - {""}
        if named and not named <= self.pictures_for(seat):
            raise Refusal("no_picture", "This table has no such picture. Upload it first.")

    def visible_to(self, seat: Seat) -> "VisibleEntries":
        key = seat.id, seat.role == "gm"
        if key not in self._unseen:
            hidden = (numbers for who, numbers in self.secrets.items() if not _is_among(who, *key))
            self._unseen[key] = sorted(chain(*hidden))
        return VisibleEntries(self, self._unseen[key])

    def candidates_for_key(self, key: str) -> Iterator[int]:
        """Yield every entry that came with this request key, and seldom another."""
        mark, place = _mark(key), -1
        while (place := self.key_marks.find(mark, place + 1)) >= 0:
            if not place % _MARK_BYTES:
                yield place // _MARK_BYTES

    def copy(self) -> "Index":
        secrets = {hearers: [*numbers] for hearers, numbers in self.secrets.items()}
        return Index(
            count=self.count,
            gm=self.gm,
            moves=[*self.moves],
            undone={*self.undone},
            amended={**self.amended},
            reopened_by=self.reopened_by,
            last_change=self.last_change,
            secrets=secrets,
            key_marks=self.key_marks[:],
            landmarks=[*self.landmarks],
            session_starts={**self.session_starts},
            notebook=self.notebook,
            album=self.album.copy(),
            handouts={**self.handouts},
            starred={*self.starred},
            called={*self.called},
            private_threads={**self.private_threads},
        )


class VisibleEntries(Sequence[int]):
    """The numbers of the entries that one seat may see. It holds only those that it may not."""

    def __init__(self, index: Index, unseen: list[int]) -> None:
        self._index, self.unseen = index, unseen

    def __len__(self) -> int:
        return self._index.count - len(self.unseen)

    @overload
    def __getitem__(self, place: int) -> int: ...
    @overload
    def __getitem__(self, place: slice) -> list[int]: ...
    def __getitem__(self, place: int | slice) -> int | list[int]:
        unseen, wanted = self.unseen, range(len(self))[place]
        if isinstance(wanted, range):
            return [self[index] for index in wanted]
        if not unseen or unseen[-1] - len(unseen) < wanted:
            return wanted + len(unseen)
        return wanted + bisect_right(
            range(len(unseen)), wanted, key=lambda index: unseen[index] - index
        )

    def position(self, number: int) -> int | None:
        """Return an entry's position, counting from 1, or None if the seat may not see it."""
        before = bisect_left(self.unseen, number)
        return None if self.unseen[before : before + 1] == [number] else number + 1 - before


def _is_among(hearers: str, seat: SeatId, is_gm: bool) -> bool:
    return any(hearer == str(seat) or (is_gm and hearer == "gm") for hearer in hearers.split())


def _mark(key: str) -> bytes:
    return crc32(key.encode(errors="replace")).to_bytes(_MARK_BYTES)
