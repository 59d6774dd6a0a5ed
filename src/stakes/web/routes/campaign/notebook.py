"""The notebook: its list, and one page at a time."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup

from stakes.core.data import NAME_LETTERS, Data
from stakes.core.seats import Seat
from stakes.core.state import Prepared, everyone
from stakes.core.text.names import fold
from stakes.core.text.secret_parts import Span
from stakes.files import documents
from stakes.table.log import ANYONE, Log
from stakes.table.notebook.importing import NOTE_LETTERS
from stakes.table.notebook.pages import Page
from stakes.table.notebook.reading import NotebookReader
from stakes.table.story.links import title_in
from stakes.table.story.markdown import with_secrets_marked
from stakes.table.story.searching import prepared_holding
from stakes.web.access import seated
from stakes.web.limits import DOWNLOADS, UPLOADS
from stakes.web.openapi import route_schema
from stakes.web.requests import body_of, json_response
from stakes.web.templating import environment, fragment

router = APIRouter()
_MOST_FOLDER_DEPTH = 8
Words = Annotated[str, Query(max_length=NAME_LETTERS)]


class _Folder(Data):
    pages: list[Page]
    folders: dict[str, "_Folder"]


class Notebook(Data):
    pages: list[Page]
    prepared: list[Prepared]


@router.get("/api/tables/{table}/notebook", **route_schema(None, Notebook))
async def read_notebook(request: Request, table: str, q: Words = "") -> Response:
    """The pages that this seat may read, and the GM's prepared scenes, that hold every word."""
    room, token = await seated(request, table, DOWNLOADS)
    log = room.table.log
    return await room.read_in_thread(token, lambda seat: json_response(_notebook(log, seat, q)))


@router.get("/t/{table}/notebook", include_in_schema=False)
async def list_pages(request: Request, table: str, q: Words = "") -> Response:
    room, token = await seated(request, table)

    def render(seat: Seat) -> str:
        reader = NotebookReader(room.table.log, seat)
        notebook = _notebook(room.table.log, seat, q)
        folder = _folder_tree(reader, [page for page in notebook.pages if not page.shared])
        return fragment("campaign/pages.html", notebook=notebook, folder=folder, q=q)

    return json_response(await room.read_in_thread(token, render))


@router.post("/t/{table}/notebook/text", include_in_schema=False)
async def decode_note(request: Request, table: str) -> Response:
    """Return a note's text, since a browser can read only UTF-8 by itself."""
    await seated(request, table, UPLOADS)
    data = await body_of(request, 4 * NOTE_LETTERS, "A note")
    return json_response((await asyncio.to_thread(documents.decode, data)).text)


@router.get("/t/{table}/page", include_in_schema=False)
async def open_page(
    request: Request,
    table: str,
    title: Words = "",
    id: Words = "",
    sheet: bool = False,
    as_others: bool = False,
) -> Response:
    """Show where a link leads for this seat: a page, or else a character, or else nowhere yet."""
    room, token = await seated(request, table)

    def render(seat: Seat) -> dict[str, Any]:
        log = room.table.log
        reader = NotebookReader(log, seat)
        page = None
        if id:
            page = reader.by_id(id)
        elif not sheet:
            page = reader.linked(title)
        if page:
            return {"title": page.title, "html": _page_html(table, reader, page, as_others)}
        cards = () if id else room.table.game.cards(log.knowledge.of(seat.id), seat)
        card = next((card for card in cards if fold(card.title) == fold(title)), None)
        shown = {"table": table, "seat": seat, "title": "" if id else title, "card": card}
        heading = card.title if card else shown["title"] or "No such page"
        return {"title": heading, "html": fragment("campaign/no_page.html", **shown)}

    return json_response(await room.read_in_thread(token, render))


def _notebook(log: Log[Any], seat: Seat, words: str) -> Notebook:
    return Notebook(NotebookReader(log, seat).search(words), prepared_holding(log, seat, words))


def _folder_tree(reader: NotebookReader, pages: list[Page]) -> _Folder:
    top = _Folder([], {})
    for page in pages:
        folder, source = top, reader.source_of(page)
        for name in source.path.split("/")[:-1][:_MOST_FOLDER_DEPTH] if source else ():
            folder = folder.folders.setdefault(name, _Folder([], {}))
        folder.pages.append(page)
    return top


def _page_html(table: str, reader: NotebookReader, page: Page, as_others: bool) -> str:
    whole, public = reader.whole(page), NotebookReader(reader.log, ANYONE).whole(page)
    macros: Any = environment.get_template("campaign/secret_parts.html").module

    def mark(span: Span, html: str) -> str:
        if span.kind != "link":
            return str(macros.secret(page, whole.text[span.start : span.end].strip(), Markup(html)))
        return html if reader.public_name(title_in(span.target)) else str(macros.link(Markup(html)))

    shown = public if as_others else whole
    return fragment(
        "campaign/page.html",
        table=table,
        seat=reader.seat,
        page=shown,
        prose=Markup(
            with_secrets_marked(shown.text, table, (lambda _, html: html) if as_others else mark)
        ),
        secret_picture=shown.picture != public.picture,
        has_secrets=whole != public,
        as_others=as_others,
        readers=[everyone(reader.log.knowledge.public)[seat].name for seat in page.readers],
    )
