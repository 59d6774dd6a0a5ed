"""A report as one HTML file that needs nothing else."""

from importlib.resources import files

import jinja2

from stakes.lab.answers import drawn
from stakes.simulation.reports import Report

_WIDTHS = 640, 328


def html(title: str, command: str, report: Report) -> str:
    source = (files("stakes.lab") / "report.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    broad, narrow = (drawn({"": report}, width) for width in _WIDTHS)
    return str(template.render(title=title, command=command, answer=broad, narrow=narrow))
