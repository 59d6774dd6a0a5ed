"""A notebook's Markdown as HTML. It loads only the table's own pictures, and runs nothing."""

import re
from collections.abc import Callable
from functools import cache, partial
from html import escape
from typing import Any

from stakes.core.text.secret_parts import Span, revealed, spans
from stakes.table.notebook.embeds import EMBED
from stakes.table.story import obsidian
from stakes.table.story.emphasis import emphasised
from stakes.table.story.links import link_opening, to_a_page

_WIKI_LINK = re.compile(
    r"!?\[\[([^\[\]|#\n]{1,200})(?:#[^\[\]|\n]{0,200})?(?:\|([^\[\]\n]{1,200}))?]]"
)
_LAYOUT = re.compile(
    r"(?P<indent>(?:[ >]|[-*+] |\d{1,9}[.)] )*+)(?P<heading>#{1,6} +)?(?P<words>.*)"
)
_PLACE_OR_TAG = re.compile(r"<p>\x02(\d+)\x03</p>|\x02(\d+)\x03|<[^>]*>")
_PICTURE = re.compile(r"\.(jpe?g|png|gif|webp|bmp|tiff?|avif|hei[cf]|svg)\Z", re.IGNORECASE)


def as_html(text: str, table: str = "") -> str:
    """Return a page as HTML, with its pictures if it is for a page of that table.

    >>> print(as_html("See [[Places/Mill|the mill]], <b>or</b> <Name>"), end="")
    <p>See <a href="#" data-page="Mill">the mill</a>, or &lt;Name&gt;</p>
    """
    return obsidian.tidied(_parser().render(text, {"table": table}))


def as_plain_markdown(text: str, escape: Callable[[str], str]) -> str:
    """Return a page for another program to show. It keeps its layout, and can run or load nothing.

    >>> as_plain_markdown("## The [[Mill|mill]]\\n- *is* <b>", str.upper)
    '**THE MILL**\\n- *IS* <B>'
    """
    rows = []
    for row in _WIKI_LINK.sub(_words_of, EMBED.sub(r"\1", text)).splitlines():
        layout = _LAYOUT.fullmatch(row)
        assert layout
        words = emphasised(layout["words"], escape, as_html=False)
        rows.append(layout["indent"] + (f"**{words}**" if layout["heading"] else words))
    return "\n".join(rows)


def with_secrets_marked(text: str, table: str, mark: Callable[[Span, str], str]) -> str:
    """Return a page as HTML, with what `mark` makes of each secret part and its words as HTML.

    >>> with_secrets_marked("A %%*b*%%", "", lambda span, html: f"[{html}]")
    '<p>A [<em>b</em>]</p>\\n'
    """
    # Reveal works on the outermost part, so one inside it is shown as its words alone.
    return _marked(text, table, mark, lambda words: _marked(words, table, lambda _, html: html))


def _marked(
    text: str,
    table: str,
    mark: Callable[[Span, str], str],
    block_as_html: Callable[[str], str] | None = None,
) -> str:
    block_as_html = block_as_html or partial(as_html, table=table)
    marked: dict[str, str] = {}
    place = 0
    outline = ""
    for number, span in enumerate(spans(text)):
        words = revealed(text[span.start : span.end].strip())
        inline = span.kind == "link" or (span.kind == "remark" and "\n" not in words)
        marked[str(number)] = mark(
            span,
            _parser().renderInline(words, {"table": table}) if inline else block_as_html(words),
        )
        gap = "" if inline else "\n\n"
        outline += f"{text[place : span.start]}{gap}\x02{number}\x03{gap}"
        place = span.end

    def filled(placeholder: re.Match[str]) -> str:
        return marked.pop(placeholder[1] or placeholder[2], placeholder[0])

    # A secret part that fell inside a tag, such as in a link's address, is shown at the end.
    html = _PLACE_OR_TAG.sub(filled, as_html(outline + text[place:], table))
    return html + "".join(marked.values())


def _words_of(link: re.Match[str]) -> str:
    return "" if _PICTURE.search(link[1]) else link[2] or link[1]


def _wiki_link(state: Any, silent: bool) -> bool:
    if not (link := _WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not (silent or _PICTURE.search(link[1])):
        html = f"{to_a_page(link[1])}{escape(link[2] or link[1])}</a>"
        state.push("html_inline", "", 0).content = html
    state.pos = link.end()
    return True


def _picture(tokens: Any, place: int, _: object, env: dict[str, str]) -> str:
    """Return a picture as HTML.

    One on another site is a link, since loading it would tell that site who reads.
    """
    address, words = tokens[place].attrs["src"], escape(tokens[place].content)
    if env["table"] and (own := EMBED.fullmatch(f"![]({address})")):
        source = f"/api/tables/{env['table']}/pictures/{own[2]}"
        image = f'<img src="{source}" alt="{words or "A picture"}" loading="lazy">'
        return f'<a class="illustration" href="{source}" target="_blank">{image}</a>'
    if address.startswith(("http://", "https://")):
        return f"{link_opening(address)}{words or 'A picture elsewhere'}</a>"
    return f"<em>{words}</em>" if words else ""


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    parser: Any = MarkdownIt("js-default", {"linkify": True, "breaks": True})
    obsidian.extend(parser)
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    rules = parser.renderer.rules
    rules["link_open"] = lambda tokens, place, *_: link_opening(tokens[place].attrs["href"])
    rules["image"] = _picture
    # A cell's alignment would be an inline style, which our pages forbid.
    rules["th_open"] = rules["td_open"] = lambda tokens, place, *_: f"<{tokens[place].tag}>"
    # A page's headings rank below those of the screen that shows it.
    rules["heading_open"], rules["heading_close"] = (lambda *_: "<h3>"), (lambda *_: "</h3>\n")
    return parser
