"""What a game with studies of its own imports: exact counting, reports and charts."""

from stakes.dice.keeping import kept_sum
from stakes.dice.sums import contest
from stakes.simulation.playtests import Scenes, Sessions
from stakes.simulation.reports import (
    Axis,
    Exhibit,
    Heat,
    Plot,
    Report,
    Series,
    Span,
    Spans,
    Trend,
    percent,
    series,
)
from stakes.simulation.strategies import Strategy, strategy_for
from stakes.simulation.studies import Study, counted, sheet_field

__all__ = [
    "Axis", "Exhibit", "Heat", "Plot", "Report", "Scenes", "Series", "Sessions", "Span", "Spans",
    "Strategy", "Study", "Trend", "contest", "counted", "kept_sum", "percent", "series",
    "sheet_field", "strategy_for",
]  # fmt: skip
