"""What a character has apart from its public sheet: its secrets, its portrait, and its place.

Secrets are never in `Character.sheet`, so an event that carries a sheet cannot give one away.
"""

from typing import Any, Generic

from stakes.core.data import replace, without
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.seats import EVERYONE, THE_GM, Audience, SeatId, Seats
from stakes.core.text.words import listed
from stakes.kits.cast.characters import AnyCast, Sheet, T


class SecretsKept(Event[AnyCast], Generic[T], tag="cast_secrets_kept/1"):
    sheet: T
    """The whole sheet, secrets included."""
    player: SeatId | None
    """The seat that plays it, or None for an NPC, whose secrets pass with the GM's role."""

    @property
    def audience(self) -> Audience:
        return THE_GM if self.player is None else (self.player, "gm")

    def apply(self, state: AnyCast) -> AnyCast:
        return state.amend(self.sheet.name, secret_sheet=self.sheet if self.sheet.secrets else None)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.sheet.name}’s secrets are saved, and kept from the table.", tone="note")


def secrets_event(sheet: Sheet, seat: SeatId, npc: bool) -> SecretsKept[Any]:
    return SecretsKept(sheet, None if npc else seat)


class Portrayed(Event[AnyCast], tag="cast_portrayed/1"):
    name: str
    picture: str
    hidden: bool = False

    @property
    def audience(self) -> Audience:
        return THE_GM if self.hidden else EVERYONE

    @property
    def shown_picture(self) -> str:
        return self.picture

    def apply(self, state: AnyCast) -> AnyCast:
        if not self.hidden:
            return state.amend(self.name, portrait_id=self.picture)
        portraits = without(state.hidden_portraits, self.name)
        return replace(state, hidden_portraits=portraits | {self.name: self.picture})


class Staged(Event[AnyCast], tag="cast_staged/1"):
    audience = EVERYONE
    names: tuple[str, ...]
    on: bool

    @property
    def is_incidental(self) -> bool:
        return self.on

    def apply(self, state: AnyCast) -> AnyCast:
        moved = {
            name: replace(state.characters[name], off_stage=not self.on) for name in self.names
        }
        return replace(state, characters=state.characters | moved)

    def tell(self, seats: Seats) -> Line:
        who = listed(self.names)
        if self.on:
            return Line(f"Enter {who}.", who=who, recall="entrance")
        return Line(f"Exit {who}.", tone="note")


def staging_events(names: list[str], on: bool) -> Events:
    return [Staged(tuple(names), on)] if names else []
