"""Replaces the store: with a repaired one, or with a backup. The old file is always kept."""

import secrets
import shutil
import time
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from stakes.core.refusal import Malformed, Refusal
from stakes.core.text.words import listed, quoted
from stakes.store import checking, ledger, schema, tables
from stakes.store.database import FILE, KEPT_LOG, Database, StoreError, failing_as
from stakes.store.recovery import backups, cutting, pages, rebuilding
from stakes.store.recovery.cutting import TableReport
from stakes.store.recovery.rebuilding import Copies

_SQLITE = b"SQLite format 3"
_FIRST_PAGES = 256


class RepairReport(NamedTuple):
    """What a repair did, or would do."""

    outcomes: list[TableReport]
    doubts: list[str]
    """What else is missing or still damaged, in words."""
    old_file: Path | None = None

    @property
    def losses(self) -> list[str]:
        worse = (
            outcome
            for outcome in self.outcomes
            if outcome.lost or outcome.lost_pictures or not outcome.kept
        )
        return [*map(TableReport.in_words, worse), *self.doubts]

    def in_words(self) -> list[str]:
        if self.old_file is None:
            whose = quoted(self.outcomes[0].name) if len(self.outcomes) == 1 else "The store"
            return [f"{whose} is sound, so nothing has changed."]
        verdict = "Repaired, but not whole." if self.losses else "Repaired, and nothing is missing."
        lines = [verdict, *self.losses]
        if self.old_file.exists():
            lines.append(f"The damaged file is kept for {backups.DAYS} days, as {self.old_file}")
        return lines


def if_sound(database: Database, table: str | None) -> RepairReport | None:
    """Return the report on a store, or on the table so named, that needs no repair."""
    with failing_as("unreadable", "The store cannot be checked"):
        damage = database.inspect()
    if damage.to_store and not database.damage.to_store:
        database.shut(damage.to_store)
    if database.damage.to_store:
        return None
    chosen = tables.listing(database)
    if table is not None:
        record = tables.named(database, table)
        chosen = [stored for stored in chosen if stored.id == record.id]
        if record.id in damage.to_tables:
            return None
        cutting.played_through(database, record)
    elif damage:
        return None
    outcomes = [TableReport(stored.id, stored.name, stored.entries, 0, 0) for stored in chosen]
    return RepairReport(outcomes, [])


def preview(database: Database, table: str | None) -> RepairReport:
    with backups.scratch(database) as folder:
        return _repair_into(folder, database, table)


def repair(database: Database, table: str | None) -> RepairReport:
    """Repair the store, or the table so named. No table may be in play meanwhile."""
    with database.held_still(), backups.scratch(database) as folder:
        report = _repair_into(folder, database, table)
        return report._replace(old_file=_replace(database, folder, "repair"))


def restore(database: Database, backup: Path) -> RepairReport:
    """Make a copy of a backup the store. Of a damaged one, that is what can be saved."""
    with database.held_still(), backups.scratch(database) as folder:
        _copy_readable(backup, folder / FILE)
        report = RepairReport([], [])
        if not _is_sound_store(folder):
            report = _salvage_backup(folder, database, backup)
        with closing(Database(folder, serving=True)) as restored:
            # What the backups hold of the time since must never be filled back in.
            restored.commit([("UPDATE revision SET store = ?", [secrets.token_hex(8)])])
        return report._replace(old_file=_replace(database, folder, "restore"))


def _is_sound_store(folder: Path) -> bool:
    with checking.ignoring_damage(), checking.opened(folder / FILE) as store:
        if (version := checking.format_of(store)) > len(schema.STEPS):
            raise Malformed("That backup is from a newer Stakes. Upgrade Stakes to restore it.")
        is_ours = version and store.execute("SELECT count(wake_at) FROM tables").fetchone()
        return bool(is_ours) and not checking.check(folder / FILE)
    return False


