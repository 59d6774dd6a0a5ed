"""Runs the server until it is stopped."""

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

from stakes.catalogue import failures
from stakes.core.refusal import Refusal
from stakes.lab.page.process import preload
from stakes.lab.page.workers import LabWorkers
from stakes.notices.courier import Courier
from stakes.notices.services import Services
from stakes.rates import Limits
from stakes.service.rooms import Rooms
from stakes.service.upkeep import Upkeep
from stakes.store import transfer
from stakes.store.database import ADDRESS_FILE, KEY_FILE, PUSH_KEY_FILE, SHARING_FILE, Database
from stakes.store.writer import Writer
from stakes.web.app import create_app
from stakes.web.hosting import memory
from stakes.web.hosting.listening import listen, uvicorn_config
from stakes.web.hosting.reach import reach, url_of
from stakes.web.hosting.settings import Settings
from stakes.web.hosting.sharing import Sharing
from stakes.web.site import Site
from stakes.web.templating import compile_the_tables_page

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
        database = stack.enter_context(closing(Database(data, serving=True)))
        (data / ADDRESS_FILE).unlink(missing_ok=True)
        services = Services(settings.notices, settings.mail, data / PUSH_KEY_FILE)
        host = settings.host or ("0.0.0.0" if settings.lan else "127.0.0.1")
        listener = stack.enter_context(_listener(host, settings))
        port = listener.getsockname()[1]
        local_url = url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)
        unshared = reach(host, port, settings.public_url)
        sharing = Sharing(unshared, local_url, port, data / SHARING_FILE)
        stack.callback(sharing.close_tunnel)
        transfer.erase_hidden(database)
        key = _operator_key(data / KEY_FILE)
        if settings.share or settings.funnel:
            sharing.open_tunnel_now("funnel" if settings.funnel else "anywhere")
        preload()
        compile_the_tables_page()
        writer = Writer(database)
        worker = stack.enter_context(closing(LabWorkers()))
        courier = Courier(database, writer, services, lambda: sharing.reach.url)
        limits = Limits(settings.rate_limit)
        rooms = Rooms(database, writer, courier.posted)
        upkeep = Upkeep(database, rooms)
        stack.callback(upkeep.finish)
        site = Site(
            database, writer, rooms, upkeep, worker, courier, limits, sharing, key, settings.app
        )
        config = uvicorn_config(create_app(site), sys.platform)
        for failure in failures():
            logger.warning("%s", failure)
        _announce(site, local_url, browser=not settings.no_browser)
        _leave_address(data, local_url, stack)
        memory.collect_only_the_young()
        # A move needs the interpreter many times, and waits this long for it behind a busy thread.
        sys.setswitchinterval(0.0005)
        _Server(config, worker).run([listener])


def _listener(host: str, settings: Settings) -> socket.socket:
    try:
        return listen(host, settings.port, sys.platform)
    except Refusal:
        if not settings.app:
            raise
        return listen(host, 0, sys.platform)


def _leave_address(data: Path, local_url: str, stack: ExitStack) -> None:
    """Note where this server is while it runs, so that opening the app again finds it."""
    with suppress(OSError):  # a full disk must not keep the tables from being read
        (data / ADDRESS_FILE).touch(0o600)
        (data / ADDRESS_FILE).write_text(f"{local_url}\n", encoding="ascii")
        stack.callback((data / ADDRESS_FILE).unlink, missing_ok=True)


def _announce(site: Site, local_url: str, browser: bool) -> None:
    print(f"Stakes is at {local_url}", flush=True)
    friends, tunnel = f"Invitations will point to {site.reach.url}", site.sharing.tunnel
    if site.reach.others:
        friends += f"\nThis computer is also at {', '.join(site.reach.others)}"
    if tunnel and tunnel.consent_url:
        friends = f"Tailscale asks you to allow Funnel first, at {tunnel.consent_url}"
    elif not tunnel and site.sharing.remembered() != "off":
        friends = "Friends are let in as they were last time. The home page can stop that."
    elif site.reach.local_only:
        friends = "To let friends in, tap Invite at a table, or add --lan, --share or --funnel."
    # What follows the # never leaves the browser, and only a terminal is shown it: no log.
    link = f"{local_url}/operator#{site.key}"
    key = f"The operator’s key is in {site.database.folder / KEY_FILE}"
    key = f"Your private link, as the operator: {link}" if sys.stderr.isatty() else key
    folder = f"Tables are kept in {site.database.folder}"
    stopping = "Quit is on the home page." if site.has_quit else "Press Ctrl-C to stop."
    print(friends, folder, key, stopping, sep="\n", file=sys.stderr)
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
