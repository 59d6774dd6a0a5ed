"""Where notices go, and those that are still to be sent."""

from typing import NamedTuple

from stakes.core.seats import SeatId
from stakes.store.database import Database, Statement

WHOLE_TABLE = 0
_THIS_TARGET = "table_id = ? AND seat = ?"


def device_of(hashed_token: str) -> int:
    """Return the number under which one browser's address is kept. No seat's is below zero."""
    return -1 - int(hashed_token[:12], 16)


class Target(NamedTuple):
    table: str
    seat: SeatId
    """A seat, the `WHOLE_TABLE`, or the `device_of` a token."""

    @property
    def is_a_device(self) -> bool:
        return self.seat < 0

    def set_address_sql(self, address: str | None) -> list[Statement]:
        """Return the statements that set or drop the address, and drop its unsent notices."""
        delete: Statement = f"DELETE FROM targets WHERE {_THIS_TARGET}", self
        insert = "INSERT INTO targets (table_id, seat, address) VALUES (?, ?, ?)", (*self, address)
        return [delete, insert] if address else [delete]

    def drop_sql(self, address: str) -> Statement:
        """Return the statement that drops this address, unless another has taken its place."""
        return f"DELETE FROM targets WHERE {_THIS_TARGET} AND address = ?", (*self, address)

    def post_sql(self, text: str, link: str) -> Statement:
        columns = "table_id, seat, text, link"
        select = f"SELECT table_id, seat, ?, ? FROM targets WHERE {_THIS_TARGET} AND trouble = ''"
        return f"INSERT INTO outbox ({columns}) {select}", (text, link, *self)

    def clear_sql(self, through: int) -> Statement:
        return f"DELETE FROM outbox WHERE {_THIS_TARGET} AND id <= ?", (*self, through)

    def mark_sql(self, address: str, tries: int, not_before: float, trouble: str = "") -> Statement:
        changes = "tries = ?, not_before = ?, trouble = ?"
        sql = f"UPDATE targets SET {changes} WHERE {_THIS_TARGET} AND address = ?"
        return sql, (tries, not_before, trouble, *self, address)


class Address(NamedTuple):
    address: str
    trouble: str = ""


class Bundle(NamedTuple):
    """The notices that wait for one target."""

    target: Target
    table_name: str
    address: str
    tries: int
    not_before: float
    last: int


def addresses(database: Database, table: str) -> dict[SeatId, Address]:
    rows = database.rows("SELECT seat, address, trouble FROM targets WHERE table_id = ?", table)
    return {seat: Address(*rest) for seat, *rest in rows}


def bundles(database: Database) -> list[Bundle]:
    rows = database.rows(
        "SELECT table_id, seat, name, address, tries, not_before, max(outbox.id)"
        " FROM outbox JOIN targets USING (table_id, seat) JOIN tables ON tables.id = table_id"
        " GROUP BY table_id, seat ORDER BY not_before"
    )
    return [Bundle(Target(table, seat), *rest) for table, seat, *rest in rows]


def latest(database: Database, bundle: Bundle, most: int) -> list[tuple[str, str]]:
    """Return the text and link of a bundle's latest notices, the oldest first."""
    sql = f"SELECT text, link FROM outbox WHERE {_THIS_TARGET} AND id <= ? ORDER BY id DESC LIMIT ?"
    return database.rows(sql, *bundle.target, bundle.last, most)[::-1]
