"""Names match whatever their letter case, spacing or Unicode form."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import lru_cache

from stakes.core.refusal import Refusal
from stakes.core.text.words import listed, quoted

# These shape emoji and several scripts, so a name keeps them, though it matches without them.
_JOINERS = "\u200c\u200d"
_ACCENTS = re.compile("[\u0300-\u036f]")


def tidy(name: str) -> str:
    """One line with single spaces, and nothing that could hide or reorder the text around it."""
    line = " ".join(unicodedata.normalize("NFC", name).split())
    if line.isprintable():
        return line
    shown = (
        letter
        for letter in line
        if letter in _JOINERS or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )
    line = " ".join("".join(shown).split())
    return line if line.strip(_JOINERS + " ") else ""


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return the form in which names are compared.

    >>> fold("  Stra\\N{LATIN SMALL LETTER SHARP S}e ") == fold("STRASSE")
    True
    """
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    visible = "".join(letter for letter in plain if unicodedata.category(letter) != "Cf")
    return " ".join(visible.split())


def folded(text: str) -> str:
    """Return the text without letter case or accents, for searching.

    >>> folded("Désirée’s")
    "desiree's"
    """
    if text.isascii():
        return text.lower()
    # A letter at a time, since normalising a long run of accents takes quadratic time.
    decomposed = "".join([unicodedata.normalize("NFKD", letter) for letter in text.casefold()])
    return _ACCENTS.sub("", decomposed).replace("’", "'")


def match(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that `name` means, as it is properly written."""
    if name in names:
        return name
    wanted = fold(name)
    return next((known for known in names if fold(known) == wanted), None)


def find(name: str, names: Collection[str], what: str) -> str:
    """Return the one of `names` that `name` means, or refuse it. `what` ends "… is not"."""
    proper_name = match(name, names)
    if proper_name is None:
        raise Refusal("unknown_name", f"{quoted(name)} is not {what}.{suggest(name, names)}")
    return proper_name


def suggest(name: str, names: Collection[str]) -> str:
    """A sentence to follow the news that `name` is unknown, or nothing."""
    folded = {fold(known): known for known in names}
    if close := get_close_matches(fold(name[:200]), folded, n=1, cutoff=0.65):
        return f" Did you mean {quoted(folded[close[0]])}?"
    return f" Choose from {listed(names)}." if 0 < len(names) <= 16 else ""


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The names in order, each once."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(fold(name), name)
    return tuple(first.values())
