"""A report in the terminal."""

import json
import sys
from collections.abc import Iterator
from typing import Literal

from stakes.simulation.reports import Exhibit, Heat, Report, Series, Trend, percent

_MOST_ROWS = 50
_BAR_WIDTH = 32
_MOST_COLUMNS = 10
_FAINT_CHANCE = 0.00005


def show(report: Report, as_json: bool) -> None:
    if as_json:
        sys.set_int_max_str_digits(0)  # a long duel's fractions
        print(json.dumps(report.data(), default=str))
    else:
        print("\n".join(_lines(report)), flush=True)
    for note in report.notes:
        print(note, file=sys.stderr)


def _lines(report: Report) -> Iterator[str]:
    yield from report.findings
    width = max((len(label) for label, _ in report.figures), default=0)
    if report.figures:
        yield ""
    yield from (f"  {label:<{width}}  {figure}" for label, figure in report.figures)
    for plot in report.plots:
        for series in plot.series:
            yield f"\n{plot.title}: {series.name.lower()}" if plot.series[1:] else f"\n{plot.title}"
            yield from _bars(plot.axis, series)
    yield from (_table(_heat_table(heat), "right") for heat in report.heats)
    trends = (_trend_table(chart) for chart in report.charts if isinstance(chart, Trend))
    yield from (_table(exhibit, "left") for exhibit in (*report.exhibits, *trends))
    if report.exhibits and report.notes:
        yield ""


def _table(exhibit: Exhibit, justify: Literal["left", "right"]) -> str:
    # Rich takes longer to import than most odds take to count, and those need no table.
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(head, justify=justify) for head in exhibit.head), box=None)
    for row in exhibit.rows:
        table.add_row(*row)
    console = Console(width=10_000, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        console.print(table)
    return "\n".join(
        ["", exhibit.title, *(f" {row}".rstrip() for row in captured.get().splitlines())]
    )


def _heat_table(heat: Heat) -> Exhibit:
    title = f"{heat.title} (%)" if heat.percentages else heat.title
    rows = zip(heat.rows.values, heat.cells, strict=True)
    return Exhibit(
        f"{title}. Down: {heat.rows.name}. Across: {heat.columns.name}.",
        ("", *map(str, heat.columns.values)),
        tuple((str(value), *map(heat.written, row)) for value, row in rows),
    )


def _trend_table(trend: Trend) -> Exhibit:
    places = sorted({place for line in trend.lines.values() for place in line})
    places = places[:: len(places) // -_MOST_COLUMNS][::-1]
    rows = (
        (name, *(f"{line[place]:.1f}" if place in line else "–" for place in places))
        for name, line in trend.lines.items()
    )
    return Exhibit(trend.title, (trend.axis, *map(str, places)), tuple(rows))


def _bars(axis: str, series: Series) -> Iterator[str]:
    rows = _rows(series)
    tallest = max(chance for _, chance, _ in rows) or 1
    width = max(len(axis), *(len(label) for label, _, _ in rows))
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    yield f"  {axis:>{width}}   chance  at least"
    for label, chance, at_least in rows:
        bar = block * round(_BAR_WIDTH * chance / tallest)
        yield f"  {label:>{width}}  {percent(chance):>7}   {percent(at_least):>7}  {bar}".rstrip()


def _rows(series: Series) -> list[tuple[str, float, float]]:
    """Return each row's label, chance and chance of at least that.

    When there are many results they share rows, and each faint tail gets one.
    """
    chances = series.chances
    values = list(chances)
    groups = [[value] for value in values]
    if len(values) > _MOST_ROWS:
        faint = _FAINT_CHANCE * min(1.0, 50 * max(chances.values()))
        visible = [index for index, value in enumerate(values) if chances[value] >= faint]
        middle = values[visible[0] : visible[-1] + 1]
        size = -(-len(middle) // _MOST_ROWS)
        shared = (middle[start : start + size] for start in range(0, len(middle), size))
        groups = [
            group for group in (values[: visible[0]], *shared, values[visible[-1] + 1 :]) if group
        ]
    rows: list[tuple[str, float, float]] = []
    lower = 0.0
    for group in groups:
        chance = sum(map(chances.__getitem__, group))
        label = str(group[0]) if len(group) == 1 else f"{group[0]} to {group[-1]}"
        # Floats cannot tell 1 from just under it, nor 0 from just over.
        at_least = min(max(1 - lower, 1e-12), 1 - 1e-12) if rows else 1.0
        rows.append((label, max(chance, 1e-12), at_least))
        lower += chance
    return rows
