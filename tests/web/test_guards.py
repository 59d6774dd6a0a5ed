"""Every route and socket, tried by those who should not get in."""

import re
import socket
import sys

import pytest
from serving import BLOCK, court, until
from websockets.exceptions import ConnectionClosed, InvalidStatus

from stakes.web.app import ROUTERS

ROUTES = [
    (method, route.path)
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
]
AT_A_TABLE = [(method, path) for method, path in ROUTES if "{table}" in path]
# These take an invitation or a private link, and no token.
DOORS = {
    "/api/tables/{table}/seats": 403,
    "/api/tables/{table}/returns": 403,
    "/join/{table}/{invite}": 403,
    "/t/{table}/seats": 403,
    "/t/{table}/door/{seat}": 403,
}
GM_ONLY = {
    ("DELETE", "/api/tables/{table}"),
    ("GET", "/t/{table}/invitation"),
    ("GET", "/api/tables/{table}/invitations"),
}
SECRETS = ("Poisoner", "psst")
SHOWING_TALK = {"", "/update", "/earlier", "/read", "/search", "/log", "/export", "/transcript"}
SHOWING_NPCS = {*SHOWING_TALK, "/sheets", "/sheet"}


@pytest.fixture(scope="module")
def table(server):
    table = court(server)
    table.move("GM", "npc", name=SECRETS[0], hidden=True)
    table.move("Red", "say", text=SECRETS[1], to="Blue")
    table.move("GM", "spectators", open=True)
    table.tokens["Removed"] = table.join("Removed").json()["token"]
    table.move("GM", "remove", seat="Removed")
    asking = {"invite": table.invite, "name": "Red"}
    table.tokens["Waiting"] = server.http.post(f"{table.path}/returns", json=asking).json()["token"]
    link = server.http.post(f"/t/{table.id}/link", headers=table.auth("GM")).json()
    table.tokens["Link"] = re.search(r"sit#([\w-]+)", link)[1]
    table.tokens |= {
        "Stranger": court(server).tokens["GM"],
        "Invitation": table.invite,
        "Nobody": "x",
    }
    table.invite = table.get("GM", "/invitations").json()["spectators"]
    table.tokens["Spectator"] = table.join("Spectator").json()["token"]
    return table


def ask(table, method, path, headers):
    body = {"move": "say", "text": "Hi"} if path.endswith(("moves", "preview")) else {}
    body = {"invite": "wrong", "name": "Red"} if path in DOORS else body
    body = {"secret": "wrong"} if path.endswith("/sit") else body
    url = path.replace("{name:path}", "Ann").format(
        table=table.id, invite="wrong", seat=1, link=1, game="sealed", picture="a"
    )
    query = {"q": "s", "before": 80, "name": SECRETS[0], "as": 1, "game": "personae"}
    query |= {"title": "Saltworks", "session": 1}
    return table.server.http.request(method, url, params=query, json=body, headers=headers)


@pytest.mark.parametrize(("method", "path"), AT_A_TABLE)
def test_without_a_seat_nothing_is_shown_or_changed(table, method, path):
    before = table.get("GM", "/log").json()
    wanted = {"GET": 200, "POST": 403}[method] if path.endswith("/sit") else DOORS.get(path, 401)
    tries = [{}]
    for who in ("Nobody", "Stranger", "Removed", "Waiting", "Link", "Invitation"):
        tries += [table.auth(who), {"Cookie": f"seat-{table.id}={table.tokens[who]}"}]
    for headers in tries:
        answer = ask(table, method, path, headers)
        assert (answer.status_code, "Duelist" in answer.text) == (wanted, False), headers
    assert table.get("GM", "/log").json() == before


@pytest.mark.parametrize(("method", "path"), [e for e in AT_A_TABLE if "figures/" not in e[1]])
def test_a_spectator_sees_no_secret_and_changes_nothing(table, method, path):
    before = table.get("GM", "/log").json()
    answer = ask(table, method, path, table.auth("Spectator"))
    assert answer.status_code < 500
    told = answer.text.replace(f"“{SECRETS[0]}” is not a sheet", "")  # the name that was asked for
    assert not any(secret in told for secret in SECRETS)
    if (method, path) in GM_ONLY or path.endswith("/moves"):
        assert answer.status_code == 403
    assert table.get("GM", "/log").json() == before


def test_the_same_requests_show_the_secrets_to_those_who_know_them(table):
    """Or the test above could pass by asking for nothing."""
    reading = [path for method, path in AT_A_TABLE if method == "GET" and "figures/" not in path]
    for seat, secret, least in (
        ("GM", SECRETS[0], SHOWING_NPCS),
        ("Red", SECRETS[1], SHOWING_TALK),
    ):
        shown = {
            each for each in reading if secret in ask(table, "GET", each, table.auth(seat)).text
        }
        assert {each.partition("{table}")[2] for each in shown} == least


@pytest.mark.parametrize(("method", "path"), [each for each in ROUTES if each[0] != "GET"])
def test_another_sites_page_can_use_no_cookie(table, method, path):
    key = table.server.http.post("/operator", json={"key": table.server.key}).headers["set-cookie"]
    table.server.http.cookies.clear()
    cookies = f"seat-{table.id}={table.tokens['GM']}; {key.partition(';')[0]}"
    for origin in ("http://elsewhere.test", "null", f"{table.server.url}0"):
        answer = ask(table, method, path, {"Cookie": cookies, "Origin": origin})
        assert (answer.status_code, answer.json()["code"]) == (403, "cross_site")


def test_a_cookie_cannot_ask_for_another_seat_or_be_the_operators(table):
    cookie = {"Cookie": f"seat-{table.id}={table.tokens['Red']}"}
    assert table.server.http.get(f"{table.path}?as=1", headers=cookie).status_code == 401
    assert ask(table, "GET", "/operator/tables/{table}", table.auth("GM")).status_code == 401
    assert table.id not in ask(table, "GET", "/operator", table.auth("GM")).text


