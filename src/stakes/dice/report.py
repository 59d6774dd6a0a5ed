"""An expression's odds as a report."""

from fractions import Fraction
from math import floor
from typing import Any

from stakes.dice.distribution import Distribution, odds
from stakes.simulation.reports import Plot, Report, percent, series


def report(expression: str, depth: int) -> Report:
    found = odds(expression, depth)
    if found.sides:
        figures = tuple(
            (name.title(), percent(chance)) for name, chance in _verdicts(found).items()
        )
        drawn = tuple(map(series, ("Left", "Right"), (side.weights for side in found.sides)))
    else:
        figures = (
            ("Mean", f"{floor(found.mean * 100 + Fraction(1, 2)) / 100:,.2f}"),
            ("Standard deviation", f"{found.deviation:,.2f}"),
            ("Range", f"{min(found.weights):,} to {max(found.weights):,}"),
        )
        drawn = (series("Chance", found.weights),)
    plots = (Plot("Results", "result", drawn),)
    return Report(
        (f"Read as {found.reading}.",), figures, found.notes, plots, data=lambda: _data(found)
    )


def _verdicts(found: Distribution) -> dict[str, Any]:
    return {"win": found.chance(1), "tie": found.chance(0), "loss": found.chance(-1)}


def _data(found: Distribution) -> dict[str, Any]:
    outcomes = {str(value): found.chance(value) for value in found.weights}
    whole = {
        "reading": found.reading,
        "notes": found.notes,
        "mean": found.mean,
        "outcomes": outcomes,
    }
    return whole | _verdicts(found) if found.sides else whole
