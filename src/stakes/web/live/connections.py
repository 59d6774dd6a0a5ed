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

    @property
    def here(self) -> set[SeatId]:
        return {connection.seat for connection in self._all}

    @contextmanager
    def opened(self, seat: SeatId, token: str) -> Iterator[Connection]:
        if sum(each.seat == seat for each in self._all) >= MOST_A_SEAT:
            raise Busy(f"A seat can have at most {MOST_A_SEAT} connections.")
        connection = Connection(seat, token)
        self._all.add(connection)
        self.wake()
        try:
            yield connection
        finally:
            self._all.remove(connection)
            self.wake()

    def wake(self, shut_out: Callable[[str], bool] = lambda _: False) -> None:
        for connection in self._all:
            connection.shut_out |= shut_out(connection.token)
            connection.woken.set()
