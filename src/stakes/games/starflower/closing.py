"""How an offer ends, and what moves about one have in common."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, Literal

from stakes.games.starflower.actions import after_closing
from stakes.games.starflower.offers import OfferEvent
from stakes.games.starflower.qualities import helped_by
from stakes.games.starflower.state import LastResult, Offer, Settlement, State
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Forbidden,
    Line,
    Move,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    count,
    listed,
    replace,
    without,
)


class Settled(OfferEvent, tag="settled/1"):
    """An offer's settlement. The proposer pays if it was accepted, and the answerer if rejected."""

    outcome: Settlement
    paid: int = 0
    qualities: tuple[str, ...] = ()
    """The Qualities that helped whoever paid."""
    spends: bool = False
    stops: bool = False
    forced: bool = False
    """Whether the answerer could not have paid."""
    contested: bool = False
    """Whether another challenge to the action is still open."""
    prevails: bool = False
    """Whether it is withdrawn and the action has beaten every other challenge."""

    def apply(self, state: State) -> State:
        offer, paid = self.offer, self.paid
        accepted = self.outcome == "accepted"
        purses, characters = state.purses, state.characters
        if paid:
            purses = {**purses}
            purses[offer.proposer] -= paid if accepted else -paid
            purses[offer.answerer] += paid if accepted else -paid
        if self.spends:
            payer = characters[offer.character or "" if accepted else offer.against]
            spent = replace(payer, spent=payer.spent + self.qualities)
            characters = characters | {payer.name: spent}
        offers = without(state.offers, offer.id)
        return replace(
            state,
            purses=purses,
            characters=characters,
            offers=offers,
            actions=after_closing(state, offer, offers, self.stops, self.outcome != "withdrawn"),
            last=LastResult(offer.id, self.outcome, paid),
        )

    def tell(self, seats: Seats) -> Line:
        offer = self.offer
        proposer, answerer = seats[offer.proposer].name, seats[offer.answerer].name
        if self.outcome == "withdrawn":
            return _unanswered(f"{proposer} withdraws.", offer, self.prevails)
        accepted = self.outcome == "accepted"
        # It is good for whoever gets their way, though they pay for it.
        sides = [(offer.proposer,), (offer.answerer,)]
        good_for, bad_for = sides if accepted else sides[::-1]
        result = partial(Line, good_for=good_for, bad_for=bad_for)
        if self.outcome == "void":
            disputed = offer.vote and offer.vote.cast.get(offer.answerer) is False
            why = f"{answerer} disputes it" if disputed else "Too few find it reasonable"
            return result(
                f"{why}, so the compel is void. Nobody pays.",
                tone="loss",
                sentence=f"{offer.against} is not moved.",
            )
        payer, payee = (proposer, answerer) if accepted else (answerer, proposer)
        pays = f"{payer} pays {payee} {count(self.paid, 'point') if self.paid else 'nothing'}."
        if offer.kind == "compel":
            does = f"{offer.against} {'does it' if accepted else 'does not do it'}."
            answer = "The group agrees." if offer.vote else f"{answerer} accepts."
            answer = answer if accepted else f"{answerer} pays to refuse."
            return result(
                f"{answer} {does} {pays}", tone="win" if accepted else "loss", sentence=does
            )
        verb = "must accept" if self.forced else "accepts" if accepted else "rejects"
        facts = () if accepted else helped_by(self.qualities)
        bids = f"{offer.character} bids {offer.strength}. {answerer} {verb}."
        rival = offer.character if offer.kind == "challenge" else offer.against
        result = partial(
            result, sentence=f"{rival} {'stops it' if self.stops else 'cannot stop it'}."
        )
        if self.contested:
            text = f"{answerer} {verb}. {pays} The action is still challenged."
            return result(text, "", "win", facts, gist=f"{bids} {pays}", partial=True)
        fate = "The action is stopped." if self.stops else "The action goes ahead."
        text, gist = f"{answerer} {verb}. {fate} {pays}", f"{bids} {fate} {pays}"
        return result(text, "", "loss" if self.stops else "win", facts, gist=gist)


