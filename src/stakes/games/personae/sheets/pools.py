"""From a sheet and a choice to a pool of dice. The table and the odds both start here."""

from collections import Counter
from typing import Literal, get_args

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets.attributes import AUTOMATIC, AttributeName
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.games.personae.sheets.traits import (
    MOST_DICE,
    Enhancement,
    Preternae,
    Trait,
    Usable,
    find_trait,
)
from stakes.rules import Data, Refusal, TooLarge, count, find, replace

Kind = Literal["interaction", "power", "attack"]
Additions = tuple[tuple[str, int], ...]

KINDS: tuple[Kind, ...] = get_args(Kind)
NORMAL = 2
DIFFICULTIES = {
    0: "easy",
    1: "simple",
    NORMAL: "normal",
    3: "challenging",
    5: "difficult",
    7: "very difficult",
    9: "extremely difficult",
    10: "nearly impossible",
}
ORDINARY = Pool(2, 2)
"""The pool that is assumed of a foe whose sheet is not known."""


class Choice(Data, omit_defaults=True):
    """How one side means to roll."""

    skill: str | None = None
    attribute: AttributeName | None = None
    preternae: str | None = None
    modifier: int = 0
    enhancement: str | None = None
    expertise: str | None = None
    critical: bool = False
    difficulty: int = 0

    @property
    def repeatable(self) -> "Choice":
        """The choice without what was for one roll only, such as a modifier or a critical."""
        return Choice(self.skill, self.attribute, self.preternae, enhancement=self.enhancement)


def role_in(kind: str, issuing: bool) -> Role:
    if kind == "attack":
        return "attacking" if issuing else "defending"
    return "challenging" if issuing else "answering"


def usual_answer(kind: str, by_preternae: bool) -> str:
    if kind == "attack":
        return "Steel" if by_preternae else "Defend"
    return "Counter" if kind == "interaction" else "Steel"


def power_attribute(skill: str | None) -> AttributeName | None:
    """Return the attribute that preternae add when they have no skill to roll."""
    return None if skill else "resolve"


@sheet_cache
def checked_choice(sheet: Sheet, rules: Rules, asked: Choice, role: Role) -> Choice:
    """Return the choice in the sheet's own words, or refuse if the sheet does not allow it."""
    whose = f"one of {sheet.name}’s"
    skill = asked.skill and find(asked.skill, sheet.ratings(rules), f"{whose} skills")
    attribute, preternae, enhancement, expertise = asked.attribute, None, None, None
    if asked.preternae:
        power = find_trait(sheet.preternae, asked.preternae, f"{whose} preternae")
        preternae, skill = power.name, skill or power.skill
        attribute = attribute or power_attribute(skill)
    if not (skill or attribute):
        raise Refusal("no_skill", "Pick a skill or preternae, or an attribute to roll unskilled.")
    if asked.enhancement:
        chosen = find_trait(sheet.enhancements, asked.enhancement, f"{whose} enhancements")
        if not chosen.works_with(skill):
            raise Refusal("wrong_skill", f"{chosen.name} works with {chosen.skill} only.")
        if role not in chosen.behaviour.roles:
            raise Refusal("wrong_roll", f"{chosen.name} ({chosen}) does nothing for this roll.")
        enhancement = chosen.name
    if asked.expertise:
        spheres = [sphere for sphere in sheet.spheres if sphere.kind == "expertise"]
        expertise = find_trait(spheres, asked.expertise, f"{whose} spheres of expertise").name
    choice = Choice(
        skill, attribute, preternae, asked.modifier, enhancement, expertise, asked.critical
    )
    if (dice := _base_pool(sheet, rules, choice, role).dice) > MOST_DICE:
        raise TooLarge(f"A pool has at most {MOST_DICE} dice, and this would have {dice}.")
    return choice


def kinds_for(skill: str | None = None, hits: int = 0) -> tuple[Kind, ...]:
    """Return the kinds of challenge that this skill, or preternae with so many hits, can issue."""
    return ("attack",) if hits else KINDS[:2] if skill in AUTOMATIC else KINDS


def require_suits_kind(sheet: Sheet, choice: Choice, kind: str, targets: int = 1) -> None:
    if kind not in kinds_for(choice.skill):
        raise Refusal(
            "cannot_attack",
            f"{choice.skill} is an automatic skill, and those cannot attack. "
            "Use an unlocked skill, or roll unskilled with an attribute.",
        )
    if not (power := power_of(sheet, choice)):
        return
    if power.only_heals:
        raise Refusal("is_healing", f"{power.name} heals, which takes no roll. Use Heal.")
    if kind not in kinds_for(hits=power.hits):
        raise Refusal("is_attack", f"{power.name} inflicts hits, so using it is an attack.")
    if power.targets and targets > power.targets:
        reach = count(power.targets, "target")
        raise Refusal("too_many_targets", f"{power.name} reaches {reach}, and this has {targets}.")


