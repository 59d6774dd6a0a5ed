"""Issuing, answering, helping with and withdrawing a challenge."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from stakes.core.data import Name, Text, replace
from stakes.core.game import Event, Events, Move
from stakes.core.names import distinct, find, match
from stakes.core.prompts import Preview
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat
from stakes.core.words import count, listed
from stakes.games.personae import encounters, forecast, pools, turns
from stakes.games.personae.challenge_events import (
    Answered,
    Assisted,
    CallDropped,
    Called,
    Closed,
    HelpOffered,
    Issued,
)
from stakes.games.personae.naming import able, kept, named, own, visible
from stakes.games.personae.pools import Choice, Kind
from stakes.games.personae.sheet import Attribute, Score
from stakes.games.personae.state import ACTOR, Call, Challenge, Identity, Side, State

MOST_REACTORS = 32


class Rolling(Move[State], kw_only=True):
    skill: Name | None = None
    attribute: Attribute | None = None
    modifier: Annotated[int, Meta(ge=-100, le=100)] = 0
    enhancement: Name | None = None
    expertise: Name | None = None
    critical: bool = False

    @property
    def asked(self) -> Choice:
        return Choice(
            self.skill,
            self.attribute,
            modifier=self.modifier,
            enhancement=self.enhancement,
            expertise=self.expertise,
            critical=self.critical,
        )


class Issue(Rolling, tag="challenge", kw_only=True):
    """Declare what an identity does, and how it will roll."""

    actor: Name
    kind: Kind
    what: Text
    against: Name | Annotated[tuple[Name, ...], Meta(max_length=MOST_REACTORS)] = ()
    why: Text = ""
    goal: Text = ""
    stakes: Text = ""
    preternae: Name | None = None
    one_off: bool = False
    extra_hits: Score = 0

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        actor = able(own(state, seat, self.actor, events))
        require_unoccupied(state, actor)
        turns.require_turn(state, actor.name)
        asked = replace(self.asked, preternae=self.preternae)
        choice = _affordable(state, actor, asked, self.extra_hits)
        pools.require_fitting(actor.sheet, choice, self.kind)
        if self.extra_hits and self.kind != "attack":
            raise Refusal("not_attack", "Only an attack can spend criticals for extra hits.")
        names = (self.against,) if isinstance(self.against, str) else distinct(self.against)
        reactors = [_reactor(state, actor, named(state, name, events)) for name in names]
        challenge = Challenge(
            state.challenges_made + 1,
            self.kind,
            (Side(actor.name, actor.seat, choice), *(reactors or [Side(None, state.gm.id)])),
            self.what,
            self.why,
            self.goal,
            self.stakes,
            in_encounter=state.encounter is not None or not self.one_off,
            extra_hits=self.extra_hits,
        )
        return [*events, Issued(challenge), *encounters.entering(state, challenge)]

    def foresee(self, state: State, seat: Seat) -> Preview:
        return forecast.after(state, self.decide(state, seat))


class Answer(Rolling, tag="answer", kw_only=True):
    """Say how a reactor rolls. For an unopposed challenge, the chorus sets the difficulty."""

    challenge: int | None = None
    reactor: Name | None = None
    difficulty: Score | None = None
    all: bool = False
    """Give this answer for every reactor of this seat that it fits."""

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        for meant in self._meant(state, seat):
            events.append(self._answer(state, *meant))
            state = events[-1].apply(state)
        return events

    def _answer(self, state: State, challenge: Challenge, place: int, side: Side) -> Answered:
        asked = self.asked
        if side.identity is None:
            if self.difficulty is None or asked != Choice():
                detail = "That challenge is unopposed, so answer with a difficulty and no more."
                raise Refusal("needs_difficulty", detail)
            return Answered(challenge.id, place, None, Choice(difficulty=self.difficulty))
        if self.difficulty is not None:
            detail = f"{side.identity} opposes this, and answers with a skill, not a difficulty."
            raise Refusal("opposed", detail)
        if not (asked.skill or asked.attribute):
            asked = replace(asked, skill=forecast.usual_answer(challenge))
        choice = _affordable(state, state.identities[side.identity], asked)
        return Answered(challenge.id, place, side.identity, choice)

    def foresee(self, state: State, seat: Seat) -> Preview:
        return forecast.after(state, self.decide(state, seat))

    def _meant(self, state: State, seat: Seat) -> list[tuple[Challenge, int, Side]]:
        fitting = [
            (challenge, place, side)
            for challenge, place, side in state.unanswered()
            if self.challenge in (None, challenge.number)
            and (self.reactor is None or match(self.reactor, [side.identity or ""]))
        ]
        mine = [each for each in fitting if each[2].seat == seat.id]
        if fitting and not mine:
            raise Forbidden(f"That is for {state.seats[fitting[0][2].seat].name} to answer.")
        if not mine:
            raise Refusal("no_challenge", "No such challenge is waiting for an answer.")
        if len(mine) > 1 and not self.all:
            which = (f"{side.name} in challenge {each.number}" for each, _, side in mine)
            raise Refusal("ambiguous", f"Say which answer this is: {listed(which, 'or')}.")
        return mine


class Assist(Move[State], tag="assist"):
    """Add a die to one side of a challenge, or with `identity` alone, to its next challenge."""

    helper: Name
    challenge: int | None = None
    side: Literal["actor", "reactor"] = "actor"
    identity: Name | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        helper = able(own(state, seat, self.helper, events))
        if self.identity and self.challenge is None and self.side == "actor":
            helped = visible(state, self.identity)
            if not can_offer_help(state, helper, helped):
                raise Refusal("cannot_help", f"{helper.name} cannot add a die to {helped.name}.")
            return [*events, HelpOffered(helper.name, helped.name)]
        fitting = [
            (challenge, place)
            for challenge in state.challenges.values()
            if self.challenge in (None, challenge.number)
            for place in helpable(state, challenge, helper)
            if (place == ACTOR) == (self.side == "actor")
            and (self.identity is None or match(self.identity, [challenge.sides[place].name]))
        ]
        if not fitting:
            raise Refusal(
                "cannot_help",
                f"There is no such side for {helper.name} to help. Help comes before the answer, "
                "once, and from someone who is not in the challenge.",
            )
        if len(fitting) > 1:
            raise Refusal("ambiguous", "Say which “challenge” and which “identity” you help.")
        challenge, place = fitting[0]
        return [*events, Assisted(challenge.id, place, helper.name, challenge.sides[place].name)]


class Withdraw(Move[State], tag="withdraw"):
    """The actor may withdraw until it is answered, and the chorus until it is settled."""

    while_paused = True
    challenge: int | None = None
    recovery: int | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        wanted = {f"challenge-{self.challenge}", f"recovery-{self.recovery}"}
        anything = self.challenge is None and self.recovery is None
        open_ = [each for each in state.challenges.values() if anything or each.id in wanted]
        fitting = [each for each in open_ if can_withdraw(seat, each)]
        if not open_:
            raise Refusal("no_challenge", "No such challenge is open.")
        if not fitting:
            raise Forbidden(
                "Only its actor can withdraw a challenge, and only until it is answered."
            )
        if len(fitting) > 1:
            which = listed((each.id.replace("-", " ") for each in fitting), "or")
            raise Refusal("ambiguous", f"Say which you withdraw: {which}.")
        challenge = fitting[0]
        mine = challenge.sides[ACTOR].seat == seat.id and not challenge.answered
        return [Closed(challenge.id, "withdrawn" if mine else "cancelled")]


class CallOn(Move[State], tag="call"):
    """The chorus calls on a player for a challenge, which fills in their form."""

    gm_only = True
    identity: Name
    kind: Kind
    what: Text = ""
    against: Name | None = None
    skill: Name | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        actor = able(visible(state, self.identity))
        if state.is_chorus(actor):
            raise Refusal(
                "own_identity", f"You play {actor.name}, so issue the challenge yourself."
            )
        against = self.against and _reactor(state, actor, named(state, self.against, events)).name
        skills = actor.sheet.ratings(state.rules)
        skill = self.skill and find(self.skill, skills, f"one of {actor.name}’s skills")
        pools.require_fitting(actor.sheet, Choice(skill), self.kind)
        return [*events, Called(actor.name, Call(self.kind, self.what, against, skill))]


class Decline(Move[State], tag="decline"):
    """Let the chorus's call pass."""

    while_paused = True
    identity: Name

    def decide(self, state: State, seat: Seat) -> Events:
        identity = kept(state, seat, self.identity)
        if identity.call is None:
            raise Refusal("no_call", f"The chorus is not calling on {identity.name}.")
        return [CallDropped(identity.name, seat.id)]


