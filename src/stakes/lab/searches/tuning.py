"""The search for the fewest and smallest changes of house rules that meet some aims.

It tries every single change, then the pairs and triples that those suggest. An optimiser would
have to be told to prefer few changes, which this order does by itself.
"""

from collections.abc import Collection, Iterable, Sequence
from math import inf
from typing import NamedTuple

from stakes.lab.figures import VariantFigures
from stakes.lab.searches import changes as changing
from stakes.lab.searches.aims import Aim, holds
from stakes.lab.searches.changes import Changes, playable_variants, single_changes
from stakes.lab.searches.trials import Trials
from stakes.lab.variants import Variant

MOST_CHANGES = 3
_STEPS = (1, 2, 4, 8, 16)
_BRIEF_SHARE, _LONGER_SHARE, _CONFIRMING_SHARE = 0.1, 0.5, 2
_SIDE_EFFECT_WEIGHT = 30
"""The weight by which moving every other figure by a thirtieth counts like doubling a number."""
_BEAM, _COMBINATIONS, _FINALISTS, _MOST_CONFIRMED = 8, 40, 5, 3


class Tried(NamedTuple):
    changes: Changes
    outcome: VariantFigures

    def miss(self, aims: Iterable[Aim], margins: float = 0) -> float:
        """Return how far this misses the aims, given so many margins of error in its favour."""
        figures = ((aim, self.outcome.estimates.get(aim.measure.key)) for aim in aims)
        return sum(
            aim.miss(figure.value, margins * (figure.margin or 0)) if figure else inf
            for aim, figure in figures
        )


class Tuned(NamedTuple):
    usual: VariantFigures
    best: Tried
    """The best changes, played beside the usual rules on draws that the search never used."""
    meets: bool
    tried: int
    held: Sequence[Aim]
    """The other figures that had to stay near where they were."""
    upsetting: Tried | None = None
    """When nothing would do, a change that would have if it had not moved those."""


