"""The home page, and opening a table from a browser."""

import asyncio
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from stakes.catalogue import failures
from stakes.core.data import replace
from stakes.core.forms.validation import read
from stakes.core.seats import Seat, SeatId
from stakes.service.room import Room
from stakes.store import tables
from stakes.store.database import CURE, StoreError
from stakes.store.hosts import OPERATOR
from stakes.store.rule_sets import SavedRuleSet
from stakes.store.rulebooks import SavedRulebook
from stakes.store.tables import NoSuchTable
from stakes.table.table import Opening
from stakes.web import shelf
from stakes.web.access import COOKIE, host_of, is_operator, require_opening, seats_held
from stakes.web.lab.rulebooks import saved_text
from stakes.web.lab.saving import saved_rules
from stakes.web.requests import json_of
from stakes.web.routes.play.joining import go_to_table
from stakes.web.shelf import Box
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)

_MOST_LISTED = 100


class HeldSeat(NamedTuple):
    """A seat that this browser has."""

    room: Room
    seat: Seat
    position: int
    your_move: bool
    last_seen: float


@router.get("/")
async def home(request: Request) -> Response:
    host, seats = host_of(request), []
    troubles = failures() if host == OPERATOR else []
    if site_of(request).reach.trouble and not is_operator(request):  # who sees it with its remedy
        troubles = [site_of(request).reach.trouble, *troubles]
    if host == OPERATOR and (damage := site_of(request).upkeep.damage):
        troubles = [f"{damage.to_store or 'A table is damaged.'} {CURE}", *troubles]
    named = [name.removeprefix(COOKIE) for name in request.cookies if name.startswith(COOKIE)]
    for table in named[-_MOST_LISTED:]:
        try:
            room = await site_of(request).rooms.get(table)
            seats += [_held_seat(room, seat) for seat in seats_held(request, room)]
        except NoSuchTable:  # cookies are shared by every server on this host
            continue
        except StoreError as error:
            troubles.append(error.detail)
    seats.sort(key=lambda held: (not held.your_move, -held.last_seen))
    has_tables, own, rule_sets = False, list[Box](), list[SavedRuleSet]()
    try:
        if host is not None:
            own = await asyncio.to_thread(shelf.saved_games, site_of(request).database, host)
            rule_sets = await saved_rules(request, host)
            has_tables = bool(
                await asyncio.to_thread(tables.opened_by, site_of(request).database, host)
            )
    except StoreError as error:
        troubles.append(error.detail)
    games = await asyncio.to_thread(shelf.shipped_games, rule_sets)
    shown: dict[str, object] = {"shelf": games, "saved": own, "seats": seats, "troubles": troubles}
    shown |= {"site": site_of(request) if is_operator(request) else None, "has_tables": has_tables}
    return page("home.html", 200, may_host=host is not None, is_a_guest_host=bool(host), **shown)


@router.post("/t")
async def open_table(
    request: Request, rulebook: str = "", version: int = 0, shipped: str = ""
) -> Response:
    host = require_opening(request)
    opening = read(Opening, await json_of(request))
    if rulebook or shipped:
        text = (
            await saved_text(request, SavedRulebook(host, rulebook), version)
            if rulebook
            else shelf.game_named(shipped)[1]
        )
        opening = replace(opening, rulebook=text)
    if opening.rule_set.startswith(shelf.SAVED):  # the form has filled in its house rules
        opening = replace(opening, rule_set="")
    return go_to_table(request, *await site_of(request).rooms.open(opening, host))


@router.post("/practice/{game}")
async def open_practice(request: Request, game: str, rulebook: str = "") -> Response:
    host = require_opening(request)
    chosen, text = shelf.game_named(game)
    text = await saved_text(request, SavedRulebook(host, rulebook)) if rulebook else text
    return go_to_table(request, *await site_of(request).rooms.open_practice(chosen, text, host))


def _held_seat(room: Room, id: SeatId) -> HeldSeat:
    log, seat = room.table.log, room.table.seats[id]
    outline = room.presenter.outline(log.knowledge.of(id))
    seen, your_move = log.seen_by(seat), outline.waits_on(seat) or id in log.index.called
    return HeldSeat(room, seat, len(seen), your_move, log.entries[seen[-1]].at)
