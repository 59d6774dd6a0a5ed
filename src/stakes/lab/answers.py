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
    """The picture's figures as rows to read, where there are few enough."""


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
    """The figures and the exhibits, as CSV."""
    rule_sets: dict[str, Mapping[str, Any]]
    ticket: str = ""


def drawn(
    reports: dict[str, Report], width: int, view: View = "exactly", problems: Sequence[str] = ()
) -> Answer:
    charts = [*_together(reports)]
    if len(reports) > 1:
        reports = {label: _labelled(label, report) for label, report in reports.items()}
    by_report = [dict(report.figures) for report in reports.values()]
    names = [name for column in by_report for name in column]
    figures = {name: [column.get(name, "") for column in by_report] for name in names}
    rows = tuple((name, *cells) for name, cells in figures.items())
    exhibits = [exhibit for report in reports.values() for exhibit in report.exhibits]
    overlaid = _overlaid(reports)
    pictures = [
        *(_picture(chart, width) for chart in charts),
        *(
            Picture(
                plot.title,
                plots.plot(plot, view, width),
                csv_files.plot(plot),
                csv_files.rows(plot, view),
            )
            for plot in overlaid
        ),
        *(
            Picture(heat.title, plots.heat(heat, width), csv_files.heat(heat))
            for heat in _heats_with_changes(reports)
        ),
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
        rule_sets={
            name: rules for report in reports.values() for name, rules in report.rule_sets.items()
        },
    )


def _labelled(label: str, report: Report) -> Report:
    return report._replace(
        exhibits=tuple(
            exhibit._replace(title=f"{label}: {exhibit.title}") for exhibit in report.exhibits
        ),
    )


def _together(reports: dict[str, Report]) -> Iterator[Trend | Spans]:
    """Yield each report's charts, with those of the same title as one."""
    alike: dict[tuple[str, type], dict[str, Any]] = {}
    for label, report in reports.items():
        for chart in report.charts:
            alike.setdefault((chart.title, type(chart)), {})[label] = chart
    for by_label in alike.values():
        (label, first), *others = by_label.items()
        if not others:
            yield first._replace(title=f"{label}: {first.title}") if len(reports) > 1 else first
        elif isinstance(first, Spans):
            spans = [(span, label) for label, chart in by_label.items() for span in chart.spans]
            order = [*dict.fromkeys(span.name for span, _ in spans)]
            spans.sort(key=lambda pair: order.index(pair[0].name))
            named = (span._replace(name=f"{span.name}, {label}") for span, label in spans)
            yield first._replace(spans=tuple(named))
        else:
            charts = by_label.items()
            lines = {
                f"{name}, {label}": line
                for label, one in charts
                for name, line in one.lines.items()
            }
            yield first._replace(lines=lines)


def _picture(chart: Trend | Spans, width: int) -> Picture:
    svg = trends.trend(chart, width) if isinstance(chart, Trend) else trends.spans(chart, width)
    return Picture(chart.title, svg, csv_files.chart(chart))


def _overlaid(reports: dict[str, Report]) -> list[Plot]:
    """Return one plot for each title, with each series named for its report."""
    plots: dict[str, Plot] = {}
    for label, report in reports.items():
        for plot in report.plots:
            merged = list(plots[plot.title].series if plot.title in plots else ())
            for series in plot.series:
                name = f"{series.name}: {label}".removesuffix(": ") if plot.series[1:] else label
                # Equal series share a line, since one would only hide the other.
                equal = (index for index, old in enumerate(merged) if old.chances == series.chances)
                if (twin := next(equal, None)) is None:
                    merged.append(series._replace(name=name))
                else:
                    both = f"{merged[twin].name} and {name.removeprefix(f'{series.name}: ')}"
                    merged[twin] = series._replace(name=both)
            plots[plot.title] = plot._replace(series=tuple(merged))
    return list(plots.values())


def _heats_with_changes(reports: dict[str, Report]) -> Iterator[Heat]:
    """Yield each report's heat maps, with how its chances differ from the first report's."""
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
