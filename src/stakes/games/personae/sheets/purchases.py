"""What one purchase does to a sheet."""

from typing import Any, Literal, get_args

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets import creation
from stakes.games.personae.sheets.attributes import AUTOMATIC, AttributeName
from stakes.games.personae.sheets.sheet import Sheet, Toughness, why_useless
from stakes.games.personae.sheets.traits import (
    Enhancement,
    Preternae,
    Skill,
    Sphere,
    Trait,
    find_trait,
)
from stakes.rules import Refusal, find, match, replace

Upgrade = Literal[
    "rating", "amount", "superior", "exceptional", "keep_better", "any_die",
    "hits", "heals", "targets", "duration", "toughness",
]  # fmt: skip
LIST_OF = {Skill: "skills", Enhancement: "enhancements", Preternae: "preternae", Sphere: "spheres"}
_TOUGHNESS: tuple[Toughness, ...] = get_args(Toughness)


def raise_attribute(sheet: Sheet, attribute: AttributeName) -> Sheet:
    """Return the sheet with an attribute raised, or refuse if it would pass a higher priority."""
    place = next(place for place, tier in enumerate(sheet.tiers) if attribute in tier)
    score, above = sheet.attributes[attribute] + 1, sheet.tiers[:place]
    if passed := [higher for tier in above for higher in tier if sheet.attributes[higher] < score]:
        names = f"{attribute.title()} cannot pass {passed[-1].title()}"
        raise Refusal("priorities", f"{names}, which has a higher priority.")
    return replace(sheet, attributes=replace(sheet.attributes, **{attribute: score}))


def toughen(sheet: Sheet) -> Sheet:
    if not sheet.companion_of or sheet.toughness == _TOUGHNESS[-1]:
        raise Refusal("no_change", "Only a companion can be made tougher, up to major.")
    return replace(sheet, toughness=_TOUGHNESS[_TOUGHNESS.index(sheet.toughness) + 1])


def upgradable_traits(sheet: Sheet, rules: Rules, upgrade: Upgrade) -> list[Trait]:
    """Return the traits that this kind of upgrade is for."""
    if upgrade == "rating":
        listed = {skill.name: skill for skill in sheet.skills}
        return [
            replace(listed.get(name, Skill(name)), rating=rating, attribute=attribute)
            for name, (rating, attribute) in sheet.ratings(rules).items()
        ]
    if upgrade in Preternae.__struct_fields__:
        return list(sheet.preternae)
    spheres = [
        sphere for sphere in sheet.spheres if upgrade == "amount" and sphere.kind != "language"
    ]
    return [
        *spheres,
        *(
            enhancement
            for enhancement in sheet.enhancements
            if upgrade in enhancement.behaviour.upgrades
        ),
    ]


def upgrade_trait(sheet: Sheet, rules: Rules, upgrade: Upgrade, name: str) -> Sheet:
    wanted = f"one of {sheet.name}’s traits that can take this upgrade"
    was = find_trait(upgradable_traits(sheet, rules, upgrade), name, wanted)
    if isinstance(was, Skill) and (was.rating or 0) >= creation.highest_rating(sheet, rules):
        raise Refusal("threshold", f"{was.name} is at your threshold of {sheet.threshold} already.")
    if isinstance(was, Enhancement) and upgrade == "exceptional" and not was.superior:
        raise Refusal("not_superior", f"Make {was.name} superior first.")
    if (level := next_level(was, upgrade)) == getattr(was, upgrade):
        raise Refusal("no_change", f"{was.name} has that upgrade already.")
    part = LIST_OF[type(was)]
    now = _require_usable(replace(was, **{upgrade: level}))
    traits = {trait.name: trait for trait in getattr(sheet, part)} | {now.name: now}
    return replace(sheet, **{part: tuple(traits.values())})


def next_level(trait: Trait, upgrade: Upgrade) -> Any:
    now = getattr(trait, upgrade)
    if upgrade == "duration":
        return {"instant": "maintain", "maintain": "independent"}.get(now, "special")
    if isinstance(now, bool):
        return True
    return None if now is None else now + 1


def add_trait(sheet: Sheet, rules: Rules, new: Trait) -> Sheet:
    match new:
        case Skill(name) if match(name, AUTOMATIC):
            detail = f"Everyone has {find(name, AUTOMATIC, '')} already. Raise its rating instead."
        case Skill(rating=rating) if rating not in (None, rules.base_rating):
            detail = f"A new skill starts at {rules.base_rating}."
        case Enhancement() if (
            new.cost > Enhancement("", new.effect, **new.behaviour.starts_with).cost
        ):
            detail = (
                "A new enhancement starts with an amount of 1, and is not superior. "
                "A limit pays for one upgrade."
            )
        case Preternae() if new.cost > 1 or new.needs_development:
            detail = "New preternae have at most 1 hit and 1 target, and are instant or maintained."
        case Sphere() if new.cost > 1:
            detail = "A new sphere starts with an amount of 1."
        case _:
            if isinstance(new, Enhancement):
                new = replace(new, background=False)  # that is free only at creation
            part = LIST_OF[type(new)]
            return replace(sheet, **{part: (*getattr(sheet, part), _require_usable(new))})
    raise Refusal("upgrade_later", detail)


def _require_usable(bought: Trait) -> Trait:
    if why := why_useless([bought]):
        raise Refusal("cannot_attack", *why)
    return bought
