"""The chances in one challenge, under any house rules."""

from collections import Counter
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb, sqrt
from random import Random
from typing import NamedTuple

from stakes.games.personae import read_dice
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_two import ties_won
from stakes.games.personae.odds.hands import Hand
from stakes.games.personae.odds.matchups import Matchup, matchups
from stakes.games.personae.odds.sweep import Sweep
from stakes.games.personae.read_dice import DEGREES, Degree, Faces, Pool, Reading
from stakes.rules.lab import contest, kept_sum

ALWAYS_EXACT = 8
"""Dice a side, with at most one sort of reroll from each, and no follow-up past the first."""
_MOST_WORK = 8_000_000
_ESTIMATE_DICE = 2_000_000

Landing = tuple[Degree, int]
"""With the number of follow-ups that succeed."""


class Chances(NamedTuple):
    success: Fraction
    tie: Fraction
    """Of the first totals."""
    actor_banks: Fraction
    reactor_banks: Fraction
    """At least one critical, if there is room for it."""
    outcomes: dict[Landing, Fraction]
    totals: list[dict[int, int]]
    trials: int = 0
    """If it is an estimate, from how many throws."""

    @property
    def error(self) -> float:
        """The most that an estimated chance is off, 19 times in 20."""
        settled = self.trials and self.trials * (1 - self.tie if self.tie < 1 else 1)
        return 1.96 * sqrt(0.25 / settled) if settled else 0

    @property
    def degrees(self) -> dict[Degree, Fraction]:
        found = dict.fromkeys(DEGREES, Fraction(0))
        for (degree, _), chance in self.outcomes.items():
            found[degree] += chance
        return found

    @property
    def follow_ups(self) -> Fraction:
        """The mean number that succeed."""
        return sum((chance * n for (_, n), chance in self.outcomes.items()), Fraction(0))


def hands(actor: Pool, reactor: Pool) -> tuple[Hand, Hand]:
    return Hand.of(actor, reactor), Hand.of(reactor, actor)


