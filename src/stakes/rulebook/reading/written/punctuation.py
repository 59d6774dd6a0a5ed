"""Quotation marks and brackets as people type them, before and after TOML has its say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CURLY = "“”„"
_PIECE = re.compile(
    r"(?P<comment>#[^\n]*)"
    r'|(?P<long>"""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|\'\'\'.*?(?:\'{3,5}|\Z))'
    rf"|(?P<curly_long>[{_CURLY}]{{3}}.*?(?:[{_CURLY}\"]{{3}}|\Z))"
    r'|(?P<short>"(?:[^"\\\n]|\\.)*+"?|\'[^\'\n]*+\'?)'
    # A curly mark closes only where a value could end, since the words may quote someone.
    rf'|(?P<curly>[{_CURLY}‘][^\n]*?[{_CURLY}’"](?=[ \t]*+(?:[,\]}}=.#]|\n|\Z)))'
    r"|(?P<bracket>[\[\]{}])",
    re.DOTALL,
)
_BETWEEN_ITEMS = re.compile(rf"[{_CURLY}](\s*,\s*)[{_CURLY}]")
_OPENS_A_TEXT = re.compile(r'=[ \t]*"""\Z')
_PAIRS = {"[": "]", "{": "}"}


class Unclosed(NamedTuple):
    place: int
    cause: str


def straightened(text: str) -> str:
    """Return the text with plain marks in place of curly ones that stand round a value.

    >>> straightened('names = [“Mop”, “Keys”]  # “so”')
    'names = ["Mop", "Keys"]  # “so”'
    >>> straightened('names = ["Mop”, “Keys"]')
    'names = ["Mop", "Keys"]'
    """
    lists = 0

    def plain(piece: re.Match[str]) -> str:
        nonlocal lists
        written = piece[0]
        lists += {"[": 1, "]": -1}.get(written, 0)
        if piece["curly_long"]:
            return f'"""{written[3:-3]}"""'
        if piece["curly"]:
            return '"' + written[1:-1].replace('"', '\\"') + '"'
        if piece["short"] and written[0] == '"':
            written = _BETWEEN_ITEMS.sub(r'"\1"', written) if lists > 0 else written
            return re.sub(
                rf"[{_CURLY}](?=[ \t\]}},]*\Z)", '"', written, count=int(written[-1] != '"') or -1
            )
        return written

    return _PIECE.sub(plain, text) if re.search(f"[{_CURLY}‘]", text) else text


def first_unclosed(text: str) -> Unclosed | None:
    """Return the first long text or bracket that is left open, which TOML notices only later."""
    return min(_unclosed(text), default=None)


def _unclosed(text: str) -> Iterator[Unclosed]:
    opened: list[re.Match[str]] = []
    for piece in _PIECE.finditer(text):
        written = piece[0]
        if piece["long"] and (
            len(written) < 6 or written[-3:] != written[:3] or _OPENS_A_TEXT.search(written)
        ):
            yield Unclosed(
                piece.start(), f"The {written[:3]} here is never closed. End the text with another."
            )
            return
        if piece["short"] and (len(written) < 2 or written[-1] != written[0]):
            return
        if written in _PAIRS:
            opened.append(piece)
        elif piece["bracket"] and opened:
            if _PAIRS[opened[-1][0]] != written:
                break
            opened.pop()
    if opened:
        yield Unclosed(
            opened[-1].start(),
            f"The {opened[-1][0]} here is never closed. End it with {_PAIRS[opened[-1][0]]}.",
        )
