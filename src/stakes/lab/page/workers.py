"""Runs the lab's work in other processes, within a budget.

Each question has a process to itself, so that a small one never waits for a large one. While they
share too few cores, their time runs slower. Searches take turns, and get longer.
"""

import asyncio
import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from stakes.core.refusal import Busy, Malformed, Refusal, TooLarge
from stakes.lab.page.process import LabProcess

Q = TypeVar("Q")
SEARCH_SECONDS = 300
_MOST_LARGE, _MOST_AT_ONCE, _MOST_IDLE = 5, 7, 2
_SHORT_SECONDS = 5
"""The time that a question gets once `_MOST_LARGE` are running."""
_TICK_SECONDS = 0.1
_BUSY = "The lab is busy with other questions. Try again in a moment."


class LabWorkers:
    def __init__(self, seconds: float = 20, megabytes: int = 1024) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        self._idle: list[LabProcess] = []
        self._busy: set[LabProcess] = set()
        self._threads = ThreadPoolExecutor(2 * _MOST_AT_ONCE, "lab")
        self._stopping = False
        self._searches = 0
        self._search_turn = asyncio.Lock()
        self._searching: LabProcess | None = None

    async def run(self, work: Callable[[Q], object], question: Q) -> bytes:
        """Return the result, as JSON. Cancelling this stops the work."""
        if len(self._busy) >= _MOST_AT_ONCE:
            raise Busy(_BUSY)
        with self._budget(self._seconds):
            if len(self._busy) < _MOST_LARGE:
                return await self._answer(work, question, self._seconds)
            with suppress(TimeoutError):
                return await self._answer(work, question, _SHORT_SECONDS)
        raise Busy(_BUSY)

    async def search(self, work: Callable[[Q], object], question: Q) -> bytes:
        if self._searches >= _MOST_AT_ONCE:
            raise Busy(_BUSY)
        self._searches += 1
        try:
            async with self._search_turn:
                with self._budget(SEARCH_SECONDS):
                    return await self._answer(work, question, SEARCH_SECONDS, is_search=True)
        finally:
            self._searches -= 1

    @property
    def progress(self) -> dict[str, object]:
        """The progress of the running search, which any others wait for."""
        if self._searching not in self._busy or self._searching is None:
            return {"share": 0, "doing": ""}
        progress = self._searching.progress
        doing = "Searches take turns" if self._searches > 1 else progress.doing
        return {"share": progress.share, "doing": doing}

    def get_ready(self) -> None:
        """Have a process waiting for the next question, since a start can take a second."""
        if not self._idle:
            self._idle.append(spare := LabProcess(self._megabytes))
            self._threads.submit(spare.start)

    def refuse_all(self) -> None:
        self._stopping = True

    def close(self) -> None:
        for process in (*self._idle, *self._busy):
            process.kill()
        self._threads.shutdown()

    async def _answer(
        self, work: Callable[[Q], object], question: Q, seconds: float, is_search: bool = False
    ) -> bytes:
        """Return the result, trying twice, since a process can be ended from outside."""
        for is_retry in (False, True):
            with suppress(BrokenExecutor), self._process(fresh=is_retry) as process:
                self._searching = process if is_search else self._searching
                return await self._within(seconds, partial(process.do, work, question))
        raise Busy(
            "Something stopped the lab’s worker twice. The computer may be short of memory.",
            "worker_stopped",
        )

    async def _within(self, seconds: float, waiting: Callable[[], bytes]) -> bytes:
        job = asyncio.wrap_future(self._threads.submit(waiting))
        try:
            while not (await asyncio.wait([job], timeout=_TICK_SECONDS))[0]:
                if self._stopping:
                    raise Busy("The server is stopping.")
                seconds -= _TICK_SECONDS * min(1, (os.cpu_count() or 1) / len(self._busy))
                if seconds < 0:
                    raise TimeoutError
            return job.result()
        finally:
            job.cancel()

    @contextmanager
    def _process(self, fresh: bool) -> Iterator[LabProcess]:
        """Lend a process, and keep another ready."""
        process = self._idle.pop() if self._idle and not fresh else LabProcess(self._megabytes)
        self.get_ready()
        self._busy.add(process)
        is_free = False
        try:
            yield process
            is_free = True
        except Refusal:
            is_free = not self._stopping
            raise
        finally:
            self._busy.remove(process)
            if is_free and len(self._idle) < _MOST_IDLE:
                self._idle.append(process)
            else:
                self._threads.submit(process.kill)

    @contextmanager
    def _budget(self, seconds: float) -> Iterator[None]:
        try:
            yield
        except (TimeoutError, MemoryError) as error:
            budget = f"{seconds:g} seconds and {self._megabytes} MB"
            detail = f"The lab could not finish that within {budget}. Ask for less at once."
            raise TooLarge(detail) from error
        except (TooLarge, Busy):
            raise
        except Refusal as refusal:  # no state of play could make the question a good one
            raise Malformed(refusal.detail, refusal.code) from refusal
