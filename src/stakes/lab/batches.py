"""Plays a playtest's sessions in jobs: here, on every core, or on a Dask cluster.

The jobs and their seeds depend only on the number of sessions, and tallies are whole numbers, so
the figures are the same however the work is spread.
"""

import logging
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, closing, contextmanager
from importlib import import_module
from multiprocessing import TimeoutError as TooLong
from typing import Any, NamedTuple
from warnings import catch_warnings, simplefilter

from stakes.core.refusal import Malformed, Refusal
from stakes.core.text.words import quoted
from stakes.lab.variants import Variant

BATCHES = 40
_MOST_A_JOB = 100
_LOGGING_EACH_LOSS = "distributed", "distributed.client", "tornado", "asyncio"
_PATIENCE = 60
"""Seconds with no result from a cluster, which would wait for ever for a worker to come back."""
_WORTH_SPREADING = 1.5
"""Seconds of work. Starting other processes costs about half of one."""

Done = tuple[int, list[dict[str, int]]]


class WorkLost(Refusal):
    """A process that was playing has gone. The batches that were finished still stand."""


class Spread(NamedTuple):
    jobs: int | None = None
    """How many processes. If none is given, every core, once that is worthwhile."""
    scheduler: str | None = None


class Simulation:
    """Each variant's tallies, in batches whose scatter gives the margins of error."""

    def __init__(self, variants: Sequence[Variant], batches: int = BATCHES) -> None:
        self.variants, self._batch_count = variants, batches
        self.batches: dict[int, list[Counter[str]]] = {}
        self.played = 0
        playtest = variants[0].playtest
        self.sessions, row = playtest.sessions, playtest.in_a_row
        self._size = row * max(1, min(_MOST_A_JOB, self.sessions // batches) // row)

    def run(self, spread: Spread, go_on: Callable[["Simulation"], bool] = lambda _: True) -> None:
        """Play until done, or until `go_on` says no. What is finished stays, whatever happens."""
        with closing(self._results(spread)) as results:
            for job, tallies in results:
                self._add(job, tallies)
                if not go_on(self):
                    return

    def _add(self, job: int, tallies: list[dict[str, int]]) -> None:
        batch = [Counter(each) for each in tallies]
        number = job % self._batch_count
        for total, before in zip(batch, self.batches.get(number, ()), strict=False):
            total.update(before)
        self.batches[number] = batch  # in one step, since Ctrl-C can come at any time
        self.played += tallies[0]["sessions"]

    def _results(self, spread: Spread) -> Generator[Done, None, None]:
        jobs = range(-(-self.sessions // self._size))
        if spread == Spread():
            began = time.perf_counter()
            yield _play(self.variants, 0, self._sessions(0))
            jobs = jobs[1:]
            spread = Spread(
                -1 if (time.perf_counter() - began) * len(jobs) > _WORTH_SPREADING else 1
            )
        work = ((self.variants, job, self._sessions(job)) for job in jobs)
        if spread == Spread(1):
            yield from (_play(*each) for each in work)
        else:
            yield from _in_parallel(work, spread)

    def _sessions(self, job: int) -> range:
        return range(self.sessions)[job * self._size : (job + 1) * self._size]


def _play(variants: Sequence[Variant], job: int, sessions: range) -> Done:
    return job, [variant.tally(sessions) for variant in variants]


def _in_parallel(work: Iterator[Any], spread: Spread) -> Iterator[Done]:
    from joblib import Parallel, delayed, parallel_config

    with ExitStack() as stack:
        stack.enter_context(catch_warnings())
        simplefilter("ignore")  # joblib remarks on the jobs that stopping early leaves undone
        lost: tuple[type[Exception], ...] = BrokenExecutor, CancelledError, OSError, TooLong
        if spread.scheduler:
            stack.enter_context(_dask_client(spread.scheduler))
            lost += (import_module("distributed").KilledWorker,)
            for name in _LOGGING_EACH_LOSS:
                logging.getLogger(name).setLevel(logging.CRITICAL)
            stack.enter_context(parallel_config("dask"))
        options = {"batch_size": 1, "timeout": _PATIENCE if spread.scheduler else None}
        try:
            with _deaf_to_ctrl_c():
                parallel = Parallel(spread.jobs or -1, return_as="generator_unordered", **options)
                results = parallel(delayed(_play)(*each) for each in work)
            yield from results
        except lost as error:
            who = "The scheduler or a worker" if spread.scheduler else "A worker"
            raise WorkLost("work_lost", f"{who} stopped before its work was done.") from error


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        detail = "A scheduler needs Dask. In the Stakes folder, run: pip install '.[dask]'"
        raise Malformed(detail) from error
    try:
        client: Any = Client(address, timeout=5)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise Malformed(f"No Dask scheduler answers at {quoted(address)}.") from error
    return client


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers that start meanwhile stay deaf, and leave it to this process to stop them."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, usual)
        yield
