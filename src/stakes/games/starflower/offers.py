"""Naming a price: challenges, insistences and compels."""

from collections.abc import Iterator
from typing import Annotated

from stakes.games.starflower.actions import OWN_CHARACTERS, Acted, has_let_it_pass, headline
from stakes.games.starflower.qualities import (
    helped_by,
    helping_field,
    helping_qualities,
    nameable_qualities,
    reveal_secrets,
)
from stakes.games.starflower.sheet import Qualities
from stakes.games.starflower.state import Action, Character, Kind, Offer, State
from stakes.rules import (
    EVERYONE,
    Candidates,
    Event,
    Events,
    Field,
    Line,
    Malformed,
    Meta,
    Move,
    Name,
    Option,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Seats,
    Text,
    about,
    choice,
    count,
    find,
    match,
    quoted,
    remembered,
    replace,
)
from stakes.rules.cast import ANYONE, character_field, entrances

Strength = Annotated[int, Meta(ge=0), about("Strength", kind="slider", most=0)]
_USUAL_STRENGTH = 2
_WITH_BUTTONS = 12
"""How many of the latest actions have a button on their cards. The main form lists them all."""
_ALOUD = ("What was just said aloud.",)


def _is_own(state: State, seat: Seat, character: Character) -> Refusal | None:
    if character.seat == seat.id:
        return Refusal(
            "own_character", f"You play {character.name}, so you cannot stand against them."
        )
    return None


RIVALS: Candidates[State, Character] = ANYONE.unless(_is_own)


class OfferEvent(Event[State]):
    audience = EVERYONE
    offer: Offer

    @property
    def thread(self) -> str:
        return self.offer.thread


class OfferMade(OfferEvent, tag="offer_made/1", omit_defaults=True):
    how: str = ""
    """How a challenger gets in the way."""

    def apply(self, state: State) -> State:
        offer, actions = self.offer, state.actions
        if offer.action is not None:
            action = actions[offer.action]
            challengers = (*action.challengers, offer.opponent)
            action = replace(action, challengers=challengers, contested=True)
            actions = {**actions, action.id: action}
        offers = {**state.offers, offer.id: offer}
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
        return Line(text, self.how, facts=helped_by(offer.qualities))


