"""Takes a table back to before its first missing entry."""

import secrets
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from stakes.catalogue import find_game
from stakes.core.data import replace
from stakes.core.refusal import Refusal
from stakes.core.text.words import count, quoted
from stakes.store import entries, lost_seats, pictures
from stakes.store.database import Database, Statement
from stakes.store.tables import TableRecord, live
from stakes.table.entry import Entry
from stakes.table.opening import Repaired
from stakes.table.table import Table
from stakes.table.upgrading import entry_decoder


class TableReport(NamedTuple):
    """What a repair made of one table."""

    table: str
    name: str
    kept: int
    lost: int
    lost_pictures: int
    ends_at: float = 0
    """The time of the last entry that is kept."""

    def in_words(self) -> str:
        sentences = [f"{quoted(self.name)} ({self.table})."]
        if not self.kept:
            all_of = count(self.lost, "entry", "entries")
            return f"{sentences[0]} Its beginning is lost, so it is removed, with its {all_of}."
        if self.lost:
            sentences.append(f"Entries kept: {self.kept:,}. Lost: {self.lost:,}.")
            sentences.append(
                f"It now ends at {datetime.fromtimestamp(self.ends_at):%H:%M on %d %B %Y}."
            )
            sentences.append(
                "Its invitations are new: send them to anyone who joined in the lost part."
            )
        if self.lost_pictures:
            sentences.append(f"It has lost {count(self.lost_pictures, 'picture')}.")
        return " ".join(sentences)


def cut(database: Database, record: TableRecord) -> TableReport:
    """End a rebuilt table where its first gap is, and leave the pictures that it lacks blank."""
    stored = entries.count(database, record.id)
    table = played_through(database, record)
    if not (sound := len(table.log.entries)):
        database.commit([("DELETE FROM tables WHERE id = ?", (record.id,))])
        return TableReport(record.id, record.name, 0, stored, 0)
    lost_seats.forget(database, record.id, table)  # a log's end can go and leave no gap
    ends_at = table.log.entries[-1].at
    amendments = _amendments(database, record, table)
    lost = stored - sound - len(amendments)
    missing = table.log.index.album.sizes.keys() - pictures.with_data(database, record.id)
    blanks = [pictures.insert_sql(record.id, picture, b"") for picture in missing]
    database.commit([*(_cut_sql(record, table, amendments, lost) if lost else ()), *blanks])
    return TableReport(record.id, record.name, stored - lost, lost, len(missing), ends_at)


def played_through(database: Database, record: TableRecord) -> Table[Any]:
    """Return the table as it stood before any damage. Refuse if its game cannot read it."""
    game = find_game(record.game)
    table, decode = live(game, []), entry_decoder(game)
    with suppress(entries.Damaged):
        for written in entries.checked(database, record.id, 0, entries.count(database, record.id)):
            try:
                table.log.append(decode(written))
            except Exception as error:  # a game's events trust each other, and can fail in any way
                detail = (
                    f"{quoted(record.name)} is stored as it was written, but this version of "
                    f"{record.game} cannot read its entry {len(table.log.entries) + 1}. Install "
                    "the version that it was played with."
                )
                raise Refusal("not_damaged", detail) from error
    return table


def _amendments(database: Database, record: TableRecord, table: Table[Any]) -> list[Entry[Any]]:
    """Return what came after the gap and edits what came before: what is down must stay down."""
    decode = entry_decoder(table.game)
    amendments = []
    for written in entries.amendments_after(database, record.id, len(table.log.entries)):
        with suppress(ValueError):
            amendments.append(decode(written))
    return [entry for entry in amendments if entry.seat in table.seats]


def _cut_sql(
    record: TableRecord, table: Table[Any], amendments: list[Entry[Any]], lost: int
) -> list[Statement]:
    clocks_held = bool(table.log.knowledge.truth.arrangements.deadline)
    repaired = replace(table.entry([Repaired(lost, clocks_held)], None), waited={})
    sound = len(table.log.entries)
    return [
        ("DELETE FROM entries WHERE table_id = ? AND number >= ?", (record.id, sound)),
        ("DELETE FROM tokens WHERE table_id = ? AND code IS NOT NULL", (record.id,)),
        *(
            record.insert_entry_sql(number, entry)
            for number, entry in enumerate([*amendments, repaired], sound)
        ),
        # With the old secret, an invitation that was cancelled in the lost part would work again.
        record._replace(secret=secrets.token_hex(16)).publish_sql(),
        record.wake_at_sql(0),
    ]
