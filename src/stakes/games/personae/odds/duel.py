"""A whole fight between two sheets, solved as a Markov chain."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from stakes.games.personae.cast.sheet import Sheet
from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.pools import Choice
from stakes.games.personae.harm.shock import Harm, struck
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import countable, success
from stakes.rules import TooLarge

MOST_STATES = 1_600
_ANSWER = Choice(pools.usual_answer("attack", by_preternae=False))
MOST_ROUNDS_DRAWN = 300


class Attack(NamedTuple):
    choice: Choice
    course: list[Harm]
    """The target's harm after each attack that lands, for as long as it stays active."""


class Prospect(NamedTuple):
    first_wins: Fraction
    second_wins: Fraction
    attacks: Fraction
    """The mean, which means nothing unless someone is sure to win."""


class Duel(NamedTuple):
    prospect: Prospect
    attacks: tuple[Attack, Attack]
    opening: tuple[Fraction, Fraction]
    """Each one's chance to land an attack while both are unhurt."""
    rounds: dict[int, float]

    @property
    def endless(self) -> Fraction:
        return 1 - self.prospect.first_wins - self.prospect.second_wins


Landed = tuple[int, int]
_WON, _LOST, _STUCK = (
    Prospect(Fraction(first), Fraction(second), Fraction(0))
    for first, second in ((1, 0), (0, 1), (0, 0))
)


def duel(first: Sheet, second: Sheet, rules: Rules) -> Duel:
    mine, theirs = _best_attack(first, second, rules), _best_attack(second, first, rules)
    if len(mine.course) * len(theirs.course) > MOST_STATES:
        raise TooLarge(
            f"These two need {len(mine.course)} and {len(theirs.course)} attacks to fell each "
            f"other. The limit is {MOST_STATES:,} for the two multiplied."
        )
    landing = {
        (dealt, taken): (
            _chance(first, mine.choice, my_harm, second, their_harm, rules),
            _chance(second, theirs.choice, their_harm, first, my_harm, rules),
        )
        for dealt, their_harm in enumerate(mine.course)
        for taken, my_harm in enumerate(theirs.course)
    }
    return Duel(_solve(landing), (mine, theirs), landing[0, 0], _rounds(landing))


def _solve(landing: dict[Landed, tuple[Fraction, Fraction]]) -> Prospect:
    """Harm only grows, so each state needs only later ones, and its own loop of two misses."""
    my_move: dict[Landed, Prospect] = {}
    their_move: dict[Landed, Prospect] = {}
    for (dealt, taken), (hit, hurt) in reversed(landing.items()):
        if not (hit or hurt):
            my_move[dealt, taken] = their_move[dealt, taken] = _STUCK
            continue
        after_hit = their_move.get((dealt + 1, taken), _WON)
        after_hurt = my_move.get((dealt, taken + 1), _LOST)
        leaves = 1 - (1 - hit) * (1 - hurt)
        now, then = [], []
        for won, lost, cost in zip(after_hit, after_hurt, (0, 0, 1), strict=True):
            now.append((cost + hit * won + (1 - hit) * (cost + hurt * lost)) / leaves)
            then.append(cost + hurt * lost + (1 - hurt) * now[-1])
        my_move[dealt, taken], their_move[dealt, taken] = Prospect(*now), Prospect(*then)
    return my_move[0, 0]


def _rounds(landing: dict[Landed, tuple[Fraction, Fraction]]) -> dict[int, float]:
    """The chance that it ends in each round of two attacks, as far as is worth drawing."""
    roughly = {state: (float(hit), float(hurt)) for state, (hit, hurt) in landing.items()}
    going = {(0, 0): 1.0}
    rounds: dict[int, float] = {}
    for attack in range(2 * MOST_ROUNDS_DRAWN):
        after: dict[Landed, float] = defaultdict(float)
        side = attack % 2
        for state, chance in going.items():
            lands = roughly[state][side]
            after[state] += chance * (1 - lands)
            after[state[0] + 1 - side, state[1] + side] += chance * lands
        going = {state: chance for state, chance in after.items() if state in roughly and chance}
        if ended := sum(chance for state, chance in after.items() if state not in roughly):
            rounds[attack // 2 + 1] = rounds.get(attack // 2 + 1, 0) + ended
        if side and sum(going.values()) < 0.00005:
            break
    return rounds


def _chance(
    actor: Sheet, choice: Choice, harm: Harm, target: Sheet, hurt: Harm, rules: Rules
) -> Fraction:
    mine = pools.pool(actor, rules, choice, harm.shock)
    theirs = pools.pool(target, rules, _ANSWER, hurt.shock)
    if not countable(mine, theirs, rules):
        raise TooLarge(
            f"{actor.name} and {target.name} reroll too many dice to solve a duel exactly."
        )
    return success(mine, theirs, rules)


def _best_attack(actor: Sheet, target: Sheet, rules: Rules) -> Attack:
    """The unlocked skill that would fell the target soonest, or without one, the best attribute."""

    def attack(choice: Choice) -> Attack:
        course, hits = [Harm()], pools.hits(actor, choice)
        while (harm := struck(course[-1], hits, target, rules)).status == "active":
            course.append(harm)
        return Attack(choice, course)

    def pace(each: Attack) -> Fraction:
        return _chance(actor, each.choice, Harm(), target, Harm(), rules) / len(each.course)

    unskilled = Choice(attribute=actor.attributes.strongest)
    choices = [Choice(skill.name) for skill in actor.unlocked] or [unskilled]
    return max(map(attack, choices), key=pace)
