"""A campaign in brief: the recaps and the contents."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from stakes.core.data import Data
from stakes.core.display import Line
from stakes.core.seats import Seat
from stakes.table.story import recap
from stakes.web.access import seated
from stakes.web.limits import DOWNLOADS, RECAPS
from stakes.web.openapi import route_schema
from stakes.web.requests import json_response
from stakes.web.templating import fragment, page

router = APIRouter()
Session = Annotated[int, Query(ge=1)]


class Recap(Data):
    lines: list[Line]


class Contents(Data):
    headings: list[recap.Heading]


@router.get("/api/tables/{table}/recap", **route_schema(None, Recap))
async def read_recap(request: Request, table: str, session: Session) -> Response:
    """A game session in brief, from what this seat saw."""
    room, token = await seated(request, table, RECAPS)
    lines = await room.read_in_thread(
        token, lambda seat: recap.recap(room.table.log, seat, session)
    )
    return json_response(Recap(lines))


@router.get("/api/tables/{table}/contents", **route_schema(None, Contents))
async def read_contents(request: Request, table: str) -> Response:
    """The heading of each game session and scene."""
    room, token = await seated(request, table, DOWNLOADS)
    headings = await room.read_in_thread(token, lambda seat: recap.contents(room.table.log, seat))
    return json_response(Contents(headings))


@router.get("/t/{table}/recap", include_in_schema=False)
async def draw_recap(request: Request, table: str, session: Session) -> Response:
    room, token = await seated(request, table, RECAPS)

    def render(seat: Seat) -> str:
        return fragment("campaign/recap.html", lines=recap.recap(room.table.log, seat, session))

    return json_response(await room.read_in_thread(token, render))


@router.get("/t/{table}/contents", include_in_schema=False)
async def contents_page(request: Request, table: str) -> Response:
    room, token = await seated(request, table, DOWNLOADS)

    def render(seat: Seat) -> Response:
        headings = recap.contents(room.table.log, seat)
        return page("campaign/contents.html", room=room, seat=seat, headings=headings)

    return await room.read_in_thread(token, render)
