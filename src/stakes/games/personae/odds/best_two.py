"""The best two dice against the best two, with ties going to the next dice."""

from functools import cache
from math import comb
from operator import mul


def ties_won(mine: int, theirs: int, lead: int, die: int, level_wins: bool) -> int:
    """Return the number of throws whose first totals tie and that the actor then wins.

    Each side has three dice or more, and the actor adds `lead` more than the reactor.

    Throws are grouped by their third-highest face, and by how many dice beyond the best two show
    it. Between groups that differ, that decides. Between like groups, the lower dice do.

    >>> ties_won(3, 3, 0, 2, False)
    3
    """

    @cache
    def lower_dice_win(face: int, left: int, others: int) -> int:
        """Return the ways to win when the actor's remaining dice show at most `face`."""
        if not others:
            return int(face**left) if left else level_wins
        if not left or min(face, face + lead) < 1:
            return 0
        wins = fewer = 0
        for showing in range(left + 1):
            ways, matching = comb(left, showing), comb(others, showing)
            wins += ways * (face - 1) ** (left - showing) * fewer
            if matching:
                wins += ways * matching * lower_dice_win(face - 1, left - showing, others - showing)
                fewer += matching * (face + lead - 1) ** (others - showing)
        return wins

    def against(own: list[int], other: list[int]) -> int:
        return sum(map(mul, own[max(0, -lead) :], other[max(0, lead) :]))

    wins, beaten = 0, [0] * (2 * die + 1)
    for face in range(min(1, 1 - lead), die + 1):
        tying = face + lead
        for showing in range(1, max(mine, theirs) - 1):
            left, others = mine - 2 - showing, theirs - 2 - showing
            own, other = _group(mine, face, showing, die), _group(theirs, tying, showing, die)
            if own:
                wins += against(own, beaten) * (face - 1) ** left
            if own and other:
                wins += against(own, other) * lower_dice_win(face - 1, left, others)
            if other:
                rest = (tying - 1) ** others
                beaten = [was + ways * rest for was, ways in zip(beaten, other, strict=True)]
    return wins


def _group(dice: int, face: int, showing: int, die: int) -> list[int]:
    """Return the ways for the best two to fall with `showing` more on this face, by their total."""
    if not 1 <= face <= die or showing > dice - 2:
        return []
    above, both_above = die - face, comb(dice, 2) * comb(dice - 2, showing)
    ways = [0] * (2 * face) + [comb(dice, showing + 2)]
    one_above = dice * comb(dice - 1, showing + 1)
    for excess in range(1, 2 * above + 1):
        pairs = min(excess - 1, 2 * above + 1 - excess)
        ways.append(pairs * both_above + (one_above if excess <= above else 0))
    return ways
