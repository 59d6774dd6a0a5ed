"""Equilibrium play for two, by backward induction on the scenes left and the purse.

What each player cares about is drawn afresh in every scene, so nobody needs to guess at the past:
an actor's best answer depends only on the price, and an opponent's best bid only on those answers.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from stakes.games.starflower.house_rules import Rules
from stakes.rules import TooLarge

# Sums that should be equal can differ in their last digits, and would then break a tie wrongly.
_TIE = 1e-9
_MOST_STEPS = 30_000_000


class Model(NamedTuple):
    rules: Rules
    scenes: int
    values: Sequence[int]
    """What getting one's way may be worth, in order. Each is as likely as any other."""
    qualities: Sequence[int]
    leftover: float = 0
    """What a point is worth after the last scene."""

    @property
    def points(self) -> int:
        return 2 * self.rules.starting_points

    def require_small(self) -> None:
        bids = self.rules.ceiling(self.points, self.rules.countable(max(self.qualities))) + 8
        situations = (self.points + 1) * len(set(self.qualities)) ** 2
        if self.scenes * situations * bids * (len(self.values) + 2) > _MOST_STEPS:
            raise TooLarge(
                f"That is past the solver’s limit of {_MOST_STEPS:,} steps. "
                "Try fewer scenes, starting points, values or Qualities."
            )


class Situation(NamedTuple):
    """What both players can see. The purse is the actor's."""

    purse: int
    actor_qualities: int
    opponent_qualities: int


class Terms(NamedTuple):
    strength: int
    if_accepted: int
    if_rejected: int | None
    """The actor's purse after each answer. None if it cannot pay."""


class Play(NamedTuple):
    accepting: list[int]
    """How many of the values, from the lowest, accept each of the situation's terms."""
    bids: list[int | None]
    """The terms that the opponent names at each of its values, if any."""


class Tally(NamedTuple):
    """The chances of three things in one scene."""

    keener_wins: float
    forced: float
    challenged: float


