"""Figures and their margins of error, from batches of simulated play."""

from collections.abc import Mapping, Sequence
from math import exp, fsum, lgamma, log, sqrt
from typing import NamedTuple

from stakes.simulation.playtests import Measure

_STUDENT_T = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78}
"""Student's t at 95%, for the degrees of freedom that are too few to approximate."""


class Estimate(NamedTuple):
    value: float
    residuals: tuple[float, ...]
    """How far each batch pulls the estimate from its value."""

    @property
    def margin(self) -> float | None:
        """The 95% margin of error, or None if there is only one batch."""
        freedom = len(self.residuals) - 1
        if not freedom:
            return None
        student = _STUDENT_T.get(freedom, 1.96 + 2.4 / freedom + 3 / freedom**2)
        return student * sqrt(
            fsum(residual**2 for residual in self.residuals) * (freedom + 1) / freedom
        )

    @property
    def could_be_zero(self) -> bool:
        return self.margin is None or abs(self.value) <= self.margin

    @property
    def is_beyond_doubt(self) -> bool:
        """Whether it is well clear of zero. Among many figures, one often seems real by luck."""
        return self.margin is not None and abs(self.value) > 1.5 * self.margin

    def minus(self, other: "Estimate") -> "Estimate":
        """Return the difference, batch by batch, so that the luck which both had cancels out."""
        pairs = zip(self.residuals, other.residuals, strict=True)
        return Estimate(self.value - other.value, tuple(mine - theirs for mine, theirs in pairs))


def estimate(measure: Measure, batches: Sequence[Mapping[str, int]]) -> Estimate | None:
    counts = [(batch.get(measure.key, 0), batch.get(measure.per, 0)) for batch in batches]
    if not (total := sum(per for _, per in counts)):
        return None
    value = sum(count for count, _ in counts) / total
    return Estimate(value, tuple((count - value * per) / total for count, per in counts))


def chi_square_p_value(counts: Sequence[int]) -> float:
    """Return the chance that a fair die would fall at least this unevenly, by Pearson's test.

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
