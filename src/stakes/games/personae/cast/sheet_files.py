"""Personae's sheets in files."""

import re
from collections.abc import Collection, Mapping
from typing import Any, get_args

from stakes.games.personae.cast.sheet import Sheet, settled
from stakes.games.personae.traits.attributes import ATTRIBUTES, SHORT
from stakes.games.personae.traits.effects import EFFECTS
from stakes.games.personae.traits.kinds import Duration, Limit
from stakes.rules import listed, quoted
from stakes.rules.cast import Fault, Unreadable, pieces, read

_SCORES: dict[str, str] = {each: each for each in ATTRIBUTES} | dict[str, str](SHORT)
# A name with no comma or lone number in it, which would be two skills run together.
# It cannot end among the separators that follow, or each of those would be tried in turn.
_NAME = r"(?P<name>(?:(?!\s\d)[^,\d])(?:(?!\s[x×]?\d)[^,])*?)(?<![\s:=–-])[\s:=–-]*(?:\s[x×])?"
_RATING = r"(?<![\d.+])(?P<rating>\d+(?:[.,]0)?)"
_ATTRIBUTE = r"\(?(?P<attribute>[^\W\d]+)\)?"
_SKILLS = (
    re.compile(rf"{_NAME} ?\({_ATTRIBUTE}\) ?{_RATING}"),
    re.compile(rf"{_NAME}{_RATING}(?: ?{_ATTRIBUTE})?"),
)


_PLAIN = "name", "toughness", "skills", "notes", "secret_notes", "gear", "obstacle", "companion_of"
COLUMNS = {each: each for each in (*_PLAIN, "enhancements", "preternae")} | _SCORES
_TRAIT = re.compile(r"([^(:]+)(?:\(([^()]*)\))?\s*(?::(.*))?", re.DOTALL)
_EXAMPLES = {
    "enhancements": "Mail (armour 1); Axe (bonus 2, Strike)",
    "preternae": "Bolt (Channel, hits 2); Mend (heals 1)",
}
_SPELLINGS = {"armor": "armour", "hit": "hits", "target": "targets", "action": "actions"}
_FLAGS = "superior", "exceptional", "background", "keep_better", "any_die"


def read_sheet(fields: Mapping[str, Any]) -> Sheet:
    faults: list[Fault] = []
    record = {key: value for key, value in fields.items() if key not in _SCORES}
    if scores := {key: value for key, value in fields.items() if key in _SCORES}:
        if "attributes" in record:
            faults.append(Fault((next(iter(scores)),), "belongs inside “attributes”."))
        record.setdefault("attributes", scores)
    if isinstance(gear := record.get("gear"), str):
        record["gear"] = pieces(gear)
    if isinstance(skills := record.get("skills"), str):
        skills = pieces(skills)
    if isinstance(skills, list):
        written = (_skill(each, faults) if isinstance(each, str) else each for each in skills)
        record["skills"] = [each for each in written if each is not None]
    for column, numbers in (("enhancements", EFFECTS), ("preternae", ("hits", "heals", "targets"))):
        if isinstance(cell := record.get(column), str):
            traits = {it: _trait(it, numbers) for it in pieces(cell) if it.lower() != "none"}
            record[column] = [each for each in traits.values() if each]
            fix = f"Write them like “{_EXAMPLES[column]}”, with {listed(numbers, 'or')}."
            unread = (written for written, each in traits.items() if not each)
            faults += (Fault((column,), f"cannot be read at {quoted(it)}. {fix}") for it in unread)
    try:
        sheet = settled(read(Sheet, record, loose=True))
    except Unreadable as unreadable:
        raise Unreadable([*faults, *unreadable.faults]) from None
    if faults:
        raise Unreadable(faults)
    return sheet


def _trait(written: str, numbers: Collection[str]) -> dict[str, Any] | None:
    """
    >>> _trait("Axe (bonus +2, Strike, superior): notched", EFFECTS)
    {'name': 'Axe', 'effect': 'bonus', 'amount': '2', 'skill': 'Strike', 'superior': True, \
'text': 'notched'}
    """
    if not (found := _TRAIT.fullmatch(written)):
        return None
    if not found[2] and re.search(r"[-+]\d|:\s*(\w+ \d+|\d+ \w+)$", written):  # a rule, not words
        return None
    trait: dict[str, Any] = {"name": found[1].strip()}
    parts = [part for each in (found[2] or "").split(",") if (part := each.strip())]
    for part in parts:
        word, amount = "_".join(re.findall(r"[a-z]+", part.lower())), re.search(r"-?\d+", part)
        word = _SPELLINGS.get(word, word)
        if word in numbers:
            number = amount[0] if amount else 1
            trait |= {"effect": word, "amount": number} if numbers is EFFECTS else {word: number}
        elif word in _FLAGS:
            trait[word] = True
        elif (limit := word.rpartition("_")[2]) in get_args(Limit):
            trait["limit"] = limit
        elif word in get_args(Duration):
            trait["duration"] = word
        elif amount or "skill" in trait:
            return None
        else:
            trait["skill"] = part
    words = found[3] or ""
    if numbers is EFFECTS and "effect" not in trait and "skill" in trait:  # it only describes
        words = f"{trait.pop('skill')} {words}"
    return trait | ({"text": words.strip()} if words.strip() else {})


def _skill(written: str, faults: list[Fault]) -> dict[str, str | None] | None:
    """
    >>> _skill("Sleight of hand 3 CNG", [])
    {'name': 'Sleight of hand', 'rating': '3', 'attribute': 'CNG'}
    """
    for form in _SKILLS if len(written) < 300 else ():
        if found := form.fullmatch(" ".join(written.split())):
            return found.groupdict()
    cause = f"cannot be read at {quoted(written)}. Write them like “Strike 3 STA; Channel 2 RES”."
    faults.append(Fault(("skills",), cause))
    return None
