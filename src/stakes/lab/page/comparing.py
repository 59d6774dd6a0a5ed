"""Two versions of a rulebook: the odds of each move, and a playtest on the same seed."""

import time
from collections.abc import Iterator

from stakes.core.data import Data
from stakes.lab import playtest_report
from stakes.lab.answers import Answer, drawn
from stakes.lab.batches import Simulation
from stakes.lab.page.questions import PLAYTEST_SECONDS
from stakes.lab.variants import Variant
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import findings, odds
from stakes.rulebook.lab.characters import party_of
from stakes.rulebook.lab.playtest import RulebookPlaytest
from stakes.simulation.reports import Exhibit, percent
from stakes.workers import Workers

Rows = dict[str, list[odds.Row]]
"""A move's odds, by version."""


class Comparison(Data):
    texts: dict[str, str]
    """By what each version is called."""
    width: int


def compare(comparison: Comparison) -> Answer:
    stop = time.monotonic() + PLAYTEST_SECONDS
    versions = {label: Rules(text) for label, text in comparison.texts.items()}
    by_move: dict[str, Rows] = {}
    for label, rules in versions.items():
        rolled = [move for move in rules.book.moves.values() if move.roll]
        for move in rolled:
            rows = odds.rows_of(rules, party_of(rules.book)[0], move, 0.5 / len(rolled))
            by_move.setdefault(move.label, {})[label] = rows
    changed = {move: rows for move, rows in by_move.items() if _differ(rows, len(versions))}
    playtest = RulebookPlaytest()
    simulation = Simulation(
        [Variant(label, "rulebook", rules, playtest) for label, rules in versions.items()]
    )
    simulation.run(Workers(), lambda _: time.monotonic() < stop)
    played = playtest_report.report(simulation)
    told = [_in_a_sentence(move, rows, [*versions]) for move, rows in changed.items()][:3]
    report = played._replace(
        findings=(
            *(told or ["No move’s odds have changed for the first character."]),
            *_left_unticked(versions),
            *played.findings,
        ),
        exhibits=(*(_exhibit(move, rows) for move, rows in changed.items()), *played.exhibits),
        notes=("Odds are exact, and for each version’s first character.", *played.notes),
    )
    return drawn({"": report}, comparison.width)


def _left_unticked(versions: dict[str, Rules]) -> Iterator[str]:
    """Warn of a box that is free in one version only, since pricing it would seem to help."""
    free = {label: findings.free_boxes(rules.book) for label, rules in versions.items()}
    for label, own in free.items():
        if only := [box for box in own if not all(box in other for other in free.values())]:
            yield findings.without_free_boxes(only, f"the playtest of {label} is")


def _differ(rows: Rows, versions: int) -> bool:
    first, *others = ([(row.label, row.odds) for row in own] for own in rows.values())
    return len(rows) < versions or any(other != first for other in others)


def _in_a_sentence(move: str, rows: Rows, versions: list[str]) -> str:
    if len(rows) < len(versions):
        return f"{move} is rolled only in {next(iter(rows))}."
    old, new = (own[0].odds for own in rows.values())
    if old == new:
        return f"{move} has the same usual odds, but its spends or choices differ."
    outcome = max(old | new, key=lambda label: abs(float(new.get(label, 0) - old.get(label, 0))))
    before, after = (percent(own.get(outcome, 0), 1) for own in (old, new))
    return f"In {move}, the chance of {outcome} goes from {before} to {after}."


def _exhibit(move: str, rows: Rows) -> Exhibit:
    outcomes = [
        *dict.fromkeys(label for own in rows.values() for row in own for label in row.odds)
    ][:12]

    def cells() -> Iterator[tuple[str, ...]]:
        for case in dict.fromkeys(row.label for own in rows.values() for row in own):
            for version, own in rows.items():
                for row in (row for row in own if row.label == case):
                    yield (
                        f"{case}, {version}",
                        *(percent(row.odds.get(one, 0), 1) for one in outcomes),
                    )

    return Exhibit(f"The odds of {move}", ("", *outcomes), tuple(cells()))
