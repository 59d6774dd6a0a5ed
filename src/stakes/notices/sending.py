"""Sends one message: to a webhook or as e-mail."""

import asyncio
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx

from stakes.core.data import Data
from stakes.notices import mail

_TIMEOUT_SECONDS = 20


class Message(Data):
    url: str
    title: str
    text: str
    webhook: dict[str, Any] | None
    """The JSON to post. With none, `url` is an e-mail address."""
    user_agent: str = "Stakes"
    account: mail.MailAccount | None = None


class Receipt(Data):
    sent: bool = False
    status: int | None = None
    retry_after: float | None = None
    final: bool = False
    """Whether trying again would get the same answer."""


async def send(message: Message) -> Receipt:
    if message.account:
        status = await mail.post(message.account, message.url, message.title, message.text)
        return Receipt(status == 250, status, final=(status or 0) >= 500)
    headers = {"User-Agent": message.user_agent}
    try:
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            _client().stream("POST", message.url, json=message.webhook, headers=headers) as answer,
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