def work(actor: Pool, reactor: Pool, rules: Rules) -> int:
    """Roughly, the microseconds that `success` takes."""
    mine, theirs = hands(actor, reactor)
    most, die = max(mine.dice, theirs.dice), int(rules.die)
    if not _by_totals_alone(mine, theirs, rules):
        return work_in_full(actor, reactor, rules)
    return die * (20 + most**2 // 2) if _plain(rules) else die * (15 + most * (die + most // 2))


def work_in_full(actor: Pool, reactor: Pool, rules: Rules) -> int:
    """Roughly, the microseconds that `chances` takes."""
    mine, theirs = hands(actor, reactor)
    reading = rules.die**2 * (mine.states * mine.spread + theirs.states * theirs.spread)
    pairs = mine.states * theirs.states // (most := max(mine.dice, theirs.dice))
    in_step = rules.die * pairs * (40 + mine.states + theirs.states)
    looking = 0
    if look := read_dice.looks_ahead(actor, rules):
        ahead = [
            comb(rules.die + min(look, it.dice - 1) - 1, rules.die - 1) for it in (mine, theirs)
        ]
        looking = ahead[0] * ahead[1] * (rules.die * rules.summed + pairs * most) // 2
        looking += rules.die * pairs * most * max(ahead) * max(mine.spread, theirs.spread) // 4
    return int(reading * (4 + most) // 4 + in_step // 4 + looking)


def countable(actor: Pool, reactor: Pool, rules: Rules) -> bool:
    mine, theirs = hands(actor, reactor)
    look = read_dice.looks_ahead(actor, rules)
    simple = look < 2 and all(
        len(it.rerolling(f)) < 2 for it in (actor, reactor) for f in (False, True)
    )
    few = simple and max(actor.dice, reactor.dice) <= ALWAYS_EXACT
    plain = _plain(rules) and not (look or mine.rerolls or theirs.rerolls)
    return few or plain or work_in_full(actor, reactor, rules) <= _MOST_WORK


@lru_cache(maxsize=4096)
def success(actor: Pool, reactor: Pool, rules: Rules, opposed: bool = True) -> Fraction:
    if not _by_totals_alone(*hands(actor, reactor), rules):
        return chances(actor, reactor, rules, opposed).success
    if not _plain(rules):
        return _by_first_totals(actor, reactor, rules, opposed)
    pools = actor.dice, reactor.dice
    return successes([pools], actor.bonus - reactor.bonus, rules, opposed)[pools]


def successes(
    pools: Collection[Matchup], lead: int, rules: Rules, opposed: bool = True
) -> dict[Matchup, Fraction]:
    """For many pools with no traits, where the actor adds `lead` more than the reactor."""
    if not _plain(rules) or rules.criticals == "v4":
        return {(a, b): success(Pool(a, lead), Pool(b), rules, opposed) for a, b in pools}
    level_wins = bool(read_dice.standoff(rules, opposed))
    return {
        pool: Fraction(wins + level * level_wins, rules.die ** sum(pool))
        for pool, (wins, level) in matchups(pools, lead, rules.die).items()
    }


@lru_cache(maxsize=1024)
def chances(actor: Pool, reactor: Pool, rules: Rules, opposed: bool = True) -> Chances:
    if countable(actor, reactor, rules):
        found = Sweep(*hands(actor, reactor), rules, opposed, read_dice.looks_ahead(actor, rules))
        return _tally(found.readings, found.totals, actor, rules, opposed)
    readings, totals = _sample(actor, reactor, rules, opposed)
    return _tally(readings, totals, actor, rules, opposed)._replace(trials=readings.total())


def strikes(outcome: Landing, pool: Pool) -> list[int]:
    """The hits of each attack that lands."""
    degree, follow_ups = outcome
    return [read_dice.hits(degree, pool)] * (1 + follow_ups) if degree != "failure" else []


def mean_hits(actor: Pool, reactor: Pool, rules: Rules) -> Fraction:
    """Of one challenge, on a target that can take them all."""
    if not (actor.follow_ups or rules.is_graded):
        return success(actor, reactor, rules) * read_dice.hits("success", actor)
    outcomes = chances(actor, reactor, rules).outcomes.items()
    return sum((chance * sum(strikes(each, actor)) for each, chance in outcomes), Fraction(0))


def _plain(rules: Rules) -> bool:
    return rules.summed == 1 and rules.ties == "next_die"


def _by_totals_alone(mine: Hand, theirs: Hand, rules: Rules) -> bool:
    return not (mine.rerolls or theirs.rerolls or mine.ignored or rules.criticals == "v4")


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
    readings: Mapping[Reading, int],
    totals: list[dict[int, int]],
    actor: Pool,
    rules: Rules,
    opposed: bool,
) -> Chances:
    outcomes: Counter[Landing] = Counter()
    banks: Counter[tuple[bool, bool]] = Counter()  # by whether it is the actor, and a later roll
    for reading, weight in readings.items():
        if degree := reading.degree(rules):
            outcomes[degree, sum(reading.follow_ups(actor.follow_ups, rules))] += weight
            for later in (False, True):
                banks[degree != "failure", later] += weight * (reading.banked(rules, later) > 0)
    whole, settled = sum(readings.values()), outcomes.total() or 1

    def banking(is_actor: bool) -> Fraction:
        again = Fraction(whole - outcomes.total(), whole)
        return Fraction(banks[is_actor, False], whole) + again * banks[is_actor, True] / settled

    return Chances(
        Fraction(outcomes.total() - outcomes["failure", 0], settled),
        Fraction(sum(weight for each, weight in readings.items() if each.tied), whole),
        banking(True),
        banking(False) * opposed,
        {each: Fraction(weight, settled) for each, weight in outcomes.items()},
        totals,
    )


def _sample(
    actor: Pool, reactor: Pool, rules: Rules, opposed: bool
) -> tuple[Counter[Reading], list[dict[int, int]]]:
    random, faces, (mine, theirs) = Random(0), range(1, rules.die + 1), hands(actor, reactor)

    def throw(_: int, dice: int) -> Faces:
        return tuple(sorted(random.choices(faces, k=dice), reverse=True))

    readings: Counter[Reading] = Counter()
    totals: list[Counter[int]] = [Counter(), Counter()]
    for _ in range(min(50_000, _ESTIMATE_DICE // (mine.dice + theirs.dice))):
        thrown = mine.lying(throw), theirs.lying(throw)
        comparison, reading, _following = read_dice.read(thrown, actor, reactor, rules, opposed)
        readings[reading] += 1
        for side, total in zip(totals, comparison.totals, strict=True):
            side[total] += 1
    return readings, [dict(side) for side in totals]
