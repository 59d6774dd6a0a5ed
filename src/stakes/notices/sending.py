"""Sends one message: by a web request, or as e-mail."""

import asyncio
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from stakes.core.data import Data
from stakes.notices import mail

_TIMEOUT_SECONDS = 20


class Message(Data):
    """A request to post."""

    url: str
    headers: dict[str, str]
    body: bytes


class Letter(Data):
    account: mail.MailAccount
    to: str
    title: str
    text: str


class Receipt(Data):
    sent: bool = False
    status: int | None = None
    retry_after: float | None = None
    final: bool = False
    """Whether trying again would get the same answer."""


async def send(message: Message | Letter) -> Receipt:
    if isinstance(message, Letter):
        status = await mail.post(message.account, message.to, message.title, message.text)
        return Receipt(status == 250, status, final=(status or 0) >= 500)
    url, headers, body = message.url, message.headers, message.body
    try:
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            _client().stream("POST", url, content=body, headers=headers) as answer,
        ):
            wait = _seconds(answer.headers.get("Retry-After", ""))
            final = answer.is_client_error and answer.status_code not in (408, 429)
            return Receipt(answer.is_success, answer.status_code, wait, final)
    except (httpx.HTTPError, TimeoutError):
        return Receipt()


@cache
def _client() -> httpx.AsyncClient:
    return httpx.AsyncClient(timeout=_TIMEOUT_SECONDS)


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None
