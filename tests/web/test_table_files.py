import json
import re

import msgspec
import pytest
from fuzzing import MORE, Fuzzed
from markdown_it import MarkdownIt
from serving import BLOCK, court

from stakes.files import table_files
from stakes.store import tables, transfer
from stakes.store.database import Database
from stakes.testing.random_play import everything_seen


@pytest.fixture
def exported(server, run):
    table = court(server)
    table.move("GM", "npc", name="Poisoner", hidden=True)
    table.move("Red", "say", text="psst é", to="Blue", key="k")
    table.move("Red", "challenge", **BLOCK)
    status, out, _ = run(f"export {table.id} --data {server.data}")
    assert status == 0
    return table, out


def test_a_table_moves_to_another_server_while_both_run(exported, own_server, run, tmp_path):
    table, file = exported
    # As after a JSON tool, and PowerShell's redirection.
    (tmp_path / "t.json").write_text(json.dumps(json.loads(file), indent=2), encoding="utf-16")
    made = json.loads(run(f"import {tmp_path / 't.json'} --data {own_server.data} --json")[1])
    gm = {"Authorization": f"Bearer {made['token']}"}
    for tail in ("", "/log"):
        there = own_server.http.get(f"/api/tables/{made['table']}{tail}", headers=gm)
        assert there.json() == table.get("GM", tail).json()
    assert run(f"export test --data {own_server.data}")[1] == file


@pytest.mark.parametrize("game", ["sealed", "starflower", "personae"])
def test_any_table_comes_back_the_same_for_every_seat(game, tmp_path):
    play = Fuzzed(game, 5)
    for _ in range(150 * MORE):
        play.step()
    database = Database(tmp_path)
    stored = map(msgspec.json.encode, play.log.entries)
    kept = transfer.restore(database, table_files.write(game, "whole", stored)).record
    again = tables.load(database, kept)
    for entry in [*again.log.entries][len(play.log.entries) :]:  # it holds the clocks, if any run
        play.log.append(entry)
    for seat in play.table.seats:
        assert everything_seen(again, seat) == everything_seen(play.table, seat)
    transfer.restore(database, b"".join(table_files.pieces_for_seat(play.table, play.state.gm)))
    database.close()


def test_a_download_holds_only_what_its_seat_may_see(exported):
    table, whole = exported
    files = [whole, *(table.get(seat, "/export").text for seat in ("GM", "Red"))]
    held = [[each in file for each in ("Poisoner", "psst", '"key"')] for file in files]
    assert held == [[True, True, True], [True, False, False], [False, True, False]]
    told = [table.get("GM", f"/transcript?secrets={each}").text for each in ("true", "false")]
    assert ["Poisoner" in each for each in told] == [True, False]


def resigned(file, change):
    entries = json.loads(file)["entries"]
    change(entries)
    lines = (msgspec.json.encode(each) for each in entries)
    return table_files.write("starflower", "whole", lines).decode()


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda file: file[: len(file) // 2], "cut short"),
        (lambda file: file.replace('"strength":3', '"strength":4'), "has been changed"),
        (lambda file: file.replace('"version":2', '"version":3'), "newer Stakes (format 3)"),
        (lambda file: file.replace('"starflower"', '"chess"'), "no game called “chess”"),
        (lambda file: resigned(file.replace("acted/1", "acted/9"), list), "does not know"),
        (lambda file: resigned(file, lambda entries: entries.pop(1)), "cannot be played through"),
        (lambda file: resigned(file, list.clear), "cannot be played through"),
        (lambda file: '[{"name": "A sheet"}]', "not a Stakes table file"),
        (lambda file: "", "not a Stakes table file"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_imported(exported, run, tmp_path, spoil, why):
    (tmp_path / "t.json").write_text(spoil(exported[1]), encoding="utf-8")
    status, out, err = run(f"import {tmp_path / 't.json'} --data {tmp_path}")
    assert (status, out, err.count("\n"), why in err) == (2, "", 1, True), err
    database = Database(tmp_path)
    assert tables.listing(database) == []
    database.close()


def test_a_players_copy_can_be_reported_on_but_not_restored(exported, run, tmp_path):
    (tmp_path / "t.json").write_bytes(exported[0].get("Red", "/export").content)
    assert "player’s copy" in run(f"import {tmp_path / 't.json'} --data {tmp_path}")[2]
    assert run(f"report {tmp_path / 't.json'}")[0] == 0


def test_the_transcript_is_the_story_and_what_people_typed_stays_text(server):
    table, nasty = (
        court(server),
        "<img src=x> [a](http://b.test) `c`\n# d\n    e\n1. f\n---\n![g](h) &amp;",
    )
    table.move("GM", "scene", title="The <b>casket</b>")
    table.move("Red", "challenge", **BLOCK)
    table.move("Blue", "say", text=nasty)
    table.move("Blue", "say", text="Pizza?", ooc=True)
    table.move("Blue", "reject")
    table.move("GM", "undo")
    table.move("Blue", "accept")
    rendered = MarkdownIt("commonmark").render(table.get("Red", "/transcript").text)
    assert set(re.findall(r"<(\w+)", rendered)) == {
        "h1",
        "h2",
        "p",
        "em",
        "strong",
        "blockquote",
        "br",
    }
    for page in (rendered, table.get("Red", "/transcript?format=html").text):
        told = [
            "&lt;b&gt;casket",
            "slips past",
            "Blue accepts",
            "&lt;img src=x&gt; [a]",
            "&amp;amp;",
        ]
        assert sorted(told, key=page.index) == told
        assert not any(each in page for each in ("Pizza", "rejects", "joins the table"))
