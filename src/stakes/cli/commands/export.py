"""`stakes export`."""

import json
import re
import sys

from stakes.cli.data_folder import add_data_flag, existing_store
from stakes.cli.inputs import replaceable_path, write_file
from stakes.cli.parser import Parser
from stakes.store import tables, transfer


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("table", metavar="TABLE", help="its name, or the id in its address")
    add_data_flag(parser)
    parser.add_argument("--output", metavar="FILE", help="write it here, and print nothing")
    parser.add_argument("--json", action="store_true", help="it is always JSON")
    flags = parser.parse_args(words)
    with existing_store(flags) as database:
        exported = b"".join(transfer.export(database, tables.named(database, flags.table))).decode()
    # Windows PowerShell reads what it redirects in an old code page, and only ASCII survives that.
    escaped = re.sub(r"[^\0-\x7f]+", lambda letters: json.dumps(letters[0])[1:-1], exported)
    if flags.output:  # its start has the moment at which the table was opened
        write_file(
            replaceable_path(flags.output, escaped[:120].encode(), "export of this table"), escaped
        )
    else:
        sys.stdout.buffer.write(escaped.encode())
    return 0
