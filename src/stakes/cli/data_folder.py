"""Where tables are kept, for the commands that work on them."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from platformdirs import user_data_dir

from stakes.core.refusal import Malformed
from stakes.store import ledger
from stakes.store.database import BACKUPS, FILE, Database


def add_data_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="where tables are kept (your data folder)")


def data_folder(flags: Namespace) -> Path:
    folder = flags.data or os.environ.get("STAKES_DATA")
    return Path(folder or user_data_dir("stakes", appauthor=False)).expanduser()


def existing_store(flags: Namespace) -> closing[Database]:
    folder = data_folder(flags)
    # Unlike Path.exists, os.path.exists never raises.
    if not any(os.path.exists(folder / name) for name in (FILE, ledger.FILE, BACKUPS)):  # noqa: PTH110
        raise Malformed(f"No tables are kept in {folder}. Name their folder with --data.")
    return closing(Database(folder))
