"""What a study finds, as plain data. The terminal and the lab page each draw it their own way.

These are tuples rather than `Data`, so that `stakes odds` need not import msgspec.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple


class Series(NamedTuple):
    name: str
    chances: Mapping[int, float]


class Plot(NamedTuple):
    """One or more distributions over the same axis."""

    title: str
    axis: str
    series: tuple[Series, ...]


class Axis(NamedTuple):
    name: str
    values: Sequence[int]


class Heat(NamedTuple):
    """A figure for each pair of numbers."""

    title: str
    rows: Axis
    columns: Axis
    cells: Sequence[Sequence[float | None]]
    percentages: bool = False
    middle: float = 0
    reach: float = 1
    """Cells are pale at `middle`, and fully coloured this far to either side."""
    places: int = 2

    def written(self, cell: float | None) -> str:
        if cell is None:
            return "–"
        return percent(cell, places=0)[:-1] if self.percentages else f"{cell:.{self.places}f}"


class Exhibit(NamedTuple):
    """A table of figures that are already written out. The first cell of a row names it."""

    title: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Trend(NamedTuple):
    """Figures that change along an axis."""

    title: str
    axis: str
    lines: Mapping[str, Mapping[int, float]]


class Span(NamedTuple):
    name: str
    value: float
    low: float
    high: float


class Spans(NamedTuple):
    """Figures side by side, each with the range that goes with it."""

    title: str
    spans: tuple[Span, ...]
    percentages: bool = False


class Report(NamedTuple):
    findings: tuple[str, ...]
    figures: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    plots: tuple[Plot, ...] = ()
    heats: tuple[Heat, ...] = ()
    exhibits: tuple[Exhibit, ...] = ()
    charts: tuple[Trend | Spans, ...] = ()
    data: Callable[[], dict[str, Any]] = dict
    """What `--json` prints. It waits to be asked, since reducing many fractions is slow."""
    rule_sets: Mapping[str, Mapping[str, Any]] = {}
    """The changes of house rules that it recommends for starting a table, by name."""


def series(name: str, weights: Mapping[int, int]) -> Series:
    total = sum(weights.values())
    return Series(name, {value: weights[value] / total for value in sorted(weights)})


def figure_of(value: float, share: bool) -> str:
    return percent(value, 1) if share else f"{value:,.2f}".replace("-", "−")


def percent(chance: Fraction | float, places: int = 2) -> str:
    """Return a chance as a percentage: never 0% for what can happen, nor 100% for what can fail.

    >>> percent(0.25), percent(0.999, places=0), percent(1e-9), percent(1)
    ('25.00%', '>99%', '<0.01%', '100%')
    """
    step, shown = 10**-places, round(float(chance) * 100, places)
    if chance in (0, 1):
        return f"{shown:.0f}%"
    if shown in (0, 100):
        return f"<{step:.{places}f}%" if shown == 0 else f">{100 - step:.{places}f}%"
    return f"{shown:.{places}f}%"
