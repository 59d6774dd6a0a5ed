"""The rulebooks that designers have saved, with every version, and the links that hand them out."""

import secrets
import time
from typing import NamedTuple

from stakes.store.database import Database, Statement


class Version(NamedTuple):
    number: int
    note: str
    saved_at: float


class SavedRulebook(NamedTuple):
    host: str
    title: str

    def text(self, database: Database, version: int = 0) -> str | None:
        """Return one version's text, or else the latest's."""
        sql = "SELECT text FROM rulebooks WHERE host = ? AND title = ? AND ?3 IN (0, version)"
        rows = database.rows(f"{sql} ORDER BY version DESC LIMIT 1", *self, version)
        return rows[0][0] if rows else None

    def versions(self, database: Database) -> list[Version]:
        sql = "SELECT version, note, saved_at FROM rulebooks WHERE host = ? AND title = ?"
        return [Version(*row) for row in database.rows(f"{sql} ORDER BY version", *self)]

    def link(self, database: Database) -> str:
        rows = database.rows("SELECT link FROM handouts WHERE host = ? AND title = ?", *self)
        return rows[0][0] if rows else ""

    def save_sql(self, text: str, version: int, note: str) -> Statement:
        row = self.title, text, self.host, version, note, time.time()
        return "INSERT OR REPLACE INTO rulebooks VALUES (?, ?, ?, ?, ?, ?)", row

    def forget_sql(self) -> list[Statement]:
        return [("DELETE FROM rulebooks WHERE host = ? AND title = ?", self), self.withdraw_sql()]

    def hand_out_sql(self) -> Statement:
        row = secrets.token_urlsafe(12), *self, time.time()
        return "INSERT INTO handouts VALUES (?, ?, ?, ?)", row

    def withdraw_sql(self) -> Statement:
        return "DELETE FROM handouts WHERE host = ? AND title = ?", self


def titles(database: Database, host: str) -> list[str]:
    sql = "SELECT DISTINCT title FROM rulebooks WHERE host = ? ORDER BY title"
    return [title for (title,) in database.rows(sql, host)]


def bytes_saved(database: Database, host: str) -> int:
    sql = "SELECT total(length(CAST(text AS BLOB))) FROM rulebooks WHERE host = ?"
    return int(database.rows(sql, host)[0][0])


def handed_out(database: Database, link: str) -> SavedRulebook | None:
    rows = database.rows("SELECT host, title FROM handouts WHERE link = ?", link)
    return SavedRulebook(*rows[0]) if rows else None
