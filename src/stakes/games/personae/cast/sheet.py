"""An identity's sheet, and what can be read from it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Literal, Protocol, TypeVar, get_args

from msgspec import Meta

from stakes.games.personae.house_rules import Rules
from stakes.rules import (
    Data,
    Name,
    Option,
    Phrase,
    Text,
    about,
    cast,
    count,
    distinct,
    find,
    listed,
    match,
    quoted,
    replace,
    signed,
    suggest,
)
from stakes.rules.cast import Fault, Unreadable

MOST_DICE = 100
by_sheet = lru_cache(maxsize=4096)
"""Decorates what is worked out from a sheet, which changes far less often than its identity."""
LEAST_THRESHOLD = 3

AttributeName = Literal["competence", "prowess", "cunning", "resolve", "knowledge", "stature"]
ATTRIBUTES: tuple[AttributeName, ...] = get_args(AttributeName)
SHORT = dict(zip(("com", "pro", "cng", "res", "kno", "sta"), ATTRIBUTES, strict=True))
AUTOMATIC: dict[str, AttributeName] = {
    "Argue": "competence",
    "Counter": "competence",
    "Prepare": "prowess",
    "Assess": "prowess",
    "Explore": "cunning",
    "Discern": "cunning",
    "Impose": "resolve",
    "Steel": "resolve",
    "Study": "knowledge",
    "Deduce": "knowledge",
    "Repel": "stature",
    "Defend": "stature",
}

Attribute = Annotated[AttributeName, Meta(extra={"aliases": SHORT})]
Effect = Literal["bonus", "dice", "reroll", "force_reroll", "hits", "story"]
Duration = Literal["instant", "maintain", "independent", "special"]
SphereKind = Literal["language", "expertise", "resource"]
Toughness = Literal["minor", "medium", "major"]
Score = Annotated[int, Meta(ge=0, le=100)]
Amount = Annotated[int, Meta(ge=1, le=MOST_DICE)]
MOST_TRAITS = 100
_FEW = Meta(max_length=MOST_TRAITS)


TITLES = {name: name.title() for name in ATTRIBUTES}
_EFFECTS = {
    "bonus": "Adds to the total",
    "dice": "Adds dice",
    "reroll": "Rerolls my lowest dice",
    "force_reroll": "Makes them reroll",
    "hits": "Adds hits",
    "story": "Story only",
}
_DURATIONS = {
    "instant": "An instant",
    "maintain": "While I maintain it",
    "independent": "To the encounter’s end",
    "special": "As described",
}
_ANY_SKILL = {"options": tuple(Option(name, name) for name in AUTOMATIC), "among": "skills"}


def _score(name: str) -> Meta:
    skills = ", ".join(skill for skill, attribute in AUTOMATIC.items() if attribute == name)
    return about(name.title(), skills, value=1, required=False)


class Attributes(Data):
    competence: Annotated[Score, _score("competence")] = 0
    prowess: Annotated[Score, _score("prowess")] = 0
    cunning: Annotated[Score, _score("cunning")] = 0
    resolve: Annotated[Score, _score("resolve")] = 0
    knowledge: Annotated[Score, _score("knowledge")] = 0
    stature: Annotated[Score, _score("stature")] = 0

    def __getitem__(self, attribute: str) -> int:
        score: int = getattr(self, attribute)
        return score

    @property
    def total(self) -> int:
        return sum(self[attribute] for attribute in ATTRIBUTES)

    @property
    def strongest(self) -> AttributeName:
        return max(ATTRIBUTES, key=self.__getitem__)


class Skill(Data, omit_defaults=True):
    name: Name
    rating: Annotated[Amount | None, about("Dice")] = None
    """The base rating, if none is given."""
    attribute: Annotated[Attribute | None, about("Attribute", labels=TITLES)] = None
    """Only an automatic skill may leave it out."""


class Enhancement(Data, omit_defaults=True):
    name: Name
    effect: Annotated[Effect, about("Effect", labels=_EFFECTS, value="bonus")] = "story"
    amount: Amount = 1
    skill: Annotated[Phrase | None, about("Only with the skill", **_ANY_SKILL)] = None
    superior: bool = False
    exceptional: bool = False
    background: bool = False

    def __str__(self) -> str:
        dice = count(self.amount, "die", "dice")
        effect = {
            "bonus": f"{signed(self.amount)} to the total",
            "dice": f"+{dice}",
            "reroll": f"reroll {dice}",
            "force_reroll": f"they reroll {dice}",
            "hits": f"+{count(self.amount, 'hit')}",
            "story": "story",
        }[self.effect]
        rank = "exceptional" if self.exceptional else "superior" if self.superior else ""
        effect += f" with {self.skill}" if self.skill else ""
        return ", ".join(filter(None, (effect, rank, "background" if self.background else "")))

    def serves(self, skill: str | None) -> bool:
        return self.skill in (None, skill)


class Preternae(Data, omit_defaults=True):
    name: Name
    skill: Annotated[Phrase | None, about("Rolled with the skill", **_ANY_SKILL)] = None
    hits: Score = 0
    duration: Annotated[Duration, about("Lasts", labels=_DURATIONS)] = "instant"

    def __str__(self) -> str:
        parts = self.skill, count(self.hits, "hit") if self.hits else "", self.duration
        return ", ".join(filter(None, parts))


class Sphere(Data):
    name: Name
    kind: SphereKind = "expertise"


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
            "Use one on a roll. A superior one always applies, and nothing can take away an "
            "exceptional one. One from your background is free.",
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
        about("Spheres", "An expertise adds a die, once in a game session."),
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

    def changes_from(self, was: "Sheet") -> tuple[tuple[str, str], ...]:
        before, after = _in_words(was), _in_words(self)
        if self.priorities:
            before["", "Priorities"], after["", "Priorities"] = _ranked(was), _ranked(self)
        changes = ((key[1], before.get(key), after.get(key)) for key in before | after)
        return tuple(
            (name, "removed" if new is None else new if old is None else f"from {old} to {new}")
            for name, old, new in changes
            if old != new
        ) + ((("Notes", "rewritten"),) if was.notes != self.notes else ())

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


class _Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=_Named)


def trait(traits: Sequence[T], name: str, what: str) -> T:
    by_name = {each.name: each for each in traits}
    return by_name[find(name, by_name, what)]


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

    return Sheet(
        sheet.name,
        sheet.toughness,
        sheet.attributes,
        skills,
        tuple(
            replace(each, skill=proper(each.skill), superior=each.superior or each.exceptional)
            for each in sheet.enhancements
        ),
        tuple(replace(each, skill=proper(each.skill)) for each in sheet.preternae),
        sheet.spheres,
        sheet.priorities,
        sheet.extra_vitality,
        sheet.notes,
    )


def faults(sheet: Sheet) -> Iterator[Fault]:
    skills = distinct([*(skill.name for skill in sheet.skills), *AUTOMATIC])
    for part in ("skills", "enhancements", "preternae", "spheres"):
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


def _ranked(sheet: Sheet) -> str:
    return ", ".join(map(str.title, sheet.ranking))


def _in_words(sheet: Sheet) -> dict[tuple[str, str], str]:
    """By the kind of trait and its name."""
    rolls = ((s.name, s.rating or "base rating", (s.attribute or "").title()) for s in sheet.skills)
    return {
        ("", "Toughness"): sheet.toughness,
        ("", "Extra vitality"): str(sheet.extra_vitality),
        **{("", name.title()): str(sheet.attributes[name]) for name in ATTRIBUTES},
        **{("skill", name): f"{dice} {added}".strip() for name, dice, added in rolls},
        **{("enhancement", each.name): str(each) for each in sheet.enhancements},
        **{("preternae", each.name): str(each) for each in sheet.preternae},
        **{("sphere", each.name): each.kind for each in sheet.spheres},
    }
