"""Only the right person gets in, and with only the role that they have by then."""

import json
import re
import socket
import sqlite3
from contextlib import ExitStack, closing

import pytest
from serving import court
from websockets.exceptions import ConnectionClosed


def ask_for(table, name):
    body = {"invite": table.invite, "name": name}
    return table.server.http.post(f"{table.path}/returns", json=body).json()


def link_secret(answer):
    return re.search(r"sit#([\w-]+)", answer.json())[1]


def follow(table, secret):
    answer = table.server.http.post(f"/t/{table.id}/sit", json={"secret": secret})
    table.server.http.cookies.clear()
    return answer


def test_a_request_goes_with_the_seat_that_is_removed(server):
    table = court(server)
    code = ask_for(table, "Blue")["code"]
    assert "let_in" not in str(table.move("GM", "remove", seat="Blue")["prompts"])
    assert table.send("GM", "let_in", code=code).status_code == 409
    assert "back into their seat" not in table.get("GM", "/log").text


def test_the_operators_link_is_announced_when_it_is_followed(server):
    table, key = court(server), {"Authorization": f"Bearer {server.key}"}
    secret = link_secret(server.http.post(f"/operator/tables/{table.id}/link", headers=key))
    assert "back into their seat" not in table.get("Red", "/log").text
    assert follow(table, secret).status_code == 201
    assert "runs the server lets GM back into their seat" in table.get("Red", "/log").text


def admit(table, seat, device):
    returning = ask_for(table, seat)
    assert returning["code"] not in table.get("GM").text
    table.move("GM", "let_in", code=returning["code"])
    table.tokens[device] = returning["token"]


def test_an_admission_is_taken_back_with_all_that_came_of_it(serve, webhook):
    table = court(server := serve("--notices", webhook.url))
    admit(table, "Blue", "Stranger")
    admit(table, "Blue", "Blue’s tablet")
    secret = link_secret(server.http.post(f"/t/{table.id}/link", headers=table.auth("Stranger")))
    cookie = follow(table, secret).cookies[f"seat-{table.id}"]
    table.tokens["Accomplice"] = cookie.split(".")[0]
    table.notify("Stranger", f"{webhook.url}/stranger")
    for device in ("Stranger", "Accomplice"):
        answer = server.http.delete(f"{table.path}/other-devices", headers=table.auth(device))
        assert answer.json()["code"] == "too_soon"
    first, _ = (each for each in table.get("GM").json()["prompts"] if each["move"] == "shut_out")
    table.move("GM", "shut_out", **first["given"])
    devices = "Stranger", "Accomplice", "Blue", "Blue’s tablet"
    assert [table.get(each).status_code for each in devices] == [401, 401, 200, 200]
    assert table.get("Blue", "/notices").json()["seat"] is None
    assert table.send("GM", "shut_out", **first["given"]).status_code == 409


def test_a_removed_seat_whose_admission_is_taken_back_is_removed_again(server):
    table = court(server)
    table.move("GM", "remove", seat="Blue")
    admit(table, "Blue", "Stranger")
    (prompt,) = (each for each in table.get("GM").json()["prompts"] if each["move"] == "shut_out")
    seats = table.move("GM", "shut_out", **prompt["given"])["seats"]
    assert [seat["name"] for seat in seats] == ["GM", "Red"]


def test_signing_out_ends_all_that_the_seats_other_devices_had(serve, webhook):
    table = court(server := serve("--notices", webhook.url))
    admit(table, "Blue", "New")
    with closing(sqlite3.connect(server.data / "stakes.sqlite3")) as store, store:
        store.execute("UPDATE tokens SET admitted_at = admitted_at - 24 * 3600")
    server.restart()
    secret = link_secret(server.http.post(f"/t/{table.id}/link", headers=table.auth("Blue")))
    table.notify("Blue", f"{webhook.url}/lost")
    with table.socket("Blue") as lost, pytest.raises(ConnectionClosed):
        lost.recv(10)
        answer = server.http.delete(f"{table.path}/other-devices", headers=table.auth("New"))
        assert answer.json() == {"signed_out": 2}
        lost.recv(10)
    assert [table.get(each).status_code for each in ("Blue", "New", "Red")] == [401, 200, 200]
    assert table.get("New", "/notices").json()["seat"] is None
    assert follow(table, secret).status_code == 403


def at_once(table, *requests):
    """Each request on a connection of its own, all sent before any is answered."""
    with ExitStack() as stack:
        sockets = []
        for _ in requests:
            sockets.append(
                stack.enter_context(socket.create_connection(("127.0.0.1", table.server.port)))
            )
            sockets[-1].sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            heard = b""
            while not heard.endswith(b"}"):
                heard += sockets[-1].recv(1000)
        for raw, (seat, line, body) in zip(sockets, requests, strict=True):
            text = json.dumps(body) if body else ""
            head = f"Authorization: Bearer {table.tokens[seat]}\r\nContent-Length: {len(text)}"
            start = f"{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close"
            raw.sendall(f"{start}\r\n{head}\r\n\r\n{text}".encode())
        answers = [stack.enter_context(raw.makefile("rb")).read().decode() for raw in sockets]
    return [(int(each[9:12]), each) for each in answers]


def test_a_delete_cannot_follow_the_hand_over_that_it_raced(server):
    for _ in range(12):
        table = server.table("sealed", "GM", "Red")
        (handed, _), (deleted, _) = at_once(
            table,
            ("GM", f"POST {table.path}/moves", {"move": "hand_over", "seat": "Red"}),
            ("GM", f"DELETE {table.path}", None),
        )
        assert (handed, deleted) in ((200, 403), (404, 200))


def test_nor_can_a_download_of_the_gms_secrets(server):
    for _ in range(6):
        table = server.table("starflower", "GM", "Red")
        table.move("GM", "npc", name="Poisoner", hidden=True)
        _, (_, file) = at_once(
            table,
            ("GM", f"POST {table.path}/moves", {"move": "hand_over", "seat": "Red"}),
            ("GM", f"GET {table.path}/export", None),
        )
        assert ("handed_over" in file) != ("Poisoner" in file)


def test_nor_can_a_removed_seat_make_itself_a_link(server):
    for _ in range(6):
        table = server.table("sealed", "GM", "Red")
        _, (status, page) = at_once(
            table,
            ("GM", f"POST {table.path}/moves", {"move": "remove", "seat": "Red"}),
            ("Red", f"POST /t/{table.id}/link", None),
        )
        assert (
            status == 401 or follow(table, re.search(r"sit#([\w-]+)", page)[1]).status_code == 403
        )


@pytest.mark.parametrize("header", ["X-Forwarded-Proto", "X-Forwarded-Host", "Via", "CF-Ray"])
def test_any_sign_of_a_proxy_calls_for_the_key(server, header):
    opening = {"game": "sealed", "name": "Test", "host": "GM"}
    answer = server.http.post("/api/tables", json=opening, headers={header: "https"})
    assert (answer.status_code, answer.json()["code"]) == (401, "no_key")


def test_letting_one_in_turns_away_the_others_who_ask_for_that_seat(server):
    table = court(server)
    stranger, blue = ask_for(table, "Blue"), ask_for(table, "Blue")
    assert "let_in" not in str(table.move("GM", "let_in", code=blue["code"])["prompts"])
    table.tokens |= {"Stranger": stranger["token"], "New": blue["token"]}
    assert [table.get(each).status_code for each in ("Stranger", "New")] == [401, 200]
