"""What one variant's play came to, and how that differs from another's."""

from collections.abc import Container, Iterator
from difflib import get_close_matches
from statistics import fmean
from typing import Any

from stakes.core.text.words import quoted
from stakes.lab.batches import Simulation
from stakes.lab.estimates import Estimate, estimate
from stakes.lab.variants import Variant
from stakes.simulation.playtests import Measure
from stakes.simulation.reports import Span

_MOST_TOLD = 3


class VariantFigures:
    """One variant's figures."""

    def __init__(self, simulation: Simulation, place: int) -> None:
        self.variant: Variant = simulation.variants[place]
        batches = [simulation.batches[n][place] for n in sorted(simulation.batches)]
        self.scenes = sum(batch["scenes"] for batch in batches)
        self.sessions, self._batches = simulation.played, len(batches)
        self.measures = {measure.key: measure for measure in self.variant.measures()}
        found = {key: estimate(measure, batches) for key, measure in self.measures.items()}
        self.estimates = {key: each for key, each in found.items() if each}
        self._counted = {key for batch in batches for key in batch}

    def misspellings(self) -> Iterator[str]:
        """Of keys that a measure reads and nothing counts, where one much like it goes unread."""
        read = {key for each in self.measures.values() for key in (each.key, each.per)}
        for key in sorted(read - self._counted):
            for meant in get_close_matches(key, self._counted - read, n=1, cutoff=0.8):
                yield f"Nothing was counted as {quoted(key)}. Does a measure mean {quoted(meant)}?"

    def findings(self) -> list[str]:
        figures = {key: each.value for key, each in self.estimates.items()}
        return list(self.variant.playtest.findings(figures, self.variant.rules))

    def change(self, key: str, first: "VariantFigures") -> Estimate | None:
        if self is first or key not in self.estimates or key not in first.estimates:
            return None
        return self.estimates[key].less(first.estimates[key])

    def figure(self, key: str) -> Estimate:
        """Zero, if there was nothing to divide by."""
        return self.estimates.get(key) or Estimate(0, (0,) * self._batches)

    def figures(self, first: "VariantFigures") -> dict[str, dict[str, Any]]:
        """As plain data, with each one's change from the first."""
        figures: dict[str, dict[str, Any]] = {}
        for key, figure in self.estimates.items():
            figures[key] = {"value": figure.value, "margin": figure.margin}
            if it := self.change(key, first):
                noise = it.could_be_zero
                figures[key] |= {"change": it.value, "change_margin": it.margin, "noise": noise}
        return figures

    def upset(self, first: "VariantFigures", but: Container[str] = ()) -> float:
        """How far the figures have moved, each as a share of its range. Headlines count twice."""
        general = [it for key, it in self.measures.items() if not (it.group or key in but)]
        distances = [self._distance(each, first) for each in general]
        return fmean(distances, [1 + each.headline for each in general]) if general else 0

    def _distance(self, measure: Measure, first: "VariantFigures") -> float:
        was, now = (each.figure(measure.key).value for each in (first, self))
        return abs(now - was) / (1 if measure.share else 4 * max(abs(was), abs(now), 1e-9))

    def differences(
        self, first: "VariantFigures", but: Container[str] = ()
    ) -> tuple[list[str], list[str]]:
        """The weightiest changes from the first in words, and the headlines that may be noise."""
        real, noise = {}, []
        for key, measure in self.measures.items():
            if measure.group or key in but or not (change := self.change(key, first)):
                continue
            was, now = (each.estimates[key].value for each in (first, self))
            if change.could_be_zero:
                noise += [measure.in_a_sentence] if measure.headline else []
            elif measure.headline or change.is_beyond_doubt:
                moves = f"{'rises' if now > was else 'falls'} from {measure.written(was)}"
                words = f"{measure.in_a_sentence} {moves} to {measure.written(now)}"
                real[words] = key == next(iter(self.measures)), self._distance(measure, first)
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
