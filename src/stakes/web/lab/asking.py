"""The lab page's questions, and a table's figures."""

import asyncio
import hmac
from collections.abc import AsyncIterator
from typing import Annotated
from urllib.parse import urlencode

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from msgspec import Raw
from msgspec.json import encode

from stakes.core.data import replace
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal, Unknown
from stakes.core.seats import Seat
from stakes.files import table_files
from stakes.files.sheet_files import FILE_BYTES
from stakes.lab.page import questions
from stakes.lab.page.listing import listing
from stakes.lab.page.questions import Question, RealTable, SheetFile, answer, sheets_in
from stakes.lab.page.workers import LabWorkers
from stakes.simulation.studies import MOST_RUNS
from stakes.store import rulebooks
from stakes.store.hosts import OPERATOR
from stakes.store.rulebooks import SavedRulebook
from stakes.store.tokens import digest
from stakes.table.moves import feedback
from stakes.web.access import host_of, require_host, seated
from stakes.web.lab.rulebooks import saved_text
from stakes.web.lab.saving import saved_rules
from stakes.web.lab.working import run
from stakes.web.limits import DOWNLOADS
from stakes.web.requests import body_of, download, json_of, json_response
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)
_PROGRESS_SECONDS = 0.5
_NO_TICKET = (
    "That link is changed, or its rulebook is gone. Any other question needs the operator’s key."
)


@router.get("/lab")
async def lab_page(
    request: Request, rulebook: str = "", version: int = 0, of: str = ""
) -> Response:
    """Show the lab. Without the key, it shows only the result that its address has a ticket for."""
    if "text/html" not in request.headers.get("accept", ""):
        require_host(request)
    host, database = host_of(request), site_of(request).database
    shown = {"most_runs": MOST_RUNS, "rulebook": rulebook, "version": version}
    if host is None or (version and of != host and host != OPERATOR):
        studies = await asyncio.to_thread(listing)
        return page(
            "lab/lab.html", 401, hosting=False, studies=studies, saved=[], rulebooks=[], **shown
        )
    site_of(request).worker.get_ready()
    saved = SavedRulebook(of if version else host, rulebook)
    text = await saved_text(request, saved, version) if rulebook else ""
    latest = (await asyncio.to_thread(saved.versions, database))[-1].number if rulebook else 0
    if rulebook and not version:  # a link to a result must outlast the next edit
        return RedirectResponse(
            f"/lab?{urlencode({'rulebook': rulebook, 'version': latest, 'of': host})}"
        )
    return page(
        "lab/lab.html",
        200,
        **shown,
        is_latest=version == latest or of != host,
        hosting=True,
        studies=await asyncio.to_thread(listing, text),
        saved=await saved_rules(request, host),
        rulebooks=await asyncio.to_thread(rulebooks.titles, database, host),
    )


@router.post("/lab/ticket")
async def ticket(request: Request) -> Response:
    """The ticket alone, so that a link can be copied before its answer has come."""
    return json_response({"ticket": (await _authorised_question(request)).ticket})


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


@router.get("/t/{table}/report")
async def report_for_the_designer(request: Request, table: str, save: bool = False) -> Response:
    room, token = await seated(request, table, DOWNLOADS)
    room.require_gm(token)

    def played(gm: Seat) -> RealTable:
        pieces = table_files.pieces_for_seat(room.table, gm)
        return RealTable(b"".join(pieces), remarks=feedback.remarks_in(room.table.log))

    answer = await run(
        request, questions.report_for_the_designer, await room.read_in_thread(token, played)
    )
    html = msgspec.json.decode(answer.body, type=str)
    if save:
        return download(html, f"{room.table.cover.title}, as it was played.html", "text/html")
    return HTMLResponse(
        html, headers={"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    )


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
    question, host = read(Question, body), host_of(request)
    is_own = host is not None and (host in (OPERATOR, question.of) or not question.rulebook)
    if question.rulebook:
        saved = SavedRulebook(question.of, question.rulebook)
        try:
            question = replace(
                question, rulebook=await saved_text(request, saved, question.version)
            )
        except Refusal:
            if is_own:  # nobody else may learn which titles there are
                raise
    ticket = hmac.new(site.key.encode(), b"lab " + question.to_sign, "sha256").hexdigest()[:32]
    if hmac.compare_digest(digest(question.ticket), digest(ticket)):
        if not is_own:
            site.limits.spend(DOWNLOADS, ticket)
    elif not is_own:
        raise Unknown("no_key", _NO_TICKET)
    else:
        require_host(request)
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
