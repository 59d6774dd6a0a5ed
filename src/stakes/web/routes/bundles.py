"""Serves the bundles."""

import asyncio
import mimetypes

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from stakes.web import bundles

router = APIRouter(include_in_schema=False)


@router.get("/bundles/{digest}/{listed:path}")
async def bundle(request: Request, digest: str, listed: str) -> Response:
    names = tuple(dict.fromkeys(listed.split(",")))
    if not bundles.sources().keys() >= {*names}:
        raise HTTPException(404)
    headers = {"Vary": "Accept-Encoding"}
    if digest == bundles.digest():
        headers["Cache-Control"] = "public, max-age=31536000, immutable"
    if takes_gzip := "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    content = await asyncio.to_thread(bundles.compressed if takes_gzip else bundles.joined, names)
    return Response(content, 200, headers, mimetypes.guess_type(names[0])[0])
