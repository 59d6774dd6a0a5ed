"""A table that comes back from a file says what is missing, and answers for nobody."""

import json
import time

import pytest

from stakes import Table


@pytest.fixture
def restore(server, run, tmp_path):
    """Import a file, and let everyone back in. Return the table, and what the command remarked."""

    def restored(file, *players):
        (tmp_path / "t.json").write_bytes(file)
        _, out, remark = run(f"import {tmp_path / 't.json'} --data {server.data} --json")
        table, made = server.table("sealed"), json.loads(out)
        table.path, table.tokens = f"/api/tables/{made['table']}", {"GM": made["token"]}
        invite = table.get("GM", "/invitations").json()["invite"]
        for name in players:
            asked = server.http.post(f"{table.path}/returns", json={"invite": invite, "name": name})
            table.move("GM", "let_in", code=asked.json()["code"])
            table.tokens[name] = asked.json()["token"]
        return table, remark

    return restored


def test_the_gms_download_asks_for_sealed_bids_again_and_says_what_it_lacks(server, restore):
    first = server.table("sealed", "GM", "Ana", "Ben", "Cy")
    first.move("Ana", "conflict", text="the helm")
    first.move("Ana", "bid", amount=5)
    first.move("Ana", "away", away=True)
    first.move("Ben", "standing", answers={"bid": 2})
    first.move("GM", "bid", amount=1)
    table, remark = restore(first.get("GM", "/export").content, "Ana", "Ben", "Cy")
    assert table.move("Cy", "pass")["waiting"] == ["Ana", "Ben"]
    story = table.get("Ben", "/log").text
    assert "Ana and Ben must answer again" in story
    assert ("standing answers" in story, "standing answers" in remark) == (True, True)
    table.move("Ben", "pass")
    assert table.move("Ana", "bid", amount=5)["state"]["last"]["winner"] == "Ana"


def test_the_clocks_are_held_until_the_gm_restarts_them(restore, tmp_path, monkeypatch):
    last_week = time.time() - 7 * 86_400
    with monkeypatch.context() as patched:
        patched.setattr(time, "time", lambda: last_week)
        old = Table("sealed", "GM", "Ana", file=tmp_path / "old.json")
    old.move("GM", "deadline", seconds=3_600)
    old.move("GM", "conflict", text="the helm")
    table, _ = restore((tmp_path / "old.json").read_bytes(), "Ana")
    view = table.move("Ana", "resume")
    assert (view["waiting"], [each["left"] for each in view["clocks"]]) == (
        ["GM", "Ana"],
        [3_600] * 2,
    )
    view = table.move("GM", "resume")
    assert all(each["due"] > last_week + 7 * 86_400 + 3_599 for each in view["clocks"])
    assert view["waiting"] == ["GM", "Ana"]


def test_nobody_is_still_waiting_at_the_door(server, restore):
    first = server.table("sealed", "GM", "Ana")
    server.http.post(f"{first.path}/returns", json={"invite": first.invite, "name": "Ana"})
    table, _ = restore(first.get("GM", "/export").content)
    assert "let_in" not in table.get("GM").text
