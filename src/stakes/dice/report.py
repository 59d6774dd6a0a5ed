"""An expression's odds as a report."""

import re
from fractions import Fraction
from math import floor
from typing import Any

from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.words import quoted
from stakes.dice.distribution import Distribution, distribution, odds_of_each
from stakes.dice.effort import Work
from stakes.dice.reading.typed import parse
from stakes.simulation.reports import Exhibit, Plot, Report, Span, Spans, Trend, percent, series

MOST_SWEPT = 20
_SWEEP = re.compile(r"(\w+)(?: *= *| +from +)(-?\d{1,4}) *(?:\.{2,3}|…|–|-|to) *(-?\d{1,4})")


def report(expression: str, depth: int) -> Report:
    odds, *others = odds_of_each(expression, depth)
    if others:
        return _side_by_side([odds, *others])
    lead = f"{odds.label}: read as {odds.reading}." if odds.label else f"Read as {odds.reading}."
    if odds.outcomes:
        chances = {outcome: float(odds.chance(outcome)) for outcome in odds.outcomes}
        figures = tuple((label, percent(chance)) for label, chance in chances.items())
        spans = tuple(Span(outcome, chance, chance, chance) for outcome, chance in chances.items())
        chart = Spans("Outcomes", spans, True)
        return Report((lead,), figures, odds.notes, charts=(chart,), data=lambda: _json_data(odds))
    if odds.sides:
        figures = tuple((name.title(), percent(chance)) for name, chance in _verdicts(odds).items())
        drawn = tuple(map(series, ("Left", "Right"), (side.weights for side in odds.sides)))
    else:
        figures = _summary(odds)
        drawn = (series("Chance", odds.weights),)
    plots = (Plot("Results", "result", drawn),)
    return Report((lead,), figures, odds.notes, plots, data=lambda: _json_data(odds))


def swept(expression: str, depth: int, sweep: str) -> Report:
    """The odds for each of several values of a name, as in `size=1..6`."""
    if not (asked := _SWEEP.fullmatch(sweep.strip())):
        raise Malformed(f"Write a sweep like size=1..6, not {quoted(sweep)}.")
    name, values = asked[1], range(int(asked[2]), int(asked[3]) + 1)
    if not 0 < len(values) <= MOST_SWEPT:
        raise TooLarge(f"A sweep goes up through at most {MOST_SWEPT} values.")
    notation = parse(expression, swept=name)
    if name.casefold() not in notation.names:
        raise Malformed(f"To sweep {quoted(name)}, name it in the mechanic, as in {name} = 3.")
    by_value = {
        value: distribution(notation, {name.casefold(): value}, depth, Work()) for value in values
    }
    if notation.outcomes:
        chances = {
            outcome: {value: by_value[value].chance(outcome) for value in values}
            for outcome in notation.outcomes
        }
        lines = {
            outcome: {value: 100 * float(chance) for value, chance in line.items()}
            for outcome, line in chances.items()
        }
        cells = {outcome: [*map(percent, line.values())] for outcome, line in chances.items()}
    else:
        lines = {"Mean": {value: float(odds.mean) for value, odds in by_value.items()}}
        cells = {"Mean": [f"{mean:,.2f}" for mean in lines["Mean"].values()]}
    rows = tuple(zip((f"{name} = {value}" for value in values), *cells.values(), strict=True))
    title = f"{'The chance of each outcome (%)' if notation.outcomes else 'The mean'}, by {name}"
    return Report(
        (f"Read as {notation.reading}.",),
        notes=by_value[values[0]].notes,
        exhibits=(Exhibit(title, ("", *cells), rows),),
        charts=(Trend(title, name, lines),),
        data=lambda: {"sweep": {value: _json_data(odds) for value, odds in by_value.items()}},
    )


def _side_by_side(outputs: list[Distribution]) -> Report:
    names = [output.label or f"Output {place}" for place, output in enumerate(outputs, 1)]
    named = [*zip(names, outputs, strict=True)]
    rows = tuple((name, *dict(_summary(output)).values()) for name, output in named)
    curves = tuple(series(name, output.weights) for name, output in named)
    return Report(
        tuple(f"{name}: read as {output.reading}." for name, output in named),
        plots=(Plot("Results", "result", curves),),
        exhibits=(Exhibit("Each output", ("", *dict(_summary(outputs[0]))), rows),),
        data=lambda: {"outputs": [*map(_json_data, outputs)]},
    )


def _summary(odds: Distribution) -> tuple[tuple[str, str], ...]:
    return (
        ("Mean", f"{floor(odds.mean * 100 + Fraction(1, 2)) / 100:,.2f}"),
        ("Standard deviation", f"{odds.deviation:,.2f}"),
        ("Range", f"{min(odds.weights):,} to {max(odds.weights):,}"),
    )


def _verdicts(odds: Distribution) -> dict[str, Any]:
    return {"win": odds.chance(1), "tie": odds.chance(0), "loss": odds.chance(-1)}


def _json_data(odds: Distribution) -> dict[str, Any]:
    outcomes = {str(value): odds.chance(value) for value in odds.outcomes or odds.weights}
    whole = {
        "reading": odds.reading,
        "notes": odds.notes,
        "label": odds.label,
        "mean": None if odds.outcomes else odds.mean,
        "outcomes": outcomes,
    }
    return whole | _verdicts(odds) if odds.sides else whole
