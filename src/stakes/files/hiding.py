"""The many ways in which a roster says that a character is not yet for the players' eyes."""

import re

from stakes.core.forms.validation import Fault, Unreadable, read
from stakes.core.text.words import quoted

HIDDEN, VISIBLE = "hidden", "visible"
_HIDDEN_IN_OTHER_LANGUAGES = (
    "versteckt|verborgen|geheim|cachée?s?|ocult[oa]s?|nascost[oa]|ukryt[ya]|скрыт[аоы]?й?"
)
_HIDES = (
    r"hid(?:e|den|ing)|secret|private|invisible|concealed|un(?:revealed|seen)|spoiler"
    r"|[gd]m(?:'?s)? (?:only|eyes)"
    r"|not (?:yet )?(?:visible|shown|revealed|public|met|known)(?: yet)?|unmet"
    rf"|{_HIDDEN_IN_OTHER_LANGUAGES}"
)
_SHOWS = (
    r"visible|visibility|reveal(?:ed)?|shown?|public|announced?|known|met"
    r"|sichtbar|connue?|видим[аоы]?й?"
)
_YES = "x|y|yes|true|1|✓|ja|wahr|oui|vrai|s[ií]m?|tak|да"
_NO = "not yet|nein|falsch|non|faux|não|nie|нет"
_ABOUT_A_THING = r"(?:secret|hidden|private) (?!from|until|at|on|to|by|npc|foe|character)\w"
_IN_BRACKETS = re.compile(rf" *[(\[](?:{_HIDES}|[gd]m)[)\]]", re.IGNORECASE)


def column_meant(heading: str) -> str | None:
    """Return `HIDDEN` or `VISIBLE`, if the heading can be only that. `Secret` may head notes."""
    words = _words(heading)
    if re.search(_ABOUT_A_THING, words):
        return None
    hides = rf"hid(?:e|den)|invisible|unrevealed|{_HIDDEN_IN_OTHER_LANGUAGES}|not (?:{_SHOWS})"
    if re.search(rf"\b(?:{hides})\b|^secret\?", words):
        return HIDDEN
    is_a_flag = rf"(?:is |starts |players? )?(?:{_SHOWS})(?: (?:to|for|at) .*)?\??"
    return VISIBLE if re.fullmatch(is_a_flag, words) else None


def hides_under(column: str, value: object) -> bool:
    """Return what a value under `HIDDEN` or `VISIBLE` says, or raise `Unreadable`."""
    words = _words(value)
    if re.fullmatch(rf"{_HIDES}|[gd]m", words):
        return True
    if re.fullmatch(rf"{_SHOWS}|not hidden|players?|everyone|all|known", words):
        return False
    if re.fullmatch(f"{_YES}|{_NO}", words):
        return bool(re.fullmatch(_YES, words)) == (column == HIDDEN)
    try:
        is_yes = read(bool, value if isinstance(value, bool) else words, loose=True)
        return is_yes == (column == HIDDEN)
    except Unreadable:
        cause = f"must be yes, no, hidden or visible, not {quoted(value)}."
        raise Unreadable([Fault((column,), cause)]) from None


def is_hidden_mark(cell: str, heading: str = "") -> bool:
    """Return whether a cell or a title of the GM's own looks as if it hides what it belongs to."""
    if re.fullmatch(rf"{_HIDES}|[gd]m", _words(heading)) and re.fullmatch(_YES, _words(cell)):
        return True
    whom = "npcs?|foes?|boss(?:es)?|villains?|enemies|characters"
    marked = rf"(?:starts |stays |is )?(?:{_HIDES})(?: (?:from|until|till|at|in|{whom})\b.*)?"
    return any(re.fullmatch(marked, _words(part)) for part in re.split(r"[,;/|:(]", cell[:200]))


def unmarked_name(name: str) -> str:
    """Return a name without any mark in brackets that hides it.

    >>> unmarked_name("Spy (hidden)")
    'Spy'
    """
    return _IN_BRACKETS.sub("", name)


def _words(value: object) -> str:
    return " ".join(re.sub(r"[-_#()*.!]", " ", str(value)[:200].lower()).split())
