"""Jinja, set up so that whatever users typed stays text."""

from collections import OrderedDict
from typing import Any
from urllib.parse import urlsplit

import jinja2
import msgspec
import segno
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from stakes.table.story.emphasis import emphasised

environment = jinja2.Environment(
    loader=jinja2.PackageLoader("stakes.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters["json"] = lambda data: msgspec.json.encode(data).decode()
environment.filters["qr"] = lambda link: segno.make(link, error="m").svg_data_uri(
    scale=6, light="#fff"
)
environment.filters["path"] = lambda link: urlsplit(link).path
environment.filters["emphasis"] = lambda text: Markup(emphasised(text, escape, as_html=True))

_MOST_KEPT, _LARGEST_KEPT = 3_000, 8_000
_parts: OrderedDict[tuple[str, bytes], str] = OrderedDict()


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    html = environment.get_template(template).render(values)
    return HTMLResponse(html, status)


def part(macro: str, *values: Any) -> str:
    """One of the macros of `parts.html`. Several seats mostly want the same, and then again."""
    key = macro, msgspec.json.encode(values)
    html = _parts.pop(key, None)
    if html is None:
        html = str(getattr(environment.get_template("parts.html").module, macro)(*values))
    if len(key[1]) + len(html) < _LARGEST_KEPT:
        _parts[key] = html
        if len(_parts) > _MOST_KEPT:
            _parts.popitem(last=False)
    return html
