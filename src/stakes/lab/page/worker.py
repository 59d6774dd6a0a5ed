"""Runs the lab's work in another process, one job at a time and within a budget.

While that one is busy, a job first gets a short try in a second process, so that a small question
never waits for a large one. Searches have a third, and longer.
"""

import asyncio
import ctypes
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec
from pebble import ProcessExpired, ProcessPool

from stakes.core.refusal import Busy, Malformed, Refusal, TooLarge

_MOST_WAITING = 6
_SHORT_SECONDS, SEARCH_SECONDS = 2, 300
Q = TypeVar("Q")


class _Progress(ctypes.Structure):
    _fields_ = (("share", ctypes.c_double), ("doing", ctypes.c_wchar * 100))


_progress = _Progress()
"""In a worker's process, this is shared with the server's."""


def tell_progress(share: float, doing: str) -> None:
    _progress.share, _progress.doing = share, doing[:99]


class Worker:
    def __init__(self, seconds: float = 20, megabytes: int = 1024) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        self._main, self._short, self._long = self._lanes = [_Lane(megabytes) for _ in range(3)]

    async def run(self, work: Callable[[Q], object], question: Q) -> bytes:
        """The result, as JSON. Cancelling this stops the work."""
        with self._budget(self._seconds):
            if self._main.jobs:
                with suppress(TimeoutError):
                    return await self._short.run(work, question, _SHORT_SECONDS)
            return await self._main.run(work, question, self._seconds)

    async def search(self, work: Callable[[Q], object], question: Q) -> bytes:
        with self._budget(SEARCH_SECONDS):
            return await self._long.run(work, question, SEARCH_SECONDS)

    @property
    def progress(self) -> dict[str, object]:
        """Of the search that is running, which any others wait for."""
        it, others = self._long.progress, len(self._long.jobs) > 1
        return {"share": it.share, "doing": "Searches take turns" if others else it.doing}

    @contextmanager
    def _budget(self, seconds: float) -> Iterator[None]:
        try:
            yield
        except (TimeoutError, MemoryError, ProcessExpired) as error:
            budget = f"{seconds:g} seconds and {self._megabytes} MB"
            detail = f"The lab could not finish that within {budget}. Ask for less at once."
            raise TooLarge(detail) from error
        except (TooLarge, Busy):
            raise
        except Refusal as refusal:  # no state of play could make the question a good one
            raise Malformed(refusal.detail, refusal.code) from refusal

    def refuse_all(self) -> None:
        for job in [job for lane in self._lanes for job in lane.jobs]:
            if not job.done():
                job.set_exception(Busy("The server is stopping."))

    def close(self) -> None:
        for pool in (lane.pool for lane in self._lanes):
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()


class _Lane:
    """Its process starts with its first job."""

    def __init__(self, megabytes: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.progress = context.RawValue(_Progress)
        self.pool = ProcessPool(1, 0, _confine, [megabytes, self.progress], context)
        self.jobs: set[asyncio.Future[bytes]] = set()

    async def run(self, work: Callable[[Q], object], question: Q, seconds: float) -> bytes:
        if len(self.jobs) >= _MOST_WAITING:
            raise Busy("The lab is busy with other questions. Try again in a moment.")
        job = asyncio.wrap_future(
            self.pool.schedule(_as_json, (work, question, seconds), {}, seconds)
        )
        self.jobs.add(job)
        try:
            return await job
        finally:
            self.jobs.remove(job)


def _confine(megabytes: int, progress: _Progress) -> None:
    global _progress
    _progress = progress
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        _, allowed = resource.getrlimit(resource.RLIMIT_AS)
        most = min(megabytes << 20, allowed) if allowed > 0 else megabytes << 20
        resource.setrlimit(resource.RLIMIT_AS, (most, allowed))


def _as_json(work: Callable[[Q], object], question: Q, seconds: float) -> bytes:
    if sys.platform != "win32":  # in case the server is killed, and cannot stop this
        signal.alarm(round(seconds) + 5)
    tell_progress(0, "")
    try:
        return msgspec.json.encode(work(question))
    finally:
        if sys.platform != "win32":
            signal.alarm(0)
