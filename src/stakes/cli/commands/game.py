"""`stakes GAME …`: the commands that a game brings."""

import json
import sys
from argparse import Namespace
from textwrap import fill
from typing import Any

import msgspec

from stakes.cli import fields, terminal
from stakes.cli.inputs import add_rule_flags, house_rules, read_file
from stakes.cli.parser import Parser
from stakes.core.forms.house_rules import HouseRules, form, spell, values_of
from stakes.core.forms.validation import read
from stakes.core.game import Game
from stakes.core.text.words import count
from stakes.files.headings import ImportChoices
from stakes.files.sheet_files import read_sheets
from stakes.simulation.studies import studies_of

_INDENTED: dict[str, Any] = {"initial_indent": "    ", "subsequent_indent": "    "}


def run(game: Game[Any], words: list[str]) -> int:
    parser = Parser(prog=f"stakes {game.name}", description=game.blurb)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    if game.sheets:
        check = commands.add_parser("check", help="Read a file of sheets and list each fault.")
        check.add_argument("file", metavar="FILE", help="JSON, TOML, CSV, TSV or xlsx")
        check.add_argument("--player", action="store_true", help="apply the creation rules too")
        check.add_argument("--encoding", default="", help="the file’s own, such as cp1250")
        check.set_defaults(run=_check)
    if "rules" not in studies_of(game):
        rules = commands.add_parser("rules", help="List every house rule, and what it means.")
        rules.set_defaults(run=lambda _, flags: list_rules(game, flags, house_rules(game, flags)))
    for name, study in studies_of(game).items():
        command = commands.add_parser(name, help=study.__doc__, description=study.__doc__)
        command.set_defaults(run=_study, study=study)
        fields.add_arguments(command, study, study.positional)
    for command in commands.choices.values():
        command.add_argument("--json", action="store_true", help="print JSON")
        add_rule_flags(command)
    flags = parser.parse_args(words)
    if "run" not in flags:
        parser.print_help()
        return 0
    status: int = flags.run(game, flags)
    return status


def _study(game: Game[Any], flags: Namespace) -> int:
    rules = house_rules(game, flags)
    study = read(flags.study, fields.values_from(flags, flags.study, game, rules), loose=True)
    terminal.show(study.run(rules), flags.json)
    return 0


def list_rules(game: Game[Any], flags: Namespace, chosen: HouseRules) -> int:
    rules = form(chosen)
    named = {name: rule_set.rules for name, rule_set in game.rule_sets.items()}
    if flags.json:
        print(json.dumps({"rules": msgspec.to_builtins(rules), "rule_sets": named}))
        return 0
    for field in rules:
        print(f"{field.name}={spell(field.value)}")
        print(fill(f"{field.label}. {field.hint} {values_of(field)}", 88, **_INDENTED))
    for name, (changes, blurb) in game.rule_sets.items():
        spelt = ", ".join(f"{rule}={spell(value)}" for rule, value in changes.items())
        print(f"--rules '{name}'\n{fill(f'{blurb} It sets {spelt}.', 88, **_INDENTED)}")
    if not rules:
        print(f"{game.cover(chosen).title} has no house rules.")
    return 0


def _check(game: Game[Any], flags: Namespace) -> int:
    assert game.sheets
    rules = house_rules(game, flags)
    data, chosen = read_file(flags.file), ImportChoices(encoding=flags.encoding)
    reading = read_sheets(game.sheets, data, flags.file, rules, flags.player, chosen)
    for note in reading.notes:
        print(note, file=sys.stderr)
    if reading.hidden:
        print(f"Would come in hidden: {', '.join(reading.hidden)}", file=sys.stderr)
    if flags.json:
        result = {"sheets": reading.sheets, "problems": reading.problems, "hidden": reading.hidden}
        print(json.dumps(msgspec.to_builtins(result)))
    elif reading.problems:
        print(*reading.problems, f"{count(len(reading.problems), 'fault')} to mend.", sep="\n")
    else:
        names = ", ".join(sheet.name for sheet in reading.sheets)
        print(f"{count(len(reading.sheets), 'sheet')}, with no fault: {names}")
    return 1 if reading.problems else 0
