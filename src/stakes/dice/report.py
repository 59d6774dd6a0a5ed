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
    found, *others = odds_of_each(expression, depth)
    if others:
        return _side_by_side([found, *others])
    lead = (
        f"{found.label}: read as {found.reading}." if found.label else f"Read as {found.reading}."
    )
    if found.outcomes:
        chances = {it: float(found.chance(it)) for it in found.outcomes}
        figures = tuple((label, percent(chance)) for label, chance in chances.items())
        chart = Spans("Outcomes", tuple(Span(it, n, n, n) for it, n in chances.items()), True)
        return Report((lead,), figures, found.notes, charts=(chart,), data=lambda: _data(found))
    if found.sides:
        figures = tuple(
            (name.title(), percent(chance)) for name, chance in _verdicts(found).items()
        )
        drawn = tuple(map(series, ("Left", "Right"), (side.weights for side in found.sides)))
    else:
        figures = _summary(found)
        drawn = (series("Chance", found.weights),)
    plots = (Plot("Results", "result", drawn),)
    return Report((lead,), figures, found.notes, plots, data=lambda: _data(found))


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
    found = {n: distribution(notation, {name.casefold(): n}, depth, Work()) for n in values}
    if notation.outcomes:
        chances = {it: {n: found[n].chance(it) for n in values} for it in notation.outcomes}
        lines = {
            it: {n: 100 * float(each) for n, each in line.items()} for it, line in chances.items()
        }
        cells = {it: [*map(percent, line.values())] for it, line in chances.items()}
    else:
        lines = {"Mean": {n: float(it.mean) for n, it in found.items()}}
        cells = {"Mean": [f"{mean:,.2f}" for mean in lines["Mean"].values()]}
    rows = tuple(zip((f"{name} = {n}" for n in values), *cells.values(), strict=True))
    title = f"{'The chance of each outcome (%)' if notation.outcomes else 'The mean'}, by {name}"
    return Report(
        (f"Read as {notation.reading}.",),
        notes=found[values[0]].notes,
        exhibits=(Exhibit(title, ("", *cells), rows),),
        charts=(Trend(title, name, lines),),
        data=lambda: {"sweep": {n: _data(it) for n, it in found.items()}},
    )


def _side_by_side(outputs: list[Distribution]) -> Report:
    names = [output.label or f"Output {place}" for place, output in enumerate(outputs, 1)]
    named = [*zip(names, outputs, strict=True)]
    rows = tuple((name, *dict(_summary(output)).values()) for name, output in named)
    return Report(
        tuple(f"{name}: read as {output.reading}." for name, output in named),
        plots=(Plot("Results", "result", tuple(series(name, one.weights) for name, one in named)),),
        exhibits=(Exhibit("Each output", ("", *dict(_summary(outputs[0]))), rows),),
        data=lambda: {"outputs": [*map(_data, outputs)]},
    )


def _summary(found: Distribution) -> tuple[tuple[str, str], ...]:
    return (
        ("Mean", f"{floor(found.mean * 100 + Fraction(1, 2)) / 100:,.2f}"),
        ("Standard deviation", f"{found.deviation:,.2f}"),
        ("Range", f"{min(found.weights):,} to {max(found.weights):,}"),
    )


def _verdicts(found: Distribution) -> dict[str, Any]:
    return {"win": found.chance(1), "tie": found.chance(0), "loss": found.chance(-1)}


def _data(found: Distribution) -> dict[str, Any]:
    outcomes = {str(value): found.chance(value) for value in found.outcomes or found.weights}
    whole = {
        "reading": found.reading,
        "notes": found.notes,
        "label": found.label,
        "mean": None if found.outcomes else found.mean,
        "outcomes": outcomes,
    }
    return whole | _verdicts(found) if found.sides else whole
