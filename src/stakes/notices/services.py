"""The addresses that notices may go to.

Nothing is sent to what a user typed. It goes to a URL that is built here, from the parts of an
address that matches one of these exactly.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from stakes.core.refusal import Forbidden, Malformed
from stakes.core.text.words import listed, quoted
from stakes.notices.sending import Message

USUAL = "discord,slack,ntfy"
_TOPIC = r"/([\w-]{1,64})/?"
_SERVER = re.compile(r"https?://[a-z0-9.-]+(:[0-9]{1,5})?/?")
_MAILBOX = r"([\w.+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)+)"


class Service(NamedTuple):
    name: str
    example: str
    pattern: str
    url: str
    """With a place for each group of the pattern."""
    webhook: Callable[[str, str, str], dict[str, Any]] | None = None
    """Makes the JSON to post, from the address's last part, the title and the text."""


def _ntfy(server: str, pattern: str) -> Service:
    def published(topic: str, title: str, text: str) -> dict[str, Any]:
        return {"topic": topic, "title": title, "message": text}

    return Service("ntfy", f"{server}/your-topic", pattern + _TOPIC, f"{server}/", published)


_KNOWN = {
    "discord": Service(
        "Discord",
        "a Discord webhook’s URL",
        r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api/webhooks/([0-9]{1,30})/([\w-]+)/?",
        "https://discord.com/api/webhooks/{}/{}?wait=true",
        lambda _, title, text: {"content": f"{title}\n{text}", "allowed_mentions": {"parse": []}},
    ),
    "slack": Service(
        "Slack",
        "a Slack webhook’s URL",
        r"https://hooks\.slack\.com/services/([a-z0-9]+)/([a-z0-9]+)/([a-z0-9]+)/?",
        "https://hooks.slack.com/services/{}/{}/{}",
        lambda _, title, text: {"text": f"{title}\n{text}".replace("&", "&amp;"), "mrkdwn": False},
    ),
    "ntfy": _ntfy("https://ntfy.sh", r"(?:https://)?ntfy\.sh"),
}


class Services:
    def __init__(self, allowed: str = USUAL, mail: str | None = None) -> None:
        names = (name.strip().lower() for name in allowed.split(","))
        self._allowed = [_service(name) for name in names if name not in ("", "none")]
        if mail:
            if not re.match(r"mailtos?://", mail):
                raise Malformed(
                    "--mail must be an Apprise URL, such as mailtos://name:password@host."
                )
            sender = mail.replace("{", "{{").replace("}", "}}") + ("&" if "?" in mail else "?")
            self._allowed.append(
                Service("e-mail", "an e-mail address", _MAILBOX, sender + "format=text&to={}")
            )

    @property
    def examples(self) -> str:
        return listed((each.example for each in self._allowed), "or")

    def message(self, address: str, title: str, text: str) -> Message:
        service, parts = self.resolve(address)
        webhook = service.webhook(parts[-1], title, text) if service.webhook else None
        return Message(service.url.format(*map(quote, parts)), title, text, webhook)

    def resolve(self, address: str) -> tuple[Service, tuple[str, ...]]:
        """Its service and its parts. A refusal never repeats the address."""
        for service in self._allowed:
            if found := re.fullmatch(service.pattern, address, re.ASCII | re.IGNORECASE):
                return service, found.groups()
        can = f"only to {self.examples}" if self._allowed else "nowhere"
        raise Forbidden(f"This server sends notices {can}.", "target")


def _service(name: str) -> Service:
    if name in _KNOWN:
        return _KNOWN[name]
    if _SERVER.fullmatch(name):
        return _ntfy(name.rstrip("/"), re.escape(name.rstrip("/")))
    choices = listed([*_KNOWN, "none", "the URL of an ntfy server of your own"], "or")
    raise Malformed(f"--notices cannot send to {quoted(name)}. It takes {choices}.")
