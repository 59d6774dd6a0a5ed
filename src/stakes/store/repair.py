"""Brings a damaged table back as far as it is sound."""

import secrets
import time
from contextlib import suppress
from typing import Any, NamedTuple

from stakes.core.data import replace
from stakes.core.refusal import Refusal
from stakes.core.text.words import count, quoted
from stakes.games.catalogue import find_game
from stakes.store import entries, pictures
from stakes.store.database import Database, Statement
from stakes.store.tables import Record, live
from stakes.table.entry import Entry
from stakes.table.opening import Repaired
from stakes.table.table import Table
from stakes.table.upgrading import entry_decoder


class Findings(NamedTuple):
    record: Record
    table: Table[Any]
    """As it stood before the damage."""
    kept: int
    lost: int
    pictures: list[str]
    """The ids of those that are damaged."""
    amendments: list[Entry[Any]]
    """From after the damage, and to posts before it: what was taken down must stay down."""

    @property
    def is_sound(self) -> bool:
        return not (self.lost or self.pictures)


def examine(database: Database, kept: Record) -> Findings:
    game = find_game(kept.game)
    table, decode = live(game, []), entry_decoder(game)
    stored = entries.count(database, kept.id)
    with suppress(entries.Damaged):
        for number, written in enumerate(entries.checked(database, kept.id, 0, stored)):
            try:
                table.log.append(decode(written))
            except Exception as error:  # a game's events trust each other, and can fail in any way
                if entries.has_checksum(database, kept.id, number):
                    raise _game_at_fault(kept, number) from error
                break
    if not (sound := len(table.log.entries)):
        detail = "is damaged from its first entry. Restore it from a backup, or delete it."
        raise Refusal("past_repair", f"{quoted(kept.name)} {detail}")
    later = []
    for written in entries.amending(database, kept.id, sound):
        with suppress(ValueError):
            later += [it for it in [decode(written)] if it.seat in table.seats]
    lost = stored - sound - len(later)
    return Findings(kept, table, stored - lost, lost, pictures.damaged(database, kept.id), later)


def mend(database: Database, found: Findings) -> str:
    """Nobody may be playing at the table meanwhile. Return what was done, in words."""
    kept = found.record
    if found.is_sound:
        return f"{quoted(kept.name)} is sound, so nothing has changed."
    copy = database.folder / f"before-repair-{kept.id}-{time.time_ns()}.sqlite3"
    database.back_up(copy)
    blanks = [pictures.blanking(kept.id, each) for each in found.pictures]
    database.commit([*(_cutting(found) if found.lost else ()), *blanks])
    done = f"{quoted(kept.name)} is repaired. Entries kept: {found.kept}. Lost: {found.lost}."
    if found.lost:
        done += " Its invitations are new: send them to anyone who joined in the part that is lost."
    if blanks:
        done += f" It has lost {count(len(blanks), 'picture')}."
    return f"{done} The store as it was is in {copy}"


def _cutting(found: Findings) -> list[Statement]:
    kept, table = found.record, found.table
    held = bool(table.log.knowledge.truth.arrangements.deadline)
    told = replace(table.entry([Repaired(found.lost, held)], None), waited={})
    # Whoever joins next takes the number of a seat that is lost, and must not share it.
    later, sound = (kept.id, max(table.seats)), len(table.log.entries)
    return [
        ("DELETE FROM entries WHERE table_id = ? AND number >= ?", (kept.id, sound)),
        ("DELETE FROM snapshots WHERE table_id = ?", (kept.id,)),
        ("DELETE FROM tokens WHERE table_id = ? AND (seat > ? OR code IS NOT NULL)", later),
        ("DELETE FROM targets WHERE table_id = ? AND seat > ?", later),
        *(kept.adding(*each) for each in enumerate([*found.amendments, told], sound)),
        kept._replace(secret=secrets.token_hex(16)).shown(),  # or a cancelled one would work again
        kept.waking(0),
    ]


def _game_at_fault(kept: Record, number: int) -> Refusal:
    detail = (
        f"{quoted(kept.name)} is stored as it was written, but this version of {kept.game} cannot "
        f"read its entry {number + 1}. Install the version that it was played with."
    )
    return Refusal("not_damaged", detail)
