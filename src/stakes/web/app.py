"""Puts the routes together, and turns refusals into answers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, lru_cache
from importlib.metadata import version
from math import ceil

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stakes.core.refusal import Busy, Forbidden, Malformed, Refusal, TooLarge, Unknown
from stakes.store.database import StoreError
from stakes.store.tables import NoSuchTable
from stakes.web.hosting.reach import Reach
from stakes.web.requests import json_response
from stakes.web.routes import (
    api,
    downloads,
    joining,
    lab,
    notices,
    openapi,
    operator,
    pages,
    search,
    sheets,
    sockets,
    table_page,
)
from stakes.web.routes.openapi import Error
from stakes.web.site import Site
from stakes.web.templating import page

_STATUSES = {
    Unknown: 401,
    Forbidden: 403,
    NoSuchTable: 404,
    TooLarge: 413,
    Malformed: 422,
    Busy: 429,
    StoreError: 503,
    Refusal: 409,
}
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


ROUTERS = [
    each.router
    for each in (
        api,
        sockets,
        sheets,
        downloads,
        notices,
        table_page,
        search,
        joining,
        pages,
        operator,
        lab,
    )
]


def create_app(site: Site) -> FastAPI:
    # The stock documentation pages load their scripts from another site.
    app = FastAPI(
        title="Stakes", version=version("stakes"), docs_url=None, redoc_url=None, lifespan=_running
    )
    app.state.site = site
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[("stakes.web", "static")]))
    app.add_api_route("/healthz", _healthy, summary="Answers while the server is up")
    for kind in (Refusal, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(_Gate, reach=site.reach)
    app.openapi = cache(lambda: openapi.document(app))  # type: ignore[method-assign]
    return app


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    chores = [site.rooms.keep(), site.courier.run(site.rooms.gave_up)]
    tasks = [asyncio.create_task(each) for each in chores]
    yield
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def _healthy() -> Response:
    return json_response({"ok": True})


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
            answer = Error(error.code, error.detail)
        case RequestValidationError():
            faults = (f"“{each['loc'][-1]}”: {each['msg']}." for each in error.errors())
            status, answer = 422, Error("malformed", " ".join(faults))
        case HTTPException(status_code=404):
            status, answer = 404, Error("not_found", "There is nothing at this address.")
        case HTTPException():
            status, answer = error.status_code, Error("http", f"{error.detail}.")
        case ClientDisconnect():
            status, answer = 400, Error("cut_short", "The request was cut short.")
        case _:
            detail = "The game or the server has a fault. The server’s log says more."
            status, answer = 500, Error("fault", detail)
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith(
        "/api/"
    ):
        return page("refused.html", status, detail=answer.detail, code=answer.code)
    response = json_response(answer, status)
    response.headers.update(getattr(error, "headers", None) or {})
    if isinstance(error, Busy):
        response.headers["Retry-After"] = str(ceil(error.seconds))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


class _Gate:
    """Turns away requests for a name that is not ours, and adds our headers to every answer."""

    def __init__(self, app: ASGIApp, reach: Reach) -> None:
        self._app = app
        self._answers_to = lru_cache(maxsize=64)(reach.answers_to)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def adding(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        host = next((value for name, value in scope.get("headers", ()) if name == b"host"), None)
        if host is None or self._answers_to(host.decode("latin-1")):
            await self._app(scope, receive, adding)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            detail = "This server does not answer to that name. Start it with --public-url."
            await json_response(Error("unknown_host", detail), 403)(scope, receive, adding)