class Tuner:
    def __init__(self, trials: Trials, base: Variant, aims: Sequence[Aim], is_bold: bool) -> None:
        """A bold search tries any value that the rules allow, and lets other figures go."""
        self._trials, self._base, self._asked, self._is_bold = trials, base, aims, is_bold
        self._labels: set[str] = set()
        trials.stage("Playing the rules as they are", 0.05, _CONFIRMING_SHARE)
        (self._usual,) = self._play([{}], _CONFIRMING_SHARE, "confirming")
        self._held = [] if is_bold else holds(self._usual.outcome, aims)
        self._aims = [*aims, *self._held]

    def search(self, among: Collection[str] = ()) -> Tuned:
        usual = self._usual
        if not usual.miss(self._aims):
            return Tuned(usual.outcome, usual, True, 0, self._held)
        candidates: Sequence[Changes] = single_changes(self._base, _STEPS, among)
        singles: list[Tried] = []
        nearest = [usual]
        for number in range(1, MOST_CHANGES + 1):
            doing = f"Trying {number} at a time"
            self._trials.stage(doing, 1 - 0.5**number, len(candidates) * _BRIEF_SHARE + 12)
            before, *screened = self._play([{}, *candidates], _BRIEF_SHARE, "glancing")
            screened += self._play(self._between(screened), _BRIEF_SHARE, "glancing")
            if confirmed := self._smallest_confirmed(screened):
                return Tuned(usual.outcome, confirmed, True, len(self._labels) - 1, self._held)
            singles = singles or screened
            beam = sorted(screened, key=self._nearness)[:_BEAM]
            nearest += [*beam[:2], *sorted(screened, key=self._surest)[:_MOST_CONFIRMED]]
            candidates = self._combined(before, beam, singles)
        return self._nearest_of(nearest)

    def _nearest_of(self, finalists: Sequence[Tried]) -> Tuned:
        work = len(finalists) * _LONGER_SHARE + 2 * _CONFIRMING_SHARE
        self._trials.stage("Measuring the nearest", 1, work)
        distinct = {changing.label(tried.changes): tried.changes for tried in finalists}
        looked = sorted(self._play(distinct.values(), _LONGER_SHARE, "looking"), key=self._surest)
        near = next((tried for tried in looked if not tried.miss(self._held)), self._usual)
        best, boldest = self._play(
            [near.changes, looked[0].changes], _CONFIRMING_SHARE, "confirming"
        )
        best = best if self._is_a_real_gain(best) else self._usual
        upsetting = boldest if boldest.miss(self._held) and not boldest.miss(self._asked) else None
        tried, meets = len(self._labels) - 1, not best.miss(self._aims)
        return Tuned(self._usual.outcome, best, meets, tried, self._held, upsetting)

    def _is_a_real_gain(self, tried: Tried) -> bool:
        """Return whether a change comes nearer to the aims, and by more than luck."""
        changes = (
            tried.outcome.difference_from(aim.measure.key, self._usual.outcome)
            for aim in self._asked
        )
        is_nearer = tried.miss(self._asked) < self._usual.miss(self._asked)
        return is_nearer and any(change and change.is_beyond_doubt for change in changes)

    def _between(self, screened: Sequence[Tried]) -> Iterable[Changes]:
        nearest = sorted(screened, key=self._nearness)[:_MOST_CONFIRMED]
        nearby = (
            changes for tried in nearest for changes in changing.nearby(self._base, tried.changes)
        )
        return {
            changing.label(changes): changes
            for changes in nearby
            if changing.label(changes) not in self._labels
        }.values()

    def _smallest_confirmed(self, screened: Sequence[Tried]) -> Tried | None:
        """Return the smallest of these changes, or of milder ones, that surely meets the aims."""
        smallest = sorted(screened, key=self._size)
        likely = [tried for tried in smallest if not tried.miss(self._aims)][:_FINALISTS]
        hopeful = [
            tried for tried in smallest if 0 == tried.miss(self._aims, 1) < tried.miss(self._aims)
        ]
        meeting = self._meeting([tried.changes for tried in (*likely, *hopeful[:_FINALISTS])])
        if meeting:
            meeting += self._meeting([*changing.milder(self._base, meeting[0].changes)])
        for tried in sorted(meeting, key=self._size)[:_MOST_CONFIRMED]:
            (proof,) = self._play([tried.changes], _CONFIRMING_SHARE, "confirming")
            if not (proof.miss(self._asked, -1) or proof.miss(self._held)) and self._is_a_real_gain(
                proof
            ):
                return proof
        return None

    def _meeting(self, candidates: Sequence[Changes]) -> list[Tried]:
        looked = self._play(candidates, _LONGER_SHARE, "looking")
        return sorted(
            (tried for tried in looked if not tried.miss(self._aims, -0.25)), key=self._size
        )

    def _combined(
        self, before: Tried, beam: Sequence[Tried], singles: Sequence[Tried]
    ) -> Sequence[Changes]:
        """Return each of the beam with one more change: the likeliest, if effects add up."""

        def guess(pair: tuple[Tried, Tried]) -> tuple[float, tuple[int, float]]:
            def value(key: str) -> float:
                first, second, usual = (
                    tried.outcome.figure(key).value for tried in (*pair, before)
                )
                return first + second - usual

            miss = sum(aim.miss(value(aim.measure.key)) for aim in self._aims)
            return miss, changing.size(self._base, {**pair[0].changes, **pair[1].changes})

        pairs = [
            (tried, single)
            for tried in beam
            for single in singles
            if not {*single.changes} & {*tried.changes}
        ]
        merged = (
            sorted({**tried.changes, **single.changes}.items())
            for tried, single in sorted(pairs, key=guess)
        )
        return [dict(changes) for changes in dict.fromkeys(map(tuple, merged))][:_COMBINATIONS]

    def _play(self, candidates: Iterable[Changes], share: float, draws: str) -> list[Tried]:
        playable = playable_variants(self._base, candidates, named=self._is_bold)
        self._labels.update(variant.label for _, variant in playable)
        outcomes = self._trials.play([variant for _, variant in playable], share, draws)
        played = zip(playable, outcomes, strict=True)
        return [Tried(changes, outcome) for (changes, _), outcome in played]

    def _size(self, tried: Tried) -> tuple[int, float]:
        """Return a change's size. One that upsets the figures which nobody aimed at is large."""
        rules, far = changing.size(self._base, tried.changes)
        aimed = [aim.measure.key for aim in self._asked]
        side_effects = tried.outcome.distance_from(self._usual.outcome, ignoring=aimed)
        return rules, far + _SIDE_EFFECT_WEIGHT * side_effects

    def _nearness(self, tried: Tried) -> tuple[float, tuple[int, float]]:
        return tried.miss(self._aims), self._size(tried)

    def _surest(self, tried: Tried) -> tuple[float, tuple[int, float]]:
        """Rank by how far inside the aims a change lands, since a brief look flatters many."""
        return tried.miss(self._asked, -2), self._size(tried)
