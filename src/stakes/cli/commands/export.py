"""`stakes export`."""

import sys

from stakes.cli.data_folder import add_data_flag, existing_store
from stakes.cli.parser import Parser
from stakes.core.text.names import match
from stakes.core.text.words import listed, quoted
from stakes.store import tables, transfer

_MOST_NAMED = 12


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("table", metavar="TABLE", help="its name, or the id in its address")
    add_data_flag(parser)
    parser.add_argument("--json", action="store_true", help="it is always JSON")
    flags = parser.parse_args(words)
    with existing_store(flags) as database:
        kept = tables.listing(database)
        meant = [each for each in kept if each.id == flags.table]
        meant = meant or [each for each in kept if match(flags.table, [each.name])]
        if len(meant) != 1:
            trouble = "Several tables are" if meant else "No table is"
            among = [f"{each.id} ({quoted(each.name)})" for each in (meant or kept)[:_MOST_NAMED]]
            choice = f" Give an id. From the latest played: {listed(among)}." if among else ""
            raise tables.NoSuchTable(f"{trouble} called {quoted(flags.table)}.{choice}")
        sys.stdout.buffer.write(
            b"".join(transfer.export(database, tables.record(database, meant[0].id)))
        )
    return 0
