"""Where tables are kept, for the commands that work on them."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from platformdirs import user_data_dir

from stakes.core.refusal import Malformed
from stakes.core.text.names import match
from stakes.core.text.words import listed, quoted
from stakes.store import tables
from stakes.store.database import FILE, Database

_MOST_NAMED = 12


def add_data_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="where tables are kept (your data folder)")


def add_table_flags(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="its name, or the id in its address")
    add_data_flag(parser)


def named_table(database: Database, name: str) -> tables.Record:
    kept = tables.listing(database)
    meant = [each for each in kept if each.id == name]
    meant = meant or [each for each in kept if match(name, [each.name])]
    if len(meant) != 1:
        trouble = "Several tables are" if meant else "No table is"
        among = [f"{each.id} ({quoted(each.name)})" for each in (meant or kept)[:_MOST_NAMED]]
        choice = f" Give an id. From the latest played: {listed(among)}." if among else ""
        raise tables.NoSuchTable(f"{trouble} called {quoted(name)}.{choice}")
    return tables.record(database, meant[0].id)


def data_folder(flags: Namespace) -> Path:
    given = flags.data or os.environ.get("STAKES_DATA")
    return Path(given or user_data_dir("stakes", appauthor=False)).expanduser()


def existing_store(flags: Namespace) -> closing[Database]:
    if not os.path.isfile((folder := data_folder(flags)) / FILE):  # noqa: PTH113 (it never raises)
        raise Malformed(f"No tables are kept in {folder}. Name their folder with --data.")
    return closing(Database(folder))
