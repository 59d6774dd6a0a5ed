"""What carries a campaign: the notebook, the recaps and the contents."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from stakes.core.data import NAME_LETTERS, Data
from stakes.core.display import Line
from stakes.core.seats import Seat
from stakes.core.state import Prepared
from stakes.core.text.names import fold
from stakes.table.notebook.pages import Page
from stakes.table.story import recap
from stakes.web.access import seated
from stakes.web.limits import DOWNLOADS, RECAPS
from stakes.web.live.room import Room
from stakes.web.requests import json_response
from stakes.web.routes.openapi import described
from stakes.web.templating import fragment, page

router = APIRouter()
Words = Annotated[str, Query(max_length=NAME_LETTERS)]
Session = Annotated[int, Query(ge=1)]


class Notebook(Data):
    pages: list[Page]
    prepared: list[Prepared]


class Recap(Data):
    lines: list[Line]


class Contents(Data):
    headings: list[recap.Heading]


def _notebook(room: Room, seat: Seat, words: str) -> Notebook:
    log = room.table.log
    queue = log.knowledge.of(seat.id).arrangements.prepared
    return Notebook(log.index.notebook.read_by(seat, words), [*queue.values()])


@router.get("/api/tables/{table}/notebook", **described(None, Notebook))
async def read_notebook(request: Request, table: str, q: Words = "") -> Response:
    """The pages that this seat may read and that hold every word, and the GM's prepared scenes."""
    room, token = await seated(request, table, DOWNLOADS)
    return await room.in_thread(token, lambda seat: json_response(_notebook(room, seat, q)))


@router.get("/api/tables/{table}/recap", **described(None, Recap))
async def read_recap(request: Request, table: str, session: Session) -> Response:
    """A game session in brief, from what this seat saw."""
    room, token = await seated(request, table, RECAPS)
    lines = await room.in_thread(token, lambda seat: recap.recap(room.table.log, seat, session))
    return json_response(Recap(lines))


@router.get("/api/tables/{table}/contents", **described(None, Contents))
async def read_contents(request: Request, table: str) -> Response:
    """The heading of each game session and scene."""
    room, token = await seated(request, table, DOWNLOADS)
    headings = await room.in_thread(token, lambda seat: recap.contents(room.table.log, seat))
    return json_response(Contents(headings))


@router.get("/t/{table}/notebook", include_in_schema=False)
async def list_pages(request: Request, table: str, q: Words = "") -> Response:
    room, token = await seated(request, table)

    def drawn(seat: Seat) -> str:
        return fragment("campaign/pages.html", notebook=_notebook(room, seat, q), seat=seat, q=q)

    return json_response(await room.in_thread(token, drawn))


@router.get("/t/{table}/page", include_in_schema=False)
async def open_page(
    request: Request, table: str, title: Words, shared: bool = False, sheet: bool = False
) -> Response:
    """Where a link leads for this seat: to a page, or else a character, or else nowhere yet."""
    room, token = await seated(request, table)

    def drawn(seat: Seat) -> dict[str, Any]:
        log = room.table.log
        found = None if sheet else log.index.notebook.titled(seat, title, shared)
        cards = () if found else room.table.game.cards(log.knowledge.of(seat.id), seat)
        card = next((each for each in cards if fold(each.title) == fold(title)), None)
        shown = {"table": table, "seat": seat, "title": title, "page": found, "card": card}
        named = found or card
        return {
            "title": named.title if named else title,
            "html": fragment("campaign/page.html", **shown),
        }

    return json_response(await room.in_thread(token, drawn))


@router.get("/t/{table}/recap", include_in_schema=False)
async def draw_recap(request: Request, table: str, session: Session) -> Response:
    room, token = await seated(request, table, RECAPS)

    def drawn(seat: Seat) -> str:
        return fragment("campaign/recap.html", lines=recap.recap(room.table.log, seat, session))

    return json_response(await room.in_thread(token, drawn))


@router.get("/t/{table}/contents", include_in_schema=False)
async def contents_page(request: Request, table: str) -> Response:
    room, token = await seated(request, table, DOWNLOADS)

    def drawn(seat: Seat) -> Response:
        headings = recap.contents(room.table.log, seat)
        return page("campaign/contents.html", room=room, seat=seat, headings=headings)

    return await room.in_thread(token, drawn)
