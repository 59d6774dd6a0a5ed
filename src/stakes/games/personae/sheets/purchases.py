"""What one purchase does to a sheet, and what a sheet has to spare for one."""

from typing import Any, Literal, get_args

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets import creation
from stakes.games.personae.sheets.attributes import AUTOMATIC, AttributeName
from stakes.games.personae.sheets.sheet import Sheet, Toughness, useless
from stakes.games.personae.sheets.traits import Enhancement, Preternae, Skill, Sphere, Trait, trait
from stakes.rules import Refusal, find, match, replace

Upgrade = Literal[
    "rating", "amount", "superior", "exceptional", "keep_better", "any_die",
    "hits", "heals", "targets", "duration", "toughness",
]  # fmt: skip
LIST_OF = {Skill: "skills", Enhancement: "enhancements", Preternae: "preternae", Sphere: "spheres"}
_TOUGHNESS: tuple[Toughness, ...] = get_args(Toughness)


def raised(sheet: Sheet, attribute: AttributeName) -> Sheet:
    """Priorities must keep their order: an attribute cannot pass one that ranks above it."""
    place = next(place for place, tier in enumerate(sheet.tiers) if attribute in tier)
    score, above = sheet.attributes[attribute] + 1, sheet.tiers[:place]
    if passed := [each for tier in above for each in tier if sheet.attributes[each] < score]:
        names = f"{attribute.title()} cannot pass {passed[-1].title()}"
        raise Refusal("priorities", f"{names}, which has a higher priority.")
    return replace(sheet, attributes=replace(sheet.attributes, **{attribute: score}))


def toughened(sheet: Sheet) -> Sheet:
    if not sheet.companion_of or sheet.toughness == _TOUGHNESS[-1]:
        raise Refusal("no_change", "Only a companion can be made tougher, up to major.")
    return replace(sheet, toughness=_TOUGHNESS[_TOUGHNESS.index(sheet.toughness) + 1])


def upgradable(sheet: Sheet, rules: Rules, upgrade: Upgrade) -> list[Trait]:
    """The traits that this kind of upgrade is for."""
    if upgrade == "rating":
        listed = {each.name: each for each in sheet.skills}
        return [
            replace(listed.get(name, Skill(name)), rating=rating, attribute=attribute)
            for name, (rating, attribute) in sheet.ratings(rules).items()
        ]
    if upgrade in Preternae.__struct_fields__:
        return list(sheet.preternae)
    spheres = [each for each in sheet.spheres if upgrade == "amount" and each.kind != "language"]
    return [*spheres, *(each for each in sheet.enhancements if upgrade in each.does.upgrades)]


def upgraded(sheet: Sheet, rules: Rules, upgrade: Upgrade, name: str) -> Sheet:
    fitting = f"one of {sheet.name}’s traits that can take this upgrade"
    was = trait(upgradable(sheet, rules, upgrade), name, fitting)
    if isinstance(was, Skill) and (was.rating or 0) >= creation.highest_rating(sheet, rules):
        raise Refusal("threshold", f"{was.name} is at your threshold of {sheet.threshold} already.")
    if isinstance(was, Enhancement) and upgrade == "exceptional" and not was.superior:
        raise Refusal("not_superior", f"Make {was.name} superior first.")
    if (level := next_level(was, upgrade)) == getattr(was, upgrade):
        raise Refusal("no_change", f"{was.name} has that upgrade already.")
    part, now = LIST_OF[type(was)], _usable(replace(was, **{upgrade: level}))
    traits = {each.name: each for each in getattr(sheet, part)} | {now.name: now}
    return replace(sheet, **{part: tuple(traits.values())})


def next_level(it: Trait, upgrade: Upgrade) -> Any:
    now = getattr(it, upgrade)
    if upgrade == "duration":
        return {"instant": "maintain", "maintain": "independent"}.get(now, "special")
    return True if isinstance(now, bool) else None if now is None else now + 1


def gaining(sheet: Sheet, rules: Rules, new: Trait) -> Sheet:
    match new:
        case Skill(name) if match(name, AUTOMATIC):
            detail = f"Everyone has {find(name, AUTOMATIC, '')} already. Raise its rating instead."
        case Skill(rating=rating) if rating not in (None, rules.base_rating):
            detail = f"A new skill starts at {rules.base_rating}."
        case Enhancement() if new.cost > Enhancement("", new.effect, **new.does.starts_with).cost:
            detail = (
                "A new enhancement starts with an amount of 1, and is not superior. "
                "A limit pays for one upgrade."
            )
        case Preternae() if new.cost > 1 or new.is_grown:
            detail = "New preternae have at most 1 hit and 1 target, and are instant or maintained."
        case Sphere() if new.cost > 1:
            detail = "A new sphere starts with an amount of 1."
        case _:
            if isinstance(new, Enhancement):
                new = replace(new, background=False)  # that is free only at creation
            part = LIST_OF[type(new)]
            return replace(sheet, **{part: (*getattr(sheet, part), _usable(new))})
    raise Refusal("upgrade_later", detail)


def _usable(bought: Trait) -> Trait:
    if why := useless([bought]):
        raise Refusal("cannot_attack", *why)
    return bought
