"""The events of using a trait: its limit is spent, or it goes into effect and later ends."""

from collections.abc import Iterable, Iterator

from stakes.games.personae.events import ToIdentity
from stakes.games.personae.sheets.traits import Duration, Limit, Usable
from stakes.games.personae.state import Identity, State, trait_key
from stakes.rules import Line, Seats, without


class Spent(ToIdentity, tag="spent/1", kw_only=True):
    trait: str
    """The trait's key, from `trait_key`."""
    limit: Limit

    def apply(self, state: State) -> State:
        spent = state.identities[self.identity].spent | {self.trait: self.limit}
        return state.amend(self.identity, spent=spent)


def spend_limits(user: Identity, traits: Iterable[Usable]) -> Iterator[Spent]:
    """Yield the events that use up these traits' limits. The group judges a limit of the story."""
    for trait in traits:
        if trait.limit and trait.limit != "story":
            yield Spent(identity=user.name, trait=trait_key(trait), limit=trait.limit)


class Invoked(ToIdentity, tag="invoked/1", kw_only=True):
    preternae: str
    duration: Duration
    text: str = ""

    def apply(self, state: State) -> State:
        if self.duration == "instant":
            return state
        in_effect = state.identities[self.identity].in_effect | {self.preternae: self.duration}
        return state.amend(self.identity, in_effect=in_effect)

    def tell(self, seats: Seats) -> Line:
        lasts = {
            "instant": "",
            "maintain": " It lasts while they maintain it.",
            "independent": " It lasts until the encounter ends.",
            "special": " It lasts as described.",
        }[self.duration]
        return Line(f"{self.identity} puts {self.preternae} into effect.{lasts}", self.text)


class Released(ToIdentity, tag="released/1", kw_only=True):
    preternae: str

    def apply(self, state: State) -> State:
        in_effect = without(state.identities[self.identity].in_effect, self.preternae)
        return state.amend(self.identity, in_effect=in_effect)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.identity}’s {self.preternae} ends.", tone="note")


def release_maintained(identity: Identity, but: str | None = None) -> Iterator[Released]:
    """Yield the events that end the preternae that an identity maintains."""
    for preternae, duration in identity.in_effect.items():
        if duration == "maintain" and preternae != but:
            yield Released(identity=identity.name, preternae=preternae)
