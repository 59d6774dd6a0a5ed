"""Web Push: a message encrypted for one browser, and signed as this server's."""

import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from stakes.core.refusal import Forbidden, Malformed, Refusal
from stakes.notices.sending import Message

MOST_BYTES = 3_993
"""What is left of the 4,096 that every service takes, after the encryption's own bytes."""
PREFIX = "push "
"""The start of a subscription's stored address. Its endpoint and two keys follow."""
_KEPT_SECONDS = 7 * 24 * 3600
"""How long a service holds a notice for a phone that is off."""
_TOKEN_SECONDS, _RENEW_SECONDS = 12 * 3600, 6 * 3600
"""Services refuse a token of more than a day, and Apple one that is renewed more than hourly."""
_ENDPOINT = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.notify\.windows\.com|(?:[a-z0-9-]+\.)?web\.push\.apple\.com)"
    r"/[A-Za-z0-9._~:/?&=%+-]+"
)


class Subscription(NamedTuple):
    endpoint: str
    p256dh: str
    auth: str

    @classmethod
    def stored_as(cls, address: str) -> "Subscription":
        return cls(*address.removeprefix(PREFIX).split(" "))

    @property
    def address(self) -> str:
        return PREFIX + " ".join(self)

    def check(self) -> None:
        """Refuse unless it is at a browser maker's service, and can be encrypted for."""
        if not _ENDPOINT.fullmatch(self.endpoint):
            services = "Google, Mozilla, Microsoft and Apple"
            raise Forbidden(f"This server sends only to the push services of {services}.", "target")
        try:
            self.encrypted(b"trial")
        except ValueError as error:
            raise Malformed("The browser gave keys that cannot be used.") from error

    def encrypted(self, content: bytes) -> bytes:
        import http_ece
        from cryptography.hazmat.primitives.asymmetric import ec

        keys = {"dh": _decoded(self.p256dh), "auth_secret": _decoded(self.auth)}
        return bytes(
            http_ece.encrypt(content, private_key=ec.generate_private_key(ec.SECP256R1()), **keys)
        )


class Pusher:
    def __init__(self, key_file: Path) -> None:
        self._key_file = key_file
        self._tokens: dict[str, tuple[float, str]] = {}
        """When each service's token was signed, and the token."""

    @property
    def public_key(self) -> str:
        from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

        point = self._signer.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return urlsafe_b64encode(point).decode().rstrip("=")

    def message(self, address: str, title: str, lines: list[str], link: str) -> Message:
        """Return the message for a subscription. If it is too long, the earliest lines go."""
        subscription, page = Subscription.stored_as(address), urlsplit(link)
        notice = {"title": title, "body": "\n".join(lines), "path": page.path}
        if len(content := msgspec.json.encode(notice)) > MOST_BYTES:
            return self.message(address, title, lines[1:] or ["Your move."], link)
        headers = {
            "Authorization": self._token(urlsplit(subscription.endpoint).netloc, page.hostname),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(_KEPT_SECONDS),
            "Urgency": "high",
        }
        return Message(subscription.endpoint, headers, subscription.encrypted(content))

    def _token(self, service: str, our_name: str | None) -> str:
        signed_at, token = self._tokens.get(service, (0, ""))
        if not 0 <= (now := time.time()) - signed_at < _RENEW_SECONDS:
            expires = int(now) + _TOKEN_SECONDS
            claims = {"aud": f"https://{service}", "sub": f"https://{our_name}", "exp": expires}
            token = self._signer.sign(claims)["Authorization"]
            self._tokens[service] = now, token
        return token

    @cached_property
    def _signer(self) -> Any:
        from py_vapid import Vapid

        try:
            self._key_file.touch(0o600)
            if pem := self._key_file.read_bytes():
                return Vapid.from_pem(pem)
            signer = Vapid()
            signer.generate_keys()
            self._key_file.write_bytes(signer.private_pem())
        except (OSError, ValueError) as error:
            detail = f"The server cannot use its {self._key_file.name}. Its operator can delete it."
            raise Refusal("no_key", detail) from error
        return signer


def _decoded(key: str) -> bytes:
    return urlsafe_b64decode(f"{key}==")
