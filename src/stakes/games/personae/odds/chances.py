"""The chances in one challenge, under any house rules."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from math import sqrt
from random import Random
from typing import NamedTuple

from stakes.games.personae.challenges import read_dice
from stakes.games.personae.challenges.pools import Pool
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_two import ties_won
from stakes.games.personae.odds.matchups import Matchup, matchups
from stakes.games.personae.odds.sweep import Hand, Result, sweep
from stakes.rules.lab import contest, kept_sum

ALWAYS_EXACT = 8
"""Dice a side."""
_MOST_WORK = 8_000_000
_ESTIMATE_DICE = 2_000_000


class Chances(NamedTuple):
    success: Fraction
    tie: Fraction
    """Of the first totals."""
    actor_banks: Fraction
    reactor_banks: Fraction
    """At least one critical, if there is room for it."""
    totals: list[dict[int, int]]
    trials: int = 0
    """If it is an estimate, from how many throws."""

    @property
    def error(self) -> float:
        """The most that an estimated chance is off, 19 times in 20."""
        settled = self.trials and self.trials * (1 - self.tie if self.tie < 1 else 1)
        return 1.96 * sqrt(0.25 / settled) if settled else 0


def hands(actor: Pool, reactor: Pool) -> tuple[Hand, Hand]:
    def hand(mine: Pool, theirs: Pool) -> Hand:
        rerolls = (read_dice.rerollable(mine.dice, n) for n in (mine.rerolls, theirs.forces))
        return Hand(mine.dice, mine.bonus, *rerolls)

    return hand(actor, reactor), hand(reactor, actor)


def work(actor: Pool, reactor: Pool, rules: Rules) -> int:
    """Roughly, the microseconds that `success` takes."""
    mine, theirs = hands(actor, reactor)
    if _plain(mine, theirs, rules):
        return rules.die * (20 + max(mine.dice, theirs.dice) ** 2 // 2)
    if _rerolls(mine, theirs):
        return _sweeping(mine, theirs, rules)
    most, die = max(mine.dice, theirs.dice), int(rules.die)
    return die * (15 + most * (die + most // 2))


def countable(actor: Pool, reactor: Pool, rules: Rules) -> bool:
    mine, theirs = hands(actor, reactor)
    few = max(actor.dice, reactor.dice) <= ALWAYS_EXACT
    return few or _plain(mine, theirs, rules) or _sweeping(mine, theirs, rules) <= _MOST_WORK


def _sweeping(mine: Hand, theirs: Hand, rules: Rules) -> int:
    """Roughly, the microseconds that `sweep` takes."""
    spread = [hand.states // (hand.dice - hand.rerolls + 1) for hand in (mine, theirs)]
    reading = rules.die**2 * (mine.states * spread[0] + theirs.states * spread[1])
    pairs = mine.states * theirs.states // (most := max(mine.dice, theirs.dice))
    in_step = rules.die * pairs * (40 + mine.states + theirs.states)
    return int(reading * (4 + most) // 4 + in_step // 4)


@lru_cache(maxsize=4096)
def success(actor: Pool, reactor: Pool, rules: Rules, opposed: bool = True) -> Fraction:
    mine, theirs = hands(actor, reactor)
    if _plain(mine, theirs, rules):
        pools = actor.dice, reactor.dice
        return successes([pools], actor.bonus - reactor.bonus, rules, opposed)[pools]
    if not _rerolls(mine, theirs):
        return _by_first_totals(actor, reactor, rules, opposed)
    return chances(actor, reactor, rules, opposed).success


def successes(
    pools: Collection[Matchup], lead: int, rules: Rules, opposed: bool = True
) -> dict[Matchup, Fraction]:
    """For many pools with no rerolls, where the actor adds `lead` more than the reactor."""
    if not _plain(Hand(1, 0), Hand(1, 0), rules):
        return {(a, b): success(Pool(a, lead), Pool(b), rules, opposed) for a, b in pools}
    level_wins = bool(read_dice.standoff(rules, opposed))
    return {
        pool: Fraction(wins + level * level_wins, rules.die ** sum(pool))
        for pool, (wins, level) in matchups(pools, lead, rules.die).items()
    }


def chances(actor: Pool, reactor: Pool, rules: Rules, opposed: bool = True) -> Chances:
    mine, theirs = hands(actor, reactor)
    if countable(actor, reactor, rules):
        found = sweep(mine, theirs, rules.die, rules.summed, break_ties=rules.ties == "next_die")
        return _tally(*found, rules, opposed)
    results, totals = _sample(mine, theirs, rules)
    return _tally(results, totals, rules, opposed)._replace(trials=results.total())


def _rerolls(mine: Hand, theirs: Hand) -> bool:
    return bool(mine.rerolls or mine.forced or theirs.rerolls or theirs.forced)


def _plain(mine: Hand, theirs: Hand, rules: Rules) -> bool:
    return not _rerolls(mine, theirs) and rules.summed == 1 and rules.ties == "next_die"


def _by_first_totals(actor: Pool, reactor: Pool, rules: Rules, opposed: bool) -> Fraction:
    def totals(pool: Pool) -> dict[int, int]:
        die = dict.fromkeys(range(1, rules.die + 1), 1)
        read = kept_sum([(die, pool.dice)], range(min(pool.dice, rules.summed)))
        return {value + pool.bonus: weight for value, weight in read.items()}

    wins, ties, losses = contest(totals(actor), totals(reactor))
    standoff = read_dice.standoff(rules, opposed)
    spare = [max(0, each.dice - rules.summed) for each in (actor, reactor)]
    if rules.ties == "next_die" and all(spare):
        pools = actor.dice, reactor.dice, actor.bonus - reactor.bonus
        return Fraction(wins + ties_won(*pools, rules.die, bool(standoff)), wins + ties + losses)
    if rules.ties == "next_die" and any(spare):
        standoff = spare[0] > spare[1]
    if standoff is None:
        return Fraction(wins, wins + losses)
    return Fraction(wins + ties * standoff, wins + ties + losses)


def _tally(
    results: Counter[Result], totals: list[dict[int, int]], rules: Rules, opposed: bool
) -> Chances:
    standoff, whole = read_dice.standoff(rules, opposed), results.total()
    wins = again = 0
    banks: Counter[tuple[bool, bool]] = Counter()  # by whether it is the actor, and a later roll
    for (sign, tied, actor_tops, reactor_tops), weight in results.items():
        won = sign > 0 if sign else standoff
        if won is None:
            again += weight
            continue
        wins += weight * won
        for later in (False, True):
            earned = read_dice.criticals(
                actor_tops if won else reactor_tops, won, tied or later, rules
            )
            banks[won, later] += weight * (earned > 0)
    settled = whole - again or 1

    def banking(is_actor: bool) -> Fraction:
        first, later = (
            Fraction(banks[is_actor, False], whole),
            Fraction(banks[is_actor, True], settled),
        )
        return first + Fraction(again, whole) * later

    tie = Fraction(sum(weight for result, weight in results.items() if result.tied), whole)
    return Chances(Fraction(wins, settled), tie, banking(True), banking(False) * opposed, totals)


def _sample(mine: Hand, theirs: Hand, rules: Rules) -> tuple[Counter[Result], list[dict[int, int]]]:
    random, faces = Random(0), range(1, rules.die + 1)

    def throw(hand: Hand) -> read_dice.Faces:
        lying = tuple(sorted(random.choices(faces, k=hand.dice), reverse=True))
        if hand.rerolls:
            lying = read_dice.rerolled(
                lying, tuple(random.choices(faces, k=hand.rerolls)), "reroll"
            )
        if hand.forced:
            lying = read_dice.rerolled(lying, tuple(random.choices(faces, k=hand.forced)), "forced")
        return lying

    results: Counter[Result] = Counter()
    totals: list[Counter[int]] = [Counter(), Counter()]
    for _ in range(min(50_000, _ESTIMATE_DICE // (mine.dice + theirs.dice))):
        thrown = throw(mine), throw(theirs)
        read = [
            read_dice.totals(f, h.bonus, rules) for f, h in zip(thrown, (mine, theirs), strict=True)
        ]
        found = read_dice.compare(read[0], read[1], rules)
        sign = 0 if found.by == "ruling" else 1 if found.success else -1
        results[
            Result(sign, found.by != "totals", *(each.count(rules.die) for each in thrown))
        ] += 1
        for side, total in zip(totals, found.totals, strict=True):
            side[total] += 1
    return results, [dict(side) for side in totals]
