"""The store's tables, and the steps that bring an older store up to date."""

from zlib import crc32

INSERT_ENTRY = "INSERT INTO entries (table_id, number, checksum, entry) VALUES (?, ?, ?, ?)"
STEPS = (
    """
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        game TEXT NOT NULL,
        name TEXT NOT NULL,
        secret TEXT NOT NULL,  -- its invitations are made from this
        wake_at REAL DEFAULT 0 -- when something may fall due, if it is not in memory
    );
    CREATE INDEX waking ON tables (wake_at);
    CREATE TABLE entries (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (table_id, number)
    ) WITHOUT ROWID;
    CREATE TABLE snapshots (
        table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
        code TEXT NOT NULL, -- a hash of the code that made it, since no other can trust it
        snapshot BLOB NOT NULL
    );
    CREATE TABLE tokens (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        hash TEXT NOT NULL,
        seat INTEGER NOT NULL,
        code TEXT,    -- while it waits for the GM
        expires REAL, -- if it is a private link's, to be exchanged once
        PRIMARY KEY (table_id, hash)
    ) WITHOUT ROWID;
    CREATE TABLE targets (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        seat INTEGER NOT NULL, -- 0 for the whole table
        address TEXT NOT NULL,
        trouble TEXT NOT NULL DEFAULT '', -- why we gave up on it
        tries INTEGER NOT NULL DEFAULT 0,
        not_before REAL NOT NULL DEFAULT 0,
        PRIMARY KEY (table_id, seat)
    ) WITHOUT ROWID;
    CREATE TABLE outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        table_id TEXT NOT NULL,
        seat INTEGER NOT NULL,
        text TEXT NOT NULL,
        link TEXT NOT NULL,
        FOREIGN KEY (table_id, seat) REFERENCES targets ON DELETE CASCADE
    );
    CREATE INDEX addressed ON outbox (table_id, seat);
    CREATE TABLE rule_sets (
        game TEXT NOT NULL,
        name TEXT NOT NULL,
        rules TEXT NOT NULL,
        PRIMARY KEY (game, name)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE pictures (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        id TEXT NOT NULL, -- a hash of its data
        data BLOB NOT NULL,
        PRIMARY KEY (table_id, id)
    );
    """,
    """
    CREATE TABLE rulebooks (title TEXT PRIMARY KEY, text TEXT NOT NULL);
    ALTER TABLE entries ADD COLUMN checksum INTEGER; -- null for those of an earlier format
    ALTER TABLE snapshots ADD COLUMN checksum INTEGER;
    """,
    """
    ALTER TABLE tokens ADD COLUMN admission INTEGER; -- the GM's, by which it or its maker came in
    ALTER TABLE tokens ADD COLUMN admitted_at REAL;
    UPDATE entries SET checksum = checksum(number, CAST(entry AS BLOB))
        WHERE checksum IS NULL AND json_valid(entry);
    CREATE TABLE revision (
        number INTEGER NOT NULL, -- of commits so far
        store TEXT NOT NULL      -- shared with its ledger and its backups, and with no other file
    );
    INSERT INTO revision VALUES (0, hex(randomblob(8)));
    CREATE TABLE hosts (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        hash TEXT NOT NULL, -- of their token, or empty once it is revoked
        made_at REAL NOT NULL
    );
    ALTER TABLE tables ADD COLUMN host TEXT NOT NULL DEFAULT ''; -- empty for the operator
    ALTER TABLE rulebooks RENAME TO old_rulebooks;
    CREATE TABLE rulebooks (
        title TEXT NOT NULL,
        text TEXT NOT NULL,
        host TEXT NOT NULL,
        version INTEGER NOT NULL,
        note TEXT NOT NULL,
        saved_at REAL NOT NULL,
        PRIMARY KEY (host, title, version)
    );
    INSERT INTO rulebooks SELECT title, text, '', 1, '', 0 FROM old_rulebooks;
    DROP TABLE old_rulebooks;
    CREATE TABLE handouts (
        link TEXT PRIMARY KEY,
        host TEXT NOT NULL,
        title TEXT NOT NULL,
        made_at REAL NOT NULL
    ) WITHOUT ROWID;
    ALTER TABLE rule_sets RENAME TO old_rule_sets;
    CREATE TABLE rule_sets (
        game TEXT NOT NULL,
        name TEXT NOT NULL,
        host TEXT NOT NULL,
        rules TEXT NOT NULL,
        PRIMARY KEY (game, name, host)
    ) WITHOUT ROWID;
    INSERT INTO rule_sets SELECT game, name, '', rules FROM old_rule_sets;
    DROP TABLE old_rule_sets;
    """,
)
"""The migrations. Step n makes format n from the one before. Never change a released step."""

SMALL = ("tables", "tokens", "targets", "outbox", "rule_sets", "rulebooks", "handouts", "hosts")
"""The SQL tables whose rows come and go, and which the ledger holds whole."""


def checksum(number: int, written: bytes) -> int:
    """Return the checksum of an entry, which also covers its place in the log."""
    return crc32(written, number)
