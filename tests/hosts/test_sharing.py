"""A server that others can reach."""

import os
import re
import signal
import sys

import httpx
import psutil
import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import until, why_it_cannot_start
from websockets import ConnectionClosed
from websockets.sync.client import connect

from stakes.web.hosting.reach import lan_addresses

OPENING = {"game": "sealed", "name": "Test", "host": "GM"}
ADDRESS = "https://four-plain-words-here.trycloudflare.com"
# In the shape of what cloudflared writes to standard error.
STAND_IN = """#!{python}
import os, pathlib, sys, time
pathlib.Path(sys.argv[0]).with_name("ran").write_text(" ".join([str(os.getpid()), *sys.argv[1:]]))
print("2026-01-01T00:00:00Z INF Requesting new quick Tunnel on trycloudflare.com...", file=sys.stderr)
{rest}
"""
NAMED = f"""print("2026-01-01T00:00:01Z INF |  {ADDRESS}      |", file=sys.stderr, flush=True)\n"""
BLOCKED = NAMED + """sys.exit("ERR Failed to dial a quic connection")"""
WORKING = f"""{NAMED}print("INF Registered tunnel connection connIndex=0", file=sys.stderr)
print("2026-01-01T00:00:02Z INF chatter\\n" * 9000, file=sys.stderr, flush=True)
time.sleep(120)"""
NOT_FOUND = """print('ERR Register tunnel error from server side error="Unauthorized: Tunnel not found"', flush=True)\n"""
CONNECTED = """print("INF Registered tunnel connection connIndex=0", flush=True)\n"""
FAILING = """sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no network')"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")


# In the shape of what `tailscale funnel` writes.
LASTING = "https://laptop.tail1234.ts.net"
CONSENT = "https://login.tailscale.com/f/funnel?node=n123"
FUNNEL = f"""print("Available on the internet:\\n\\n{LASTING}/\\n|-- proxy", sys.argv[-1])
print("\\nPress Ctrl+C to exit.", flush=True)
time.sleep(120)"""
ASKING = f"""print("Funnel is not enabled on your tailnet.\\nTo enable, visit:\\n\\n   {CONSENT}", flush=True)
while not pathlib.Path(sys.argv[0]).with_name("allowed").exists(): time.sleep(0.02)
{FUNNEL}"""


def cloudflared(folder, rest, name="cloudflared"):
    (folder / name).write_text(STAND_IN.format(python=sys.executable, rest=rest))
    (folder / name).chmod(0o700)


def share(server, where):
    key = {"Authorization": f"Bearer {server.key}"}
    assert server.http.post("/operator/sharing", json={"where": where}, headers=key).is_success


def invitation_of(table):
    return table.server.http.get(f"/t/{table.id}/invitation", headers=table.auth("GM")).json()


def is_guarded(server):
    return server.http.post("/api/tables", json=OPENING).status_code == 401


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_share_puts_the_tunnel_in_the_invitation_and_stops_it(serve, tmp_path, stop):
    cloudflared(tmp_path, WORKING)
    server = serve("--share", PATH=str(tmp_path))
    pid, *arguments = (tmp_path / "ran").read_text().split()
    assert (
        arguments
        == f"tunnel --config {os.devnull} --no-autoupdate --protocol auto --url {server.url}".split()
    )
    table = server.table("sealed")
    shown = server.http.get(f"/t/{table.id}/invitation", headers=table.auth("GM")).json()
    assert f"{ADDRESS}/join/{table.id}/{table.invite}" in shown
    tunnelled = {"Host": ADDRESS[8:], "Origin": ADDRESS, "X-Forwarded-Proto": "https"}
    joining = {"invite": table.invite, "name": "Far"}
    joined = server.http.post(f"/t/{table.id}/seats", json=joining, headers=tunnelled)
    assert (joined.status_code, "Secure" in joined.headers["set-cookie"]) == (201, True)
    assert server.http.post("/api/tables", json=OPENING).status_code == 401
    assert server.stop(getattr(signal, stop)) == 0
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@posix
@pytest.mark.parametrize("end", [f"{NOT_FOUND}time.sleep(120)", ""], ids=["forgotten", "exited"])
def test_a_tunnel_that_dies_is_no_longer_shown_as_live(serve, tmp_path, end):
    waiting = f"while not os.path.exists({str(tmp_path / 'die')!r}): time.sleep(0.02)\n"
    cloudflared(tmp_path, NAMED + NOT_FOUND + CONNECTED + waiting + end)
    server = serve("--share", PATH=str(tmp_path))
    table = server.table("sealed")

    def invitation():
        return server.http.get(f"/t/{table.id}/invitation", headers=table.auth("GM")).json()

    assert "from anywhere" in invitation()
    (tmp_path / "die").touch()
    until(lambda: "The tunnel is down" in invitation())
    assert "from anywhere" not in invitation()
    assert "The tunnel is down" in server.http.get("/").text


@posix
@pytest.mark.parametrize(
    ("rest", "why"),
    [(None, "brew install"), (FAILING, "no network"), (BLOCKED, "could not connect")],
)
def test_share_says_why_there_is_no_tunnel(tmp_path, rest, why):
    if rest:
        cloudflared(tmp_path, rest)
    assert why in why_it_cannot_start(tmp_path / "data", "--share", PATH=str(tmp_path))


@pytest.mark.parametrize("flags", [["--lan"], ["--public-url", "https://play.example.org"]])
def test_hosting_needs_the_key_and_joining_does_not(serve, flags):
    server = serve(*flags)
    for method, path in (
        *(("POST", each) for each in ("/api/tables", "/t", "/practice/starflower", "/lab/answer")),
        *(("POST", each) for each in ("/lab/rules", "/lab/sheets?game=personae")),
        ("GET", "/lab"),
    ):
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            refused = server.http.request(method, path, json=OPENING, headers=headers)
            assert (refused.status_code, refused.json()["code"]) == (401, "no_key")
    assert server.table("sealed").join("Red").status_code == 201
    assert server.key not in server.errors.read_text()


def test_a_proxy_that_nobody_announced_does_not_open_the_server(server):
    forwarded = {"X-Forwarded-For": "203.0.113.9"}
    assert server.http.post("/api/tables", json=OPENING, headers=forwarded).status_code == 401
    assert server.http.post("/api/tables", json=OPENING).status_code == 201


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:8740", 200), ("192.168.1.5", 200), ("rebound.test:8740", 403)],
)
def test_only_our_own_names_are_answered(server, host, status):
    assert server.http.get("/healthz", headers={"Host": host}).status_code == status


@posix
def test_sharing_is_turned_on_and_off_while_the_server_runs_and_is_remembered(serve, tmp_path):
    cloudflared(tmp_path, WORKING)
    server = serve(PATH=str(tmp_path))
    table, tunnelled = server.table("sealed"), {"Host": ADDRESS[8:]}
    assert not is_guarded(server)  # which leaves a connection open
    share(server, "anywhere")
    assert is_guarded(server)
    until(lambda: f"{ADDRESS}/join/" in invitation_of(table))
    first = (tmp_path / "ran").read_text()
    share(server, "anywhere")
    assert ((tmp_path / "ran").read_text(), ADDRESS in invitation_of(table)) == (first, True)
    assert server.http.get("/healthz", headers=tunnelled).is_success

    server.stop()
    server.start()
    assert is_guarded(server)
    until(lambda: f"{ADDRESS}/join/" in invitation_of(table))
    share(server, "off")
    assert not psutil.pid_exists(int((tmp_path / "ran").read_text().split()[0]))
    assert server.http.get("/healthz", headers=tunnelled).status_code == 403
    server.restart()
    assert not is_guarded(server)


@pytest.mark.skipif(not lan_addresses(), reason="this computer is on no network")
def test_the_room_is_let_in_and_shut_out_with_no_restart(own_server):
    table, there = own_server.table("sealed"), f"{lan_addresses()[0]}:{own_server.port}"
    with httpx.Client(base_url=f"http://{there}", trust_env=False) as phone:
        with pytest.raises(httpx.ConnectError):
            phone.get("/healthz")
        share(own_server, "room")
        assert f"http://{there}/join/" in invitation_of(table)
        assert phone.post("/api/tables", json=OPENING).status_code == 401
        assert is_guarded(own_server)
        address = f"ws://{there}{table.path}/live"
        with connect(address, proxy=None, additional_headers=table.auth("GM")) as live:
            live.recv(10)
            share(own_server, "off")
            with pytest.raises(ConnectionClosed):
                live.recv(10)
        with pytest.raises(httpx.TransportError):
            phone.post("/api/tables", json=OPENING)
        share(own_server, "room")
        assert phone.get("/healthz").is_success
    assert own_server.stop() == 0


def test_only_the_operator_shares_or_quits(serve):
    server = serve()
    table, key = server.table("sealed"), {"Authorization": f"Bearer {server.key}"}
    admitted = server.http.post("/api/hosts", json={"name": "Hal"}, headers=key).json()
    host = admitted["token"]
    assert "Stakes is not shared" in admitted["warning"]
    for headers in ({}, table.auth("GM"), {"Authorization": f"Bearer {host}"}):
        for path in ("/operator/sharing", "/operator/quit"):
            assert (
                server.http.post(path, json={"where": "room"}, headers=headers).status_code == 401
            )
    assert "data-share" not in invitation_of(table)
    assert server.http.post("/operator/quit", headers=key).json()["code"] == "no_quit"
    settled = serve("--public-url", "https://play.example.org")
    key = {"Authorization": f"Bearer {settled.key}"}
    refused = settled.http.post("/operator/sharing", json={"where": "anywhere"}, headers=key)
    assert refused.json()["code"] == "cannot_share"


@posix
def test_funnel_gives_an_address_that_lasts(serve, tmp_path):
    cloudflared(tmp_path, FUNNEL, "tailscale")
    server = serve("--funnel", PATH=str(tmp_path))
    assert (tmp_path / "ran").read_text().split()[1:] == ["funnel", server.url]
    table = server.table("sealed")
    assert f"{LASTING}/join/{table.id}" in invitation_of(table)
    assert (is_guarded(server), table.get("GM", "/notices").json()["push"]["why_not"]) == (True, "")
    share(server, "off")
    cloudflared(tmp_path, WORKING)
    share(server, "anywhere")
    until(lambda: "new each time" in table.get("GM", "/notices").json()["push"]["why_not"])


@posix
def test_funnel_says_what_tailscale_said(tmp_path):
    cloudflared(tmp_path, "sys.exit('Logged out.')", "tailscale")
    assert "Logged out." in why_it_cannot_start(tmp_path / "data", "--funnel", PATH=str(tmp_path))


@posix
@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_invite_asks_where_the_friends_are(serve, tmp_path, person, device):
    server, gm = serve("--app", PATH=str(tmp_path)), person(device)
    gm.operates(server).goto(server.url)
    gm.tap("Start a table of The Starflower Throne")
    gm.type("Your name", "Mara")
    gm.tap("Open the table")
    gm.sees("Mara opens the table")
    gm.tap("Invite your friends")
    gm.sees("Where are your friends?", "#sheet")
    gm.look("sharing-where")
    gm.tap("Anywhere")
    gm.sees("needs the program cloudflared", "#sheet")
    gm.look("sharing-missing")
    cloudflared(tmp_path, WORKING)
    gm.tap("Try again")
    expect(gm.page.locator("#link")).to_have_value(re.compile(f"^{ADDRESS}/join/"))
    gm.look("sharing-on")

    cloudflared(tmp_path, ASKING, "tailscale")
    gm.tap("Share another way")
    gm.tap("Anywhere, at an address that lasts")
    expect(gm.page.get_by_role("link", name="allow Funnel")).to_have_attribute("href", CONSENT)
    (tmp_path / "allowed").touch()
    expect(gm.page.locator("#link")).to_have_value(re.compile(f"^{LASTING}/join/"))

    os.kill(int((tmp_path / "ran").read_text().split()[0]), signal.SIGKILL)
    gm.sees("The tunnel is down", "#sheet")
    expect(gm.page.locator("#sharing-down")).to_be_visible(timeout=20_000)
    gm.page.goto(server.url)
    gm.sees("The tunnel is down", "#sharing")
    gm.look("sharing-down")
    gm.tap("Stop sharing")
    expect(gm.page.locator("#sharing")).to_be_hidden()
    share(server, "funnel")  # as from another tab
    gm.sees("Shared: anywhere", "#sharing")
    gm.tap("Quit Stakes")
    gm.sees("Stakes has stopped", "main")
    server.process.join(20)
    assert server.process.exitcode == 0


def test_an_open_home_page_follows_sharing_through_a_restart(own_server, person):
    operator = person(LAPTOP)
    operator.page.goto(f"{own_server.url}/operator#{own_server.key}")
    operator.sees("Start a table", "main")
    box = operator.page.locator("#sharing")
    expect(box.locator("[data-off]")).to_be_attached()
    expect(box).to_be_hidden()
    share(own_server, "room")
    expect(box.get_by_role("button", name="Stop sharing")).to_be_visible()
    own_server.stop()
    operator.sees("nobody can get in", "#sharing")
    own_server.start()
    operator.sees("Shared: in this room", "#sharing")
