"""Builds a new store from what a damaged one still has, its ledger and a backup."""

import secrets
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from stakes.catalogue import all_games
from stakes.core.text.words import listed
from stakes.store import checking, ledger, schema
from stakes.store.checking import Revision, Row
from stakes.store.database import KEPT_LOG
from stakes.store.recovery import pages
from stakes.store.tables import TableRecord

_IN_WORDS = {
    "entries": "the latest moves",
    "tables": "whole tables",
    "tokens": "devices’ seats",
    "targets": "addresses for notices",
    "outbox": "unsent notices",
    "rule_sets": "saved house rules",
    "rulebooks": "saved rulebooks",
    "handouts": "links to rulebooks",
    "hosts": "hosts",
}
_REVOCABLE = ("tokens", "targets", "outbox", "handouts", "hosts")
"""The SQL tables whose old rows could let in, or write to, someone who has since been shut out."""
_OF_A_TABLE = ("entries", "pictures", "tokens", "targets", "outbox")


class StoreCopy(NamedTuple):
    file: Path
    revision: Revision | None

    @classmethod
    def at(cls, file: Path) -> "StoreCopy":
        with checking.opened(file) as store:
            return cls(file, checking.revision_of(store))

    @property
    def number(self) -> int:
        return self.revision.number if self.revision else -1

    @property
    def is_ledger(self) -> bool:
        return self.file.name == ledger.FILE


class Copies(NamedTuple):
    """The files that can fill a store's gaps, in the order that they are trusted."""

    sound: Sequence[Path]
    """The newest sound backup, and the ledger."""
    newer: Sequence[Path]
    """The later backups, which are damaged."""
    others: Sequence[Path] = ()
    """Any other copy, of which only entries and pictures are taken."""
    to_their_end: bool = True
    """Whether the others may also add to the end of a table."""


def rebuild(new: Path, damaged: Path, copies: Copies) -> str:
    """Fill an empty store from a damaged one, and then from its copies.

    An entry that no file has is left as a gap. Return, in words, what cannot be accounted for.
    """
    with closing(sqlite3.connect(new)) as store, store:
        store.execute("DELETE FROM revision")
        unreadable = _salvage(store, damaged)
        revision = checking.revision_of(store)
        sources = sorted(
            (
                source
                for source in map(StoreCopy.at, copies.sound)
                if _same_store(source.revision, revision)
            ),
            key=lambda source: (source.number, source.is_ledger),
            reverse=True,
        )
        doubtful = _fill_small(store, damaged, revision, sources[0] if sources else None)
        for number, copy in enumerate(copies.newer):
            source = _readable_part(copy, new.with_name(f"copy-{number}"))
            if _same_store(source.revision, revision):
                sources.append(source)
                for kind in {*doubtful} & {*schema.SMALL} - {*_REVOCABLE}:
                    _fill(store, source, kind)
        if "tables" in doubtful:
            _name_orphans(store)
        for source in sources:
            _fill_entries(store, source)
        for number, copy in enumerate(copies.others):
            other = _readable_part(copy, new.with_name(f"other-{number}"))
            _fill_entries(
                store, other, copies.to_their_end and _same_store(other.revision, revision)
            )
            _fill(store, other, "pictures")
        for source in sorted(sources, key=lambda source: source.is_ledger):  # a ledger's are blank
            _fill(store, source, "pictures")
        store.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, '', NULL)", unreadable)
        store.execute("DELETE FROM tables WHERE secret = ''")
        for kind in _OF_A_TABLE:
            store.execute(f"DELETE FROM {kind} WHERE table_id NOT IN (SELECT id FROM tables)")
        store.execute(
            "DELETE FROM outbox WHERE (table_id, seat) NOT IN (SELECT table_id, seat FROM targets)"
        )
        revisions = filter(None, [revision, *(source.revision for source in sources)])
        latest = max(revisions, default=Revision(0, secrets.token_hex(8)))
        store.execute("DELETE FROM revision")
        store.execute("INSERT INTO revision VALUES (? + 1, ?)", latest)
    if not doubtful:
        return ""
    things = listed([_IN_WORDS[kind] for kind in doubtful], "or")
    return f"With no ledger and no up-to-date backup, Stakes cannot tell if it has lost {things}."


