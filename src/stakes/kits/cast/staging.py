"""Who is in the scene, and what they look like."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Any

from msgspec import json

from stakes.core.casting import Casting
from stakes.core.data import Name, Phrase
from stakes.core.display import colour_for
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Field, Prompt, choices
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat, SeatId
from stakes.core.text.names import distinct, match
from stakes.kits.cast.card_moves import OnCard
from stakes.kits.cast.characters import (
    OWN,
    AnyCast,
    Character,
    characters_field,
    hidden_characters,
    is_hidden,
    locate,
)
from stakes.kits.cast.details import Portrayed, staging_events
from stakes.kits.cast.entering import CastMove, HiddenRemoved, entrances

_MOST_NAMED = 30


class Stage(CastMove, tag="stage"):
    """The GM brings characters into the scene, revealing any that are hidden, or takes them out."""

    gm_only = meant_to_reveal = True
    names: tuple[Name, ...]
    on: bool = True

    @classmethod
    def menu_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        everyone = [*state.characters.values(), *hidden_characters(state)]
        waiting = [character for character in everyone if character.hidden or character.off_stage]
        if len(waiting) > 1:
            who = characters_field("names", "Who comes in?", waiting)
            note = "Everyone will see that they are here."
            yield cls.ask("Bring in several", "menu", who, section="cast", note=note)
        here = [
            character for character in everyone if not (character.hidden or character.off_stage)
        ]
        if len(here) > 1:
            who = characters_field("names", "Who leaves the scene?", here)
            yield cls.ask("Send off several", "menu", who, section="cast").giving(on=False)

    @classmethod
    def card_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        for label, on in (("Bring on", True), ("Send off", False)):
            among = [
                name for name, character in state.characters.items() if character.off_stage == on
            ]
            if among:
                yield cls.ask(label, "card", choices("names", "Who?", among)).giving(on=on)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        if not self.names:
            raise Refusal("nobody", f"Choose who {'comes in' if self.on else 'leaves'}.")
        named = [_locate_for_staging(state, name, self.on) for name in distinct(self.names)]
        return entrances(state, *named) if self.on else exits(self.cast, state, named)


def _locate_for_staging(state: AnyCast, name: str, entering: bool) -> Any:
    """Return the named character. Of two namesakes, the one not in the scene is to enter."""
    character = locate(state, name)
    means_hidden = entering and not character.off_stage and match(name, state.hidden)
    return locate(state, name, hidden=True) if means_hidden else character


def exits(cast: Any, state: AnyCast, leaving: Sequence[Character[Any]]) -> list[Event[Any]]:
    """Return the events that send these characters off, and close what they have open."""
    events: list[Event[Any]] = []
    here = [character for character in leaving if not (character.hidden or character.off_stage)]
    for character in here:
        for event in cast.lapses(state, character, retiring=True):
            state = event.apply(state)
            events.append(event)
    return [*events, *staging_events([character.name for character in here], on=False)]


class Portray(OnCard, tag="portrait", kw_only=True):
    """Give a character a portrait, which is seen wherever the character is, or take it away."""

    label = "Save the portrait"
    picture: Annotated[Phrase, about("Portrait", kind="picture")] = ""

    @classmethod
    def form(cls, state: Any, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return (cls.field("picture"),)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        character = self.character(state, seat)
        if self.picture == character.portrait_id:
            return []
        return [Portrayed(character.name, self.picture, character.hidden)]


class CastCasting(Casting):
    def __init__(self, cast: Any) -> None:
        self._cast = cast

    def on_stage(self, state: AnyCast, seat: Seat | None = None) -> list[str]:
        here = (
            character.name
            for character in state.characters.values()
            if not (
                character.off_stage
                or self._cast.has_fallen(character)
                or (seat and character.seat != seat.id)
            )
        )
        return [*islice(here, _MOST_NAMED)]

    def voice(self, state: AnyCast, seat: Seat, name: str) -> str:
        return str(OWN.unless(is_hidden).named(state, seat, name).name)

    def public_name(self, state: AnyCast, name: str) -> str:
        return match(name, state.characters) or ""

    def players(self, state: AnyCast) -> dict[str, SeatId]:
        return {
            name: character.seat
            for name, character in state.characters.items()
            if not character.npc
        }

    def portrait(self, state: AnyCast, name: str) -> str:
        character = state.characters.get(name)
        return str(character.portrait_id) if character else ""

    def colour(self, state: AnyCast, name: str) -> int:
        return colour_for(character.id) if (character := state.characters.get(name)) else 0

    def everyone(self, state: AnyCast) -> list[str]:
        return [*state.characters]

    def named_while_hidden(self, state: AnyCast, events: Events) -> Iterator[tuple[str, AnyCast]]:
        if state.hidden:
            public = json.encode([event for event in events if event.audience is None])
            entering = {event.name for event in events if isinstance(event, HiddenRemoved)}
            for name in state.hidden.keys() - entering - state.characters.keys():
                if json.encode(name) in public:
                    yield name, HiddenRemoved(name).apply(state)

    def npc_fields(self, state: AnyCast, name: str, label: str) -> tuple[Field, ...]:
        hint = "If you choose any, all other NPCs leave as the scene starts."
        npcs = _npcs(state)
        return (characters_field(name, label, npcs, hint=hint),) if npcs else ()

    def npcs(self, state: AnyCast, names: Sequence[str]) -> tuple[str, ...]:
        return distinct(locate(state, name).name for name in names)

    def set_stage(self, state: AnyCast, names: Sequence[str]) -> Events:
        known = [*state.characters, *state.hidden]
        coming = [locate(state, name) for name in names if match(name, known)]
        leaving = [
            npc.name for npc in _npcs(state) if not (npc.hidden or npc.off_stage or npc in coming)
        ]
        return [*staging_events(leaving, on=False), *entrances(state, *coming)] if names else []


def _npcs(state: AnyCast) -> list[Any]:
    return [
        *(character for character in state.characters.values() if character.npc),
        *hidden_characters(state),
    ]
