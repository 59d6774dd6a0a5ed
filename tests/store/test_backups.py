"""Backups are checked, come early and at a stop, and do not stay for ever."""

import os
import shutil
import sqlite3
import stat
import sys
import time
from contextlib import closing

import pytest
from browsing import LAPTOP
from damaging import STORE, as_operator, contents, pages_of, spoil, zero
from serving import Server, court, until

from stakes.store import checking
from stakes.store.database import Database, StoreError
from stakes.store.recovery import backups

DAY = 86_400


def entries_in(file):
    return len(contents(file)["entries"])


def aged(file, days, name=None):
    os.utime(file, (time.time() - days * DAY,) * 2)
    return file.rename(file.with_name(name or file.name))


def only_backup(server):
    (backup,) = (server.data / "backups").glob("day-*.sqlite3")
    return backup


def test_a_short_evening_is_backed_up_soon_after_the_start_and_at_the_stop(own_server):
    table = court(own_server)
    own_server.restart()
    until(lambda: [*own_server.data.glob("backups/*.sqlite3")])
    assert entries_in(only_backup(own_server)) == 5
    table.move("Red", "say", text="Good night")
    own_server.stop()
    assert entries_in(only_backup(own_server)) == 6


def test_the_one_file_alone_is_whole_once_play_is_quiet(own_server, tmp_path):
    court(own_server)
    until(lambda: not (own_server.data / f"{STORE}-wal").stat().st_size)
    assert entries_in(shutil.copy(own_server.data / STORE, tmp_path)) == 5


def test_a_damaged_copy_replaces_nothing_and_the_last_sound_one_stays(own_server):
    table = court(own_server)
    own_server.stop()
    ancient = aged(only_backup(own_server), 400, "day-2001-01-01.sqlite3")
    for day in range(2, 9):
        zero(newer := shutil.copy(ancient, ancient.with_name(f"day-2001-01-0{day}.sqlite3")), day)
        aged(newer, 10 - day)
    with closing(Database(own_server.data)) as database:
        database.commit([])
        spoil(own_server, table, "UPDATE entries SET entry = '{}' WHERE number = 2")
        with pytest.raises(StoreError, match="the store is damaged"):
            backups.roll(database)
        assert [*backups.sound(database)] == [ancient]
        assert len(database.backups()) == backups.MOST + 1


def test_a_repair_passes_over_damaged_backups(own_server, run):
    court(own_server)
    own_server.stop()
    whole = contents(own_server.data / STORE)
    older = aged(
        shutil.copy(newest := only_backup(own_server), newest.with_name("day-0.sqlite3")), 1
    )
    (page,) = (n for n, part in pages_of(newest).items() if part == ("entries", "leaf"))
    for file in (newest, own_server.data / STORE):
        zero(file, page)
    assert "nothing is missing" in run(f"repair --data {own_server.data}")[1]
    assert contents(own_server.data / STORE) == contents(older) == contents(newest) == whole


def test_a_deleted_table_is_in_no_file_after_the_stated_days(own_server):
    table, other = court(own_server), court(own_server)
    table.move("Red", "say", text="A thing to regret")
    own_server.stop()
    backup = aged(only_backup(own_server), backups.DAYS - 1, "day-2001-01-01.sqlite3")
    copies = [backup, *(own_server.data / f"before-{it}.sqlite3" for it in ("upgrade-3", "repair"))]
    for copy in copies[1:]:
        shutil.copy2(backup, copy)
    own_server.start()
    assert table.server.http.delete(table.path, headers=table.auth("GM")).is_success
    own_server.stop()
    assert all(copy.exists() for copy in copies)
    for copy in copies:
        aged(copy, backups.DAYS + 1)
    own_server.start()
    own_server.stop()
    assert (b"regret" in own_server.stored(), other.id.encode() in own_server.stored()) == (0, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="there, a user's own folder is closed already")
def test_only_the_owner_can_read_any_file_old_or_new(own_server):
    def open_to_others():
        found = own_server.data.rglob("*")
        return [file.name for file in found if stat.S_IMODE(file.stat().st_mode) & 0o077]

    court(own_server)
    assert open_to_others() == []
    own_server.stop()
    (own_server.data / "before-upgrade-1.sqlite3").touch()
    (own_server.data / "my own notes.txt").touch()
    for file in own_server.data.rglob("*"):
        file.chmod(0o755)
    own_server.start()
    assert open_to_others() == ["my own notes.txt"]


def test_the_operator_downloads_a_backup_goes_back_to_it_and_undoes_that(own_server, person):
    table, operator, red = court(own_server), person(LAPTOP), person(LAPTOP)
    page = operator.operates(own_server)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download a backup").click()
    table.move("Red", "say", text="After the backup")
    red.sits(table, "Red")
    red.sees("After the backup")
    page.get_by_text("Go back to a backup").click()
    page.get_by_label("a backup that you downloaded").set_input_files(saved.value.path())
    operator.sees("The backup is restored", "main")
    red.page.get_by_text("After the backup").wait_for(state="detached")
    assert "After the backup" not in table.get("Red", "/log").text
    page.get_by_text("Go back to a backup").click()
    operator.look("operator-backups")
    with page.expect_navigation():
        page.locator(".row", has_text="before a restore").get_by_role("button").click()
    red.sees("After the backup")


def test_what_is_no_backup_is_refused_and_changes_nothing(own_server, tmp_path):
    table = court(own_server)
    whole = as_operator(own_server, "GET", "/operator/backup").content
    with closing(sqlite3.connect(other := tmp_path / "other")) as store:
        store.executescript("CREATE TABLE recipes (name); PRAGMA user_version = 2")
    newer = whole[:63] + b"\x63" + whole[64:]
    for data, words in (
        (b"", "not a backup"),
        (b'{"format": "stakes table"}', "not a backup"),
        (other.read_bytes(), "not a backup"),
        (whole[:4096], "nothing in it can be read"),
        (newer, "newer Stakes"),
    ):
        refused = as_operator(own_server, "POST", "/operator/backup", content=data)
        assert (refused.status_code, words in refused.text) == (422, True), refused.text
    assert own_server.http.get("/operator/backup").status_code == 401
    assert own_server.http.post("/operator/backup", content=whole).status_code == 401
    assert table.move("Red", "say", text="Still here")
    assert not [*own_server.data.glob("before-*"), *own_server.data.glob("stakes.scratch*")]


def test_another_store_put_in_the_folder_is_not_taken_for_a_loss(own_server, tmp_path):
    court(own_server)
    with closing(Server(tmp_path / "elsewhere")) as elsewhere:
        table = elsewhere.table("sealed", "GM")
        elsewhere.stop()
    own_server.stop()
    shutil.copy(elsewhere.data / STORE, own_server.data)
    own_server.start()
    table.server = own_server
    assert table.move("GM", "say", text="Moved")
    assert not checking.check(own_server.data / STORE)
