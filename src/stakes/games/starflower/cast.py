"""Making, editing, revealing and retiring characters."""

from typing import Any

from stakes.core.cast import HiddenRemoved, locate, require_revealable, require_room, require_unused
from stakes.core.data import Name, Phrase, replace
from stakes.core.game import Event, Events, Move
from stakes.core.names import fold, match
from stakes.core.refusal import Forbidden, Refusal, refuse_all
from stakes.core.seats import Seat
from stakes.core.words import count
from stakes.games.starflower.cast_events import (
    Edited,
    Entered,
    HiddenWritten,
    Reassigned,
    Retired,
)
from stakes.games.starflower.offer_events import Lapsed
from stakes.games.starflower.sheet import Qualities, Sheet
from stakes.games.starflower.sheet_files import SheetFiles
from stakes.games.starflower.state import Character, State


class MakeCharacter(Move[State], tag="character"):
    name: Name
    qualities: Qualities = ()

    def decide(self, state: State, seat: Seat) -> Events:
        return [new_character(state, seat, Sheet(self.name, self.qualities))]


class MakeNpc(Move[State], tag="npc"):
    gm_only = True
    name: Name
    profession: Phrase = ""
    distinction: Phrase = ""
    other: Phrase = ""
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        sheet = Sheet(self.name, (), self.profession, self.distinction, self.other)
        return [new_npc(state, seat, sheet, self.hidden)]


class Import(Move[State], tag="import"):
    """Bring in sheets, all or none. The GM's are NPCs, unless they have too many Qualities."""

    sheets: tuple[Sheet, ...]
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        if self.hidden and not seat.is_gm:
            raise Forbidden("Only the GM can keep a character hidden.")
        events: list[Event[Any]] = []
        for sheet in self.sheets:
            refuse_all("sheet", SheetFiles().problems(sheet, state.rules, player=not seat.is_gm))
            if seat.is_gm and (self.hidden or _fits_npc(state, sheet)):
                events.append(new_npc(state, seat, sheet, self.hidden))
            else:
                events.append(new_character(state, seat, sheet))
            state = events[-1].apply(state)
        return events


class Reveal(Move[State], tag="reveal"):
    gm_only = meant_to_reveal = True
    name: Name

    def decide(self, state: State, seat: Seat) -> Events:
        name, _ = locate(self.name, state.characters, state.hidden, secret=True)
        return _reveal(state, seat, name)


class Edit(Move[State], tag="edit"):
    """Change a sheet. What is left out stays. `hidden` picks the hidden one of two namesakes."""

    needs_fresh_screen = True
    name: Name
    rename: Name | None = None
    qualities: Qualities | None = None
    profession: Phrase | None = None
    distinction: Phrase | None = None
    other: Phrase | None = None
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        name, hidden = locate(self.name, state.characters, state.hidden, self.hidden)
        was = state.hidden[name] if hidden else _kept_by(state, seat, name).sheet
        parts = ("qualities", "profession", "distinction", "other")
        changes = {part: value for part in parts if (value := getattr(self, part)) is not None}
        sheet = replace(was, name=self.rename or name, **changes)
        if not hidden and not state.characters[name].npc:
            sheet = sheet.as_character()
        else:
            # Giving `qualities` to an NPC fills its three places afresh.
            sheet = Sheet(sheet.name, self.qualities) if self.qualities else sheet
            _require_few(state, sheet, allowed=len(was.all_qualities()))
            sheet = sheet.as_npc()
        if fold(sheet.name) != fold(name):
            require_unused(sheet.name, state.characters, state.hidden)
        if sheet == was:
            return []
        if hidden:
            return [HiddenWritten(sheet, replaces=name)]
        if state.involving(name):
            raise Refusal("offer_open", f"Settle {name}’s open offers before changing the sheet.")
        return [Edited(was, sheet, seat.id)]


