"""The page of whoever runs the server: every table, its backups, and the repair."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from datetime import date
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from stakes.core.data import Data, Name
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal, Unknown
from stakes.files import table_files
from stakes.service.rooms import TABLES_A_HOST
from stakes.store import checking, hosts, tables, transfer
from stakes.store.database import BACKUPS, StoreError
from stakes.store.recovery import backups
from stakes.web import access
from stakes.web.requests import chunks_of, download, json_of, json_response
from stakes.web.routes.play.joining import go_to_table, private_link_response
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter(prefix="/operator", include_in_schema=False)

_BACKUP_BYTES = 10_000_000_000


class Key(Data):
    key: Name


@router.get("")
async def operator_page(request: Request) -> Response:
    if not access.is_operator(request):
        return page("operator.html", tables=None)
    site = site_of(request)
    listed, admitted = [], []
    damage = site.upkeep.damage
    try:
        listed = await asyncio.to_thread(tables.listing, site.database)
        admitted = await asyncio.to_thread(hosts.everyone, site.database)
    except StoreError:
        damage = damage._replace(to_store=damage.to_store or checking.UNREADABLE)
    copies = [(copy.name, copy.stat()) for copy in backups.restorable(site.database)]
    shown = {"damage": damage, "backups": copies, "backup_trouble": site.upkeep.backup_trouble}
    return page(
        "operator.html",
        200,
        tables=listed,
        hosts=admitted,
        quota=TABLES_A_HOST,
        days=backups.DAYS,
        may_share=bool(site.sharing.choices),
        **shown,
    )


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
    async with _saved_upload(request, table_files.FILE_BYTES, "A table’s file") as file:
        record, token, _ = await site.upkeep.import_table(file)
    return go_to_table(request, await site.rooms.get(record.id), token)


@router.get("/tables/{table}")
async def export_table(request: Request, table: str) -> Response:
    access.require_operator(request)
    database = site_of(request).database
    record = await asyncio.to_thread(tables.record, database, table)
    file = await asyncio.to_thread(transfer.export, database, record)
    return download(file, f"{record.name}.stakes.json", "application/json")


@router.get("/repair")
async def preview_repair(request: Request, table: str | None = None) -> Response:
    access.require_operator(request)
    account = await asyncio.shield(site_of(request).upkeep.preview_repair(table))
    folder = site_of(request).database.folder / BACKUPS
    advice = f"If you have a downloaded backup, put it in {folder} first. It can fill the gaps."
    return json_response({"losses": [*account.losses, advice] if account.losses else []})


@router.post("/repair")
async def repair(request: Request, table: str | None = None) -> Response:
    access.require_operator(request)
    account = await asyncio.shield(site_of(request).upkeep.repair(table))
    return json_response({"done": account.in_words()})


@router.get("/backup")
async def download_backup(request: Request) -> Response:
    access.require_operator(request)
    database = site_of(request).database
    with ExitStack() as stack:
        file = stack.enter_context(backups.scratch(database)) / f"stakes-{date.today()}.sqlite3"
        await asyncio.to_thread(database.back_up, file)
        tidying = BackgroundTask(stack.pop_all().close)
    return FileResponse(file, 200, None, "application/vnd.sqlite3", tidying, file.name)


@router.post("/backup")
async def restore_uploaded_backup(request: Request) -> Response:
    access.require_operator(request)
    async with _saved_upload(request, _BACKUP_BYTES, "A backup") as file:
        return await _restore(request, file)


@router.post("/backups")
async def restore_kept_backup(request: Request, name: str = "") -> Response:
    access.require_operator(request)
    for backup in backups.restorable(site_of(request).database):
        if backup.name == name:
            return await _restore(request, backup)
    raise Refusal("no_backup", "That backup is no longer kept. Reload this page.")


@router.post("/tables/{table}/delete")
async def delete_table(request: Request, table: str) -> Response:
    access.require_operator(request)
    await asyncio.shield(site_of(request).upkeep.discard(table))
    return json_response({"go": "/operator"})


@router.post("/tables/{table}/seat")
async def take_gm_seat(request: Request, table: str) -> Response:
    access.require_operator(request)
    return await seat_as_gm(request, table)


async def seat_as_gm(request: Request, table: str) -> Response:
    room = await site_of(request).rooms.get(table)
    if (gm := room.table.log.knowledge.public.gm.id) in access.seats_held(request, room):
        return json_response({"go": f"/t/{table}?as={gm}"})
    _, secret = await room.private_link(None)
    return go_to_table(request, room, await room.follow_link(secret))


@router.post("/tables/{table}/link")
async def link_for_gm(request: Request, table: str) -> Response:
    access.require_operator(request)
    room = await site_of(request).rooms.get(table)
    return private_link_response(request, room, *await room.private_link(None))


async def _restore(request: Request, backup: Path) -> Response:
    losses = (await asyncio.shield(site_of(request).upkeep.restore(backup))).losses
    done = "The backup is restored. To undo that, go back to the copy made before the restore."
    warning = ["It was damaged, and is not whole."] if losses else []
    return json_response({"done": [done, *warning, *losses]})


@asynccontextmanager
async def _saved_upload(request: Request, most_bytes: int, what: str) -> AsyncIterator[Path]:
    with backups.scratch(site_of(request).database) as folder:
        file = folder / "upload"
        with file.open("wb") as saved:
            async for chunk in chunks_of(request, most_bytes, what):
                saved.write(chunk)
        yield file
