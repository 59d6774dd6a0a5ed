"""The routes that a busy server mostly serves: a move, and the two sockets.

They go round FastAPI, whose many layers would be resumed at every wake of a socket.
"""

import logging
import re

from fastapi import Request, WebSocket
from starlette.types import Receive, Scope, Send

from stakes.web import failures
from stakes.web.routes.play import api, sockets

logger = logging.getLogger("stakes")

_MOVE = re.compile(r"/api/tables/([^/]+)/moves")
_SOCKET = re.compile(r"/(api/tables|t)/([^/]+)/live")


async def served(scope: Scope, receive: Receive, send: Send) -> bool:
    """Serve a request if it is for one of these, and return whether it was."""
    if scope["type"] == "websocket" and (path := _SOCKET.fullmatch(scope["path"])):
        route = sockets.updates if path[1] == "t" else sockets.views
        await route(WebSocket(scope, receive, send), path[2])
    elif scope.get("method") == "POST" and (path := _MOVE.fullmatch(scope["path"])):
        request = Request(scope, receive)
        try:
            response = await api.make_move(request, path[1])
        except Exception as error:
            if not isinstance(error, failures.EXPECTED):
                logger.exception("A move at table %s met a fault", path[1])
            response = await failures.answer(request, error)
        await response(scope, receive, send)
    else:
        return False
    return True
