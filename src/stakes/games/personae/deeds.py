"""What an identity does outside a challenge: preternae, care, and giving criticals."""

from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Name, replace
from stakes.core.game import Event, Events, Move
from stakes.core.names import find
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.games.personae import turns
from stakes.games.personae.aftermath import fading
from stakes.games.personae.challenge_events import Issued
from stakes.games.personae.challenges import occupied
from stakes.games.personae.harm import MOST_SHOCK, Harm, harm_of, recovery_pools
from stakes.games.personae.identity_events import (
    Corrected,
    CriticalGiven,
    Invoked,
    Released,
    Stabilised,
)
from stakes.games.personae.naming import able, kept, own, visible
from stakes.games.personae.pools import Choice
from stakes.games.personae.resolution import call_dice
from stakes.games.personae.sheet import LEAST_THRESHOLD, trait
from stakes.games.personae.state import Challenge, Identity, Side, State

MOST_TALLY = 1_000
Tally = Annotated[int, Meta(ge=0, le=MOST_TALLY)]


class Invoke(Move[State], tag="invoke"):
    """Put preternae into effect where nothing is in doubt."""

    identity: Name
    preternae: Name

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        user = able(own(state, seat, self.identity, events))
        turns.require_turn(state, user.name)
        power = trait(user.sheet.preternae, self.preternae, f"one of {user.name}’s preternae")
        if power.hits:
            raise Refusal("is_attack", f"{power.name} inflicts hits, so it takes an attack.")
        invoked = Invoked(identity=user.name, preternae=power.name, duration=power.duration)
        return [*events, invoked, *turns.after_acting(state, user.name)]


class Release(Move[State], tag="release"):
    """End preternae that are in effect."""

    identity: Name
    preternae: Name

    def decide(self, state: State, seat: Seat) -> Events:
        user = kept(state, seat, self.identity)
        power = find(self.preternae, user.in_effect, f"in effect for {user.name}")
        return [Released(identity=user.name, preternae=power)]


class Recover(Move[State], tag="recover"):
    """Roll to come out of shock, once a scene."""

    identity: Name

    def decide(self, state: State, seat: Seat) -> Events:
        patient = own(state, seat, self.identity, [])
        if reason := cannot_recover(state, patient):
            raise Refusal("cannot_recover", reason)
        sides = Side(patient.name, patient.seat, Choice()), Side(None, state.gm.id, Choice())
        recovery = Challenge(state.recoveries_made + 1, "recovery", sides)
        rolled = dict(enumerate(recovery_pools(patient.harm, patient.sheet)))
        return [Issued(recovery), call_dice(recovery, rolled, [1])]


class Stabilise(Move[State], tag="stabilise"):
    """Keep an identity at shock 4 from being negated when the encounter ends."""

    helper: Name
    identity: Name

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        helper = able(own(state, seat, self.helper, events))
        patient = visible(state, self.identity)
        if not dying(patient):
            detail = f"{patient.name} needs no stabilising: that is for those at shock 4, once."
            raise Refusal("not_dying", detail)
        return [*events, Stabilised(identity=patient.name, helper=helper.name)]


class GiveCritical(Move[State], tag="give_critical"):
    identity: Name
    to: Name

    def decide(self, state: State, seat: Seat) -> Events:
        giver, taker = own(state, seat, self.identity, []), visible(state, self.to)
        if state.free_criticals(giver) < 1 or giver.negated:
            raise Refusal("no_critical", f"{giver.name} has no critical to give.")
        if taker.name == giver.name or not has_room(taker):
            raise Refusal("no_room", f"{taker.name} cannot take another critical.")
        return [CriticalGiven(identity=giver.name, to=taker.name)]


class Correct(Move[State], tag="correct"):
    """The chorus sets an identity's tallies by hand. What is left out stays, except that shock
    begins and ends as the hits cross the vitality."""

    gm_only = needs_fresh_screen = True
    identity: Name
    hits: Tally | None = None
    shock: Annotated[int, Meta(ge=0, le=MOST_SHOCK)] | None = None
    negated: bool | None = None
    criticals: Tally | None = None
    development: Tally | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        was = visible(state, self.identity)
        now = replace(
            was,
            harm=self._harm(state, was),
            criticals=was.criticals if self.criticals is None else self.criticals,
            development=was.development if self.development is None else self.development,
        )
        if now.criticals < state.pledged_criticals(was.name):
            raise Refusal(
                "challenge_open", f"{was.name} has promised criticals to an open challenge."
            )
        if now.criticals > max(was.criticals, was.sheet.threshold):
            detail = f"{was.name} can bank at most {was.sheet.threshold} criticals."
            raise Refusal("no_room", detail)
        changes = tuple(
            (part.title(), f"from {getattr(was, part)} to {getattr(now, part)}")
            for part in ("harm", "criticals", "development")
            if getattr(was, part) != getattr(now, part)
        )
        corrected = Corrected(
            identity=was.name,
            harm=now.harm,
            criticals=now.criticals,
            development=now.development,
            changes=changes,
        )
        return [corrected, *fading(was, now.harm)] if changes else []

    def _harm(self, state: State, was: Identity) -> Harm:
        if (self.hits, self.shock, self.negated) == (None, None, None):
            return was.harm
        hits = was.harm.hits if self.hits is None else self.hits
        shock = was.harm.shock if self.shock is None else self.shock
        vitality = was.sheet.vitality(state.rules)
        if hits >= vitality:
            shock = max(shock, 1)
        elif shock == was.harm.shock and hits < was.harm.hits:
            shock = 0
        harm = harm_of(hits, shock, was.sheet, state.rules)
        if self.negated is False and was.negated and harm.status == "negated":
            detail = (
                f"A {was.sheet.toughness} identity is negated at shock {shock}. Lower that too."
            )
            raise Refusal("negated", detail)
        negated = was.negated if self.negated is None else self.negated
        return replace(harm, status="negated") if negated else harm


def cannot_recover(state: State, patient: Identity) -> str:
    name, shock = patient.name, patient.harm.shock
    if patient.negated or not shock:
        return f"{name} is {'negated' if patient.negated else 'not in shock'}."
    if patient.tried_recovery_in == state.scene:
        return f"{name} has tried to recover in this scene already."
    if shock > 1 and state.encounter and state.encounter.level == "violent":
        return f"At shock {shock}, {name} cannot try during a violent encounter."
    if shock > 1 and state.scene in (patient.harmed_in, state.fought_in):
        return f"At shock {shock}, {name} cannot try before the next scene."
    return f"Settle {name}’s open challenge first." if occupied(state, name) else ""


def dying(identity: Identity) -> bool:
    return identity.harm.shock == MOST_SHOCK and not (identity.stabilised or identity.negated)


def has_room(identity: Identity) -> bool:
    """For a critical. Of a sheet that is not shown, only the least threshold can be assumed."""
    threshold = identity.known.threshold if identity.known else LEAST_THRESHOLD
    return identity.criticals < threshold and not identity.negated
