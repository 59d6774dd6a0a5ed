"""Taking the price or paying it, and the vote on a rejected compel."""

from collections.abc import Iterator

from stakes.games.starflower.closing import AboutOffer, Lapsed, Settled
from stakes.games.starflower.offers import OfferEvent
from stakes.games.starflower.qualities import (
    helping_field,
    helping_qualities,
    nameable_qualities,
    reveal_secrets,
)
from stakes.games.starflower.sheet import Qualities
from stakes.games.starflower.state import Ballot, Offer, Settlement, State
from stakes.rules import (
    Event,
    Events,
    Forbidden,
    Line,
    Preview,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    count,
    replace,
)


class Answer(AboutOffer):
    @classmethod
    def hindrance(cls, state: State, seat: Seat, offer: Offer) -> Refusal | None:
        if offer.answerer != seat.id:
            return Forbidden(f"That offer is for {state.seats[offer.answerer].name} to answer.")
        return (
            Refusal("answered", "That compel is answered, and under vote.") if offer.vote else None
        )


class Accept(Answer, tag="accept"):
    """Take the price."""

    verb = "accept"

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for offer in cls.open_to(state, seat):
            result = {"challenge": "It is stopped", "insist": "It happens", "compel": "Do it"}
            note = f"{result[offer.kind]}. You get {state.paid_to(seat.id, offer.price)}."
            yield cls.question(
                offer, "Accept", _offer_in_words(state, offer), note=note, default=True
            )

    def events(self, state: State, seat: Seat) -> Events:
        offer = self.intended_offer(state, seat)
        if offer.kind == "compel":
            return [Settled(offer, "accepted", state.paid_to(seat.id, offer.price))]
        free = state.free(seat.id)
        # Everyone is told of it, so it must not depend on a secret Quality.
        forced = offer.strength > free and _least_payment(state, offer, secretly=False) > free
        return _settle(state, offer, "accepted", offer.price, offer.qualities, forced)


class VoteOpened(OfferEvent, tag="vote_opened/1"):
    can_pay: bool
    reasonable: bool | None = None
    """The answerer's own vote, if it came with the rejection."""

    def apply(self, state: State) -> State:
        offer = replace(state.offers[self.offer.id], vote=Ballot(self.can_pay))
        return replace(state, offers=state.offers | {offer.id: offer})

    def tell(self, seats: Seats) -> Line:
        answerer = seats[self.offer.answerer].name
        if self.reasonable is False:
            return Line(f"{answerer} disputes that “{self.offer.qualities[0]}” would drive this.")
        if self.reasonable and self.can_pay:
            return Line(f"{answerer} offers to pay to refuse. Is it reasonable?")
        broke = "" if self.can_pay else ", though they cannot pay"
        return Line(f"{answerer} rejects it{broke}. Is it reasonable?")


class Reject(Answer, tag="reject"):
    """Pay the price. Rejecting a compel opens a vote, and `reasonable` casts one's own."""

    verb = "reject"
    qualities: Qualities = ()
    reasonable: bool | None = None
    can_pay: bool | None = None
    """Whether the sender expects to be able to pay a compel. It is refused if that has changed."""

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for offer in cls.open_to(state, seat):
            reject = cls.question(offer, "Reject", _offer_in_words(state, offer))
            if offer.kind == "compel":
                yield from _ways_to_refuse(state, seat, offer, reject)
                continue
            least, free = _least_payment(state, offer), state.free(seat.id)
            blocked = f"It costs at least {least}, and you have {count(free, 'free point')}."
            yield replace(
                reject,
                fields=(helping_field(state, [state.characters[offer.against]]),),
                note=_rejection_note(state, offer, offer.strength),
                blocked=blocked if least > free else "",
                previewed=True,
            )

    def events(self, state: State, seat: Seat) -> Events:
        offer, free = self.intended_offer(state, seat), state.free(seat.id)
        if offer.kind == "compel":
            return self._ask_for_a_vote(state, seat, offer, offer.strength <= free)
        answerer = state.characters[offer.against]
        named = helping_qualities(state, answerer, self.qualities)
        price = state.rules.payment(offer.strength, len(named))
        if price > free:
            hope = _least_payment(state, offer) <= free
            way_out = "Name more Qualities that help, or accept" if hope else "You must accept"
            has = count(free, "free point")
            raise Refusal("cannot_pay", f"Rejecting costs {price}, and you have {has}. {way_out}.")
        return reveal_secrets(answerer, named) + _settle(state, offer, "rejected", price, named)

    def preview(self, state: State, seat: Seat) -> Preview:
        offer = self.intended_offer(state, seat)
        named = helping_qualities(state, state.characters[offer.against], self.qualities)
        return Preview(
            note=_rejection_note(state, offer, state.rules.payment(offer.strength, len(named)))
        )

    def _ask_for_a_vote(self, state: State, seat: Seat, offer: Offer, can_pay: bool) -> Events:
        if self.qualities:
            raise Refusal("no_discount", "Qualities never discount a compel.")
        if self.can_pay not in (None, can_pay):
            raise Refusal("overtaken", "Your free points have just changed. Look again.")
        if self.reasonable is None or not has_vote(state, seat, offer):
            return [VoteOpened(offer, can_pay)]
        return [VoteOpened(offer, can_pay, self.reasonable), Voted(offer, seat.id, self.reasonable)]


