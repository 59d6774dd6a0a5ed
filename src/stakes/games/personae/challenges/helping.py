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


def _no_critical(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if state.free_criticals(it) < 1 or it.negated:
        return Refusal("no_critical", f"{it.name} has no critical to give.")
    return None


def _no_room(state: State, seat: Seat, it: Identity) -> Refusal | None:
    # Of a sheet that is not shown, only the least threshold can be assumed.
    if it.criticals >= (it.known.threshold if it.known else LEAST_THRESHOLD) or it.negated:
        return Refusal("no_room", f"{it.name} cannot take another critical.")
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
            taken_up = _taken_up(state, challenge)
            free = [each for each in able if each.name not in taken_up]
            for side in ("actor", "reactor"):
                yield from cls._in(state, challenge, side, free)

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        able, everyone = ABLE.all(state, seat), VISIBLE.all(state, seat)
        helped = [it for it in everyone if any(_can_offer(state, each, it) for each in able)]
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
        fitting = [
            Assisted(challenge.id, place, helper.name, name)
            for challenge in state.challenges.values()
            if self.challenge in (None, challenge.number)
            if helper.name not in _taken_up(state, challenge)
            for name, place in _helpable(state, challenge, self.side).items()
            if self.identity is None or match(self.identity, [name])
        ]
        if not fitting:
            raise Refusal(
                "cannot_help",
                f"There is no such side for {helper.name} to help. Help comes before the answer, "
                "once, and from someone who is not in the challenge.",
            )
        if len(fitting) > 1:
            raise Refusal("ambiguous", "Say which “challenge” and which “identity” you help.")
        return [*entering, *fitting]

    @classmethod
    def _in(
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
            takers = [each for each in TAKERS.all(state, seat) if [each] != givers]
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
    """Not twice, nor while helping in their open challenge, which would use the offer up."""
    if helper.name == helped.name or helper.name in helped.helpers or helped.negated:
        return False
    theirs = (c for c in state.challenges.values() if c.actor == helped.name and not c.rolls)
    return not any(helper.name in side.helpers for each in theirs for side in each.sides)


def _taken_up(state: State, challenge: Challenge) -> set[str]:
    """Those who are in this challenge, or are helping in it already."""
    helping = (name for each in challenge.sides for name in each.helpers)
    return {*challenge.parties, *state.identities[challenge.actor].helpers, *helping}


def _helpable(state: State, challenge: Challenge, side: str) -> dict[str, int]:
    """Those on this side who could still be helped, each with its place."""
    if challenge.rolls:
        return {}
    if side == "actor":
        return {} if challenge.answered else {challenge.actor: ACTOR}
    return {it.name: n for n, it in state.reactors(challenge) if it.identity and not it.choice}
