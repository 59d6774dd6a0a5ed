"""The ways to install and to host that the manual gives."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from serving import BLOCK, court, until
from websockets.sync.client import connect

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def nginx(tmp_path):
    """Starts the manual's configuration on loopback, with a certificate of our own."""
    if not (program := shutil.which("nginx")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no nginx on PATH")
    running = []

    def start(port, upstream):
        certificate = (
            "req -x509 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost "
            "-newkey ec -pkeyopt ec_paramgen_curve:P-256"
        )
        call(
            "openssl",
            *certificate.split(),
            "-keyout",
            "privkey.pem",
            "-out",
            "fullchain.pem",
            cwd=tmp_path,
        )
        manual = (ROOT / "docs" / "hosts" / "server.md").read_text("utf-8")
        site, general = re.findall(r"```nginx\n(.*?)```", manual, re.S)
        site = site.replace("443", f"127.0.0.1:{port}").replace(":8740", f":{upstream}")
        site = site.replace("/etc/letsencrypt/live/play.example.org", str(tmp_path))
        spare = "".join(
            f"{each}_temp_path {tmp_path};"
            for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        alone = f"daemon off; master_process off; pid {tmp_path}/pid; error_log {tmp_path}/log;"
        whole = f"{alone} {general} http {{ {spare}\n{site} }}"
        (tmp_path / "nginx.conf").write_text(whole)
        running.append(subprocess.Popen([program, "-e", "stderr", "-c", tmp_path / "nginx.conf"]))
        until((tmp_path / "pid").exists)
        return ssl.create_default_context(cafile=tmp_path / "fullchain.pem")

    yield start
    for each in running:
        each.terminate()
        each.wait()


@pytest.fixture
def caddy(tmp_path):
    """Starts the compose file's configuration on loopback, with Caddy's own certificates."""
    if not (program := shutil.which("caddy")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no caddy on PATH")
    running = []

    def start(port, upstream):
        alone = (
            "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
        )
        config = (ROOT / "packaging" / "Caddyfile").read_text().replace("{", f"{{\n{alone}", 1)
        (tmp_path / "Caddyfile").write_text(config)
        names = {"DOMAIN": f"localhost:{port}", "UPSTREAM": f"127.0.0.1:{upstream}"}
        with (tmp_path / "log").open("w") as log:
            home = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
            running.append(
                subprocess.Popen([program, "run"], cwd=tmp_path, env=names | home, stderr=log)
            )
        until(lambda: "certificate obtained" in (tmp_path / "log").read_text())
        root = tmp_path / "caddy/pki/authorities/local/root.crt"
        return ssl.create_default_context(cafile=root)

    yield start
    for proxy in running:
        proxy.kill()
        proxy.wait()


@pytest.mark.parametrize("proxy", ["nginx", "caddy"])
def test_behind_a_proxy_with_https(serve, request, proxy, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server = serve("--public-url", url := f"https://localhost:{port}")
    table, trust = court(server), request.getfixturevalue(proxy)(port, server.port)
    with httpx.Client(
        base_url=url, verify=trust, trust_env=False, headers={"Origin": url}
    ) as browser:
        assert browser.get("/lab").status_code == 401
        joined = browser.post(f"/t/{table.id}/seats", json={"invite": table.invite, "name": "Far"})
        cookie, *attributes = joined.headers["set-cookie"].split("; ")
        assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(attributes)
        options = {
            "ssl": trust,
            "origin": url,
            "additional_headers": {"Cookie": cookie},
            "proxy": None,
        }
        with connect(f"wss://localhost:{port}/t/{table.id}/live", **options) as live:
            live.recv(10)
            assert browser.post(
                f"{table.path}/moves", json={"move": "say", "text": "Hi"}
            ).is_success
            assert "Hi" in json.loads(live.recv(10))["lines"][0]["html"]
        with ExitStack() as held:
            for _ in range(400):  # each takes two of nginx's connections, of which Debian gives 768
                plain = held.enter_context(socket.create_connection(("127.0.0.1", port)))
                secure = held.enter_context(trust.wrap_socket(plain, server_hostname="localhost"))
                start = f"POST {table.path}/moves HTTP/1.1\r\nHost: localhost\r\nCookie: {cookie}"
                secure.sendall(f"{start}\r\nContent-Length: 9\r\n\r\n{{".encode())
            assert browser.get("/healthz").is_success
        server.kill()
        assert browser.get(f"/join/{table.id}/{table.invite}").status_code == 502
    assert table.invite not in (tmp_path / "log").read_text()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_a_table_from_outside_the_checkout(serve, tmp_path, source):
    pip = sys.executable, "-m", "pip", "--quiet"
    alone = "--no-deps", "--no-index", "--no-build-isolation"
    if source == "wheel":
        call(*pip, "wheel", *alone, "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    else:
        shutil.copytree(ROOT / "src", tmp_path / "repository" / "src")
        for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
            shutil.copy(ROOT / name, tmp_path / "repository")
        for command in (
            "init",
            "add .",
            "-c user.name=Test -c user.email=test@example.org commit -m All",
        ):
            call("git", *command.split(), cwd=tmp_path / "repository")
        package = f"git+{(tmp_path / 'repository').as_uri()}"
    call(*pip, "install", *alone, "--target", site := tmp_path / "site", package)
    found = call(
        sys.executable,
        "-c",
        "import stakes; print(stakes.__file__)",
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert (found.startswith(str(site)), (site / "stakes" / "py.typed").exists()) == (True, True)
    table = court(serve(PYTHONPATH=str(site)))
    assert table.move("Red", "challenge", **BLOCK)["waiting"] == ["Blue"]
    for path, words in (
        (f"/t/{table.id}", "slips past"),
        ("/static/table/table.js", "dock"),
        ("/rules/personae", "Our rulings"),
    ):
        assert words in table.server.http.get(path, headers=table.auth("Blue")).text
