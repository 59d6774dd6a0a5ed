import gc
import os
import shlex
import shutil
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from browsing import Person
from playwright.sync_api import sync_playwright
from serving import Server
from standing_in import Webhook

from stakes.cli import main

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# No page lives long enough to repay what V8 would compile for it in the background.
BRIEF = "--js-flags=--max-optimized-bytecode-size=0 --single-threaded"
# A name that leads to our own server, and that the browser does not trust as it does loopback.
PLAIN = "--host-resolver-rules=MAP table.test 127.0.0.1"


WHOLE = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def chromium():
    """Gives the first of these browsers that is on PATH, started once."""

    @cache
    def launch(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            missing = "NO BROWSER TEST RAN: there is no Chromium on PATH"
            pytest.fail(missing) if os.environ.get("CI") else pytest.skip(missing)
        return playwright.chromium.launch(executable_path=path, args=[*QUIET, BRIEF, PLAIN])

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def person(chromium):
    """Makes people, each with a browser of their own."""
    people = []

    def make(device, hasty=True, **options):
        # The headless shell is the same engine and much quicker, but shows no notifications.
        quick = () if "permissions" in options else ("chromium-headless-shell",)
        context = chromium(*quick, *WHOLE).new_context(**device, **options)
        people.append(Person(context.new_page(), hasty))
        return people[-1]

    yield make
    for each in people:
        each.page.context.close()
    assert [fault for each in people for fault in each.faults] == []


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, so tests that stop their server take `own_server`."""
    running = Server(tmp_path_factory.mktemp("shared") / "data")
    yield running
    running.close()


@pytest.fixture
def own_server(tmp_path):
    running = Server(tmp_path / "data")
    yield running
    running.close()


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent.parent)

    def command(line):
        status = main(shlex.split(line))
        return (status, *capsys.readouterr())

    return command


@pytest.fixture
def serve(tmp_path):
    """Starts servers with flags and variables of their own."""
    servers = []

    def start(*flags, **environment):
        servers.append(Server(tmp_path / f"data-{len(servers)}", *flags, **environment))
        return servers[-1]

    yield start
    for each in servers:
        each.close()


@pytest.fixture
def webhook():
    with closing(Webhook()) as hook:
        yield hook


def pytest_collection_modifyitems(items):
    """A busy machine can make a browser miss a tap. Such a test has a second try, and is listed."""
    for item in items:
        if "person" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.flaky(reruns=1))


def pytest_collection_finish():
    """Seeded play makes many objects and hardly a cycle, so collecting is mostly waste."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some tests mostly wait: for a bot, or a deadline."""
    return os.cpu_count() + 1
