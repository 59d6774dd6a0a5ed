"""Each game's rules, and what a rulebook gives to hand out: a reference, sheets and its file."""

import asyncio
import re
from functools import cache
from typing import Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from stakes.catalogue import find_game, rules_text
from stakes.core.data import replace
from stakes.core.forms import house_rules
from stakes.core.forms.house_rules import HouseRules
from stakes.core.game import Cover, Game
from stakes.core.refusal import Malformed
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.sheets import handouts
from stakes.store import rulebooks
from stakes.store.rulebooks import SavedRulebook
from stakes.table.story.markdown import as_html
from stakes.web import shelf
from stakes.web.access import require_host, seated
from stakes.web.lab.rulebooks import saved_text
from stakes.web.limits import READS
from stakes.web.requests import download
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)
Part = Literal["rules", "moves", "sheets", "file"]
_PARTS = {
    "rules": "The rules",
    "moves": "The moves, on one page",
    "sheets": "Sheets",
    "file": "Its file",
}


@router.get("/rules/{game}")
async def rules(request: Request, game: str, show: Part = "rules") -> Response:
    try:
        chosen, rulebook = shelf.game_named(game)
    except Malformed as refusal:
        return page("refused.html", 404, detail=refusal.detail, code=refusal.code)
    if chosen.name == "rulebook" and not rulebook:
        return _rules_page(chosen, Cover(chosen.title, chosen.blurb), HouseRules(), {})
    return await _shown(request, chosen, Rules(rulebook) if rulebook else chosen.start.rules, show)


@router.get("/t/{table}/rules")
async def rules_of_a_table(
    request: Request, table: str, invite: str = "", show: Part = "rules"
) -> Response:
    room = await site_of(request).rooms.get(table)
    if invite:
        room.invited(invite)
    else:
        await seated(request, table)
    return await _shown(request, room.table.game, room.table.log.knowledge.public.rules, show)


@router.get("/rulebooks/read")
async def own_rulebook(request: Request, title: str, show: Part = "rules") -> Response:
    text = await saved_text(request, SavedRulebook(require_host(request), title))
    return await _shown(request, find_game("rulebook"), Rules(text), show)


@router.get("/read/{link}")
async def handed_out(request: Request, link: str, show: Part = "rules") -> Response:
    site = site_of(request)
    if not (saved := await asyncio.to_thread(rulebooks.handed_out, site.database, link)):
        detail = "This link has been withdrawn, or is cut short. Ask whoever sent it."
        return page("refused.html", 404, detail=detail, code="no_rulebook")
    site.limits.spend(READS, link)
    return await _shown(
        request, find_game("rulebook"), Rules(await saved_text(request, saved)), show
    )


async def _shown(request: Request, game: Game[Any], whole: HouseRules, show: Part) -> Response:
    query = {name: value for name, value in request.query_params.items() if name != "show"}
    parts = {
        label: f"?{urlencode(query | {'show': part})}"
        for part, label in _PARTS.items()
        if part != show
    }

    def made() -> Response:
        if not isinstance(whole, Rules):
            return _rules_page(game, game.cover(whole), whole, {})
        rules = replace(whole, rulebook=whole.public_text())
        cover = game.cover(rules)
        if show == "file":
            text = rules.rulebook.strip()
            return download(f"{text}\n", f"{cover.title}.toml", "application/toml")
        if show == "moves":
            text = handouts.reference(rules.book, rules.numbers)
            return page("handouts/moves.html", cover=cover, parts=parts, text=text)
        if show == "sheets":
            cards = handouts.sheets(rules.book, rules.numbers)
            return page("handouts/sheets.html", cover=cover, parts=parts, cards=cards)
        return _rules_page(game, cover, rules, parts)

    return await asyncio.to_thread(made)


def _rules_page(
    game: Game[Any], cover: Cover, rules: HouseRules, parts: dict[str, str]
) -> Response:
    text = _rules_html(game) if cover.page is None else Markup(as_html(cover.page))
    words = {"spell": house_rules.spell, "values_of": house_rules.values_of}
    fields = house_rules.form(rules)
    return page(
        "rules.html", 200, game=game, cover=cover, text=text, fields=fields, parts=parts, **words
    )


@cache
def _rules_html(game: Game[Any]) -> Markup:
    return Markup(
        re.sub("<h2>(\\w+)<", _with_an_anchor, MarkdownIt("js-default").render(rules_text(game)))
    )


def _with_an_anchor(heading: re.Match[str]) -> str:
    return f'<h2 id="{heading[1].lower()}">{heading[1]}<'
