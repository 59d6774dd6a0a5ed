"""Any two hands against each other, with either way of reading the dice.

First totals are compared at once. Pairs that tie are then followed down, total by total, until one
side has more dice there.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from stakes.games.personae import read_dice
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.hands import (
    OUT,
    Hand,
    HandOdds,
    States,
    StateWithTops,
    Weights,
    tally,
)
from stakes.games.personae.read_dice import Lead, Reading

Piles = Mapping[int, States]
"""A side's states, by how many dice it has at one total."""
_leads = lru_cache(maxsize=100_000)(read_dice.leads)


class Sweep:
    """The exact readings of two hands. `look` is how many dice after the deciding one matter."""

    def __init__(self, actor: Hand, reactor: Hand, rules: Rules, opposed: bool, look: int) -> None:
        self._sides = (
            HandOdds(actor, rules.die, rules.summed),
            HandOdds(reactor, rules.die, rules.summed),
        )
        self._look, self._tie_ruling = look, read_dice.tie_ruling(rules, opposed)
        self._counts: dict[tuple[bool | None, bool, int, int, tuple[Lead, ...]], int] = tally()
        self._level: dict[int, list[tuple[States, States]]] = defaultdict(list)
        firsts = [
            {
                first: _summed(self._by_total(side, head, 0).values())
                for first, head in side.heads.items()
            }
            for side in self._sides
        ]
        self._count_unequal(firsts[0], firsts[1], tied=False)
        for first in firsts[0].keys() & firsts[1].keys():
            if rules.ties == "next_die":
                self._break_tie(first)
            else:
                self._add(self._tie_ruling, True, firsts[0][first], firsts[1][first])
        self._follow_level_pairs()
        self.readings = {Reading(*key): weight for key, weight in self._counts.items() if weight}
        self.totals = [
            {first: sum(weights.values()) for first, weights in side.items()} for side in firsts
        ]

    def _by_total(self, side: HandOdds, head: Mapping[int, Piles], skip: int) -> dict[int, Weights]:
        return {
            total: _summed(side.weights(total, *pile, skip, self._look) for pile in piles.items())
            for total, piles in head.items()
        }

    def _add(self, won: bool | None, tied: bool, mine: Weights, theirs: Weights) -> None:
        if self._look and not won:
            mine, theirs = _without_next_dice(mine), _without_next_dice(theirs)
        for (my_tops, my_next), weight in mine.items():
            for (their_tops, their_next), other in theirs.items():
                following = _leads(my_next, their_next) if my_next else ()
                self._counts[won, tied, my_tops, their_tops, following] += weight * other

    def _count_unequal(
        self, mine: Mapping[int, Weights], theirs: Mapping[int, Weights], tied: bool
    ) -> None:
        """Count every pair whose keys differ as a win for the greater."""
        my_lower: Weights = {}
        their_lower: Weights = {}
        for key in sorted(mine.keys() | theirs.keys()):
            my_own, their_own = mine.get(key, {}), theirs.get(key, {})
            self._add(True, tied, my_own, their_lower)
            self._add(False, tied, my_lower, their_own)
            my_lower, their_lower = _summed((my_lower, my_own)), _summed((their_lower, their_own))

    def _break_tie(self, first: int) -> None:
        actor, reactor = self._sides
        mine, theirs = actor.heads[first], reactor.heads[first]
        nexts = self._by_total(actor, mine, 1), self._by_total(reactor, theirs, 1)
        self._count_unequal(*nexts, tied=True)
        for total in mine.keys() & theirs.keys():
            if total == OUT:
                self._add(self._tie_ruling, True, nexts[0][OUT], nexts[1][OUT])
                continue
            self._count_by_dice(total, mine[total], theirs[total])
            for dice in mine[total].keys() & theirs[total].keys():
                self._level[total].append((mine[total][dice], theirs[total][dice]))

    def _count_by_dice(self, total: int, mine: Piles, theirs: Piles) -> None:
        """Count the pairs that are level so far as wins for whoever has more dice at this total."""
        actor, reactor = self._sides
        look = self._look
        own = {dice: actor.weights(total, dice, states, 0, 0) for dice, states in mine.items()}
        facing = {
            dice: reactor.weights(total, dice, states, dice + 1, look)
            for dice, states in theirs.items()
        }
        if not look:
            return self._count_unequal(own, facing, tied=True)
        for dice, weights in facing.items():
            self._add(
                False,
                True,
                _summed(my_weights for my_dice, my_weights in own.items() if my_dice < dice),
                weights,
            )
            ahead = (
                actor.weights(total, my_dice, states, dice + 1, look)
                for my_dice, states in mine.items()
                if my_dice > dice
            )
            self._add(True, True, _summed(ahead), weights)
        return None

    def _follow_level_pairs(self) -> None:
        actor, reactor = self._sides
        pairs: dict[StateWithTops, States] = {}
        lowest = min(actor.hand.bonus, reactor.hand.bonus)
        for total in range(max(self._level, default=lowest), lowest, -1):
            after: dict[StateWithTops, States] = defaultdict(tally)
            for state, row in pairs.items():
                mine, theirs = _piles(actor, {state: 1}, total), _piles(reactor, row, total)
                self._count_by_dice(total, mine, theirs)
                for dice in mine.keys() & theirs.keys():
                    _pair_up(after, mine[dice], theirs[dice])
            for joining in self._level.get(total, ()):
                _pair_up(after, *joining)
            pairs = after
        for (_, tops), row in pairs.items():
            self._add(self._tie_ruling, True, {(tops, ()): 1}, reactor.weights(OUT, 0, row, 0, 0))


def _piles(side: HandOdds, states: States, total: int) -> Piles:
    piles: dict[int, States] = defaultdict(tally)
    for (up, tops), weight in states.items():
        for added, now, ways in side.steps(up, total - side.hand.bonus):
            piles[added][now, tops] += weight * ways
    return piles


def _pair_up(pairs: dict[StateWithTops, States], mine: States, theirs: States) -> None:
    for state, weight in mine.items():
        row = pairs[state]
        for facing, other in theirs.items():
            row[facing] += weight * other


def _summed(parts: Iterable[Weights]) -> Weights:
    whole: Weights = tally()
    for weights in parts:
        for key, weight in weights.items():
            whole[key] += weight
    return whole


def _without_next_dice(weights: Weights) -> Weights:
    """Return the weights without the dice to come, which matter only after a win."""
    return _summed({(tops, ()): weight} for (tops, _), weight in weights.items())
