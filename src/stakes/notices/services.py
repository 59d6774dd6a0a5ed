"""The addresses that notices may go to.

Nothing is sent to what a user typed. It goes to a URL that is built here, from the parts of an
address that matches one of these exactly.
"""

import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from stakes.core.refusal import Forbidden, Malformed
from stakes.core.text.words import listed, quoted
from stakes.notices import push
from stakes.notices.mail import account, mailbox
from stakes.notices.sending import Letter, Message
from stakes.rates import Rate

USUAL = "push,discord,slack,ntfy"
_TOPIC = r"/([\w-]{1,64})/?"
_SERVER = re.compile(r"https?://[a-z0-9.-]+(:[0-9]{1,5})?/?")
_MAILBOX = r"(?:mailto:)?([^/]*@[^/]*)"
_DISCORD = (
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v[0-9]{1,2})?/webhooks"
    r"/([0-9]{1,30})/([\w-]+)/?(?:[?&](?:wait=(?:true|false)|thread_id=([0-9]{1,30}))){0,2}"
)
_MARKDOWN = re.compile(r"(https?://\S+)|[\\*_~`|]|^[#-]|(?<=^\d)\.", re.MULTILINE)


class Service(NamedTuple):
    name: str
    example: str
    pattern: str
    url: Callable[..., str]
    """A function from the groups of the pattern to the URL."""
    webhook: Callable[[str, str, str], dict[str, Any]] | None = None
    """A function from the address's last part, the title and the text to the JSON to post."""
    fits: Callable[[str], bool] = lambda text: len(text) <= 2_000
    gap_seconds: int = 5
    """Seconds between messages to one target. What happens meanwhile shares the next."""
    rate: Rate | None = None
    """The service's limit on messages from one server, whichever targets they are for."""
    user_agent: str = "Stakes/{version}"


def _ntfy(server: str, pattern: str) -> Service:
    return Service(
        "ntfy",
        f"{server}/your-topic",
        pattern + _TOPIC,
        lambda _: f"{server}/",
        lambda topic, title, text: {"topic": topic, "title": title, "message": text},
        lambda text: len(text.encode()) < 4_096,  # more would arrive as an attachment
    )


def _discord_url(hook: str, token: str, thread: str) -> str:
    in_thread = f"&thread_id={thread}" if thread else ""
    return f"https://discord.com/api/webhooks/{hook}/{token}?wait=true{in_thread}"


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(lambda mark: mark[1] or f"\\{mark[0]}", text)


_KNOWN = {
    "discord": Service(
        "Discord",
        "a Discord webhook’s URL",
        _DISCORD,
        _discord_url,
        lambda _, title, text: {
            "content": _escaped(f"{title}\n{text}"),
            "allowed_mentions": {"parse": []},
        },
        lambda text: len(_escaped(text).encode("utf-16-le")) // 2 <= 2_000,
        user_agent="DiscordBot ({url}, {version})",
    ),
    "slack": Service(
        "Slack",
        "a Slack webhook’s URL",
        r"https://hooks\.slack\.com/services/([a-z0-9]+)/([a-z0-9]+)/([a-z0-9]+)/?",
        "https://hooks.slack.com/services/{}/{}/{}".format,
        lambda _, title, text: {"text": f"{title}\n{text}".replace("&", "&amp;"), "mrkdwn": False},
    ),
    # ntfy.sh takes 250 messages a day from a server: here, a burst of 100 and 150 more in 24 hours.
    "ntfy": _ntfy("https://ntfy.sh", r"(?:https://)?ntfy\.sh")._replace(
        gap_seconds=300, rate=Rate("messages to ntfy.sh", 100, 150 / 86_400)
    ),
}
_MAIL = Service("e-mail", "an e-mail address", _MAILBOX, mailbox)


class Services:
    def __init__(
        self, allowed: str = USUAL, mail: str | None = None, push_key: Path | None = None
    ) -> None:
        names = [name.strip().lower() for name in allowed.split(",")]
        self.pusher = push.Pusher(push_key) if push_key and "push" in names else None
        self._allowed = [_service(name) for name in names if name not in ("", "none", "push")]
        self._account = account(mail) if mail else None
        if mail:
            self._allowed.append(_MAIL)

    @property
    def examples(self) -> str:
        return listed((service.example for service in self._allowed), "or")

    def message(self, address: str, title: str, lines: list[str], link: str) -> Message | Letter:
        """Return the message for an address.

        If it is too long, the earliest lines go, and then the end of the last.
        """
        if self.pusher and address.startswith(push.PREFIX):
            return self.pusher.message(address, title, lines, link)
        service, parts = self.resolve(address)
        while lines and not service.fits("\n".join([title, *lines, link])):
            lines = lines[1:] or [f"{line[:-20]}…" for line in lines if line[20:]]
        text = "\n".join([*lines, link])
        if service.webhook is None:
            assert self._account
            return Letter(self._account, service.url(*parts), title, text)
        agent = service.user_agent.format(url=link.partition("/t/")[0], version=version("stakes"))
        headers = {"User-Agent": agent, "Content-Type": "application/json"}
        body = msgspec.json.encode(service.webhook(parts[-1], title, text))
        return Message(service.url(*map(quote, parts)), headers, body)

    def gap_seconds(self, address: str) -> int:
        return 5 if address.startswith(push.PREFIX) else self.resolve(address)[0].gap_seconds

    def resolve(self, address: str) -> tuple[Service, tuple[str, ...]]:
        """Return an address's service and its parts. A refusal never repeats the address."""
        for service in self._allowed:
            if match := re.fullmatch(service.pattern, address, re.ASCII | re.IGNORECASE):
                service.url(*match.groups(""))  # checks an e-mail address
                return service, match.groups("")
        where = f"only to {self.examples}" if self._allowed else "nowhere"
        raise Forbidden(f"This server sends notices {where}.", "target")


def _service(name: str) -> Service:
    if name in _KNOWN:
        return _KNOWN[name]
    if _SERVER.fullmatch(name):
        return _ntfy(name.rstrip("/"), re.escape(name.rstrip("/")))
    choices = listed(["push", *_KNOWN, "none", "the URL of an ntfy server of your own"], "or")
    raise Malformed(f"--notices cannot send to {quoted(name)}. It takes {choices}.")
