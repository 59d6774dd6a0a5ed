"""Reports laid side by side and drawn, for a page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from stakes.core.data import Data
from stakes.lab.charts import csv_files, plots, trends
from stakes.lab.charts.plots import View
from stakes.simulation.reports import Exhibit, Heat, Plot, Report, Spans, Trend


class Picture(Data):
    title: str
    svg: str
    csv: str
    table: list[list[str]] = []
    """The same figures to read, where there are few enough."""


class Answer(Data):
    labels: list[str]
    findings: list[tuple[str, str]]
    figures: dict[str, list[str]]
    """Each figure, for each label."""
    exhibits: list[Exhibit]
    notes: list[str]
    problems: list[str]
    pictures: list[Picture]
    has_views: bool
    csv: str
    """The figures and the exhibits."""
    rule_sets: dict[str, Mapping[str, Any]]
    ticket: str = ""


def drawn(
    reports: dict[str, Report], width: int, view: View = "exactly", problems: Sequence[str] = ()
) -> Answer:
    if len(reports) > 1:
        reports = {label: _labelled(label, report) for label, report in reports.items()}
    each_ones = [dict(report.figures) for report in reports.values()]
    figures = {name: [it.get(name, "") for it in each_ones] for one in each_ones for name in one}
    rows = tuple((name, *cells) for name, cells in figures.items())
    exhibits = [exhibit for report in reports.values() for exhibit in report.exhibits]
    overlaid = _overlaid(reports)
    pictures = [
        *(_picture(chart, width) for report in reports.values() for chart in report.charts),
        *(
            Picture(p.title, plots.plot(p, view, width), csv_files.plot(p), csv_files.rows(p, view))
            for p in overlaid
        ),
        *(Picture(h.title, plots.heat(h, width), csv_files.heat(h)) for h in _compared(reports)),
    ]
    return Answer(
        list(reports),
        [(label, finding) for label, report in reports.items() for finding in report.findings],
        figures,
        exhibits,
        list(dict.fromkeys(note for report in reports.values() for note in report.notes)),
        list(dict.fromkeys(problems)),
        pictures,
        has_views=bool(overlaid),
        csv=csv_files.exhibits([Exhibit("Figures", ("", *reports), rows), *exhibits]),
        rule_sets={name: it for each in reports.values() for name, it in each.rule_sets.items()},
    )


def _labelled(label: str, report: Report) -> Report:
    return report._replace(
        charts=tuple(it._replace(title=f"{label}: {it.title}") for it in report.charts),
        exhibits=tuple(it._replace(title=f"{label}: {it.title}") for it in report.exhibits),
    )


def _picture(chart: Trend | Spans, width: int) -> Picture:
    svg = trends.trend(chart, width) if isinstance(chart, Trend) else trends.spans(chart, width)
    return Picture(chart.title, svg, csv_files.chart(chart))


def _overlaid(reports: dict[str, Report]) -> list[Plot]:
    """Plots that share a title become one, with each series named for its report."""
    plots: dict[str, Plot] = {}
    for label, report in reports.items():
        for plot in report.plots:
            drawn = list(plots[plot.title].series if plot.title in plots else ())
            for each in plot.series:
                name = (
                    label if len(plot.series) == 1 else f"{each.name}: {label}".removesuffix(": ")
                )
                # One line would only hide the other.
                twin = next((n for n, old in enumerate(drawn) if old.chances == each.chances), None)
                if twin is None:
                    drawn.append(each._replace(name=name))
                else:
                    drawn[twin] = each._replace(
                        name=f"{drawn[twin].name} and {name.removeprefix(f'{each.name}: ')}"
                    )
            plots[plot.title] = plot._replace(series=tuple(drawn))
    return list(plots.values())


def _compared(reports: dict[str, Report]) -> Iterator[Heat]:
    """Each report's heat maps, with how its chances differ from the first report's."""
    first = next(iter(reports.values()), Report(()))
    for label, report in reports.items():
        for heat, base in zip_longest(report.heats, first.heats[: len(report.heats)]):
            yield heat._replace(title=f"{label}: {heat.title}") if len(reports) > 1 else heat
            if report is not first and heat.percentages and base and base[1:3] == heat[1:3]:
                rows = zip(heat.cells, base.cells, strict=True)
                cells = [
                    [100 * ((new or 0) - (old or 0)) for new, old in zip(*row, strict=True)]
                    for row in rows
                ]
                reach = max(abs(cell) for row in cells for cell in row)
                yield Heat(
                    f"{label}: points of change",
                    heat.rows,
                    heat.columns,
                    cells,
                    reach=reach,
                    places=1,
                )
