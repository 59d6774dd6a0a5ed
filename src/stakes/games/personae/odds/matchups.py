"""Highest die against highest die, with ties going to the next dice, for many pools at once."""

from collections.abc import Collection
from functools import cache
from itertools import accumulate
from math import comb
from operator import mul

Matchup = tuple[int, int]


def matchups(pools: Collection[Matchup], lead: int, die: int) -> dict[Matchup, tuple[int, int]]:
    """Return, for each matchup, the throws that the actor wins and those that are level throughout.

    A matchup is the actor's dice and the reactor's. The actor adds `lead` more than the reactor.

    Go down the faces. While the sides have matched, they have used the same number of dice, and
    the ways of that do not depend on the pools' sizes. The actor wins at the first face of which
    it has more than the reactor has of the face that ties with it.

    >>> matchups([(1, 1)], 0, 10)
    {(1, 1): (45, 10)}
    """
    most, most_matched = max(map(max, pools)), max(map(min, pools))
    choose = [[comb(dice, some) for some in range(dice + 1)] for dice in range(most + 1)]
    squares = [list(map(mul, row, row)) for row in choose[: most_matched + 1]]

    @cache
    def showing(lower: int) -> list[list[int]]:
        """Return, at [dice][n], the ways that n show a face and the rest one of `lower` faces."""
        powers = [lower**power for power in range(most, -1, -1)]
        return [list(map(mul, row, powers[-len(row) :])) for row in choose]

    left = {
        (mine - n, theirs - n) for mine, theirs in pools for n in range(min(mine - 1, theirs) + 1)
    }
    ahead: dict[Matchup, list[int]] = {dice: [] for dice in left}
    matched = [1] + [0] * most_matched
    history = []
    for face in range(die, 0, -1):
        tying = face + lead
        more_than = [list(accumulate(row[:0:-1]))[::-1] for row in showing(face - 1)]
        exactly = showing(min(die, max(0, tying - 1)))
        if not 1 <= tying <= die:
            exactly = [row[:1] for row in exactly]
        for (mine, theirs), by_face in ahead.items():
            by_face.append(sum(map(mul, more_than[mine], exactly[theirs])))
        history.append(matched)
        if 1 <= tying <= die:
            matched = [sum(map(mul, row, matched)) for row in squares]
    before = list(zip(*history, strict=True))

    def wins(mine: int, theirs: int) -> int:
        return sum(
            choose[mine][n]
            * choose[theirs][n]
            * sum(map(mul, before[n], ahead[mine - n, theirs - n]))
            for n in range(min(mine - 1, theirs) + 1)
        )

    return {
        (actor, reactor): (wins(actor, reactor), matched[actor] if actor == reactor else 0)
        for actor, reactor in pools
    }
