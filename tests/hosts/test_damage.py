"""Damage is noticed, kept to its own table, and mended as far as it can be."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from browsing import LAPTOP
from serving import BLOCK, court, photo

from stakes.store import backups, tables
from stakes.store.database import Database


def spoil(server, table, change):
    with closing(sqlite3.connect(server.data / "stakes.sqlite3")) as store, store:
        assert store.execute(f"{change} AND table_id = ?", [table.id]).rowcount


CUT = "UPDATE entries SET entry = substr(entry, 9) WHERE number = 2"


@pytest.mark.parametrize(
    "damage",
    [
        CUT,
        "DELETE FROM entries WHERE number = 2",
        "UPDATE entries SET entry = replace(entry, 'Blue', 'Glue') WHERE number = 2",
        """UPDATE entries SET entry = '{"at":1}', checksum = NULL WHERE number = 2""",
    ],
    ids=["cut", "missing", "still-json", "from-an-earlier-format"],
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
    own_server.kill()
    assert json.loads(run(f"repair {which} --json")[1]) == {"kept": 2, "lost": 3}
    assert json.loads(run(f"repair {which} --json")[1]) == {"kept": 3, "lost": 0}
    assert len([*own_server.data.glob("before-repair-*")]) == 1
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
    operator = person(LAPTOP)
    page = operator.page
    page.goto(f"{own_server.url}/operator#{own_server.key}")
    page.wait_for_url(f"{own_server.url}/")
    page.goto(f"{own_server.url}/operator")
    page.on("dialog", lambda asked: asked.accept())
    for table, words in (
        (damaged, "Entries kept: 2. Lost: 3."),
        (hopeless, "from its first entry"),
    ):
        row = page.get_by_role("listitem").filter(has_text=table.id)
        row.get_by_text("If it is damaged").click()
        row.get_by_role("button", name="Repair").click()
        operator.sees(words, "main")
    operator.look("operator-repair")
    row.get_by_role("button", name="Delete").click()
    row.wait_for(state="detached")
    assert hopeless.get("GM").status_code == 404
    assert "goes on from here" in damaged.get("Red", "/log").text


def test_backups_roll_by_the_day_and_only_when_something_has_changed(own_server, tmp_path):
    table, folder = court(own_server), own_server.data / "backups"
    with closing(Database(own_server.data)) as database:
        for day in range(1, 9):
            if day < 8:
                table.move("Red", "say", text=str(day))
                for each in folder.glob("*"):
                    os.utime(each, (day, day))
            backups.roll(database, date(2030, 1, day))
            if day == 7:
                os.utime(folder / "day-2030-01-07.sqlite3", (2**32, 2**32))
    assert sorted(each.stem[-1] for each in folder.iterdir()) == [*"34567"]
    (folder / "day-2030-01-07.sqlite3").rename(tmp_path / "stakes.sqlite3")
    with closing(Database(tmp_path)) as restored:
        assert [each.entries for each in tables.listing(restored)] == [12]
