"""The connections that are watching a table."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

from stakes.core.refusal import Busy
from stakes.core.seats import SeatId

MOST_PER_SEAT = 20
_BETWEEN_TYPING = 2
_WOKEN_AT_ONCE = 16
"""The size of a batch. Other tables get a turn between one batch and the next."""


class Connection:
    def __init__(self, seat: SeatId, token: str) -> None:
        self.seat, self.token = seat, token
        self.woken = asyncio.Event()
        """Set whenever there may be something new to show."""
        self.shut_out = False


class Connections:
    def __init__(self) -> None:
        self._all: set[Connection] = set()
        self._to_wake: dict[Connection, None] = {}
        self.here = frozenset[SeatId]()
        self.typed_at: dict[SeatId, float] = {}
        """When each seat was last seen to type a post for everyone."""

    @contextmanager
    def opened(self, seat: SeatId, token: str) -> Iterator[Connection]:
        if sum(other.seat == seat for other in self._all) >= MOST_PER_SEAT:
            raise Busy(f"A seat can have at most {MOST_PER_SEAT} connections.")
        connection = Connection(seat, token)
        self._all.add(connection)
        connection.woken.set()
        self._count_seats()
        try:
            yield connection
        finally:
            self._all.remove(connection)
            self._count_seats()

    def wake(self) -> None:
        under_way = bool(self._to_wake)
        self._to_wake |= dict.fromkeys(self._all)
        if not under_way:
            self._wake_some()

    def note_typing(self, seat: SeatId) -> None:
        if (now := time.monotonic()) > self.typed_at.get(seat, 0) + _BETWEEN_TYPING:
            self.typed_at = self.typed_at | {seat: now}
            self.wake()

    def shut_out(self, is_revoked: Callable[[str], bool]) -> None:
        """Shut out each connection whose token is revoked."""
        for connection in self._all:
            if is_revoked(connection.token):
                connection.shut_out = True
                connection.woken.set()

    def _wake_some(self) -> None:
        for connection in list(islice(self._to_wake, _WOKEN_AT_ONCE)):
            del self._to_wake[connection]
            connection.woken.set()
        if self._to_wake:
            asyncio.get_running_loop().call_soon(self._wake_some)

    def _count_seats(self) -> None:
        if (here := frozenset(connection.seat for connection in self._all)) != self.here:
            self.here = here
            self.wake()
