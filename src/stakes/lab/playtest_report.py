"""What a simulation found, in words, tables and charts."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

import msgspec

from stakes.core.forms.house_rules import changed
from stakes.core.text.words import count, listed, quoted
from stakes.lab.batches import Simulation
from stakes.lab.estimates import Estimate, estimate
from stakes.lab.variants import Variant
from stakes.simulation.playtests import Measure
from stakes.simulation.reports import Exhibit, Report, Span, Spans, Trend

_MOST_TOLD = 3
_FEW_SESSIONS = 30


class Outcome:
    """One variant's figures."""

    def __init__(self, simulation: Simulation, place: int) -> None:
        self.variant: Variant = simulation.variants[place]
        batches = [simulation.batches[n][place] for n in sorted(simulation.batches)]
        self.scenes = sum(batch["scenes"] for batch in batches)
        self.measures = {measure.key: measure for measure in self.variant.measures()}
        found = {key: estimate(measure, batches) for key, measure in self.measures.items()}
        self.estimates = {key: each for key, each in found.items() if each}
        self._counted = {key for batch in batches for key in batch}

    def misspellings(self) -> Iterator[str]:
        """Of keys that a measure reads and nothing counts, where one much like it goes unread."""
        read = {key for each in self.measures.values() for key in (each.key, each.per)}
        for key in sorted(read - self._counted):
            for meant in get_close_matches(key, self._counted - read, n=1, cutoff=0.8):
                yield f"Nothing was counted as {quoted(key)}. Does a measure mean {quoted(meant)}?"

    def findings(self) -> list[str]:
        figures = {key: each.value for key, each in self.estimates.items()}
        return list(self.variant.playtest.findings(figures, self.variant.rules))

    def change(self, key: str, first: "Outcome") -> Estimate | None:
        if self is first or key not in self.estimates or key not in first.estimates:
            return None
        return self.estimates[key].less(first.estimates[key])


def report(simulation: Simulation) -> Report:
    outcomes = [Outcome(simulation, place) for place in range(len(simulation.variants))]
    first, *others = outcomes
    measures = {key: each for outcome in outcomes for key, each in outcome.measures.items()}
    groups: dict[str, list[Measure]] = {}
    for key, measure in measures.items():
        if any(key in outcome.estimates for outcome in outcomes):
            groups.setdefault(measure.group, []).append(measure)
    findings = first.findings()
    if others:
        lead = [f"{first.variant.label}: {each}" for each in islice(findings, 1)]
        findings = lead + [_compared(outcome, first) for outcome in others]
    if len({outcome.variant.game for outcome in outcomes}) > 1:
        findings.append("Which game comes out ahead depends on the bots, so try another mix too.")
    if simulation.played < _FEW_SESSIONS:
        findings.append(f"With only {count(simulation.played, 'session')}, much of this is luck.")
    notes = [*first.misspellings(), *_notes(simulation, outcomes)]
    exhibits = (
        *(_exhibit(name, group, outcomes) for name, group in groups.items() if not group[0].at),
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
            "exhibits": [each._asdict() for each in exhibits],
            "notes": notes,
        },
    )


def _with_margin(measure: Measure, figure: Estimate, signed: bool = False) -> str:
    scale, places = (100, 1) if measure.share else (1, 2)
    value = measure.written(figure.value)
    if signed:
        value = f"{figure.value * scale:+,.{places}f}".replace("-", "−")
    # Batches that all agree, as when something never happens, cannot show how sure that is.
    return f"{value} ±{figure.margin * scale:.{places}f}" if figure.margin else value


def _compared(outcome: Outcome, first: Outcome) -> str:
    label = outcome.variant.label
    if outcome.estimates == first.estimates:
        return f"{label}: every figure is exactly the same. None here turns on it."
    real, noise = {}, []
    for key, measure in outcome.measures.items():
        if measure.group or not (change := outcome.change(key, first)):
            continue
        what = measure.in_a_sentence
        was, now = (each.estimates[key].value for each in (first, outcome))
        if change.could_be_zero:
            noise += [what] if measure.headline else []
        # Among so many figures one would often seem to change by luck, so these need more proof.
        elif measure.headline or abs(change.value) > 1.5 * (change.margin or 0):
            size = abs(now - was) / (1 if measure.share else 4 * max(abs(was), abs(now)))
            moves = f"{'rises' if now > was else 'falls'} from {measure.written(was)}"
            real[f"{what} {moves} to {measure.written(now)}"] = (
                key == next(iter(outcome.measures)),
                size,
            )
    if not real:
        return f"{label}: no change can be told from noise."
    rest = f" Any change in {listed(noise, 'or')} could be noise." if noise else ""
    return (
        f"{label}: {listed(sorted(real, key=real.__getitem__, reverse=True)[:_MOST_TOLD])}.{rest}"
    )


