"""The events of using a trait: its limit is spent, or it goes into effect and later ends."""

from collections.abc import Iterable, Iterator

from stakes.games.personae.events import ToIdentity
from stakes.games.personae.sheets.traits import Duration, Limit, Usable
from stakes.games.personae.state import Identity, State, key_of
from stakes.rules import Line, Seats, without


class Spent(ToIdentity, tag="spent/1", kw_only=True):
    trait: str
    """As `key_of` gives it."""
    limit: Limit

    def apply(self, state: State) -> State:
        spent = state.identities[self.identity].spent | {self.trait: self.limit}
        return state.amend(self.identity, spent=spent)


def spending(user: Identity, traits: Iterable[Usable]) -> Iterator[Spent]:
    """The group judges a limit of the story, so the table counts only the others."""
    for each in traits:
        if each.limit and each.limit != "story":
            yield Spent(identity=user.name, trait=key_of(each), limit=each.limit)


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


def letting_go(identity: Identity, but: str | None = None) -> Iterator[Released]:
    """The end of whatever it maintains."""
    for preternae, duration in identity.in_effect.items():
        if duration == "maintain" and preternae != but:
            yield Released(identity=identity.name, preternae=preternae)
