"""Reading what a request sent, and making answers."""

from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import quote

import msgspec
from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from stakes.core.refusal import Malformed, TooLarge

MOVE_BYTES = 1_000_000


async def chunks_of(request: Request, most_bytes: int, what: str) -> AsyncIterator[bytes]:
    size = 0
    if int(request.headers.get("content-length", 0)) <= most_bytes:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > most_bytes:
                break
            yield chunk
        else:
            return
    raise TooLarge(f"{what} can be at most {most_bytes // 1_000_000} MB.")


async def body_of(request: Request, most_bytes: int, what: str) -> bytes:
    return b"".join([chunk async for chunk in chunks_of(request, most_bytes, what)])


async def json_of(request: Request) -> Any:
    return decoded(await body_of(request, MOVE_BYTES, "A request"))


def decoded(body: bytes) -> Any:
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Malformed(f"The request is not JSON in UTF-8 ({error}).") from error
    except RecursionError as error:
        raise Malformed("The request is nested too deeply.") from error


def json_response(data: object, status: int = 200) -> Response:
    """Return data as a JSON response. Bytes are taken to be JSON already."""
    json = data if isinstance(data, bytes) else msgspec.json.encode(data)
    return Response(json, status, media_type="application/json")


def download(content: bytes | str | Iterator[bytes], filename: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='')}"
    kind: Any = Response if isinstance(content, bytes | str) else StreamingResponse
    response: Response = kind(content, 200, {"Content-Disposition": disposition}, media_type)
    return response