class Solver:
    def __init__(self, model: Model) -> None:
        self.model = model
        drawn = Counter(map(model.rules.countable, model.qualities))
        self.likelihood = {
            (mine, theirs): drawn[mine] * drawn[theirs] / len(model.qualities) ** 2
            for mine, theirs in product(drawn, repeat=2)
        }
        situations = (
            Situation(purse, *qualities)
            for purse in range(model.points + 1)
            for qualities in self.likelihood
        )
        self.terms = {
            situation: list(self._terms(situation, model.points)) for situation in situations
        }
        gained = range(-model.rules.starting_points, model.rules.starting_points + 1)
        self.worth = [[model.leftover * points + 0.0 for points in gained]]
        """What a player expects to gain, by scenes left and own purse."""
        self.policy: list[dict[Situation, Play]] = [{}]
        """The play in each situation, by scenes left, this one included."""
        for _ in range(model.scenes):
            later = self.worth[-1]
            self.policy.append(
                {
                    situation: self._best_play(situation.purse, model.points, terms, later)
                    for situation, terms in self.terms.items()
                }
            )
            self.worth.append(self._expected(self.policy[-1], later))

    @property
    def value(self) -> float:
        return self.worth[-1][self.model.rules.starting_points]

    def play(self, left: int, situation: Situation, points: int) -> tuple[list[Terms], Play]:
        """Return the terms and the play for two purses that hold any number of points in all."""
        worth = self.worth[min(left, self.model.scenes) - 1]
        beyond = range(1, points - self.model.points + 1)
        later = worth + [worth[-1] + self.model.leftover * extra for extra in beyond]
        terms = list(self._terms(situation, points))
        return terms, self._best_play(situation.purse, points, terms, later)

    def best_response(self) -> float:
        """Return what a free player could expect against one who keeps to the policy."""
        values, points = self.model.values, self.model.points
        size = len(values)
        later = self.worth[0]
        for policy in self.policy[1:]:
            now = [0.0] * (points + 1)
            for situation, play in policy.items():
                terms, purse = self.terms[situation], situation.purse
                weight = self.likelihood[situation[1:]] / 2 / size
                for bid, times in Counter(play.bids).items():
                    _, paid, paying = (0, None, purse) if bid is None else terms[bid]
                    taken = -1e18 if paid is None else later[paid]
                    refused = -1e18 if paying is None else later[paying]
                    now[purse] += (
                        weight * times / size * sum(max(taken, value + refused) for value in values)
                    )
                lines = [
                    (0.0, later[points - purse]),
                    *self._prospects(points, terms, play.accepting, later),
                ]
                best = (max([stops * value + rest for stops, rest in lines]) for value in values)
                now[points - purse] += weight * sum(best)
            later = now
        return later[self.model.rules.starting_points]

    def scene_tallies(self) -> Iterator[Tally]:
        """Yield each scene's tally in turn, when both keep to the policy from equal purses."""
        values, points = self.model.values, self.model.points
        size = len(values)
        chances = [0.0] * (points + 1)
        lower = [bisect_right(values, value - 1) for value in values]
        no_higher = [bisect_right(values, value) for value in values]
        chances[self.model.rules.starting_points] = 1
        for policy in reversed(self.policy[1:]):
            after = [0.0] * (points + 1)
            keener = forced = challenged = 0.0
            for situation, play in policy.items():
                weight = chances[situation.purse] * self.likelihood[situation[1:]] / size**2
                for rank, bid in enumerate(play.bids if weight else ()):
                    passed = Terms(0, situation.purse, situation.purse)
                    terms = passed if bid is None else self.terms[situation][bid]
                    accepting = 0 if bid is None else play.accepting[bid]
                    after[terms.if_accepted] += weight * accepting
                    after[terms.if_rejected or 0] += weight * (size - accepting)
                    keener += weight * (
                        min(accepting, lower[rank]) + size - max(accepting, no_higher[rank])
                    )
                    forced += weight * size * (terms.if_rejected is None)
                    challenged += weight * size * (bid is not None)
            # The coin makes either purse the actor's.
            chances = [
                (chance + other) / 2 for chance, other in zip(after, reversed(after), strict=True)
            ]
            yield Tally(keener, forced, challenged)

    def _terms(self, situation: Situation, points: int) -> Iterator[Terms]:
        rules = self.model.rules
        purse, mine, theirs = situation
        for strength in range(rules.min_strength, rules.ceiling(points - purse, theirs) + 1):
            left = purse - rules.payment(strength, mine)
            yield Terms(
                strength, purse + rules.payment(strength, theirs), left if left >= 0 else None
            )

    def _best_play(self, purse: int, points: int, terms: list[Terms], later: list[float]) -> Play:
        values = self.model.values
        accepting = [
            len(values)
            if paying is None
            else bisect_right(values, later[paid] - later[paying] + _TIE)
            for _, paid, paying in terms
        ]
        prospects = self._prospects(points, terms, accepting, later)
        bids = []
        for value in values:
            best, bid = later[points - purse], None
            for place, (stops, rest) in enumerate(prospects):
                if (gain := stops * value + rest) > best + _TIE:
                    best, bid = gain, place
            bids.append(bid)
        return Play(accepting, bids)

    def _prospects(
        self, points: int, terms: list[Terms], accepting: list[int], later: list[float]
    ) -> list[tuple[float, float]]:
        """Return each bid's chance to stop the action, and its later worth to the opponent."""
        size = len(self.model.values)
        return [
            (
                accepts / size,
                (accepts * later[points - paid] + (size - accepts) * later[points - (paying or 0)])
                / size,
            )
            for (_, paid, paying), accepts in zip(terms, accepting, strict=True)
        ]

    def _expected(self, policy: dict[Situation, Play], later: list[float]) -> list[float]:
        values, points = self.model.values, self.model.points
        size = len(values)
        now = [0.0] * (points + 1)
        gained = [sum(values[accepting:]) for accepting in range(size + 1)]
        for situation, play in policy.items():
            purse = situation.purse
            weight = self.likelihood[situation[1:]] / 2 / size**2
            for value, bid in zip(values, play.bids, strict=True):
                _, paid, paying = (0, purse, purse) if bid is None else self.terms[situation][bid]
                accepts = 0 if bid is None else play.accepting[bid]
                paying = paying or 0
                now[purse] += weight * (
                    gained[accepts] + accepts * later[paid] + (size - accepts) * later[paying]
                )
                theirs = (
                    accepts * (value + later[points - paid])
                    + (size - accepts) * later[points - paying]
                )
                now[points - purse] += weight * theirs
        return now
