"""`stakes open`, which is what the app does on a double click."""

import socket
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from serving import until

from stakes.cli import main
from stakes.store.database import is_served


@pytest.fixture
def opened(monkeypatch):
    """The pages that are opened, with the usual port in another program's hands."""
    pages, before = [], psutil.Process().children()
    monkeypatch.setattr(webbrowser, "open", pages.append)
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        monkeypatch.setenv("STAKES_PORT", str(other_program.getsockname()[1]))
        yield pages
    for server in set(psutil.Process().children()) - set(before):
        server.kill()


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_every_opening_shows_the_one_server_until_it_quits(opened, tmp_path):
    words = ["open", "--data", str(tmp_path)]
    with ThreadPoolExecutor(2) as clicks:
        assert list(clicks.map(main, [words, words])) == [0, 0]
    assert (main(words), len(set(opened)), len(opened)) == (0, 1, 3)
    address, key = opened[0].split("/operator#")
    with httpx.Client(headers={"Authorization": f"Bearer {key}"}, trust_env=False) as http:
        assert "Quit Stakes" in http.get(address).text
        assert http.post(f"{address}/operator/quit").is_success
    until(lambda: not is_served(tmp_path))
    log = tmp_path / "stakes.log"
    assert (address in log.read_text(), key in log.read_text()) == (True, False)
    assert log.stat().st_mode & 0o077 == 0


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_failure_to_start_is_shown_in_the_browser(opened, tmp_path):
    (tmp_path / "address").write_text("http://127.0.0.1:1\n")  # as a server that was killed left it
    (tmp_path / "operator.key").write_text("short")
    assert main(["open", "--data", str(tmp_path)]) == 2
    [page] = [Path(urlsplit(page).path) for page in opened]
    assert "is too short" in page.read_text("utf-8")
    page.unlink()
