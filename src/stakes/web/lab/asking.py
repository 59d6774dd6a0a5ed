"""The lab page's questions, and a table's figures."""

import asyncio
import hmac
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Raw
from msgspec.json import encode

from stakes.core.data import replace
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal
from stakes.files import table_files
from stakes.files.sheet_files import FILE_BYTES
from stakes.lab.page import questions
from stakes.lab.page.listing import listing
from stakes.lab.page.questions import Question, RealTable, SheetFile, answer, sheets_in
from stakes.lab.page.workers import LabWorkers
from stakes.simulation.studies import MOST_RUNS
from stakes.store.tokens import digest
from stakes.web.access import may_host, require_host, seated
from stakes.web.lab.rulebooks import saved_text
from stakes.web.lab.saving import saved_rules
from stakes.web.lab.working import run
from stakes.web.limits import DOWNLOADS
from stakes.web.requests import body_of, json_of
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)
_PROGRESS_SECONDS = 0.5


@router.get("/lab")
async def lab_page(request: Request, rulebook: str = "") -> Response:
    """Show the lab. Without the key, it shows only the result that its address has a ticket for."""
    if "text/html" not in request.headers.get("accept", ""):
        require_host(request)
    hosting = may_host(request)
    text = await saved_text(request, rulebook) if rulebook and hosting else ""
    studies = await asyncio.to_thread(listing, text)
    values = {"studies": studies, "saved": await saved_rules(request) if hosting else []}
    return page(
        "lab/lab.html", 200 if hosting else 401, most_runs=MOST_RUNS, hosting=hosting, **values
    )


@router.post("/lab/answer")
async def ask(request: Request) -> Response:
    return await run(request, answer, await _authorised_question(request))


@router.post("/lab/search")
async def search(request: Request) -> Response:
    """Stream a line of JSON for each step of progress, which also keeps proxies from hanging up."""
    lines = _progress_lines(site_of(request).worker, await _authorised_question(request))
    return StreamingResponse(lines, 200, {"X-Accel-Buffering": "no"}, "application/x-ndjson")


@router.post("/lab/sheets")
async def read_sheets(request: Request, game: str, filename: str = "") -> Response:
    require_host(request)
    data = await body_of(request, FILE_BYTES, "A sheet file")
    return await run(request, sheets_in, SheetFile(game, filename, data))


@router.get("/t/{table}/figures")
async def figures_page(request: Request, table: str) -> Response:
    room, token = await seated(request, table)
    return page("lab/figures.html", room=room, seat=room.seat_of(token))


@router.get("/t/{table}/figures/answer")
async def figures_of(
    request: Request, table: str, width: Annotated[int, Query(ge=280, le=1600)] = 720
) -> Response:
    room, token = await seated(request, table, DOWNLOADS)
    file = await room.read_in_thread(
        token, lambda seat: b"".join(table_files.pieces_for_seat(room.table, seat))
    )
    return await run(request, questions.figures_of, RealTable(file, width))


async def _authorised_question(request: Request) -> Question:
    """Return the question, with the ticket that lets anyone ask it again, at any size."""
    site, body = site_of(request), await json_of(request)
    if not (isinstance(body, dict) and body.get("ticket")):
        require_host(request)
    question = read(Question, body)
    if question.rulebook:
        question = replace(question, rulebook=await saved_text(request, question.rulebook))
    canonical = encode(replace(question, view="exactly", width=720, ticket=""), order="sorted")
    ticket = hmac.new(site.key.encode(), b"lab " + canonical, "sha256").hexdigest()[:32]
    if not hmac.compare_digest(digest(question.ticket), digest(ticket)):
        require_host(request)
    elif not may_host(request):
        site.limits.spend(DOWNLOADS, ticket)
    return replace(question, ticket=ticket)


async def _progress_lines(worker: LabWorkers, question: Question) -> AsyncIterator[bytes]:
    job = asyncio.ensure_future(worker.search(answer, question))
    try:
        while not (await asyncio.wait([job], timeout=_PROGRESS_SECONDS))[0]:
            yield encode(worker.progress) + b"\n"
        yield encode({"answer": Raw(job.result())}) + b"\n"
    except Refusal as refusal:
        yield encode({"answer": {"problems": [refusal.detail]}}) + b"\n"
    finally:
        job.cancel()
