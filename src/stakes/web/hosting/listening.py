"""The socket that the server listens on."""

import errno
import socket
from contextlib import suppress
from typing import Any

from stakes.core.refusal import Refusal

MOST_ON_WINDOWS = 450
"""The most connections on Windows, whose event loop dies past 512 sockets. Notices need some."""
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nRetry-After: 5\r\n"
    b"Connection: close\r\n\r\nThis server has too many connections. Try again in a moment.\n"
)


class _BoundedListener(socket.socket):
    """A listener that turns away a connection too many, before the event loop learns of it."""

    def __init__(self, fileno: int) -> None:
        super().__init__(fileno=fileno)
        self._accepted: list[socket.socket] = []

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._accepted = [other for other in self._accepted if other.fileno() != -1]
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
    return _BoundedListener(listener.detach()) if platform == "win32" else listener
