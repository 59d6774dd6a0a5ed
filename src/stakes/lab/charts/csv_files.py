"""Any chart as CSV, and a plot as rows to read."""

import csv
import io
from collections.abc import Iterable, Sequence

from stakes.lab.charts.plots import VIEWS, View, left_out, viewed
from stakes.simulation.reports import Exhibit, Heat, Plot, Series, Spans, Trend, percent

_MOST_ROWS = 1_000


def plot(drawn: Plot) -> str:
    rows: list[list[object]] = [["series", drawn.axis, *(view.replace("_", " ") for view in VIEWS)]]
    for series in drawn.series:
        views = [viewed(series, view) for view in VIEWS]
        rows += (
            [series.name, value, *(f"{v[value]:.12g}" for v in views)] for value in series.chances
        )
    return _written(rows)


def rows(drawn: Plot, view: View) -> list[list[str]]:
    values = sorted({value for series in drawn.series for value in series.chances})
    if len(values) > _MOST_ROWS:
        return []
    curves = [viewed(each._replace(chances=_at(values, each)), view) for each in drawn.series]
    cells = ([f"{x:,}", *(percent(c[x]) if x in c else "–" for c in curves)] for x in values)
    return [[drawn.axis, *(series.name for series in drawn.series)], *cells]


def _at(values: Sequence[int], series: Series) -> dict[int, float]:
    """With no chance for those that it lacks, but for any beyond where it was cut off."""
    end = max(series.chances) if left_out(series) else values[-1]
    return {value: series.chances.get(value, 0) for value in values if value <= end}


def exhibits(tables: Iterable[Exhibit]) -> str:
    """One under another."""
    parts = (_written([(it.title, *it.head[1:]), *it.rows]) for it in tables if it.rows)
    return "\r\n".join(parts)


def heat(drawn: Heat) -> str:
    header = [f"{drawn.rows.name} (down), {drawn.columns.name} (across)", *drawn.columns.values]
    rows = zip(drawn.rows.values, drawn.cells, strict=True)
    return _written([header, *([value, *row] for value, row in rows)])


def chart(drawn: Trend | Spans) -> str:
    if isinstance(drawn, Spans):
        return _written([["name", "value", "low", "high"], *drawn.spans])
    points = ([name, x, y] for name, line in drawn.lines.items() for x, y in line.items())
    return _written([["series", drawn.axis, drawn.title], *points])


def _written(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([_as_text(cell) for cell in row] for row in rows)
    return out.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would take -5d10 for a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
