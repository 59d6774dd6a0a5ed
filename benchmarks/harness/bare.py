"""The least that a move could cost: uvicorn syncing a row and making four pushes, with no game."""

import asyncio
import socket
import sys
from collections import defaultdict
from pathlib import Path

import uvicorn

from stakes.store.database import Database
from stakes.store.writer import Writer

writer = Writer(Database(Path(sys.argv[1])))
seats = defaultdict(list)


async def app(scope, receive, send):
    message, table = await receive(), scope["path"].split("/")[3]
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
        seats[table].append(send)
        await asyncio.Future()
    text = message["body"].decode()
    await writer.write(("INSERT OR REPLACE INTO rule_sets VALUES (?, '', '', ?)", (table, text)))
    for push in seats[table]:
        await push({"type": "websocket.send", "text": text})
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"0")]}
    )
    await send({"type": "http.response.body"})


listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f":{listener.getsockname()[1]}", flush=True)
options = {"lifespan": "off", "log_level": "warning", "ws_per_message_deflate": False}
uvicorn.Server(uvicorn.Config(app, **options)).run([listener])
