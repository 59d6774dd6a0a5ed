"""A seat's own copy of the story: to read, or as a table's file."""

from collections.abc import Iterator
from typing import Literal

from fastapi import APIRouter, Request, Response

from stakes.core.seats import Seat
from stakes.files import table_files
from stakes.store import pictures
from stakes.table.log import ANYONE
from stakes.table.story import recap, transcript
from stakes.table.story.paragraphs import paragraphs
from stakes.web.access import seated
from stakes.web.book import book
from stakes.web.limits import DOWNLOADS
from stakes.web.openapi import route_schema
from stakes.web.requests import download
from stakes.web.site import site_of

router = APIRouter(prefix="/api/tables/{table}")


@router.get("/export", **route_schema(None, None))
async def export(request: Request, table: str) -> Response:
    """The table's file, as far as this seat may see it."""
    room, token = await seated(request, table, DOWNLOADS)

    def write(seat: Seat) -> Iterator[bytes]:
        seen = sorted(room.table.log.index.pictures_for(seat))
        return table_files.pieces_for_seat(
            room.table, seat, pictures.load(site_of(request).database, table, seen)
        )

    file = await room.read_in_thread(token, write)
    name = f"{room.table.name} (with {room.seat_of(token).name}’s secrets).stakes.json"
    return download(file, name, "application/json")


@router.get("/transcript", **route_schema(None, None))
async def story(
    request: Request,
    table: str,
    format: Literal["md", "html"] = "md",
    secrets: bool = True,
    short: bool = False,
) -> Response:
    """The story as this seat saw it, or as everyone did. Markdown, or a book in one file.

    The `short` form tells a conflict in a line, and a fight too.
    """
    room, token = await seated(request, table, DOWNLOADS)

    def write(seat: Seat) -> str:
        whole = paragraphs(room.table.log, seat if secrets else ANYONE)
        told = [*recap.briefly(whole)] if short else whole
        if format == "md":
            return transcript.markdown(room.table, told)
        return book(room, site_of(request).database, seat if secrets else ANYONE, told)

    kind = "text/markdown" if format == "md" else "text/html"
    marks = ["in short"] if short else []
    if secrets:
        marks.append(f"with {room.seat_of(token).name}’s secrets")
    name = room.table.name + (f" ({', '.join(marks)})" if marks else "")
    return download(await room.read_in_thread(token, write), f"{name}.{format}", kind)
