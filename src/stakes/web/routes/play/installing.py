"""The page as an app on a phone's home screen."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from stakes.core.refusal import Refusal
from stakes.web.access import seated
from stakes.web.requests import json_response

router = APIRouter(include_in_schema=False)

_MANIFEST = {
    "id": "/",
    "name": "Stakes",
    "short_name": "Stakes",
    "start_url": "/",
    "scope": "/",
    "display": "standalone",
    "background_color": "#1d4438",
    "theme_color": "#1d4438",
    "icons": [
        {
            "src": f"/static/icons/{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ],
}


@router.get("/manifest.webmanifest")
async def manifest(request: Request, table: str = "") -> Response:
    """Return the app's description. For Safari, it starts at a private link to the sender's seat.

    An app that Safari adds has storage of its own. Other browsers' apps share the seat already,
    and Chrome sends the description to Google.
    """
    own: dict[str, str] = {}
    browser = request.headers.get("user-agent", "")
    if table and "AppleWebKit" in browser and "Chrome" not in browser:
        with suppress(Refusal):
            room, token = await seated(request, table)
            seat, secret = room.seat_of(token).id, await room.home_screen_link(token)
            own = {"id": f"/t/{room.id}", "start_url": f"/t/{room.id}/sit?app={seat}#{secret}"}
            own |= {"name": room.table.name, "short_name": room.table.name}
    response = json_response(_MANIFEST | own)
    response.headers["Content-Type"] = "application/manifest+json"
    return response
