"""What happens to actions and offers, and how the story tells it."""

from typing import Literal

from stakes.core.data import replace, without
from stakes.core.display import Line
from stakes.core.game import Event
from stakes.core.seats import EVERYONE, SeatId, Seats
from stakes.core.words import count, listed
from stakes.games.starflower.state import Action, Last, Offer, Outcome, State, Vote


class Acted(Event[State], tag="acted/1"):
    audience = EVERYONE
    opens_thread = True
    action: Action

    @property
    def thread(self) -> str:
        return f"action-{self.action.id}"

    def apply(self, state: State) -> State:
        new = self.action
        actions = _passed(state, new) if state.actions else {}
        actions[new.id] = new
        return replace(state, actions=actions, actions_made=new.id)

    def undone(self, state: State) -> State:
        return replace(state, actions_made=self.action.id)

    def tell(self, seats: Seats) -> Line:
        return Line(headline(self.action, seats), self.action.text, "opening")


class OfferEvent(Event[State]):
    audience = EVERYONE
    offer: Offer

    @property
    def thread(self) -> str:
        return self.offer.thread


class OfferMade(OfferEvent, tag="offer_made/1"):
    def apply(self, state: State) -> State:
        offer, actions = self.offer, state.actions
        if offer.action is not None:
            action = actions[offer.action]
            challengers = (*action.challengers, _opponent(offer))
            actions = actions | {
                action.id: replace(action, challengers=challengers, contested=True)
            }
        offers = state.offers | {offer.id: offer}
        return replace(state, offers=offers, actions=actions, offers_made=offer.id)

    def undone(self, state: State) -> State:
        return replace(state, offers_made=self.offer.id)

    def tell(self, seats: Seats) -> Line:
        offer = self.offer
        if offer.kind == "compel":
            text = f"{seats[offer.proposer].name} compels {offer.against}"
            facts = (("Because", offer.qualities[0]), ("Strength", str(offer.strength)))
            return Line(text, offer.text, "opening", facts)
        verb = "challenges" if offer.kind == "challenge" else f"insists against {offer.against}"
        text = f"{offer.character} {verb}, at strength {offer.strength}."
        return Line(text, facts=_helped_by(offer.qualities))


class VoteOpened(OfferEvent, tag="vote_opened/1"):
    can_pay: bool

    def apply(self, state: State) -> State:
        offer = replace(state.offers[self.offer.id], vote=Vote(self.can_pay))
        return replace(state, offers=state.offers | {offer.id: offer})

    def tell(self, seats: Seats) -> Line:
        broke = "" if self.can_pay else ", though they cannot pay"
        return Line(f"{seats[self.offer.answerer].name} rejects it{broke}. Is it reasonable?")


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


class Settled(OfferEvent, tag="settled/1"):
    """The proposer pays if it was accepted, and the answerer if it was rejected."""

    outcome: Outcome
    paid: int = 0
    qualities: tuple[str, ...] = ()
    """Those that helped whoever paid."""
    spends: bool = False
    stops: bool = False
    forced: bool = False
    """The answerer could not have paid."""
    contested: bool = False
    """Another challenge to the action is still open."""

    def apply(self, state: State) -> State:
        offer, paid = self.offer, self.paid
        accepted = self.outcome == "accepted"
        purses, characters = state.purses, state.characters
        if paid:
            purses = dict(purses)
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
            actions=_closed(state, offer, offers, self.stops, self.outcome != "withdrawn"),
            last=Last(offer.id, self.outcome, paid),
        )

    def tell(self, seats: Seats) -> Line:
        offer = self.offer
        proposer, answerer = seats[offer.proposer].name, seats[offer.answerer].name
        if self.outcome == "withdrawn":
            return Line(f"{proposer} withdraws.")
        if self.outcome == "void":
            return Line(
                "Too few find it reasonable, so the compel is void. Nobody pays.", tone="loss"
            )
        accepted = self.outcome == "accepted"
        payer, payee = (proposer, answerer) if accepted else (answerer, proposer)
        pays = f"{payer} pays {payee} {count(self.paid, 'point') if self.paid else 'nothing'}."
        if offer.kind == "compel":
            result = f"{offer.against} {'does it' if accepted else 'does not do it'}."
            answer = "The group agrees." if offer.vote else f"{answerer} accepts."
            return Line(f"{answer} {result} {pays}", tone="win" if accepted else "loss")
        verb = "must accept" if self.forced else "accepts" if accepted else "rejects"
        facts = () if accepted else _helped_by(self.qualities)
        if self.contested:
            return Line(f"{answerer} {verb}. {pays} The action is still challenged.", facts=facts)
        result = "The action is stopped." if self.stops else "The action goes ahead."
        return Line(
            f"{answerer} {verb}. {result} {pays}", "", "loss" if self.stops else "win", facts
        )


