"""Damage is noticed, said, kept to its own table if it can be, and mended as far as it can be."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from browsing import LAPTOP, phone
from damaging import STORE, as_operator, pages_of, spoil, zero
from serving import BLOCK, court, photo, until

WHOLE = "Repaired, and nothing is missing."
CUT = "UPDATE entries SET entry = substr(entry, 9) WHERE number = 2"


@pytest.mark.parametrize(
    "damage",
    [
        CUT,
        "DELETE FROM entries WHERE number = 2",
        "UPDATE entries SET entry = replace(entry, 'Blue', 'Glue') WHERE number = 2",
    ],
    ids=["cut", "missing", "still-json"],
)
def test_a_damaged_table_is_refused_and_then_repaired(own_server, run, damage):
    damaged, sound = court(own_server), court(own_server)
    spoil(own_server, damaged, damage)
    own_server.restart()
    refused = damaged.get("GM")
    assert (refused.status_code, "stakes repair" in refused.text) == (503, True)
    assert sound.move("Red", "challenge", **BLOCK)["waiting"] == ["Blue"]
    which = f"{damaged.id} --data {own_server.data}"
    status, printed, why = run(f"export {which}")
    assert (status, printed, "is damaged" in why) == (2, "", True)
    assert "operator’s page" in run(f"repair {which}")[2]
    assert "is sound" in run(f"repair {sound.id} --data {own_server.data}")[1]
    own_server.kill()
    assert json.loads(run(f"repair {which} --json")[1]) == {"kept": 2, "lost": 3}
    assert json.loads(run(f"repair {which} --json")[1]) == {"kept": 3, "lost": 0}
    assert len([*own_server.data.glob("before-repair-*[0-9].sqlite3")]) == 1
    own_server.start()
    assert damaged.move("Red", "character", name="Duelist")
    assert (damaged.get("Blue").status_code, damaged.join("Late").status_code) == (401, 403)


def test_a_post_that_was_taken_down_after_the_damage_stays_down(own_server, run):
    table = court(own_server)
    table.move("Red", "say", text="My phone number")
    table.move("Red", "say", text="Oops")
    table.move("Red", "take_down", position=6)
    own_server.kill()
    spoil(own_server, table, "DELETE FROM entries WHERE number = 6")
    assert "Lost: 1." in run(f"repair {table.id} --data {own_server.data}")[1]
    own_server.start()
    assert "phone" not in table.get("Blue", "/log").text


def test_a_damaged_picture_is_left_blank_and_the_table_travels(own_server, run, tmp_path):
    table = court(own_server)
    table.upload("GM", photo())
    own_server.kill()
    spoil(own_server, table, "UPDATE pictures SET data = substr(data, 9) WHERE true")
    export = f"export {table.id} --data {own_server.data} --output {tmp_path / 'file'}"
    assert run(export)[0] == 2
    assert "lost 1 picture" in run(f"repair {table.id} --data {own_server.data}")[1]
    assert [run(export)[0], run(f"import {tmp_path / 'file'} --data {tmp_path / 'new'}")[0]] == [
        0,
        0,
    ]


def test_the_operator_repairs_one_table_and_deletes_another(own_server, person):
    hopeless, damaged = court(own_server), court(own_server)
    spoil(own_server, hopeless, "DELETE FROM entries WHERE number = 0")
    spoil(own_server, damaged, CUT)
    own_server.restart()
    operator = person(LAPTOP)
    page = operator.operates(own_server)
    assert page.locator(".tag", has_text="Damaged").count() == 2
    for table, button, words in (
        (damaged, "Repair", "Entries kept: 2. Lost: 3."),
        (hopeless, "Delete", "Every table"),
    ):
        row = page.get_by_role("listitem").filter(has_text=table.id)
        row.get_by_text("Repair or delete it").click()
        operator.look("operator-repair")
        with page.expect_navigation():
            row.get_by_role("button", name=button).click()
        operator.sees(words, "main")
    assert hopeless.get("GM").status_code == 404
    assert "goes on from here" in damaged.get("Red", "/log").text
    assert page.get_by_role("button", name="Repair the store").count() == 0


@pytest.mark.parametrize("harm", ["header", "tables", "emptied", "deleted"])
def test_a_server_says_at_its_start_that_the_store_is_damaged_and_mends_it(
    own_server, person, harm
):
    table, file = court(own_server), own_server.data / STORE
    before = table.get("Red", "/log").json()
    own_server.stop()
    page_of = {name: page for page, (name, _) in pages_of(file).items()} | {"header": 1}
    if harm in page_of:
        zero(file, page_of[harm])
    else:
        file.write_bytes(b"") if harm == "emptied" else file.unlink()
    own_server.start()
    assert "stakes repair" in own_server.errors.read_text()
    for answer in (table.get("Red"), own_server.http.get("/")):
        assert "The store’s file is" in answer.text
    operator = person(phone(360, 740))
    page = operator.operates(own_server)
    assert "none yet" not in page.inner_text("main")
    operator.look("operator-damaged")
    operator.tap("Repair the store")
    operator.sees("Repaired, and nothing is missing.", "main")
    assert table.get("Red", "/log").json() == before
    assert table.move("Red", "challenge", **BLOCK)["waiting"] == ["Blue"]


def test_a_store_that_has_lost_the_end_of_its_write_ahead_log_says_so(own_server, run):
    table = court(own_server)
    own_server.stop()
    own_server.start()
    log, sizes = own_server.data / f"{STORE}-wal", []
    with closing(sqlite3.connect(own_server.data / STORE)) as reader:
        reader.executescript("BEGIN; SELECT * FROM tables")  # which keeps the log from emptying
        for number in range(26):
            table.move("Red", "say", text=str(number))
            sizes.append(log.stat().st_size)
        table.move("GM", "remove", seat="Blue")
        own_server.kill()
        shutil.copytree(own_server.data, cut := own_server.data.with_name("cut"))
    shutil.rmtree(own_server.data)
    cut.rename(own_server.data)
    for backup in own_server.data.glob("backups/*"):
        backup.unlink()
    os.truncate(log, sizes[6] + 100)
    said = "gone backwards: “Test” has 12 of its 32 entries."
    assert said in run(f"export Test --data {own_server.data}")[2]
    own_server.start()
    assert said in as_operator(own_server, "GET", "/operator").text
    assert said in table.send("Red", "say", text="On a fork").text
    loss, _ = as_operator(own_server, "GET", "/operator/repair").json()["losses"]
    assert "Entries kept: 12. Lost: 20." in loss
    assert loss in as_operator(own_server, "POST", "/operator/repair").json()["done"]
    assert "is sound" in as_operator(own_server, "POST", "/operator/repair").text
    assert (table.get("Red").status_code, table.get("Blue").status_code) == (200, 401)


def test_an_old_file_put_back_by_a_sync_is_brought_forward_again(own_server, run, tmp_path):
    table = court(own_server)
    own_server.stop()
    stale = shutil.copy(own_server.data / STORE, tmp_path)
    own_server.start()
    table.move("Red", "say", text="Written since")
    table.move("Red", "say", text="And more")
    own_server.stop()
    shutil.copy(stale, own_server.data)
    assert "nothing is missing" in run(f"repair --data {own_server.data}")[1]
    own_server.start()
    assert "Written since" in table.get("Blue", "/log").text


@pytest.mark.parametrize(
    "harm", ["deleted", "folder deleted", "renamed over", "copied over", "header"]
)
def test_a_file_that_is_harmed_while_the_server_runs_loses_nothing(own_server, tmp_path, harm):
    table, file = court(own_server), own_server.data / STORE
    own_server.stop()
    stale = Path(shutil.copy(file, tmp_path))
    own_server.start()
    for text in ("One", "Two", "Three"):
        table.move("Red", "say", text=text)
    if harm == "copied over":  # then only a backup can have them
        own_server.stop()
        own_server.start()
    until(lambda: not Path(f"{file}-wal").stat().st_size)
    assert "Repair the store" not in as_operator(own_server, "GET", "/operator").text
    {
        "deleted": file.unlink,
        "folder deleted": lambda: shutil.rmtree(own_server.data),
        "renamed over": lambda: stale.replace(file),
        "copied over": lambda: shutil.copyfile(stale, file),
        "header": lambda: zero(file, 1),
    }[harm]()
    until(lambda: "Repair the store" in as_operator(own_server, "GET", "/operator").text)
    if harm != "header":
        assert table.send("Red", "say", text="Into the void").status_code == 503
    done = as_operator(own_server, "POST", "/operator/repair").json()["done"]
    assert (done[0], "Three" in table.get("Blue", "/log").text) == (WHOLE, True), done


def test_an_old_store_with_its_old_ledger_does_not_replace_a_newer_backup(
    own_server, run, tmp_path
):
    table = court(own_server)
    own_server.stop()
    old = [shutil.copy(own_server.data / name, tmp_path) for name in (STORE, "stakes.ledger")]
    own_server.start()
    table.move("Red", "say", text="Written since")
    own_server.stop()
    for file in old:
        shutil.copy(file, own_server.data)
    own_server.start()
    assert "has 5 of its 6 entries" in table.get("Red").text
    own_server.stop()
    assert WHOLE in run(f"repair --data {own_server.data}")[1]


def test_what_can_be_read_of_a_damaged_backup_is_used_and_the_rest_kept(own_server, run):
    table = court(own_server)
    table.upload("GM", photo((1600, 1600)))
    own_server.stop()
    (backup,) = own_server.data.glob("backups/*")
    zero(backup, next(n for n, part in pages_of(backup).items() if part[0] == "pictures"))
    harmed = backup.read_bytes()
    (own_server.data / STORE).unlink()
    account = json.loads(run(f"repair --data {own_server.data} --json")[1])
    assert (account["kept"], account["lost"], account["tables"][0]["lost_pictures"]) == (6, 0, 1)
    assert [file.read_bytes() for file in own_server.data.glob("before-*")] == [harmed]


def test_a_zeroed_key_is_refused_by_name(tmp_path):
    (tmp_path / "operator.key").write_bytes(bytes(33))
    command = [sys.executable, "-m", "stakes", "serve", "--no-browser", "--port", "0"]
    ran = subprocess.run([*command, "--data", tmp_path], capture_output=True, text=True, timeout=30)
    assert (ran.returncode, "operator.key is damaged. Delete it" in ran.stderr) == (2, True)


def with_a_post_zeroed(file, words):
    zero(file, file.read_bytes().index(words.encode()) // 4096 + 1)


def long_story(server):
    table = court(server)
    for number in range(20):
        table.move("Red", "say", text=f"Post {number}. {'word ' * 600}")
    return table


@pytest.mark.parametrize(
    "kept_as", ["backups/stakes-2026-01-01.sqlite3", "before-repair-1.sqlite3"]
)
def test_any_other_copy_in_the_data_folder_fills_a_gap(own_server, run, kept_as):
    table = long_story(own_server)
    download = as_operator(own_server, "GET", "/operator/backup").content
    table.move("Red", "say", text="Written since")
    own_server.stop()
    for file in (own_server.data / STORE, *own_server.data.glob("backups/*")):
        with_a_post_zeroed(file, "Post 2.")
    (own_server.data / kept_as).write_bytes(download)
    assert WHOLE in run(f"repair --data {own_server.data}")[1]
    own_server.start()
    assert all(words in table.get("Blue", "/log").text for words in ("Post 2.", "Written since"))


def test_a_damaged_backup_gives_what_it_can_on_a_new_computer(own_server, serve, tmp_path):
    table = long_story(own_server)
    (file := tmp_path / "download").write_bytes(
        as_operator(own_server, "GET", "/operator/backup").content
    )
    with_a_post_zeroed(file, "Post 9.")
    table.server = new = serve()
    done = as_operator(new, "POST", "/operator/backup", content=file.read_bytes()).text
    kept, lost = map(int, re.search(r"Entries kept: (\d+). Lost: (\d+).", done).groups())
    assert (kept + lost, len(table.get("Blue", "/log").json()["entries"])) == (25, kept + 1)


def test_going_back_from_a_damaged_store_can_be_undone(own_server):
    table = long_story(own_server)
    download = as_operator(own_server, "GET", "/operator/backup").content
    table.move("Red", "say", text="Written since")
    own_server.stop()
    with_a_post_zeroed(own_server.data / STORE, "Post 2.")
    own_server.start()
    as_operator(own_server, "POST", "/operator/backup", content=download)
    assert "Written since" not in table.get("Blue", "/log").text
    (left,) = own_server.data.glob("before-restore-*.sqlite3")
    assert as_operator(own_server, "POST", f"/operator/backups?name={left.name}").is_success
    assert all(words in table.get("Blue", "/log").text for words in ("Post 2.", "Written since"))