class Voted(OfferEvent, tag="voted/1"):
    seat: SeatId
    reasonable: bool

    def apply(self, state: State) -> State:
        offer = state.offers[self.offer.id]
        assert offer.vote
        vote = replace(offer.vote, cast=offer.vote.cast | {self.seat: self.reasonable})
        return replace(state, offers=state.offers | {offer.id: replace(offer, vote=vote)})

    def tell(self, seats: Seats) -> Line:
        verdict = "reasonable" if self.reasonable else "not reasonable"
        return Line(f"{seats[self.seat].name} finds it {verdict}.", tone="note")


class Vote(AboutOffer, tag="vote", kw_only=True):
    """Say whether the Quality could drive the character to it."""

    verb = "vote on"
    reasonable: bool

    @classmethod
    def hindrance(cls, state: State, seat: Seat, offer: Offer) -> Refusal | None:
        if offer.vote is None:
            return Refusal("no_vote", "There is no vote on that offer.")
        if seat.id in offer.vote.cast:
            return Refusal("voted", "You have voted, and a vote cannot be changed.")
        if not has_vote(state, seat, offer):
            why = "while you are marked away" if seat.away else "on this compel"
            return Forbidden(f"You have no vote {why}.")
        return None

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for offer in cls.open_to(state, seat):
            about = f"Could “{offer.qualities[0]}” drive {offer.against} to this?"
            yes = cls.question(offer, "Yes, it could", about, default=True, fallback="agree")
            yield yes.giving(reasonable=True)
            yield cls.question(offer, "No", about).giving(reasonable=False)

    def events(self, state: State, seat: Seat) -> Events:
        return [Voted(self.intended_offer(state, seat), seat.id, self.reasonable)]


def has_vote(state: State, seat: Seat, offer: Offer) -> bool:
    left_out = state.rules.compel_vote == "bystanders" and seat.id == offer.answerer
    return not (seat.away or left_out or seat.id == offer.proposer)


def yet_to_vote(state: State, offer: Offer) -> list[SeatId]:
    if (vote := offer.vote) is None:
        return []
    seats = state.seats.values()
    return [seat.id for seat in seats if seat.id not in vote.cast and has_vote(state, seat, offer)]


def verdict(state: State, offer: Offer) -> Settled | None:
    """Return how a vote ends, once no further vote could change it."""
    assert offer.vote
    rule, cast = state.rules.compel_vote, offer.vote.cast
    ayes, pending = sum(cast.values()), len(yet_to_vote(state, offer))
    voters = len(cast) + pending
    needed = {"everyone": max(voters, 1), "bystanders": voters, "majority": voters // 2 + 1}[rule]
    if ayes >= needed:
        if offer.vote.can_pay:
            return Settled(offer, "rejected", state.paid_to(offer.proposer, offer.strength))
        return Settled(offer, "accepted", state.paid_to(offer.answerer, offer.strength))
    return Settled(offer, "void") if ayes + pending < needed else None


def _settle(
    state: State,
    offer: Offer,
    outcome: Settlement,
    price: int,
    qualities: tuple[str, ...],
    forced: bool = False,
) -> list[Event[State]]:
    stops = (outcome == "accepted") == (offer.kind == "challenge")
    spends = bool(qualities) and state.rules.quality_uses == "once_per_scene"
    others = _other_offers(state, offer) if len(state.offers) > 1 else []
    contested = bool(others) and not stops
    paid = state.paid_to(offer.answerer if outcome == "accepted" else offer.proposer, price)
    settled = Settled(offer, outcome, paid, qualities, spends, stops, forced, contested)
    if not (others and stops):
        return [settled]
    return [settled, *(Lapsed(other, "stopped") for other in others)]


def _other_offers(state: State, offer: Offer) -> list[Offer]:
    """Return the others that are open on the same action."""
    offers = state.offers.values()
    return [other for other in offers if other.action == offer.action and other.id != offer.id]


def _least_payment(state: State, offer: Offer, secretly: bool = True) -> int:
    """Return what rejecting would cost if every Quality that may be named did help."""
    character = state.characters[offer.against]
    usable = len(nameable_qualities(state, character) if secretly else state.usable(character))
    return state.rules.payment(offer.strength, state.rules.countable(usable))


def _ways_to_refuse(state: State, seat: Seat, offer: Offer, reject: Prompt) -> Iterator[Prompt]:
    paid = state.paid_to(offer.proposer, offer.strength)
    label, note = "Pay to refuse", f"Pay {paid}, if the group agrees."
    can_pay = offer.strength <= state.free(seat.id)
    if not can_pay:
        label, note = "Ask the group", "You cannot pay. If the group agrees, you do it."
    paying = replace(reject, label=label, note=note).giving(can_pay=can_pay)
    if not has_vote(state, seat, offer):
        yield replace(paying, note=f"{note} The others vote on whether it is reasonable.")
        return
    yield paying.giving(reasonable=True)
    dispute = replace(reject, label="Dispute", note="That Quality would not drive this.")
    yield dispute.giving(reasonable=False)


def _offer_in_words(state: State, offer: Offer) -> str:
    if offer.kind == "compel":
        proposer = state.seats[offer.proposer].name
        return f"{proposer} compels {offer.against}, because of “{offer.qualities[0]}”"
    verb = "challenges" if offer.kind == "challenge" else "insists against"
    return f"{offer.character} {verb} {offer.against}, at strength {offer.strength}"


def _rejection_note(state: State, offer: Offer, price: int) -> str:
    result = "It happens" if offer.kind == "challenge" else "It is stopped"
    if offer.kind == "challenge" and _other_offers(state, offer):
        result = "It is still challenged"
    return f"{result}. You pay {state.paid_to(offer.proposer, price)}."
