"""Puts the routes together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

from stakes.web import failures, openapi
from stakes.web.gate import Gate
from stakes.web.hosting import memory
from stakes.web.lab import asking, rulebooks, saving, versions
from stakes.web.requests import json_response
from stakes.web.routes import bundles, home, rules
from stakes.web.routes.campaign import downloads, notebook, pictures, recaps, search, sheets
from stakes.web.routes.operator import hosts, sharing, upkeep
from stakes.web.routes.play import api, installing, joining, notices, sockets, table_page
from stakes.web.site import Site

ROUTERS = [
    module.router
    for module in (
        bundles,
        api,
        sheets,
        notebook,
        recaps,
        pictures,
        downloads,
        notices,
        table_page,
        search,
        joining,
        home,
        rules,
        upkeep,
        sharing,
        installing,
        hosts,
        asking,
        saving,
        rulebooks,
        versions,
    )
]


_STATIC_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""The types of our static files. Python would ask Windows' registry, which may be wrong."""


def create_app(site: Site) -> Gate:
    # The stock documentation pages load their scripts from another site.
    app = FastAPI(
        title="Stakes",
        version=version("stakes"),
        docs_url=None,
        redoc_url=None,
        lifespan=lambda _: _lifespan(site, gate),
    )
    for router in ROUTERS:
        app.include_router(router)
    for ending, media in _STATIC_MEDIA_TYPES.items():
        mimetypes.add_type(media, ending)
    app.mount("/static", StaticFiles(packages=[("stakes.web", "static")]))
    app.add_api_route("/healthz", _healthy, summary="Answers while the server is up")
    for kind in (*failures.EXPECTED, Exception):
        app.add_exception_handler(kind, failures.answer)
    app.openapi = cache(lambda: openapi.document(app))  # type: ignore[method-assign]
    gate: Gate = Gate(app, site)
    return gate


@asynccontextmanager
async def _lifespan(site: Site, gate: Gate) -> AsyncIterator[None]:
    await site.sharing.resume(gate)
    chores = [
        site.rooms.keep(),
        sockets.drop_the_stuck(),
        memory.collect_the_old(),
        _deliver_notices(site),
        site.upkeep.checkpoint_when_quiet(),
        site.upkeep.back_up_regularly(),
    ]
    tasks = [asyncio.create_task(chore) for chore in chores]
    yield
    await site.sharing.close()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def _deliver_notices(site: Site) -> None:
    if tunnel := site.sharing.tunnel:  # a notice's link needs its address
        await asyncio.to_thread(tunnel.answered.wait)
    await site.courier.run(site.rooms.gave_up)


async def _healthy() -> Response:
    return json_response({"ok": True})
