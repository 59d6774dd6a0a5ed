"""Runs the server until it is stopped."""

import gc
import logging
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from stakes.catalogue import failures
from stakes.core.data import replace
from stakes.core.refusal import Refusal
from stakes.lab.page.process import preload
from stakes.lab.page.workers import LabWorkers
from stakes.notices.courier import Courier
from stakes.notices.services import Services
from stakes.rates import Limits
from stakes.service.rooms import Rooms
from stakes.service.upkeep import Upkeep
from stakes.store import transfer
from stakes.store.database import KEY_FILE, Database
from stakes.store.writer import Writer
from stakes.web.app import create_app
from stakes.web.hosting.listening import listen
from stakes.web.hosting.reach import reach, url_of
from stakes.web.hosting.settings import Settings
from stakes.web.hosting.tunnel import tunnel
from stakes.web.site import Site

logger = logging.getLogger("stakes")

_SHORTEST_KEY = 16


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, worker: LabWorkers) -> None:
        super().__init__(config)
        self._worker = worker

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._worker.refuse_all()  # moves are worth waiting for, and the lab's questions are not
        await super().shutdown(sockets)


def serve(settings: Settings, data: Path) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logger.setLevel(logging.INFO)
    # uvicorn raises the signal again once it has stopped, and all below must still be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        services = Services(settings.notices, settings.mail)
        host = settings.host or ("0.0.0.0" if settings.lan else "127.0.0.1")
        listener = stack.enter_context(listen(host, settings.port, sys.platform))
        port = listener.getsockname()[1]
        local_url = url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)
        reached = reach(host, port, settings.public_url)
        database = stack.enter_context(closing(Database(data, serving=True)))
        transfer.erase_hidden(database)
        key = _operator_key(data / KEY_FILE)
        if settings.share:
            opened = stack.enter_context(tunnel(local_url))
            reached = replace(reach(host, port, opened.address), tunnel=opened)
        preload()
        writer = Writer(database)
        worker = stack.enter_context(closing(LabWorkers()))
        courier = Courier(database, writer, services, reached.url)
        limits = Limits(settings.rate_limit)
        rooms = Rooms(database, writer, courier.posted)
        upkeep = Upkeep(database, rooms)
        stack.callback(upkeep.finish)
        site = Site(database, writer, rooms, upkeep, worker, courier, limits, reached, key)
        config = uvicorn_config(create_app(site), sys.platform)
        for failure in failures():
            logger.warning("%s", failure)
        _announce(site, local_url, browser=not settings.no_browser)
        gc.freeze()  # all that is loaded by now stays, so collections need not look at it
        # Hardly any object is in a cycle. So the young are collected often, which keeps each pause
        # short, and the old seldom. A table must be in none, or it would outstay its room.
        gc.set_threshold(500, 0, 2_000)
        # A move needs the interpreter many times, and waits this long for it behind a busy thread.
        sys.setswitchinterval(0.0005)
        _Server(config, worker).run([listener])


def uvicorn_config(app: ASGIApp, platform: str) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        # Windows' usual loop stops listening after one failed accept: CPython issue 93821.
        loop="asyncio:SelectorEventLoop" if platform == "win32" else "auto",
        log_config=None,
        log_level="warning",
        access_log=False,  # an invitation is part of its address, and a pause is anonymous
        ws_per_message_deflate=False,  # it doubles the memory of an idle connection
        ws_max_size=4096,
        timeout_graceful_shutdown=5,
        server_header=False,
    )


def _announce(site: Site, local_url: str, browser: bool) -> None:
    print(f"Stakes is at {local_url}", flush=True)
    friends = f"Invitations will point to {site.reach.url}"
    if site.reach.others:
        friends += f"\nThis computer is also at {', '.join(site.reach.others)}"
    if site.reach.local_only:
        friends = "Add --lan to invite phones on your network, or --share for friends anywhere."
    # What follows the # never leaves the browser, and only a terminal is shown it: no log.
    link = f"{local_url}/operator#{site.key}"
    key = f"The operator’s key is in {site.database.folder / KEY_FILE}"
    key = f"Your private link, as the operator: {link}" if sys.stderr.isatty() else key
    folder = f"Tables are kept in {site.database.folder}"
    print(friends, folder, key, "Press Ctrl-C to stop.", sep="\n", file=sys.stderr)
    if browser:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _operator_key(file: Path) -> str:
    try:
        file.touch(0o600)
        if not (key := file.read_text(encoding="ascii").strip()):
            key = secrets.token_urlsafe(24)
            file.write_text(f"{key}\n", encoding="ascii")
    except (OSError, UnicodeError) as error:
        raise Refusal("no_key", f"Cannot keep the operator’s key in {file}: {error}.") from error
    if not key.isprintable():
        raise Refusal("no_key", f"The key in {file} is damaged. Delete it to get a new one.")
    if len(key) < _SHORTEST_KEY:
        raise Refusal("no_key", f"The key in {file} is too short. Delete it to get a new one.")
    return key