class Lapsed(OfferEvent, tag="lapsed/1"):
    is_incidental = True
    why: Literal["stopped", "cancelled", "session", "recast"]
    prevails: bool = False
    """Whether the action has beaten every other challenge."""

    def apply(self, state: State) -> State:
        offers = without(state.offers, self.offer.id)
        actions = after_closing(state, self.offer, offers, stops=False, counts=False)
        return replace(state, offers=offers, actions=actions)

    def tell(self, seats: Seats) -> Line:
        what = f"{seats[self.offer.proposer].name}’s offer"
        text = {
            "stopped": f"{what} lapses, since the action is stopped.",
            "cancelled": f"The GM cancels {what}.",
            "session": f"{what} lapses with the session.",
            "recast": f"{what} lapses, since a character in it has left its seat.",
        }[self.why]
        return _unanswered(f"{text} Nobody pays.", self.offer, self.prevails)


def _unanswered(text: str, offer: Offer, prevails: bool) -> Line:
    if not prevails:
        return Line(text)
    actor = offer.answerer if offer.kind == "challenge" else offer.proposer
    return Line(f"{text} The action goes ahead.", tone="win", good_for=(actor,))


def _is_last_of_several(state: State, offer: Offer) -> bool:
    """Return whether this is the last offer on an action that has beaten another."""
    action = state.actions.get(offer.action or 0)
    still_open = [other for other in state.offers.values() if other.action == offer.action]
    return action is not None and len(action.challengers) > 1 and len(still_open) == 1


class AboutOffer(Move[State]):
    verb: ClassVar[str]
    offer: int | None = None

    @classmethod
    def hindrance(cls, state: State, seat: Seat, offer: Offer) -> Refusal | None:
        """Return why this seat cannot make this move about this offer, if it cannot."""
        return None

    @classmethod
    def open_to(cls, state: State, seat: Seat) -> list[Offer]:
        return [offer for offer in state.offers.values() if not cls.hindrance(state, seat, offer)]

    @classmethod
    def question(cls, offer: Offer, label: str, about: str, **settings: Any) -> Prompt:
        prompt = cls.ask(
            label, "now", about=about, quote=offer.text, thread=offer.thread, **settings
        )
        return prompt.giving(offer=offer.id)

    def intended_offer(self, state: State, seat: Seat) -> Offer:
        """Return the offer named, or else the only one that this move fits."""
        if self.offer is not None or len(state.offers) == 1:
            (number,) = state.offers if self.offer is None else (self.offer,)
            offer = state.offers.get(number)
            if offer is None:
                raise Refusal("offer_closed", f"Offer {self.offer} is not open.")
            if refusal := self.hindrance(state, seat, offer):
                raise refusal
            return offer
        if not (offers := self.open_to(state, seat)):
            raise Refusal("no_offer", f"There is no offer for you to {self.verb}.")
        if len(offers) > 1:
            numbers = listed((str(offer.id) for offer in offers), "or")
            raise Refusal("ambiguous", f"Say which offer you {self.verb}: {numbers}.")
        return offers[0]


class Withdraw(AboutOffer, tag="withdraw"):
    verb, while_paused = "withdraw", True

    @classmethod
    def hindrance(cls, state: State, seat: Seat, offer: Offer) -> Refusal | None:
        if offer.proposer != seat.id:
            return Forbidden(f"Only {state.seats[offer.proposer].name} can withdraw that offer.")
        return (
            Refusal("answered", "It is answered, so it cannot be withdrawn.")
            if offer.vote
            else None
        )

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for offer in cls.open_to(state, seat):
            yield cls.ask("Withdraw", "thread", given={"offer": offer.id}, thread=offer.thread)

    def events(self, state: State, seat: Seat) -> Events:
        offer = self.intended_offer(state, seat)
        return [Settled(offer, "withdrawn", prevails=_is_last_of_several(state, offer))]


class Cancel(AboutOffer, tag="cancel"):
    """The GM cancels any offer or vote."""

    verb = "cancel"
    gm_only = while_paused = True

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for offer in cls.open_to(state, seat):
            label = f"Cancel {state.seats[offer.proposer].name}’s offer"
            yield cls.ask(label, "thread", given={"offer": offer.id}, thread=offer.thread)

    def events(self, state: State, seat: Seat) -> Events:
        offer = self.intended_offer(state, seat)
        return [Lapsed(offer, "cancelled", _is_last_of_several(state, offer))]


class PursesReset(Event[State], tag="purses_reset/1"):
    audience = EVERYONE
    purses: dict[SeatId, int]

    def apply(self, state: State) -> State:
        return replace(state, purses=state.purses | self.purses)

    def tell(self, seats: Seats) -> Line:
        return Line("Every purse is reset.", tone="note")
