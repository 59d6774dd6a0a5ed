"""What a release stored opens in every later one.

The files in `formats` are never changed. For a new format, add files beside them: run this module.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from stakes.files import pictures, table_files
from stakes.store import rule_sets, schema, tables, transfer
from stakes.store.database import FILE, Database, StoreError
from stakes.store.hosts import OPERATOR
from stakes.store.rulebooks import SavedRulebook
from stakes.store.tokens import Tokens
from stakes.table.story import transcript
from stakes.table.story.paragraphs import paragraphs

FORMATS = Path(__file__).with_name("formats")
GAMES = "personae", "sealed", "starflower", "rulebook"


def stored_from(dump, folder):
    with closing(sqlite3.connect(folder / FILE)) as store:
        store.executescript(dump.read_text(encoding="utf-8"))


def holds(now, then):
    """A later release may add to the state."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def summary(table):
    states = {seat.name: table.view(seat.id).state for seat in table.seats.values()}
    return json.loads(msgspec.json.encode({"entries": len(table.log.entries), "states": states}))


def test_saved_rulebooks_and_house_rules_become_the_operators(tmp_path):
    stored_from(FORMATS / "store-3.sql", tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE)) as store, store:
        store.execute("INSERT INTO rulebooks VALUES ('Mine', 'its text')")
        store.execute("INSERT INTO rule_sets VALUES ('sealed', 'Lean', '{}')")
    with closing(Database(tmp_path)) as database:
        saved = SavedRulebook(OPERATOR, "Mine")
        assert (saved.text(database), saved.versions(database)) == ("its text", [(1, "", 0)])
        assert [one.name for one in rule_sets.load(database, OPERATOR)] == ["Lean"]


@pytest.mark.parametrize(
    ("version", "game"),
    [
        (version, game)
        for version in range(1, len(schema.STEPS) + 1)
        for game in GAMES[: 3 if version < 4 else None]
    ],
)
def test_a_stored_table_and_its_file_open_whole_and_play_on(tmp_path, version, game):
    stored_from(FORMATS / f"store-{version}.sql", tmp_path)
    then = json.loads((FORMATS / f"store-{version}.json").read_bytes())[game]
    with closing(Database(tmp_path)) as database:
        imported = transfer.restore(
            database, (FORMATS / f"{game}-{min(version, table_files.VERSION)}.json").read_bytes()
        ).record
        assert tables.load(database, imported).game.name == game
        table = tables.load(database, tables.record(database, then["table"]))
        assert not database.rows("SELECT 1 FROM entries WHERE checksum IS NULL")
        gm = Tokens.load(database, then["table"]).holder(then["token"]).seat
    assert holds(summary(table), then["summary"])
    assert transcript.markdown(table, paragraphs(table.log, table.seats[gm])).count("\n\n") > 35
    assert table.move(gm, {"move": "say", "text": "Where were we?"})


def test_an_old_store_is_backed_up_and_then_migrated_a_step_at_a_time(tmp_path, monkeypatch):
    stored_from(FORMATS / "store-1.sql", tmp_path)
    now = len(schema.STEPS)
    steps = (*schema.STEPS, "CREATE TABLE one (x)", "CREATE TABLE two (x); SELECT nonsense")
    monkeypatch.setattr(schema, "STEPS", steps)

    def version_and_additions(name):
        with closing(sqlite3.connect(tmp_path / name)) as store:
            added = store.execute("SELECT name FROM sqlite_master WHERE name IN ('one', 'two')")
            return store.execute("PRAGMA user_version").fetchone()[0], len(added.fetchall())

    with pytest.raises(StoreError, match="nonsense"):
        Database(tmp_path)
    assert version_and_additions("before-upgrade-1.sqlite3") == (1, 0)
    assert version_and_additions(FILE) == (now + 1, 1)
    monkeypatch.setattr(schema, "STEPS", (*steps[:-1], "CREATE TABLE two (x)"))
    with closing(Database(tmp_path, serving=True)) as database:
        assert (version_and_additions(FILE), len(tables.listing(database))) == ((now + 2, 2), 3)
        monkeypatch.setattr(schema, "STEPS", (*schema.STEPS, "CREATE TABLE three (x)"))
        with pytest.raises(StoreError, match="Another Stakes server"):
            Database(tmp_path)
    monkeypatch.undo()
    with pytest.raises(StoreError, match="newer Stakes"):
        Database(tmp_path)


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
    from fuzzing import Fuzzed
    from serving import photo

    version, made = len(schema.STEPS), {}
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder))) as database:
        for game in GAMES:
            play = Fuzzed(game, 4)
            for _ in range(400):
                play.step()
            picture = pictures.prepare(photo(), "")
            add = play.log.index.album.adding(play.state.gm, pictures.id_of(picture), 1)
            play.log.append(play.table.entry(add, play.state.gm.id))
            entries = map(msgspec.json.encode, play.log.entries)
            file = table_files.write(game, "whole", entries, [(pictures.id_of(picture), picture)])
            if not (kept_file := FORMATS / f"{game}-{table_files.VERSION}.json").exists():
                kept_file.write_bytes(file)
            kept, token, _ = transfer.restore(database, file)
            restored = summary(tables.load(database, kept))
            made[game] = {"table": kept.id, "token": token, "summary": restored}
        database.commit([("DELETE FROM snapshots", ())])
        with closing(sqlite3.connect(Path(folder) / FILE)) as store:
            dump = "\n".join([*store.iterdump(), f"PRAGMA user_version = {version};\n"])
    for ending, text in (("sql", dump), ("json", json.dumps(made) + "\n")):
        with (FORMATS / f"store-{version}.{ending}").open("x", encoding="utf-8") as new:
            new.write(text)
