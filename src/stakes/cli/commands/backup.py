"""`stakes backup`."""

import json

from stakes.cli.data_folder import add_data_flag, existing_store
from stakes.cli.inputs import replaceable_path
from stakes.cli.parser import Parser
from stakes.core.refusal import Malformed
from stakes.store import ledger
from stakes.store.database import FILE, KEY_FILE, LOCK_FILE


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="where to put the copy")
    add_data_flag(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    flags = parser.parse_args(words)
    file = replaceable_path(flags.file, b"SQLite format 3", "backup")
    with existing_store(flags) as database:
        in_data_folder = file.resolve().parent == database.folder.resolve()
        if in_data_folder and file.resolve().name.startswith(
            (FILE, ledger.FILE, LOCK_FILE, KEY_FILE)
        ):
            raise Malformed("That file is part of the store itself. Name another for the copy.")
        replacing = file.exists()
        database.back_up(file)
    done = f"Backed up to {file}{', in place of the earlier one' if replacing else ''}"
    restoring = "The operator’s page can restore it."
    print(json.dumps({"file": str(file)}) if flags.json else f"{done}. {restoring}")
    return 0
