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
"""The dice a side that are always counted exactly, given simple rerolls and one follow-up."""
_MOST_WORK = 8_000_000
_ESTIMATE_DICE = 2_000_000

ChallengeResult = tuple[Degree, int]
"""A degree of success, and the number of follow-ups that succeed."""


class Chances(NamedTuple):
    success: Fraction
    tie: Fraction
    """The chance that the first totals tie."""
    actor_banks: Fraction
    reactor_banks: Fraction
    """The chance of banking at least one critical, if there is room for it."""
    outcomes: dict[ChallengeResult, Fraction]
    totals: list[dict[int, int]]
    trials: int = 0
    """The number of throws behind an estimate, or 0 if the chances are exact."""

    @property
    def error(self) -> float:
        """The most that an estimated chance is off, 19 times in 20."""
        settled = self.trials and self.trials * (1 - self.tie if self.tie < 1 else 1)
        return 1.96 * sqrt(0.25 / settled) if settled else 0

    @property
    def degrees(self) -> dict[Degree, Fraction]:
        degrees = dict.fromkeys(DEGREES, Fraction(0))
        for (degree, _), chance in self.outcomes.items():
            degrees[degree] += chance
        return degrees

    @property
    def follow_ups(self) -> Fraction:
        """The mean number of follow-ups that succeed."""
        return sum((chance * landed for (_, landed), chance in self.outcomes.items()), Fraction(0))


def hands(actor: Pool, reactor: Pool) -> tuple[Hand, Hand]:
    return Hand.of(actor, reactor), Hand.of(reactor, actor)


def work(actor: Pool, reactor: Pool, rules: Rules) -> int:
    """Return roughly the microseconds that `success` takes."""
    mine, theirs = hands(actor, reactor)
    most, die = max(mine.dice, theirs.dice), int(rules.die)
    if not _by_totals_alone(mine, theirs, rules):
        return work_in_full(actor, reactor, rules)
    return (
        die * (20 + most**2 // 2)
        if _has_usual_reading(rules)
        else die * (15 + most * (die + most // 2))
    )


def work_in_full(actor: Pool, reactor: Pool, rules: Rules) -> int:
    """Return roughly the microseconds that `chances` takes."""
    mine, theirs = hands(actor, reactor)
    reading = rules.die**2 * (mine.states * mine.spread + theirs.states * theirs.spread)
    most = max(mine.dice, theirs.dice)
    pairs = mine.states * theirs.states // most
    in_step = rules.die * pairs * (40 + mine.states + theirs.states)
    looking = 0
    if look := read_dice.lookahead(actor, rules):
        ahead = [
            comb(rules.die + min(look, hand.dice - 1) - 1, rules.die - 1) for hand in (mine, theirs)
        ]
        looking = ahead[0] * ahead[1] * (rules.die * rules.summed + pairs * most) // 2
        looking += rules.die * pairs * most * max(ahead) * max(mine.spread, theirs.spread) // 4
    return int(reading * (4 + most) // 4 + in_step // 4 + looking)


def countable(actor: Pool, reactor: Pool, rules: Rules) -> bool:
    mine, theirs = hands(actor, reactor)
    look = read_dice.lookahead(actor, rules)
    simple = look < 2 and all(
        len(pool.all_rerolls(forced)) < 2 for pool in (actor, reactor) for forced in (False, True)
    )
    few = simple and max(actor.dice, reactor.dice) <= ALWAYS_EXACT
    plain = _has_usual_reading(rules) and not (look or mine.rerolls or theirs.rerolls)
    return few or plain or work_in_full(actor, reactor, rules) <= _MOST_WORK


@lru_cache(maxsize=4096)
def success(actor: Pool, reactor: Pool, rules: Rules, opposed: bool = True) -> Fraction:
    if not _by_totals_alone(*hands(actor, reactor), rules):
        return chances(actor, reactor, rules, opposed).success
    if not _has_usual_reading(rules):
        return _by_first_totals(actor, reactor, rules, opposed)
    pools = actor.dice, reactor.dice
    return successes([pools], actor.bonus - reactor.bonus, rules, opposed)[pools]


def successes(
    pools: Collection[Matchup], lead: int, rules: Rules, opposed: bool = True
) -> dict[Matchup, Fraction]:
    """Return the chances of success of many pools with no traits, where the actor has `lead`."""
    if not _has_usual_reading(rules) or rules.criticals == "v4":
        return {
            (actor_dice, reactor_dice): success(
                Pool(actor_dice, lead), Pool(reactor_dice), rules, opposed
            )
            for actor_dice, reactor_dice in pools
        }
    level_wins = bool(read_dice.tie_ruling(rules, opposed))
    return {
        pool: Fraction(wins + level * level_wins, rules.die ** sum(pool))
        for pool, (wins, level) in matchups(pools, lead, rules.die).items()
    }


@lru_cache(maxsize=1024)
def chances(actor: Pool, reactor: Pool, rules: Rules, opposed: bool = True) -> Chances:
    if countable(actor, reactor, rules):
        sweep = Sweep(*hands(actor, reactor), rules, opposed, read_dice.lookahead(actor, rules))
        return _tally(sweep.readings, sweep.totals, actor, rules, opposed)
    readings, totals = _sample(actor, reactor, rules, opposed)
    return _tally(readings, totals, actor, rules, opposed)._replace(trials=readings.total())


def strikes(outcome: ChallengeResult, pool: Pool) -> list[int]:
    """Return the hits of each attack that lands."""
    degree, follow_ups = outcome
    return [read_dice.hits(degree, pool)] * (1 + follow_ups) if degree != "failure" else []


def mean_hits(actor: Pool, reactor: Pool, rules: Rules) -> Fraction:
    """Return the mean hits of one challenge, on a target that can take them all."""
    if not (actor.follow_ups or rules.is_graded):
        return success(actor, reactor, rules) * read_dice.hits("success", actor)
    outcomes = chances(actor, reactor, rules).outcomes.items()
    return sum((chance * sum(strikes(outcome, actor)) for outcome, chance in outcomes), Fraction(0))


def _has_usual_reading(rules: Rules) -> bool:
    return rules.summed == 1 and rules.ties == "next_die"


def _by_totals_alone(mine: Hand, theirs: Hand, rules: Rules) -> bool:
    return not (mine.rerolls or theirs.rerolls or mine.ignored or rules.criticals == "v4")


def _by_first_totals(actor: Pool, reactor: Pool, rules: Rules, opposed: bool) -> Fraction:
    def totals(pool: Pool) -> dict[int, int]:
        die = dict.fromkeys(range(1, rules.die + 1), 1)
        read = kept_sum([(die, pool.dice)], range(min(pool.dice, rules.summed)))
        return {value + pool.bonus: weight for value, weight in read.items()}

    wins, ties, losses = contest(totals(actor), totals(reactor))
    standoff = read_dice.tie_ruling(rules, opposed)
    spare = [max(0, pool.dice - rules.summed) for pool in (actor, reactor)]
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
    outcomes: Counter[ChallengeResult] = Counter()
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
        Fraction(sum(weight for reading, weight in readings.items() if reading.tied), whole),
        banking(True),
        banking(False) if opposed else Fraction(0),
        {outcome: Fraction(weight, settled) for outcome, weight in outcomes.items()},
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
        thrown = mine.final_faces(throw), theirs.final_faces(throw)
        comparison, reading, _following = read_dice.read(thrown, actor, reactor, rules, opposed)
        readings[reading] += 1
        for side, total in zip(totals, comparison.totals, strict=True):
            side[total] += 1
    return readings, [dict(side) for side in totals]
