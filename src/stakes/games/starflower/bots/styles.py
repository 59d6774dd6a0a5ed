"""The ways in which a bot can play. Each knows what it cares, and what is on the table."""

from bisect import bisect_left
from functools import lru_cache
from random import Random
from typing import ClassVar

from stakes.games.starflower.bots.solver import Model, Play, Situation, Solver, Terms
from stakes.games.starflower.house_rules import Rules
from stakes.rules import Data, SeatId


class OfferContext(Data):
    """What both sides of an offer can see: free points, and how many Qualities help."""

    rules: Rules
    proposer_points: int
    proposer_helped: int
    answerer_points: int
    answerer_helped: int
    scenes_left: int


class Alliance(Data):
    """What allies do for each other."""

    pools: bool = True
    gangs_up: bool = True
    truce: bool = True


class Fair:
    described: ClassVar[str] = (
        "names what it cares as the strength, and rejects when it cares more than the mean of the "
        "two payments. It compels in the same way, and disputes and votes honestly."
    )
    point_value: ClassVar[int] = 1
    """How highly it rates points, against getting its way."""
    honest: ClassVar[bool] = True

    def __init__(self, model: Model, random: Random) -> None:
        self.model, self.bot_random = model, random
        self.allies: frozenset[SeatId] = frozenset()
        self.alliance: Alliance | None = None

    def strength(self, care: int, context: OfferContext) -> int | None:
        """Return the strength that the bot would name, before the rules' limits. None passes."""
        return care or None

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        """Return whether the bot rejects an offer, given that it can pay."""
        gets = context.rules.payment(strength, context.proposer_helped)
        pays = context.rules.payment(strength, context.answerer_helped)
        return 2 * care > self.point_value * (gets + pays)

    def compels(self, care: int) -> int | None:
        return care // self.point_value or None

    def resists(self, care: int, strength: int) -> bool:
        return care > self.point_value * strength

    def finds_reasonable(self, apt: bool, compelled: bool) -> bool:
        return apt and (self.honest or not compelled)


class Hoarder(Fair):
    described = (
        "rates points twice as highly as the fair one: it names half of what it cares, and is "
        "quicker to accept. It disputes and votes honestly."
    )
    point_value = 2

    def strength(self, care: int, context: OfferContext) -> int | None:
        return care // 2 or None


class Bully(Fair):
    described = (
        "names twice what it cares, and rejects whenever it can pay. It disputes every compel "
        "against it, and votes honestly on others."
    )
    honest = False

    def strength(self, care: int, context: OfferContext) -> int | None:
        return 2 * care or None

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        return care > 0

    def compels(self, care: int) -> int | None:
        return 2 * care or None

    def resists(self, care: int, strength: int) -> bool:
        return True


class Farmer(Fair):
    described = (
        "plays for points alone: it names the most that costs it nothing, and rejects only when "
        "that is free and accepting pays nothing. It never compels, takes any compel that pays, "
        "and votes honestly."
    )

    def strength(self, care: int, context: OfferContext) -> int | None:
        return context.rules.ceiling(0, context.proposer_helped) or None

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        helped = min(context.proposer_helped, context.answerer_helped)
        return context.rules.payment(strength, helped) == 0

    def compels(self, care: int) -> int | None:
        return None

    def resists(self, care: int, strength: int) -> bool:
        return strength == 0


class Saver(Farmer):
    described = (
        "farms points for the first half of its time, and then spends them as the bully does. "
        "With compels it acts as the farmer."
    )

    def strength(self, care: int, context: OfferContext) -> int | None:
        return super().strength(care, context) if self._saves(context) else 2 * care or None

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        return super().rejects(care, strength, context) if self._saves(context) else care > 0

    def _saves(self, context: OfferContext) -> bool:
        return 2 * context.scenes_left > self.model.scenes


class Disputer(Fair):
    described = "plays as the fair one, but disputes every compel against it."
    honest = False

    def resists(self, care: int, strength: int) -> bool:
        return True


class Unpredictable(Fair):
    described = "names any strength that it can, or none, and answers and votes by a coin."

    def strength(self, care: int, context: OfferContext) -> int | None:
        most = context.rules.ceiling(context.proposer_points, context.proposer_helped)
        return self.bot_random.randint(0, most) or None

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        return self.bot_random.random() < 0.5

    def compels(self, care: int) -> int | None:
        return self.bot_random.randint(0, self.model.values[-1]) or None

    def resists(self, care: int, strength: int) -> bool:
        return self.bot_random.random() < 0.5

    def finds_reasonable(self, apt: bool, compelled: bool) -> bool:
        return self.bot_random.random() < 0.5


class Equilibrium(Fair):
    described = (
        "plays as the solver does. That is best only for two equal purses that both play so: at "
        "a table of fair bots it gains less than they do. With compels it acts as the fair one."
    )

    def strength(self, care: int, context: OfferContext) -> int | None:
        terms, play = _play(self.model, context)
        bid = play.bids[bisect_left(self.model.values, care)]
        return None if bid is None else terms[bid].strength

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        terms, play = _play(self.model, context)
        return bisect_left(self.model.values, care) >= play.accepting[strength - terms[0].strength]


STYLES: dict[str, type[Fair]] = {
    "fair": Fair,
    "hoarder": Hoarder,
    "bully": Bully,
    "farmer": Farmer,
    "random": Unpredictable,
    "equilibrium": Equilibrium,
    "saver": Saver,
    "disputer": Disputer,
}

_solved = lru_cache(maxsize=8)(Solver)


@lru_cache(maxsize=10_000)
def _play(model: Model, context: OfferContext) -> tuple[list[Terms], Play]:
    situation = Situation(context.answerer_points, context.answerer_helped, context.proposer_helped)
    points = context.answerer_points + context.proposer_points
    return _solved(with_capped_scenes(model)).play(context.scenes_left, situation, points)


def with_capped_scenes(model: Model) -> Model:
    """Return the model cut to 40 scenes, which is as far as the equilibrium bot looks ahead."""
    return model._replace(scenes=min(model.scenes, 40))


def within_limits(strength: int | None, context: OfferContext) -> int | None:
    """Return the nearest strength that the rules allow, if there is any."""
    if strength is None:
        return None
    least = context.rules.min_strength
    most = context.rules.ceiling(context.proposer_points, context.proposer_helped)
    if least <= strength <= most:
        return strength
    return None if most < least else min(max(strength, least), most)
