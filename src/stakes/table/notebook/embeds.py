"""Pictures within a page's text, each written as `![words](picture:ID)`.

The id is in the text, so a picture in a secret part is parted from the page with that part.
"""

import re
from collections.abc import Container
from functools import lru_cache

EMBED = re.compile(r"!\[([^\[\]\n]{0,200})]\(picture:([0-9a-f]{32})\)")
_ID = re.compile(r"picture:([0-9a-f]{32})")


def embed(words: str, picture: str) -> str:
    return f"![{re.sub(r'[][]', '', words)[:200]}](picture:{picture})"


@lru_cache(maxsize=4096)
def pictures_in(text: str) -> frozenset[str]:
    return frozenset(_ID.findall(text))


def with_only(pictures: Container[str], text: str) -> str:
    """Return the text without any other picture, since naming one would be a way to see it."""
    return _ID.sub(lambda named: named[0] if named[1] in pictures else "picture:gone", text)
