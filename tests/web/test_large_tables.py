"""A long log and a large cast are as whole as small ones, though less of them is at hand."""

import json
from contextlib import closing

from serving import BLOCK, court

from stakes.store import tables
from stakes.store.database import Database


def test_what_has_left_memory_is_still_read_undone_and_not_repeated(own_server):
    table = court(own_server)
    first = {"move": "say", "text": "The very first."}
    table.post("Red", first, key="first")
    table.move("Red", "say", text="A whisper.", to="GM")
    table.move("Red", "challenge", **BLOCK)
    for number in range(200):
        table.move("Blue", "say", text=f"Line {number}")
    for _ in ("as it is", "after a restart"):
        position = table.get("Red").json()["position"]
        assert table.post("Red", first, key="first").json()["position"] == position
        assert table.post("Red", first | {"text": "?"}, key="first").json()["code"] == "key_reused"
        assert ["A whisper." in table.get(s, "/log").text for s in ("GM", "Blue")] == [True, False]
        own_server.restart()
    assert table.move("GM", "undo")["state"]["offers"] == []


def test_a_page_gets_a_large_cast_a_little_at_a_time(server):
    table = court(server)
    table.move("GM", "import", sheets=[{"name": f"Extra {n}"} for n in range(400)])

    def update(query):
        return server.http.get(f"/t/{table.id}/update?{query}", headers=table.auth("Red")).json()

    def rivals(query):
        (prompt,) = (it for _, it in update(query)["prompts"] if it["move"] == "challenge")
        return len(prompt["fields"][0]["options"])

    assert (rivals(""), rivals("form=challenge")) == (12, 401)
    first, found = update("cast="), update("cast=extra+399")
    assert (len(first["cards"]), first["more_cards"]) == (24, True)
    assert (len(found["cards"]), found["more_cards"]) == (1, False)
    assert len(table.get("Red").json()["state"]["characters"]) == 402


def test_every_one_of_many_connections_hears_of_a_move(server):
    table = court(server)
    sockets = [table.socket(seat) for seat in table.tokens for _ in range(15)]
    table.move("GM", "scene")
    for socket in sockets:
        with socket:
            scenes = (json.loads(socket.recv(20))["scene"] for _ in range(2))
            assert 2 in scenes


def test_a_deletion_that_a_crash_cut_short_is_finished(own_server):
    table = court(own_server)
    table.move("Red", "say", text="A-thing-to-forget")
    own_server.kill()
    with closing(Database(own_server.data)) as database:
        database.commit([tables.record(database, table.id).hide_sql()])
        assert tables.listing(database) == []
    own_server.start()
    assert table.get("GM").status_code == 404
    assert b"A-thing-to-forget" not in own_server.stored(backups=False)
