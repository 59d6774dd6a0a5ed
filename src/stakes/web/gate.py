"""The way in for every request.

Moves and sockets go straight to their routes. They are nearly all that a busy server does, and the
framework's layers would cost them more than the game does.
"""

import re
from functools import lru_cache, partial

from fastapi import FastAPI, Request, WebSocket
from starlette.types import Message, Receive, Scope, Send

from stakes.web import failures
from stakes.web.requests import json_response
from stakes.web.routes import api, sockets
from stakes.web.routes.openapi import Error
from stakes.web.site import Site

_POLICY = (
    b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
    b"frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"referrer-policy", b"strict-origin"),
    (b"x-content-type-options", b"nosniff"),
    # Browsers ask again each time, so an upgrade never mixes old scripts with new pages.
    (b"cache-control", b"private, no-cache"),
]
_MOVE = re.compile(r"/api/tables/([^/]+)/moves")
_SOCKET = re.compile(r"(/api/tables|/t)/([^/]+)/live")


class Gate:
    """Turns away requests for a name that is not ours, and adds our headers to every answer."""

    def __init__(self, app: FastAPI, site: Site) -> None:
        self._app, self._site = app, site
        self._answers_to = lru_cache(maxsize=64)(site.reach.answers_to)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["site"] = self._site
        host = dict(scope.get("headers", ())).get(b"host")
        ours = host is None or self._answers_to(host.decode("latin-1"))
        if scope["type"] == "websocket":
            socket = WebSocket(scope, receive, send)
            if ours and (found := _SOCKET.fullmatch(scope["path"])):
                await (sockets.updates if found[1] == "/t" else sockets.views)(socket, found[2])
            else:
                await socket.close(1008)
            return
        send = partial(_with_headers, send)
        if not ours:
            detail = "This server does not answer to that name. Start it with --public-url."
            await json_response(Error("unknown_host", detail), 403)(scope, receive, send)
        elif scope.get("method") == "POST" and (found := _MOVE.fullmatch(scope["path"])):
            await _move(Request(scope, receive), found[1], send)
        else:
            await self._app(scope, receive, send)


async def _move(request: Request, table: str, send: Send) -> None:
    try:
        response = await api.make_move(request, table)
    except Exception as error:
        await (await failures.answer(request, error))(request.scope, request.receive, send)
        if not isinstance(error, failures.EXPECTED):
            raise  # for the server to log
    else:
        await response(request.scope, request.receive, send)


async def _with_headers(send: Send, message: Message) -> None:
    if message["type"] == "http.response.start":
        message["headers"] = [*message.get("headers", ()), *_HEADERS]
    await send(message)
