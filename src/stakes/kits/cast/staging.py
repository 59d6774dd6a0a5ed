"""Who is in the scene, and what they look like."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Any

from stakes.core.casting import Casting
from stakes.core.data import Name, Phrase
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
    hidden_ones,
    is_hidden,
    locate,
)
from stakes.kits.cast.details import Portrayed, staged
from stakes.kits.cast.entering import CastMove, entrances

_MOST_NAMED = 30


class Stage(CastMove, tag="stage"):
    """The GM brings characters into the scene, revealing any that are hidden, or takes them out."""

    gm_only = meant_to_reveal = True
    names: tuple[Name, ...]
    on: bool = True

    @classmethod
    def menu_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        everyone = [*state.characters.values(), *hidden_ones(state)]
        waiting = [each for each in everyone if each.hidden or each.off_stage]
        if len(waiting) > 1:
            who = characters_field("names", "Who comes in?", waiting)
            note = "Everyone will see that they are here."
            yield cls.ask("Bring in several", "menu", who, section="cast", note=note)
        if len(here := [each for each in everyone if not (each.hidden or each.off_stage)]) > 1:
            who = characters_field("names", "Who leaves the scene?", here)
            yield cls.ask("Send off several", "menu", who, section="cast").giving(on=False)

    @classmethod
    def card_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        for label, on in (("Bring on", True), ("Send off", False)):
            if among := [name for name, it in state.characters.items() if it.off_stage == on]:
                yield cls.ask(label, "card", choices("names", "Who?", among)).giving(on=on)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        if not self.names:
            raise Refusal("nobody", f"Choose who {'comes in' if self.on else 'leaves'}.")
        named = [_meant(state, name, self.on) for name in distinct(self.names)]
        return entrances(state, *named) if self.on else exits(self.cast, state, named)


def _meant(state: AnyCast, name: str, entering: bool) -> Any:
    """Of two namesakes, the one that is not in the scene is the one to enter."""
    found = locate(state, name)
    unmoved = entering and not found.off_stage and match(name, state.hidden)
    return locate(state, name, hidden=True) if unmoved else found


def exits(cast: Any, state: AnyCast, leaving: Sequence[Character[Any]]) -> list[Event[Any]]:
    """What they have open lapses."""
    events, here = list[Event[Any]](), [it for it in leaving if not (it.hidden or it.off_stage)]
    for each in here:
        for event in cast.lapses(state, each, retiring=True):
            state = event.apply(state)
            events.append(event)
    return [*events, *staged([each.name for each in here], on=False)]


class Portray(OnCard, tag="portrait", kw_only=True):
    """Give a character a portrait, which is seen wherever the character is, or take it away."""

    label = "Save the portrait"
    picture: Annotated[Phrase, about("Portrait", kind="picture")] = ""

    @classmethod
    def form(cls, state: Any, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return (cls.field("picture"),)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        it = self.character(state, seat)
        return (
            [Portrayed(it.name, self.picture, it.hidden)] if self.picture != it.portrait_id else []
        )


class CastCasting(Casting):
    def __init__(self, cast: Any) -> None:
        self._cast = cast

    def on_stage(self, state: AnyCast, seat: Seat | None = None) -> list[str]:
        here = (
            it.name
            for it in state.characters.values()
            if not (it.off_stage or self._cast.has_fallen(it) or (seat and it.seat != seat.id))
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
        return str(it.portrait_id) if (it := state.characters.get(name)) else ""

    def npc_fields(self, state: AnyCast, name: str, label: str) -> tuple[Field, ...]:
        hint = "If you choose any, all other NPCs leave as the scene starts."
        return (characters_field(name, label, npcs, hint=hint),) if (npcs := _npcs(state)) else ()

    def npcs(self, state: AnyCast, names: Sequence[str]) -> tuple[str, ...]:
        return distinct(locate(state, name).name for name in names)

    def set_stage(self, state: AnyCast, names: Sequence[str]) -> Events:
        known = [*state.characters, *state.hidden]
        coming = [locate(state, name) for name in names if match(name, known)]
        leaving = [
            it.name for it in _npcs(state) if not (it.hidden or it.off_stage or it in coming)
        ]
        return [*staged(leaving, on=False), *entrances(state, *coming)] if names else []


def _npcs(state: AnyCast) -> list[Any]:
    return [*(each for each in state.characters.values() if each.npc), *hidden_ones(state)]
