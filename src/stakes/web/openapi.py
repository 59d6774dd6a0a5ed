"""Describes our msgspec types to FastAPI, which on its own knows only pydantic's."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from msgspec.json import schema_components

from stakes.catalogue import all_games
from stakes.core.data import Data
from stakes.table.prompting import moves_of

MOVES = "Move"
_REF = "#/components/schemas/{name}"
_FAILURES = {
    401: "No token of a seat at this table",
    403: "This seat may not",
    404: "No such table",
    409: "The rules refuse it",
    413: "Past a limit",
    422: "Malformed",
    429: "Too many requests",
    503: "It could not be saved, or the table cannot be opened",
}


class Error(Data):
    code: str
    detail: str


_types: dict[type, None] = {Error: None}


def route_schema(
    sent: type | str | None,
    answer: type | None,
    status: int = 200,
    seated: bool = True,
    headers: tuple[str, ...] = (),
) -> Any:
    """Return a route decorator's arguments, for a route that reads and writes its own JSON."""
    responses = {code: {"description": text, **_json(Error)} for code, text in _FAILURES.items()}
    extra: dict[str, Any] = {"security": [{"seat": []}]} if seated else {}
    if headers:
        extra["parameters"] = [
            {"name": header, "in": "header", "schema": {"type": "string"}} for header in headers
        ]
    if sent:
        extra["requestBody"] = {"required": True, **_json(sent)}
    responses[status] = _json(answer) if answer else {}
    return {"status_code": status, "responses": responses, "openapi_extra": extra}


def document(app: FastAPI) -> dict[str, Any]:
    moves = dict.fromkeys(move for game in all_games() for move in moves_of(game).values())
    schemas, components = schema_components([*_types, *moves], ref_template=_REF)
    # A move may share a class name with one of these, and then msgspec qualifies both.
    for kind, schema in zip(_types, schemas, strict=False):
        components.setdefault(kind.__name__, schema)
    components[MOVES] = {"anyOf": list(schemas[len(_types) :])}
    security = {"seat": {"type": "http", "scheme": "bearer"}}
    generated = get_openapi(title=app.title, version=app.version, routes=app.routes)
    return generated | {"components": {"schemas": components, "securitySchemes": security}}


def _json(kind: type | str) -> dict[str, Any]:
    if isinstance(kind, type):
        _types[kind] = None
    name = kind if isinstance(kind, str) else kind.__name__
    return {"content": {"application/json": {"schema": {"$ref": _REF.format(name=name)}}}}
