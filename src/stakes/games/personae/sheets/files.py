"""Personae's sheets in files."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from stakes.games.personae.sheets.attributes import ATTRIBUTES, AUTOMATIC, SHORT
from stakes.games.personae.sheets.sheet import Sheet, validated
from stakes.games.personae.sheets.written_traits import traits_in
from stakes.rules import quoted
from stakes.rules.cast import Fault, Unreadable, pieces, read

_SCORES: dict[str, str] = {attribute: attribute for attribute in ATTRIBUTES} | dict[str, str](SHORT)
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
COLUMNS = {column: column for column in (*_PLAIN, "enhancements", "preternae")} | _SCORES
_KNOWN_SKILLS = {skill.lower(): skill for skill in (*AUTOMATIC, "Strike", "Channel")}
_KNOWN_SKILLS |= {"defence": "Defend", "defense": "Defend"}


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
        written = (_skill(skill, faults) if isinstance(skill, str) else skill for skill in skills)
        record["skills"] = [skill for skill in written if skill is not None]
    for column in ("enhancements", "preternae"):
        if isinstance(cell := record.get(column), str):
            record[column] = traits_in(column, cell, faults)
    try:
        sheet = validated(read(Sheet, record, loose=True))
    except Unreadable as unreadable:
        raise Unreadable([*faults, *unreadable.faults]) from None
    if faults:
        raise Unreadable(faults)
    return sheet


def _skill(written: str, faults: list[Fault]) -> dict[str, str | None] | None:
    """Return the fields of a written skill, and add to `faults` what cannot be read.

    >>> _skill("Sleight of hand 3 CNG", [])
    {'name': 'Sleight of hand', 'rating': '3', 'attribute': 'CNG'}
    """
    for form in _SKILLS if len(written) < 300 else ():
        if parts := form.fullmatch(" ".join(written.split())):
            name = parts["name"].strip('"“”')
            if name == parts["name"] and (suggestion := _skill_meant(name)):
                own = "If it is a skill of its own, put its name in quotation marks."
                cause = f"has {quoted(name)}. Did you mean “{suggestion}”? {own}"
                faults.append(Fault(("skills",), cause))
            return parts.groupdict() | {"name": name}
    cause = f"cannot be read at {quoted(written)}. Write them like “Strike 3 STA; Channel 2 RES”."
    faults.append(Fault(("skills",), cause))
    return None


def _skill_meant(name: str) -> str:
    """Return the well-known skill that this name just misses, if there is one."""
    alike = [known for known in _KNOWN_SKILLS if known[0] == name[:1].lower()]
    close = get_close_matches(name.lower(), alike, 1, 0.82)
    suggestion = _KNOWN_SKILLS[close[0]] if close else ""
    return "" if suggestion.lower() == name.lower() else suggestion
