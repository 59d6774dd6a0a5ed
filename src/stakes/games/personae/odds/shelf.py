"""The shelf of traits to start from, and what one would do for a character's odds."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_attack
from stakes.games.personae.odds.chances import mean_hits, success, work_in_full
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import ORDINARY, Choice
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.games.personae.sheets.traits import Enhancement, Preternae, Usable
from stakes.games.personae.warnings import CAREFUL
from stakes.rules import Option, replace
from stakes.rules.lab import percent

_MOST_WORK = 30_000
_WEAPON = "your weapon"
"""The stand-in for the skill that the character would attack with."""


def _enhancement(name: str, effect: str, skill: str | None, text: str, **parts: Any) -> Enhancement:
    return Enhancement(name, effect, skill=skill, text=text, **parts)


def _preternae(name: str, text: str, **parts: Any) -> Preternae:
    return Preternae(name, text=text, targets=1, **parts)


SHELF: tuple[Usable, ...] = (
    _enhancement("Training", "bonus", _WEAPON, "Years of drill have made it second nature."),
    _enhancement("A fine weapon", "dice", _WEAPON, "It was made for my hand."),
    _enhancement("Heavy blows", "hits", _WEAPON, "What I hit stays hit."),
    _enhancement("A flurry", "follow_up", _WEAPON, "One blow opens the way for the next."),
    _enhancement("Second wind", "reroll", _WEAPON, "A bad start never rattles me."),
    _enhancement(
        "Dirty tricks",
        "force_reroll",
        _WEAPON,
        "Sand in the eyes, and a foot behind the heel.",
        any_die=True,
        limit="scene",
    ),
    _enhancement("Fury", "bonus", _WEAPON, "I stop holding back.", amount=2, limit="encounter"),
    _enhancement("Quick as a cat", "actions", None, "I move twice to your once.", superior=True),
    _enhancement("Mail", "armour", None, "The best blow slides off the rings."),
    _enhancement("A shield", "bonus", "Defend", "I know how to stay behind it."),
    _enhancement("Light feet", "dice", "Defend", "I am seldom where the blow lands."),
    _enhancement("Iron will", "bonus", "Steel", "I have been shouted at by experts."),
    _enhancement("A silver tongue", "bonus", "Argue", "People find that they agreed all along."),
    _enhancement("A hard stare", "dice", "Impose", "Few can hold it for long."),
    _enhancement("Nimble fingers", "follow_up", "Explore", "One tumbler falls, and then the next."),
    _enhancement("Luck", "reroll", None, "It just works out.", keep_better=True, limit="scene"),
    _enhancement("Field dressing", "heal", None, "Bandages, and a steady hand."),
    _preternae("A healing touch", "Wounds close under my palm.", heals=1),
    _preternae("A bolt of fire", "I point, and it burns.", hits=1),
    _preternae("A ward", "Nothing uncanny crosses while I hold it.", duration="maintain"),
    _preternae("Glamour", "They see what I tell them to see.", skill="Impose", duration="maintain"),
    _preternae("Second sight", "I glimpse what a place remembers.", skill="Discern"),
)


@sheet_cache
def trait_options(sheet: Sheet, rules: Rules) -> dict[str, tuple[Option, ...]]:
    """Return the suggested traits as options, by the sheet's list. Each sets all of its parts."""

    def options(kind: type) -> Iterator[Option]:
        for trait in (trait for trait in SHELF if isinstance(trait, kind)):
            advice = ""
            if trait.skill == _WEAPON:
                trait = replace(trait, skill=weapon)
                if weapon is None:
                    advice = "With any skill, until you add one to attack with."
            price = f", {trait.cost} points" if trait.cost > 1 else ""
            odds = worth_in_words(sheet, rules, trait) if isinstance(trait, Enhancement) else ""
            words = f"{trait}{price}. {advice or odds}".strip()
            yield Option(trait.name, trait.name, words[0].upper() + words[1:], sets=asdict(trait))

    weapon = best_attack(replace(sheet, enhancements=(), preternae=()), rules).skill
    return {"enhancements": tuple(options(Enhancement)), "preternae": tuple(options(Preternae))}


def worth_in_words(sheet: Sheet, rules: Rules, enhancement: Enhancement, name: str = "This") -> str:
    """Return what an enhancement changes against an ordinary foe, if that can be counted."""
    others = tuple(
        other
        for other in sheet.enhancements
        if other.always_applies and other.name != enhancement.name
    )
    bare = replace(sheet, enhancements=others)
    having = replace(sheet, enhancements=(*others, replace(enhancement, superior=True, limit=None)))
    if enhancement.skill and enhancement.skill not in sheet.ratings(rules):
        return ""
    answers = (
        enhancement.skill in ("Defend", "Steel", "Counter")
        or "attacking" not in enhancement.behaviour.roles
    )
    roll = (
        Choice(enhancement.skill or "Defend")
        if enhancement.skill or answers
        else best_attack(replace(bare, preternae=()), rules)
    )
    attacks = "attack" in pools.kinds_for(roll.skill)
    role = "defending" if answers else "attacking" if attacks else "challenging"
    mine = [pools.pool(version, rules, roll, role) for version in (bare, having)]
    pairs = [(ORDINARY, pool) if answers else (pool, ORDINARY) for pool in mine]
    if any(work_in_full(*pair, rules) > _MOST_WORK for pair in pairs):
        return ""
    before, after = (
        1 - success(*pair, rules) if answers else success(*pair, rules) for pair in pairs
    )
    if percent(before, 0) != percent(after, 0):
        chance = "chance to hit" if role == "attacking" else f"chance to {roll.skill}"
        change = f"your {chance} from {percent(before, 0)} to {percent(after, 0)}."
        return f"{name} raises {change}" if after > before else f"{CAREFUL}{name} lowers {change}"
    was, now = (float(mean_hits(*pair, rules)) * (1 + pair[0].actions) for pair in pairs)
    if answers or round(was, 2) == round(now, 2):
        return ""
    what = "hits per turn" if attacks else "successes per turn"
    return f"{name} raises your {what} from {was:.2f} to {now:.2f}."
