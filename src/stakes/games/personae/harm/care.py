"""Recovering, stabilising, and the chorus's corrections by hand."""

from collections.abc import Iterator
from typing import Annotated

from stakes.games.personae.challenges.helping import OTHER_DEEDS
from stakes.games.personae.challenges.issuing import Issued
from stakes.games.personae.challenges.resolution import call_dice
from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.wounds import release_if_down
from stakes.games.personae.events import ToIdentity
from stakes.games.personae.harm.healing import HEALERS
from stakes.games.personae.sheets.pools import Choice, with_conditions
from stakes.games.personae.sheets.shock import MOST_SHOCK, Harm, harm_of, recovery_pools
from stakes.games.personae.state import (
    Challenge,
    Identities,
    Identity,
    Participant,
    State,
    has_open_challenge,
)
from stakes.rules import (
    Events,
    Line,
    Meta,
    Move,
    Name,
    Prompt,
    Refusal,
    Seat,
    Seats,
    about,
    replace,
)
from stakes.rules.cast import OWN, VISIBLE, character_field, entrances, target_field

Tally = Annotated[int, Meta(ge=0, le=1_000)] | None


def _cannot_recover(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    name, shock = identity.name, identity.harm.shock
    if identity.negated or not shock:
        why = f"{name} is {'negated' if identity.negated else 'not in shock'}."
    elif identity.tried_recovery_in == state.scene:
        why = f"{name} has tried to recover in this scene already."
    elif shock > 1 and state.level == "violent":
        why = f"At shock {shock}, {name} cannot try during a violent encounter."
    elif shock > 1 and state.scene in (identity.harmed_in, state.fought_in):
        why = f"At shock {shock}, {name} cannot try before the next scene."
    elif has_open_challenge(state, seat, identity):
        why = f"Settle {name}’s open challenge first."
    else:
        return None
    return Refusal("cannot_recover", why)


def _not_dying(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.dying:
        return None
    return Refusal(
        "not_dying", f"{identity.name} needs no stabilising: that is for those at shock 4, once."
    )


RECOVERING: Identities = OWN.unless(_cannot_recover)
DYING: Identities = VISIBLE.unless(_not_dying)


class Recover(Move[State], tag="recover"):
    """Roll to come out of shock, once a scene."""

    identity: Name

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        mine = OWN.all(state, seat)
        for patient in (
            identity for identity in mine if identity.harm.shock and not identity.negated
        ):
            label = "Recover" if len(mine) == 1 else f"Recover: {patient.name}"
            recover = cls.ask(label, given={"identity": patient.name})
            blocked = str(RECOVERING.hindrance(state, seat, patient) or "")
            if blocked or seat.is_gm:
                recover = replace(recover, place="menu", about=OTHER_DEEDS, blocked=blocked)
            yield recover

    def events(self, state: State, seat: Seat) -> Events:
        patient = RECOVERING.named(state, seat, self.identity)
        sides = (
            Participant(patient.name, patient.seat, Choice()),
            Participant(None, state.gm.id, Choice()),
        )
        recovery = Challenge(state.recoveries_made + 1, "recovery", sides)
        own, against = recovery_pools(patient.harm, patient.sheet)
        rolled = dict(enumerate((with_conditions(own, patient.modifiers), against)))
        return [Issued(recovery), call_dice(recovery, rolled, [1])]


class Stabilised(ToIdentity, tag="stabilised/1", kw_only=True):
    helper: str

    def apply(self, state: State) -> State:
        return state.amend(self.identity, stabilised=True)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.helper} stabilises {self.identity}.")


class Stabilise(Move[State], tag="stabilise"):
    """Keep an identity at shock 4 from being negated when the encounter ends."""

    helper: Name
    identity: Name

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if patients := [identity for identity in state.identities.values() if identity.dying]:
            who = character_field("helper", "Who helps?", HEALERS.all(state, seat))
            yield cls.ask("Stabilise", "play", who, target_field("identity", "Whom?", patients))

    def events(self, state: State, seat: Seat) -> Events:
        helper = HEALERS.named(state, seat, self.helper)
        patient = DYING.named(state, seat, self.identity)
        stabilised = Stabilised(identity=patient.name, helper=helper.name)
        return [*entrances(state, helper), stabilised, *turns.after_acting(state, helper.name)]


class Corrected(ToIdentity, tag="corrected/1", kw_only=True):
    harm: Harm
    criticals: int
    development: int
    changes: tuple[tuple[str, str], ...]

    def apply(self, state: State) -> State:
        was = state.identities[self.identity]
        return state.amend(
            self.identity,
            harm=self.harm,
            criticals=self.criticals,
            development=self.development,
            stabilised=was.stabilised and self.harm.shock == MOST_SHOCK,
            mends_after=0 if self.harm.shock else was.mends_after,
        )

    def tell(self, seats: Seats) -> Line:
        return Line(f"The chorus corrects {self.identity} by hand.", "", "business", self.changes)


class Correct(Move[State], tag="correct"):
    """The chorus sets an identity's tallies by hand. What is left out stays, except that shock
    begins and ends as the hits cross the vitality."""

    gm_only = needs_fresh_screen = True
    identity: Name
    hits: Annotated[Tally, about("Hits")] = None
    shock: Annotated[Annotated[int, Meta(ge=0, le=MOST_SHOCK)] | None, about("Shock")] = None
    criticals: Annotated[Tally, about("Criticals")] = None
    development: Annotated[Tally, about("Development points")] = None
    negated: Annotated[bool | None, about("Negated")] = None

    @classmethod
    def card_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        prompt = cls.ask("Correct", "card", note="Everyone sees it in the log.")
        who = character_field("identity", "Who?", VISIBLE.all(state, seat))
        yield replace(prompt, fields=(who, *prompt.fields))

    def events(self, state: State, seat: Seat) -> Events:
        was: Identity = VISIBLE.named(state, seat, self.identity)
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
        return [corrected, *release_if_down(was, now.harm)] if changes else []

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
