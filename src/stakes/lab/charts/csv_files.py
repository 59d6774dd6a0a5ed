"""Any chart as CSV, and a plot as rows to read."""

import csv
import io
from collections.abc import Iterable, Sequence

from stakes.lab.charts.plots import VIEWS, View, chance_beyond_end, chances_in_view
from stakes.simulation.reports import Exhibit, Heat, Plot, Series, Spans, Trend, percent

_MOST_ROWS = 1_000


def plot(chart: Plot) -> str:
    rows: list[list[object]] = [["series", chart.axis, *(view.replace("_", " ") for view in VIEWS)]]
    for series in chart.series:
        views = [chances_in_view(series, view) for view in VIEWS]
        rows += (
            [series.name, value, *(f"{curve[value]:.12g}" for curve in views)]
            for value in series.chances
        )
    return _as_csv(rows)


def rows(chart: Plot, view: View) -> list[list[str]]:
    values = sorted({value for series in chart.series for value in series.chances})
    if len(values) > _MOST_ROWS:
        return []
    curves = [
        chances_in_view(series._replace(chances=_chances_at(values, series)), view)
        for series in chart.series
    ]
    cells = (
        [f"{value:,}", *(percent(curve[value]) if value in curve else "–" for curve in curves)]
        for value in values
    )
    return [[chart.axis, *(series.name for series in chart.series)], *cells]


def _chances_at(values: Sequence[int], series: Series) -> dict[int, float]:
    """Return a series' chance of each value, or 0, up to any point at which it was cut off."""
    end = max(series.chances) if chance_beyond_end(series) else values[-1]
    return {value: series.chances.get(value, 0) for value in values if value <= end}


def exhibits(tables: Iterable[Exhibit]) -> str:
    """Return the exhibits as CSV, one under another."""
    parts = (
        _as_csv([(table.title, *table.head[1:]), *table.rows]) for table in tables if table.rows
    )
    return "\r\n".join(parts)


def heat(heat_map: Heat) -> str:
    header = [
        f"{heat_map.rows.name} (down), {heat_map.columns.name} (across)",
        *heat_map.columns.values,
    ]
    rows = zip(heat_map.rows.values, heat_map.cells, strict=True)
    return _as_csv([header, *([value, *row] for value, row in rows)])


def chart(figure: Trend | Spans) -> str:
    if isinstance(figure, Spans):
        return _as_csv([["name", "value", "low", "high"], *figure.spans])
    points = ([name, x, y] for name, line in figure.lines.items() for x, y in line.items())
    return _as_csv([["series", figure.axis, figure.title], *points])


def _as_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([_as_text(cell) for cell in row] for row in rows)
    return out.getvalue()


def _as_text(cell: object) -> object:
    """Return a cell that a spreadsheet will not take for a formula, as it would -5d10."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
