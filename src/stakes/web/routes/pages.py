"""The home page and the rules, and opening a table from a browser."""

import asyncio
from functools import cache, lru_cache
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from stakes.catalogue import all_games, failures, find_game, rules_text
from stakes.core.data import replace
from stakes.core.forms import house_rules, prompts
from stakes.core.forms.house_rules import HouseRules
from stakes.core.forms.prompts import Field, Option, Prompt
from stakes.core.forms.validation import read
from stakes.core.game import Cover, Game
from stakes.core.refusal import Malformed
from stakes.core.seats import Seat, SeatId
from stakes.service.room import Room
from stakes.store.database import CURE, StoreError
from stakes.store.tables import NoSuchTable
from stakes.table.story.markdown import as_html
from stakes.table.table import Opening
from stakes.web.access import COOKIE, may_host, require_opening, seated, seats_held
from stakes.web.lab.rulebooks import all_saved, saved_text
from stakes.web.requests import json_of
from stakes.web.routes.joining import go_to_table
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)

_MOST_LISTED = 100
_DICE = (Option("server", "The table rolls"), Option("typed", "We throw real dice"))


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
    seats, saved = [], {}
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
    # Games with a lesson and characters come first: they are the ones that a newcomer wants.
    games = sorted(
        all_games(), key=lambda game: (not game.lesson, not game.has_cards, game.uses_dice)
    )
    openings = [
        (game, _opening_prompt(game, game.start.rules)) for game in games if game.name != "rulebook"
    ]
    try:
        saved = await asyncio.to_thread(all_saved, site_of(request).database) if hosting else {}
    except StoreError as error:
        troubles.append(error.detail)
    own = {
        title: rules and _opening_prompt(find_game("rulebook"), rules)
        for title, rules in saved.items()
    }
    shown = {"games": openings, "rulebooks": own, "seats": seats, "troubles": troubles}
    return page("home.html", 200, may_host=hosting, **shown)


@router.get("/rules/{game}")
async def rules(game: str) -> Response:
    try:
        chosen = find_game(game)
    except Malformed as refusal:
        return page("refused.html", 404, detail=refusal.detail, code=refusal.code)
    fields = () if chosen.name == "rulebook" else house_rules.form(chosen.start.rules)
    return _rules_page(chosen, Cover(chosen.title, chosen.blurb), fields)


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
async def open_table(request: Request, rulebook: str = "") -> Response:
    require_opening(request)
    opening = read(Opening, await json_of(request))
    if rulebook:
        opening = replace(opening, rulebook=await saved_text(request, rulebook))
    return go_to_table(request, *await site_of(request).rooms.open(opening))


@router.post("/practice/{game}")
async def open_practice(request: Request, game: str) -> Response:
    require_opening(request)
    return go_to_table(request, *await site_of(request).rooms.open_practice(find_game(game)))


def _held_seat(room: Room, id: SeatId) -> HeldSeat:
    log, seat = room.table.log, room.table.seats[id]
    outline = room.presenter.outline(log.knowledge.of(id))
    seen = log.seen_by(seat)
    return HeldSeat(room, seat, len(seen), outline.waits_on(seat), log.entries[seen[-1]].at)


@lru_cache(maxsize=256)
def _opening_prompt(game: Game[Any], rules: HouseRules) -> Prompt:
    cover = game.cover(rules)
    dice = prompts.choice("dice", "Dice", _DICE, value="server")
    fields = (
        prompts.line("host", "Your name", hint=f"You will be the {game.gm_title}."),
        prompts.line("name", "A name for the table", value=cover.title),
        *((dice,) if game.uses_dice else ()),
        *((_rule_sets(game),) if game.rule_sets else ()),
        Field("rules", "House rules", "group", fields=house_rules.form(rules), extra=True),
    )
    return Prompt("", "Open the table", "start", fields, {"game": game.name}, cover.title)


def _rule_sets(game: Game[Any]) -> Field:
    usual = house_rules.settings(game.start.rules)
    named = (
        Option(name, name, rule_set.blurb, sets={"rules": {**usual, **rule_set.rules}})
        for name, rule_set in game.rule_sets.items()
    )
    as_written = Option("", "As written", sets={"rules": usual})
    return prompts.choice("rule_set", "Rules", [as_written, *named], required=False, value="")


@cache
def _rules_html(game: Game[Any]) -> Markup:
    return Markup(MarkdownIt("js-default").render(rules_text(game)))
