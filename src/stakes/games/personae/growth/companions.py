"""Companions: identities that a player's character buys with an enhancement."""

from collections.abc import Iterator, Sequence
from typing import Any

from stakes.games.personae.growth.buying import ADVANCING, Advance, to_spare
from stakes.games.personae.sheets.creation import COMPANION_POTENTIAL
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.traits import Enhancement
from stakes.games.personae.state import Identity, State
from stakes.rules import Event, Refusal, Seat


def could_take_one(state: State, seat: Seat) -> list[Identity]:
    return [
        it
        for it in ADVANCING.all(state, seat)
        if it.sheet.potential >= COMPANION_POTENTIAL and not it.sheet.companion_of
        if it.development or to_spare(state, it)["enhancements"] or unfilled(state, it) > 0
    ]


def paying_for(state: State, seat: Seat, sheets: Sequence[Sheet]) -> Iterator[Event[Any]]:
    """The owner of each of these that is a companion buys its enhancement, if it has none over."""
    taken: list[str] = []
    for sheet in (each for each in sheets if each.companion_of):
        owner = ADVANCING.named(state, seat, sheet.companion_of)
        if owner.sheet.companion_of:
            raise Refusal("companion", f"{owner.name} is a companion, and cannot have one.")
        if unfilled(state, owner) <= taken.count(owner.name):
            bond = Advance(owner.name, enhancement=Enhancement(sheet.name, "companion"))
            for event in bond.events(state, seat):
                state = event.apply(state)
                yield event
        taken.append(owner.name)


def unfilled(state: State, owner: Identity) -> int:
    """Its enhancements for companions, less the companions that it has had."""
    bought = sum(each.effect == "companion" for each in owner.sheet.enhancements)
    others = (each for each in state.identities.values() if each.name != owner.name)
    return bought - sum(state.owner_of(each).name == owner.name for each in others)
