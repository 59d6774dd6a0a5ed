"""What the lab page asks, and the answers. This runs in the worker's process."""

import pickle
import time
from functools import lru_cache
from itertools import chain, repeat
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from stakes.catalogue import find_game
from stakes.core.data import Data, Name, Phrase, replace
from stakes.core.forms.house_rules import HouseRules, amend, label
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal
from stakes.core.text.names import find
from stakes.core.text.words import quoted
from stakes.files import table_files
from stakes.files.sheet_files import read_all
from stakes.lab import playtest_report, real_play, report_file
from stakes.lab.answers import Answer, drawn
from stakes.lab.batches import Simulation
from stakes.lab.charts.plots import View
from stakes.lab.page.listing import ListedStudy, studies
from stakes.lab.page.process import report_progress
from stakes.lab.searches import asking
from stakes.lab.searches.trials import Trials
from stakes.lab.variants import variants
from stakes.simulation.playtests import Playtest
from stakes.simulation.reports import Report
from stakes.simulation.studies import MOST_RUNS
from stakes.table.moves.feedback import Remark
from stakes.workers import Workers

Width = Annotated[int, Meta(ge=280, le=1600)]
PLAYTEST_SECONDS = 12


class AimRow(Data):
    figure: Name
    sign: Literal["<", ">"]
    bound: Name


class Question(Data):
    study: Name
    values: dict[str, Any]
    rule_sets: Annotated[tuple[dict[str, Any], ...], Meta(max_length=MOST_RUNS)] = ()
    view: View = "exactly"
    width: Width = 720
    names: Annotated[tuple[Phrase, ...], Meta(max_length=MOST_RUNS)] = ()
    """The names of the rule sets, where they have any."""
    vary: Phrase = ""
    all_games: bool = False
    aims: Annotated[tuple[AimRow, ...], Meta(max_length=20)] = ()
    rulebook: Phrase = ""
    """The title of a saved rulebook. The worker is given its text instead."""
    ticket: Phrase = ""
    """A signature that lets anyone ask this one question."""
    version: Annotated[int, Meta(ge=0)] = 0
    of: Phrase = ""
    """Which version of that rulebook, or else its latest, and which host's it is."""
    bold: bool = False

    @property
    def to_sign(self) -> bytes:
        """What a ticket is for. People hold links that were signed so, and it must not change."""
        fields = msgspec.to_builtins(replace(self, view="exactly", width=720, ticket=""))
        left_out = ("version", "of") if self.bold else ("version", "of", "bold")
        return msgspec.json.encode(
            {name: fields[name] for name in fields if name not in left_out}, order="sorted"
        )

    @property
    def listed(self) -> ListedStudy:
        offered = studies(self.rulebook)
        return offered[find(self.study, offered, "a study")]


class SheetFile(Data):
    game: str
    filename: str
    data: bytes


class RealTable(Data):
    file: bytes
    width: Width = 720
    remarks: tuple[Remark, ...] = ()


def answer(question: Question) -> Answer:
    canonical = replace(question, view="exactly", width=720, ticket="")
    reports, problems = (
        _cached_reports(pickle.dumps(canonical)) if question.listed.slow else _reports(canonical)
    )
    return replace(drawn(reports, question.width, question.view, problems), ticket=question.ticket)


@lru_cache(maxsize=16)
def _cached_reports(question: bytes) -> tuple[dict[str, Report], list[str]]:
    """Return a question's reports, cached so that a link to a search need not wait again."""
    return _reports(pickle.loads(question))


def _reports(question: Question) -> tuple[dict[str, Report], list[str]]:
    listed = question.listed
    rule_sets, problems = _rule_sets(question)
    if issubclass(listed.study, Playtest):
        return {"": _playtest(question, rule_sets)} if rule_sets else {}, problems
    runs = list(read(listed.study, question.values).runs(rule_sets))
    reports = {}
    for name, run in runs:
        try:
            reports[name] = run()
        except Refusal as refusal:  # one that is half typed must not blank the others
            problems.append(f"{quoted(name)}: {refusal}" if len(runs) > 1 else refusal.detail)
    return reports, problems


def _rule_sets(question: Question) -> tuple[dict[str, HouseRules], list[str]]:
    rule_sets: dict[str, HouseRules] = {}
    problems = []
    names = chain(question.names, repeat(""))
    for changes, name in zip(question.rule_sets or [{}], names, strict=False):
        try:
            rules = amend(question.listed.rules, changes)
        except Refusal as refusal:
            problems.append(refusal.detail)
            continue
        name = name or label(rules)
        is_taken = rule_sets.get(name, rules) != rules
        rule_sets[f"{name} ({label(rules)})" if is_taken else name] = rules
    return rule_sets, problems


def _playtest(question: Question, rule_sets: dict[str, HouseRules]) -> Report:
    game = find_game(question.listed.game)
    vary = [question.vary] if question.vary else []
    compared = variants(game, question.values, rule_sets, vary, question.all_games)
    if search := question.listed.search:
        trials = Trials(Workers(), report_progress)
        base = replace(compared[0], label="as it is")
        if search == "exploits":
            return asking.find_exploits(trials, base)
        return asking.tune(
            trials,
            base,
            [aim.figure + aim.sign + aim.bound for aim in question.aims],
            bold=question.bold,
        )
    simulation = Simulation(compared)
    stop = time.monotonic() + PLAYTEST_SECONDS
    simulation.run(Workers(), lambda _: time.monotonic() < stop)
    return playtest_report.report(simulation)


def figures_of(table: RealTable) -> Answer:
    file = table_files.read(table.file)
    return drawn({"": real_play.report(file)}, table.width)


def report_for_the_designer(table: RealTable) -> str:
    file = table_files.read(table.file)
    title, report = real_play.for_the_designer(file, table.remarks)
    return report_file.html(f"{title}, as it was played", "", report)


def sheets_in(file: SheetFile) -> list[Any]:
    game = find_game(file.game)
    if game.sheets is None:
        raise Refusal("no_sheets", f"{game.title} has no sheets.")
    return read_all(game.sheets, file.data, file.filename, game.start.rules)
