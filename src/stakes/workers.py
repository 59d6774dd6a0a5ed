"""The one way to run work elsewhere: an `Executor`, of processes here or of a Dask cluster.

The processes are loky's, since the standard library's would run a user's script again in each,
and cannot be stopped in the middle of a job.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from multiprocessing.context import BaseContext
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeVar

from stakes.core.refusal import Malformed, Refusal
from stakes.core.text.words import quoted

T = TypeVar("T")
_NOISY_LOGGERS = "distributed", "distributed.client", "tornado", "asyncio"
_LONG_WORK_SECONDS = 1.5
"""The least work that is worth spreading. Starting other processes costs about half a second."""
_CLUSTER_TIMEOUT = 60
"""Seconds with no result from a cluster, which would wait for ever for a worker to come back."""


class WorkLost(Refusal):
    """The refusal for a worker that has gone. The results that came before that still stand."""


class Workers(NamedTuple):
    """An executor, and how to wait for it. With none, work is done in this process."""

    executor: Executor | None = None
    only_for_long_work: bool = False
    patience: float | None = None
    losses: tuple[type[Exception], ...] = ()
    """How this executor tells of a lost worker, beside the ways that all do."""

    def results(self, jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
        """Yield what each job returns, as it finishes. Raise `WorkLost` if a worker goes."""
        executor = self.executor
        if executor and self.only_for_long_work and jobs:
            began = time.perf_counter()
            first = jobs[0]()
            jobs = jobs[1:]
            if (time.perf_counter() - began) * len(jobs) < _LONG_WORK_SECONDS:
                executor = None
            yield first
        yield from self._results_from(executor, jobs) if executor else (job() for job in jobs)

    def _results_from(self, executor: Executor, jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
        finished: SimpleQueue[Future[T]] = SimpleQueue()
        lost: tuple[type[Exception], ...] = (
            BrokenExecutor,
            CancelledError,
            OSError,
            Empty,
            *self.losses,
        )
        try:
            with _ignoring_ctrl_c():
                for job in jobs:
                    executor.submit(job).add_done_callback(finished.put)
            for _ in jobs:
                yield finished.get(timeout=self.patience).result()
        except lost as error:
            who = "The scheduler or a worker" if self.patience else "A worker"
            raise WorkLost("work_lost", f"{who} stopped before its work was done.") from error


@contextmanager
def workers_for(jobs: int | None, scheduler: str | None = None) -> Iterator[Workers]:
    """Lend what `--jobs` and `--scheduler` ask for. With neither, long work gets every core."""
    with ExitStack() as stack:
        if scheduler:
            yield stack.enter_context(_cluster(scheduler))
        elif jobs == 1:
            yield Workers()
        else:
            pool = processes(jobs)
            stack.callback(stop, pool)
            yield Workers(pool, only_for_long_work=jobs is None)


def processes(
    count: int | None, context: BaseContext | None = None, start: Callable[[], None] | None = None
) -> Executor:
    """Return a pool of so many processes, or one for each core. None starts until it has work."""
    from loky import ProcessPoolExecutor

    pool: Executor = ProcessPoolExecutor(count, context=context, initializer=start)
    return pool


def stop(pool: Executor) -> None:
    """End a pool of `processes`, whatever they are doing."""
    pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        detail = "A scheduler needs Dask. In the Stakes folder, run: pip install '.[dask]'"
        raise Malformed(detail) from error
    for name in _NOISY_LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=5)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise Malformed(f"No Dask scheduler answers at {quoted(address)}.") from error
    with client:
        executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        yield Workers(executor, patience=_CLUSTER_TIMEOUT, losses=(KilledWorker,))


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Keep processes that start meanwhile deaf to Ctrl-C, which is this one's to answer."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, handler)
        yield
