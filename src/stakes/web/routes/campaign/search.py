"""Reading away from the table: a search, or the story around a linked entry."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from stakes.core.data import NAME_LETTERS
from stakes.core.seats import Seat
from stakes.store.tables import NoSuchTable
from stakes.table.story import passages, searching
from stakes.web.access import seated
from stakes.web.limits import DOWNLOADS
from stakes.web.live.story import RECENT
from stakes.web.templating import page

router = APIRouter(prefix="/t/{table}", include_in_schema=False)
_CONTEXT_ENTRIES = 30


@router.get("/entry/{link}")
async def entry(request: Request, table: str, link: str) -> Response:
    room, token = await seated(request, table)
    seat = room.seat_of(token)
    position = passages.linked(room.table.log, seat, link)
    if position is None:
        raise NoSuchTable("This table has no such entry for you to read.")
    recent = position > len(room.table.log.seen_by(seat)) - RECENT
    where = (
        f"?as={seat.id}"
        if recent
        else f"/read?as={seat.id}&after={max(0, position - _CONTEXT_ENTRIES)}"
    )
    return RedirectResponse(f"/t/{table}{where}#at-{position}", 303)


@router.get("/read")
async def read(request: Request, table: str, after: Annotated[int, Query(ge=0)] = 0) -> Response:
    room, token = await seated(request, table)

    def render(seat: Seat) -> Response:
        nearby = passages.passages(room.table.log, seat, after, 2 * _CONTEXT_ENTRIES)
        earlier = {"after": max(0, after - 2 * _CONTEXT_ENTRIES)} if after else None
        has_later = after + 2 * _CONTEXT_ENTRIES < len(room.table.log.seen_by(seat))
        links = {
            "earlier": earlier,
            "later": {"after": after + 2 * _CONTEXT_ENTRIES} if has_later else None,
        }
        return page("search.html", room=room, seat=seat, q=None, passages=nearby, **links)

    return await room.read_in_thread(token, render)


@router.get("/search")
async def search(
    request: Request,
    table: str,
    q: Annotated[str, Query(max_length=NAME_LETTERS)] = "",
    before: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    room, token = await seated(request, table, DOWNLOADS)

    def render(seat: Seat) -> Response:
        matches, resume_at = searching.in_the_story(room.table.log, seat, q, before)
        links = {"earlier": {"q": q, "before": resume_at} if resume_at else None, "later": None}
        beside = searching.beside_the_story(room.table.log, seat, q)._asdict()
        return page("search.html", room=room, seat=seat, q=q, passages=matches, **links, **beside)

    return await room.read_in_thread(token, render)