def occupied(state: State, name: str) -> bool:
    return any(each.actor == name for each in state.challenges.values())


def require_unoccupied(state: State, identity: Identity) -> None:
    if occupied(state, identity.name):
        detail = f"{identity.name} has a challenge open. Settle or withdraw that one first."
        raise Refusal("challenge_open", detail)


def can_withdraw(seat: Seat, challenge: Challenge) -> bool:
    return seat.is_gm or (challenge.sides[ACTOR].seat == seat.id and not challenge.answered)


def can_offer_help(state: State, helper: Identity, helped: Identity) -> bool:
    """Not twice, nor while helping in their open challenge, which would use the offer up."""
    offered = helper.name == helped.name or helper.name in helped.helpers
    unrolled = (each for each in state.challenges.values() if not each.rolls)
    taking_part = any(
        each.actor == helped.name and any(helper.name in side.helpers for side in each.sides)
        for each in unrolled
    )
    return not (offered or taking_part or helped.negated)


def helpable(state: State, challenge: Challenge, helper: Identity) -> list[int]:
    """The sides of a challenge that this identity could still help, by place."""
    offered = helper.name in state.identities[challenge.actor].helpers
    helping = offered or any(helper.name in side.helpers for side in challenge.sides)
    if challenge.rolls or helping or helper.name in challenge.parties:
        return []
    waiting = (n for n, side in state.reactors(challenge) if side.identity and not side.choice)
    return [*waiting] if challenge.answered else [ACTOR, *waiting]


def _reactor(state: State, actor: Identity, reactor: Identity) -> Side:
    if reactor.name == actor.name:
        raise Refusal("own_identity", f"{actor.name} cannot challenge themselves.")
    if reactor.seat == actor.seat and not state.is_chorus(actor):
        raise Refusal(
            "own_identity", "Only the chorus may set its own identities against each other."
        )
    if reactor.negated:
        raise Refusal("negated", f"{reactor.name} is negated, and cannot be challenged.")
    return Side(reactor.name, reactor.seat)


def _affordable(state: State, identity: Identity, asked: Choice, extra_hits: int = 0) -> Choice:
    choice = pools.checked(identity.sheet, state.rules, asked)
    if choice.expertise and choice.expertise not in state.free_expertise(identity):
        detail = f"{identity.name} has drawn on {choice.expertise} already this game session."
        raise Refusal("expertise_used", detail)
    if choice.critical + extra_hits > (free := state.free_criticals(identity)):
        if state.rules.criticals == "off":
            raise Refusal("house_rule", "This table plays without criticals.")
        raise Refusal("no_critical", f"{identity.name} has {count(free, 'critical')} to spend.")
    return choice
