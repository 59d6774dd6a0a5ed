"""A table's log: entries are only ever added, and the state is their fold."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import filterfalse, takewhile
from typing import Any, Generic, Literal, TypeVar

from stakes.core.data import Data, replace
from stakes.core.events import Event
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.core.seats import Audience, Seat, SeatId, hears
from stakes.core.state import S, everyone
from stakes.core.table_events import HandedOver

E = TypeVar("E", bound=Event[Any])
Cause = Literal["", "bot", "standing", "deadline"]
ANYONE = Seat(0, "", "spectator")
"""Sees what everyone sees."""

# Undo refolds from the state before the move. For one further back than this, from the start.
_CHECKPOINTS = 64


class Entry(Data, Generic[E], omit_defaults=True):
    """One move and all that followed from it. It is stored whole or not at all."""

    at: float
    events: tuple[E, ...]
    seat: SeatId | None = None
    """Who caused it, if anyone is to be named."""
    behalf: SeatId | None = None
    """The away seat that the GM answered for."""
    by: Cause = ""
    """What made the seat's move for it, if anything did."""
    undoes: tuple[int, ...] = ()
    amends: int | None = None
    """The post that it edits."""
    waited: dict[str, int] = {}
    """While there is a deadline: the milliseconds used so far by each question open before it."""
    key: str = ""
    digest: str = ""
    """Of the request that came with the idempotency key."""

    @property
    def audience(self) -> Audience:
        """Everyone who hears any of it."""
        for event in self.events:
            if event.audience is None:
                return None
        return tuple(dict.fromkeys(each for event in self.events for each in event.audience or ()))

    @property
    def changes_game(self) -> bool:
        return not self.events[0].lasting


class Snapshot(Data, Generic[S]):
    """What the entries before this one fold to. It only saves time, and can be thrown away."""

    before: int
    knowledge: Knowledge[S]


