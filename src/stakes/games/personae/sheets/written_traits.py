"""Enhancements and preternae, as they are written in a spreadsheet's cell."""

import re
from difflib import get_close_matches
from typing import Any, get_args

from stakes.games.personae.sheets.attributes import AUTOMATIC
from stakes.games.personae.sheets.effects import EFFECTS
from stakes.games.personae.sheets.traits import Duration, Limit
from stakes.rules import listed, match, quoted
from stakes.rules.cast import Fault

_TRAIT = re.compile(r"([^(:]+)(?:\(([^()]*)\))?\s*(?::(.*))?", re.DOTALL)
_BETWEEN_TRAITS = re.compile(r";(?![^()]{0,200}\))")
_EXAMPLES = {
    "enhancements": "Mail (armour 1); Axe (bonus 2, Strike)",
    "preternae": "Bolt (Channel, hits 2); Mend (heals 1)",
}
_FLAGS = "superior", "exceptional", "background", "keep_better", "any_die"
_SHARED = {"hit": "hits", "damage": "hits"}
_NUMBERS = {
    "enhancements": {effect.replace("_", ""): effect for effect in EFFECTS}
    | _SHARED
    | {"armor": "armour", "die": "dice", "bonusdie": "dice", "bonusdice": "dice"}
    | {"rerolls": "reroll", "forcedreroll": "force_reroll", "theyreroll": "force_reroll"}
    | {"followups": "follow_up", "action": "actions", "heals": "heal", "healing": "heal"},
    "preternae": {word: word for word in ("hits", "heals", "targets")}
    | _SHARED
    | {"heal": "heals", "healing": "heals", "target": "targets"},
}
"""The parts that take a number, by column and then by their letters alone."""
_FILLERS = ("a", "an", "one", "extra", "more", "additional", "adds", "add")


class _Unclear(Exception):
    """A trait that cannot be read. Any argument is advice, given in place of the usual example."""


def traits_in(column: str, cell: str, faults: list[Fault]) -> list[dict[str, Any]]:
    """Return the traits in a cell, and add to `faults` what cannot be read.

    >>> traits_in("enhancements", "Axe (extra die, superior): old; notched", [])
    [{'name': 'Axe', 'effect': 'dice', 'amount': 1, 'superior': True, 'text': 'old; notched'}]
    """
    traits = []
    known = listed(dict.fromkeys(_NUMBERS[column].values()), "or")
    for line in cell.splitlines():
        for written in _written_traits(column, line, faults):
            try:
                traits.append(_trait(column, written))
            except _Unclear as unclear:
                fix = unclear.args or [f"Write them like “{_EXAMPLES[column]}”, with {known}."]
                faults.append(Fault((column,), f"cannot be read at {quoted(written)}. {fix[0]}"))
    return traits


def _written_traits(column: str, line: str, faults: list[Fault]) -> list[str]:
    """Part a line at its semicolons, but for those within a trait's own words."""
    traits = list[str]()
    for piece in filter(None, map(str.strip, _BETWEEN_TRAITS.split(line))):
        follows_words = bool(traits) and ":" in traits[-1] and "(" not in piece
        if follows_words and traits[-1][0].isupper() and not piece[0].isupper():
            traits[-1] += f"; {piece}"
        elif follows_words and ":" not in piece:
            cause = (
                f"has {quoted(piece)}, which may be a trait or more words of the one before. "
                "Give a trait a colon or a line of its own, and part words with a comma."
            )
            faults.append(Fault((column,), cause))
        elif piece.lower() != "none":
            traits.append(piece)
    return traits


def _trait(column: str, written: str) -> dict[str, Any]:
    if not (parts := _TRAIT.fullmatch(written)):
        raise _Unclear
    name, inside, words = (part.strip() for part in parts.groups(""))
    is_a_rule = re.search(r"[-+]\d|:\s*(\w+ \d+|\d+ \w+)$", written)
    if not inside and (is_a_rule or _letters(words) in _NUMBERS[column]):
        raise _Unclear
    trait: dict[str, Any] = {"name": name}
    for part in filter(None, map(str.strip, re.split("[,;]", inside))):
        read = _part(column, part)
        if read.keys() & trait.keys():
            raise _Unclear("A trait has one effect, and one skill. Put other words after a colon.")
        trait |= read
    if column == "enhancements" and "effect" not in trait and "skill" in trait:
        _require_mere_words(description := trait.pop("skill"))
        words = f"{description} {words}".strip()
    return trait | ({"text": words} if words else {})


def _part(column: str, part: str) -> dict[str, Any]:
    numbers, amount = _NUMBERS[column], re.search(r"-?\d+", part)
    word = "_".join(re.findall(r"[a-z]+", part.lower()))
    if does := numbers.get(_letters(part)):
        number = amount[0] if amount else 1
        return {"effect": does, "amount": number} if column == "enhancements" else {does: number}
    if word in _FLAGS:
        return {word: True}
    if (limit := word.rpartition("_")[2]) in get_args(Limit) and not re.match("twice|[2-9]", part):
        return {"limit": limit}
    if word in get_args(Duration):
        return {"duration": word}
    known = numbers | {other: other for other in (*_FLAGS, *get_args(Duration))}
    if close := get_close_matches(_letters(part), known, 1, 0.8):
        raise _Unclear(f"Did you mean “{known[close[0]].replace('_', ' ')}”?")
    if amount:
        raise _Unclear
    return {"skill": part}


def _require_mere_words(description: str) -> None:
    """Refuse words in brackets that were meant to do something, and would not."""
    words = map(_letters, re.split(r"[\s/]+", description))
    if does := next(filter(None, map(_NUMBERS["enhancements"].get, words)), None):
        word = does.replace("_", " ")
        raise _Unclear(f"Did you mean “{word}”? Put words of your own after a colon.")
    if match(description, [*AUTOMATIC, "Strike", "Channel"]):
        raise _Unclear(f"Say what it does, as in “(bonus 1, {description})”.")


def _letters(part: str) -> str:
    return "".join(word for word in re.findall("[a-z]+", part.lower()) if word not in _FILLERS)
