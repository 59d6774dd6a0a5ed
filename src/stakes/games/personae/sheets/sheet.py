"""An identity's sheet, and what can be read from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Literal

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets.attributes import (
    ATTRIBUTES,
    AUTOMATIC,
    SHORT,
    TITLES,
    Attribute,
    AttributeName,
    Attributes,
    Score,
)
from stakes.games.personae.sheets.traits import Enhancement, Preternae, Skill, Sphere, Trait, Usable
from stakes.rules import (
    Meta,
    Name,
    Phrase,
    Text,
    about,
    cast,
    distinct,
    listed,
    match,
    quoted,
    replace,
    suggest,
)
from stakes.rules.cast import Fault, Unreadable

by_sheet = lru_cache(maxsize=4096)
"""Decorates what is worked out from a sheet, which changes far less often than its identity."""
LEAST_THRESHOLD = 3
MOST_TRAITS = 100
Toughness = Literal["minor", "medium", "major"]
TRAIT_LISTS = ("skills", "enhancements", "preternae", "spheres")

_FEW = Meta(max_length=MOST_TRAITS)
_WITHIN_MEANS = {1: "uncommon", 4: "rare", 7: "very rare", 10: "unique"}


class Sheet(cast.Sheet, cache_hash=True):
    secret, gm_title = True, "chorus"

    toughness: Toughness = "major"
    attributes: Annotated[Attributes, Meta(extra={"aliases": SHORT})] = Attributes()
    skills: Annotated[tuple[Skill, ...], _FEW] = ()
    enhancements: Annotated[
        tuple[Enhancement, ...],
        _FEW,
        about(
            "Enhancements",
            "Use one on a roll, and all that are superior. One from your background is free, and "
            "a limit pays for one upgrade. The odds shown are against an ordinary foe.",
        ),
    ] = ()
    preternae: Annotated[
        tuple[Preternae, ...],
        _FEW,
        about("Preternae", "Supernatural abilities. One with hits is an attack."),
    ] = ()
    spheres: Annotated[
        tuple[Sphere, ...],
        _FEW,
        about("Spheres", "An expertise adds a die, once in a game session. One language is free."),
    ] = ()
    priorities: Annotated[
        tuple[Attribute, ...],
        about(
            "Priorities",
            "No attribute can ever grow past one of a higher priority. To choose among equal "
            "scores, tap all six, highest first.",
            labels=TITLES,
            ordered=True,
        ),
    ] = ()
    extra_vitality: Annotated[Score, about("Extra vitality", extra=True, required=False)] = 0
    notes: Annotated[Text, about("Who are they?")] = ""
    gear: Annotated[
        tuple[Name, ...],
        _FEW,
        about("Gear", "Everyday things. Special gear is bought as a trait.", item="Thing"),
    ] = ()
    obstacle: Annotated[
        bool,
        about(
            "An obstacle",
            "Such as a lock. Any success is a hit, and a minor one gives way soonest.",
        ),
    ] = False
    companion_of: Annotated[Phrase, about("Companion of", extra=True)] = ""

    def changes_from(self, was: "Sheet") -> tuple[tuple[str, str], ...]:
        before, after = _in_words(was), _in_words(self)
        if self.priorities:
            before["", "Priorities"], after["", "Priorities"] = _ranked(was), _ranked(self)
        changes = ((key[1], before.get(key), after.get(key)) for key in before | after)
        told = tuple((name, _change(old, new)) for name, old, new in changes if old != new)
        return (*told, ("Notes", "rewritten")) if was.notes != self.notes else told

    @property
    def potential(self) -> int:
        return max(1, self.attributes.total // 10)

    @property
    def threshold(self) -> int:
        return self.potential + LEAST_THRESHOLD - 1

    @property
    def unlocked(self) -> list[Skill]:
        return [skill for skill in self.skills if skill.name not in AUTOMATIC]

    @property
    def usable(self) -> tuple[Usable, ...]:
        return (*self.enhancements, *self.preternae)

    @property
    @by_sheet
    def limited(self) -> tuple[Usable, ...]:
        """Its traits with a limit that the table counts."""
        return tuple(each for each in self.usable if each.limit not in (None, "story"))

    @property
    def resource_cap(self) -> int:
        return max(1, sum(each.amount for each in self.spheres if each.kind == "resource"))

    @property
    def within_means(self) -> str:
        """The rarest things that it can buy."""
        return _WITHIN_MEANS[max(least for least in _WITHIN_MEANS if least <= self.resource_cap)]

    @property
    def ranking(self) -> Sequence[AttributeName]:
        """The attributes in order of priority."""
        if sorted(self.priorities) == sorted(ATTRIBUTES):
            return self.priorities
        return sorted(ATTRIBUTES, key=lambda each: -self.attributes[each])

    @property
    def tiers(self) -> list[list[AttributeName]]:
        order = list(self.ranking)
        return [order[:2], order[2:4], order[4:5], order[5:]]

    def priorities_in_words(self) -> tuple[tuple[str, str], ...]:
        names = (listed(map(str.title, tier)) for tier in self.tiers)
        return tuple(zip(("First", "Second", "Third", "Hindrance"), names, strict=True))

    def banks(self, earned: int, criticals: int) -> int:
        """How many of those that it has earned it can keep, beside those that it has."""
        return max(0, min(earned, self.threshold - criticals))

    def vitality(self, rules: Rules) -> int:
        return max(1, rules.base_vitality + self.attributes.stature + self.extra_vitality)

    @by_sheet
    def ratings(self, rules: Rules) -> Mapping[str, tuple[int, AttributeName]]:
        """Every skill that it can roll, unlocked ones first, with its rating and attribute."""
        base = rules.base_rating
        ratings = {
            each.name: (each.rating or base, each.attribute)
            for each in self.unlocked
            if each.attribute
        }
        raised = {each.name: each.rating or base for each in self.skills}
        for name, attribute in AUTOMATIC.items():
            ratings[name] = max(base, raised.get(name, base)), attribute
        return ratings


def settled(sheet: Sheet) -> Sheet:
    """The tidied sheet, if it makes sense on any table."""
    sheet = tidied(sheet)
    if found := list(faults(sheet)):
        raise Unreadable(found)
    return sheet


def rated(sheet: Sheet, rules: Rules) -> Sheet:
    """As a table keeps it: settled, and with every listed skill's rating written out."""
    skills = tuple(replace(each, rating=each.rating or rules.base_rating) for each in sheet.skills)
    return settled(replace(tidied(sheet), skills=skills))


