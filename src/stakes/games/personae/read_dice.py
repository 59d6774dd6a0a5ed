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
    """Whether it is the opponent who throws again."""
    keep_better: bool = False
    """Whether the trait's owner gets the better result, so that a forced reroll keeps the worse."""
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
        """Return the reroll as far as so many dice allow. Only `any_die` reaches the highest."""
        return replace(self, count=min(self.count, dice if self.any_die else dice - 1))

    def after(self, faces: Faces, new: Faces) -> Faces:
        """Return the faces after the reroll.

        One's own takes the lowest dice, and a forced one the highest that it can reach.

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
    """The rerolls that keep the better or reach any die."""
    armour: int = 0
    follow_ups: int = 0
    hits: int = 0
    """The hits that each success inflicts."""
    actions: int = 0
    """The actions in a turn beyond the first."""

    def __str__(self) -> str:
        extras = [str(reroll) for forced in (False, True) for reroll in self.all_rerolls(forced)]
        if self.armour:
            extras.append(f"ignoring {count(self.armour, 'die', 'dice')}")
        if self.follow_ups:
            extras.append(f"up to {count(self.follow_ups, 'follow-up')}")
        pool = f"{count(self.dice, 'die', 'dice')} {signed(self.bonus)}"
        return f"{pool} ({', '.join(extras)})" if extras else pool

    def adding(self, name: str, amount: int) -> "Pool":
        return replace(self, bonus=self.bonus + amount, additions=(*self.additions, (name, amount)))

    def with_reroll(self, reroll: Reroll) -> "Pool":
        """Return the pool with another reroll. Rerolls of one sort are thrown together."""
        if not (reroll.keep_better or reroll.any_die):
            part = "forces" if reroll.forced else "rerolls"
            return replace(self, **{part: getattr(self, part) + reroll.count})
        alike = [other for other in self.upgraded if replace(other, count=reroll.count) == reroll]
        reroll = replace(reroll, count=reroll.count + sum(other.count for other in alike))
        return replace(
            self, upgraded=(*(other for other in self.upgraded if other not in alike), reroll)
        )

    def all_rerolls(self, forced: bool) -> list[Reroll]:
        plain = Reroll(self.forces if forced else self.rerolls, forced)
        return [
            reroll for reroll in (plain, *self.upgraded) if reroll.count and reroll.forced == forced
        ]


def ignored(dice: int, armour: int) -> int:
    """Return how many of an attacker's highest dice armour takes. It never takes the last."""
    return min(armour, dice - 1)


def totals(faces: Faces, bonus: int, rules: Rules) -> list[int]:
    """Return the first total, and then those that break ties."""
    summed = rules.summed
    return [sum(faces[:summed]) + bonus, *(face + bonus for face in faces[summed:])]


class Comparison(Data):
    success: bool | None
    """Whether the actor succeeds, or None for a tie after which both sides throw again."""
    totals: tuple[int, int]
    by: Literal["totals", "next_die", "dice_left", "ruling"] = "totals"
    depth: int = 0
    """How many totals were tied."""

    @property
    def following(self) -> int:
        """The place of the totals after those that decided."""
        return self.depth if self.by == "ruling" else self.depth + 1


def tie_ruling(rules: Rules, opposed: bool) -> bool | None:
    """Return whether the actor wins a tie that the dice cannot break, or None to throw again."""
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
    return Comparison(tie_ruling(rules, opposed), first, "ruling", depth)


def leads(actor: Sequence[int], reactor: Sequence[int]) -> tuple[Lead, ...]:
    """Return how each of the actor's totals stands against the reactor's in the same place.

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
    """Whether the actor wins by the usual rules."""
    tied: bool
    """Whether the first totals were equal."""
    actor_tops: int
    reactor_tops: int
    """How many dice show the top face."""
    following: tuple[Lead, ...] = ()
    """The leads of the actor's dice after the one that decided, as far as `lookahead`."""

    def degree(self, rules: Rules) -> Degree | None:
        """Return the degree of success, or None if both throw again."""
        natural = self.tied and rules.criticals == "v4"
        if natural and self.reactor_tops:
            return "failure"
        if self.won is None:
            return None
        if not self.won:
            return "partial" if natural and self.actor_tops else "failure"
        lead = self.following[0] if self.following and rules.degrees == "next_die" else "level"
        return "superior" if lead == "higher" else "partial" if lead == "lower" else "success"

    def follow_ups(self, most: int, rules: Rules) -> list[bool]:
        """Return whether each follow-up that is tried succeeds."""
        if not most or self.degree(rules) not in ("success", "superior"):
            return []
        tried = [lead in ("higher", "unanswered") for lead in self.following[:most]]
        return tried if all(tried) else tried[: tried.index(False) + 1]

    def banked(self, rules: Rules, thrown_again: bool) -> int:
        """Return the criticals that the winning side earns, before its threshold is counted."""
        by_the_actor = self.degree(rules) != "failure"
        if rules.criticals in ("every_ten", "v4"):
            return self.actor_tops if by_the_actor and not (self.tied or thrown_again) else 0
        tops = self.actor_tops if by_the_actor else self.reactor_tops
        return max(0, tops - 1) if rules.criticals == "extra_tens" else 0


def hits(degree: Degree, attack: Pool) -> int:
    """Return the hits of a successful attack, or of any other challenge to an obstacle."""
    return 1 if degree == "partial" else max(1, attack.hits)


def lookahead(actor: Pool, rules: Rules) -> int:
    """Return how many dice after the deciding one can matter."""
    return min(actor.dice - 1, max(actor.follow_ups, rules.degrees == "next_die"))


class Read(NamedTuple):
    comparison: Comparison
    reading: Reading
    following: tuple[list[int], list[int]]
    """Each side's totals after those that decided."""


def read(
    thrown: tuple[Faces, Faces], actor: Pool, reactor: Pool, rules: Rules, opposed: bool
) -> Read:
    """Return how the actor's throw reads against the reactor's, once all rerolls are made."""
    faces = thrown[0][ignored(actor.dice, reactor.armour) :], thrown[1]
    mine, theirs = totals(faces[0], actor.bonus, rules), totals(faces[1], reactor.bonus, rules)
    comparison = compare(mine, theirs, rules, opposed)
    following = (
        mine[comparison.following :][: lookahead(actor, rules)],
        theirs[comparison.following :],
    )
    tops = faces[0].count(rules.die), faces[1].count(rules.die)
    return Read(
        comparison,
        Reading(comparison.success, comparison.by != "totals", *tops, leads(*following)),
        following,
    )
