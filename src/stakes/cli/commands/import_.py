"""`stakes import`."""

import json
import sys
from contextlib import closing

from stakes.cli.data_folder import add_data_flag, data_folder
from stakes.cli.inputs import read_file
from stakes.cli.parser import Parser
from stakes.core.text.words import quoted
from stakes.files import table_files
from stakes.store import transfer
from stakes.store.database import Database


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="from “stakes export”, or a GM's download")
    add_data_flag(parser)
    parser.add_argument("--json", action="store_true", help="print the table and its GM's token")
    flags = parser.parse_args(words)
    data = read_file(flags.file, table_files.FILE_BYTES)
    with closing(Database(data_folder(flags))) as database:
        record, token, note = transfer.restore(database, data)
    if note:
        print(note, file=sys.stderr)
    if flags.json:
        print(json.dumps({"table": record.id, "token": token}))
    else:
        print(f"{quoted(record.name)} is restored, as table {record.id}.")
        print("Take its GM’s seat on the operator’s page of “stakes serve”, and invite the others.")
    return 0