@pytest.mark.parametrize("prefix", ["/api/tables", "/t"])
def test_the_sockets(table, prefix):
    cookie = {"additional_headers": {"Cookie": f"seat-{table.id}={table.tokens['Red']}"}}
    for seat, options in (
        *((each, {}) for each in (None, "Stranger", "Removed", "Waiting", "Link")),
        (None, cookie | {"origin": "http://elsewhere.test"}),
    ):
        with pytest.raises(InvalidStatus):
            table.socket(seat, prefix, **options)
    with table.socket(None, prefix, **cookie, origin=table.server.url) as live:
        assert "Duelist" in live.recv(10)
    with table.socket("Spectator", prefix) as live:
        first = live.recv(10)
        assert not any(secret in first for secret in SECRETS)
    other = court(table.server)
    with other.socket("Red", prefix) as live, pytest.raises(ConnectionClosed):
        live.recv(10)
        other.move("GM", "remove", seat="Red")
        live.recv(10)


def test_every_page_is_strict_and_no_token_leaves_by_address_or_log(table):
    for path in ("/", f"/t/{table.id}", "/nowhere", "/static/table/table.js"):
        answer = table.server.http.get(path, headers=table.auth("GM"))
        assert answer.headers["content-security-policy"].startswith("default-src 'self';")
        assert "unsafe" not in answer.headers["content-security-policy"]
        assert answer.headers["referrer-policy"] == "strict-origin"
        assert table.tokens["GM"] not in answer.text
    log = table.server.errors.read_text()
    assert not any(token in log for token in table.tokens.values() if len(token) > 1)


def test_a_name_stays_text_in_a_header_and_on_a_terminal(server, run):
    table = server.table("sealed", name='a"; x=\r\nSet-Cookie: b \x1b]0;c\x07 ../d')
    disposition = table.get("GM", "/export").headers["content-disposition"]
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.-]+", disposition)
    assert run(f"export nothing --data {server.data}")[2][:-1].isprintable()


@pytest.mark.skipif(sys.platform != "linux", reason="it caps another process")
def test_the_limits_hold_under_a_cap_on_memory_and_time(serve):
    import resource

    server = serve(MALLOC_ARENA_MAX="2")
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (800 << 20,) * 2)
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (30, 30))
    table, key = court(server), {"Authorization": f"Bearer {server.key}"}
    assert [table.join(f"Guest {n}").status_code for n in range(30)] == [201] * 29 + [409]
    table.move("GM", "import", sheets=[{"name": f"Extra {n}"} for n in range(998)])

    def endless():
        yield from [b" " * 100_000] * 70

    for answer, why in (
        (table.send("GM", "npc", name="One more"), "1,000 sheets"),
        (table.send("GM", "roll", dice="1001d6"), "1,000 dice"),
        (table.send("GM", "roll", dice="(" * 51 + "1" + ")" * 51), "50 levels"),
        (
            server.http.post(f"{table.path}/moves", content=endless(), headers=table.auth("GM")),
            "1 MB",
        ),
        (
            server.http.post(f"{table.path}/sheets", content=endless(), headers=table.auth("GM")),
            "5 MB",
        ),
    ):
        assert (answer.status_code, why in answer.text) == (413, True), answer.text
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        head = f"Authorization: {key['Authorization']}\r\nContent-Length: 200000001"
        raw.sendall(f"POST /operator/tables HTTP/1.1\r\nHost: localhost\r\n{head}\r\n\r\n".encode())
        assert raw.recv(1000).startswith(b"HTTP/1.1 413")
    for _ in range(20):
        table.move("GM", "say", text="a" + "\n" * 19_990 + "b")
    for _ in range(60):
        table.move("GM", "say", text="z" + "\u0301" * 10_000 + "\u0323" * 9_990 + "q")
    assert table.get("GM", "/transcript").text.count("> b") == 20
    assert len(table.get("GM", "/search?q=zq").json()["entries"]) == 50
    assert table.move("Red", "challenge", **BLOCK)["waiting"] == ["Blue"]


def test_a_seat_that_floods_is_slowed_and_nobody_else_is(serve):
    table = court(serve(STAKES_RATE_LIMIT="1"))
    answers = (table.send("Red", "say", text="Spam") for _ in range(5_000))
    sent, refused = next(each for each in enumerate(answers) if not each[1].is_success)
    assert (sent >= 119, refused.status_code, refused.headers["retry-after"]) == (True, 429, "1")
    assert table.move("Blue", "pause")["paused"]
    until(lambda: table.send("Red", "say", text="Sorry").is_success)
    large = (table.send("GM", "say", text="x" * 999_000).status_code for _ in range(20))
    assert 429 in large


def test_a_client_that_stops_reading_is_dropped_and_its_table_goes_on(own_server):
    table = court(own_server)
    big = [
        {"name": f"{n}", "qualities": [f"{q} {'x' * 190}" for q in range(100)]} for n in range(40)
    ]
    table.move("GM", "import", sheets=big)

    def connected():
        top = own_server.http.get(f"/t/{table.id}/update", headers=table.auth("GM")).json()["top"]
        return 'data-seat="2" class="seat here' in top

    with socket.socket() as raw:
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.connect(("127.0.0.1", own_server.port))
        raw.sendall(
            f"GET {table.path}/live HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
            "Sec-WebSocket-Version: 13\r\n"
            f"Authorization: Bearer {table.tokens['Red']}\r\n\r\n".encode()
        )
        until(connected)
        for number in range(12):
            assert table.move("Blue", "say", text=str(number))
        assert connected()
        until(lambda: not connected())
