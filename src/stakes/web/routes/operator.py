"""The page of whoever runs the server: every table, and ways to restore one."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request, Response

from stakes.core.data import Data, Name
from stakes.core.forms.validation import read
from stakes.core.refusal import Unknown
from stakes.files import table_files
from stakes.store import tables, transfer
from stakes.web import access
from stakes.web.requests import chunks_of, download, json_of, json_response
from stakes.web.routes.joining import shown_link, to_the_table
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(prefix="/operator", include_in_schema=False)


class Key(Data):
    key: Name


@router.get("")
async def operator_page(request: Request) -> Response:
    if not access.is_operator(request):
        return page("operator.html", tables=None)
    listed = await asyncio.to_thread(tables.listing, site_of(request).database)
    return page("operator.html", tables=listed)


@router.post("")
async def show_key(request: Request) -> Response:
    access.require_own_page(request)
    if not access.is_key(request, read(Key, await json_of(request)).key):
        raise Unknown("no_key", "That is not this server’s key.")
    return access.remember_key(json_response({"go": "/operator"}), request)


@router.post("/tables")
async def import_table(request: Request) -> Response:
    access.require_operator(request)
    site = site_of(request)
    with TemporaryDirectory() as folder:
        with (file := Path(folder, "table.json")).open("wb") as saved:
            async for chunk in chunks_of(request, table_files.FILE_BYTES, "A table’s file"):
                saved.write(chunk)
        kept, token, _ = await asyncio.to_thread(transfer.restore_apart, site.database.folder, file)
    return to_the_table(request, await site.rooms.get(kept.id), token)


@router.get("/tables/{table}")
async def export_table(request: Request, table: str) -> Response:
    access.require_operator(request)
    database = site_of(request).database
    kept = await asyncio.to_thread(tables.record, database, table)
    file = await asyncio.to_thread(transfer.export, database, kept)
    return download(file, f"{kept.name}.stakes.json", "application/json")


@router.get("/tables/{table}/repair")
async def examine_table(request: Request, table: str) -> Response:
    access.require_operator(request)
    found = await asyncio.to_thread(site_of(request).rooms.examine, table)
    return json_response({"kept": found.kept, "lost": found.lost})


@router.post("/tables/{table}/repair")
async def repair_table(request: Request, table: str) -> Response:
    access.require_operator(request)
    return json_response({"done": await asyncio.shield(site_of(request).rooms.repair(table))})


@router.post("/tables/{table}/delete")
async def delete_table(request: Request, table: str) -> Response:
    access.require_operator(request)
    await asyncio.shield(site_of(request).rooms.discard(table))
    return json_response({"go": "/operator"})


@router.post("/tables/{table}/seat")
async def take_gm_seat(request: Request, table: str) -> Response:
    access.require_operator(request)
    room = await site_of(request).rooms.get(table)
    if (gm := room.table.log.knowledge.public.gm.id) in access.seats_held(request, room):
        return json_response({"go": f"/t/{table}?as={gm}"})
    _, secret = await room.private_link(None)
    return to_the_table(request, room, await room.follow_link(secret))


@router.post("/tables/{table}/link")
async def link_for_gm(request: Request, table: str) -> Response:
    access.require_operator(request)
    room = await site_of(request).rooms.get(table)
    return shown_link(request, room, *await room.private_link(None))
