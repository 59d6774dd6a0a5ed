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

sheet_cache = lru_cache(maxsize=4096)
"""A cache for what is worked out from a sheet, which changes far less often than its identity."""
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
    @sheet_cache
    def limited(self) -> tuple[Usable, ...]:
        """The traits with a limit that the table counts."""
        return tuple(trait for trait in self.usable if trait.limit not in (None, "story"))

    @property
    def resource_cap(self) -> int:
        return max(1, sum(sphere.amount for sphere in self.spheres if sphere.kind == "resource"))

    @property
    def within_means(self) -> str:
        """The rarest things that it can buy."""
        return _WITHIN_MEANS[max(least for least in _WITHIN_MEANS if least <= self.resource_cap)]

    @property
    def ranking(self) -> Sequence[AttributeName]:
        """The attributes in order of priority."""
        if sorted(self.priorities) == sorted(ATTRIBUTES):
            return self.priorities
        return sorted(ATTRIBUTES, key=lambda attribute: -self.attributes[attribute])

    @property
    def tiers(self) -> list[list[AttributeName]]:
        order = list(self.ranking)
        return [order[:2], order[2:4], order[4:5], order[5:]]

    def priorities_in_words(self) -> tuple[tuple[str, str], ...]:
        names = (listed(map(str.title, tier)) for tier in self.tiers)
        return tuple(zip(("First", "Second", "Third", "Hindrance"), names, strict=True))

    def bankable(self, earned: int, criticals: int) -> int:
        """Return how many earned criticals can be banked, beside those that are held already."""
        return max(0, min(earned, self.threshold - criticals))

    def vitality(self, rules: Rules) -> int:
        return max(1, rules.base_vitality + self.attributes.stature + self.extra_vitality)

    @sheet_cache
    def ratings(self, rules: Rules) -> Mapping[str, tuple[int, AttributeName]]:
        """Return every skill's rating and attribute, with unlocked skills first."""
        base = rules.base_rating
        ratings = {
            skill.name: (skill.rating or base, skill.attribute)
            for skill in self.unlocked
            if skill.attribute
        }
        raised = {skill.name: skill.rating or base for skill in self.skills}
        for name, attribute in AUTOMATIC.items():
            ratings[name] = max(base, raised.get(name, base)), attribute
        return ratings


def validated(sheet: Sheet) -> Sheet:
    """Return the normalised sheet, or raise `Unreadable` if it could make sense on no table."""
    sheet = normalised(sheet)
    if problems := list(faults(sheet)):
        raise Unreadable(problems)
    return sheet


def with_ratings(sheet: Sheet, rules: Rules) -> Sheet:
    """Return the sheet as a table keeps it: validated, with each listed skill's rating written."""
    skills = tuple(
        replace(skill, rating=skill.rating or rules.base_rating) for skill in sheet.skills
    )
    return validated(replace(normalised(sheet), skills=skills))


def normalised(sheet: Sheet) -> Sheet:
    """Return the sheet with each skill's name spelt one way."""
    skills = tuple(
        replace(skill, name=match(skill.name, AUTOMATIC) or skill.name) for skill in sheet.skills
    )
    names = distinct([*(skill.name for skill in skills), *AUTOMATIC])

    def proper(skill: str | None) -> str | None:
        return match(skill, names) or skill if skill else None

    # A move that makes an identity is a sheet with more besides.
    return replace(
        Sheet(**{part: getattr(sheet, part) for part in Sheet.__struct_fields__}),
        skills=skills,
        enhancements=tuple(
            replace(
                enhancement,
                skill=proper(enhancement.skill),
                superior=enhancement.superior or enhancement.exceptional,
            )
            for enhancement in sheet.enhancements
        ),
        preternae=tuple(replace(power, skill=proper(power.skill)) for power in sheet.preternae),
    )


def faults(sheet: Sheet) -> Iterator[Fault]:
    skills = distinct([*(skill.name for skill in sheet.skills), *AUTOMATIC])
    for part in TRAIT_LISTS:
        seen: list[str] = []
        for trait in getattr(sheet, part):
            if match(trait.name, seen):
                yield Fault((part,), f"lists {quoted(trait.name)} twice.")
            seen.append(trait.name)
            if (skill := getattr(trait, "skill", None)) and skill not in skills:
                cause = (
                    f"pairs {quoted(trait.name)} with {quoted(skill)}, a skill not on the sheet."
                )
                yield Fault((part,), cause + suggest(skill, skills))
    for trait in sheet.skills:
        usual = AUTOMATIC.get(trait.name)
        if usual is None and trait.attribute is None:
            yield Fault(("skills",), f"needs an attribute for {quoted(trait.name)}.")
        elif usual and trait.attribute not in (None, usual):
            cause = f"pairs {trait.name} with {trait.attribute}, but it always goes with {usual}."
            yield Fault(("skills",), cause)
    if sheet.priorities and sheet.priorities != sheet.ranking:
        yield Fault(("priorities",), "must list all six attributes, each once.")


def why_useless(traits: Iterable[Trait]) -> list[str]:
    """Return the reason for each of these traits that could never be used."""
    return [
        trait.why_useless for trait in traits if not isinstance(trait, Skill) and trait.why_useless
    ]


def with_own_words(trait: Trait, words: str) -> str:
    """Return our words for a trait, and then its player's."""
    return f"{words}. “{trait.text}”" if trait.text else words


def _change(old: str | None, new: str | None) -> str:
    if old is None or new is None:
        return new or "removed"
    was = old.partition(". “")[0]
    now, has_wording, wording = new.partition(". “")
    if was != now:
        return f"from {was} to {new}"
    return f"“{wording}" if has_wording else "reworded"


def _ranked(sheet: Sheet) -> str:
    return ", ".join(map(str.title, sheet.ranking))


def _in_words(sheet: Sheet) -> dict[tuple[str, str], str]:
    """Return each part of a sheet in words, by the kind of trait and its name."""
    rolls = (
        (skill, f"{skill.rating or 'base rating'} {(skill.attribute or '').title()}")
        for skill in sheet.skills
    )
    traits = (*sheet.usable, *sheet.spheres)
    return {
        ("", "Toughness"): sheet.toughness,
        ("", "Extra vitality"): str(sheet.extra_vitality),
        **{("", name.title()): str(sheet.attributes[name]) for name in ATTRIBUTES},
        **{("Skill", skill.name): with_own_words(skill, roll.strip()) for skill, roll in rolls},
        **{
            (type(trait).__name__, trait.name): with_own_words(trait, str(trait))
            for trait in traits
        },
        ("", "Gear"): ", ".join(sheet.gear) or "none",
        ("", "An obstacle"): "yes" if sheet.obstacle else "no",
        ("", "Companion of"): sheet.companion_of or "nobody",
    }
