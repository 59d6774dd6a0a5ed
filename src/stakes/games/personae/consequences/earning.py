"""Earning development points."""

from collections.abc import Iterator
from typing import Annotated, Literal

from stakes.games.personae.events import ToIdentity
from stakes.games.personae.state import Identities, Identity, State
from stakes.rules import Events, Line, Meta, Move, Name, Prompt, Refusal, Seat, Seats, about, count
from stakes.rules.cast import VISIBLE, target_field


def played_by_chorus(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if state.is_chorus(identity):
        return Refusal("own_identity", f"You play {identity.name}: edit the sheet instead.")
    return None


def _a_companion(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if (owner := state.owner_of(identity)) is not identity:
        return Refusal("companion", f"{identity.name} grows by {owner.name}’s points.")
    return None


PLAYERS: Identities = VISIBLE.unless(played_by_chorus, _a_companion)


class Practised(ToIdentity, tag="practised/1", kw_only=True):
    issued: int

    def apply(self, state: State) -> State:
        return state.amend(self.identity, issued=self.issued)


class Developed(ToIdentity, tag="developed/1", kw_only=True):
    points: int
    why: Literal["challenges", "negation", "award"]

    def apply(self, state: State) -> State:
        development = state.identities[self.identity].development + self.points
        return state.amend(self.identity, development=development)

    def tell(self, seats: Seats) -> Line:
        source, briefly = {
            "challenges": ("for the challenges they have issued", " for challenging"),
            "negation": ("for negating a foe", " for the negation"),
            "award": ("from the chorus", ""),
        }[self.why]
        text = f"{self.identity} earns {count(self.points, 'development point')}, {source}."
        return Line(text, gist=f"{self.identity} earns {count(self.points, 'point')}{briefly}.")


class Award(Move[State], tag="award"):
    """The chorus gives a player's character development points."""

    gm_only = True
    identity: Name
    points: Annotated[int, Meta(ge=1, le=100), about("Points")] = 1

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        player = target_field("identity", "To whom?", PLAYERS.all(state, seat))
        yield cls.ask("Award development points", "menu", player, "points", section="running")

    def events(self, state: State, seat: Seat) -> Events:
        name = PLAYERS.named(state, seat, self.identity).name
        return [Developed(identity=name, points=self.points, why="award")]


def earn_for_challenge(state: State, actor: Identity, challenge: str) -> Events:
    """Return the events that count a challenge. Each threshold's worth earns a player a point."""
    if not _earns(state, actor):
        return []
    if actor.issued + 1 < actor.sheet.threshold:
        return [Practised(identity=actor.name, challenge=challenge, issued=actor.issued + 1)]
    return [
        Practised(identity=actor.name, challenge=challenge, issued=0),
        Developed(identity=actor.name, challenge=challenge, points=1, why="challenges"),
    ]


def earn_for_negation(
    state: State, name: str, fallen: Identity, challenge: str = ""
) -> Iterator[Developed]:
    """Yield the point that a player earns for negating a foe that is no obstacle."""
    victor = state.identities.get(name)
    is_foe = state.is_chorus(fallen) and not (fallen.known and fallen.known.obstacle)
    if victor and is_foe and _earns(state, victor):
        yield Developed(identity=name, challenge=challenge, points=1, why="negation")


def _earns(state: State, identity: Identity) -> bool:
    return not state.is_chorus(identity) and state.owner_of(identity) is identity
