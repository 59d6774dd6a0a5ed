"""The sockets: one of JSON views for programs, and one of updates for the table page."""

import asyncio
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


async def views(socket: WebSocket) -> None:
    await _stream(socket, Views)


async def updates(socket: WebSocket) -> None:
    wants = open_parts_in(socket.query_params)
    read = socket.query_params.get("after", "0")[:20]
    after = int(read) if read.isdecimal() else None
    await _stream(socket, lambda room, seat: Updates(Screen(room, seat, wants, after)))


async def _stream(socket: WebSocket, start: Callable[[Room, SeatId], Feed]) -> None:
    try:
        room, token = await seated(socket, socket.path_params["table"])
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
    try:
        # Nothing queues for a slow reader: it gets the latest when it is ready, or is dropped.
        while await connection.woken.wait() and not (listening.done() or connection.shut_out):
            connection.woken.clear()
            # A pong comes after any news, so that it tells the page that it is up to date.
            owed = pongs[:]
            pongs.clear()
            messages = await feed.news(), *owed
            for message in () if connection.shut_out else filter(None, messages):
                async with asyncio.timeout(SEND_SECONDS):
                    await socket.send_text(message.decode())
        if connection.shut_out:
            async with asyncio.timeout(SEND_SECONDS):
                await socket.close(1008)
    except (WebSocketDisconnect, TimeoutError):
        pass
    finally:
        listening.cancel()
