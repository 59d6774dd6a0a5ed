"""Plots and heat maps as SVG, drawn for the width that they are shown at."""

from collections.abc import Iterator
from itertools import accumulate, count, pairwise
from math import ceil
from typing import Literal, get_args
from xml.etree.ElementTree import tostring

from stakes.lab.charts.canvas import LEFT, LINE, RIGHT, TOP, add, canvas, legend, pen, round_step
from stakes.simulation.reports import Heat, Plot, Series, percent

View = Literal["exactly", "at_least", "at_most"]
VIEWS: tuple[View, ...] = get_args(View)

_MOST_MARKS = 60
_NEARLY_SURE = 1 - 1e-15


def chances_in_view(series: Series, view: View) -> dict[int, float]:
    if view == "exactly":
        return dict(series.chances)
    values = sorted(series.chances, reverse=view == "at_least")
    beyond = chance_beyond_end(series)
    initial = beyond if view == "at_least" else 0
    sums = accumulate((series.chances[value] for value in values), initial=initial)
    chances = dict(zip(values, (min(_NEARLY_SURE, total) for total in [*sums][1:]), strict=True))
    # Sums of floats miss 1 either way, so certainty goes by what can happen.
    for value in reversed(values) if view == "at_least" or not beyond else ():
        chances[value] = 1
        if series.chances[value]:
            break
    return dict(sorted(chances.items()))


def chance_beyond_end(series: Series) -> float:
    """Return the chance of what lies beyond a series' end, as the longest fights do."""
    return round(1 - sum(series.chances.values()), 9)


def plot(chart: Plot, view: View, width: int) -> str:
    height = min(380, max(240, width // 2))
    bottom = height - 40
    title = f"{chart.title}: the chance of {view.replace('_', ' ')} this"
    svg = canvas(title, width, height + LINE * len(chart.series))
    low, high = _visible(chart)
    curves = [
        {x: y for x, y in chances_in_view(series, view).items() if low <= x <= high}
        for series in chart.series
    ]
    rise = round_step(max((y for curve in curves for y in curve.values()), default=1) / 5)
    ceiling = rise * ceil(max(y for curve in curves for y in curve.values()) / rise - 1e-9)

    def across(value: float) -> float:
        return round(LEFT + (value - low + 0.5) / (high - low + 1) * (width - LEFT - RIGHT), 1)

    def up(chance: float) -> float:
        return round(bottom - chance / ceiling * (bottom - TOP), 1)

    for n in range(round(ceiling / rise) + 1):
        y = up(n * rise)
        faint = 0.15 if n else 0.7
        add(svg, "path", d=f"M{LEFT} {y}H{width - RIGHT}", stroke="currentColor", opacity=faint)
        add(svg, "text", f"{n * rise * 100:.3g}%", x=LEFT - 6, y=y + 4, text_anchor="end")
    room = (width - LEFT) / (16 + 7 * max(len(f"{low:,}"), len(f"{high:,}")))
    stride = max(1, round(round_step((high - low + 1) / room)))
    for value in range(-(-low // stride) * stride, high + 1, stride):
        add(svg, "text", f"{value:,}", x=across(value), y=bottom + 16, text_anchor="middle")
    add(svg, "text", chart.axis, x=(width + LEFT) / 2, y=bottom + 33, text_anchor="middle")
    for n, (series, curve) in enumerate(zip(chart.series, curves, strict=True)):
        shown, line = list(curve.items()), list(_with_gaps(curve, view))
        points = " ".join(f"{across(x)},{up(y)}" for x, y in line[:: len(line) // (8 * width) | 1])
        add(svg, "polyline", points=points, fill="none", stroke_linejoin="round", **pen(n))
        for x, y in shown if len(shown) <= _MOST_MARKS else ():
            mark = add(svg, "circle", cx=across(x), cy=up(y), r=3.5, fill=pen(n)["stroke"])
            add(mark, "title", f"{series.name}, {x:,}: {percent(y)}")
        legend(svg, n, series.name, height, width)
    return tostring(svg, encoding="unicode")


def heat(chart: Heat, width: int) -> str:
    rows, columns = len(chart.cells), len(chart.cells[0])
    left, top = 40, TOP + 32
    across, down = max(28, min(52, (width - 42) // columns)), 27  # a cell's width and height
    title = f"{chart.title} (%)" if chart.percentages else chart.title
    svg = canvas(title, max(left + across * columns + 2, min(width, 560)), top + down * rows + 2)
    add(svg, "text", chart.columns.name, x=left, y=top - 24)
    turned = f"translate(11 {top + max(down * rows / 2, 20)}) rotate(-90)"
    add(svg, "text", chart.rows.name, transform=turned, text_anchor="middle")
    for n, value in enumerate(chart.columns.values):
        add(svg, "text", str(value), x=left + across * (n + 0.5), y=top - 6, text_anchor="middle")
    for n, row in enumerate(chart.cells):
        y = top + down * n
        add(svg, "text", str(chart.rows.values[n]), x=left - 6, y=y + 18, text_anchor="end")
        for x, cell in zip(count(left, across), row, strict=False):
            lean = 0 if cell is None else (cell - chart.middle) / (chart.reach or 1)
            add(svg, "rect", x=x, y=y, width=across - 1, height=down - 1, rx=3, fill=_shade(lean))
            place = {"x": x + across / 2, "y": y + 17, "font_size": 11}
            add(svg, "text", chart.written(cell), text_anchor="middle", fill="#1b1b1b", **place)
    return tostring(svg, encoding="unicode")


def _with_gaps(curve: dict[int, float], view: View) -> Iterator[tuple[int, float]]:
    """Yield the points, and the true height at each edge of a run of impossible results."""
    yield from list(curve.items())[:1]
    for (before, was), (value, now) in pairwise(curve.items()):
        between = {"exactly": 0.0, "at_least": now, "at_most": was}[view]
        if value - before > 1:
            yield from [(before + 1, between), (value - 1, between)]
        yield value, now


def _visible(chart: Plot) -> tuple[int, int]:
    """Return the range of values worth drawing: a long, faint tail would flatten the rest."""
    values = []
    for series in chart.series:
        faint = max(series.chances.values()) / 5000 if len(series.chances) > 40 else 0
        values += [value for value, chance in series.chances.items() if chance >= faint]
    return min(values), max(values)


def _shade(lean: float) -> str:
    pale = (246, 242, 230)
    full = (64, 178, 140) if lean > 0 else (235, 140, 84)
    share = min(1.0, abs(lean))
    return "#" + "".join(
        f"{round(start + (end - start) * share):02x}" for start, end in zip(pale, full, strict=True)
    )
