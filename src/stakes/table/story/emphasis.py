"""*Italic*, **bold** and web addresses in what people write. Nothing else is markup."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from stakes.table.story.links import link_opening

MOST_MARKS = 400
"""The most asterisks, underscores and addresses in a text. One with more is shown as typed."""
_PAGE_LINK = re.compile(r"(?<![!\[])\[\[([^\W\d][^\[\]|\n]{0,199})]]")
_HTML = {
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
    "link_close": "</a>",
}


def emphasised(text: str, escape: Callable[[str], str], as_html: bool) -> str:
    """Return a text escaped, with its emphasis and links as HTML or as Markdown.

    >>> emphasised("*so* <b>", str.upper, as_html=True)
    '<em>SO</em> <B>'
    """
    text = _PAGE_LINK.sub(r"\1", text)
    if not 0 < text.count("*") + text.count("_") + text.count("://") <= MOST_MARKS:
        return escape(text)

    def written(token: Any) -> str:
        if token.type == "text":
            return escape(token.content)
        if not as_html:
            return "" if token.markup == "linkify" else str(token.markup)
        return link_opening(token.attrs["href"]) if token.attrs else _HTML[token.type]

    return "".join(map(written, _parser().parseInline(text)[0].children))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    parser: Any = MarkdownIt("zero", {"linkify": True}).enable(["emphasis", "linkify"])
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    return parser
