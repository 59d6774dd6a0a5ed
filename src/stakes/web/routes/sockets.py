"""The sockets: one of JSON views for programs, and one of updates for the table page."""

import asyncio
from collections.abc import Callable

import msgspec
from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.web.access import seated
from stakes.web.live.connections import Connection
from stakes.web.live.room import Room
from stakes.web.live.screen import Screen

router = APIRouter()
News = Callable[[], bytes | None]
PATIENCE = 5
"""Seconds that a reader may leave its connection full."""
_BETWEEN_MESSAGES = 0.1


@router.websocket("/api/tables/{table}/live")
async def views(socket: WebSocket, table: str) -> None:
    def changed_views(room: Room, seat: SeatId) -> News:
        sent = None

        def news() -> bytes | None:
            nonlocal sent
            view = msgspec.json.encode(room.table.view(seat))
            before, sent = sent, hash(view)
            return view if sent != before else None

        return news

    await _stream(socket, table, changed_views)


@router.websocket("/t/{table}/live")
async def updates(socket: WebSocket, table: str, after: int = 0) -> None:
    def screen_updates(room: Room, seat: SeatId) -> News:
        screen = Screen(room, seat, after)
        return lambda: msgspec.json.encode(update) if (update := screen.update()) else None

    await _stream(socket, table, screen_updates)


async def _stream(socket: WebSocket, table: str, start: Callable[[Room, SeatId], News]) -> None:
    try:
        room, token = await seated(socket, table)
        with room.connections.opened(room.seat_of(token).id, token) as connection:
            await socket.accept()
            await _serve(socket, connection, start(room, connection.seat))
    except Refusal:
        await socket.close(1008)


async def _serve(socket: WebSocket, connection: Connection, news: News) -> None:
    pinged = asyncio.Event()

    async def listen() -> None:
        while (message := await socket.receive())["type"] != "websocket.disconnect":
            # A page cannot see protocol pings, and a phone that slept may hold a dead socket.
            if message.get("text") == "ping":
                pinged.set()
                connection.woken.set()
            await asyncio.sleep(_BETWEEN_MESSAGES)

    listening = asyncio.create_task(listen())
    listening.add_done_callback(lambda _: connection.woken.set())
    try:
        # Nothing queues for a slow reader: it gets the latest when it is ready, or is dropped.
        while await connection.woken.wait() and not (listening.done() or connection.shut_out):
            connection.woken.clear()
            # A pong comes after any news, so that it tells the page that it is up to date.
            messages = news(), b"pong" if pinged.is_set() else None
            pinged.clear()
            for message in filter(None, messages):
                async with asyncio.timeout(PATIENCE):
                    await socket.send_text(message.decode())
        if connection.shut_out:
            async with asyncio.timeout(PATIENCE):
                await socket.close(1008)
    except (WebSocketDisconnect, TimeoutError):
        pass
    finally:
        listening.cancel()
