"""`stakes repair`."""

import json
import sys

from rich.console import Console
from rich.prompt import Confirm

from stakes.cli.data_folder import add_data_flag, existing_store
from stakes.cli.parser import Parser
from stakes.store.recovery import repair


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("table", metavar="TABLE", nargs="?", help="its name or id (every table)")
    add_data_flag(parser)
    parser.add_argument("--json", action="store_true", help="print the entries kept and lost")
    flags = parser.parse_args(words)
    with existing_store(flags) as database:
        if (account := repair.if_sound(database, flags.table)) is None:
            database.hold("Stop it first, or repair on the operator’s page.")
            if sys.stdin.isatty() and (losses := repair.preview(database, flags.table).losses):
                print("The repair cannot save everything.", *losses, sep="\n", file=sys.stderr)
                if not Confirm.ask("Go on?", console=Console(stderr=True)):
                    return 1
            account = repair.repair(database, flags.table)
    print(*account.in_words(), sep="\n", file=sys.stderr if flags.json else sys.stdout)
    if flags.json:
        outcomes = account.outcomes
        totals = {
            "kept": sum(outcome.kept for outcome in outcomes),
            "lost": sum(outcome.lost for outcome in outcomes),
        }
        details = {"tables": [outcome._asdict() for outcome in outcomes], "doubts": account.doubts}
        print(json.dumps(totals if flags.table else totals | details))
    return 0
