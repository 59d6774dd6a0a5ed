"""Setting up notices. An address is a credential, so it is never sent back to anyone."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from msgspec import Meta

from stakes.core.data import Data
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.service.room import Room
from stakes.store.outbox import WHOLE_TABLE
from stakes.web import limits
from stakes.web.access import seated
from stakes.web.requests import json_of, json_response
from stakes.web.routes.openapi import route_schema
from stakes.web.site import site_of

router = APIRouter(prefix="/api/tables/{table}/notices")


class Whose(Data):
    scope: Literal["seat", "table"] = "seat"


class Addressed(Whose):
    address: Annotated[str, Meta(max_length=500)] = ""
    """The address for notices, or empty for none."""


class Channel(Data):
    service: str
    trouble: str


class Notices(Data):
    accepts: str
    seat: Channel | None
    table: Channel | None
    """The whole table's channel, of which only the GM is told."""


@router.get("", **route_schema(None, Notices))
async def show(request: Request, table: str) -> Response:
    """Which service this seat's notices go to, and whether they have stopped."""
    return _notices_response(request, *await seated(request, table))


@router.put("", **route_schema(Addressed, Notices))
async def set_address(request: Request, table: str) -> Response:
    """Say where this seat's notices go, or as the GM, the whole table's."""
    room, token = await seated(request, table, limits.MOVES)
    setting = read(Addressed, await json_of(request))
    if setting.address:
        site_of(request).courier.services.resolve(setting.address)
    await room.send_notices_to(token, setting.scope == "table", setting.address)
    return _notices_response(request, room, token)


@router.post("/trial", **route_schema(Whose, Notices))
async def trial(request: Request, table: str) -> Response:
    """Send one now. If it gets through, a target that was given up on is used again."""
    room, token = await seated(request, table, limits.TRIALS)
    whole_table = read(Whose, await json_of(request)).scope == "table"
    owner = room.notices_of(token, whole_table)
    if (target := room.addresses.get(owner)) is None:
        raise Refusal("no_target", "Save an address for notices first.")
    if trouble := await site_of(request).courier.trial(target.address, room.id, room.table.name):
        raise Refusal("not_sent", f"The trial did not get through. {trouble}")
    if target.trouble and room.addresses.get(owner) == target:
        await room.send_notices_to(token, whole_table, target.address)
    return _notices_response(request, room, token)


def _notices_response(request: Request, room: Room, token: str) -> Response:
    services, seat = site_of(request).courier.services, room.seat_of(token)

    def channel(owner: SeatId) -> Channel | None:
        if (target := room.addresses.get(owner)) is None:
            return None
        with suppress(Refusal):
            return Channel(services.resolve(target.address)[0].name, target.trouble)
        return Channel("a service that is no longer allowed", target.trouble)

    whole_table = channel(WHOLE_TABLE) if seat.is_gm else None
    return json_response(Notices(services.examples, channel(seat.id), whole_table))
