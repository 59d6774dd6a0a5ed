"""Plays a playtest's sessions in jobs, which any `Workers` can do.

The jobs and their seeds depend only on the number of sessions, and tallies are whole numbers, so
the figures are the same however the work is spread.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from stakes.lab.variants import Variant
from stakes.workers import Workers

BATCHES = 40
_MOST_A_JOB = 100


class Simulation:
    """Each variant's tallies, in batches whose scatter gives the margins of error."""

    def __init__(self, variants: Sequence[Variant], batches: int = BATCHES) -> None:
        self.variants, self._batch_count = variants, batches
        self.batches: dict[int, list[Counter[str]]] = {}
        self.played = 0
        playtest = variants[0].playtest
        self.sessions, row = playtest.sessions, playtest.in_a_row
        self._size = row * max(1, min(_MOST_A_JOB, self.sessions // batches) // row)

    def run(self, workers: Workers, go_on: Callable[["Simulation"], bool] = lambda _: True) -> None:
        """Play until done, or until `go_on` says no. What is finished stays, whatever happens."""
        sessions = range(self.sessions)
        jobs = [
            partial(_play, self.variants, job, sessions[first : first + self._size])
            for job, first in enumerate(sessions[:: self._size])
        ]
        for job, tallies in workers.results(jobs):
            self._add(job, tallies)
            if not go_on(self):
                return

    def _add(self, job: int, tallies: list[dict[str, int]]) -> None:
        batch = [Counter(tally) for tally in tallies]
        number = job % self._batch_count
        for total, before in zip(batch, self.batches.get(number, ()), strict=False):
            total.update(before)
        self.batches[number] = batch  # in one step, since Ctrl-C can come at any time
        self.played += tallies[0]["sessions"]


def _play(
    variants: Sequence[Variant], job: int, sessions: range
) -> tuple[int, list[dict[str, int]]]:
    return job, [variant.tally(sessions) for variant in variants]
