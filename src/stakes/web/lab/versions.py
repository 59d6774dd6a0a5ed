"""A saved rulebook's page: its versions, two of them compared, and its link for handing out."""

import asyncio
from difflib import unified_diff
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from stakes.lab.page.comparing import Comparison, compare
from stakes.store.rulebooks import SavedRulebook
from stakes.web.access import require_host
from stakes.web.lab.rulebooks import saved_text
from stakes.web.lab.working import run
from stakes.web.requests import json_response
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(prefix="/rulebooks", include_in_schema=False)


@router.get("/versions")
async def versions_page(request: Request, title: str, old: int = 0, new: int = 0) -> Response:
    site, saved = site_of(request), SavedRulebook(require_host(request), title)
    await saved_text(request, saved)
    versions = await asyncio.to_thread(saved.versions, site.database)
    new = new or versions[-1].number
    old = old or max(1, new - 1)
    texts = [(await saved_text(request, saved, version)).split("\n") for version in (old, new)]
    changes = await asyncio.to_thread(
        lambda: [*unified_diff(texts[0], texts[1], n=2, lineterm="")][3:]
    )
    link = await asyncio.to_thread(saved.link, site.database)
    shown = {"versions": versions, "old": old, "new": new, "changes": changes}
    return page("lab/versions.html", 200, title=title, link=link, reach=site.reach, **shown)


@router.get("/versions/answer")
async def compare_versions(
    request: Request,
    title: str,
    old: int,
    new: int,
    width: Annotated[int, Query(ge=280, le=1600)] = 720,
) -> Response:
    saved = SavedRulebook(require_host(request), title)
    texts = {f"version {number}": await saved_text(request, saved, number) for number in (old, new)}
    return await run(request, compare, Comparison(texts, width))


@router.post("/link")
async def hand_out(request: Request, title: str) -> Response:
    site, saved = site_of(request), SavedRulebook(require_host(request), title)
    async with site.saving:
        await saved_text(request, saved)
        if not await asyncio.to_thread(saved.link, site.database):
            await site.writer.write(saved.hand_out_sql())
    return json_response({})


@router.post("/withdraw")
async def withdraw(request: Request, title: str) -> Response:
    await site_of(request).writer.write(SavedRulebook(require_host(request), title).withdraw_sql())
    return json_response({})
