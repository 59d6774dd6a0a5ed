"""Answering an offer, voting on a compel, and closing an offer unanswered."""

from collections.abc import Callable
from typing import Any

from stakes.core.game import Event, Events, Move
from stakes.core.prompts import Preview
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat, SeatId
from stakes.core.words import count, listed
from stakes.games.starflower.offer_events import Lapsed, Settled, Voted, VoteOpened
from stakes.games.starflower.offers import helping
from stakes.games.starflower.sheet import Qualities
from stakes.games.starflower.state import Offer, Outcome, State

Hindrance = Callable[[State, Seat, Offer], Refusal | None]
"""Says why a seat cannot make some move about an offer, or None if it can."""


def cannot_answer(state: State, seat: Seat, offer: Offer) -> Refusal | None:
    if offer.answerer != seat.id:
        return Forbidden(f"That offer is for {state.seats[offer.answerer].name} to answer.")
    return Refusal("answered", "That compel is answered, and under vote.") if offer.vote else None


def cannot_withdraw(state: State, seat: Seat, offer: Offer) -> Refusal | None:
    if offer.proposer != seat.id:
        return Forbidden(f"Only {state.seats[offer.proposer].name} can withdraw that offer.")
    return Refusal("answered", "It is answered, so it cannot be withdrawn.") if offer.vote else None


def cannot_vote(state: State, seat: Seat, offer: Offer) -> Refusal | None:
    if offer.vote is None:
        return Refusal("no_vote", "There is no vote on that offer.")
    if seat.id in offer.vote.cast:
        return Refusal("voted", "You have voted, and a vote cannot be changed.")
    if not has_vote(state, seat, offer):
        why = "while you are marked away" if seat.away else "on this compel"
        return Forbidden(f"You have no vote {why}.")
    return None


def has_vote(state: State, seat: Seat, offer: Offer) -> bool:
    left_out = state.rules.compel_vote == "bystanders" and seat.id == offer.answerer
    return not (seat.away or left_out or seat.id == offer.proposer)


def yet_to_vote(state: State, offer: Offer) -> list[SeatId]:
    return [seat.id for seat in state.seats.values() if not cannot_vote(state, seat, offer)]


def least_payment(state: State, offer: Offer) -> int:
    """What rejecting would cost if every Quality that may be named did help."""
    if offer.kind == "compel":
        return offer.strength
    usable = len(state.usable(state.characters[offer.against]))
    return state.rules.payment(offer.strength, state.rules.countable(usable))


class AboutOffer(Move[State]):
    offer: int | None = None

    def meant(self, state: State, seat: Seat, verb: str, hindrance: Hindrance) -> Offer:
        """The offer named, or else the only one that this move fits."""
        if self.offer is not None or len(state.offers) == 1:
            offer = state.offers.get(next(iter(state.offers)) if self.offer is None else self.offer)
            if offer is None:
                raise Refusal("offer_closed", f"Offer {self.offer} is not open.")
            if refusal := hindrance(state, seat, offer):
                raise refusal
            return offer
        fitting = [offer for offer in state.offers.values() if not hindrance(state, seat, offer)]
        if not fitting:
            raise Refusal("no_offer", f"There is no offer for you to {verb}.")
        if len(fitting) > 1:
            numbers = listed((str(offer.id) for offer in fitting), "or")
            raise Refusal("ambiguous", f"Say which offer you {verb}: {numbers}.")
        return fitting[0]


class Accept(AboutOffer, tag="accept"):
    """Take the price."""

    def decide(self, state: State, seat: Seat) -> Events:
        offer = self.meant(state, seat, "accept", cannot_answer)
        if offer.kind == "compel":
            return [Settled(offer, "accepted", offer.price)]
        free = state.free(seat.id)
        forced = offer.strength > free and least_payment(state, offer) > free
        return _settle(state, offer, "accepted", offer.price, offer.qualities, forced)


