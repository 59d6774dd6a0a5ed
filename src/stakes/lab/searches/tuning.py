"""The search for the fewest and smallest changes of house rules that meet some aims.

It tries every single change, then the pairs and triples that those suggest. An optimiser would
have to be told to prefer few changes, which this order does by itself.
"""

from collections.abc import Collection, Iterable, Sequence
from math import inf
from typing import NamedTuple

from stakes.lab.figures import VariantFigures
from stakes.lab.searches import changes as changing
from stakes.lab.searches.aims import Aim
from stakes.lab.searches.changes import Changes, single_changes, under
from stakes.lab.searches.trials import Trials
from stakes.lab.variants import Variant

MOST_CHANGES = 3
_STEPS = (1, 2, 4, 8, 16)
_GLANCE, _LOOK, _PROOF = 0.1, 0.5, 2
_UPSET = 30
"""Moving every other figure by a thirtieth counts like doubling a number."""
_BEAM, _COMBINATIONS, _FINALISTS, _PROOFS = 8, 40, 5, 3


class Tried(NamedTuple):
    changes: Changes
    outcome: VariantFigures

    def miss(self, aims: Iterable[Aim], margins: float = 0) -> float:
        """Zero if it meets them all, given so many margins of error in its favour."""
        found = ((aim, self.outcome.estimates.get(aim.measure.key)) for aim in aims)
        return sum(
            aim.miss(it.value, margins * (it.margin or 0)) if it else inf for aim, it in found
        )


class Tuned(NamedTuple):
    usual: VariantFigures
    best: Tried
    """On the same draws as the usual rules, which the search itself never used."""
    meets: bool
    tried: int


class Tuner:
    def __init__(self, trials: Trials, base: Variant, aims: Sequence[Aim]) -> None:
        self._trials, self._base, self._aims = trials, base, aims
        self._labels: set[str] = set()
        trials.stage("Playing the rules as they are", 0.05, _PROOF)
        (self._usual,) = self._play([{}], _PROOF, "confirming")

    def search(self, among: Collection[str] = ()) -> Tuned:
        usual = self._usual
        if not usual.miss(self._aims):
            return Tuned(usual.outcome, usual, True, 0)
        candidates: Sequence[Changes] = single_changes(self._base, _STEPS, among)
        singles, nearest = list[Tried](), [usual]
        for number in range(1, MOST_CHANGES + 1):
            doing = f"Trying {number} at a time"
            self._trials.stage(doing, 1 - 0.5**number, len(candidates) * _GLANCE + 12)
            before, *glanced = self._play([{}, *candidates], _GLANCE, "glancing")
            glanced += self._play(self._between(glanced), _GLANCE, "glancing")
            if found := self._proved(glanced):
                return Tuned(usual.outcome, found, True, len(self._labels) - 1)
            singles, beam = singles or glanced, sorted(glanced, key=self._nearness)[:_BEAM]
            nearest += beam[:2]
            candidates = self._combined(before, beam, singles)
        self._trials.stage("Measuring the nearest", 1, len(nearest) * _LOOK + _PROOF)
        near = min(self._play([it.changes for it in nearest], _LOOK, "looking"), key=self._nearness)
        (best,) = self._play([near.changes], _PROOF, "confirming")
        return Tuned(usual.outcome, best, not best.miss(self._aims), len(self._labels) - 1)

    def _between(self, glanced: Sequence[Tried]) -> Iterable[Changes]:
        nearest = sorted(glanced, key=self._nearness)[:_PROOFS]
        more = (it for each in nearest for it in changing.around(self._base, each.changes))
        return {
            changing.label(it): it for it in more if changing.label(it) not in self._labels
        }.values()

    def _proved(self, glanced: Sequence[Tried]) -> Tried | None:
        """The smallest of these, or of milder ones, that is sure to meet the aims."""
        smallest = sorted(glanced, key=self._size)
        likely = [it for it in smallest if not it.miss(self._aims)][:_FINALISTS]
        hopeful = [it for it in smallest if 0 == it.miss(self._aims, 1) < it.miss(self._aims)]
        meeting = self._meeting([it.changes for it in (*likely, *hopeful[:_FINALISTS])])
        if meeting:
            meeting += self._meeting([*changing.milder(self._base, meeting[0].changes)])
        for each in sorted(meeting, key=self._size)[:_PROOFS]:
            (proof,) = self._play([each.changes], _PROOF, "confirming")
            if not proof.miss(self._aims, -1):
                return proof
        return None

    def _meeting(self, candidates: Sequence[Changes]) -> list[Tried]:
        looked = self._play(candidates, _LOOK, "looking")
        return sorted((it for it in looked if not it.miss(self._aims, -0.25)), key=self._size)

    def _combined(
        self, before: Tried, beam: Sequence[Tried], singles: Sequence[Tried]
    ) -> Sequence[Changes]:
        """Each of the beam with one more change: the likeliest, if their effects add up."""

        def guess(pair: tuple[Tried, Tried]) -> tuple[float, tuple[int, float]]:
            def value(key: str) -> float:
                one, other, usual = (it.outcome.figure(key).value for it in (*pair, before))
                return one + other - usual

            miss = sum(aim.miss(value(aim.measure.key)) for aim in self._aims)
            return miss, changing.size(self._base, {**pair[0].changes, **pair[1].changes})

        pairs = [
            (it, more) for it in beam for more in singles if not {*more.changes} & {*it.changes}
        ]
        merged = (sorted({**a.changes, **b.changes}.items()) for a, b in sorted(pairs, key=guess))
        return [dict(each) for each in dict.fromkeys(map(tuple, merged))][:_COMBINATIONS]

    def _play(self, candidates: Iterable[Changes], share: float, draws: str) -> list[Tried]:
        playable = under(self._base, candidates)
        self._labels.update(variant.label for _, variant in playable)
        outcomes = self._trials.play([variant for _, variant in playable], share, draws)
        return [Tried(it[0], outcome) for it, outcome in zip(playable, outcomes, strict=True)]

    def _size(self, it: Tried) -> tuple[int, float]:
        """A change that upsets the figures which nobody aimed at is a large one."""
        rules, far = changing.size(self._base, it.changes)
        aimed = [aim.measure.key for aim in self._aims]
        return rules, far + _UPSET * it.outcome.upset(self._usual.outcome, but=aimed)

    def _nearness(self, it: Tried) -> tuple[float, tuple[int, float]]:
        return it.miss(self._aims), self._size(it)
