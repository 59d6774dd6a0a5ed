"""What the dice say. Faces are always in order, highest first."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from stakes.games.personae.house_rules import Rules
from stakes.rules import Data, count, replace, signed

Faces = tuple[int, ...]
Degree = Literal["failure", "partial", "success", "superior"]
DEGREES: tuple[Degree, ...] = get_args(Degree)
Lead = Literal["higher", "level", "lower", "unanswered"]
"""How one of the actor's dice stands against the reactor's in the same place, if that has one."""


class Reroll(Data, omit_defaults=True):
    count: int
    forced: bool = False
    """It is the opponent who throws again."""
    keep_better: bool = False
    """Better for whoever has the trait, so a forced one keeps the worse."""
    any_die: bool = False

    def __str__(self) -> str:
        words = (
            f"forcing {count(self.count, 'reroll')}" if self.forced else f"rerolling {self.count}"
        )
        words += " of any die" if self.any_die else ""
        return (
            f"{words} for the {'worse' if self.forced else 'better'}" if self.keep_better else words
        )

    def of(self, dice: int) -> "Reroll":
        """As far as so many dice allow. The highest is spared unless it can reach any die."""
        return replace(self, count=min(self.count, dice if self.any_die else dice - 1))

    def after(self, faces: Faces, new: Faces) -> Faces:
        """One's own takes the lowest dice, and a forced one the highest that it can reach.

        >>> Reroll(1).after((9, 7, 2), (1,)), Reroll(1, forced=True).after((9, 7, 2), (5,))
        ((9, 7, 1), (9, 5, 2))
        """
        start = int(not self.any_die) if self.forced else len(faces) - self.count
        end = start + self.count
        if self.keep_better:
            new = tuple(sorted(faces[start:end] + new, reverse=not self.forced)[: self.count])
        return tuple(sorted(faces[:start] + new + faces[end:], reverse=True))


class Pool(Data, omit_defaults=True):
    """All that one side brings to a roll. Each enhancement's effect is a step in making it."""

    dice: int
    bonus: int = 0
    rerolls: int = 0
    forces: int = 0
    """How many of the opponent's dice are rerolled."""
    additions: tuple[tuple[str, int], ...] = ()
    """The parts of the bonus, by name."""
    upgraded: tuple[Reroll, ...] = ()
    """Rerolls that are better than those two."""
    armour: int = 0
    follow_ups: int = 0
    hits: int = 0
    """What each success inflicts."""
    actions: int = 0
    """Beyond the first."""

    def __str__(self) -> str:
        more = [str(each) for forced in (False, True) for each in self.rerolling(forced)]
        if self.armour:
            more.append(f"ignoring {count(self.armour, 'die', 'dice')}")
        if self.follow_ups:
            more.append(f"up to {count(self.follow_ups, 'follow-up')}")
        pool = f"{count(self.dice, 'die', 'dice')} {signed(self.bonus)}"
        return f"{pool} ({', '.join(more)})" if more else pool

    def adding(self, name: str, amount: int) -> "Pool":
        return replace(self, bonus=self.bonus + amount, additions=(*self.additions, (name, amount)))

    def with_reroll(self, more: Reroll) -> "Pool":
        """Those of one sort are thrown together."""
        if not (more.keep_better or more.any_die):
            part = "forces" if more.forced else "rerolls"
            return replace(self, **{part: getattr(self, part) + more.count})
        alike = [each for each in self.upgraded if replace(each, count=more.count) == more]
        more = replace(more, count=more.count + sum(each.count for each in alike))
        return replace(self, upgraded=(*(e for e in self.upgraded if e not in alike), more))

    def rerolling(self, forced: bool) -> list[Reroll]:
        plain = Reroll(self.forces if forced else self.rerolls, forced)
        return [each for each in (plain, *self.upgraded) if each.count and each.forced == forced]


def ignored(dice: int, armour: int) -> int:
    """How many of an attacker's dice armour takes, from the highest. It never takes the last."""
    return min(armour, dice - 1)


def totals(faces: Faces, bonus: int, rules: Rules) -> list[int]:
    """The first total, and then those that break ties."""
    summed = rules.summed
    return [sum(faces[:summed]) + bonus, *(face + bonus for face in faces[summed:])]


class Comparison(Data):
    success: bool | None
    """The actor's. None is a tie that the house rules have both sides throw again."""
    totals: tuple[int, int]
    by: Literal["totals", "next_die", "dice_left", "ruling"] = "totals"
    depth: int = 0
    """How many totals were tied."""

    @property
    def following(self) -> int:
        """The place of the totals after those that decided."""
        return self.depth if self.by == "ruling" else self.depth + 1


