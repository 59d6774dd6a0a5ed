"""Acting, and naming a price: challenges, insistences and compels."""

from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Name, Text
from stakes.core.game import Event, Events, Move
from stakes.core.names import find
from stakes.core.prompts import Preview
from stakes.core.refusal import Malformed, Refusal
from stakes.core.seats import Seat
from stakes.core.words import count, quoted
from stakes.games.starflower.cast import own, rival
from stakes.games.starflower.offer_events import Acted, OfferMade
from stakes.games.starflower.sheet import Qualities
from stakes.games.starflower.state import Action, Character, Kind, Offer, State

Strength = Annotated[int, Meta(ge=0)]


class Act(Move[State], tag="act"):
    """Post what a character does, so that others may challenge it."""

    character: Name
    text: Text

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        actor = own(state, seat, self.character, events)
        return [*events, Acted(Action(state.actions_made + 1, actor.name, self.text))]


class Bid(Move[State]):
    character: Name
    strength: Strength
    qualities: Qualities = ()

    def offer(
        self, state: State, kind: Kind, mine: Character, theirs: Character, action: Action
    ) -> OfferMade:
        named = helping(state, mine, self.qualities)
        price = _price(state, mine.seat, self.strength, len(named), kind)
        return OfferMade(
            Offer(
                state.offers_made + 1,
                kind,
                mine.seat,
                theirs.seat,
                mine.name,
                theirs.name,
                action.text,
                self.strength,
                price,
                named,
                action.id,
            )
        )

    def futures(self, state: State, seat: Seat, if_accepted: str, if_rejected: str) -> Preview:
        named = len(helping(state, own(state, seat, self.character, []), self.qualities))
        price = state.rules.payment(self.strength, named)
        lines = (
            f"If they accept, {if_accepted} and you pay {price}.",
            f"If they reject, {if_rejected} and they pay you up to {self.strength}.",
        )
        return Preview(lines, most={"strength": state.rules.ceiling(state.free(seat.id), named)})


class Challenge(Bid, tag="challenge"):
    """Name a price to stop an action: a posted one, or one described here."""

    action: int | None = None
    against: Name | None = None
    text: Text = ""

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        challenger = own(state, seat, self.character, events)
        if self.action is None and self.against and self.text:
            actor = rival(state, seat, self.against)
            action = Action(state.actions_made + 1, actor.name, self.text, told_by=seat.id)
            events.append(Acted(action))
        elif self.action is not None and not self.text:
            action = _open_to_challenge(state, seat, self.action)
            actor = rival(state, seat, self.against or action.character)
            if actor.name != action.character:
                raise Malformed(f"Action {action.id} is {action.character}’s, not {actor.name}’s.")
        else:
            raise Malformed(
                "Say what you challenge: either a posted “action” by its number, "
                "or who it is “against” and the “text” of what they do."
            )
        events.append(self.offer(state, "challenge", challenger, actor, action))
        return events

    def foresee(self, state: State, seat: Seat) -> Preview:
        return self.futures(state, seat, "it is stopped", "it happens")


class Insist(Bid, tag="insist", kw_only=True):
    """Act and name the price first. It needs the `insist` house rule."""

    against: Name
    text: Text

    def decide(self, state: State, seat: Seat) -> Events:
        if not state.rules.insist:
            detail = "This table does not play with insisting. Act, and let others challenge."
            raise Refusal("house_rule", detail)
        events: list[Event[Any]] = []
        actor = own(state, seat, self.character, events)
        opponent = rival(state, seat, self.against)
        action = Action(state.actions_made + 1, actor.name, self.text)
        return [*events, Acted(action), self.offer(state, "insist", actor, opponent, action)]

    def foresee(self, state: State, seat: Seat) -> Preview:
        return self.futures(state, seat, "it happens", "it is stopped")


class Compel(Move[State], tag="compel"):
    """Point to a Quality of someone else's character, and say what it drives them to."""

    against: Name
    quality: Name
    text: Text
    strength: Strength

    def decide(self, state: State, seat: Seat) -> Events:
        target = rival(state, seat, self.against)
        quality = find(self.quality, target.qualities, f"one of {target.name}’s Qualities")
        price = _price(state, seat.id, self.strength, 0, "compel")
        offer = Offer(
            id=state.offers_made + 1,
            kind="compel",
            proposer=seat.id,
            answerer=target.seat,
            character=None,
            against=target.name,
            text=self.text,
            strength=self.strength,
            price=price,
            qualities=(quality,),
        )
        return [OfferMade(offer)]

    def foresee(self, state: State, seat: Seat) -> Preview:
        lines = (
            f"If they accept, they do it and you pay {self.strength}.",
            f"If they reject, and the group finds it reasonable, they pay you {self.strength}.",
        )
        return Preview(lines)


def helping(state: State, character: Character, named: tuple[str, ...]) -> tuple[str, ...]:
    """The Qualities named, as the sheet writes them and each once, if all may be used."""
    if not named:
        return ()
    found: list[str] = []
    for quality in named:
        if quality not in character.qualities:
            quality = find(quality, character.qualities, f"one of {character.name}’s Qualities")
        if quality not in found:
            found.append(quality)
    for quality, reason in state.unusable(character).items():
        if quality in found:
            raise Refusal("quality_used", f"{quoted(quality)} is {reason}.")
    if (most := state.rules.countable(len(found))) < len(found):
        detail = f"At this table you can name at most {count(most, 'Quality', 'Qualities')}."
        raise Refusal("too_many_qualities", detail)
    return tuple(found)


def _price(state: State, seat: int, strength: int, qualities: int, kind: Kind) -> int:
    rules, free = state.rules, state.free(seat)
    if strength < rules.min_strength:
        raise Refusal("too_low", f"At this table the least strength is {rules.min_strength}.")
    price = rules.payment(strength, qualities)
    if price > free:
        means = count(free, "free point")
        if kind != "compel":
            means += f" and {count(qualities, 'helping Quality', 'helping Qualities')}"
        detail = f"You have {means}, so you can bid at most {rules.ceiling(free, qualities)}."
        raise Refusal("too_high", detail)
    return price


def _open_to_challenge(state: State, seat: Seat, number: int) -> Action:
    action = state.actions.get(number)
    if action is None and 0 < number <= state.actions_made:
        detail = "That action can no longer be challenged: it was stopped, or it stands for good."
        raise Refusal("action_closed", detail)
    if action is None:
        raise Refusal("no_action", f"There is no action {number}.")
    if seat.id in action.challengers:
        raise Refusal("challenged_already", "You have already stood against that action.")
    return action
