"""Pictures in, and out again to those who may see them."""

import asyncio
import threading

from fastapi import APIRouter, Request, Response

from stakes.core.data import Data
from stakes.core.text.names import tidy
from stakes.core.text.words import quoted
from stakes.files import pictures
from stakes.store import pictures as stored
from stakes.store.tables import NoSuchTable
from stakes.web.access import seated, seats_held
from stakes.web.limits import UPLOADS
from stakes.web.openapi import route_schema
from stakes.web.requests import body_of, json_response
from stakes.web.site import site_of

router = APIRouter(prefix="/api/tables/{table}/pictures")
_ONE_AT_A_TIME = threading.Lock()
"""The lock on shrinking, since a large picture takes 200 MB meanwhile."""


class Added(Data):
    picture: str


@router.post("", **route_schema(None, Added, 201))
async def add_picture(request: Request, table: str, filename: str = "") -> Response:
    """Keep the picture in the body. It is this seat's alone until a move names it."""
    room, token = await seated(request, table, UPLOADS)
    name = quoted(tidy(filename[:200])) if filename else "That picture"
    data = await body_of(request, pictures.FILE_BYTES, name)
    webp = await asyncio.to_thread(_prepare, data, name)
    picture = pictures.id_of(webp)
    await room.add_picture(token, picture, webp, name)
    return json_response(Added(picture), 201)


def _prepare(data: bytes, name: str) -> bytes:
    with _ONE_AT_A_TIME:
        return pictures.prepare(data, name)


@router.get("/{picture}", **route_schema(None, None))
async def see_picture(request: Request, table: str, picture: str) -> Response:
    """A picture that this seat may see, as WebP."""
    room, _ = await seated(request, table)
    seats = (room.table.seats[seat] for seat in seats_held(request, room))
    tag = f'"{picture}"'
    if any(picture in room.table.log.index.pictures_for(seat) for seat in seats):
        if request.headers.get("if-none-match") == tag:
            return Response(None, 304, {"ETag": tag})
        loading = stored.load(site_of(request).database, table, [picture])
        for _, data in await asyncio.to_thread(list, loading):
            return Response(data, 200, {"ETag": tag}, pictures.MEDIA_TYPE)
    raise NoSuchTable("This table has no such picture for you to see.")
