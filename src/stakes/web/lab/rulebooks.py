"""The rulebook editor, and the rulebooks that are saved on this server."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta

from stakes.core.data import Data, Phrase
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal, TooLarge
from stakes.core.text.words import quoted
from stakes.files import documents
from stakes.lab.page import editor_help
from stakes.lab.page.drafts import Draft, review
from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rulebook.reading.source import MOST_BYTES
from stakes.store import rulebooks
from stakes.store.database import Database
from stakes.web.access import may_host, require_host, seated
from stakes.web.lab.working import run
from stakes.web.requests import body_of, download, json_of, json_response
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)
MOST_SAVED = 100
_Text = Annotated[str, Meta(max_length=1_000_000)]


class Saving(Data):
    text: _Text
    was: _Text = ""
    """What its writer last saw saved, which is all that it may replace unless told."""
    overwrite: bool = False


class Titled(Data):
    title: Phrase


@router.get("/rulebooks")
async def editor(request: Request, title: str = "") -> Response:
    require_host(request)
    text = await saved_text(request, title) if title else ""
    examples = await asyncio.to_thread(_examples)
    offered = {
        "examples": examples,
        "additions": editor_help.additions(),
        "keys": editor_help.keys(),
    }
    return page("lab/editor.html", saved={"title": title, "text": text}, **offered)


@router.get("/rulebooks/saved")
async def saved_version(request: Request, title: str) -> Response:
    """The text, or null if there is none that this browser may have."""
    database = site_of(request).database
    text = (
        await asyncio.to_thread(rulebooks.text_of, database, title) if may_host(request) else None
    )
    return json_response({"text": text})


@router.post("/rulebooks/review")
async def review_draft(request: Request) -> Response:
    require_host(request)
    body = await json_of(request)
    draft = read(Draft, body)
    # As it was typed, since tidying it could move a fault from its line.
    return await run(request, review, Draft(body.get("text") or "", draft.sheet))


@router.post("/rulebooks/text")
async def decode_file(request: Request) -> Response:
    require_host(request)
    data = await body_of(request, 5 * MOST_BYTES, "A rulebook’s file")
    return json_response({"text": (await asyncio.to_thread(documents.decode, data)).text})


@router.post("/rulebooks/save")
async def save(request: Request) -> Response:
    require_host(request)
    site, asked = site_of(request), read(Saving, await json_of(request))
    title = (await asyncio.to_thread(Rules().with_rulebook, asked.text)).book.heading.title
    async with site.saving:
        there = await asyncio.to_thread(rulebooks.text_of, site.database, title)
        if there not in (None, asked.was, asked.text) and not asked.overwrite:
            raise Refusal("name_taken", f"Another version of {quoted(title)} is saved here.")
        if (
            not there
            and len(await asyncio.to_thread(rulebooks.titles, site.database)) >= MOST_SAVED
        ):
            raise TooLarge(f"A server keeps at most {MOST_SAVED} rulebooks. Forget some first.")
        await site.writer.write(rulebooks.save_sql(title, asked.text))
    return json_response({"title": title, "text": asked.text})


@router.post("/rulebooks/forget")
async def forget(request: Request) -> Response:
    require_host(request)
    title = read(Titled, await json_of(request)).title
    await site_of(request).writer.write(rulebooks.save_sql(title, None))
    return json_response({"go": "/"})


@router.get("/t/{table}/rulebook")
async def tables_rulebook(request: Request, table: str) -> Response:
    room, token = await seated(request, table)
    knowledge = room.table.log.knowledge
    if not isinstance(rules := knowledge.of(room.seat_of(token).id).rules, Rules):
        raise Refusal("no_rulebook", f"{room.table.cover.title} is not played from a rulebook.")
    name = room.table.cover.title + " (with the GM’s secrets)" * (rules != knowledge.public.rules)
    return download(f"{rules.rulebook}\n", f"{name}.toml", "application/toml")


def _examples() -> dict[str, str]:
    return {Rules(text).book.heading.title: text for text in map(example, EXAMPLES)}


async def saved_text(request: Request, title: str) -> str:
    text = await asyncio.to_thread(rulebooks.text_of, site_of(request).database, title)
    if text is None:
        raise Refusal("no_rulebook", f"No rulebook is saved here as {quoted(title)}.")
    return text


def all_saved(database: Database) -> dict[str, Rules | None]:
    """None for one that can no longer be read, which the editor will still open."""
    found: dict[str, Rules | None] = dict.fromkeys(rulebooks.titles(database))
    for title in found:
        with suppress(Refusal):
            rules = Rules(rulebooks.text_of(database, title) or "")
            found[title] = rules if rules.book else None
    return found
