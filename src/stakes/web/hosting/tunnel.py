"""A quick tunnel through the cloudflared program, which the user installs."""

import logging
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from stakes.core.refusal import Refusal

logger = logging.getLogger("stakes")

# It names api.trycloudflare.com when it fails to get an address there.
_ADDRESS = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
_CONNECTED = "Registered tunnel connection"
_FORGOTTEN = "Unauthorized"
"""The mark of "Unauthorized: Tunnel not found", after which cloudflared never gets through."""
_DEAD = "The tunnel is down, so friends cannot connect. Start Stakes again for a new address."
_CONNECT_SECONDS = 90
"""The time to wait. Where QUIC is blocked, falling back to HTTP/2 takes most of a minute."""
_MISSING = (
    "--share needs the program cloudflared. Install it with “brew install cloudflared” on macOS or "
    "“winget install Cloudflare.cloudflared” on Windows; for Linux, see "
    "https://github.com/cloudflare/cloudflared/releases. It needs no account."
)


@contextmanager
def tunnel(local_url: str) -> Iterator["Tunnel"]:
    """Keep a tunnel open for as long as the block runs."""
    if (program := shutil.which("cloudflared")) is None:
        raise Refusal("no_tunnel", _MISSING)
    # With no --config it reads the user's own, whose rules would outrank --url.
    flags = ["--config", os.devnull, "--no-autoupdate", "--protocol", "auto", "--url", local_url]
    client = Tunnel([program, "tunnel", *flags])
    try:
        client.answered.wait(_CONNECT_SECONDS)
        if not client.connected:
            blocked = "could not connect. This network may block port 7844."
            trouble = blocked if client.address else "gave no address."
            last = client.last_words or "It said nothing."
            raise Refusal("no_tunnel", f"cloudflared {trouble} {last}")
        yield client
    finally:
        client.stop()


class Tunnel:
    def __init__(self, command: list[str]) -> None:
        self.address = self.last_words = self.trouble = ""
        self.answered = threading.Event()
        self.connected = self._stopping = False
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise Refusal("no_tunnel", f"Cannot start {command[0]}: {error.strerror}.") from error
        threading.Thread(target=self._listen, daemon=True).start()

    def stop(self) -> None:
        self._stopping = True
        self._process.terminate()
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:  # it would give open connections half a minute
            self._process.kill()
            self._process.wait()

    def _listen(self) -> None:
        """Read cloudflared's output to the end, or it would block on a full pipe.

        Its lines can hold links, so none is logged.
        """
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self.last_words = line.strip()[:300] or self.last_words
                if not self.address and (address := _ADDRESS.search(line)):
                    self.address = address[0]
                if self.address and _CONNECTED in line:
                    self.connected, self.trouble = True, ""
                    self.answered.set()
                elif _FORGOTTEN in line:  # a new tunnel is unknown for a moment too
                    self._note_death()
        self.answered.set()
        self._note_death()

    def _note_death(self) -> None:
        if self.connected and not (self._stopping or self.trouble):
            self.trouble = _DEAD
            logger.error(_DEAD)
