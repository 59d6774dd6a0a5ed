"""Companions: identities that a player's character buys with an enhancement."""

from collections.abc import Iterator, Sequence
from typing import Any

from stakes.games.personae.growth.buying import ADVANCING, Advance, to_spare
from stakes.games.personae.sheets.creation import COMPANION_POTENTIAL
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.traits import Enhancement
from stakes.games.personae.state import Identity, State
from stakes.rules import Event, Refusal, Seat


def possible_owners(state: State, seat: Seat) -> list[Identity]:
    return [
        identity
        for identity in ADVANCING.all(state, seat)
        if identity.sheet.potential >= COMPANION_POTENTIAL and not identity.sheet.companion_of
        if identity.development
        or to_spare(state, identity)["enhancements"]
        or free_companion_slots(state, identity) > 0
    ]


def pay_for_companions(state: State, seat: Seat, sheets: Sequence[Sheet]) -> Iterator[Event[Any]]:
    """Yield the purchase of an enhancement for each companion whose owner has none free."""
    taken: list[str] = []
    for sheet in (sheet for sheet in sheets if sheet.companion_of):
        owner = ADVANCING.named(state, seat, sheet.companion_of)
        if owner.sheet.companion_of:
            raise Refusal("companion", f"{owner.name} is a companion, and cannot have one.")
        if free_companion_slots(state, owner) <= taken.count(owner.name):
            bond = Advance(owner.name, enhancement=Enhancement(sheet.name, "companion"))
            for event in bond.events(state, seat):
                state = event.apply(state)
                yield event
        taken.append(owner.name)


def free_companion_slots(state: State, owner: Identity) -> int:
    """Return an owner's enhancements for companions, less the companions that it has had."""
    bought = sum(enhancement.effect == "companion" for enhancement in owner.sheet.enhancements)
    others = (identity for identity in state.identities.values() if identity.name != owner.name)
    return bought - sum(state.owner_of(other).name == owner.name for other in others)
