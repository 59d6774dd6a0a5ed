"""Small pieces of English, for sentences that hold numbers and lists."""

from collections.abc import Iterable


def count(number: int, one: str, many: str = "") -> str:
    """Return a number with its noun, singular or plural.

    >>> count(1, "point"), count(3, "die", "dice")
    ('1 point', '3 dice')
    """
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """Return the items as a list in a sentence.

    >>> listed(["Red", "Blue", "Green"], "or")
    'Red, Blue or Green'
    """
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def quoted(text: object, most: int = 60) -> str:
    """Somebody's input inside a sentence of ours: on one line, and never very long."""
    shown = "".join(letter if letter.isprintable() else " " for letter in str(text)[: most + 1])
    return f"“{shown[:most]}…”" if len(shown) > most else f"“{shown}”"


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"
