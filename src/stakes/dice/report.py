"""An expression's odds as a report."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor
from typing import Any

from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.words import quoted
from stakes.dice.distribution import Distribution, distribution, odds_of_each
from stakes.dice.effort import Work
from stakes.dice.reading.typed import MOST_REPEATS, parse
from stakes.simulation.reports import Exhibit, Plot, Report, Span, Spans, Trend, percent, series

MOST_SWEPT = 20
_SWEEP = re.compile(r"(\w+)(?: *= *| +from +)(-?\d{1,4}) *(?:\.{2,3}|…|–|-|to) *(-?\d{1,4})")


def report(expression: str, depth: int) -> Report:
    odds, *others = odds_of_each(expression, depth)
    if others:
        return _side_by_side([odds, *others])
    findings = _in_a_sentence(odds), f"Read as {odds.reading}."
    if odds.outcomes:
        chances = {outcome: float(odds.chance(outcome)) for outcome in odds.outcomes}
        figures = tuple((label, percent(chance)) for label, chance in chances.items())
        spans = tuple(Span(outcome, chance, chance, chance) for outcome, chance in chances.items())
        chart = Spans("Outcomes", spans, True)
        return Report(findings, figures, odds.notes, charts=(chart,), data=lambda: _json_data(odds))
    if odds.sides:
        figures = tuple((name.title(), percent(chance)) for name, chance in _verdicts(odds).items())
        drawn = tuple(map(series, ("Left", "Right"), (side.weights for side in odds.sides)))
    else:
        figures = _summary(odds)
        drawn = (series("Chance", odds.weights),)
    plots = (Plot("Results", odds.label[:40] or "result", drawn),)
    return Report(findings, figures, odds.notes, plots, data=lambda: _json_data(odds))


def several(expressions: Sequence[str], depth: int) -> Report:
    """The odds of each of some rolls, side by side."""
    if len(expressions) > MOST_REPEATS:
        raise TooLarge(f"At most {MOST_REPEATS} rolls can stand side by side.")
    outputs = [(odds, text) for text in expressions for odds in odds_of_each(text, depth)]
    return _side_by_side([odds for odds, _ in outputs], [text for _, text in outputs])


def _in_a_sentence(odds: Distribution) -> str:
    if odds.outcomes:
        likeliest = max(odds.outcomes, key=odds.chance)
        words = f"the likeliest outcome is {likeliest}, at {percent(odds.chance(likeliest), 0)}."
    elif odds.sides:
        win, tie, loss = (percent(chance, 0) for chance in _verdicts(odds).values())
        words = f"the first side wins {win} of the time, ties {tie} and loses {loss}."
    else:
        low, high = (_result_at(odds, Fraction(share, 20)) for share in (1, 19))
        usually = f"from {low:,} to {high:,}" if low < high else f"{low:,}"
        words = (
            f"{dict(_summary(odds))['Mean']} on average, and {usually} at least nine times in ten."
        )
        words = words if odds.label else f"it comes to {words}"
    words = f"{odds.label}: {words}" if odds.label else words
    return words[0].upper() + words[1:]


def _result_at(odds: Distribution, share: Fraction) -> int:
    """Return the result at which the chance of that or less first reaches a share."""
    results = sorted(odds.weights)
    totals = [*accumulate(map(odds.weights.__getitem__, results))]
    return int(results[bisect_left(totals, ceil(share * totals[-1]))])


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
        (_across_the_sweep(name, cells, values), f"Read as {notation.reading}."),
        notes=by_value[values[0]].notes,
        exhibits=(Exhibit(title, ("", *cells), rows),),
        charts=(Trend(title, name, lines),),
        data=lambda: {"sweep": {value: _json_data(odds) for value, odds in by_value.items()}},
    )


def _across_the_sweep(name: str, cells: dict[str, list[str]], values: range) -> str:
    what, figures = next(iter(cells.items()))
    what = "the average" if what == "Mean" else f"the chance of {what}"
    swept = f"As {name} goes from {values[0]} to {values[-1]}"
    return f"{swept}, {what} goes from {figures[0]} to {figures[-1]}."


def _side_by_side(outputs: list[Distribution], texts: Sequence[str] = ()) -> Report:
    unnamed = [" ".join(text.split())[:40] for text in texts] or [""] * len(outputs)
    named = [
        (output.label or text or f"Output {place}", output)
        for place, (output, text) in enumerate(zip(outputs, unnamed, strict=True), 1)
    ]
    totals = [(name, output) for name, output in named if not (output.outcomes or output.sides)]
    chances = {
        name: _verdicts(output)
        if output.sides
        else {one: output.chance(one) for one in output.outcomes}
        for name, output in named
        if output.outcomes or output.sides
    }
    rows = tuple((name, *dict(_summary(output)).values()) for name, output in totals)
    labels = [*dict.fromkeys(label for own in chances.values() for label in own)]
    cells = (
        (name, *(percent(own.get(label, 0)) for label in labels)) for name, own in chances.items()
    )
    exhibits = (
        Exhibit("Each roll", ("", "Mean", "Standard deviation", "Range"), rows),
        Exhibit("Outcomes", ("", *labels), tuple(cells)),
    )
    curves = tuple(series(name, output.weights) for name, output in totals)
    return Report(
        (
            *_highest_on_average({name: output.mean for name, output in totals}),
            *(f"{name}: read as {output.reading}." for name, output in named),
        ),
        notes=tuple(dict.fromkeys(note for output in outputs for note in output.notes)),
        plots=(Plot("Results", "result", curves),) if curves else (),
        exhibits=tuple(exhibit for exhibit in exhibits if exhibit.rows),
        data=lambda: {"outputs": [*map(_json_data, outputs)]},
    )


def _highest_on_average(means: dict[str, Fraction]) -> list[str]:
    if len(means) < 2:
        return []
    worst, *_, best = sorted(means, key=means.__getitem__)
    most, least = (f"{float(means[name]):,.2f}" for name in (best, worst))
    if means[best] == means[worst]:
        return [f"Each comes to {most} on average."]
    return [f"{best} is highest, at {most} on average, and {worst} lowest, at {least}."]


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
