"""What the lab page asks, and the answers. This runs in the worker's process."""

import time
from functools import cache
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Data, Name, Phrase
from stakes.core.forms.house_rules import HouseRules, amend, label
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal
from stakes.core.text.names import find
from stakes.core.text.words import quoted
from stakes.files import table_files
from stakes.files.sheet_files import read_all
from stakes.games.catalogue import all_games, find_game
from stakes.lab import playtest_report, real_play
from stakes.lab.answers import Answer, drawn
from stakes.lab.batches import Simulation, Spread
from stakes.lab.charts.plots import View
from stakes.lab.dice_study import Expressions
from stakes.lab.variants import playtest_of, variants
from stakes.simulation.playtests import Playtest
from stakes.simulation.reports import Report
from stakes.simulation.studies import MOST_RUNS, Study, studies_of

Width = Annotated[int, Meta(ge=280, le=1600)]
PLAYTEST_SECONDS = 12


class Listed(Data):
    study: type[Study[Any]] | type[Playtest[Any]]
    game: str = ""
    rules: HouseRules = HouseRules()


class Question(Data):
    study: Name
    values: dict[str, Any]
    rule_sets: Annotated[tuple[dict[str, Any], ...], Meta(max_length=MOST_RUNS)] = ()
    view: View = "exactly"
    width: Width = 720
    names: tuple[Phrase, ...] = ()
    """Of the rule sets, where they have any."""
    vary: Phrase = ""
    all_games: bool = False


class SheetFile(Data):
    game: str
    filename: str
    data: bytes


class RealTable(Data):
    file: bytes
    width: Width = 720


@cache
def studies() -> dict[str, Listed]:
    return {"dice": Listed(Expressions)} | {
        f"{game.name}-{name}": Listed(study, game.name, game.start.rules)
        for game in all_games()
        for name, study in (studies_of(game) | {"playtest": playtest_of(game)}).items()
    }


def answer(question: Question) -> Answer:
    listed = studies()[find(question.study, studies(), "a study")]
    rule_sets, problems = {}, []
    for changes, name in zip(
        question.rule_sets or [{}], (*question.names, *[""] * MOST_RUNS), strict=False
    ):
        try:
            rules = amend(listed.rules, changes)
            rule_sets[name or label(rules)] = rules
        except Refusal as refusal:
            problems.append(refusal.detail)
    reports: dict[str, Report] = {}
    if issubclass(listed.study, Playtest):
        reports = {"": _playtest(listed.game, question, rule_sets)} if rule_sets else {}
    else:
        runs = list(read(listed.study, question.values).runs(rule_sets))
        for name, run in runs:
            try:
                reports[name] = run()
            except Refusal as refusal:  # one that is half typed must not blank the others
                problems.append(f"{quoted(name)}: {refusal}" if len(runs) > 1 else refusal.detail)
    return drawn(reports, question.width, question.view, problems)


def _playtest(game: str, question: Question, rule_sets: dict[str, HouseRules]) -> Report:
    vary = [question.vary] if question.vary else []
    compared = variants(find_game(game), question.values, rule_sets, vary, question.all_games)
    simulation, stop = Simulation(compared), time.monotonic() + PLAYTEST_SECONDS
    simulation.run(Spread(1), lambda _: time.monotonic() < stop)
    return playtest_report.report(simulation)


def figures_of(table: RealTable) -> Answer:
    file = table_files.read(table.file)
    return drawn({"": real_play.report(file.game, file.entries)}, table.width)


def sheets_in(file: SheetFile) -> list[Any]:
    game = find_game(file.game)
    if game.sheets is None:
        raise Refusal("no_sheets", f"{game.title} has no sheets.")
    return read_all(game.sheets, file.data, file.filename, game.start.rules)
