"""The connections that are watching a table."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stakes.core.refusal import Busy
from stakes.core.seats import SeatId

MOST_A_SEAT = 20


class Watcher:
    def __init__(self, seat: SeatId, token: str) -> None:
        self.seat, self.token = seat, token
        self.stirred = asyncio.Event()
        """Set whenever there may be something new to show."""
        self.shut_out = False


class Watchers:
    def __init__(self) -> None:
        self._all: set[Watcher] = set()

    @property
    def here(self) -> set[SeatId]:
        return {watcher.seat for watcher in self._all}

    @contextmanager
    def watching(self, seat: SeatId, token: str) -> Iterator[Watcher]:
        if sum(each.seat == seat for each in self._all) >= MOST_A_SEAT:
            raise Busy(f"A seat can have at most {MOST_A_SEAT} connections.")
        watcher = Watcher(seat, token)
        self._all.add(watcher)
        self.stir()
        try:
            yield watcher
        finally:
            self._all.remove(watcher)
            self.stir()

    def stir(self, shut_out: Callable[[str], bool] = lambda _: False) -> None:
        for watcher in self._all:
            watcher.shut_out |= shut_out(watcher.token)
            watcher.stirred.set()