def power_of(sheet: Sheet, choice: Choice) -> Preternae | None:
    return next((power for power in sheet.preternae if power.name == choice.preternae), None)


def active_enhancements(sheet: Sheet, choice: Choice, role: Role) -> list[Enhancement]:
    """Return the chosen enhancement and those that always apply, if they bear on this roll."""
    return [
        enhancement
        for enhancement in sheet.enhancements
        if enhancement.always_applies or enhancement.name == choice.enhancement
        if role in enhancement.behaviour.roles and enhancement.works_with(choice.skill)
    ]


@sheet_cache
def limited_traits(sheet: Sheet, choice: Choice, role: Role) -> tuple[Usable, ...]:
    """Return the traits with a limit that this roll uses."""
    used = *active_enhancements(sheet, choice, role), power_of(sheet, choice)
    return tuple(trait for trait in used if trait and trait.limit)


def traits_used(sheet: Sheet, choice: Choice, role: Role) -> list[Trait]:
    skills = (skill for skill in sheet.skills if skill.name == choice.skill)
    spheres = (sphere for sphere in sheet.spheres if sphere.name == choice.expertise)
    powers = filter(None, [power_of(sheet, choice)])
    return [*skills, *powers, *active_enhancements(sheet, choice, role), *spheres]


def rating(sheet: Sheet, rules: Rules, choice: Choice) -> int:
    return sheet.ratings(rules)[choice.skill][0] if choice.skill else 1


def dice_after_shock(dice: int, shock: int, skilled: bool, rules: Rules) -> int:
    """Return the dice that shock leaves. It takes no skill below the base rating.

    >>> [dice_after_shock(dice, 2, True, Rules()) for dice in (1, 3, 5)]
    [1, 2, 3]
    """
    return max(dice - shock, min(dice, rules.base_rating if skilled else 1))


@sheet_cache
def pool(
    sheet: Sheet,
    rules: Rules,
    choice: Choice,
    role: Role,
    shock: int = 0,
    helpers: int = 0,
    conditions: Additions = (),
) -> Pool:
    before_shock = with_conditions(_base_pool(sheet, rules, choice, role), conditions)
    dice = min(MOST_DICE, before_shock.dice + helpers)
    return replace(before_shock, dice=dice_after_shock(dice, shock, bool(choice.skill), rules))


@sheet_cache
def actions(sheet: Sheet, rules: Rules, choice: Choice) -> int:
    """Return how many actions a turn has, when one of them is taken with this roll."""
    return (
        1
        + _with_enhancements(
            Pool(1), active_enhancements(sheet, choice, "challenging"), rules
        ).actions
    )


def with_conditions(pool: Pool, conditions: Additions) -> Pool:
    for name, modifier in conditions:
        pool = pool.adding(name, modifier)
    return pool


def unopposed_pool(actor_rating: int, difficulty: int) -> Pool:
    return Pool(max(1, actor_rating - 1)).adding("difficulty", difficulty)


def _base_pool(sheet: Sheet, rules: Rules, choice: Choice, role: Role) -> Pool:
    attribute = choice.attribute or sheet.ratings(rules)[choice.skill or ""][1]
    expertise = sum(sphere.amount for sphere in sheet.spheres if sphere.name == choice.expertise)
    power = power_of(sheet, choice)
    hits = max(1, power.hits if power else 0) if role == "attacking" else 0
    dice_pool = Pool(rating(sheet, rules, choice) + expertise, hits=hits)
    dice_pool = dice_pool.adding(attribute.title(), sheet.attributes[attribute])
    dice_pool = _with_enhancements(dice_pool, active_enhancements(sheet, choice, role), rules)
    return dice_pool.adding("modifier", choice.modifier) if choice.modifier else dice_pool


def _with_enhancements(pool: Pool, enhancements: list[Enhancement], rules: Rules) -> Pool:
    had = Counter[str]()
    for enhancement in enhancements:
        room = (
            enhancement.amount
            if rules.effect_cap is None
            else rules.effect_cap - had[enhancement.effect]
        )
        if amount := min(enhancement.amount, room):
            worse = enhancement.effect == "force_reroll" and rules.forced_rerolls == "keep_worse"
            counted = replace(
                enhancement, amount=amount, keep_better=enhancement.keep_better or worse
            )
            pool = enhancement.behaviour.step(counted, pool)
            had[enhancement.effect] += amount
    return pool
