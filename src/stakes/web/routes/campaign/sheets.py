"""Sheets in from files, and out again as JSON or on paper."""

import asyncio

import msgspec
from fastapi import APIRouter, Request, Response

from stakes.core.display import Card
from stakes.core.refusal import Malformed, Refusal
from stakes.core.seats import Seat
from stakes.core.text.names import find
from stakes.files.headings import ImportChoices
from stakes.files.sheet_files import FILE_BYTES, SheetsRead, read_sheets
from stakes.service.room import Room
from stakes.web.access import seated
from stakes.web.limits import DOWNLOADS
from stakes.web.openapi import route_schema
from stakes.web.requests import body_of, download, json_response
from stakes.web.templating import page

router = APIRouter()


@router.post("/api/tables/{table}/sheets", **route_schema(None, SheetsRead))
async def read_file(
    request: Request, table: str, filename: str = "", choices: str = "{}"
) -> Response:
    """Read the file in the body. Nothing changes: send its `sheets` with the `import` move.

    `choices` is JSON: the `tabs` to read, the meaning of any `columns` by their headings, and
    the `encoding`. Send the names under `hidden` as the move's `hiding`.
    """
    room, token = await seated(request, table, DOWNLOADS)
    seat = room.seat_of(token)
    form, state = room.table.game.sheets, room.table.log.knowledge.public
    if form is None:
        raise Refusal("no_sheets", f"{room.table.game.title} has no sheets.")
    data = await body_of(request, FILE_BYTES, "A sheet file")
    player = not seat.is_gm
    try:
        chosen = msgspec.json.decode(choices, type=ImportChoices)
    except ValueError as error:
        raise Malformed(f"The choices cannot be read: {error}.") from error
    return json_response(
        await asyncio.to_thread(read_sheets, form, data, filename, state.rules, player, chosen)
    )


@router.get("/api/tables/{table}/sheets", **route_schema(None, None))
async def save_sheets(
    request: Request, table: str, name: str = "", secret: bool = False
) -> Response:
    """Every sheet that this seat may read, or the one named, as a file that can be imported."""
    room, token = await seated(request, table)

    def write(seat: Seat) -> bytes:
        cards = _cards(room, seat)
        sheets = (
            _as_importable(_card_named(cards, name, secret))
            if name
            else [*map(_as_importable, cards)]
        )
        return msgspec.json.format(msgspec.json.encode(sheets)) + b"\n"

    content = await room.read_in_thread(token, write)
    return download(content, f"{name or room.table.name}.json", "application/json")


@router.get("/t/{table}/sheet", include_in_schema=False)
async def print_sheet(request: Request, table: str, name: str, secret: bool = False) -> Response:
    room, token = await seated(request, table)
    card = await room.read_in_thread(
        token, lambda seat: _card_named(_cards(room, seat), name, secret)
    )
    return page("sheet.html", room=room, seat=room.seat_of(token), card=card)


def _as_importable(card: Card) -> object:
    return msgspec.to_builtins(card.sheet) | {"hidden": True} if card.hidden else card.sheet


def _cards(room: Room, seat: Seat) -> list[Card]:
    state = room.table.log.knowledge.of(seat.id)
    return [card for card in room.table.game.cards(state, seat) if card.sheet]


def _card_named(cards: list[Card], name: str, secret: bool) -> Card:
    """Return the card of this name. `secret` picks the hidden one of two namesakes."""
    named = {card.title: card for card in sorted(cards, key=lambda card: card.secret == secret)}
    return named[find(name, named, "a sheet that you can read")]
