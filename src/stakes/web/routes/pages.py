"""The home page and the rules, and opening a table from a browser."""

import asyncio
import re
from functools import cache
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from stakes.catalogue import failures, rules_text
from stakes.core.data import replace
from stakes.core.forms import house_rules
from stakes.core.forms.prompts import Field
from stakes.core.forms.validation import read
from stakes.core.game import Cover, Game
from stakes.core.refusal import Malformed
from stakes.core.seats import Seat, SeatId
from stakes.rulebook.house_rules import Rules
from stakes.service.room import Room
from stakes.store.database import CURE, StoreError
from stakes.store.rule_sets import SavedRuleSet
from stakes.store.tables import NoSuchTable
from stakes.table.story.markdown import as_html
from stakes.table.table import Opening
from stakes.web import shelf
from stakes.web.access import COOKIE, may_host, require_opening, seated, seats_held
from stakes.web.lab.rulebooks import saved_text
from stakes.web.lab.saving import saved_rules
from stakes.web.requests import json_of
from stakes.web.routes.joining import go_to_table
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
    hosting = may_host(request)
    seats = []
    troubles = failures() if hosting else []
    if site_of(request).reach.trouble:
        troubles = [site_of(request).reach.trouble, *troubles]
    if hosting and (damage := site_of(request).upkeep.damage):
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
    own, rule_sets = list[Box](), list[SavedRuleSet]()
    try:
        if hosting:
            own = await asyncio.to_thread(shelf.saved_games, site_of(request).database)
            rule_sets = await saved_rules(request)
    except StoreError as error:
        troubles.append(error.detail)
    games = await asyncio.to_thread(shelf.shipped_games, rule_sets)
    return page(
        "home.html", 200, may_host=hosting, shelf=games, saved=own, seats=seats, troubles=troubles
    )


@router.get("/rules/{game}")
async def rules(game: str) -> Response:
    try:
        chosen, rulebook = shelf.game_named(game)
    except Malformed as refusal:
        return page("refused.html", 404, detail=refusal.detail, code=refusal.code)
    if chosen.name == "rulebook" and not rulebook:
        return _rules_page(chosen, Cover(chosen.title, chosen.blurb), ())
    usual = Rules(rulebook) if rulebook else chosen.start.rules
    return _rules_page(chosen, chosen.cover(usual), house_rules.form(usual))


@router.get("/t/{table}/rules")
async def rules_of_a_table(request: Request, table: str, invite: str = "") -> Response:
    room = await site_of(request).rooms.get(table)
    if invite:
        room.invited(invite)
    else:
        await seated(request, table)
    fields = house_rules.form(room.table.log.knowledge.public.rules)
    return await asyncio.to_thread(_rules_page, room.table.game, room.table.cover, fields)


def _rules_page(game: Game[Any], cover: Cover, fields: tuple[Field, ...]) -> Response:
    text = _rules_html(game) if cover.page is None else Markup(as_html(cover.page))
    words = {"spell": house_rules.spell, "values_of": house_rules.values_of}
    return page("rules.html", 200, game=game, cover=cover, text=text, fields=fields, **words)


@router.post("/t")
async def open_table(request: Request, rulebook: str = "", shipped: str = "") -> Response:
    require_opening(request)
    opening = read(Opening, await json_of(request))
    if rulebook or shipped:
        text = await saved_text(request, rulebook) if rulebook else shelf.game_named(shipped)[1]
        opening = replace(opening, rulebook=text)
    if opening.rule_set.startswith(shelf.SAVED):  # the form has filled in its house rules
        opening = replace(opening, rule_set="")
    return go_to_table(request, *await site_of(request).rooms.open(opening))


@router.post("/practice/{game}")
async def open_practice(request: Request, game: str, rulebook: str = "") -> Response:
    require_opening(request)
    chosen, text = shelf.game_named(game)
    text = await saved_text(request, rulebook) if rulebook else text
    return go_to_table(request, *await site_of(request).rooms.open_practice(chosen, text))


def _held_seat(room: Room, id: SeatId) -> HeldSeat:
    log, seat = room.table.log, room.table.seats[id]
    outline = room.presenter.outline(log.knowledge.of(id))
    seen, your_move = log.seen_by(seat), outline.waits_on(seat) or id in log.index.called
    return HeldSeat(room, seat, len(seen), your_move, log.entries[seen[-1]].at)


@cache
def _rules_html(game: Game[Any]) -> Markup:
    return Markup(
        re.sub("<h2>(\\w+)<", _with_an_anchor, MarkdownIt("js-default").render(rules_text(game)))
    )


def _with_an_anchor(heading: re.Match[str]) -> str:
    return f'<h2 id="{heading[1].lower()}">{heading[1]}<'
