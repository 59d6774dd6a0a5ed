"""The JSON API."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from stakes.core.data import NAME_LETTERS, TEXT_LETTERS, Data, Name
from stakes.core.forms.prompts import Preview
from stakes.core.forms.validation import read
from stakes.core.refusal import Malformed
from stakes.core.seats import Seat
from stakes.service.room import Room
from stakes.table.story import passages, searching
from stakes.table.table import Joining, Opening
from stakes.table.view import View
from stakes.web import limits
from stakes.web.access import require_opening, require_own_page, room_of_gm, seated
from stakes.web.openapi import MOVES, route_schema
from stakes.web.requests import MOVE_BYTES, body_of, decoded, json_of, json_response
from stakes.web.site import site_of

router = APIRouter(prefix="/api/tables")
LOG_PAGE_ENTRIES = 500


class Invited(Joining):
    invite: Name


class Seated(Data):
    token: str


class Opened(Seated):
    table: str
    invite: str


class Returning(Seated):
    code: str


class Invitations(Data):
    invite: str
    spectators: str | None


class SignedOut(Data):
    signed_out: int


class Deleted(Data):
    deleted: str


class Found(Data):
    entries: list[Any]
    before: int | None
    """The position to search on from, if there is more to search."""
    pages: list[str]
    prepared: list[str]
    sheets: list[str]


class LogPage(Data):
    entries: list[Any]
    next: int
    """The `after` for the next page. A page with no entries is the last, for now."""


@router.post("", **route_schema(Opening, Opened, 201, seated=False))
async def open_table(request: Request) -> Response:
    """Open a table, and take its GM's seat. A server that others can reach wants its key."""
    host = require_opening(request)
    room, token = await site_of(request).rooms.open(read(Opening, await json_of(request)), host)
    return json_response(Opened(token, room.id, room.invite()), 201)


@router.post("/{table}/seats", **route_schema(Invited, Seated, 201, seated=False))
async def join_table(request: Request, table: str) -> Response:
    """Take a seat."""
    room, joining = await read_invited(request, table)
    return json_response(Seated(await room.join(joining.name, joining.invite)), 201)


@router.post("/{table}/returns", **route_schema(Invited, Returning, 202, seated=False))
async def ask_to_return(request: Request, table: str) -> Response:
    """Ask for the seat of this name. The token works once the GM has let in the code."""
    room, joining = await read_invited(request, table)
    return json_response(Returning(*await room.ask_to_return(joining.name, joining.invite)), 202)


@router.delete("/{table}/other-devices", **route_schema(None, SignedOut))
async def sign_out_others(request: Request, table: str) -> Response:
    """Revoke every other token of this seat, and any private link to it."""
    room, token = await seated(request, table, limits.MOVES)
    return json_response(SignedOut(await room.sign_out_others(token)))


async def read_invited(request: Request, table: str) -> tuple[Room, Invited]:
    require_own_page(request)
    room = await site_of(request).rooms.get(table)
    joining = read(Invited, await json_of(request))
    room.invited(joining.invite)  # before the allowance, so that a stranger cannot use that up
    site_of(request).limits.spend(limits.ARRIVALS, table)
    return room, joining


@router.get("/{table}/invitations", **route_schema(None, Invitations))
async def invitations(request: Request, table: str) -> Response:
    """For the GM: the `invite` for players, and the one for spectators if they are admitted."""
    room = await room_of_gm(request, table)
    watching = room.table.log.knowledge.public.arrangements.watchers.open
    return json_response(Invitations(room.invite(), room.invite("watchers") if watching else None))


@router.delete("/{table}", **route_schema(None, Deleted))
async def delete_table(request: Request, table: str) -> Response:
    """The GM deletes the table and all of its story, for good. So can a learner, at practice."""
    await site_of(request).rooms.delete(*await seated(request, table))
    return json_response(Deleted(table))


@router.get("/{table}", **route_schema(None, View))
async def view_table(request: Request, table: str) -> Response:
    """The table as this seat may see it. The WebSocket at `live` sends the same as it changes."""
    room, token = await seated(request, table)
    return json_response(await room.view(room.seat_of(token).id))


@router.post("/{table}/moves", **route_schema(MOVES, View, headers=("Idempotency-Key", "Prefer")))
async def make_move(request: Request, table: str) -> Response:
    """Make a move. The answer comes once it is on disk. `Prefer: return=minimal` empties it."""
    room, token = await seated(request, table, limits.MOVES)
    seat = room.seat_of(token).id
    if len(key := request.headers.get("idempotency-key", "")) > NAME_LETTERS:
        raise Malformed(f"An Idempotency-Key can have at most {NAME_LETTERS} letters.")
    body = await body_of(request, MOVE_BYTES, "A move")
    # A long move counts as several, so that no seat can fill the disk quickly.
    site_of(request).limits.spend(limits.MOVES, (table, seat), len(body) // TEXT_LETTERS)
    await room.move(token, decoded(body), key, large=len(body) > 2 * TEXT_LETTERS)
    minimal = request.headers.get("prefer") == "return=minimal"
    return json_response({} if minimal else await room.view(seat))


@router.post("/{table}/preview", **route_schema(MOVES, Preview))
async def preview_move(request: Request, table: str) -> Response:
    """What would come of a move, or why it would be refused. Nothing changes."""
    room, token = await seated(request, table)
    body = await json_of(request)
    return json_response(
        await room.read_in_thread(token, lambda seat: room.table.preview(seat.id, body))
    )


@router.get("/{table}/log", **route_schema(None, LogPage))
async def read_log(
    request: Request, table: str, after: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """The entries that this seat may see, oldest first."""
    room, token = await seated(request, table)
    log = room.table.log
    entries = await room.read_in_thread(
        token, lambda seat: passages.passages(log, seat, after, LOG_PAGE_ENTRIES)
    )
    return json_response(LogPage(list(entries), after + len(entries)))


@router.get("/{table}/search", **route_schema(None, Found))
async def search_log(
    request: Request,
    table: str,
    q: Annotated[str, Query(max_length=NAME_LETTERS)],
    before: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    """The entries that this seat may see and that hold every word, newest first.

    With them come the titles of such pages, prepared scenes and sheets.
    """
    room, token = await seated(request, table, limits.DOWNLOADS)

    def search(seat: Seat) -> Found:
        entries, resume_at = searching.in_the_story(room.table.log, seat, q, before)
        pages, *titles = searching.beside_the_story(room.table.log, seat, q)
        return Found(list(entries), resume_at or None, [page.title for page in pages], *titles)

    return json_response(await room.read_in_thread(token, search))
