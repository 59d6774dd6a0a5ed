"""The way in for every request."""

import re
from collections.abc import Awaitable
from functools import partial

from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from stakes.web.openapi import Error
from stakes.web.requests import json_response
from stakes.web.routes.play import busiest
from stakes.web.site import Site

_POLICY = (
    b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
    b"frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"referrer-policy", b"strict-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"private, no-cache"),
]
_COMPRESSED = re.compile(r"/(lab|rulebooks(/examples)?|rules/[^/]+|t/\w+(/earlier|/update)?)?")
"""The pages that are large and hold no token or key, which a compressed size could give away."""


class Gate:
    """Turns away requests for a name that is not ours, and adds our headers to every answer."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._compressing = GZipMiddleware(app, compresslevel=4)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["site"], scope["gate"] = self._site, self
        host = dict(scope.get("headers", ())).get(b"host")
        send = partial(_with_headers, send) if scope["type"] == "http" else send
        if host is None or self._site.reach.answers_to(host.decode("latin-1")):
            if await busiest.served(scope, receive, send):
                return
            is_compressed = scope.get("method") == "GET" and _COMPRESSED.fullmatch(scope["path"])
            await (self._compressing if is_compressed else self._app)(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            detail = "This server does not answer to that name. Start it with --public-url."
            await json_response(Error("unknown_host", detail), 403)(scope, receive, send)


def _with_headers(send: Send, message: Message) -> Awaitable[None]:
    if message["type"] == "http.response.start":
        message["headers"] = [*message.get("headers", ())]
        own = dict(message["headers"])
        message["headers"] += [header for header in _HEADERS if header[0] not in own]
    return send(message)
