"""*Italic* and **bold** in what people write. Nothing else is markup."""

from collections.abc import Callable
from functools import cache
from typing import Any

MOST_MARKS = 400
"""A text with more asterisks and underscores than this is shown as it was typed."""
_HTML = {
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
}


def emphasised(text: str, escape: Callable[[str], str], as_html: bool) -> str:
    """
    >>> emphasised("*so* <b>", str.upper, as_html=True)
    '<em>SO</em> <B>'
    """
    if not 0 < text.count("*") + text.count("_") <= MOST_MARKS:
        return escape(text)

    def written(token: Any) -> str:
        if token.type == "text":
            return escape(token.content)
        return _HTML[token.type] if as_html else str(token.markup)

    return "".join(map(written, _parser().parseInline(text)[0].children))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("emphasis")