def tidied(sheet: Sheet) -> Sheet:
    """The sheet with each skill's name spelt one way."""
    skills = tuple(replace(s, name=match(s.name, AUTOMATIC) or s.name) for s in sheet.skills)
    names = distinct([*(skill.name for skill in skills), *AUTOMATIC])

    def proper(skill: str | None) -> str | None:
        return match(skill, names) or skill if skill else None

    # A move that makes an identity is a sheet with more besides.
    return replace(
        Sheet(**{part: getattr(sheet, part) for part in Sheet.__struct_fields__}),
        skills=skills,
        enhancements=tuple(
            replace(each, skill=proper(each.skill), superior=each.superior or each.exceptional)
            for each in sheet.enhancements
        ),
        preternae=tuple(replace(each, skill=proper(each.skill)) for each in sheet.preternae),
    )


def faults(sheet: Sheet) -> Iterator[Fault]:
    skills = distinct([*(skill.name for skill in sheet.skills), *AUTOMATIC])
    for part in TRAIT_LISTS:
        seen: list[str] = []
        for each in getattr(sheet, part):
            if match(each.name, seen):
                yield Fault((part,), f"lists {quoted(each.name)} twice.")
            seen.append(each.name)
            if (skill := getattr(each, "skill", None)) and skill not in skills:
                cause = f"pairs {quoted(each.name)} with {quoted(skill)}, a skill not on the sheet."
                yield Fault((part,), cause + suggest(skill, skills))
    for each in sheet.skills:
        usual = AUTOMATIC.get(each.name)
        if usual is None and each.attribute is None:
            yield Fault(("skills",), f"needs an attribute for {quoted(each.name)}.")
        elif usual and each.attribute not in (None, usual):
            cause = f"pairs {each.name} with {each.attribute}, but it always goes with {usual}."
            yield Fault(("skills",), cause)
    if sheet.priorities and sheet.priorities != sheet.ranking:
        yield Fault(("priorities",), "must list all six attributes, each once.")


def useless(traits: Iterable[Trait]) -> list[str]:
    """Why each of these that could never be used cannot be."""
    return [each.why_useless for each in traits if not isinstance(each, Skill) and each.why_useless]


def described(it: Trait, words: str) -> str:
    """Our words for a trait, and then its player's."""
    return f"{words}. “{it.text}”" if it.text else words


def _change(old: str | None, new: str | None) -> str:
    if old is None or new is None:
        return new or "removed"
    was, (now, *wording) = old.partition(". “")[0], new.partition(". “")
    return f"from {was} to {new}" if was != now else "".join(wording)[2:] or "reworded"


def _ranked(sheet: Sheet) -> str:
    return ", ".join(map(str.title, sheet.ranking))


def _in_words(sheet: Sheet) -> dict[tuple[str, str], str]:
    """By the kind of trait and its name."""
    rolls = (
        (s, f"{s.rating or 'base rating'} {(s.attribute or '').title()}") for s in sheet.skills
    )
    traits = (*sheet.usable, *sheet.spheres)
    return {
        ("", "Toughness"): sheet.toughness,
        ("", "Extra vitality"): str(sheet.extra_vitality),
        **{("", name.title()): str(sheet.attributes[name]) for name in ATTRIBUTES},
        **{("Skill", each.name): described(each, roll.strip()) for each, roll in rolls},
        **{(type(each).__name__, each.name): described(each, str(each)) for each in traits},
        ("", "Gear"): ", ".join(sheet.gear) or "none",
        ("", "An obstacle"): "yes" if sheet.obstacle else "no",
        ("", "Companion of"): sheet.companion_of or "nobody",
    }
