"""The bases of Personae's events. Each event stands beside the move or the rule that makes it."""

from stakes.games.personae.state import Challenge, Encounter, State
from stakes.rules import EVERYONE, Event, replace


class InChallenge(Event[State]):
    audience = EVERYONE
    challenge: str

    @property
    def thread(self) -> str:
        return self.challenge

    def apply(self, state: State) -> State:
        return state.with_challenge(self.change(state.challenges[self.challenge]))

    def change(self, challenge: Challenge) -> Challenge:
        return challenge


class InEncounter(Event[State]):
    audience = EVERYONE

    def apply(self, state: State) -> State:
        assert state.encounter
        return replace(state, encounter=self.change(state.encounter))

    def change(self, encounter: Encounter) -> Encounter:
        raise NotImplementedError


class ToIdentity(Event[State], kw_only=True, omit_defaults=True):
    """Something that befalls one identity, on its challenge's card if it has one."""

    audience = EVERYONE
    identity: str
    challenge: str = ""

    @property
    def thread(self) -> str:
        return self.challenge
