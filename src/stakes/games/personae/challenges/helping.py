"""Helping: with a die in a challenge or ahead of one, or with a critical."""

from collections.abc import Iterator
from typing import Literal

from stakes.games.personae.events import InChallenge, ToIdentity
from stakes.games.personae.sheets.sheet import LEAST_THRESHOLD
from stakes.games.personae.state import ABLE, ACTOR, Challenge, Identities, Identity, State
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Line,
    Move,
    Name,
    Prompt,
    Refusal,
    Seat,
    Seats,
    choice,
    match,
    replace,
)
from stakes.rules.cast import OWN, VISIBLE, character_field, entrances

OTHER_DEEDS = "Other deeds"


def _no_critical(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if state.free_criticals(identity) < 1 or identity.negated:
        return Refusal("no_critical", f"{identity.name} has no critical to give.")
    return None


def _no_room(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    # Of a sheet that is not shown, only the least threshold can be assumed.
    if (
        identity.criticals >= (identity.known.threshold if identity.known else LEAST_THRESHOLD)
        or identity.negated
    ):
        return Refusal("no_room", f"{identity.name} cannot take another critical.")
    return None


GIVERS: Identities = OWN.unless(_no_critical)
TAKERS: Identities = VISIBLE.unless(_no_room)


class Assisted(InChallenge, tag="assisted/1"):
    side: int
    helper: str
    helped: str

    def change(self, challenge: Challenge) -> Challenge:
        helpers = (*challenge.sides[self.side].helpers, self.helper)
        return challenge.with_side(self.side, helpers=helpers)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.helper} helps {self.helped}, adding a die.")


class HelpOffered(Event[State], tag="help_offered/1"):
    audience = EVERYONE
    helper: str
    helped: str

    def apply(self, state: State) -> State:
        helpers = (*state.identities[self.helped].helpers, self.helper)
        return state.amend(self.helped, helpers=helpers)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.helper} will add a die to {self.helped}’s next challenge.")


class Assist(Move[State], tag="assist"):
    """Add a die to one side of a challenge, or with `identity` alone, to its next challenge."""

    helper: Name
    challenge: int | None = None
    side: Literal["actor", "reactor"] = "actor"
    identity: Name | None = None

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        able = ABLE.all(state, seat) if state.challenges else []
        for challenge in state.challenges.values():
            taken_up = _already_involved(state, challenge)
            free = [helper for helper in able if helper.name not in taken_up]
            for side in ("actor", "reactor"):
                yield from cls._offers_for_side(state, challenge, side, free)

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        able, everyone = ABLE.all(state, seat), VISIBLE.all(state, seat)
        helped = [
            identity
            for identity in everyone
            if any(_can_offer(state, helper, identity) for helper in able)
        ]
        whom = character_field("identity", "Whose next challenge?", helped, preset=False)
        who = character_field("helper", "Who helps?", able)
        yield cls.ask("Offer help", "menu", who, whom, about=OTHER_DEEDS)

    def events(self, state: State, seat: Seat) -> Events:
        helper = ABLE.named(state, seat, self.helper)
        entering = entrances(state, helper)
        if self.identity and self.challenge is None and self.side == "actor":
            helped = VISIBLE.named(state, seat, self.identity)
            if not _can_offer(state, helper, helped):
                raise Refusal("cannot_help", f"{helper.name} cannot add a die to {helped.name}.")
            return [*entering, HelpOffered(helper.name, helped.name)]
        assists = [
            Assisted(challenge.id, place, helper.name, name)
            for challenge in state.challenges.values()
            if self.challenge in (None, challenge.number)
            if helper.name not in _already_involved(state, challenge)
            for name, place in _helpable(state, challenge, self.side).items()
            if self.identity is None or match(self.identity, [name])
        ]
        if not assists:
            raise Refusal(
                "cannot_help",
                f"There is no such side for {helper.name} to help. Help comes before the answer, "
                "once, and from someone who is not in the challenge.",
            )
        if len(assists) > 1:
            raise Refusal("ambiguous", "Say which “challenge” and which “identity” you help.")
        return [*entering, *assists]

    @classmethod
    def _offers_for_side(
        cls, state: State, challenge: Challenge, side: str, helpers: list[Identity]
    ) -> Iterator[Prompt]:
        if helpers and (helpable := _helpable(state, challenge, side)):
            first, *others = helpable
            who = character_field("helper", "Who helps?", helpers)
            given = {"challenge": challenge.number, "side": side}
            prompt = cls.ask(f"Help {first}", "thread", who, given=given, thread=challenge.id)
            if state.level == "violent" and state.opposed(helpers[0], state.identities[first]):
                prompt = replace(prompt, place="menu", about="Help the other side")
            if others:
                whom = choice("identity", "Whom?", [first, *others])
                yield replace(prompt, label="Help a reactor", fields=(who, whom))
            else:
                yield prompt.giving(identity=first)


class CriticalGiven(ToIdentity, tag="critical_given/1", kw_only=True):
    to: str

    def apply(self, state: State) -> State:
        giver, taker = state.identities[self.identity], state.identities[self.to]
        state = state.amend(giver.name, criticals=giver.criticals - 1)
        return state.amend(taker.name, criticals=taker.criticals + 1)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.identity} gives {self.to} a critical.")


class GiveCritical(Move[State], tag="give_critical"):
    identity: Name
    to: Name

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if givers := GIVERS.all(state, seat):
            takers = [identity for identity in TAKERS.all(state, seat) if [identity] != givers]
            fields = (
                character_field("identity", "Who gives?", givers),
                character_field("to", "To whom?", takers, False),
            )
            yield cls.ask("Give a critical", "menu", *fields, about=OTHER_DEEDS)

    def events(self, state: State, seat: Seat) -> Events:
        giver, taker = GIVERS.named(state, seat, self.identity), TAKERS.named(state, seat, self.to)
        if taker.name == giver.name:
            raise Refusal("no_room", f"{giver.name} has that critical already.")
        return [CriticalGiven(identity=giver.name, to=taker.name)]


def _can_offer(state: State, helper: Identity, helped: Identity) -> bool:
    """Return whether help can be offered ahead.

    Nobody offers twice, or while helping in the open challenge, which would use the offer up.
    """
    if helper.name == helped.name or helper.name in helped.helpers or helped.negated:
        return False
    theirs = (
        challenge
        for challenge in state.challenges.values()
        if challenge.actor == helped.name and not challenge.rolls
    )
    return not any(helper.name in side.helpers for challenge in theirs for side in challenge.sides)


def _already_involved(state: State, challenge: Challenge) -> set[str]:
    """Return the names of all who are in this challenge, or are helping in it already."""
    helping = (name for side in challenge.sides for name in side.helpers)
    return {*challenge.parties, *state.identities[challenge.actor].helpers, *helping}


def _helpable(state: State, challenge: Challenge, side: str) -> dict[str, int]:
    """Return the place of each identity on this side that could still be helped, by name."""
    if challenge.rolls:
        return {}
    if side == "actor":
        return {} if challenge.answered else {challenge.actor: ACTOR}
    return {
        reactor.name: place
        for place, reactor in state.reactors(challenge)
        if reactor.identity and not reactor.choice
    }
