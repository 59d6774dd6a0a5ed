"""Spending a critical to turn a failure into a partial success, under version 4's criticals."""

from collections.abc import Iterator
from typing import Any

from stakes.games.personae.challenges import aftermath
from stakes.games.personae.challenges.wording import good_and_bad_for
from stakes.games.personae.events import ToIdentity
from stakes.games.personae.state import (
    ABLE,
    ACTOR,
    Challenge,
    Identities,
    Identity,
    LastResult,
    State,
    has_open_challenge,
)
from stakes.rules import (
    Event,
    Events,
    Line,
    Move,
    Name,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    replace,
    without,
)


def _nothing_to_salvage(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.name not in state.failures:
        return Refusal("no_failure", f"{identity.name} has no failure to salvage.")
    if state.free_criticals(identity) < 1:
        return Refusal("no_critical", f"{identity.name} has no critical to spend.")
    return has_open_challenge(state, seat, identity)


SALVAGERS: Identities = ABLE.unless(_nothing_to_salvage)


class Salvaged(ToIdentity, tag="salvaged/1", kw_only=True):
    # What it does to a reactor may depend on a sheet that the actor cannot see.
    triggers_reactions = True
    failed: Challenge
    against: SeatId

    def apply(self, state: State) -> State:
        last = LastResult(True, None, "partial")
        state = replace(state, failures=without(state.failures, self.identity), last=last)
        return state.amend(self.identity, criticals=state.identities[self.identity].criticals - 1)

    def tell(self, seats: Seats) -> Line:
        text = f"{self.identity} spends a critical, and partly succeeds after all."
        shown = good_and_bad_for(seats, self.failed.sides[ACTOR].seat, self.against)
        return Line(f"{text} The chorus names the cost.", tone="win", **shown)

    def aftermath(self, state: State) -> Iterator[Event[Any]]:
        for name in self.failed.parties[1:]:
            if not state.identities[name].negated:
                yield from aftermath.success_events(state, self.failed, name, "partial")
        if not self.failed.succeeded:
            yield from aftermath.put_into_effect(state, self.failed)


class Salvage(Move[State], tag="salvage"):
    """Spend a critical on an identity's latest failure, before its next challenge or scene."""

    identity: Name
    challenge: int | None = None
    """The challenge that failed, so that the critical is never spent on a later one unseen."""

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if state.rules.criticals != "v4":
            raise Refusal("house_rule", "Only version 4’s criticals can salvage a failure.")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for name, failed in state.failures.items():
            identity = state.identities[name]
            if identity.seat == seat.id and not SALVAGERS.hindrance(state, seat, identity):
                prompt = cls.ask("Spend a critical to partly succeed", "thread", thread=failed.id)
                yield prompt.giving(identity=name, challenge=failed.number)

    def events(self, state: State, seat: Seat) -> Events:
        failed = state.failures[SALVAGERS.named(state, seat, self.identity).name]
        if self.challenge not in (None, failed.number):
            raise Refusal("overtaken", f"{failed.actor} has issued another challenge since.")
        against = failed.sides[1].seat
        return [
            Salvaged(identity=failed.actor, challenge=failed.id, failed=failed, against=against)
        ]
