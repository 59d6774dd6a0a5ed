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
"""Issuing an attack or any other challenge, and answering the one or the other."""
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

    def words(self, it: "Enhancement") -> str:
        raise NotImplementedError

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return pool

    def cost(self, it: "Enhancement") -> int:
        """One point, and one for each upgrade. A limit pays for the first upgrade."""
        rank = 2 if it.exceptional else it.superior
        upgrades = it.amount - 1 + rank + it.keep_better + it.any_die
        return 1 + max(0, upgrades - bool(it.limit))

    def why_useless(self, it: "Enhancement") -> str:
        if (it.keep_better or it.any_die) and "any_die" not in self.upgrades:
            return f"{it.name} rerolls nothing, so it cannot keep the better or reach any die."
        return ""


class Bonus(Effect, name="bonus"):
    label = "Bonus"

    def words(self, it: "Enhancement") -> str:
        return f"{signed(it.amount)} to the total"

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return pool.adding(it.name, it.amount)


class MoreDice(Effect, name="dice"):
    label = "Adds dice"

    def words(self, it: "Enhancement") -> str:
        return f"+{_dice(it)}"

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, dice=pool.dice + it.amount)


class OwnReroll(Effect, name="reroll"):
    label = "I reroll"
    upgrades = (*Effect.upgrades, "keep_better", "any_die")
    forced = False

    def words(self, it: "Enhancement") -> str:
        who, kept = ("they reroll", "worse") if self.forced else ("reroll", "better")
        words = f"{who} {_dice(it)}{', even the highest' if it.any_die else ''}"
        return f"{words}, keeping the {kept}" if it.keep_better else words

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return pool.with_reroll(Reroll(it.amount, self.forced, it.keep_better, it.any_die))


class ForcedReroll(OwnReroll, name="force_reroll"):
    label, forced = "They reroll", True


class MoreHits(Effect, name="hits"):
    label, roles = "Adds hits", ("attacking",)

    def words(self, it: "Enhancement") -> str:
        return f"+{count(it.amount, 'hit')}"

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, hits=pool.hits + it.amount)

    def why_useless(self, it: "Enhancement") -> str:
        return idle_hits(it.name, it.skill) or super().why_useless(it)


class FollowUp(Effect, name="follow_up"):
    label, roles = "Follow-up", ISSUING

    def words(self, it: "Enhancement") -> str:
        return f"{count(it.amount, 'follow-up')} on the next {'die' if it.amount == 1 else 'dice'}"

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, follow_ups=pool.follow_ups + it.amount)


class MoreActions(Effect, name="actions"):
    label, roles = "More actions", ISSUING
    starts_with = {"superior": True}

    def words(self, it: "Enhancement") -> str:
        return f"{count(it.amount, 'more action')} a turn"

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, actions=pool.actions + it.amount)

    def why_useless(self, it: "Enhancement") -> str:
        if not (it.superior or it.exceptional):
            return f"{it.name} gives more actions, so it must be superior."
        return super().why_useless(it)


class Armour(Effect, name="armour"):
    label, roles = "Armour", ("defending",)

    def words(self, it: "Enhancement") -> str:
        return f"ignores an attacker’s highest {'die' if it.amount == 1 else _dice(it)}"

    def step(self, it: "Enhancement", pool: Pool) -> Pool:
        return replace(pool, armour=pool.armour + it.amount)


class Healing(Effect, name="heal"):
    label, roles = "Heals", ()

    def words(self, it: "Enhancement") -> str:
        return f"heals {count(it.amount, 'hit')}"


class Companion(Effect, name="companion"):
    label, roles, upgrades = "A companion", (), ()

    def words(self, it: "Enhancement") -> str:
        return "a companion"


class Story(Effect, name="story"):
    label = "Story only"

    def words(self, it: "Enhancement") -> str:
        return "story"


def idle_hits(name: str, skill: str | None) -> str:
    """Why a trait with this skill could never inflict its hits, if that is so."""
    if not (automatic := match(skill or "", AUTOMATIC)):
        return ""
    return (
        f"{name} cannot have hits: it goes with {automatic}, which cannot attack. "
        "Pair it with an unlocked skill, or with none."
    )


def _dice(it: "Enhancement") -> str:
    return count(it.amount, "die", "dice")
