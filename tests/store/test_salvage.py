"""Every page of a real store is zeroed in turn, and the repair answers for what comes back."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from damaging import STORE, as_operator, campaign, contents, pages_of, zero
from serving import Server, photo
from standing_in import Webhook

from stakes.store import checking, schema
from stakes.store.database import Database
from stakes.store.hosts import Host
from stakes.store.recovery import pages
from stakes.store.rulebooks import SavedRulebook

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """One folder as a clean stop left it, and one after more play and then a crash."""
    root = tmp_path_factory.mktemp("salvage")
    with closing(Webhook()) as hook, closing(Server(root / "data", "--notices", hook.url)) as live:
        first, second = campaign(live, hook.url)
        doomed = live.table("sealed", "GM", name="Deleted since the backup")
        live.stop()
        shutil.copytree(live.data, root / "stopped")
        live.start()
        for number in range(12):
            first.move("Blue", "say", text=f"{number} " + "late " * (1500 if number == 5 else 150))
        first.upload("GM", photo((800, 800), "red"))
        second.move("GM", "remove", seat="Red")
        as_operator(live, "POST", f"/operator/tables/{doomed.id}/delete")
        live.table("sealed", "GM", name="Opened since the backup")
    shutil.rmtree(live.data / "backups")
    shutil.copytree(root / "stopped" / "backups", live.data / "backups")
    contents(live.data / STORE)  # which moves the write-ahead log into the file
    return {"stopped": root / "stopped", "crashed": live.data}


@pytest.fixture
def repaired(run, tmp_path):
    """Zeroes a page in a copy of a folder. Gives the repair's account, and what the store holds."""

    def repair(folder, page, without=()):
        shutil.rmtree(copy := tmp_path / "copy", ignore_errors=True)
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(*without))
        zero(copy / STORE, page)
        damaged = (copy / STORE).read_bytes()
        status, printed, words = run(f"repair --data {copy} --json")
        assert status == 0, (page, words)
        assert [file.read_bytes() for file in copy.glob("before-repair-*[0-9].sqlite3")] == [
            damaged
        ], page
        assert not checking.check(copy / STORE), page
        return json.loads(printed), contents(copy / STORE)

    return repair


def logs(rows):
    found = {}
    for table, _, entry, *_ in rows["entries"]:
        found.setdefault(table, []).append(entry)
    return found


@pytest.mark.parametrize("without", [(), ("stakes.ledger*",)], ids=["ledger", "no-ledger"])
def test_after_a_clean_stop_any_one_zeroed_page_loses_nothing(folders, repaired, without):
    whole, kinds = contents(file := folders["stopped"] / STORE), pages_of(file)
    assert {kind for _, kind in kinds.values()} == {"internal", "leaf", "overflow"}
    assert {"sqlite_schema", "waking", "rulebooks"} <= {name for name, _ in kinds.values()}
    for page, part in kinds.items():
        account, now = repaired(folders["stopped"], page, without)
        assert (account["lost"], now == whole) == (0, True), part


def test_after_a_crash_the_account_is_exact_and_nothing_revoked_comes_back(folders, repaired):
    whole, harmed = contents(file := folders["crashed"] / STORE), Counter()
    for page, part in pages_of(file).items():
        account, now = repaired(folders["crashed"], page)
        assert {one["table"] for one in account["tables"]} == logs(whole).keys(), part
        for one in account["tables"]:
            was, log = logs(whole)[one["table"]], logs(now).get(one["table"], [])
            assert one["kept"] + one["lost"] == len(was), part
            assert log[: one["kept"]] == was[: one["kept"]], part
            assert len(log) == one["kept"] + bool(one["kept"] and one["lost"]), part
            blank = [row for row in now["pictures"] if row[0] == one["table"] and not row[2]]
            assert one["lost_pictures"] == len(blank), part
            harmed.update(key for key in ("lost", "lost_pictures") if one[key])
        assert {*now["tokens"]} <= {*whole["tokens"]}, part
        assert (now["rulebooks"], account["doubts"]) == (whole["rulebooks"], []), part
        if part[0] not in ("entries", "pictures"):
            assert now == whole, part
    assert harmed.keys() == {"lost", "lost_pictures"}


@pytest.mark.parametrize("version", range(1, len(schema.STEPS)))
def test_a_store_of_an_earlier_release_is_saved_with_no_backup_at_all(tmp_path, repaired, version):
    (old := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(old / STORE)) as store:
        store.executescript((FORMATS / f"store-{version}.sql").read_text(encoding="utf-8"))
        whole = logs({"entries": store.execute("SELECT * FROM entries").fetchall()})
        games = store.execute("SELECT id, game, name FROM tables ORDER BY id").fetchall()
    one_of_each = {part: page for page, part in reversed(pages_of(old / STORE).items())}
    for part in [("sqlite_schema", "leaf"), ("tables", "leaf"), ("tokens", "leaf")]:
        account, now = repaired(old, one_of_each[part])
        assert (logs(now), [row[:3] for row in now["tables"]]) == (whole, games), part
        assert "cannot tell" in account["doubts"][0]


def test_the_pages_give_every_row_that_sqlite_does(folders, tmp_path):
    shutil.copy(folders["crashed"] / STORE, file := tmp_path / STORE)
    with closing(Database(tmp_path)) as database:
        table = database.rows("SELECT id FROM tables")[0][0]
        target = "INSERT INTO targets (table_id, seat, address) VALUES (?, 0, 'x')", [table]
        others = Host.new("Ann").admit_sql("token"), SavedRulebook("", "Mine").hand_out_sql()
        database.commit(
            [*others, target, ("INSERT INTO outbox VALUES (300, ?, 0, 'é', '')", [table])]
        )
        names = {name for (name,) in database.rows("SELECT tbl_name FROM sqlite_master")}
        wanted = {
            kind: {*database.rows(f"SELECT * FROM {kind}")}
            for kind in names - {"snapshots", "sqlite_sequence"}
        }
    found = {}
    for kind, row in pages.rows_in(file):
        found.setdefault(kind, set()).add(tuple(row))
    assert found == wanted
