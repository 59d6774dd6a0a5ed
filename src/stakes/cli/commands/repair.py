"""`stakes repair`."""

import json
import sys

from stakes.cli.data_folder import add_table_flags, existing_store, named_table
from stakes.cli.parser import Parser
from stakes.store import repair


def run(parser: Parser, words: list[str]) -> int:
    add_table_flags(parser)
    parser.add_argument("--json", action="store_true", help="print the entries kept and lost")
    flags = parser.parse_args(words)
    with existing_store(flags) as database:
        found = repair.examine(database, named_table(database, flags.table))
        if not found.is_sound:
            database.hold("Stop it first, or repair the table on the operator’s page.")
        print(repair.mend(database, found), file=sys.stderr if flags.json else sys.stdout)
    if flags.json:
        print(json.dumps({"kept": found.kept, "lost": found.lost}))
    return 0
