"""A server that others can reach."""

import os
import signal
import sys

import pytest
from serving import until, why_it_cannot_start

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


def cloudflared(folder, rest):
    (folder / "cloudflared").write_text(STAND_IN.format(python=sys.executable, rest=rest))
    (folder / "cloudflared").chmod(0o700)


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
