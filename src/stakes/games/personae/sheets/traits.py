"""The four kinds of trait. Each has a name, and may have the player's own words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from msgspec import field

from stakes.games.personae.sheets.attributes import AUTOMATIC, TITLES, Attribute, Score
from stakes.games.personae.sheets.effects import EFFECTS, Effect, why_hits_are_useless
from stakes.rules import Data, Meta, Name, Option, Phrase, Text, about, count, find

if TYPE_CHECKING:
    EffectName = str
else:
    EffectName = Literal[tuple(EFFECTS)]

MOST_DICE = 100
Amount = Annotated[int, Meta(ge=1, le=MOST_DICE)]
Duration = Literal["instant", "maintain", "independent", "special"]
Limit = Literal["encounter", "scene", "session", "story"]
SphereKind = Literal["language", "expertise", "resource"]

DURATIONS: dict[Duration, str] = {
    "instant": "An instant",
    "maintain": "While maintained",
    "independent": "To the encounter’s end",
    "special": "As described",
}
LIMITS: dict[Limit, str] = {
    "encounter": "Once an encounter",
    "scene": "Once a scene",
    "session": "Once a game session",
    "story": "When the story allows",
}
_EFFECTS = {name: effect.label for name, effect in EFFECTS.items()}
_ANY_SKILL = {"options": tuple(Option(name, name) for name in AUTOMATIC), "among": "skills"}
_Wording = Annotated[Text, about("In your own words")]
_Limit = Annotated[Limit | None, about("Limit", labels=LIMITS, extra=True)]


class Skill(Data, omit_defaults=True):
    name: Name
    rating: Annotated[Amount | None, about("Dice")] = None
    """The skill's dice. If none is given, it is the base rating."""
    attribute: Annotated[Attribute | None, about("Attribute", labels=TITLES)] = None
    """The attribute that is added. Only an automatic skill may leave it out."""
    text: Annotated[Text, about("In your own words", extra=True)] = ""


class Enhancement(Data, omit_defaults=True):
    name: Name
    effect: Annotated[EffectName, about("Effect", labels=_EFFECTS, value="bonus")] = "story"
    amount: Amount = 1
    skill: Annotated[Phrase | None, about("Skill, if only one", **_ANY_SKILL)] = None
    superior: Annotated[bool, about("Superior: always applies", extra=True)] = False
    exceptional: Annotated[bool, about("Exceptional: cannot be lost", extra=True)] = False
    background: Annotated[bool, about("From my background", extra=True)] = False
    text: _Wording = ""
    limit: _Limit = None
    keep_better: Annotated[bool, about("A reroll keeps the better", extra=True)] = False
    any_die: Annotated[bool, about("A reroll reaches any die", extra=True)] = False

    def __str__(self) -> str:
        effect = self.behaviour.words(self) + (f" with {self.skill}" if self.skill else "")
        rank = "exceptional" if self.exceptional else "superior" if self.superior else ""
        parts = effect, _limit_in_words(self), rank, "background" if self.background else ""
        return ", ".join(filter(None, parts))

    @property
    def behaviour(self) -> Effect:
        return EFFECTS[self.effect]

    @property
    def cost(self) -> int:
        return self.behaviour.cost(self)

    @property
    def why_useless(self) -> str:
        return self.behaviour.why_useless(self)

    @property
    def heals(self) -> int:
        return self.amount if self.effect == "heal" else 0

    @property
    def always_applies(self) -> bool:
        """Whether the enhancement applies without being chosen."""
        return self.superior and not self.limit

    def works_with(self, skill: str | None) -> bool:
        return self.skill in (None, skill)


class Preternae(Data, omit_defaults=True):
    name: Name
    skill: Annotated[Phrase | None, about("Rolled with", **_ANY_SKILL)] = None
    hits: Score = 0
    duration: Annotated[Duration, about("Lasts", labels=DURATIONS)] = "instant"
    heals: Score = 0
    text: _Wording = ""
    targets: Annotated[Amount | None, about("Targets", value=1, required=True, extra=True)] = None
    """The most targets. None is no limit, so a form will not let it be cleared."""
    limit: _Limit = None

    def __str__(self) -> str:
        parts = (
            self.skill,
            self.hits and count(self.hits, "hit"),
            self.heals and f"heals {self.heals}",
            (self.targets or 0) > 1 and f"{self.targets} targets",
            self.duration != "instant" and DURATIONS[self.duration].lower(),
            _limit_in_words(self),
        )
        return ", ".join(str(part) for part in parts if part) or "an instant"

    @property
    def cost(self) -> int:
        return max(1, self.hits + self.heals)

    @property
    def why_useless(self) -> str:
        return why_hits_are_useless(self.name, self.skill) if self.hits else ""

    @property
    def only_heals(self) -> bool:
        return bool(self.heals) and not self.hits

    @property
    def needs_development(self) -> bool:
        """Whether it has what only development buys. Preternae with no `targets` are let off."""
        longer = self.duration not in ("instant", "maintain")
        return self.targets is not None and (self.targets > 1 or longer)


class Sphere(Data, omit_defaults=True):
    name: Name
    # A default that is made afresh is never left out, and a sheet's JSON has always had this.
    kind: Annotated[SphereKind, about("Kind", value="expertise")] = field(
        default_factory=lambda: "expertise"
    )
    amount: Annotated[Amount, about("Dice, or resources", extra=True)] = 1
    text: Annotated[Text, about("In your own words", extra=True)] = ""

    def __str__(self) -> str:
        if self.kind == "expertise":
            return f"expertise, +{count(self.amount, 'die', 'dice')}"
        return f"resource {self.amount}" if self.kind == "resource" else self.kind

    @property
    def cost(self) -> int:
        return self.amount

    @property
    def why_useless(self) -> str:
        idle = self.kind == "language" and self.amount > 1
        return f"{self.name} is a language, which has no amount to raise." if idle else ""


Trait = Skill | Enhancement | Preternae | Sphere
Usable = Enhancement | Preternae
"""A trait that may have a limit."""
T = TypeVar("T", bound=Trait)


def find_trait(traits: Sequence[T], name: str, what: str) -> T:
    by_name = {trait.name: trait for trait in traits}
    return by_name[find(name, by_name, what)]


def _limit_in_words(trait: Usable) -> str:
    return LIMITS[trait.limit].lower() if trait.limit else ""
