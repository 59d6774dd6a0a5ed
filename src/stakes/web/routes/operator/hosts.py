"""Hosts: the operator makes and revokes them, and each has a page of their own tables."""

import asyncio
import secrets

from fastapi import APIRouter, Request, Response

from stakes.core.data import Data, Name
from stakes.core.forms.validation import read
from stakes.core.refusal import Refusal, TooLarge, Unknown
from stakes.core.text.names import match
from stakes.core.text.words import quoted
from stakes.service.rooms import TABLES_A_HOST
from stakes.store import hosts, tables
from stakes.store.hosts import Host
from stakes.web import access
from stakes.web.hosting.reach import Reach
from stakes.web.openapi import route_schema
from stakes.web.requests import json_of, json_response
from stakes.web.routes.operator.upkeep import Key, seat_as_gm
from stakes.web.site import site_of
from stakes.web.templating import page

router = APIRouter()
MOST_HOSTS = 100
_OLD_LINK = "That link is old, or not for this server. Ask its operator for a new one."


class NewHost(Data):
    name: Name


class Admitted(NewHost):
    token: str
    link: str
    warning: str
    """Why the link will not work, or not for long."""


class ListedHost(NewHost):
    tables: int


class Hosts(Data):
    hosts: list[ListedHost]


@router.post("/api/hosts", **route_schema(NewHost, Admitted, 201, seated=False))
async def admit(request: Request) -> Response:
    """As the operator, let someone host. A name that was revoked gets its tables back."""
    access.require_operator(request)
    site, name = site_of(request), read(NewHost, await json_of(request)).name
    async with site.saving:
        everyone = await asyncio.to_thread(hosts.everyone, site.database)
        host = _named(name, everyone)
        if host and not host.is_revoked:
            detail = f"{quoted(host.name)} is a host already. For a new link, revoke the old one."
            raise Refusal("name_taken", detail)
        if sum(not other.is_revoked for other in everyone) >= MOST_HOSTS:
            raise TooLarge(f"A server has at most {MOST_HOSTS} hosts.")
        host, token = host or Host.new(name), secrets.token_urlsafe(24)
        await site.writer.write(host.admit_sql(token))
    link = f"{site.reach.url}/host#{token}"
    return json_response(Admitted(host.name, token, link, _warning(site.reach)), 201)


def _warning(reach: Reach) -> str:
    again = "Then revoke this link and make another, which loses nothing."
    if reach.local_only or reach.trouble:
        return f"They cannot open this, since Stakes is not shared. Turn on Sharing. {again}"
    if not reach.is_lasting:
        return f"This works only until the address changes, as it may at the next start. {again}"
    return ""


@router.get("/api/hosts", **route_schema(None, Hosts, seated=False))
async def list_hosts(request: Request) -> Response:
    """As the operator, list the hosts."""
    access.require_operator(request)
    database = site_of(request).database

    def listed() -> list[ListedHost]:
        present = (host for host in hosts.everyone(database) if not host.is_revoked)
        return [ListedHost(host.name, tables.opened_by(database, host.id)) for host in present]

    return json_response(Hosts(await asyncio.to_thread(listed)))


@router.delete("/api/hosts/{name:path}", **route_schema(None, NewHost, seated=False))
async def revoke(request: Request, name: str) -> Response:
    """As the operator, revoke a host. Their tables play on."""
    access.require_operator(request)
    site = site_of(request)
    host = _named(name, await asyncio.to_thread(hosts.everyone, site.database))
    if host is None or host.is_revoked:
        raise Refusal("no_host", f"No host is called {quoted(name)}.")
    await site.writer.write(host.revoke_sql())
    return json_response(NewHost(host.name))


@router.get("/host", include_in_schema=False)
async def host_page(request: Request) -> Response:
    host = access.admitted_host(request)
    every = await asyncio.to_thread(tables.listing, site_of(request).database) if host else []
    own = [table for table in every if host and table.host == host.id]
    return page("host.html", host=host, tables=own, most=TABLES_A_HOST)


@router.post("/host", include_in_schema=False)
async def follow_link(request: Request) -> Response:
    access.require_own_page(request)
    token = read(Key, await json_of(request)).key
    if not await asyncio.to_thread(hosts.holding, site_of(request).database, token):
        raise Unknown("no_key", _OLD_LINK)
    return access.remember_host(json_response({"go": "/"}), request, token)


@router.post("/host/tables/{table}/seat", include_in_schema=False)
async def take_gm_seat(request: Request, table: str) -> Response:
    await _require_own(request, table)
    return await seat_as_gm(request, table)


@router.post("/host/tables/{table}/delete", include_in_schema=False)
async def delete_table(request: Request, table: str) -> Response:
    await _require_own(request, table)
    await asyncio.shield(site_of(request).upkeep.discard(table))
    return json_response({"go": "/host"})


async def _require_own(request: Request, table: str) -> None:
    access.require_own_page(request)
    if (host := access.admitted_host(request)) is None:
        raise Unknown("no_key", _OLD_LINK)
    if (await asyncio.to_thread(tables.record, site_of(request).database, table)).host != host.id:
        raise tables.NoSuchTable


def _named(name: str, everyone: list[Host]) -> Host | None:
    return next((host for host in everyone if match(name, [host.name])), None)
