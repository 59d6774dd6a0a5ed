"""A roll's shorthand, spelt out before it is read: bands such as 7-9, and shared rolls."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, TooLarge

_BAND = re.compile(
    r"(?P<low>[-−]?\d{1,4}) *(?:(?P<up>\+|or (?:more|higher|better))"
    r"|(?P<down>[-–−]|or (?:less|lower|under))|(?:[-–—−]|to|\.\.) *(?P<high>[-−]?\d{1,4}))?",
    re.IGNORECASE,
)
_DEFINED = re.compile(r"(?:^|[;\n]) *([^\W\d]\w*) *=(?![=<>])")
_MOST_NESTED, _MOST_LETTERS = 4, 2_000
ENDLESS = 10**9


class Band(NamedTuple):
    low: int
    high: int


def band_of(text: str) -> Band | None:
    """Return the totals that a designer's shorthand stands for.

    >>> band_of("7-9"), band_of("10+").low, band_of("6-").high, band_of("grit-1")
    (Band(low=7, high=9), 10, 6, None)
    """
    if not (written := _BAND.fullmatch(text.strip())):
        return None
    low, high = (
        int(end.replace("−", "-")) for end in (written["low"], written["high"] or written["low"])
    )
    return Band(
        -ENDLESS if written["down"] else min(low, high),
        ENDLESS if written["up"] else max(low, high),
    )


def names_in(roll: str) -> list[str]:
    """Return the names that the lines of a roll give."""
    return [name.casefold() for name in _DEFINED.findall(roll)]


def with_shared_rolls(roll: str, shared: dict[str, str], depth: int = 0) -> str:
    """Return a roll in which each statement that is a shared roll's name has that roll's lines."""

    def included(statement: re.Match[str]) -> str:
        if (key := key_of(statement[0])) not in shared or re.search("[=:]", statement[0]):
            return statement[0]
        return with_shared_rolls(shared[key], shared, depth + 1).strip()

    if depth > _MOST_NESTED or len(whole := re.sub(r"[^;\n]+", included, roll)) > _MOST_LETTERS:
        raise TooLarge("Its shared rolls include each other again and again, or are too long.")
    return whole


def with_bands_spelt_out(roll: str, outcomes: list[str]) -> str:
    """Return a roll whose bands test its total. With no outcomes of its own, it takes these."""
    statements = [*_statements(roll)]
    if not any(":" in statement for _, statement in statements) and all(map(band_of, outcomes)):
        statements += [
            (statements[-1][0], f"{label}: {label}")
            for label in _narrowest_first(outcomes)
            if statements
        ]
    bands = [
        ":" in statement and band_of(statement.rpartition(":")[2]) for _, statement in statements
    ]
    if not any(bands):
        return roll
    named = names_in(roll)
    total = "total" if "total" in named or not named else named[-1]
    rebuilt = [""] * (roll.count("\n") + 1)
    for (line, statement), band in zip(statements, bands, strict=True):
        if band:
            ends = [f"{total} >= {band.low}"] * (band.low > -ENDLESS)
            ends += [f"{total} <= {band.high}"] * (band.high < ENDLESS)
            statement = f"{statement.rpartition(':')[0]}: {' and '.join(ends)}"
        elif ":" not in statement and not _DEFINED.match(statement):
            statement, total = f"total = {statement}", "total"
        rebuilt[line] += f"{statement};"
    return "\n".join(rebuilt)


def require_one_total(roll: str) -> None:
    """Refuse bands of a roll's last name, if that is neither `total` nor made from the others."""
    named, values = names_in(roll), [line for _, line in _statements(roll) if ":" not in line]
    is_the_last = named[1:] and "total" not in named and all(map(names_in, values))
    if is_the_last and {*re.findall(r"\w+", values[-1].casefold())}.isdisjoint(named[:-1]):
        fix = f"Add a line such as total = {named[0]} + {named[-1]}."
        raise Malformed(f"A band such as 7-9 needs to know which number it is of. {fix}")


def _narrowest_first(labels: list[str]) -> list[str]:
    """Return some bands in their order, but with one such as 10+ ahead of a 7+ that holds it."""
    bands = [*filter(None, map(band_of, labels))]
    holders = {
        label: sum(other.low <= band.low and band.high <= other.high for other in bands)
        for label, band in zip(labels, bands, strict=True)
    }
    return sorted(labels, key=lambda label: -holders[label])


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n")):
        parts = map(str.strip, line.split(";"))
        yield from ((number, part) for part in parts if part)
