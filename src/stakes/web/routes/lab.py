"""The lab page, and a table's figures. Their work is done in another process."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec.structs import asdict
from starlette.requests import ClientDisconnect

from stakes.core.data import replace
from stakes.core.forms import house_rules, prompts
from stakes.core.forms.fields import form
from stakes.core.forms.prompts import Field
from stakes.core.forms.validation import read
from stakes.core.refusal import TooLarge
from stakes.files import table_files
from stakes.files.sheet_files import FILE_BYTES
from stakes.games.catalogue import find_game
from stakes.lab import questions
from stakes.lab.questions import Listed, Question, RealTable, SheetFile, answer, sheets_in, studies
from stakes.simulation.contests import Contests
from stakes.simulation.studies import MOST_RUNS, Study
from stakes.store import rule_sets
from stakes.store.rule_sets import RuleSet
from stakes.web.access import require_host, seated
from stakes.web.limits import DOWNLOADS
from stakes.web.requests import body_of, json_of, json_response
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(include_in_schema=False)

_MOST_SAVED = 200
_LOOK_SECONDS = 0.1
_VARY = prompts.line(
    "vary",
    "Vary",
    required=False,
    hint="A house rule or an option, and values to compare, such as Starting points=5,7,10.",
)
_ALL_GAMES = Field("all_games", "Compare with the other games of points, and a coin", "flag")


@router.get("/lab")
async def lab_page(request: Request) -> Response:
    require_host(request)
    return page("lab.html", studies=_listing(), most_runs=MOST_RUNS, saved=await _saved(request))


@router.post("/lab/answer")
async def ask(request: Request) -> Response:
    require_host(request)
    return await _run(request, answer, read(Question, await json_of(request)))


@router.post("/lab/sheets")
async def read_sheets(request: Request, game: str, filename: str = "") -> Response:
    require_host(request)
    data = await body_of(request, FILE_BYTES, "A sheet file")
    return await _run(request, sheets_in, SheetFile(game, filename, data))


@router.post("/lab/rules")
async def save_rules(request: Request) -> Response:
    require_host(request)
    asked = read(RuleSet, await json_of(request))
    game, rules = find_game(asked.game), None
    if asked.rules is not None:
        rules = asdict(house_rules.amend(game.start.rules, asked.rules))
        if len(await _saved(request)) >= _MOST_SAVED:
            raise TooLarge(f"The lab keeps at most {_MOST_SAVED} sets of rules. Forget some first.")
    await site_of(request).writer.write(RuleSet(game.name, asked.name, rules).saved())
    return json_response(await _saved(request))


@router.get("/t/{table}/figures")
async def figures_page(request: Request, table: str) -> Response:
    room, token = await seated(request, table)
    return page("figures.html", room=room, seat=room.seat_of(token))


@router.get("/t/{table}/figures/answer")
async def figures_of(
    request: Request, table: str, width: Annotated[int, Query(ge=280, le=1600)] = 720
) -> Response:
    room, token = await seated(request, table, DOWNLOADS)
    file = await room.in_thread(token, lambda seat: b"".join(table_files.as_seen(room.table, seat)))
    return await _run(request, questions.figures_of, RealTable(file, width))


async def _saved(request: Request) -> list[RuleSet]:
    return await asyncio.to_thread(rule_sets.load, site_of(request).database)


async def _run(request: Request, work: Callable[[Any], object], question: object) -> Response:
    """The work stops if whoever asked goes away."""
    answer = asyncio.ensure_future(site_of(request).worker.run(work, question))
    while not answer.done():
        await asyncio.wait([answer], timeout=_LOOK_SECONDS)
        if await request.is_disconnected():
            answer.cancel()
            raise ClientDisconnect
    return json_response(answer.result())


@cache
def _listing() -> dict[str, dict[str, Any]]:
    return {name: _described(listed) for name, listed in studies().items()}


def _described(listed: Listed) -> dict[str, Any]:
    study, rules = listed.study, house_rules.form(listed.rules)
    comparing: tuple[Field, ...] = ()
    if issubclass(study, Study):
        fields, used = form(study, study.example), study.rules_used
    else:
        fields, used = form(study), tuple(field.name for field in rules)
        comparing = (_VARY, _ALL_GAMES) if issubclass(study, Contests) else (_VARY,)
    first = study.positional or [field.name for field in fields]
    return {
        "title": study.title,
        "summary": study.__doc__,
        "game": listed.game,
        "heading": find_game(listed.game).title if listed.game else "Notation",
        "fields": [replace(field, extra=field.name not in first) for field in fields],
        "comparing": comparing,
        "rules": [replace(field, extra=field.name not in used) for field in rules],
    }
