import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import BLOCK, court, why_it_cannot_start
from websockets.exceptions import InvalidStatus


def test_nothing_is_lost_or_repeated_when_the_server_is_killed(own_server):
    table = court(own_server)
    table.move("Red", "challenge", key="k", **BLOCK)
    table.move("GM", "undo")
    table.move("Red", "say", text="psst", to="Blue")
    seen = [table.get(seat, tail).json() for seat in table.tokens for tail in ("", "/log")]
    own_server.restart()
    assert table.move("Red", "challenge", key="k", **BLOCK)["state"]["offers"] == []
    assert table.send("Red", "challenge", key="k", **BLOCK | {"strength": 1}).status_code == 409
    assert [table.get(seat, tail).json() for seat in table.tokens for tail in ("", "/log")] == seen
    assert table.move("Blue", "say", key="k", text="My own key")["position"] == 9
    assert table.join("Green").status_code == 201


def test_tokens_are_stored_hashed(own_server):
    table = court(own_server)
    stored = own_server.stored()
    assert b"Duelist" in stored
    assert not any(token.encode() in stored for token in table.tokens.values())


def test_moves_sent_at_once_take_effect_once(server):
    table = court(server)
    with ThreadPoolExecutor(8) as pool:
        retried = pool.map(lambda _: table.send("Red", "challenge", key="once", **BLOCK), range(8))
        assert {answer.status_code for answer in retried} == {200}
        racing = [("Blue", "accept"), ("Red", "withdraw"), ("Blue", "reject"), ("GM", "cancel")] * 2
        statuses = sorted(
            answer.status_code for answer in pool.map(lambda m: table.send(*m), racing)
        )
        assert statuses == [200] + [409] * 7
        assert sorted(a.status_code for a in pool.map(table.join, ["Green"] * 4)) == [
            201,
            409,
            409,
            409,
        ]


def test_a_seat_acts_only_with_its_own_token(server):
    table, other = court(server), court(server)
    for headers in ({}, other.auth("GM"), {"Authorization": f"Bearer {table.invite}"}):
        for tail in ("", "/log"):
            assert server.http.get(table.path + tail, headers=headers).status_code == 401
        for tail in ("/moves", "/preview"):
            assert server.http.post(table.path + tail, json={}, headers=headers).status_code == 401
        with pytest.raises(InvalidStatus):
            table.socket(None, additional_headers=headers)
    assert table.send("Red", "act", character="Spy", text="confesses").status_code == 403
    wrong = {"invite": other.invite, "name": "Green"}
    assert server.http.post(f"{table.path}/seats", json=wrong).status_code == 403
    assert server.http.get("/api/tables/nowhere", headers=table.auth("GM")).status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        (b"{", 422, "not JSON"),
        (b'{"move": "say", "text": "\xff"}', 422, "not JSON"),
        (b'{"move": "say", "text": "\\ud800"}', 422, "not JSON"),
        (b"[" * 100_000, 422, "nested too deeply"),
        (b"[]", 422, "A move is an object"),
        (b" " * 1_000_001, 413, "at most 1 MB"),
        ({"move": "chalenge"}, 422, "Did you mean “challenge”?"),
        ({"move": "say", "txt": "Hi"}, 422, "Did you mean “text”?"),
        ({"move": "say", "text": "x" * 20_001}, 422, "at most 20,000 letters"),
        ({"move": "character", "name": "x" * 201}, 422, "at most 200 letters"),
        ({"move": "character", "name": "\u200b"}, 422, "cannot be empty"),
        ({"move": "challenge", **BLOCK, "strength": True}, 422, "must be a whole number"),
        ({"move": "challenge", **BLOCK, "strength": 10**40}, 422, "must be at most"),
        ({"move": "challenge", **BLOCK, "strength": 8}, 409, "you can bid at most 7"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named_and_changes_nothing(server, body, status, why):
    table = court(server)
    before = table.get("Red").json()
    content = body if isinstance(body, bytes) else json.dumps(body)
    headers = table.auth("Red") | {"Idempotency-Key": "k"}
    answer = server.http.post(f"{table.path}/moves", content=content, headers=headers)
    assert (answer.status_code, set(answer.json())) == (status, {"code", "detail"})
    assert why in answer.json()["detail"]
    assert table.get("Red").json() == before


def test_the_socket_sends_a_view_only_when_it_changes(server):
    table = court(server)
    with table.socket("Blue") as live:
        assert json.loads(live.recv(10)) == table.get("Blue").json()
        table.move("GM", "npc", name="Poisoner", hidden=True)
        table.move("Red", "say", text="psst", to="GM")
        table.move("Red", "challenge", **BLOCK)
        assert json.loads(live.recv(10))["waiting"] == ["Blue"]


def test_the_log_comes_in_pages(server):
    table = server.table("sealed")
    for number in range(505):
        table.move("GM", "say", text=str(number))
    first = table.get("GM", "/log").json()
    rest = table.get("GM", f"/log?after={first['next']}").json()
    assert [entry["position"] for entry in first["entries"] + rest["entries"]] == list(
        range(1, 507)
    )
    assert table.get("GM", f"/log?after={rest['next']}").json() == {"entries": [], "next": 506}
    assert table.get("GM", "/log?after=-1").status_code == 422


def test_openapi_describes_the_moves_with_no_loose_references(server):
    document = server.http.get("/openapi.json")
    schemas = document.json()["components"]["schemas"]
    wanted = {part.partition('"')[0] for part in document.text.split("#/components/schemas/")[1:]}
    assert {"Move", "View", "Compel"} <= wanted <= set(schemas)


def test_serve_says_in_one_line_why_it_cannot_start(server, tmp_path):
    (tmp_path / "file").touch()
    for flags, why in (
        (["--port", str(server.port)], "is in use"),
        (["--data", str(server.data)], "Another Stakes server"),
        (["--data", str(tmp_path / "file")], "Cannot keep tables"),
        (["--port", "many"], "“port” must be a whole number"),
        (["--public-url", "play.example.org"], "must be like https://"),
        (["--prot", "1"], "Unrecognized arguments"),
    ):
        assert why in why_it_cannot_start(tmp_path / why.split()[-1], *flags)
