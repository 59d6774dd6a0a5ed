"""What tuning found, in words, charts and a table."""

from collections.abc import Sequence

from stakes.core.text.words import count, listed
from stakes.lab.figures import span, with_margin
from stakes.lab.playtest_report import exhibit
from stakes.lab.searches.aims import Aim
from stakes.lab.searches.changes import label
from stakes.lab.searches.tuning import MOST_CHANGES, Tuned
from stakes.simulation.reports import Report, Spans

_MODERATION = (
    "It keeps each number within half and double what it is, and lets {} move little further than "
    "the aim itself has to. A bold search does neither."
)


def report(aims: Sequence[Aim], tuned: Tuned) -> Report:
    usual, (changes, best), meets, tried, held, upsetting = tuned
    if not meets:
        how = (
            "moderate changes meets that without upsetting the rest"
            if held
            else "changes meets that"
        )
        lead = f"Nothing will do: none of {tried:,} {how}. "
        lead += f"The nearest is {label(changes)}." if changes else "None was seen to come nearer."
    else:
        lead = f"Play with {label(changes)}." if changes else "The rules meet that as they are."
    findings = [lead, *(_verdict(aim, tuned) for aim in aims)]
    aimed = [aim.measure.key for aim in aims]
    if changes:
        costs, _ = best.differences(usual, ignoring=aimed)
        findings.append(
            f"Besides, {listed(costs)}." if costs else "No other figure is seen to change."
        )
    if upsetting and not meets:
        moved, _ = upsetting.outcome.differences(usual, ignoring=aimed)
        but = f"but then {listed(moved) or 'much else moves'}. A bold search allows that."
        findings.append(f"{label(upsetting.changes)} would meet it, {but}")
    outcomes = [usual, best] if changes else [usual]
    played = best.variant.playtest
    shown = [
        measure for measure in best.measures.values() if not measure.group or measure.key in aimed
    ]
    notes = (
        f"It tries up to {MOST_CHANGES} changes at once, the fewest and smallest first. The "
        f"figures are from {count(best.sessions, 'session')} on a fresh seed, {played.seed}, and "
        "± is a 95% interval. With more sessions, a smaller change may prove to be enough.",
        *[_MODERATION.format(listed(aim.measure.in_a_sentence for aim in held))] * bool(held),
        *played.assumptions(best.variant.rules),
    )
    charts = (
        Spans(
            f"Wanted {aim}: {aim.measure.in_a_sentence}",
            tuple(
                span(outcome.variant.label, outcome.figure(aim.measure.key)) for outcome in outcomes
            ),
            aim.measure.share,
        )
        for aim in aims
    )
    figures = best.figures(usual)
    return Report(
        tuple(findings),
        notes=notes,
        exhibits=(
            exhibit("", [measure for measure in shown if measure.key in best.estimates], outcomes),
        ),
        charts=tuple(charts),
        data=lambda: {
            "rules": changes if meets else None,
            "figures": figures,
            "nearest": None if meets else {"rules": changes, "figures": figures},
            "findings": findings,
        },
        rule_sets={label(changes): changes} if changes and meets else {},
    )


def _verdict(aim: Aim, tuned: Tuned) -> str:
    measure, figure = aim.measure, tuned.best.outcome.estimates.get(aim.measure.key)
    if figure is None:
        return f"“{measure.label}” never comes up."
    usual = measure.written(tuned.usual.figure(measure.key).value)
    was = f", from {usual}" if tuned.best.changes else ""
    verdict = "misses" if aim.miss(figure.value) else "meets"
    return (
        f"“{measure.label}” is {with_margin(measure, figure)}{was}, "
        f"which {verdict} your aim of {aim}."
    )
