"""One process that does the lab's work, a job at a time, with a bound on its memory."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import msgspec

# Forked from a process that has made the imports, a new one is ready at once.
_CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")


class _Progress(ctypes.Structure):
    _fields_ = (("share", ctypes.c_double), ("doing", ctypes.c_wchar * 100))


_progress = _Progress()
"""In a working process, this is shared with the server's."""


def tell_progress(share: float, doing: str) -> None:
    _progress.share, _progress.doing = share, doing[:99]


class Died(Exception):
    """The process ended before it answered."""


def preload() -> None:
    """Have the lab imported once, before processes are forked for it."""
    if sys.platform == "linux":
        _CONTEXT.set_forkserver_preload(["stakes.lab.page.questions"])


class LabProcess:
    def __init__(self, megabytes: int) -> None:
        self.progress: _Progress = _CONTEXT.RawValue(_Progress)
        self._pipe, self._its_pipe = _CONTEXT.Pipe()
        given = self._its_pipe, megabytes, self.progress
        self._process = _CONTEXT.Process(target=_serve, args=given, daemon=True)
        self._starting = threading.Lock()

    def start(self) -> None:
        """Start it, unless that is done or it has been killed. This can take a second."""
        with self._starting:
            if not self._its_pipe.closed:
                with self._its_pipe:
                    self._process.start()

    def do(self, work: Callable[[Any], object], question: object) -> bytes:
        """Wait for the result, as JSON. Raise what the work raised, or `Died`."""
        try:
            self.start()
            self._pipe.send((work, question))
            result: bytes | Exception = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise Died from error
        if isinstance(result, Exception):
            raise result
        return result

    def kill(self) -> None:
        with self._starting:
            self._its_pipe.close()
            if self._process.pid:
                self._process.kill()


def _serve(pipe: Connection, megabytes: int, progress: _Progress) -> None:
    global _progress
    _progress = progress
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    _confine(megabytes)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_result_of(*pipe.recv()))


def _result_of(work: Callable[[Any], object], question: object) -> bytes | Exception:
    tell_progress(0, "")
    try:
        return msgspec.json.encode(work(question))
    except MemoryError:
        return MemoryError()
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error


def _end_with_the_server() -> None:
    """Leave no work running, even if the server is killed."""
    _CONTEXT.parent_process().join()
    os._exit(0)


def _confine(megabytes: int) -> None:
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        _, allowed = resource.getrlimit(resource.RLIMIT_DATA)
        most = min(megabytes << 20, allowed) if allowed > 0 else megabytes << 20
        resource.setrlimit(resource.RLIMIT_DATA, (most, allowed))
