"""Links, to the web or to a page of the notebook."""

from html import escape
from urllib.parse import unquote, urlsplit

_SCHEMES = ("http", "https", "mailto")


def link_opening(address: str) -> str:
    """Return the opening tag. Only the web and mail are led to: other schemes start programs."""
    scheme = urlsplit(address.replace("[", "").replace("]", "")).scheme
    if scheme in _SCHEMES or address.startswith("//"):
        return f'<a href="{escape(address)}" target="_blank" rel="noreferrer">'
    return "<a>" if scheme else to_a_page(address)


def to_a_page(target: str) -> str:
    """Return the opening tag of a link to a page, which is looked up when a seat taps it."""
    return f'<a href="#" data-page="{escape(title_in(target))}">'


def title_in(target: str) -> str:
    """Return the title of the page that a link's target names.

    >>> title_in("<Places/Old%20mill.md#Cellar>")
    'Old mill'
    """
    path = unquote(target.strip("<>\\ ")).partition("#")[0]
    return path.rpartition("/")[2].removesuffix(".md").strip()