def _salvage_backup(folder: Path, database: Database, backup: Path) -> RepairReport:
    """Rebuild a damaged backup, with what other copies have of the time before its end."""
    damaged = folder / "damaged"
    _copy_readable(backup, damaged)
    if _starts_like_a_store(damaged) or backup in backups.restorable(database):
        others = [copy for copy in backups.every_copy(database) if copy != backup]
        report = _rebuild(folder, Copies([], [], others, to_their_end=False), None)
        if any(outcome.kept for outcome in report.outcomes):
            return report
    detail = "That file is not a backup of Stakes, or nothing in it can be read."
    raise Malformed(f"{detail} Nothing has changed.", "damaged_file")


def _starts_like_a_store(file: Path) -> bool:
    """Look only at the start, since any large file could be sent."""
    with file.open("rb") as opened:
        return opened.read(len(_SQLITE)) == _SQLITE or any(pages.rows_in(file, _FIRST_PAGES))


def _repair_into(folder: Path, database: Database, table: str | None) -> RepairReport:
    """Make the repaired store in this folder. Older copies are read only if they are needed."""
    damaged = folder / "damaged"
    if database.damage.to_store:
        _copy_readable(database.file, damaged)
    else:
        database.copy_to(damaged)
    newest_sound = next(backups.sound(database), None)
    newer = [*takewhile(lambda backup: backup != newest_sound, database.backups())]
    sound = [
        *filter(None, [newest_sound]),
        *filter(ledger.is_usable, [database.folder / ledger.FILE]),
    ]
    report = _rebuild(folder, Copies(sound, newer), table)
    others = [copy for copy in backups.every_copy(database) if copy not in (*sound, *newer)]
    if report.losses and others:
        report = _rebuild(folder, Copies(sound, newer, others), table)
    return report


def _rebuild(folder: Path, copies: Copies, table: str | None) -> RepairReport:
    for stale in folder.glob("*"):
        if not stale.name.startswith("damaged"):
            stale.unlink()
    Database(folder).close()
    doubt = rebuilding.rebuild(folder / FILE, folder / "damaged", copies)
    ledger.forget(folder)
    report = RepairReport([], [doubt] if doubt else [])
    with closing(Database(folder)) as new:
        with_gaps = checking.check(new.file).to_tables
        chosen = tables.records(new) if table is None else [tables.named(new, table)]
        for record in chosen:
            try:
                report.outcomes.append(cutting.cut(new, record))
            except StoreError:
                raise
            except Refusal as refusal:  # its game is not installed, or cannot read it
                if record.id in with_gaps:
                    report.doubts.append(f"{quoted(record.name)} is still damaged. {refusal}")
        others = with_gaps - {record.id for record in chosen}
        if names := [quoted(tables.record(new, other).name) for other in sorted(others)]:
            report.doubts.append(f"Still damaged, and not asked for: {listed(names)}.")
    return report


def _replace(database: Database, folder: Path, reason: str) -> Path:
    old_file = database.folder / f"before-{reason}-{time.time_ns()}.sqlite3"
    database.replace_with(folder / FILE, old_file)
    with suppress(OSError, StoreError):
        if reason == "repair" and (backup := database.todays_backup()).exists():
            backup.rename(old_file.with_stem(f"{old_file.stem}-backup"))  # in case it has more
        backups.roll(database)
    return old_file


def _copy_readable(file: Path, copy: Path) -> None:
    """Copy a store that is not open, with zeros for any page that the disk cannot read."""
    copy.touch(0o600)
    with suppress(FileNotFoundError), file.open("rb", 0) as source, copy.open("wb") as written:
        for start in range(0, file.stat().st_size, pages.PAGE):
            try:
                source.seek(start)
                page = source.read(pages.PAGE)
            except OSError:
                page = bytes(pages.PAGE)
            written.write(page)
    for ending in ("-wal", KEPT_LOG):
        with suppress(FileNotFoundError):
            shutil.copy(f"{file}{ending}", f"{copy}{ending}")
