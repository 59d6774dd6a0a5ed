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
from stakes.rulebook.reading.written.source import MOST_BYTES
from stakes.store import rulebooks
from stakes.store.database import Database
from stakes.store.rulebooks import SavedRulebook, Version
from stakes.web.access import host_of, require_host, seated
from stakes.web.lab.working import run
from stakes.web.requests import body_of, download, json_of, json_response
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)
MOST_SAVED, MOST_MEGABYTES = 100, 50
_Text = Annotated[str, Meta(max_length=1_000_000)]


class Saving(Data):
    text: _Text
    was: _Text = ""
    """What its writer last saw saved, which is all that it may replace unless told."""
    overwrite: bool = False
    note: Phrase = ""


class Titled(Data):
    title: Phrase


@router.get("/rulebooks")
async def editor(request: Request, title: str = "", version: int = 0) -> Response:
    """With a `version`, that one is what is being edited."""
    saved = SavedRulebook(require_host(request), title)
    site_of(request).worker.get_ready()
    return page(
        "lab/editor.html",
        saved={"title": title, "text": await saved_text(request, saved) if title else ""},
        earlier=await saved_text(request, saved, version) if version else "",
        examples=await asyncio.to_thread(_examples),
        additions=editor_help.additions(),
        keys=editor_help.keys(),
    )


@router.get("/rulebooks/saved")
async def saved_version(request: Request, title: str) -> Response:
    """The text, or null if there is none that this browser may have."""
    if (host := host_of(request)) is None:
        return json_response({"text": None})
    text = await asyncio.to_thread(SavedRulebook(host, title).text, site_of(request).database)
    return json_response({"text": text})


@router.post("/rulebooks/review")
async def review_draft(request: Request) -> Response:
    require_host(request)
    body = await json_of(request)
    draft = read(Draft, body)
    # As it was typed, since tidying it could move a fault from its line.
    return await run(request, review, Draft(body.get("text") or "", draft.sheet))


@router.get("/rulebooks/examples")
async def examples(request: Request) -> Response:
    require_host(request)
    return json_response(await asyncio.to_thread(_examples))


@router.post("/rulebooks/text")
async def decode_file(request: Request) -> Response:
    require_host(request)
    data = await body_of(request, 5 * MOST_BYTES, "A rulebook’s file")
    return json_response({"text": (await asyncio.to_thread(documents.decode, data)).text})


@router.post("/rulebooks/save")
async def save(request: Request) -> Response:
    host = require_host(request)
    site, asked = site_of(request), read(Saving, await json_of(request))
    title = (await asyncio.to_thread(Rules().with_rulebook, asked.text)).book.heading.title
    saved = SavedRulebook(host, title)
    async with site.saving:
        version = await asyncio.to_thread(_version_to_save, site.database, saved, asked)
        await site.writer.write(saved.save_sql(asked.text, version.number, version.note))
    return json_response({"title": title, "text": asked.text, "version": version.number})


def _version_to_save(database: Database, saved: SavedRulebook, asked: Saving) -> Version:
    """Return the next version, or the latest if the text is the same."""
    there, versions = saved.text(database), saved.versions(database)
    if there == asked.text:
        return versions[-1]._replace(note=asked.note or versions[-1].note)
    if there not in (None, asked.was) and not asked.overwrite:
        raise Refusal("name_taken", f"Another version of {quoted(saved.title)} is saved here.")
    if not there and len(rulebooks.titles(database, saved.host)) >= MOST_SAVED:
        raise TooLarge(f"You can keep at most {MOST_SAVED} rulebooks here. Forget some first.")
    if rulebooks.bytes_saved(database, saved.host) > MOST_MEGABYTES * 1_000_000:
        raise TooLarge(f"Your rulebooks’ versions fill {MOST_MEGABYTES} MB. Forget one first.")
    return Version(versions[-1].number + 1 if versions else 1, asked.note, 0)


@router.post("/rulebooks/forget")
async def forget(request: Request) -> Response:
    saved = SavedRulebook(require_host(request), read(Titled, await json_of(request)).title)
    await site_of(request).writer.write(*saved.forget_sql())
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


async def saved_text(request: Request, saved: SavedRulebook, version: int = 0) -> str:
    text = await asyncio.to_thread(saved.text, site_of(request).database, min(abs(version), 10**9))
    if text is None:
        which = f"version {version} of any rulebook" if version else "rulebook"
        raise Refusal("no_rulebook", f"No {which} is saved here as {quoted(saved.title)}.")
    return text


def all_saved(database: Database, host: str) -> dict[str, Rules | None]:
    """None for one that can no longer be read, which the editor will still open."""
    found: dict[str, Rules | None] = dict.fromkeys(rulebooks.titles(database, host))
    for title in found:
        with suppress(Refusal):
            rules = Rules(SavedRulebook(host, title).text(database) or "")
            found[title] = rules if rules.book else None
    return found
