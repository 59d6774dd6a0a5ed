"""What a simulation found, in words, tables and charts."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from stakes.core.forms.house_rules import changed, settings
from stakes.core.text.words import count, listed
from stakes.lab.batches import Simulation
from stakes.lab.figures import VariantFigures, figures_of, span, with_margin
from stakes.simulation.playtests import Measure
from stakes.simulation.reports import Exhibit, Report, Spans, Trend

_FEW_SESSIONS, _MOST_CHARTED = 30, 4


def report(simulation: Simulation) -> Report:
    outcomes = figures_of(simulation)
    first, *others = outcomes
    measures = {key: measure for outcome in outcomes for key, measure in outcome.measures.items()}
    groups: dict[str, list[Measure]] = {}
    for key, measure in measures.items():
        values = [outcome.estimates[key].value for outcome in outcomes if key in outcome.estimates]
        if any(values) or (values and (measure.share or measure.at or measure.headline)):
            groups.setdefault(measure.group, []).append(measure)
    details = Report(()) if others else first.details()
    findings = [*first.findings(), *details.findings]
    if others:
        lead = [f"{first.variant.label}: {finding}" for finding in islice(findings, 1)]
        findings = lead + [_comparison(outcome, first) for outcome in others]
    if len({outcome.variant.game for outcome in outcomes}) > 1:
        findings.append("Which game comes out ahead depends on the bots, so try another mix too.")
    if simulation.played < _FEW_SESSIONS:
        findings.append(f"With only {count(simulation.played, 'session')}, much of this is luck.")
    if simulation.played < simulation.sessions:
        findings.insert(0, _cut_short(simulation))
    notes = [*first.misspellings(), *_notes(simulation, outcomes)]
    exhibits = (
        *(exhibit(name, group, outcomes) for name, group in groups.items() if not group[0].at),
        *details.exhibits,
        *first.variant.playtest.exhibits(first.variant.rules),
    )
    return Report(
        tuple(findings),
        notes=tuple(notes),
        exhibits=exhibits,
        charts=tuple(_charts(groups, outcomes)),
        data=lambda: {
            "game": first.variant.game,
            "seed": first.variant.playtest.seed,
            "sessions": simulation.played,
            "scenes": sum(outcome.scenes for outcome in outcomes),
            "stopped": simulation.played < simulation.sessions,
            "findings": findings,
            "variants": [_data(outcome, first) for outcome in outcomes],
            "exhibits": [table._asdict() for table in exhibits],
            "notes": notes,
        },
    )


def _comparison(outcome: VariantFigures, first: VariantFigures) -> str:
    label = outcome.variant.label
    if outcome.estimates == first.estimates:
        return f"{label}: every figure is exactly the same. None here turns on it."
    real, noise = outcome.differences(first)
    if not real:
        return f"{label}: no change can be told from noise."
    rest = f" Any change in {listed(noise, 'or')} could be noise." if noise else ""
    return f"{label}: {listed(real)}.{rest}"


def exhibit(title: str, group: list[Measure], outcomes: list[VariantFigures]) -> Exhibit:
    def cell(measure: Measure, outcome: VariantFigures) -> str:
        if (figure := outcome.estimates.get(measure.key)) is None:
            return "–"
        if (change := outcome.difference_from(measure.key, outcomes[0])) is None:
            return with_margin(measure, figure)
        verdict = "noise" if change.could_be_zero else with_margin(measure, change, signed=True)
        return f"{measure.written(figure.value)} ({verdict if change.value else 'same'})"

    rows = tuple(
        (measure.label, *(cell(measure, outcome) for outcome in outcomes)) for measure in group
    )
    return Exhibit(title or "Figures", ("", *(outcome.variant.label for outcome in outcomes)), rows)


def _charts(
    groups: dict[str, list[Measure]], outcomes: list[VariantFigures]
) -> Iterator[Trend | Spans]:
    for measure in groups.get("", ()) if len(outcomes) > 1 else ():
        having = [outcome for outcome in outcomes if measure.key in outcome.estimates]
        if measure.headline:
            spans = (
                span(outcome.variant.label, outcome.estimates[measure.key]) for outcome in having
            )
            yield Spans(measure.label, tuple(spans), measure.share)
    barred = sum(1 for title, group in groups.items() if title and not group[0].at)
    for title, group in groups.items():
        if group[0].at:
            lines = {
                outcome.variant.label: {
                    measure.at or 0: outcome.estimates[measure.key].value
                    for measure in sorted(group, key=lambda measure: measure.at or 0)
                    if measure.key in outcome.estimates
                }
                for outcome in outcomes
            }
            if any(any(line.values()) for line in lines.values()):
                drawn = {name: line for name, line in lines.items() if line}
                yield Trend(title, "after scene", drawn)
        elif title and len(outcomes) == 1 and barred <= _MOST_CHARTED:
            spans = (span(measure.label, outcomes[0].estimates[measure.key]) for measure in group)
            yield Spans(title, tuple(spans), group[0].share)


def _cut_short(simulation: Simulation) -> str:
    played = count(simulation.played, "session")
    return f"Stopped early: these figures are from {played} of {simulation.sessions:,}."


def _notes(simulation: Simulation, outcomes: list[VariantFigures]) -> Iterator[str]:
    first = outcomes[0].variant
    played = count(simulation.played, "session")
    if simulation.played < simulation.sessions:
        yield _cut_short(simulation)
    rules = ", ".join(changed(first.rules)) or "as usual"
    at_first = ", at first" if len(outcomes) > 1 else ""
    yield (
        f"Seed {first.playtest.seed}, {played} of {count(first.playtest.scenes, 'scene')}. House "
        f"rules{at_first}: {rules}. ± is a 95% interval."
    )
    if len(outcomes) > 1:
        yield (
            "Every variant has the same random draws. Brackets hold the change from the first, or "
            "“noise” if its 95% interval includes none. Of 20 changes that are noise, about one "
            "will seem real. Bars in a chart can overlap though a change is real, since the luck "
            "that two variants share cancels out."
        )
    assumptions = list(first.playtest.assumptions(first.rules))
    yield from assumptions
    for variant in simulation.variants[1:]:
        for assumption in variant.playtest.assumptions(variant.rules):
            if assumption not in assumptions:
                assumptions.append(assumption)
                yield f"{variant.label}: {assumption}"


def _data(outcome: VariantFigures, first: VariantFigures) -> dict[str, Any]:
    variant = outcome.variant
    return {
        "label": variant.label,
        "game": variant.game,
        "rules": settings(variant.rules),
        "options": msgspec.to_builtins(variant.playtest),
        "scenes": outcome.scenes,
        "figures": outcome.figures(first),
    }
