"""Sends one message: to a webhook with httpx, or as e-mail through Apprise."""

import asyncio
import logging
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx

from stakes.core.data import Data

_PATIENCE = 20


class Message(Data):
    url: str
    title: str
    text: str
    webhook: dict[str, Any] | None
    """The JSON to post. With none, `url` is Apprise's for an e-mail."""


class Receipt(Data):
    sent: bool = False
    status: int | None = None
    retry_after: float | None = None


async def send(message: Message) -> Receipt:
    if message.webhook is None:
        return Receipt(await asyncio.to_thread(_mail, message))
    try:
        async with (
            asyncio.timeout(_PATIENCE),
            _client().stream("POST", message.url, json=message.webhook) as answer,
        ):
            wait = _seconds(answer.headers.get("Retry-After", ""))
            return Receipt(answer.is_success, answer.status_code, wait)
    except (httpx.HTTPError, TimeoutError):
        return Receipt()


@cache
def _client() -> httpx.AsyncClient:
    return httpx.AsyncClient(timeout=_PATIENCE, headers={"User-Agent": "Stakes"})


def _mail(message: Message) -> bool:
    import apprise

    logging.getLogger("apprise").disabled = True  # its lines can hold an address
    mailer = apprise.Apprise(message.url, asset=apprise.AppriseAsset(app_id="Stakes"))
    return bool(mailer.notify(message.text, message.title))


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None
