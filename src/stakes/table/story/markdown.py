"""A notebook's Markdown as HTML. Nothing in it is loaded from anywhere, and HTML stays text."""

import re
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote, urlsplit

_WIKI_LINK = re.compile(
    r"!?\[\[([^\[\]|#\n]{1,200})(?:#[^\[\]|\n]{0,200})?(?:\|([^\[\]\n]{1,200}))?]]"
)
_PICTURE = re.compile(r"\.(jpe?g|png|gif|webp|bmp|tiff?)\Z", re.IGNORECASE)


def as_html(text: str) -> str:
    """
    >>> print(as_html("See [[Places/Mill|the mill]] <b>"), end="")
    <p>See <a href="#" data-page="Mill">the mill</a> &lt;b&gt;</p>
    """
    return str(_parser().render(text))


def link_opening(address: str) -> str:
    if urlsplit(address.replace("[", "")).scheme or address.startswith("//"):
        return f'<a href="{escape(address)}" target="_blank" rel="noreferrer">'
    return _to_a_page(unquote(address).partition("#")[0])


def _to_a_page(path: str) -> str:
    """What it leads to is looked up when it is tapped, among what that seat may read."""
    return f'<a href="#" data-page="{escape(path.rpartition("/")[2].removesuffix(".md").strip())}">'


def _wiki_link(state: Any, silent: bool) -> bool:
    if not (found := _WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not (silent or _PICTURE.search(found[1])):
        html = f"{_to_a_page(found[1])}{escape(found[2] or found[1])}</a>"
        state.push("html_inline", "", 0).content = html
    state.pos = found.end()
    return True


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    parser: Any = MarkdownIt("js-default", {"linkify": True, "breaks": True}).disable("image")
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    rules = parser.renderer.rules
    rules["link_open"] = lambda tokens, place, *_: link_opening(tokens[place].attrs["href"])
    # A cell's alignment would be an inline style, which our pages forbid.
    rules["th_open"] = rules["td_open"] = lambda tokens, place, *_: f"<{tokens[place].tag}>"
    # Its headings rank below those of the page that shows it.
    rules["heading_open"], rules["heading_close"] = (lambda *_: "<h3>"), (lambda *_: "</h3>\n")
    return parser