class Reassign(Move[State], tag="reassign"):
    """The GM hands a character to another seat. Its open offers lapse."""

    gm_only = needs_fresh_screen = True
    name: Name
    seat: Name

    def decide(self, state: State, seat: Seat) -> Events:
        name, hidden = locate(self.name, state.characters, state.hidden)
        heir = state.seat_named(self.seat)
        if hidden:
            raise Refusal("hidden", f"Reveal {name} before handing them to someone.")
        if state.characters[name].seat == heir.id:
            raise Refusal("no_change", f"{heir.name} plays {name} already.")
        sheet = state.characters[name].sheet
        npc = heir.is_gm and _fits_npc(state, sheet)
        sheet = sheet.as_npc() if npc else sheet.as_character()
        return [*_lapse(state, name), Reassigned(sheet, heir.id, npc)]


class Retire(Move[State], tag="retire"):
    """Take a character out of the story. Only the GM can while it is in an open offer."""

    needs_fresh_screen = True

    name: Name
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        name, hidden = locate(self.name, state.characters, state.hidden, self.hidden)
        if hidden:
            return [HiddenRemoved(name, retired=True)]
        _kept_by(state, seat, name)
        if state.involving(name) and not seat.is_gm:
            raise Refusal("offer_open", f"Settle {name}’s open offers first.")
        return [*_lapse(state, name), Retired(name, seat.id)]


def new_character(state: State, seat: Seat, sheet: Sheet) -> Entered:
    require_room(sheet.name, state.characters, state.hidden)
    return Entered(sheet.as_character(), seat.id, npc=False)


def new_npc(state: State, gm: Seat, sheet: Sheet, hidden: bool) -> Event[Any]:
    require_room(sheet.name, state.characters, state.hidden)
    _require_few(state, sheet)
    return HiddenWritten(sheet.as_npc()) if hidden else Entered(sheet.as_npc(), gm.id, npc=True)


def own(state: State, seat: Seat, name: str, events: list[Event[Any]]) -> Character:
    """This seat's character. Using a hidden one reveals it, which is added to `events`."""
    character = state.characters.get(name)
    if character is None or character.seat != seat.id:
        name, hidden = locate(name, state.characters, state.hidden)
        if hidden or (state.characters[name].seat != seat.id and match(name, state.hidden)):
            removed, entered = _reveal(state, seat, match(name, state.hidden) or name)
            events += [removed, entered]
            return entered.character
        character = state.characters[name]
    if character.seat != seat.id:
        raise Forbidden(f"{name} is played by {state.seats[character.seat].name}, not by you.")
    return character


def rival(state: State, seat: Seat, name: str) -> Character:
    """A character of another seat."""
    character = state.characters.get(name)
    if character is None:
        name, hidden = locate(name, state.characters, state.hidden)
        character = None if hidden else state.characters[name]
    if character is None or character.seat == seat.id:
        raise Refusal("own_character", f"You play {name}, so you cannot stand against them.")
    return character


def _reveal(state: State, gm: Seat, name: str) -> tuple[HiddenRemoved, Entered]:
    require_revealable(name, state.characters)
    return HiddenRemoved(name), Entered(state.hidden[name], gm.id, npc=True)


def _kept_by(state: State, seat: Seat, name: str) -> Character:
    character = state.characters[name]
    if character.seat != seat.id and not seat.is_gm:
        raise Forbidden(f"Only {name}’s player and the GM can do that.")
    return character


def _fits_npc(state: State, sheet: Sheet) -> bool:
    return len(sheet.all_qualities()) <= state.rules.npc_qualities


def _require_few(state: State, sheet: Sheet, allowed: int = 0) -> None:
    most = max(state.rules.npc_qualities, allowed)
    if (has := len(sheet.all_qualities())) > most:
        limit = count(most, "Quality", "Qualities")
        detail = f"An NPC has at most {limit} at this table, and {sheet.name} has {has}."
        raise Refusal("too_many_qualities", detail)


def _lapse(state: State, name: str) -> list[Lapsed]:
    return [Lapsed(offer, "recast") for offer in state.involving(name)]
