"""A way in from the internet, through another maker's program: cloudflared or Tailscale."""

import logging
import os
import re
import shutil
import subprocess
import threading
from typing import NamedTuple

from stakes.core.refusal import Refusal

logger = logging.getLogger("stakes")

CONNECT_SECONDS = 90
"""The time to wait. Where QUIC is blocked, cloudflared takes most of a minute to fall back."""
_DEAD = "The tunnel is down, so friends cannot connect."
_CONSENT = re.compile(r"https://login\.tailscale\.com/\S+")
"""Where Tailscale sends its user to allow Funnel. It waits until they have."""


class Program(NamedTuple):
    name: str
    arguments: tuple[str, ...]
    """What comes before the local URL."""
    address: re.Pattern[str]
    connected: str
    """The words with which it says that the address works."""
    lost: str | None
    """The words with which it says that the address has stopped working."""
    is_lasting: bool
    how_to_get: str
    download: str
    likely_block: str = ""


CLOUDFLARED = Program(
    "cloudflared",
    # With no --config it reads the user's own, whose rules would outrank --url.
    ("tunnel", "--config", os.devnull, "--no-autoupdate", "--protocol", "auto", "--url"),
    # It names api.trycloudflare.com when it fails to get an address there.
    re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com"),
    connected="Registered tunnel connection",
    lost="Unauthorized",
    is_lasting=False,
    how_to_get=(
        "That needs the program cloudflared, which is free and needs no account. Download its "
        "installer, or run “brew install cloudflared” on macOS or "
        "“winget install Cloudflare.cloudflared” on Windows."
    ),
    download="https://github.com/cloudflare/cloudflared/releases",
    likely_block="This network may block port 7844.",
)
TAILSCALE = Program(
    "tailscale",
    # Without --bg, the Funnel ends with the program, even if that is killed.
    ("funnel",),
    re.compile(r"https://[a-z0-9.-]+\.ts\.net"),
    connected="Press Ctrl+C to exit",
    lost=None,
    is_lasting=True,
    how_to_get="That needs Tailscale, which is free for personal use. Install it and sign in.",
    download="https://tailscale.com/download",
)


class Tunnel:
    """One run of a program. It is connecting until it has an `address` or `trouble`."""

    def __init__(self, program: Program, local_url: str) -> None:
        self.program = program
        self.address = self.trouble = self.consent_url = ""
        self.answered = threading.Event()
        """Set once it works, has failed, or waits for its user."""
        self._named = self._last_words = ""
        self._stopping = False
        if (file := shutil.which(program.name)) is None:
            raise Refusal("no_tunnel", f"{program.how_to_get} It is at {program.download}")
        try:
            self._process = subprocess.Popen(
                [file, *program.arguments, local_url],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                # Tailscale's macOS app would otherwise open its window.
                env=os.environ | {"TAILSCALE_BE_CLI": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise Refusal("no_tunnel", f"Cannot start {file}: {error.strerror}.") from error
        threading.Thread(target=self._listen, daemon=True).start()
        threading.Thread(target=self._give_up_in_time, daemon=True).start()

    def stop(self) -> None:
        self._stopping = True
        self._process.terminate()
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:  # cloudflared would give open connections half a minute
            self._process.kill()
            self._process.wait()

    def _listen(self) -> None:
        """Read the output to the end, or the program would block on a full pipe.

        Its lines can hold links, so none is logged.
        """
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self._hear(line.strip())
        self._note_failure()

    def _hear(self, line: str) -> None:
        if not self.address:
            self._last_words = " ".join([self._last_words, line]).strip()[-300:]
        if not self._named and (named := self.program.address.search(line)):
            self._named = named[0]
        if self._named and self.program.connected in line:
            self.address, self.trouble, self.consent_url = self._named, "", ""
            self.answered.set()
        elif self.address:  # a new tunnel is unknown for a moment too
            if self.program.lost and self.program.lost in line:
                self._note_failure()
        elif consent := _CONSENT.search(line):
            self.consent_url = consent[0]
            self.answered.set()

    def _give_up_in_time(self) -> None:
        if not self.answered.wait(CONNECT_SECONDS):
            self._process.kill()

    def _note_failure(self) -> None:
        if self.address and not (self._stopping or self.trouble):
            self.trouble = _DEAD
            logger.error(_DEAD)
        elif not self.address:
            blocked = f"could not connect. {self.program.likely_block}".strip()
            outcome = blocked if self._named else "gave no address."
            said = f"It said: {self._last_words}" if self._last_words else "It said nothing."
            self.trouble = f"{self.program.name} {outcome} {said}"
        self.answered.set()
