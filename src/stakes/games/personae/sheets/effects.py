"""What an enhancement can do. Each effect says its own words, its cost and its step in a roll.

The table, the odds and the bots know only of the `Pool` that those steps make. So to add an effect,
add a class here.
"""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from stakes.games.personae.read_dice import Pool, Reroll
from stakes.games.personae.sheets.attributes import AUTOMATIC
from stakes.rules import count, match, replace, signed

if TYPE_CHECKING:
    from stakes.games.personae.sheets.traits import Enhancement

Role = Literal["attacking", "challenging", "defending", "answering"]
"""A side's part in a roll: issuing an attack or another challenge, or answering either."""
ISSUING: tuple[Role, ...] = ("attacking", "challenging")

EFFECTS: dict[str, "Effect"] = {}


class Effect:
    label: ClassVar[str]
    roles: ClassVar[tuple[Role, ...]] = (*ISSUING, "defending", "answering")
    """The rolls that it bears on."""
    upgrades: ClassVar[tuple[str, ...]] = ("amount", "superior", "exceptional")
    starts_with: ClassVar[dict[str, Any]] = {}
    """The upgrades that it cannot do without."""

    def __init_subclass__(cls, name: str) -> None:
        EFFECTS[name] = cls()

    def words(self, enhancement: "Enhancement") -> str:
        raise NotImplementedError

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return pool

    def cost(self, enhancement: "Enhancement") -> int:
        """Return the cost: one point, and one for each upgrade. A limit pays for one upgrade."""
        rank = 2 if enhancement.exceptional else enhancement.superior
        upgrades = enhancement.amount - 1 + rank + enhancement.keep_better + enhancement.any_die
        return 1 + max(0, upgrades - bool(enhancement.limit))

    def why_useless(self, enhancement: "Enhancement") -> str:
        if (enhancement.keep_better or enhancement.any_die) and "any_die" not in self.upgrades:
            name = enhancement.name
            return f"{name} rerolls nothing, so it cannot keep the better or reach any die."
        return ""


class Bonus(Effect, name="bonus"):
    label = "Bonus"

    def words(self, enhancement: "Enhancement") -> str:
        return f"{signed(enhancement.amount)} to the total"

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return pool.adding(enhancement.name, enhancement.amount)


class MoreDice(Effect, name="dice"):
    label = "Adds dice"

    def words(self, enhancement: "Enhancement") -> str:
        return f"+{_dice(enhancement)}"

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, dice=pool.dice + enhancement.amount)


class OwnReroll(Effect, name="reroll"):
    label = "I reroll"
    upgrades = (*Effect.upgrades, "keep_better", "any_die")
    forced = False

    def words(self, enhancement: "Enhancement") -> str:
        who, keeping = ("they reroll", "worse") if self.forced else ("reroll", "better")
        words = f"{who} {_dice(enhancement)}{', even the highest' if enhancement.any_die else ''}"
        return f"{words}, keeping the {keeping}" if enhancement.keep_better else words

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return pool.with_reroll(
            Reroll(enhancement.amount, self.forced, enhancement.keep_better, enhancement.any_die)
        )


class ForcedReroll(OwnReroll, name="force_reroll"):
    label, forced = "They reroll", True


class MoreHits(Effect, name="hits"):
    label, roles = "Adds hits", ("attacking",)

    def words(self, enhancement: "Enhancement") -> str:
        return f"+{count(enhancement.amount, 'hit')}"

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, hits=pool.hits + enhancement.amount)

    def why_useless(self, enhancement: "Enhancement") -> str:
        return why_hits_are_useless(enhancement.name, enhancement.skill) or super().why_useless(
            enhancement
        )


class FollowUp(Effect, name="follow_up"):
    label, roles = "Follow-up", ISSUING

    def words(self, enhancement: "Enhancement") -> str:
        dice = "die" if enhancement.amount == 1 else "dice"
        return f"{count(enhancement.amount, 'follow-up')} on the next {dice}"

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, follow_ups=pool.follow_ups + enhancement.amount)


class MoreActions(Effect, name="actions"):
    label, roles = "More actions", ISSUING
    starts_with = {"superior": True}

    def words(self, enhancement: "Enhancement") -> str:
        return f"{count(enhancement.amount, 'more action')} a turn"

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, actions=pool.actions + enhancement.amount)

    def why_useless(self, enhancement: "Enhancement") -> str:
        if not (enhancement.superior or enhancement.exceptional):
            return f"{enhancement.name} gives more actions, so it must be superior."
        return super().why_useless(enhancement)


class Armour(Effect, name="armour"):
    label, roles = "Armour", ("defending",)

    def words(self, enhancement: "Enhancement") -> str:
        dice = "die" if enhancement.amount == 1 else _dice(enhancement)
        return f"ignores an attacker’s highest {dice}"

    def step(self, enhancement: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, armour=pool.armour + enhancement.amount)


class Healing(Effect, name="heal"):
    label, roles = "Heals", ()

    def words(self, enhancement: "Enhancement") -> str:
        return f"heals {count(enhancement.amount, 'hit')}"


class Companion(Effect, name="companion"):
    label, roles, upgrades = "A companion", (), ()

    def words(self, enhancement: "Enhancement") -> str:
        return "a companion"


class Story(Effect, name="story"):
    label = "Story only"

    def words(self, enhancement: "Enhancement") -> str:
        return "story"


def why_hits_are_useless(name: str, skill: str | None) -> str:
    """Return why a trait with this skill could never inflict its hits, if that is so."""
    if not (automatic := match(skill or "", AUTOMATIC)):
        return ""
    return (
        f"{name} cannot have hits: it goes with {automatic}, which cannot attack. "
        "Pair it with an unlocked skill, or with none."
    )


def _dice(enhancement: "Enhancement") -> str:
    return count(enhancement.amount, "die", "dice")