class Reject(AboutOffer, tag="reject"):
    """Pay the price. Rejecting a compel opens a vote, and `reasonable` casts one's own."""

    qualities: Qualities = ()
    reasonable: bool | None = None
    can_pay: bool | None = None
    """Of a compel: whether one expects to be able to pay. It is refused if that has changed."""

    def decide(self, state: State, seat: Seat) -> Events:
        offer, free = self.meant(state, seat, "reject", cannot_answer), state.free(seat.id)
        if offer.kind == "compel":
            if self.qualities:
                raise Refusal("no_discount", "Qualities never discount a compel.")
            if self.can_pay not in (None, can_pay := offer.strength <= free):
                raise Refusal("overtaken", "Your free points have just changed. Look again.")
            events: list[Event[Any]] = [VoteOpened(offer, can_pay)]
            if self.reasonable is not None and has_vote(state, seat, offer):
                events.append(Voted(offer, seat.id, self.reasonable))
            return events
        named = helping(state, state.characters[offer.against], self.qualities)
        price = state.rules.payment(offer.strength, len(named))
        if price > free:
            hope = least_payment(state, offer) <= free
            way_out = "Name more Qualities that help, or accept" if hope else "You must accept"
            detail = (
                f"Rejecting costs {price}, and you have {count(free, 'free point')}. {way_out}."
            )
            raise Refusal("cannot_pay", detail)
        return _settle(state, offer, "rejected", price, named)

    def foresee(self, state: State, seat: Seat) -> Preview:
        offer = self.meant(state, seat, "reject", cannot_answer)
        named = helping(state, state.characters[offer.against], self.qualities)
        return Preview(note=rejection_note(offer, state.rules.payment(offer.strength, len(named))))


def rejection_note(offer: Offer, price: int) -> str:
    return f"{'It happens' if offer.kind == 'challenge' else 'It is stopped'}. You pay {price}."


class Vote(AboutOffer, tag="vote", kw_only=True):
    """Say whether the Quality could drive the character to it."""

    reasonable: bool

    def decide(self, state: State, seat: Seat) -> Events:
        return [Voted(self.meant(state, seat, "vote on", cannot_vote), seat.id, self.reasonable)]


class Withdraw(AboutOffer, tag="withdraw"):
    while_paused = True

    def decide(self, state: State, seat: Seat) -> Events:
        return [Settled(self.meant(state, seat, "withdraw", cannot_withdraw), "withdrawn")]


class Cancel(AboutOffer, tag="cancel"):
    """The GM cancels any offer or vote."""

    gm_only = while_paused = True

    def decide(self, state: State, seat: Seat) -> Events:
        return [Lapsed(self.meant(state, seat, "cancel", lambda *_: None), "cancelled")]


def verdict(state: State, offer: Offer) -> Settled | None:
    """How a vote ends, once no further vote could change it."""
    assert offer.vote
    rule, cast = state.rules.compel_vote, offer.vote.cast
    ayes, pending = sum(cast.values()), len(yet_to_vote(state, offer))
    voters = len(cast) + pending
    needed = {"everyone": max(voters, 1), "bystanders": voters, "majority": voters // 2 + 1}[rule]
    if ayes >= needed:
        return Settled(offer, "rejected" if offer.vote.can_pay else "accepted", offer.strength)
    return Settled(offer, "void") if ayes + pending < needed else None


def _settle(
    state: State,
    offer: Offer,
    outcome: Outcome,
    paid: int,
    qualities: tuple[str, ...],
    forced: bool = False,
) -> Events:
    stops = (outcome == "accepted") == (offer.kind == "challenge")
    spends = bool(qualities) and state.rules.quality_uses == "once_per_scene"
    others = [o for o in state.offers.values() if o.action == offer.action and o.id != offer.id]
    contested = bool(others) and not stops
    settled = Settled(offer, outcome, paid, qualities, spends, stops, forced, contested)
    return [settled, *(Lapsed(other, "stopped") for other in others if stops)]
