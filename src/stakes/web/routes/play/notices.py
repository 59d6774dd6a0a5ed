"""Setting up notices. An address is a credential, so it is never sent back to anyone."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from msgspec import Meta

from stakes.core.data import Data
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.notices.push import Subscription
from stakes.service.room import Room
from stakes.store.outbox import WHOLE_TABLE
from stakes.web import limits
from stakes.web.access import seated
from stakes.web.openapi import route_schema
from stakes.web.requests import json_of, json_response
from stakes.web.site import Site, site_of

router = APIRouter(prefix="/api/tables/{table}/notices")


class Whose(Data):
    scope: Literal["seat", "table"] = "seat"


class Addressed(Whose):
    address: Annotated[str, Meta(max_length=500)] = ""
    """The address for notices, or empty for none."""


class Keys(Data):
    p256dh: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{87}=?\Z")]
    auth: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22}={0,2}\Z")]


class Subscribed(Data):
    endpoint: Annotated[str, Meta(max_length=2_000)]
    keys: Keys


class Push(Data):
    key: str
    """The server's public key to subscribe with, or empty if it cannot push."""
    why_not: str
    is_on: bool


class Channel(Data):
    service: str
    trouble: str


class Notices(Data):
    accepts: str
    seat: Channel | None
    table: Channel | None
    """The whole table's channel, of which only the GM is told."""
    push: Push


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
    await room.send_notices_to(token, setting.scope, setting.address)
    return _notices_response(request, room, token)


@router.post("/trial", **route_schema(Whose, Notices))
async def trial(request: Request, table: str) -> Response:
    """Send one now. If it gets through, a target that was given up on is used again."""
    room, token = await seated(request, table, limits.TRIALS)
    scope = read(Whose, await json_of(request)).scope
    owner = room.notices_of(token, scope)
    if (target := room.addresses.get(owner)) is None:
        raise Refusal("no_target", "Save an address for notices first.")
    if trouble := await site_of(request).courier.trial(target.address, room.id, room.table.name):
        raise Refusal("not_sent", f"The trial did not get through. {trouble}")
    if target.trouble and room.addresses.get(owner) == target:
        await room.send_notices_to(token, scope, target.address)
    return _notices_response(request, room, token)


@router.put("/push", include_in_schema=False)
async def subscribe(request: Request, table: str) -> Response:
    room, token = await seated(request, table, limits.MOVES)
    given = read(Subscribed, await json_of(request))
    if why_not := why_no_push(site_of(request)):
        raise Refusal("no_push", why_not)
    subscription = Subscription(given.endpoint, given.keys.p256dh, given.keys.auth)
    subscription.check()
    await room.send_notices_to(token, "device", subscription.address)
    return _notices_response(request, room, token)


@router.delete("/push", include_in_schema=False)
async def unsubscribe(request: Request, table: str) -> Response:
    room, token = await seated(request, table, limits.MOVES)
    await room.send_notices_to(token, "device", "")
    return _notices_response(request, room, token)


def why_no_push(site: Site) -> str:
    if site.courier.services.pusher is None:
        return "This server is set to send no push notices."
    if not site.reach.url.startswith("https:"):
        return "This table has no HTTPS address, which browsers need for push notices."
    if not site.reach.is_lasting:
        return "This table’s address is new each time, so a push notice would lead nowhere."
    return ""


def _notices_response(request: Request, room: Room, token: str) -> Response:
    services, seat = site_of(request).courier.services, room.seat_of(token)

    def channel(owner: SeatId) -> Channel | None:
        if (target := room.addresses.get(owner)) is None:
            return None
        with suppress(Refusal):
            return Channel(services.resolve(target.address)[0].name, target.trouble)
        return Channel("a service that is no longer allowed", target.trouble)

    whole_table = channel(WHOLE_TABLE) if seat.is_gm else None
    why_not = why_no_push(site_of(request))
    key = services.pusher.public_key if services.pusher and not why_not else ""
    push = Push(key, why_not, room.notices_of(token, "device") in room.addresses)
    return json_response(Notices(services.examples, channel(seat.id), whole_table, push))
