"""A playtest's charts as SVG: figures along an axis, and figures with their ranges."""

from math import ceil, floor
from xml.etree.ElementTree import tostring

from stakes.lab.charts.canvas import (
    LEFT,
    LINE,
    RIGHT,
    TOP,
    add,
    canvas,
    legend,
    pen,
    round_step,
    truncate,
)
from stakes.simulation.reports import Spans, Trend, figure_of

_ROW = 38


def trend(chart: Trend, width: int) -> str:
    height = min(340, max(220, width // 2))
    svg = canvas(chart.title, width, height + LINE * len(chart.lines))
    last = max(1, *(x for line in chart.lines.values() for x in line))
    first = min(0, *(x for line in chart.lines.values() for x in line))
    ticks = _ticks([0, *(y for line in chart.lines.values() for y in line.values())], 5)

    def across(x: float) -> float:
        return round(LEFT + (x - first) / (last - first) * (width - LEFT - RIGHT), 1)

    def up(y: float) -> float:
        return round(height - 40 - (y - ticks[0]) / (ticks[-1] - ticks[0]) * (height - 40 - TOP), 1)

    for y in ticks:
        rule = f"M{LEFT} {up(y)}H{width - RIGHT}"
        add(svg, "path", d=rule, stroke="currentColor", opacity=0.15 if y else 0.7)
        add(svg, "text", f"{y:g}", x=LEFT - 6, y=up(y) + 4, text_anchor="end")
    for x in range(first, last + 1, max(1, round(round_step((last - first) * 60 / width)))):
        add(svg, "text", f"{x:,}", x=across(x), y=height - 24, text_anchor="middle")
    add(svg, "text", chart.axis, x=(width + LEFT) / 2, y=height - 7, text_anchor="middle")
    for n, (name, line) in enumerate(chart.lines.items()):
        points = [f"{across(x)},{up(y)}" for x, y in line.items()]
        # The last point is repeated, so that a lone point is still drawn.
        add(
            svg,
            "polyline",
            points=" ".join(points + points[-1:]),
            fill="none",
            stroke_linecap="round",
            **pen(n),
        )
        legend(svg, n, name, height, width)
    return tostring(svg, encoding="unicode")


def spans(chart: Spans, width: int) -> str:
    bottom = TOP + _ROW * len(chart.spans)
    svg = canvas(chart.title, width, bottom + 20)
    ends = [end for span in chart.spans for end in span[1:]]
    ticks = _ticks(
        [0, *(min(1, max(0, end)) if chart.percentages else end for end in ends)], width // 90
    )

    def across(value: float) -> float:
        share = (value - ticks[0]) / (ticks[-1] - ticks[0])
        return round(16 + min(1, max(0, share)) * (width - 16 - RIGHT), 1)

    for x in ticks:
        rule = f"M{across(x)} {TOP - 6}V{bottom}"
        add(svg, "path", d=rule, stroke="currentColor", opacity=0.12 if x else 0.5)
        label = f"{x * 100:g}%" if chart.percentages else f"{x:g}"
        add(svg, "text", label, x=across(x), y=bottom + 15, text_anchor="middle")
    for n, (name, value, low, high) in enumerate(chart.spans):
        y = TOP + _ROW * n + 22
        figure = f": {figure_of(value, chart.percentages)}"
        add(svg, "text", truncate(name, width - 24 - 7 * len(figure)) + figure, x=22, y=y - 11)
        bar = {"stroke_width": 8, "stroke_linecap": "round", "opacity": 0.45}
        add(svg, "path", d=f"M{across(low)} {y}H{across(high)}", stroke=pen(0)["stroke"], **bar)
        add(svg, "circle", cx=across(value), cy=y, r=3.5)
    return tostring(svg, encoding="unicode")


def _ticks(values: list[float], roughly: int) -> list[float]:
    low, high = min(values), max(values)
    stride = round_step((high - low or 1) / roughly)
    first, last = floor(low / stride + 1e-9), ceil(high / stride - 1e-9)
    return [round(n * stride, 9) for n in range(first, max(last, first + 1) + 1)]
