"""A whole fight between two sheets that fight as the bots do, solved as a Markov chain."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_answer, best_attack
from stakes.games.personae.odds.chances import ChallengeResult, chances, countable, strikes, success
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.shock import Harm, after_hits
from stakes.rules import TooLarge

MOST_STATES = 1_600
MOST_ACTIONS = 10
MOST_ROUNDS_DRAWN = 300


class Attack:
    """One fighter's way of attacking the other, and the other's way of answering it."""

    def __init__(self, actor: Sheet, target: Sheet, rules: Rules) -> None:
        self.actor, self.target, self._rules = actor, target, rules
        self.choice = best_attack(actor, rules)
        usual = pools.usual_answer("attack", bool(self.choice.preternae))
        self.answer: Choice = best_answer(target, rules, usual, "defending")
        self._pool = pools.pool(actor, rules, self.choice, "attacking")
        self.actions = 0 if actor.obstacle else 1 + self._pool.actions
        self.outcomes = cache(self._outcomes)

    def reachable_harms(self) -> list[Harm]:
        """Return each harm that this attack can leave the target active with, the least first."""
        blows = {self._pool.hits, *([1] if self._rules.is_graded else [])}
        reached, fresh = {Harm()}, [Harm()]
        while fresh:
            after = {
                after_hits(harm, hits, self.target, self._rules) for harm in fresh for hits in blows
            }
            fresh = [harm for harm in after - reached if harm.status == "active"]
            reached.update(fresh)
        return sorted(reached, key=lambda harm: (harm.shock, harm.hits))

    def harm_chances(self, own: Harm, theirs: Harm) -> dict[Harm, Fraction]:
        """Return the chance of each new harm to the target, from one attack."""

        def strike(harm: Harm, hits: int) -> Harm:
            return after_hits(harm, hits, self.target, self._rules)

        harms: dict[Harm, Fraction] = defaultdict(Fraction)
        for outcome, chance in self.outcomes(own.shock, theirs.shock).items():
            if chance and (blows := strikes(outcome, self._pool)):
                harms[reduce(strike, blows, theirs)] += chance
        return harms

    def _outcomes(self, own_shock: int, their_shock: int) -> dict[ChallengeResult, Fraction]:
        rules = self._rules
        mine = pools.pool(self.actor, rules, self.choice, "attacking", own_shock)
        theirs = pools.pool(self.target, rules, self.answer, "defending", their_shock)
        if not countable(mine, theirs, rules):
            names = f"{self.actor.name} and {self.target.name}"
            raise TooLarge(f"{names} reroll or follow up too many dice to solve a duel exactly.")
        if mine.follow_ups or rules.is_graded:
            return chances(mine, theirs, rules).outcomes
        return {("success", 0): success(mine, theirs, rules)}


class Prospect(NamedTuple):
    first_wins: Fraction
    second_wins: Fraction
    attacks: Fraction
    """The mean number of attacks, which means nothing unless someone is sure to win."""


class Duel(NamedTuple):
    prospect: Prospect
    attacks: tuple[Attack, Attack]
    opening: tuple[Fraction, Fraction]
    """Each one's chance to land an attack while both are unhurt."""
    rounds: dict[int, float]

    @property
    def endless(self) -> Fraction:
        return 1 - self.prospect.first_wins - self.prospect.second_wins


Harms = tuple[Harm, Harm]
Transitions = dict[Harms, tuple[dict[Harms, Fraction], dict[Harms, Fraction]]]
"""The chances of where each fighter's attack leads, from each state in which both are active."""
_WON, _LOST, _STUCK = (
    Prospect(Fraction(first), Fraction(second), Fraction(0))
    for first, second in ((1, 0), (0, 1), (0, 0))
)


