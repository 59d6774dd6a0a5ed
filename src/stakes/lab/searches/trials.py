"""Plays the variants that a search asks for, and keeps track of how far it has got."""

from collections.abc import Callable, Sequence
from random import Random

from stakes.core.data import replace
from stakes.lab.batches import Simulation
from stakes.lab.figures import VariantFigures, figures_of
from stakes.lab.variants import Variant
from stakes.workers import Workers

Progress = Callable[[float, str], None]
"""A function that is told the share that is done, and what is being done."""

_FEWEST_SESSIONS = 8
_BRIEF_BATCHES, _FULL_BATCHES = 8, 20


class Trials:
    def __init__(self, workers: Workers, progress: Progress = lambda share, doing: None) -> None:
        # No one step is worth starting other processes for, but all of them together are.
        self._workers = workers._replace(only_for_long_work=False)
        self._progress = progress
        self._done = self._until = self._pace = 0.0
        self._doing = ""

    def stage(self, doing: str, until: float, playtests: float) -> None:
        """Start a part that takes about so many whole playtests, and ends at this share."""
        self._done, self._until, self._doing = self._until, until, doing
        self._pace = (until - self._done) / playtests

    def play(self, variants: Sequence[Variant], share: float, draws: str) -> list[VariantFigures]:
        """Play this share of each variant's sessions. Each word for `draws` has its own seed."""
        if not variants:
            return []
        playtest = variants[0].playtest
        tables = max(_FEWEST_SESSIONS, round(playtest.sessions * share / playtest.in_a_row))
        options = {"sessions": tables * playtest.in_a_row, "seed": seed_for(playtest.seed, draws)}
        played = [
            replace(variant, playtest=replace(variant.playtest, **options)) for variant in variants
        ]
        simulation = Simulation(played, _BRIEF_BATCHES if share < 1 else _FULL_BATCHES)
        before, cost = self._done, self._pace * share * len(variants)

        def report(so_far: Simulation) -> bool:
            self._done = min(self._until, before + cost * so_far.played / so_far.sessions)
            self._progress(self._done, self._doing)
            return True

        simulation.run(self._workers, report)
        return figures_of(simulation)


def seed_for(seed: int, draws: str) -> int:
    return Random(f"{seed} {draws}").randrange(1_000_000)