def _salvage(store: sqlite3.Connection, damaged: Path) -> list[Row]:
    """Take every whole row, and return the table and number of each entry that is not."""
    with checking.ignoring_damage(), checking.opened(damaged) as old:
        checking.format_of(old)  # closing then moves the write-ahead log into the file
    unreadable = []
    for kind, row in pages.rows_in(damaged):
        if checking.is_whole(kind, row):
            _insert(store, kind, row)
        elif kind == "entries":
            unreadable.append(row[:2])
    if (log := Path(f"{damaged}{KEPT_LOG}")).exists():
        for kind, row in pages.rows_in_log(log, damaged):
            # Only these carry a checksum, and an old version of another row may be revoked.
            if kind in ("entries", "pictures") and checking.is_whole(kind, row):
                _insert(store, kind, row)
    return unreadable


def _readable_part(damaged: Path, file: Path) -> StoreCopy:
    with closing(sqlite3.connect(file)) as store, store:
        store.create_function("checksum", 2, schema.checksum)
        store.executescript(";".join([*schema.STEPS, "DELETE FROM revision"]))
        _salvage(store, damaged)
    return StoreCopy.at(file)


def _same_store(first: Revision | None, second: Revision | None) -> bool:
    return first is None or second is None or first.store == second.store


def _fill_small(
    store: sqlite3.Connection, damaged: Path, revision: Revision | None, newest: StoreCopy | None
) -> list[str]:
    """Fill the SQL tables whose rows come and go. Return those that may still lack some."""
    if newest and revision and newest.number >= revision.number:
        for kind in schema.SMALL:
            store.execute(f"DELETE FROM {kind}")
            _fill(store, newest, kind)
        return []
    with checking.opened(damaged) as old:
        broken = [kind for kind in _IN_WORDS if not checking.reads_whole(old, kind)]
    for kind in set(schema.SMALL).intersection(broken):
        if newest and (newest.is_ledger or kind not in _REVOCABLE):
            _fill(store, newest, kind)
    return [] if newest and newest.is_ledger else broken


def _fill(store: sqlite3.Connection, source: StoreCopy, kind: str) -> None:
    with checking.opened(source.file) as copy:
        for row in checking.rows_of(copy, kind):
            _insert(store, kind, row)


def _fill_entries(store: sqlite3.Connection, source: StoreCopy, to_its_end: bool = True) -> None:
    """Take a copy's entries, as far as it is sure to tell the same story.

    After a repair or a restore a table goes on otherwise, so a copy from before then is good only
    up to the last entry on which the two agree.
    """
    sql = "SELECT table_id, number, entry FROM entries WHERE table_id = ? ORDER BY number"
    with checking.opened(source.file) as copy:
        for table in store.execute("SELECT id FROM tables").fetchall():
            stored = {number: entry for _, number, entry in store.execute(sql, table)}
            offered = copy.execute(sql, table).fetchall()
            differing = (
                number for _, number, entry in offered if stored.get(number, entry) != entry
            )
            fork = min(differing, default=None)
            same = [row for row in offered if fork is None or row[1] < fork]
            if fork is not None or not to_its_end:
                agreed = max((number for _, number, _ in same if number in stored), default=0)
                same = [row for row in same if row[1] < agreed]
            for row in same:
                _insert(store, "entries", row)


def _name_orphans(store: sqlite3.Connection) -> None:
    """Give a name and a game back to entries whose table has lost its row."""
    sql = (
        "SELECT table_id, entry FROM entries"
        " WHERE number = 0 AND table_id NOT IN (SELECT id FROM tables)"
    )
    for table, entry in store.execute(sql).fetchall():
        opened = msgspec.json.decode(entry)["events"][0]
        rules = {"rulebook"} & opened["rules"].keys() or {*opened["rules"]}
        games = all_games()
        fitting = [game.name for game in games if rules <= {*game.start.rules.__struct_fields__}]
        game = fitting[0] if len(fitting) == 1 else "an unknown game"
        store.execute(*TableRecord.new(game, opened["name"])._replace(id=table).insert_sql())


def _insert(store: sqlite3.Connection, kind: str, row: Row) -> None:
    """Add a whole row of any format, unless one with its key is there."""
    if kind == "entries":
        row = [*row[:3], schema.checksum(row[1], row[2].encode())]
    elif kind == "tokens":
        row = [*row, None, None][:7]
    elif kind == "tables":
        row = [*row, ""][:6]
    elif kind == "rulebooks":
        row = [*row, "", 1, "", 0][:6]
    elif kind == "rule_sets" and len(row) == 3:
        row = [*row[:2], "", row[2]]
    store.execute(f"INSERT OR IGNORE INTO {kind} VALUES ({', '.join('?' * len(row))})", row)
