"""Conditions, which the chorus puts on an identity and lifts."""

from collections.abc import Iterator
from typing import Annotated

from stakes.games.personae.events import ToIdentity
from stakes.games.personae.state import Condition, Identity, State, Until
from stakes.rules import (
    Events,
    Line,
    Meta,
    Move,
    Name,
    Option,
    Prompt,
    Seat,
    Seats,
    TooLarge,
    about,
    choice,
    find,
    match,
    signed,
    without,
)
from stakes.rules.cast import VISIBLE, character_field

MOST_CONDITIONS = 20
_UNTIL: dict[Until, str] = {
    "lifted": "I lift it",
    "encounter": "The encounter ends",
    "scene": "The scene ends",
}


class Inflicted(ToIdentity, tag="inflicted/1", kw_only=True):
    name: str
    condition: Condition

    def apply(self, state: State) -> State:
        conditions = state.identities[self.identity].conditions | {self.name: self.condition}
        return state.amend(self.identity, conditions=conditions)

    def tell(self, seats: Seats) -> Line:
        modifier, until = self.condition.modifier, self.condition.until
        effect = f", with {signed(modifier)} to all their totals" if modifier else ""
        lasts = "" if until == "lifted" else f", until the {until} ends"
        return Line(f"{self.identity} has the condition “{self.name}”{effect}{lasts}.")


class Inflict(Move[State], tag="condition"):
    """The chorus puts a condition on an identity. One of the same name is replaced."""

    gm_only = True
    identity: Name
    name: Annotated[Name, about("Condition", "Such as Prone, Blinded or Inspired.")]
    modifier: Annotated[
        int, Meta(ge=-100, le=100), about("Added to all their totals", required=False)
    ] = 0
    until: Annotated[Until, about("Until", labels=_UNTIL)] = "lifted"

    @classmethod
    def card_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        who = character_field("identity", "Who?", VISIBLE.all(state, seat))
        yield cls.ask("Put it on them", "card", who, "name", "modifier", "until")

    def events(self, state: State, seat: Seat) -> Events:
        identity = VISIBLE.named(state, seat, self.identity)
        had = match(self.name, identity.conditions)
        if not had and len(identity.conditions) >= MOST_CONDITIONS:
            raise TooLarge(f"An identity has at most {MOST_CONDITIONS} conditions.")
        return [
            Inflicted(
                identity=identity.name,
                name=had or self.name,
                condition=Condition(self.modifier, self.until),
            )
        ]


class Lifted(ToIdentity, tag="lifted/1", kw_only=True):
    name: str

    def apply(self, state: State) -> State:
        conditions = without(state.identities[self.identity].conditions, self.name)
        return state.amend(self.identity, conditions=conditions)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.identity}’s condition “{self.name}” ends.")


class Lift(Move[State], tag="lift"):
    gm_only = True
    identity: Name
    name: Name

    @classmethod
    def card_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        burdened = [identity for identity in state.identities.values() if identity.conditions]
        options = (
            Option(name, name, when={"identity": (identity.name,)})
            for identity in burdened
            for name in identity.conditions
        )
        yield cls.ask(
            "Lift it",
            "card",
            character_field("identity", "Whose?", burdened),
            choice("name", "Which?", options),
        )

    def events(self, state: State, seat: Seat) -> Events:
        identity = VISIBLE.named(state, seat, self.identity)
        name = find(self.name, identity.conditions, f"a condition of {identity.name}")
        return [Lifted(identity=identity.name, name=name)]


def lift_expired(identity: Identity, scene_ends: bool) -> Iterator[Lifted]:
    """Yield the lifting of the conditions that end with the encounter, or with the scene too."""
    for name, condition in identity.conditions.items():
        if condition.until == "encounter" or (scene_ends and condition.until == "scene"):
            yield Lifted(identity=identity.name, name=name)
