"""What follows when an identity falls, or an encounter or a scene ends."""

from collections.abc import Iterator
from typing import Any

from stakes.core.data import replace
from stakes.core.game import Event
from stakes.games.personae.challenge_events import Closed
from stakes.games.personae.encounter_events import EncounterEnded
from stakes.games.personae.harm import MOST_SHOCK, Harm, harm_of
from stakes.games.personae.identity_events import Developed, HarmChanged, Refreshed, Released
from stakes.games.personae.sheet import Sheet
from stakes.games.personae.state import Identity, State


def credit(state: State, name: str, fallen: Identity, challenge: str = "") -> Iterator[Developed]:
    """A player's character earns a point for negating one of the chorus's identities."""
    victor = state.identities.get(name)
    if victor and state.is_chorus(fallen) and not state.is_chorus(victor):
        yield Developed(identity=name, challenge=challenge, points=1, why="negation")


def fading(identity: Identity, harm: Harm) -> Iterator[Released]:
    """One who cannot act cannot maintain anything."""
    for preternae, duration in identity.in_effect.items():
        if duration == "maintain" and harm.status != "active":
            yield Released(identity=identity.name, preternae=preternae)


def restated(state: State, identity: Identity, sheet: Sheet) -> Iterator[Event[Any]]:
    """The same harm can mean something else under a new toughness or house rule."""
    was = identity.harm
    shock = was.shock or int(was.hits >= sheet.vitality(state.rules))
    now = harm_of(was.hits, shock, sheet, state.rules)
    if now != was and not identity.negated:
        yield HarmChanged(identity=identity.name, harm=now, why="restated")
        yield from fading(identity, now)
    for lost in sorted(identity.in_effect.keys() - {each.name for each in sheet.preternae}):
        yield Released(identity=identity.name, preternae=lost)


def calm(state: State, scene_ends: bool = False) -> Iterator[Event[Any]]:
    """The return to a plain scene, or the end of the scene itself."""
    for challenge in state.challenges.values():
        if scene_ends or challenge.in_encounter:
            yield Closed(challenge.id, "ended")
    if state.encounter:
        yield EncounterEnded()
    after_violence = state.encounter is not None and state.encounter.was_violent
    for name, each in state.identities.items():
        for preternae, duration in each.in_effect.items():
            if duration == "independent" or (scene_ends and duration == "maintain"):
                yield Released(identity=name, preternae=preternae)
        if each.negated:
            continue
        mended = scene_ends and each.mends_after <= state.scene
        if each.harm.hits and not each.harm.shock and (after_violence or mended):
            yield HarmChanged(identity=name, harm=Harm(), why="rested")
        if each.harm.shock == MOST_SHOCK and not each.stabilised:
            negated = replace(each.harm, status="negated")
            yield HarmChanged(identity=name, harm=negated, why="succumbed")
            yield from credit(state, each.struck_by, each)
    if scene_ends:
        yield Refreshed("scene")
