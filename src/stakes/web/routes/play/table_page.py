"""The table's page, and the routes that only it uses."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from stakes.web.access import is_operator, remember_tokens, seated, seats_held
from stakes.web.live.cards import Selection
from stakes.web.live.parts import OpenParts, open_parts_in
from stakes.web.live.screen import Screen, renderers_of
from stakes.web.requests import json_response
from stakes.web.routes.play.notices import why_no_push
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(prefix="/t/{table}", include_in_schema=False)


@router.get("")
async def table_page(request: Request, table: str) -> Response:
    room, token = await seated(request, table)
    seat = room.seat_of(token)
    mine = [room.table.seats[held] for held in seats_held(request, room)]
    others = sum(holder.seated for holder in room.tokens.others(token).values())
    others = 0 if room.is_newly_admitted(token) else others
    screen = Screen(room, seat.id, OpenParts(cast=Selection()))
    update = await screen.update() | await room.run_in_thread(screen.welcome)
    can_push = not (room.table.is_practice or why_no_push(site_of(request)))
    shown = {"mine": mine, "others": others, "update": update, "can_push": can_push}
    shown["may_share"] = seat.is_gm and is_operator(request) and site_of(request).sharing.choices
    return remember_tokens(page("table.html", 200, room=room, seat=seat, **shown), request, room)


@router.get("/update")
async def catch_up(request: Request, table: str, after: int = 0) -> Response:
    """Return an update, for a page whose socket is down or does not get through."""
    room, token = await seated(request, table)
    screen = Screen(room, room.seat_of(token).id, open_parts_in(request.query_params), after)
    return json_response(await screen.update())


@router.get("/earlier")
async def earlier(request: Request, table: str, before: Annotated[int, Query(ge=0)]) -> Response:
    room, token = await seated(request, table)
    _, story = renderers_of(room)
    return json_response(await room.read_in_thread(token, lambda seat: story.before(seat, before)))


@router.get("/landed")
async def landed(request: Request, table: str, key: str = "") -> Response:
    """Return whether the move with this key was made, for a page that never got its answer."""
    room, token = await seated(request, table)
    digest = await room.read_in_thread(token, lambda seat: room.table.log.digest_of(seat.id, key))
    return json_response(bool(key and digest))
