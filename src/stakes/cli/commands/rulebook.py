"""`stakes rulebook`."""

import json
from argparse import Namespace

from stakes.catalogue import find_game
from stakes.cli import terminal
from stakes.cli.commands.game import list_rules
from stakes.cli.inputs import add_rule_flags, house_rules, writable, write_file
from stakes.cli.parser import Parser
from stakes.core.refusal import Malformed
from stakes.core.text.words import count, quoted
from stakes.files.rulebook_files import text_of
from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.characters import first_sheet
from stakes.rulebook.lab.checking import findings_of


def run(parser: Parser, words: list[str]) -> int:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    new = commands.add_parser("new", help="Start one from an example.")
    new.add_argument("--from", dest="example", choices=EXAMPLES, default=EXAMPLES[0])
    for name, summary in {
        "check": "List its faults.",
        "odds": "Give each move's exact odds.",
        "rules": "List its house rules.",
    }.items():
        add_rule_flags(commands.add_parser(name, help=summary))
    for name, command in commands.choices.items():
        command.add_argument("file", metavar="FILE")
        command.add_argument("--json", action="store_true", help="print JSON")
        command.set_defaults(command=name)
    flags = parser.parse_args(words)
    if flags.command == "new":
        return _new(flags)
    text = text_of(flags.file)
    problems, warnings = ([*map(str, found)] for found in findings_of(text))
    if problems:
        told = "\n".join([*problems, f"{count(len(problems), 'fault')} to mend."])
        print(json.dumps({"problems": problems, "moves": []}) if flags.json else told)
        return 1
    rules = house_rules(find_game("rulebook"), flags, Rules(text))
    if flags.command == "rules":
        return list_rules(find_game("rulebook"), flags, rules)
    if flags.command == "odds":
        terminal.show(odds.report(rules, first_sheet(rules.book)), flags.json)
    elif flags.json:
        print(json.dumps({"problems": [], "warnings": warnings, "moves": [*rules.book.moves]}))
    else:
        moves = count(len(rules.book.moves), "move")
        doubts = f" Look at {count(len(warnings), 'thing')} above." if warnings else ""
        print(*warnings, f"{rules.book.heading.title}: {moves}, and no fault.{doubts}", sep="\n")
    return 0


def _new(flags: Namespace) -> int:
    if (file := writable(flags.file)).exists():
        raise Malformed(f"{quoted(flags.file, 200)} exists already. Choose another name.")
    write_file(file, example(flags.example))
    told = f"Wrote {file}. Edit it, and then run: stakes rulebook odds {file}"
    print(json.dumps({"file": str(file)}) if flags.json else told)
    return 0
