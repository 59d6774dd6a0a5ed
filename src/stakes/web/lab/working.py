"""Hands a request's work to the lab's worker."""

import asyncio
from collections.abc import Callable
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from stakes.web.requests import json_response
from stakes.web.site import site_of

_POLL_SECONDS = 0.1


async def run(request: Request, work: Callable[[Any], object], question: object) -> Response:
    """Return the worker's answer. The work stops if whoever asked goes away."""
    answer = asyncio.ensure_future(site_of(request).worker.run(work, question))
    while not answer.done():
        await asyncio.wait([answer], timeout=_POLL_SECONDS)
        if await request.is_disconnected():
            answer.cancel()
            raise ClientDisconnect
    return json_response(answer.result())
