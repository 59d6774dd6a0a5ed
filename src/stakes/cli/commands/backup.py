"""`stakes backup`."""

import json
from contextlib import suppress

from stakes.cli.data_folder import add_data_flag, existing_store
from stakes.cli.inputs import writable
from stakes.cli.parser import Parser
from stakes.core.refusal import Malformed
from stakes.store.database import FILE

_SQLITE = b"SQLite format 3"


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="where to put the copy")
    add_data_flag(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    flags = parser.parse_args(words)
    file = writable(flags.file)
    with existing_store(flags) as database:
        beside = file.resolve().parent == database.folder.resolve()
        if beside and file.resolve().name.startswith((FILE, "stakes.lock", "operator.key")):
            raise Malformed("That file is part of the store itself. Name another for the copy.")
        if replacing := file.exists():
            with suppress(OSError), file.open("rb") as old:
                if old.read(len(_SQLITE)) not in (_SQLITE, b""):
                    raise Malformed(f"{file} is not an earlier backup, so it is left alone.")
        database.back_up(file)
    done = f"Backed up to {file}{', in place of the earlier one' if replacing else ''}"
    restoring = f"To restore it, put it in an empty folder as {FILE}, and serve that with --data."
    print(json.dumps({"file": str(file)}) if flags.json else f"{done}. {restoring}")
    return 0
