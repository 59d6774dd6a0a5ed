"""`stakes open`, which is what a double click on the app does.

It ends as soon as the browser is open, and leaves the server running by itself. So the next double
click starts it afresh and finds that server, even on macOS, which never starts an app twice.
"""

import html
import os
import subprocess
import sys
import tempfile
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from stakes.cli.data_folder import add_data_flag, data_folder
from stakes.cli.parser import Parser
from stakes.core.refusal import Refusal
from stakes.store.database import ADDRESS_FILE, KEY_FILE, is_served

LOG_FILE = "stakes.log"
_MOST_LOG_BYTES = 1_000_000
_PATIENCE_SECONDS = 300
"""Checking or upgrading a large store takes a while."""


def run(parser: Parser, words: list[str]) -> int:
    add_data_flag(parser)
    folder = data_folder(parser.parse_args(words))
    try:
        webbrowser.open(_operators_link(folder))
    except (Refusal, OSError) as error:
        reason = error.detail if isinstance(error, Refusal) else str(error)
        _show_failure(reason)
        raise Refusal("not_started", reason) from error
    return 0


def _operators_link(folder: Path) -> str:
    """Return the link to the server that has this folder, after starting one if none has."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    server = None if is_served(folder) else _start_server(folder)
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up:
        with suppress(FileNotFoundError):
            if (address := (folder / ADDRESS_FILE).read_text("ascii")).endswith("\n"):
                key = (folder / KEY_FILE).read_text("ascii").strip()
                return f"{address.strip()}/operator#{key}"
        # Of two that start at once, one server stops and the other serves them both.
        if (server is None or server.poll() is not None) and not is_served(folder):
            if server is None:  # it was on its way out
                return _operators_link(folder)
            last_words = (folder / LOG_FILE).read_text("utf-8", "replace").splitlines()[-1:]
            reason = "".join(last_words).removeprefix("stakes: ")
            raise Refusal("not_started", f"{reason} The log is {folder / LOG_FILE}")
        time.sleep(0.1)
    raise Refusal("not_started", f"Another Stakes is using {folder}, and does not answer.")


def _start_server(folder: Path) -> subprocess.Popen[bytes]:
    # One that was killed has left its address, which anything could be listening at by now.
    (folder / ADDRESS_FILE).unlink(missing_ok=True)
    log = folder / LOG_FILE
    if log.exists() and log.stat().st_size > _MOST_LOG_BYTES:
        log.replace(folder / f"old-{LOG_FILE}")
    log.touch(0o600)
    stakes = [sys.executable] if hasattr(sys, "frozen") else [sys.executable, "-m", "stakes"]
    with log.open("ab") as output:
        return subprocess.Popen(
            [*stakes, "serve", "--app", "--no-browser", "--data", str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _show_failure(reason: str) -> None:
    """Say it in the browser, since nobody may be looking at a terminal."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as page:
        page.write('<!doctype html><meta charset="utf-8"><title>Stakes</title>')
        page.write(f"<h1>Stakes could not start</h1><p>{html.escape(reason)}")
    webbrowser.open(Path(page.name).as_uri())
