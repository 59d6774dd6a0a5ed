"""The connections that are watching a table."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stakes.core.refusal import Busy
from stakes.core.seats import SeatId

MOST_A_SEAT = 20


class Connection:
    def __init__(self, seat: SeatId, token: str) -> None:
        self.seat, self.token = seat, token
        self.woken = asyncio.Event()
        """Set whenever there may be something new to show."""
        self.shut_out = False


class Connections:
    def __init__(self) -> None:
        self._all: set[Connection] = set()
        self.here = frozenset[SeatId]()

    @contextmanager
    def opened(self, seat: SeatId, token: str) -> Iterator[Connection]:
        if sum(each.seat == seat for each in self._all) >= MOST_A_SEAT:
            raise Busy(f"A seat can have at most {MOST_A_SEAT} connections.")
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
        for connection in self._all:
            connection.woken.set()

    def shut_out(self, whose: Callable[[str], bool]) -> None:
        """Those whose token this is true of."""
        for connection in self._all:
            if whose(connection.token):
                connection.shut_out = True
                connection.woken.set()

    def _count_seats(self) -> None:
        if (here := frozenset(connection.seat for connection in self._all)) != self.here:
            self.here = here
            self.wake()
