"""Runs the lab's work in another process, one job at a time and within a budget."""

import asyncio
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from typing import TypeVar

import msgspec
from pebble import ProcessExpired, ProcessPool

from stakes.core.refusal import Busy, Malformed, Refusal, TooLarge

_MOST_WAITING = 6
Q = TypeVar("Q")


class Worker:
    def __init__(self, seconds: float = 20, megabytes: int = 1024) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        spawning = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(1, 0, _confine, [megabytes], spawning)
        self._jobs: set[asyncio.Future[bytes]] = set()

    async def run(self, work: Callable[[Q], object], question: Q) -> bytes:
        """The result, as JSON."""
        if len(self._jobs) >= _MOST_WAITING:
            raise Busy("The lab is busy with other questions. Try again in a moment.")
        given = work, question, self._seconds
        job = asyncio.wrap_future(self._pool.schedule(_as_json, given, timeout=self._seconds))
        self._jobs.add(job)
        try:
            return await job
        except (TimeoutError, MemoryError, ProcessExpired) as error:
            budget = f"{self._seconds:g} seconds and {self._megabytes} MB"
            detail = f"The lab could not finish that within {budget}. Ask for less at once."
            raise TooLarge(detail) from error
        except (TooLarge, Busy):
            raise
        except Refusal as refusal:  # no state of play could make the question a good one
            raise Malformed(refusal.detail, refusal.code) from refusal
        finally:
            self._jobs.remove(job)

    def refuse_all(self) -> None:
        for job in self._jobs:
            if not job.done():
                job.set_exception(Busy("The server is stopping."))

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def _confine(megabytes: int) -> None:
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
    try:
        return msgspec.json.encode(work(question))
    finally:
        if sys.platform != "win32":
            signal.alarm(0)
