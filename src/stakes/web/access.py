"""Who is asking: a seat, a host, the operator, or nobody."""

import hmac
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from stakes.core.data import MOST_SEATS
from stakes.core.refusal import Forbidden, Unknown
from stakes.core.seats import SeatId
from stakes.rates import Rate
from stakes.service.room import Room
from stakes.store import hosts, tables
from stakes.store.hosts import OPERATOR, Host
from stakes.store.tokens import Holder, digest
from stakes.web.limits import OPENINGS, READS
from stakes.web.site import site_of

COOKIE = "seat-"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_SEAT_COOKIE = re.compile(COOKIE + "[0-9a-f]{12}")
# nginx takes 8 kB of a request's cookies, and 4 kB of an answer's headers.
_COOKIE_BYTES, _FORGOTTEN_AT_ONCE = 4_000, 20
_FROM_A_PROXY = ("forwarded", "x-forwarded", "x-real-ip", "via", "cf-", "true-client-ip")
"""The prefixes of the headers that proxies add."""


async def seated(connection: HTTPConnection, table: str, rate: Rate = READS) -> tuple[Room, str]:
    """Return the room and the sender's token. A browser with several seats picks with `?as=`."""
    site = site_of(connection)
    room = await site.rooms.get(table)
    wanted = None if _bearer(connection) else connection.query_params.get("as")
    fitting = (
        token
        for token, holder in tokens_held(connection, room).items()
        if holder.seated and wanted in (None, str(holder.seat))
    )
    token = next(fitting, "")
    if not token and wanted and _wants_a_page(connection) and seats_held(connection, room):
        # Someone has passed on the address of their own page.
        own = connection.url.remove_query_params("as")
        raise HTTPException(303, headers={"Location": f"{own.path}?{own.query}".rstrip("?")})
    site.limits.spend(rate, (table, room.seat_of(token).id))
    return room, token


async def room_of_gm(request: Request, table: str) -> Room:
    room, token = await seated(request, table)
    room.require_gm(token)
    return room


def tokens_held(connection: HTTPConnection, room: Room) -> dict[str, Holder]:
    """Return the tokens that came with this request and mean something here."""
    if token := _bearer(connection):
        tokens = [token]
    else:
        require_own_page(connection)
        tokens = connection.cookies.get(COOKIE + room.id, "").split(".")[:MOST_SEATS]
    return {token: holder for token in tokens if (holder := room.tokens.holder(token))}


def seats_held(connection: HTTPConnection, room: Room) -> list[SeatId]:
    return sorted(
        {holder.seat for holder in tokens_held(connection, room).values() if holder.seated}
    )


def remember_tokens(response: Response, request: Request, room: Room, *new: str) -> Response:
    """Add to the browser's tokens, and keep them from expiring."""
    tokens: Iterable[str] = dict.fromkeys([*new, *tokens_held(request, room)])
    if not _bearer(request):
        _set_cookie(response, request, COOKIE + room.id, ".".join(list(tokens)[:MOST_SEATS]))
        for name in _surplus_cookies(request, COOKIE + room.id)[:_FORGOTTEN_AT_ONCE]:
            response.delete_cookie(name)
    return response


def is_operator(connection: HTTPConnection) -> bool:
    key = _bearer(connection) or connection.cookies.get(_key_cookie(connection), "")
    return is_key(connection, key)


def is_key(connection: HTTPConnection, key: str) -> bool:
    return hmac.compare_digest(digest(key), digest(site_of(connection).key))


def remember_key(response: Response, request: Request) -> Response:
    _set_cookie(response, request, _key_cookie(request), site_of(request).key)
    return response


def remember_host(response: Response, request: Request, token: str) -> Response:
    _set_cookie(response, request, _host_cookie(request), token)
    return response


def admitted_host(connection: HTTPConnection) -> Host | None:
    token = _bearer(connection) or connection.cookies.get(_host_cookie(connection), "")
    return hosts.holding(site_of(connection).database, token) if token else None


def host_of(connection: HTTPConnection) -> str | None:
    """Return as whom the sender makes tables and uses the lab, or None if they may not.

    Loopback proves nothing, since a tunnel's requests come from there too.
    """
    if is_operator(connection):
        return OPERATOR
    if host := admitted_host(connection):
        return host.id
    proxied = any(name.startswith(_FROM_A_PROXY) for name in connection.headers)
    return None if site_of(connection).reach.guarded or proxied else OPERATOR


def require_host(request: Request) -> str:
    require_own_page(request)
    if (host := host_of(request)) is None:
        raise Unknown("no_key", "On this server, that needs the operator’s key, or a host’s link.")
    return host


def require_opening(request: Request) -> str:
    site_of(request).limits.spend(OPENINGS, host := require_host(request))
    return host


def require_operator(request: Request) -> None:
    require_own_page(request)
    if not is_operator(request):
        raise Unknown("no_key", "That needs the operator’s key.")


def require_own_page(connection: HTTPConnection) -> None:
    """Refuse a request from another site's page, since browsers send cookies unasked."""
    origin = connection.headers.get("origin")
    if origin is not None:
        ours = (connection.headers.get("host"), urlsplit(site_of(connection).reach.url).netloc)
        if origin.partition("://")[2] not in ours:
            raise Forbidden("That request came from another site's page.", "cross_site")


def _surplus_cookies(request: Request, current: str) -> list[str]:
    """Return the seat cookies to drop: first of tables that are gone, then the longest idle."""
    over = len(request.headers.get("cookie", "")) - _COOKIE_BYTES
    if over <= 0:
        return []
    played = {
        COOKIE + table.id: table.played_at for table in tables.listing(site_of(request).database)
    }
    ours = (name for name in request.cookies if _SEAT_COOKIE.fullmatch(name) and name != current)
    sizes = {name: len(f"{name}={request.cookies[name]}; ") for name in ours}
    over = sum(sizes.values()) - _COOKIE_BYTES
    surplus = []
    for name in sorted(sizes, key=lambda name: played.get(name) or 0):
        if over > 0:
            surplus.append(name)
            over -= sizes[name]
    return surplus


def _wants_a_page(connection: HTTPConnection) -> bool:
    accepted = connection.headers.get("accept", "")
    return connection.scope.get("method") == "GET" and "text/html" in accepted


def _bearer(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _key_cookie(connection: HTTPConnection) -> str:
    # Cookies are shared by every server on a host, whatever its port.
    return f"operator-{digest(site_of(connection).key)[:8]}"


def _host_cookie(connection: HTTPConnection) -> str:
    return _key_cookie(connection).replace("operator", "host")


def _set_cookie(response: Response, request: Request, name: str, value: str) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, _COOKIE_SECONDS, secure=secure, httponly=True)
