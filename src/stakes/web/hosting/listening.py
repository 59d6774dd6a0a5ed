"""The sockets that the server listens on, and how uvicorn is set to serve them."""

import asyncio
import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

import uvicorn
from starlette.types import ASGIApp

from stakes.core.refusal import Refusal

MOST_ON_WINDOWS = 450
"""The most connections on Windows, whose event loop dies past 512 sockets. Notices need some."""
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nRetry-After: 5\r\n"
    b"Connection: close\r\n\r\nThis server has too many connections. Try again in a moment.\n"
)


class _BoundedListener(socket.socket):
    """A listener that turns away a connection too many, before the event loop learns of it."""

    _accepted: ClassVar[list[socket.socket]] = []
    """The connections of every listener, since they share one loop."""

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._accepted[:] = [other for other in self._accepted if other.fileno() != -1]
        if len(self._accepted) >= MOST_ON_WINDOWS:
            with connection, suppress(OSError):
                connection.send(_FULL)
            raise ConnectionAbortedError
        self._accepted.append(connection)
        return connection, address


def listen(host: str, port: int, platform: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            detail = (
                f"Port {port} is in use. Is Stakes running already? Choose another with --port."
            )
        else:
            detail = f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}."
        raise Refusal("cannot_listen", detail) from error
    # Accepted sockets inherit this. Without it a small answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return _BoundedListener(fileno=listener.detach()) if platform == "win32" else listener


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
        # A player's next move then needs no new connection. Windows has too few to keep.
        timeout_keep_alive=5 if platform == "win32" else 75,
        timeout_graceful_shutdown=5,
        server_header=False,
    )


class SideDoor(uvicorn.Server):
    """Serves the running app on more sockets, until it is closed with all who came in by it."""

    def __init__(self, app: ASGIApp, listeners: list[socket.socket], platform: str) -> None:
        super().__init__(uvicorn_config(app, platform))
        self.config.lifespan = "off"
        self._serving = asyncio.create_task(self.serve(listeners))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they are the main server's

    async def close(self) -> None:
        while not (self.started or self._serving.done()):  # or it would skip its shutdown
            await asyncio.sleep(0)
        self.should_exit = True
        await self._serving
