"""Development points, and what one buys."""

from typing import Annotated, Any, Literal

from msgspec import Meta, to_builtins

from stakes.core.data import Name, replace
from stakes.core.game import Events, Move
from stakes.core.names import find, match
from stakes.core.reading import read
from stakes.core.refusal import Malformed, Refusal, refuse_all
from stakes.core.seats import Seat
from stakes.games.personae import creation
from stakes.games.personae.cast_events import Advanced
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.identity_events import Developed
from stakes.games.personae.naming import own, require_idle, visible
from stakes.games.personae.sheet import (
    AUTOMATIC,
    Attribute,
    AttributeName,
    Enhancement,
    Preternae,
    Sheet,
    Skill,
    Sphere,
    rated,
    trait,
)
from stakes.games.personae.state import Identity, State

Upgrade = Literal["rating", "amount", "superior", "exceptional", "hits"]


class Advance(Move[State], tag="advance"):
    """Spend one development point on exactly one thing."""

    needs_fresh_screen = True
    identity: Name
    attribute: Attribute | None = None
    vitality: bool = False
    skill: Skill | None = None
    enhancement: Enhancement | None = None
    preternae: Preternae | None = None
    sphere: Sphere | None = None
    upgrade: Upgrade | None = None
    trait: Name | None = None
    """The one that `upgrade` is for."""

    def decide(self, state: State, seat: Seat) -> Events:
        identity = own(state, seat, self.identity, [])
        if reason := cannot_advance(state, identity):
            raise Refusal("cannot_advance", reason)
        require_idle(state, identity.name)
        # Priorities are fixed from here on, or they would just follow the scores.
        was = replace(identity.sheet, priorities=tuple(identity.sheet.ranking))
        bought = read(Sheet, to_builtins(self._bought(was, state.rules)))  # within a sheet's limits
        bought, had = rated(bought, state.rules), (*was.enhancements, *was.preternae)
        traits: tuple[Enhancement | Preternae, ...] = (*bought.enhancements, *bought.preternae)
        for each in traits:
            refuse_all("cannot_attack", () if each in had else creation.idle_hits(each))
        return [Advanced(identity.sheet, bought)]

    def _bought(self, sheet: Sheet, rules: Rules) -> Sheet:
        new = {
            "skills": self.skill,
            "enhancements": self.enhancement,
            "preternae": self.preternae,
            "spheres": self.sphere,
        }
        if sum(map(bool, (self.attribute, self.vitality, self.upgrade, *new.values()))) != 1:
            raise Malformed(
                "A development point buys one thing: an “attribute”, “vitality”, an “upgrade”, "
                "or a new “skill”, “enhancement”, “preternae” or “sphere”."
            )
        if self.attribute:
            refuse_all("priorities", cannot_raise(sheet, self.attribute))
            return _raised(sheet, self.attribute)
        if self.upgrade:
            if not self.trait:
                raise Malformed("Say which “trait” the upgrade is for.")
            return upgraded(sheet, rules, self.upgrade, self.trait)
        for part, each in new.items():
            if each:
                _require_plain(each, rules)
                return replace(sheet, **{part: (*getattr(sheet, part), each)})
        return replace(sheet, extra_vitality=sheet.extra_vitality + 1)


class Award(Move[State], tag="award"):
    """The chorus gives a player's character development points."""

    gm_only = True
    identity: Name
    points: Annotated[int, Meta(ge=1, le=100)] = 1

    def decide(self, state: State, seat: Seat) -> Events:
        identity = visible(state, self.identity)
        if state.is_chorus(identity):
            raise Refusal("own_identity", f"You play {identity.name}: edit the sheet instead.")
        return [Developed(identity=identity.name, points=self.points, why="award")]


def cannot_advance(state: State, identity: Identity) -> str:
    if state.is_chorus(identity):
        return f"You play {identity.name}: edit the sheet instead."
    if identity.negated:
        return f"{identity.name} is negated."
    return "" if identity.development else f"{identity.name} has no development point to spend."


def cannot_raise(sheet: Sheet, attribute: AttributeName) -> list[str]:
    """Priorities must keep their order: an attribute cannot pass one that ranks above it."""
    tiers = creation.tiers(sheet)
    place = next(place for place, tier in enumerate(tiers) if attribute in tier)
    score = sheet.attributes[attribute] + 1
    passed = [each for tier in tiers[:place] for each in tier if sheet.attributes[each] < score]
    return [
        f"{attribute.title()} cannot pass {each.title()}, which has a higher priority."
        for each in passed[-1:]
    ]


def upgraded(sheet: Sheet, rules: Rules, upgrade: Upgrade, name: str) -> Sheet:
    whose = f"one of {sheet.name}’s"
    if upgrade == "rating":
        ratings = sheet.ratings(rules)
        name = find(name, ratings, f"{whose} skills")
        rating, attribute = ratings[name]
        if rating >= creation.highest_rating(sheet, rules):
            raise Refusal("threshold", f"{name} is at your threshold of {sheet.threshold} already.")
        return replace(sheet, skills=_with(sheet.skills, Skill(name, rating + 1, attribute)))
    if upgrade == "hits":
        power = trait(sheet.preternae, name, f"{whose} preternae")
        return replace(sheet, preternae=_with(sheet.preternae, replace(power, hits=power.hits + 1)))
    was = trait(sheet.enhancements, name, f"{whose} enhancements")
    if upgrade == "exceptional" and not was.superior:
        raise Refusal("not_superior", f"Make {was.name} superior first.")
    now = replace(was, **{upgrade: was.amount + 1 if upgrade == "amount" else True})
    if now == was:
        raise Refusal("no_change", f"{was.name} is {upgrade} already.")
    return replace(sheet, enhancements=_with(sheet.enhancements, now))


def _raised(sheet: Sheet, attribute: AttributeName) -> Sheet:
    scores = replace(sheet.attributes, **{attribute: sheet.attributes[attribute] + 1})
    return replace(sheet, attributes=scores)


def _with(traits: tuple[Any, ...], changed: Any) -> tuple[Any, ...]:
    return tuple(({each.name: each for each in traits} | {changed.name: changed}).values())


def _require_plain(new: Skill | Enhancement | Preternae | Sphere, rules: Rules) -> None:
    match new:
        case Skill(name) if match(name, AUTOMATIC):
            detail = f"Everyone has {name} already. Raise its rating instead."
        case Skill(rating=rating) if rating not in (None, rules.base_rating):
            detail = f"A new skill starts at {rules.base_rating}."
        case Enhancement() if new.amount > 1 or new.superior or new.exceptional:
            detail = "A new enhancement starts with an amount of 1, and is not superior."
        case Preternae() if new.hits > 1:
            detail = "New preternae inflict at most 1 hit."
        case _:
            return
    raise Refusal("upgrade_later", detail)
