"""One process that answers the lab page's questions, one at a time, with a bound on its memory."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from stakes import workers

# Forked from a process that has made the imports, a new one is ready at once.
_CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")


class _Progress(ctypes.Structure):
    _fields_ = (("share", ctypes.c_double), ("doing", ctypes.c_wchar * 100))


_progress = _Progress()
"""The progress of the work, which a working process shares with the server."""


def report_progress(share: float, doing: str) -> None:
    _progress.share, _progress.doing = share, doing[:99]


def preload() -> None:
    """Have the lab imported once, before processes are forked for it."""
    if sys.platform == "linux":
        _CONTEXT.set_forkserver_preload(["stakes.lab.page.questions"])


class LabProcess:
    def __init__(self, megabytes: int) -> None:
        self.progress: _Progress = _CONTEXT.RawValue(_Progress)
        self._pool = workers.processes(1, _CONTEXT, partial(_prepare, megabytes, self.progress))

    def start(self) -> None:
        """Start the process ahead of its first question, since that can take a second."""
        with suppress(BrokenExecutor, RuntimeError):  # it has died or been killed meanwhile
            self._pool.submit(int)

    def do(self, work: Callable[[Any], object], question: object) -> bytes:
        """Wait for the result, as JSON. Raise what the work raised, or `BrokenExecutor`."""
        return self._pool.submit(_as_json, work, question).result()

    def kill(self) -> None:
        workers.stop(self._pool)


def _prepare(megabytes: int, progress: _Progress) -> None:
    global _progress
    _progress = progress
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    _limit_resources(megabytes)


def _as_json(work: Callable[[Any], object], question: object) -> bytes:
    report_progress(0, "")
    return msgspec.json.encode(work(question))


def _end_with_the_server() -> None:
    """Leave no work running, even if the server is killed."""
    _CONTEXT.parent_process().join()
    os._exit(0)


def _limit_resources(megabytes: int) -> None:
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        _, allowed = resource.getrlimit(resource.RLIMIT_DATA)
        most = min(megabytes << 20, allowed) if allowed > 0 else megabytes << 20
        resource.setrlimit(resource.RLIMIT_DATA, (most, allowed))
