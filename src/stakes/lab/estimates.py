"""Figures and their margins of error, from batches of simulated play."""

from collections.abc import Mapping, Sequence
from math import exp, fsum, lgamma, log, sqrt
from typing import NamedTuple

from stakes.simulation.playtests import Measure

_FEW = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78}


class Estimate(NamedTuple):
    value: float
    residuals: tuple[float, ...]
    """How far each batch pulls it from that value."""

    @property
    def margin(self) -> float | None:
        """The truth is this close, 19 times in 20. One batch cannot say."""
        freedom = len(self.residuals) - 1
        if not freedom:
            return None
        student = _FEW.get(freedom, 1.96 + 2.4 / freedom + 3 / freedom**2)
        return student * sqrt(fsum(each**2 for each in self.residuals) * (freedom + 1) / freedom)

    @property
    def could_be_zero(self) -> bool:
        return self.margin is None or abs(self.value) <= self.margin

    @property
    def is_beyond_doubt(self) -> bool:
        """Among many figures one would often seem real by luck, so this asks for more proof."""
        return self.margin is not None and abs(self.value) > 1.5 * self.margin

    def less(self, other: "Estimate") -> "Estimate":
        """Batch by batch, so that the luck which both had cancels out."""
        pairs = zip(self.residuals, other.residuals, strict=True)
        return Estimate(self.value - other.value, tuple(mine - theirs for mine, theirs in pairs))


def estimate(measure: Measure, batches: Sequence[Mapping[str, int]]) -> Estimate | None:
    counts = [(batch.get(measure.key, 0), batch.get(measure.per, 0)) for batch in batches]
    if not (among := sum(per for _, per in counts)):
        return None
    value = sum(count for count, _ in counts) / among
    return Estimate(value, tuple((count - value * per) / among for count, per in counts))


def chi_square_p_value(counts: Sequence[int]) -> float:
    """The chance that a fair die's faces would fall at least this unevenly, by Pearson's test.

    >>> round(chi_square_p_value([5, 8, 9, 8, 10, 20]), 4)
    0.0199
    """
    expected = sum(counts) / len(counts)
    half = sum((count - expected) ** 2 for count in counts) / expected / 2
    shape = (len(counts) - 1) / 2
    if half == 0 or half > 10 * shape + 100:
        return float(half == 0)
    steps = range(round(3 * half) + 50)
    below = fsum(exp((shape + n) * log(half) - half - lgamma(shape + n + 1)) for n in steps)
    return max(0.0, 1 - below)
