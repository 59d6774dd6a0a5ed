"""The ways to play that `stakes exploits` searches, and the bot that follows one."""

from bisect import bisect_right
from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from stakes.games.starflower.bots.solver import Model
from stakes.games.starflower.bots.styles import Alliance, Fair, OfferContext
from stakes.rules import Meta, count
from stakes.rules.lab import Strategy


class Sharp(Strategy, tag="sharp"):
    price: Annotated[int, Meta(ge=1, le=20)] = 5
    """What a point is worth to it, in tenths of a value, while its purse is as it began."""
    thrift: Annotated[int, Meta(ge=0, le=15)] = 0
    """How much dearer points get as its purse shrinks."""
    endgame: Annotated[int, Meta(ge=0, le=20)] = 0
    """The last scenes, over which points lose their worth."""
    expects: Annotated[int, Meta(ge=0, le=15)] = 5
    """The price that it takes the others to put on a point."""
    farms: Annotated[int, Meta(ge=0, le=9)] = 0
    """The tenths of its time, from the start, in which it plays for points alone."""
    compels: bool = True
    compelled: Literal["weighs", "accepts", "disputes"] = "weighs"

    def told(self) -> Iterator[str]:
        yield (
            "Count both sides’ Qualities and purses, and name the price that suits you best "
            "whichever way they answer. That is often one that is free to you and dear to them, "
            "or just more than they can pay."
        )
        yield f"Treat {10 / self.price:.2g} points as worth the least thing you’d want" + (
            ", or fewer when you are short and more when you are rich." if self.thrift else "."
        )
        if self.expects != Sharp().expects:
            quick = "accept" if self.expects > Sharp().expects else "reject"
            yield f"Expect them to be quick to {quick}."
        if self.farms:
            yield f"Play only for points through the first {self.farms}0% of the evening."
        if self.endgame:
            yield f"Spend down over the last {count(self.endgame, 'scene')}."
        if not self.compels:
            yield "Never compel."
        if self.compelled != "weighs":
            yield f"{self.compelled.title()[:-1]} every compel."


class Pact(Sharp, tag="pact"):
    seats = 2
    pools: bool = False
    gangs_up: bool = False
    truce: bool = False

    def told(self) -> Iterator[str]:
        if self.pools:
            yield "Before a friend’s scene, hand them your purse by a compel that they accept."
        if self.gangs_up:
            yield "When a friend stands against an action, add a challenge that is free to you."
        if self.truce:
            yield "Between friends, give way to whoever cares more."
        yield from super().told()


STRONG = Sharp(thrift=8, endgame=8)
"""The strategy that the search finds against fair bots."""


class Strong(Fair):
    described = f"follows this advice: {STRONG.description}"

    def __init__(self, model: Model, random: Random, dials: Sharp = STRONG) -> None:
        super().__init__(model, random)
        self.dials = dials
        if isinstance(dials, Pact):
            self.alliance = Alliance(dials.pools, dials.gangs_up, dials.truce)

    def strength(self, care: int, context: OfferContext) -> int | None:
        rules, values, purse = context.rules, self.model.values, context.proposer_points
        care, price = self._care(care, context), self._price(purse, context)
        best, named = 0.0, None
        for strength in range(
            rules.min_strength, rules.ceiling(purse, context.proposer_helped) + 1
        ):
            mine = rules.payment(strength, context.proposer_helped)
            theirs = rules.payment(strength, context.answerer_helped)
            forced = theirs > context.answerer_points
            bribe = self.dials.expects * (mine + theirs) / 10
            accepts = 1 if forced else bisect_right(values, bribe) / len(values)
            stopped = care - price * rules.received(mine, context.answerer_points)
            gain = accepts * stopped + (1 - accepts) * price * rules.received(theirs, purse)
            if gain > best:
                best, named = gain, strength
            if accepts == 1:
                break
        return named

    def rejects(self, care: int, strength: int, context: OfferContext) -> bool:
        rules, purse = context.rules, context.answerer_points
        gets = rules.received(rules.payment(strength, context.proposer_helped), purse)
        owes = rules.payment(strength, context.answerer_helped)
        pays = rules.received(owes, context.proposer_points)
        return self._care(care, context) > self._price(purse, context) * (gets + pays)

    def compels(self, care: int) -> int | None:
        return super().compels(care) if self.dials.compels else None

    def resists(self, care: int, strength: int) -> bool:
        if self.dials.compelled == "weighs":
            return super().resists(care, strength)
        return self.dials.compelled == "disputes"

    def finds_reasonable(self, apt: bool, compelled: bool) -> bool:
        return apt and not (compelled and self.dials.compelled == "disputes")

    def _care(self, care: int, context: OfferContext) -> int:
        gone = 1 - context.scenes_left / self.model.scenes
        return 0 if 0 <= gone < self.dials.farms / 10 else care

    def _price(self, purse: int, context: OfferContext) -> float:
        dials, leftover = self.dials, self.model.leftover
        scarcity = (context.rules.starting_points + 1) / (purse + 1)
        price: float = dials.price / 10 * scarcity ** (dials.thrift / 10)
        lasting = min(1, (context.scenes_left - 1) / dials.endgame) if dials.endgame else 1
        return leftover + max(0, price - leftover) * lasting
