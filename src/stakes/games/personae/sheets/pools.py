"""From a sheet and a choice to a pool of dice. The table and the odds both start here."""

from collections import Counter
from typing import Literal, get_args

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets.attributes import AUTOMATIC, AttributeName
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.sheet import Sheet, by_sheet
from stakes.games.personae.sheets.traits import (
    MOST_DICE,
    Enhancement,
    Preternae,
    Trait,
    Usable,
    trait,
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
"""What is assumed of a foe whose sheet is not known."""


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
    def lasting(self) -> "Choice":
        """Without what was for that one roll."""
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
    """What preternae add when they have no skill to roll."""
    return None if skill else "resolve"


@by_sheet
def checked(sheet: Sheet, rules: Rules, asked: Choice, role: Role) -> Choice:
    """The choice in the sheet's own words, if the sheet allows it."""
    whose = f"one of {sheet.name}’s"
    skill = asked.skill and find(asked.skill, sheet.ratings(rules), f"{whose} skills")
    attribute, preternae, enhancement, expertise = asked.attribute, None, None, None
    if asked.preternae:
        power = trait(sheet.preternae, asked.preternae, f"{whose} preternae")
        preternae, skill = power.name, skill or power.skill
        attribute = attribute or power_attribute(skill)
    if not (skill or attribute):
        raise Refusal("no_skill", "Pick a skill or preternae, or an attribute to roll unskilled.")
    if asked.enhancement:
        chosen = trait(sheet.enhancements, asked.enhancement, f"{whose} enhancements")
        if not chosen.serves(skill):
            raise Refusal("wrong_skill", f"{chosen.name} works with {chosen.skill} only.")
        if role not in chosen.does.roles:
            raise Refusal("wrong_roll", f"{chosen.name} ({chosen}) does nothing for this roll.")
        enhancement = chosen.name
    if asked.expertise:
        spheres = [each for each in sheet.spheres if each.kind == "expertise"]
        expertise = trait(spheres, asked.expertise, f"{whose} spheres of expertise").name
    choice = Choice(
        skill, attribute, preternae, asked.modifier, enhancement, expertise, asked.critical
    )
    if (dice := _unhindered(sheet, rules, choice, role).dice) > MOST_DICE:
        raise TooLarge(f"A pool has at most {MOST_DICE} dice, and this would have {dice}.")
    return choice


def kinds_for(skill: str | None = None, hits: int = 0) -> tuple[Kind, ...]:
    """The kinds of challenge that this skill, or preternae with so many hits, can issue."""
    return ("attack",) if hits else KINDS[:2] if skill in AUTOMATIC else KINDS


def require_fitting(sheet: Sheet, choice: Choice, kind: str, targets: int = 1) -> None:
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
    return next((each for each in sheet.preternae if each.name == choice.preternae), None)


def applying(sheet: Sheet, choice: Choice, role: Role) -> list[Enhancement]:
    """The enhancement chosen, and those that need no asking, if they bear on this roll."""
    return [
        each
        for each in sheet.enhancements
        if each.unasked or each.name == choice.enhancement
        if role in each.does.roles and each.serves(choice.skill)
    ]


@by_sheet
def limited(sheet: Sheet, choice: Choice, role: Role) -> tuple[Usable, ...]:
    """The traits with a limit that this roll uses."""
    used = *applying(sheet, choice, role), power_of(sheet, choice)
    return tuple(each for each in used if each and each.limit)


def drawn_on(sheet: Sheet, choice: Choice, role: Role) -> list[Trait]:
    skills = (each for each in sheet.skills if each.name == choice.skill)
    spheres = (each for each in sheet.spheres if each.name == choice.expertise)
    powers = filter(None, [power_of(sheet, choice)])
    return [*skills, *powers, *applying(sheet, choice, role), *spheres]


def rating(sheet: Sheet, rules: Rules, choice: Choice) -> int:
    return sheet.ratings(rules)[choice.skill][0] if choice.skill else 1


def shocked(dice: int, shock: int, skilled: bool, rules: Rules) -> int:
    """
    >>> [shocked(dice, 2, True, Rules()) for dice in (1, 3, 5)]
    [1, 2, 3]
    """
    return max(dice - shock, min(dice, rules.base_rating if skilled else 1))


@by_sheet
def pool(
    sheet: Sheet,
    rules: Rules,
    choice: Choice,
    role: Role,
    shock: int = 0,
    helpers: int = 0,
    conditions: Additions = (),
) -> Pool:
    found = hindered(_unhindered(sheet, rules, choice, role), conditions)
    dice = min(MOST_DICE, found.dice + helpers)
    return replace(found, dice=shocked(dice, shock, bool(choice.skill), rules))


@by_sheet
def actions(sheet: Sheet, rules: Rules, choice: Choice) -> int:
    """How many a turn has, when one of them is taken in this way."""
    return 1 + _enhanced(Pool(1), applying(sheet, choice, "challenging"), rules).actions


def hindered(pool: Pool, conditions: Additions) -> Pool:
    for name, modifier in conditions:
        pool = pool.adding(name, modifier)
    return pool


def unopposed(actor_rating: int, difficulty: int) -> Pool:
    return Pool(max(1, actor_rating - 1)).adding("difficulty", difficulty)


def _unhindered(sheet: Sheet, rules: Rules, choice: Choice, role: Role) -> Pool:
    attribute = choice.attribute or sheet.ratings(rules)[choice.skill or ""][1]
    expertise = sum(each.amount for each in sheet.spheres if each.name == choice.expertise)
    power = power_of(sheet, choice)
    hits = max(1, power.hits if power else 0) if role == "attacking" else 0
    found = Pool(rating(sheet, rules, choice) + expertise, hits=hits)
    found = found.adding(attribute.title(), sheet.attributes[attribute])
    found = _enhanced(found, applying(sheet, choice, role), rules)
    return found.adding("modifier", choice.modifier) if choice.modifier else found


def _enhanced(pool: Pool, enhancements: list[Enhancement], rules: Rules) -> Pool:
    had = Counter[str]()
    for each in enhancements:
        room = each.amount if rules.effect_cap is None else rules.effect_cap - had[each.effect]
        if amount := min(each.amount, room):
            worse = each.effect == "force_reroll" and rules.forced_rerolls == "keep_worse"
            counted = replace(each, amount=amount, keep_better=each.keep_better or worse)
            pool = each.does.step(counted, pool)
            had[each.effect] += amount
    return pool
