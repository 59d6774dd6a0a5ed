"""Turns whatever stopped a request into its answer: a page for a browser, and JSON otherwise."""

from math import ceil

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from stakes.core.refusal import Busy, Forbidden, Malformed, Refusal, TooLarge, Unknown
from stakes.store.database import StoreError
from stakes.store.tables import NoSuchTable
from stakes.web.openapi import Error
from stakes.web.requests import json_response
from stakes.web.templating import page

EXPECTED = Refusal, HTTPException, RequestValidationError, ClientDisconnect
_STATUSES = {
    Unknown: 401,
    Forbidden: 403,
    NoSuchTable: 404,
    TooLarge: 413,
    Malformed: 422,
    Busy: 429,
    StoreError: 503,
    Refusal: 409,
}


async def answer(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
            body = Error(error.code, error.detail)
        case RequestValidationError():
            faults = (f"“{fault['loc'][-1]}”: {fault['msg']}." for fault in error.errors())
            status, body = 422, Error("malformed", " ".join(faults))
        case HTTPException(status_code=303):
            return Response(None, 303, error.headers)
        case HTTPException(status_code=404):
            status, body = 404, Error("not_found", "There is nothing at this address.")
        case HTTPException():
            status, body = error.status_code, Error("http", f"{error.detail}.")
        case ClientDisconnect():
            status, body = 400, Error("cut_short", "The request was cut short.")
        case _:
            detail = "The game or the server has a fault. The server’s log says more."
            status, body = 500, Error("fault", detail)
    wants_html = "text/html" in request.headers.get("accept", "")
    if wants_html and not request.url.path.startswith("/api/"):
        return page("refused.html", status, detail=body.detail, code=body.code)
    response = json_response(body, status)
    response.headers.update(getattr(error, "headers", None) or {})
    if isinstance(error, Busy):
        response.headers["Retry-After"] = str(ceil(error.seconds))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
