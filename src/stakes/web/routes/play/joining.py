"""A browser's ways into a seat: an invitation, asking for an old seat back, or a private link."""

from itertools import chain, count

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from stakes.core.data import Data, Name
from stakes.core.forms import prompts
from stakes.core.forms.prompts import Prompt
from stakes.core.forms.validation import read
from stakes.core.refusal import Forbidden
from stakes.core.seats import Seat
from stakes.service.room import Room
from stakes.table.moves.seating.invitations import Guests, namesake
from stakes.table.moves.seating.returning import character_called
from stakes.web.access import (
    is_operator,
    remember_tokens,
    require_own_page,
    room_of_gm,
    seated,
    seats_held,
    tokens_held,
)
from stakes.web.limits import MOVES
from stakes.web.requests import json_of, json_response
from stakes.web.routes.play.api import read_invited
from stakes.web.site import site_of
from stakes.web.templating import fragment, page, part

router = APIRouter(include_in_schema=False)

_NAME = prompts.line(
    "name", "What should the others call you?", hint="Been here before? Give the name you had."
)


class Link(Data):
    secret: Name


def go_to_table(request: Request, room: Room, token: str) -> Response:
    holder = room.tokens.holder(token)
    assert holder
    go = _arrival_url(room, holder.seat) if holder.seated else f"/t/{room.id}/door/{holder.seat}"
    return remember_tokens(json_response({"go": go}, 201), request, room, token)


def _arrival_url(room: Room, seat: int) -> str:
    """Return the address at which the page offers to sign out the seat's other devices."""
    return f"/t/{room.id}?as={seat}#arrived"


@router.get("/join/{table}/{invite}")
async def invitation(request: Request, table: str, invite: str) -> Response:
    room = await site_of(request).rooms.get(table)
    watching = room.invited(invite) == "watchers"
    prompt = Prompt("", "Watch" if watching else "Take a seat", "now", (_NAME,), {"invite": invite})
    mine = [room.table.seats[seat] for seat in seats_held(request, room)]
    names = chain(["The TV"], (f"TV {number}" for number in count(2)))
    tv = next(name for name in names if not namesake(room.table.log.knowledge.public, name))
    return page("join.html", room=room, prompt=prompt, mine=mine, tv=watching and tv)


@router.post("/t/{table}/seats")
async def join_table(request: Request, table: str, new: bool = False) -> Response:
    room, joining = await read_invited(request, table)
    state = room.table.log.knowledge.public
    seat = namesake(state, joining.name)
    if not (seat or new) and (character := character_called(room.table.game, state, joining.name)):
        return json_response({"character": character[0], "seat": character[1].name})
    if seat is None:
        return go_to_table(request, room, await room.join(joining.name, joining.invite))
    mine = (token for token, holder in tokens_held(request, room).items() if holder.seat == seat.id)
    token = next(mine, None) or (await room.ask_to_return(joining.name, joining.invite))[0]
    return go_to_table(request, room, token)


@router.get("/t/{table}/door/{seat}")
async def wait_at_the_door(request: Request, table: str, seat: int) -> Response:
    room = await site_of(request).rooms.get(table)
    if seat in seats_held(request, room):
        return RedirectResponse(_arrival_url(room, seat), 303)
    code = next(
        (holder.code for holder in tokens_held(request, room).values() if holder.seat == seat), None
    )
    wanted = room.table.seats[seat] if code else None
    return page("door.html", 200 if code else 403, room=room, code=code, seat=wanted)


@router.get("/t/{table}/invitation")
async def show_invitation(request: Request, table: str) -> Response:
    room = await room_of_gm(request, table)
    sharing, arranged = site_of(request).sharing, room.table.log.knowledge.public.arrangements
    await sharing.follow_network(request.scope["gate"])
    invitation = fragment(
        "sharing/invitation.html",
        players=_invitation_url(request, room, "players"),
        watchers=arranged.watchers.open and _invitation_url(request, room, "watchers"),
        is_open=arranged.players.open,
        sharing=sharing,
        is_operator=is_operator(request),
    )
    return json_response(invitation)


@router.get("/t/{table}/shown-invitation")
async def invitation_for_the_tv(request: Request, table: str) -> Response:
    room, _ = await seated(request, table)
    if not room.table.log.knowledge.public.arrangements.invitation_shown:
        raise Forbidden("The GM is not showing the invitation.")
    return json_response(part("code", _invitation_url(request, room, "players"), "The invitation"))


def _invitation_url(request: Request, room: Room, guests: Guests) -> str:
    return f"{site_of(request).reach.url}/join/{room.id}/{room.invite(guests)}"


@router.post("/t/{table}/link")
async def make_link(request: Request, table: str) -> Response:
    room, token = await seated(request, table, MOVES)
    return private_link_response(request, room, *await room.private_link(token))


def private_link_response(request: Request, room: Room, seat: Seat, secret: str) -> Response:
    reach = site_of(request).reach
    return json_response(
        part("private_link", f"{reach.url}/t/{room.id}/sit#{secret}", seat.name, reach)
    )


@router.get("/t/{table}/sit")
async def link_page(request: Request, table: str, app: int | None = None) -> Response:
    """Show a button to tap, so that a chat's preview of the link does not use it up.

    A Home Screen app starts here every time, and goes straight on once it has its seat.
    """
    if app is not None and app in seats_held(request, await site_of(request).rooms.get(table)):
        return RedirectResponse(f"/t/{table}?as={app}#", 303)
    return page("sit.html", is_app=app is not None)


@router.post("/t/{table}/sit")
async def follow_link(request: Request, table: str) -> Response:
    require_own_page(request)
    room = await site_of(request).rooms.get(table)
    secret = read(Link, await json_of(request)).secret
    return go_to_table(request, room, await room.follow_link(secret))
