"""What one variant's play came to, and how that differs from another's."""

from collections import Counter
from collections.abc import Container, Iterator
from difflib import get_close_matches
from statistics import fmean
from typing import Any

from stakes.core.text.words import quoted
from stakes.lab.batches import Simulation
from stakes.lab.estimates import Estimate, estimate
from stakes.lab.variants import Variant
from stakes.simulation.playtests import Measure
from stakes.simulation.reports import Report, Span

_MOST_TOLD = 3


class VariantFigures:
    """One variant's figures."""

    def __init__(self, simulation: Simulation, place: int) -> None:
        self.variant: Variant = simulation.variants[place]
        batches = [simulation.batches[n][place] for n in sorted(simulation.batches)]
        self.scenes = sum(batch["scenes"] for batch in batches)
        self.sessions, self._batches = simulation.played, len(batches)
        self.measures = {measure.key: measure for measure in self.variant.measures()}
        estimates = {key: estimate(measure, batches) for key, measure in self.measures.items()}
        self.estimates = {key: figure for key, figure in estimates.items() if figure}
        self._counted = {key for batch in batches for key in batch}
        self._tallies = batches

    def details(self) -> Report:
        return self.variant.playtest.details(sum(self._tallies, Counter()), self.variant.rules)

    def misspellings(self) -> Iterator[str]:
        """Yield a note for each key that is read and never counted, if one like it goes unread."""
        read = {key for measure in self.measures.values() for key in (measure.key, measure.per)}
        for key in () if self.variant.playtest.generates_keys else sorted(read - self._counted):
            for meant in get_close_matches(key, self._counted - read, n=1, cutoff=0.8):
                yield f"Nothing was counted as {quoted(key)}. Does a measure mean {quoted(meant)}?"

    def findings(self) -> list[str]:
        figures = {key: figure.value for key, figure in self.estimates.items()}
        return list(self.variant.playtest.findings(figures, self.variant.rules))

    def difference_from(self, key: str, first: "VariantFigures") -> Estimate | None:
        if self is first or key not in self.estimates or key not in first.estimates:
            return None
        return self.estimates[key].minus(first.estimates[key])

    def figure(self, key: str) -> Estimate:
        """Return a figure, which is zero if there was nothing to divide by."""
        return self.estimates.get(key) or Estimate(0, (0,) * self._batches)

    def figures(self, first: "VariantFigures") -> dict[str, dict[str, Any]]:
        """Return the figures as plain data, each with its change from the first variant."""
        figures: dict[str, dict[str, Any]] = {}
        for key, figure in self.estimates.items():
            figures[key] = {"value": figure.value, "margin": figure.margin}
            if change := self.difference_from(key, first):
                noise = change.could_be_zero
                figures[key] |= {
                    "change": change.value,
                    "change_margin": change.margin,
                    "noise": noise,
                }
        return figures

    def distance_from(self, first: "VariantFigures", ignoring: Container[str] = ()) -> float:
        """Return how far the figures moved, each as a share of its range. Headlines count twice."""
        general = [
            measure
            for key, measure in self.measures.items()
            if not (measure.group or key in ignoring)
        ]
        distances = [self._distance(measure, first) for measure in general]
        return fmean(distances, [1 + measure.headline for measure in general]) if general else 0

    def _distance(self, measure: Measure, first: "VariantFigures") -> float:
        was, now = (variant.figure(measure.key).value for variant in (first, self))
        return abs(now - was) / (1 if measure.share else 4 * max(abs(was), abs(now), 1e-9))

    def differences(
        self, first: "VariantFigures", ignoring: Container[str] = ()
    ) -> tuple[list[str], list[str]]:
        """Return the weightiest changes in words, and the headlines that may be noise."""
        real, noise = {}, []
        for key, measure in self.measures.items():
            if measure.group or key in ignoring or not (change := self.difference_from(key, first)):
                continue
            was, now = (variant.estimates[key].value for variant in (first, self))
            if change.could_be_zero:
                noise += [measure.in_a_sentence] if measure.headline else []
            elif measure.headline or change.is_beyond_doubt:
                moves = f"{'rises' if now > was else 'falls'} from {measure.written(was)}"
                words = f"{measure.in_a_sentence} {moves} to {measure.written(now)}"
                is_main = key == next(iter(self.measures))
                real[words] = is_main, self._distance(measure, first)
        return sorted(real, key=real.__getitem__, reverse=True)[:_MOST_TOLD], noise


def figures_of(simulation: Simulation) -> list[VariantFigures]:
    return [VariantFigures(simulation, place) for place in range(len(simulation.variants))]


def span(name: str, figure: Estimate) -> Span:
    margin = figure.margin or 0
    return Span(name, figure.value, figure.value - margin, figure.value + margin)


def with_margin(measure: Measure, figure: Estimate, signed: bool = False) -> str:
    scale, places = (100, 1) if measure.share else (1, 2)
    value = measure.written(figure.value)
    if signed:
        value = f"{figure.value * scale:+,.{places}f}".replace("-", "−")
    # Batches that all agree, as when something never happens, cannot show how sure that is.
    return f"{value} ±{figure.margin * scale:.{places}f}" if figure.margin else value
