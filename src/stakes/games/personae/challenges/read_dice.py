"""What the dice say. Faces are always in order, highest first."""

from typing import Literal

from stakes.games.personae.house_rules import Rules
from stakes.rules import Data

Faces = tuple[int, ...]
Reroll = Literal["reroll", "forced"]


class Comparison(Data):
    success: bool | None
    """The actor's. None is a tie that the house rules have both sides throw again."""
    totals: tuple[int, int]
    by: Literal["totals", "next_die", "dice_left", "ruling"] = "totals"
    depth: int = 0
    """How many totals were tied."""


def rerollable(dice: int, wanted: int) -> int:
    """The highest die is never rerolled."""
    return min(wanted, dice - 1)


def rerolled(faces: Faces, new: Faces, how: Reroll) -> Faces:
    """
    >>> rerolled((9, 7, 2), (5,), "reroll"), rerolled((9, 7, 2), (5,), "forced")
    ((9, 7, 5), (9, 5, 2))
    """
    kept = faces[: -len(new)] if how == "reroll" else faces[:1] + faces[1 + len(new) :]
    return tuple(sorted(kept + new, reverse=True))


def totals(faces: Faces, bonus: int, rules: Rules) -> list[int]:
    """The first total, and then those that break ties."""
    summed = rules.summed
    return [sum(faces[:summed]) + bonus, *(face + bonus for face in faces[summed:])]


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


def criticals(top_faces: int, is_actor: bool, tie_broken: bool, rules: Rules) -> int:
    """What the side that succeeded earns, before its threshold is counted."""
    if rules.criticals == "every_ten":
        return top_faces if is_actor and not tie_broken else 0
    return max(0, top_faces - 1) if rules.criticals == "extra_tens" else 0
