"""Those whom the operator lets open tables and use the lab, each apart from the others."""

import secrets
import time
from typing import NamedTuple

from stakes.store.database import Database, Statement
from stakes.store.tokens import digest

OPERATOR = ""
"""The id under which the operator's own tables, rulebooks and house rules are kept."""


class Host(NamedTuple):
    id: str
    name: str
    is_revoked: bool = False

    @classmethod
    def new(cls, name: str) -> "Host":
        return cls(secrets.token_hex(6), name)

    def admit_sql(self, token: str) -> Statement:
        """Return the statement that gives them this token, in place of any other."""
        row = self.id, self.name, digest(token), time.time()
        return "INSERT OR REPLACE INTO hosts VALUES (?, ?, ?, ?)", row

    def revoke_sql(self) -> Statement:
        return "UPDATE hosts SET hash = '' WHERE id = ?", (self.id,)


def everyone(database: Database) -> list[Host]:
    rows = database.rows("SELECT id, name, hash FROM hosts ORDER BY name")
    return [Host(id, name, not hash) for id, name, hash in rows]


def holding(database: Database, token: str) -> Host | None:
    rows = database.rows("SELECT id, name FROM hosts WHERE hash = ?", digest(token))
    return Host(*rows[0]) if rows else None