def standoff(rules: Rules, opposed: bool) -> bool | None:
    """Whether the actor succeeds when the dice have no more to say."""
    return {"next_die": not opposed, "actor": True, "reactor": False, "reroll": None}[rules.ties]


def compare(actor: list[int], reactor: list[int], rules: Rules, opposed: bool = True) -> Comparison:
    """Compare two sides' `totals`.

    >>> compare([9, 8, 4], [9, 5], Rules())
    Comparison(success=True, totals=(9, 9), by='next_die', depth=1)
    """
    first = actor[0], reactor[0]
    if rules.ties != "next_die":
        actor, reactor = actor[:1], reactor[:1]
    for depth, (mine, theirs) in enumerate(zip(actor, reactor, strict=False)):
        if mine != theirs:
            return Comparison(mine > theirs, first, "next_die" if depth else "totals", depth)
    depth = min(len(actor), len(reactor))
    if len(actor) != len(reactor):
        return Comparison(len(actor) > len(reactor), first, "dice_left", depth)
    return Comparison(standoff(rules, opposed), first, "ruling", depth)


def leads(actor: Sequence[int], reactor: Sequence[int]) -> tuple[Lead, ...]:
    """
    >>> leads([7, 4, 2], [5, 4])
    ('higher', 'level', 'unanswered')
    """
    answered: list[Lead] = [
        "higher" if mine > theirs else "lower" if mine < theirs else "level"
        for mine, theirs in zip(actor, reactor, strict=False)
    ]
    alone: Lead = "unanswered"
    return (*answered, *[alone] * (len(actor) - len(reactor)))


class Reading(NamedTuple):
    """All that the rules ask of two throws."""

    won: bool | None
    """By the usual rules."""
    tied: bool
    """The first totals were equal."""
    actor_tops: int
    reactor_tops: int
    """How many dice show the top face."""
    following: tuple[Lead, ...] = ()
    """The actor's dice after the one that decided, as far as `looks_ahead`."""

    def degree(self, rules: Rules) -> Degree | None:
        """None if both throw again."""
        natural = self.tied and rules.criticals == "v4"
        if natural and self.reactor_tops:
            return "failure"
        if not self.won:
            return (
                None
                if self.won is None
                else "partial"
                if natural and self.actor_tops
                else "failure"
            )
        lead = self.following[0] if self.following and rules.degrees == "next_die" else "level"
        return "superior" if lead == "higher" else "partial" if lead == "lower" else "success"

    def follow_ups(self, most: int, rules: Rules) -> list[bool]:
        """Whether each one that is tried succeeds."""
        if not most or self.degree(rules) not in ("success", "superior"):
            return []
        tried = [lead in ("higher", "unanswered") for lead in self.following[:most]]
        return tried if all(tried) else tried[: tried.index(False) + 1]

    def banked(self, rules: Rules, thrown_again: bool) -> int:
        """The criticals that the side that succeeded earns, before its threshold is counted."""
        by_the_actor = self.degree(rules) != "failure"
        if rules.criticals in ("every_ten", "v4"):
            return self.actor_tops if by_the_actor and not (self.tied or thrown_again) else 0
        tops = self.actor_tops if by_the_actor else self.reactor_tops
        return max(0, tops - 1) if rules.criticals == "extra_tens" else 0


def hits(degree: Degree, attack: Pool) -> int:
    """What an attack inflicts, or any other challenge on an obstacle, if it succeeds."""
    return 1 if degree == "partial" else max(1, attack.hits)


def looks_ahead(actor: Pool, rules: Rules) -> int:
    """How many dice after the deciding one can matter."""
    return min(actor.dice - 1, max(actor.follow_ups, rules.degrees == "next_die"))


class Read(NamedTuple):
    comparison: Comparison
    reading: Reading
    following: tuple[list[int], list[int]]
    """Each side's totals after those that decided."""


def read(
    thrown: tuple[Faces, Faces], actor: Pool, reactor: Pool, rules: Rules, opposed: bool
) -> Read:
    """The actor's throw against the reactor's, once all rerolls are made."""
    faces = thrown[0][ignored(actor.dice, reactor.armour) :], thrown[1]
    mine, theirs = totals(faces[0], actor.bonus, rules), totals(faces[1], reactor.bonus, rules)
    found = compare(mine, theirs, rules, opposed)
    following = mine[found.following :][: looks_ahead(actor, rules)], theirs[found.following :]
    tops = faces[0].count(rules.die), faces[1].count(rules.die)
    return Read(
        found, Reading(found.success, found.by != "totals", *tops, leads(*following)), following
    )