class Lapsed(OfferEvent, tag="lapsed/1"):
    why: Literal["stopped", "cancelled", "session", "recast"]

    def apply(self, state: State) -> State:
        offers = without(state.offers, self.offer.id)
        actions = _closed(state, self.offer, offers, stops=False, counts=False)
        return replace(state, offers=offers, actions=actions)

    def tell(self, seats: Seats) -> Line:
        what = f"{seats[self.offer.proposer].name}’s offer"
        text = {
            "stopped": f"{what} lapses, since the action is stopped.",
            "cancelled": f"The GM cancels {what}.",
            "session": f"{what} lapses with the session.",
            "recast": f"{what} lapses, since a character in it has left its seat.",
        }[self.why]
        return Line(f"{text} Nobody pays.")


class SceneCleared(Event[State], tag="scene_cleared/1"):
    """Actions stand for good, and spent Qualities come back."""

    audience = EVERYONE

    def apply(self, state: State) -> State:
        characters = state.characters
        for character in characters.values():
            if character.spent:
                characters = characters | {character.name: replace(character, spent=())}
        actions = _passed(state, None) if state.offers else {}
        return replace(state, actions=actions, characters=characters)


class PursesReset(Event[State], tag="purses_reset/1"):
    audience = EVERYONE
    purses: dict[SeatId, int]

    def apply(self, state: State) -> State:
        return replace(state, purses=state.purses | self.purses)

    def tell(self, seats: Seats) -> Line:
        return Line("Every purse is reset.", tone="note")


def headline(action: Action, seats: Seats) -> str:
    account = f", as {seats[action.told_by].name} tells it" if action.told_by else ""
    return f"{action.character} acts{account}"


def _opponent(offer: Offer) -> SeatId:
    """The seat that is against the action."""
    return offer.proposer if offer.kind == "challenge" else offer.answerer


def _passed(state: State, new: Action | None) -> dict[int, Action]:
    """The actions that can still be stopped after this new one, or once the scene is over.

    A challenger's account of an action closes none that its own player posted.
    """
    actions = {}
    for number, action in state.actions.items():
        if new and (action.character != new.character or (new.told_by and not action.told_by)):
            actions[number] = action
        elif state.offers and _contested(number, state.offers):
            actions[number] = replace(action, past=True)
    return actions


def _closed(
    state: State, offer: Offer, still_open: dict[int, Offer], stops: bool, counts: bool
) -> dict[int, Action]:
    """The actions once this offer has closed. One that was never answered does not count."""
    action = state.actions.get(offer.action or 0)
    if action is None:
        return state.actions
    if stops or (action.past and not _contested(action.id, still_open)):
        return without(state.actions, action.id)
    if counts:
        return state.actions
    challengers = tuple(seat for seat in action.challengers if seat != _opponent(offer))
    return state.actions | {action.id: replace(action, challengers=challengers)}


def _contested(action: int, offers: dict[int, Offer]) -> bool:
    return any(offer.action == action for offer in offers.values())


def _helped_by(qualities: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return (("Helped by", listed(qualities)),) if qualities else ()
