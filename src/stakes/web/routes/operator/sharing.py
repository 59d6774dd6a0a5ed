"""The operator's say over who can reach this server, and over whether it runs at all."""

import asyncio
import signal

from fastapi import APIRouter, Request, Response
from starlette.background import BackgroundTask

from stakes.core.data import Data
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal
from stakes.web.access import require_operator
from stakes.web.hosting.sharing import Where
from stakes.web.requests import json_of, json_response
from stakes.web.site import site_of
from stakes.web.templating import fragment

router = APIRouter(prefix="/operator", include_in_schema=False)


class Choice(Data):
    where: Where


@router.post("/sharing")
async def choose_sharing(request: Request) -> Response:
    require_operator(request)
    where = read(Choice, await json_of(request)).where
    await asyncio.shield(site_of(request).sharing.choose(where, request.scope["gate"]))
    return json_response({})


@router.get("/sharing")
async def show_sharing(request: Request) -> Response:
    require_operator(request)
    return json_response(fragment("sharing/choice.html", sharing=site_of(request).sharing))


@router.post("/quit")
async def quit_stakes(request: Request) -> Response:
    require_operator(request)
    if not site_of(request).has_quit:
        raise Refusal("no_quit", "Stop this server where it was started.")
    response = json_response({})
    response.background = BackgroundTask(signal.raise_signal, signal.SIGTERM)
    return response