def _exhibit(title: str, group: list[Measure], outcomes: list[Outcome]) -> Exhibit:
    def cell(measure: Measure, outcome: Outcome) -> str:
        if (figure := outcome.estimates.get(measure.key)) is None:
            return "–"
        if (change := outcome.change(measure.key, outcomes[0])) is None:
            return _with_margin(measure, figure)
        verdict = "noise" if change.could_be_zero else _with_margin(measure, change, signed=True)
        return f"{measure.written(figure.value)} ({verdict if change.value else 'same'})"

    rows = tuple((m.label, *(cell(m, outcome) for outcome in outcomes)) for m in group)
    return Exhibit(title or "Figures", ("", *(each.variant.label for each in outcomes)), rows)


def _charts(groups: dict[str, list[Measure]], outcomes: list[Outcome]) -> Iterator[Trend | Spans]:
    def span(name: str, figure: Estimate) -> Span:
        margin = figure.margin or 0
        return Span(name, figure.value, figure.value - margin, figure.value + margin)

    for measure in groups.get("", ()) if len(outcomes) > 1 else ():
        having = [outcome for outcome in outcomes if measure.key in outcome.estimates]
        if measure.headline:
            spans = (span(each.variant.label, each.estimates[measure.key]) for each in having)
            yield Spans(measure.label, tuple(spans), measure.share)
    for title, group in groups.items():
        if group[0].at:
            lines = {
                outcome.variant.label: {
                    m.at or 0: outcome.estimates[m.key].value
                    for m in sorted(group, key=lambda m: m.at or 0)
                    if m.key in outcome.estimates
                }
                for outcome in outcomes
            }
            yield Trend(title, "after scene", {name: line for name, line in lines.items() if line})
        elif title and len(outcomes) == 1:
            spans = (span(each.label, outcomes[0].estimates[each.key]) for each in group)
            yield Spans(title, tuple(spans), group[0].share)


def _notes(simulation: Simulation, outcomes: list[Outcome]) -> Iterator[str]:
    first = outcomes[0].variant
    played = count(simulation.played, "session")
    if simulation.played < simulation.sessions:
        yield f"Stopped early: these figures are from {played} of {simulation.sessions:,}."
    rules = ", ".join(changed(first.rules)) or "as usual"
    yield (
        f"Seed {first.playtest.seed}, {played} of {count(first.playtest.scenes, 'scene')}. House "
        f"rules{', at first' * (len(outcomes) > 1)}: {rules}. ± is a 95% interval."
    )
    if len(outcomes) > 1:
        yield (
            "Every variant has the same random draws. Brackets hold the change from the first, or "
            "“noise” if its 95% interval includes none. Of 20 changes that are noise, about one "
            "will seem real. Bars in a chart can overlap though a change is real, since the luck "
            "that two variants share cancels out."
        )
    said = list(first.playtest.assumptions(first.rules))
    yield from said
    for variant in simulation.variants[1:]:
        for each in variant.playtest.assumptions(variant.rules):
            if each not in said:
                said.append(each)
                yield f"{variant.label}: {each}"


def _data(outcome: Outcome, first: Outcome) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for key, figure in outcome.estimates.items():
        figures[key] = {"value": figure.value, "margin": figure.margin}
        if change := outcome.change(key, first):
            noise = change.could_be_zero
            figures[key] |= {"change": change.value, "change_margin": change.margin, "noise": noise}
    variant = outcome.variant
    return {
        "label": variant.label,
        "game": variant.game,
        "rules": msgspec.to_builtins(variant.rules),
        "options": msgspec.to_builtins(variant.playtest),
        "scenes": outcome.scenes,
        "figures": figures,
    }