class Bid(Move[State]):
    character: Name
    strength: Strength
    qualities: Qualities = ()

    @classmethod
    def bid_button(cls, state: State, seat: Seat, label: str, against: Field) -> Prompt:
        whose, _, best = _bidders(state, seat)
        blocked = _why_too_poor(state, seat, best)
        return cls.ask(label, "play", against, whose, blocked=blocked, previewed=True)

    @classmethod
    def bid_fields(cls, state: State, seat: Seat) -> tuple[Field, ...]:
        whose, helpers, best = _bidders(state, seat)
        return whose, _slider(cls.field("strength"), state, seat, best), helpers

    def offer(
        self,
        state: State,
        kind: Kind,
        mine: Character,
        theirs: Character,
        action: Action,
        how: str = "",
    ) -> OfferMade:
        named = helping_qualities(state, mine, self.qualities)
        price = _price(state, mine.seat, self.strength, len(named), kind)
        offer = Offer(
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
        return OfferMade(offer, how)

    def preview_answers(
        self, state: State, seat: Seat, if_accepted: str, if_rejected: str
    ) -> Preview:
        named = len(
            helping_qualities(
                state, OWN_CHARACTERS.named(state, seat, self.character), self.qualities
            )
        )
        price = state.rules.payment(self.strength, named)
        most = state.paid_to(seat.id, self.strength)
        lines = (
            f"If they accept, {if_accepted} and you pay {price}.",
            f"If they reject, {if_rejected} and they pay you up to {most}.",
        )
        return Preview(lines, most={"strength": state.rules.ceiling(state.free(seat.id), named)})


class Challenge(Bid, tag="challenge"):
    """Name a price to stop an action: a posted one, or one described here."""

    action: int | None = None
    against: Name | None = None
    text: Annotated[
        Text,
        about(
            "What are they doing, that you would stop?",
            required=True,
            unless="action",
            otherwise=_ALOUD,
        ),
    ] = ""
    how: Annotated[Text, about("How do you get in the way?", extra=True)] = ""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        actions = [
            action for action in state.actions.values() if not why_closed(state, seat, action)
        ]
        against = _whom_to_stop(_targets(state, seat), actions)
        button = cls.bid_button(state, seat, "Challenge", against)

        def form() -> tuple[Field, ...]:
            what = _what_to_stop(against, actions), cls.field("text")
            return against, *what, *cls.bid_fields(state, seat), cls.field("how")

        def form_on_a_card() -> tuple[Field, ...]:
            return *cls.bid_fields(state, seat), cls.field("how", extra=False)

        yield replace(button, lead="against").opening(form)
        for action in actions[-_WITH_BUTTONS:]:
            about, thread = headline(action, state.seats), f"action-{action.id}"
            on_its_card = replace(
                button, place="thread", about=about, quote=action.text, thread=thread
            )
            yield on_its_card.giving(action=action.id).opening(form_on_a_card)

    def events(self, state: State, seat: Seat) -> Events:
        challenger = OWN_CHARACTERS.named(state, seat, self.character)
        if self.action is None and self.against and self.text:
            actor = RIVALS.named(state, seat, self.against)
            action = Action(state.actions_made + 1, actor.name, self.text, told_by=seat.id)
            events = entrances(state, challenger, actor)
            events.append(Acted(action, seat.id))
        elif self.action is not None and not self.text:
            events, action = entrances(state, challenger), _open_action(state, seat, self.action)
            actor = state.characters[action.character]
            if self.against and not match(self.against, [actor.name]):
                raise Malformed(f"Action {action.id} is {actor.name}’s, not {self.against}’s.")
        else:
            raise Malformed(
                "Say what you challenge: either a posted “action” by its number, "
                "or who it is “against” and the “text” of what they do."
            )
        made = self.offer(state, "challenge", challenger, actor, action, self.how)
        events += reveal_secrets(challenger, made.offer.qualities)
        events.append(made)
        return events

    def preview(self, state: State, seat: Seat) -> Preview:
        return self.preview_answers(state, seat, "it is stopped", "it happens")


class Insist(Bid, tag="insist", kw_only=True):
    """Act and name the price first. It needs the `insist` house rule."""

    against: Name
    text: Annotated[Text, about("What do you do?", otherwise=_ALOUD)]

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if not state.rules.insist:
            detail = "This table does not play with insisting. Act, and let others challenge."
            raise Refusal("house_rule", detail)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        against = character_field("against", "Against", _rivals(state, seat), preset=False)
        yield cls.bid_button(state, seat, "Insist", against).opening(
            lambda: (against, cls.field("text"), *cls.bid_fields(state, seat))
        )

    def events(self, state: State, seat: Seat) -> Events:
        actor = OWN_CHARACTERS.named(state, seat, self.character)
        opponent = RIVALS.named(state, seat, self.against)
        action = Action(state.actions_made + 1, actor.name, self.text)
        made = self.offer(state, "insist", actor, opponent, action)
        secrets = reveal_secrets(actor, made.offer.qualities)
        return [*entrances(state, actor, opponent), *secrets, Acted(action, seat.id), made]

    def preview(self, state: State, seat: Seat) -> Preview:
        return self.preview_answers(state, seat, "it happens", "it is stopped")


class Compel(Move[State], tag="compel"):
    """Point to a Quality of someone else's character, and say what it drives them to."""

    against: Name
    quality: Name
    text: Annotated[Text, about("What does it drive them to do?", otherwise=_ALOUD)]
    strength: Strength

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        whom, why = _compellable(state, seat)
        blocked = _why_too_poor(state, seat, 0)
        yield cls.ask("Compel", "play", whom, blocked=blocked, previewed=True).opening(
            lambda: (whom, why, cls.field("text"), _slider(cls.field("strength"), state, seat, 0))
        )

    def events(self, state: State, seat: Seat) -> Events:
        target = RIVALS.named(state, seat, self.against)
        quality = find(self.quality, target.qualities, f"one of {target.name}’s Qualities")
        price = _price(state, seat.id, self.strength, 0, "compel")
        parties = seat.id, target.seat, None, target.name
        terms = self.text, self.strength, price, (quality,)
        made = OfferMade(Offer(state.offers_made + 1, "compel", *parties, *terms))
        return [*entrances(state, target), made]

    def preview(self, state: State, seat: Seat) -> Preview:
        lines = (
            f"If they accept, they do it and you pay {self.strength}.",
            "If they reject, and the group finds it reasonable, they pay you "
            f"{state.paid_to(seat.id, self.strength)}.",
        )
        return Preview(lines)


def _rivals(state: State, seat: Seat) -> list[Character]:
    """Return the seat's rivals, with players' characters first since they are the likelier."""
    return sorted(RIVALS.all(state, seat), key=lambda rival: rival.npc)


@remembered
def _bidders(state: State, seat: Seat) -> tuple[Field, Field, int]:
    """Return the fields for a seat's character and Qualities, and the most that could help."""
    mine = OWN_CHARACTERS.all(state, seat)
    best = state.rules.countable(
        max((len(nameable_qualities(state, character)) for character in mine), default=0)
    )
    return character_field("character", "Your character", mine), helping_field(state, mine), best


@remembered
def _compellable(state: State, seat: Seat) -> tuple[Field, Field]:
    rivals = [rival for rival in _rivals(state, seat) if rival.qualities]
    options = (
        Option(quality, quality, when={"against": (rival.name,)})
        for rival in rivals
        for quality in rival.qualities
    )
    whom = character_field("against", "Whom?", rivals, preset=False)
    return whom, choice("quality", "Because of which Quality?", options)


@remembered
def _targets(state: State, seat: Seat) -> dict[str, Option]:
    options = character_field("against", "Against", _rivals(state, seat)).options
    return {option.label: option for option in options}


def _posted(actions: list[Action]) -> dict[str, int]:
    return {action.character: action.id for action in actions if not action.told_by}


def _whom_to_stop(rivals: dict[str, Option], actions: list[Action]) -> Field:
    """Rivals who have posted an action come first, the latest leading. Choosing one chooses it."""
    posted = _posted(actions)
    acting = {name: Option(name, name, sets={"action": posted[name]}) for name in reversed(posted)}
    # The first `acting` sets the order, and the second wins over the plain options.
    options = tuple((acting | rivals | acting).values())
    return Field("against", "Against", "choice", True, options=options)


def _what_to_stop(against: Field, actions: list[Action]) -> Field:
    options = (
        Option(action.id, quoted(action.text, 200), when={"against": (action.character,)})
        for action in actions
    )
    first, *others = against.options
    alone = None if others else _posted(actions).get(first.label)
    hint = "With none ticked, you stop something that was said aloud."
    return choice("action", "Stop this", options, required=False, value=alone, hint=hint)


def why_closed(state: State, seat: Seat, action: Action) -> Refusal | None:
    if seat.id in action.challengers:
        return Refusal("challenged_already", "You have already stood against that action.")
    if (most := state.rules.challenges_per_action) and len(action.challengers) >= most:
        detail = f"At this table an action can get at most {count(most, 'challenge')}."
        return Refusal("challenged_enough", detail)
    if refusal := _is_own(state, seat, state.characters[action.character]):
        return refusal
    if has_let_it_pass(state, seat.id, action):
        detail = f"You and {action.character} have both acted since, so for you that action stands."
        return Refusal("action_closed", detail)
    return None


def _open_action(state: State, seat: Seat, number: int) -> Action:
    action = state.actions.get(number)
    if action is None and 0 < number <= state.actions_made:
        detail = "That action can no longer be challenged: it was stopped, or it stands for good."
        raise Refusal("action_closed", detail)
    if action is None:
        raise Refusal("no_action", f"There is no action {number}.")
    if refusal := why_closed(state, seat, action):
        raise refusal
    return action


def _why_too_poor(state: State, seat: Seat, qualities: int) -> str:
    least, free = state.rules.min_strength, state.free(seat.id)
    if state.rules.ceiling(free, qualities) >= least:
        return ""
    return f"The least strength is {least}, and you have {count(free, 'free point')}."


def _slider(strength: Field, state: State, seat: Seat, qualities: int) -> Field:
    least, free = state.rules.min_strength, state.free(seat.id)
    most, value = state.rules.ceiling(free, qualities), min(_USUAL_STRENGTH, free)
    return replace(strength, least=least, most=max(least, most), value=max(least, value))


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
