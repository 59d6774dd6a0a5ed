"""Jinja, set up so that whatever users typed stays text."""

from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

import jinja2
import msgspec
import segno
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from stakes.core.display import Dice, colour_for
from stakes.table.story.emphasis import emphasised
from stakes.table.story.markdown import as_html
from stakes.web import bundles

environment = jinja2.Environment(
    loader=jinja2.PackageLoader("stakes.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.globals["bundle"] = bundles.address
environment.filters["json"] = lambda data: msgspec.json.encode(data).decode()
environment.filters["qr"] = lambda link: segno.make(link, error="m").svg_data_uri(
    scale=6, light="#fff"
)
environment.filters["colour"] = colour_for
environment.filters["path"] = lambda link: urlsplit(link).path
environment.filters["emphasis"] = lambda text: Markup(emphasised(text, escape, as_html=True))
environment.filters["markdown"] = lambda text, table="": Markup(as_html(text, table))


def page(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    # Back shows a stored page without asking, and an edit of that would undo newer work.
    return HTMLResponse(fragment(template, **values), status, {"Cache-Control": "no-store"})


def fragment(template: str, /, **values: Any) -> str:
    return environment.get_template(template).render(values)


def part(macro: str, *values: Any) -> str:
    """Render one of the macros of `parts.html`."""
    return str(_macros()[macro](*values))


def compile_the_tables_page() -> None:
    """Do now what would keep the first page after a start waiting, and every table with it."""
    for template in ("base.html", "table.html"):
        environment.get_template(template)
    _macros()
    bundles.digest()


@cache
def _macros() -> dict[str, Any]:
    # These are drawn at every move, and never use a dot on a dict, which Jinja would check for.
    quick = environment.overlay(cache_size=0)
    vars(quick)["getattr"] = getattr
    return vars(quick.get_template("parts.html").module)


def _faces(throw: Dice) -> str:
    """Return a throw's faces in plain text, for more dice than are worth drawing."""
    shapes = dict.fromkeys(throw.deciding, "{}*") | dict.fromkeys(throw.dropped, "({})")
    return " ".join(shapes.get(place, "{}").format(face) for place, face in enumerate(throw.faces))


environment.filters["faces"] = _faces
environment.filters["gauge"] = lru_cache(maxsize=1024)(lambda gauge: Markup(part("gauge", gauge)))
