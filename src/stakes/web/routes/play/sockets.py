"""The sockets: one of JSON views for programs, and one of updates for the table page."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

from fastapi import WebSocket, WebSocketDisconnect
from starlette.datastructures import QueryParams

from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.service.connections import Connection
from stakes.service.presenter import encode
from stakes.service.room import Room
from stakes.web.access import seated
from stakes.web.live.parts import open_parts_in
from stakes.web.live.screen import Screen

SEND_SECONDS = 5
"""The time for which a reader may leave its connection full."""
_BETWEEN_MESSAGES = 0.05
_sending: dict[asyncio.Timeout, float] = {}
"""Since when each connection has been writing. One watch over all spares a timer a message."""


class Feed(Protocol):
    async def news(self) -> bytes | None: ...
    def set_open_parts(self, query: str) -> None: ...


class Views:
    def __init__(self, room: Room, seat: SeatId) -> None:
        self._room, self._seat, self._sent = room, seat, b""

    async def news(self) -> bytes | None:
        before, self._sent = self._sent, await self._room.view(self._seat)
        return self._sent if self._sent != before else None

    def set_open_parts(self, query: str) -> None:
        pass


class Updates:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    async def news(self) -> bytes | None:
        return encode(update) if (update := await self._screen.update()) else None

    def set_open_parts(self, query: str) -> None:
        self._screen.wants = open_parts_in(QueryParams(query))


async def drop_the_stuck() -> None:
    while True:
        await asyncio.sleep(1)
        for limit, since in _sending.items():
            if time.monotonic() > since + SEND_SECONDS and not limit.expired():
                limit.reschedule(0)


async def views(socket: WebSocket, table: str) -> None:
    await _stream(socket, table, Views)


async def updates(socket: WebSocket, table: str) -> None:
    wants = open_parts_in(socket.query_params)
    read = socket.query_params.get("after", "0")[:20]
    after = int(read) if read.isdecimal() else None
    await _stream(socket, table, lambda room, seat: Updates(Screen(room, seat, wants, after)))


async def _stream(socket: WebSocket, table: str, start: Callable[[Room, SeatId], Feed]) -> None:
    try:
        room, token = await seated(socket, table)
        with room.connections.opened(room.seat_of(token).id, token) as connection:
            await socket.accept()
            await _serve(socket, room, connection, start(room, connection.seat))
    except Refusal:
        await socket.close(1008)


async def _serve(socket: WebSocket, room: Room, connection: Connection, feed: Feed) -> None:
    pongs: list[bytes] = []

    async def listen() -> None:
        # A page cannot see protocol pings, and a phone that slept may hold a dead socket. After a
        # question mark, its ping says what it now has open.
        while (message := await socket.receive())["type"] != "websocket.disconnect":
            word, asking, query = (message.get("text") or "").partition("?")
            if word == "ping":
                if asking:
                    feed.set_open_parts(query)
                pongs[:] = [f"pong{asking}{query}".encode()]
                connection.woken.set()
            elif word == "typing" and connection.seat in room.table.log.knowledge.public.seats:
                room.connections.note_typing(connection.seat)
            await asyncio.sleep(_BETWEEN_MESSAGES)

    listening = asyncio.create_task(listen())
    listening.add_done_callback(lambda _: connection.woken.set())
    limit = asyncio.timeout(None)
    try:
        async with limit:
            # Nothing queues for a slow reader: it gets the latest when it is ready, or is dropped.
            while await connection.woken.wait() and not (listening.done() or connection.shut_out):
                connection.woken.clear()
                # A pong comes after any news, so that it tells the page that it is up to date.
                owed, pongs = pongs, []
                for message in (await feed.news(), *owed):
                    if message and not connection.shut_out:
                        _sending[limit] = time.monotonic()
                        await socket.send({"type": "websocket.send", "text": message.decode()})
                        del _sending[limit]
            if connection.shut_out:
                _sending[limit] = time.monotonic()
                await socket.close(1008)
    except (WebSocketDisconnect, TimeoutError):
        pass
    finally:
        _sending.pop(limit, None)
        listening.cancel()
