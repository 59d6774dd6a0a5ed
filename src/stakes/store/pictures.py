"""A table's pictures in the store."""

from collections.abc import Iterable, Iterator

from stakes.files.pictures import is_whole
from stakes.store.database import Database, Statement


def insert_sql(table: str, picture: str, data: bytes) -> Statement:
    return "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?)", (table, picture, data)


def delete_sql(table: str, picture: str) -> Statement:
    return "DELETE FROM pictures WHERE table_id = ? AND id = ?", (table, picture)


def ids(database: Database, table: str) -> list[str]:
    sql = "SELECT id FROM pictures WHERE table_id = ? ORDER BY id"
    return [picture for (picture,) in database.rows(sql, table)]


def load(database: Database, table: str, wanted: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Yield each picture's id and data, one at a time, since all together can take 100 MB."""
    for picture in wanted:
        yield from database.rows(
            "SELECT id, data FROM pictures WHERE table_id = ? AND id = ?", table, picture
        )


def damaged(database: Database, table: str) -> list[str]:
    stored = load(database, table, ids(database, table))
    return [picture for picture, data in stored if not is_whole(picture, data)]


def with_data(database: Database, table: str) -> set[str]:
    """Return the ids of the pictures that a repair has not left blank."""
    sql = "SELECT id FROM pictures WHERE table_id = ? AND length(data)"
    return {picture for (picture,) in database.rows(sql, table)}
