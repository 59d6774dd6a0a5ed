"""From a sheet and a choice to a pool of dice. The table and the odds both start here."""

from typing import Literal, get_args

from stakes.games.personae.cast.sheet import (
    AUTOMATIC,
    MOST_DICE,
    AttributeName,
    Enhancement,
    Sheet,
    trait,
)
from stakes.games.personae.house_rules import Rules
from stakes.rules import Data, Refusal, TooLarge, count, find, signed

Kind = Literal["interaction", "power", "attack"]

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


class Pool(Data, omit_defaults=True):
    dice: int
    bonus: int = 0
    rerolls: int = 0
    forces: int = 0
    """How many of the opponent's dice are rerolled."""
    additions: tuple[tuple[str, int], ...] = ()
    """The parts of the bonus, by name."""

    def __str__(self) -> str:
        again = [f"rerolling {self.rerolls}"] if self.rerolls else []
        if self.forces:
            again.append(f"forcing {count(self.forces, 'reroll')}")
        pool = f"{count(self.dice, 'die', 'dice')} {signed(self.bonus)}"
        return f"{pool} ({', '.join(again)})" if again else pool


ORDINARY = Pool(2, 2)
"""What is assumed of a foe whose sheet is not known."""


def usual_answer(kind: str, by_preternae: bool) -> str:
    if kind == "attack":
        return "Steel" if by_preternae else "Defend"
    return "Counter" if kind == "interaction" else "Steel"


def power_attribute(skill: str | None) -> AttributeName | None:
    """What preternae add when they have no skill to roll."""
    return None if skill else "resolve"


def checked(sheet: Sheet, rules: Rules, asked: Choice) -> Choice:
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
        enhancement = chosen.name
    if asked.expertise:
        spheres = [each for each in sheet.spheres if each.kind == "expertise"]
        expertise = trait(spheres, asked.expertise, f"{whose} spheres of expertise").name
    choice = Choice(
        skill, attribute, preternae, asked.modifier, enhancement, expertise, asked.critical
    )
    if (dice := _dice(sheet, rules, choice)) > MOST_DICE:
        raise TooLarge(f"A pool has at most {MOST_DICE} dice, and this would have {dice}.")
    return choice


def kinds_for(skill: str | None = None, hits: int = 0) -> tuple[Kind, ...]:
    """The kinds of challenge that this skill, or preternae with so many hits, can issue."""
    return ("attack",) if hits else KINDS[:2] if skill in AUTOMATIC else KINDS


def require_fitting(sheet: Sheet, choice: Choice, kind: str) -> None:
    if kind not in kinds_for(choice.skill):
        raise Refusal(
            "cannot_attack",
            f"{choice.skill} is an automatic skill, and those cannot attack. "
            "Use an unlocked skill, or roll unskilled with an attribute.",
        )
    if kind not in kinds_for(hits=_preternae_hits(sheet, choice)):
        raise Refusal("is_attack", f"{choice.preternae} inflicts hits, so using it is an attack.")


def applying(sheet: Sheet, choice: Choice) -> list[Enhancement]:
    """The enhancement chosen, and every superior one that fits the skill."""
    return [
        each
        for each in sheet.enhancements
        if (each.superior or each.name == choice.enhancement) and each.serves(choice.skill)
    ]


def rating(sheet: Sheet, rules: Rules, choice: Choice) -> int:
    return sheet.ratings(rules)[choice.skill][0] if choice.skill else 1


def shocked(dice: int, shock: int, skilled: bool, rules: Rules) -> int:
    """
    >>> [shocked(dice, 2, True, Rules()) for dice in (1, 3, 5)]
    [1, 2, 3]
    """
    return max(dice - shock, min(dice, rules.base_rating if skilled else 1))


def pool(sheet: Sheet, rules: Rules, choice: Choice, shock: int = 0, helpers: int = 0) -> Pool:
    attribute = choice.attribute or sheet.ratings(rules)[choice.skill or ""][1]
    additions = [(attribute.title(), sheet.attributes[attribute])]
    additions += [(e.name, e.amount) for e in applying(sheet, choice) if e.effect == "bonus"]
    additions += [("modifier", choice.modifier)] if choice.modifier else []
    dice = min(MOST_DICE, _dice(sheet, rules, choice) + helpers)
    return Pool(
        shocked(dice, shock, bool(choice.skill), rules),
        sum(amount for _, amount in additions),
        _amount(sheet, choice, "reroll"),
        _amount(sheet, choice, "force_reroll"),
        tuple(additions),
    )


def unopposed(actor_rating: int, difficulty: int) -> Pool:
    return Pool(max(1, actor_rating - 1), difficulty, additions=(("difficulty", difficulty),))


def hits(sheet: Sheet, choice: Choice) -> int:
    """What a successful attack inflicts."""
    return max(1, _preternae_hits(sheet, choice)) + _amount(sheet, choice, "hits")


def _dice(sheet: Sheet, rules: Rules, choice: Choice) -> int:
    return rating(sheet, rules, choice) + _amount(sheet, choice, "dice") + bool(choice.expertise)


def _amount(sheet: Sheet, choice: Choice, effect: str) -> int:
    return sum(each.amount for each in applying(sheet, choice) if each.effect == effect)


def _preternae_hits(sheet: Sheet, choice: Choice) -> int:
    return sum(each.hits for each in sheet.preternae if each.name == choice.preternae)