class Log(Generic[S]):
    """Entries are numbered from 0. A seat's positions count from 1, over only what it may see."""

    def __init__(
        self, game: Game[S], entries: Iterable[Entry[Any]] = (), snapshot: Snapshot[S] | None = None
    ) -> None:
        self.entries: list[Entry[Any]] = list(entries)
        self.undone: set[int] = set()
        self.amended: dict[int, int] = {}
        """Each edited post, to its latest edit."""
        self.reopened_by: int | None = None
        """The latest undo that everyone saw, if the game has not moved since."""
        self.knowledge = self._start = Knowledge(game.start, game.start)
        self._moves: list[int] = []
        """The entries that undo could take back."""
        self._secret: dict[int, Audience] = {}
        self._keyed: dict[tuple[SeatId | None, str], int] = {}
        self._seen: dict[SeatId, list[int]] = {}
        self._before: dict[int, Knowledge[S]] = {}
        first = snapshot.before if snapshot else 0
        for number, entry in enumerate(self.entries):
            if (changed := self._note(number, entry)) < first <= number:
                first = changed
        if snapshot and first == snapshot.before <= len(self.entries):
            self._before[first] = snapshot.knowledge
        self._refold(first)

    def append(self, entry: Entry[Any]) -> None:
        number = len(self.entries)
        self.entries.append(entry)
        if (changed := self._note(number, entry)) < number:
            self._refold(changed)
        else:
            self._fold(number)
        audience, seats = self._secret.get(number), everyone(self.knowledge.public)
        for seat, numbers in self._seen.items():
            if hears(seats.get(seat, ANYONE), audience):
                numbers.append(number)

    def snapshot(self) -> Snapshot[S]:
        """From a little way back, so that the latest moves are still quick to undo."""
        return Snapshot(*next(iter(self._before.items()), (len(self.entries), self.knowledge)))

    def digest_of(self, seat: SeatId, key: str) -> str | None:
        number = self._keyed.get((seat, key))
        return None if number is None else self.entries[number].digest

    def seen_by(self, seat: Seat) -> list[int]:
        """The numbers of the entries that this seat may see, in order."""
        if seat.id not in self._seen:
            unseen = {n for n, audience in self._secret.items() if not hears(seat, audience)}
            self._seen[seat.id] = list(filterfalse(unseen.__contains__, range(len(self.entries))))
        return self._seen[seat.id]

    def position(self, seat: Seat, number: int) -> int | None:
        seen = self.seen_by(seat)
        place = bisect_right(seen, number)
        return place if place and seen[place - 1] == number else None

    def standing_moves(self, seat: Seat, after: int = -1) -> Iterator[int]:
        """The moves that changed the game and that this seat saw, the latest first."""
        # In a lesson, what the bots have done since goes with the learner's move.
        practice = self.knowledge.public.arrangements.cue is not None
        for number in takewhile(after.__lt__, reversed(self._moves)):
            entry = self.entries[number]
            if hears(seat, entry.audience) and not (practice and entry.by == "bot"):
                yield number

    def falling_with(self, move: int) -> tuple[int, ...]:
        """The entries that go when this move is taken back: itself, and what followed from it."""
        falling = [
            number
            for number in range(move, len(self.entries))
            if number not in self.undone
            and not all(event.lasting for event in self.entries[number].events)
        ]
        if any(self.entries[number].audience is not None for number in falling[1:]):
            falling = list(self._unsupported(falling))
        events = [event for number in falling for event in self.entries[number].events]
        for thread in {event.thread for event in events if event.reopens_thread}:
            falling += self._since_opening(thread)
        return tuple(sorted(set(falling)))

    def _unsupported(self, moves: list[int]) -> Iterator[int]:
        """The first of these, and all later ones but the secret moves that hold without it."""
        first = max((number for number in self._before if number <= moves[0]), default=0)
        state, later = self._before.get(first, self._start).truth, set(moves)
        for number, entry in enumerate(self.entries[first:], first):
            secret = number != moves[0] and entry.audience is not None
            falls = number in later and not (
                secret and all(event.still_holds(state) for event in entry.events)
            )
            if falls:
                yield number
            for event in entry.events:
                gone = (falls or number in self.undone) and not event.lasting
                state = event.undone(state) if gone else event.apply(state)

    def _since_opening(self, thread: str) -> Iterator[int]:
        for number in reversed(self._moves):
            events = [event for event in self.entries[number].events if event.thread == thread]
            if any(event.opens_thread for event in events):
                return
            if events:
                yield number

    def _note(self, number: int, entry: Entry[Any]) -> int:
        """Index an entry. Return the first entry whose effect it changes, mostly itself."""
        first, audience = entry.events[0], entry.audience
        if entry.key:
            self._keyed[entry.seat, entry.key] = number
        if audience is not None:
            self._secret[number] = audience
        if not first.lasting:
            self._moves.append(number)
            if audience is None:
                self.reopened_by = None
        elif entry.undoes:
            self.undone.update(entry.undoes)
            since = bisect_left(self._moves, min(entry.undoes))
            self._moves[since:] = [n for n in self._moves[since:] if n not in self.undone]
            if audience is None:
                self.reopened_by = number
            return min(entry.undoes)
        elif entry.amends is not None:
            self.amended[entry.amends] = number
        elif isinstance(first, HandedOver):
            # The new GM learns every GM's secrets, and nothing before this can be taken back.
            self._start = replace(self._start, gm=first.gm)
            self._moves, self._seen, self._before = [], {}, {}
            return 0
        return number

    def _refold(self, first: int) -> None:
        first = max((number for number in self._before if number <= first), default=0)
        self.knowledge = self._before.get(first, self._start)
        self._before = {n: known for n, known in self._before.items() if n < first}
        for number in range(first, len(self.entries)):
            self._fold(number)

    def _fold(self, number: int) -> None:
        entry, undone, knowledge = self.entries[number], number in self.undone, self.knowledge
        if entry.changes_game:
            self._before[number] = knowledge
            if len(self._before) > _CHECKPOINTS:
                del self._before[next(iter(self._before))]
        for event in entry.events:
            knowledge = knowledge.after(event, undone and not event.lasting)
        self.knowledge = knowledge
