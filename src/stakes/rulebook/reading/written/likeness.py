"""A move or an ask that is `like` another."""

from itertools import takewhile
from typing import Any

from stakes.rulebook.reading.written.records import by_key
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, match, quoted, suggest

_MOST_IN_A_ROW = 20
_NEVER_TAKEN = ("alone", "on", "main", "label")


def with_its_like(raw: Any, others: dict[str, Any], seen: tuple[str, ...] = ()) -> Any:
    """Return what is written, with all that it does not say taken from what it is like."""
    own = by_key(raw)
    if not (like := key_of(str(own.get("like", "")))):
        return raw
    if like not in others or like in seen or len(seen) > _MOST_IN_A_ROW:
        hint = suggest(like, others) if like not in others else ""
        raise Malformed(f"It is like {quoted(own['like'])}, and there is no such other.{hint}")
    taken = by_key(with_its_like(others[like], others, (*seen, like)))
    for key in ("ask", "outcome", "also"):
        if isinstance(taken.get(key), dict) and isinstance(own.get(key), dict):
            own[key] = _merged(taken[key], own[key], are_asks=key == "ask")
    left = (*_NEVER_TAKEN, "in_words") if "roll" in own else _NEVER_TAKEN
    return {key: part for key, part in taken.items() if key not in left} | own


def _merged(taken: dict[str, Any], own: dict[str, Any], are_asks: bool) -> dict[str, Any]:
    """A new ask of the player joins their first form. One that is `false` is left out."""
    own = {match(label, taken) or label: part for label, part in own.items()}
    leading = takewhile(lambda label: _is_the_players(taken[label]), taken)
    joining = (label for label in own if label not in taken and _is_the_players(own[label]))
    first = dict.fromkeys((*leading, *joining) if are_asks else ())
    return {label: part for label, part in (first | taken | own).items() if part is not False}


def _is_the_players(ask: Any) -> bool:
    return key_of(str(by_key(ask).get("who", "player"))) == "player"
