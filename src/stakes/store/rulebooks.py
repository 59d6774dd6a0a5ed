"""The rulebooks that designers have saved, by title."""

from stakes.store.database import Database, Statement


def titles(database: Database) -> list[str]:
    return [title for (title,) in database.rows("SELECT title FROM rulebooks ORDER BY title")]


def text_of(database: Database, title: str) -> str | None:
    rows = database.rows("SELECT text FROM rulebooks WHERE title = ?", title)
    return rows[0][0] if rows else None


def save_sql(title: str, text: str | None) -> Statement:
    """Return the statement that saves a rulebook, or with no text forgets it."""
    if text is None:
        return "DELETE FROM rulebooks WHERE title = ?", (title,)
    return "INSERT OR REPLACE INTO rulebooks VALUES (?, ?)", (title, text)