def duel(first: Sheet, second: Sheet, rules: Rules, drawn: bool = True) -> Duel:
    """Return the solved duel. The chance of ending in each round is worked out only if `drawn`."""
    mine, theirs = Attack(first, second, rules), Attack(second, first, rules)
    dealt, taken = mine.reachable_harms(), theirs.reachable_harms()
    if len(dealt) * len(taken) > MOST_STATES:
        raise TooLarge(
            f"These two need {len(dealt)} and {len(taken)} attacks to fell each "
            f"other. The limit is {MOST_STATES:,} for the two multiplied."
        )
    if max(mine.actions, theirs.actions) > MOST_ACTIONS:
        raise TooLarge(f"A duel can be solved for at most {MOST_ACTIONS} actions a turn.")
    landings: Transitions = {
        (own, other): (
            {(own, harm): chance for harm, chance in mine.harm_chances(own, other).items()},
            {(harm, other): chance for harm, chance in theirs.harm_chances(other, own).items()},
        )
        for own in taken
        for other in dealt
    }
    turns = [0] * mine.actions + [1] * theirs.actions
    hit, hurt = (sum(transitions.values(), Fraction(0)) for transitions in landings[Harm(), Harm()])
    rounds = _rounds(landings, turns) if drawn else {}
    return Duel(_solve(landings, turns), (mine, theirs), (hit, hurt), rounds)


def left_out(attack: Attack, facing: Attack) -> Iterator[str]:
    """Yield the attacker's traits that could matter in a fight, and are not used in this one."""
    sheet = attack.actor
    used = [
        *pools.traits_used(sheet, attack.choice, "attacking"),
        *pools.traits_used(sheet, facing.answer, "defending"),
    ]
    for trait in (trait for trait in sheet.usable if trait not in used):
        if trait.limit:
            why = "it has a limit"
        elif trait.heals:
            why = "nobody heals"
        else:
            why = "not used in this fight"
        yield f"{trait.name} ({why})"
    yield from (
        f"{sphere.name} (once a game session)"
        for sphere in sheet.spheres
        if sphere.kind == "expertise"
    )


def _solve(landings: Transitions, turns: list[int]) -> Prospect:
    """Return the prospect from the start, solved backward.

    Harm only grows, so each state needs only later ones, and its own round of misses.
    """
    known: dict[tuple[Harms, int], Prospect] = {}
    for harms, moves in reversed(landings.items()):
        # Each attack either adds so much to the prospect, or misses and leaves it to the next.
        steps = []
        for place, side in enumerate(turns):
            following = (place + 1) % len(turns)
            ended = _LOST if side else _WON
            ways = [
                (chance, known.get((to, following), ended)) for to, chance in moves[side].items()
            ]
            adds = [
                cost + sum(chance * then[part] for chance, then in ways)
                for part, cost in enumerate((0, 0, 1))
            ]
            steps.append((adds, 1 - sum(moves[side].values(), Fraction(0))))
        whole, all_miss = [Fraction(0)] * 3, Fraction(1)
        for adds, misses in steps:
            whole = [so_far + all_miss * added for so_far, added in zip(whole, adds, strict=True)]
            all_miss *= misses
        now = _STUCK if all_miss == 1 else Prospect(*(total / (1 - all_miss) for total in whole))
        known[harms, 0] = now
        for place, (adds, misses) in [*enumerate(steps)][:0:-1]:
            now = Prospect(
                *(added + misses * later for added, later in zip(adds, now, strict=True))
            )
            known[harms, place] = now
    return known[(Harm(), Harm()), 0]


def _rounds(landings: Transitions, turns: list[int]) -> dict[int, float]:
    """Return the chance that the duel ends in each round, as far as is worth drawing."""
    numbers = {harms: number for number, harms in enumerate(landings)}
    roughly = [
        [
            [(numbers.get(to, -1), float(chance)) for to, chance in transitions.items()]
            for transitions in moves
        ]
        for moves in landings.values()
    ]
    going = {0: 1.0}
    rounds: dict[int, float] = {}
    for number in range(1, MOST_ROUNDS_DRAWN + 1):
        for side in turns:
            after: dict[int, float] = defaultdict(float, going)
            for state, chance in going.items():
                for to, lands in roughly[state][side]:
                    after[to] += chance * lands
                    after[state] -= chance * lands
            if ended := after.pop(-1, 0):
                rounds[number] = rounds.get(number, 0) + ended
            going = {state: chance for state, chance in after.items() if chance > 0}
        if sum(going.values()) < 0.00005:
            break
    return rounds
