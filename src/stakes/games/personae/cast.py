"""Making, editing, revealing and retiring identities."""

from functools import cache
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.cast import (
    HiddenRemoved,
    Narrated,
    copy_name,
    locate,
    require_room,
    require_unused,
)
from stakes.core.data import Name, replace
from stakes.core.game import Event, Events, Move
from stakes.core.names import find, fold, match
from stakes.core.prompts import Preview
from stakes.core.refusal import Forbidden, Refusal, refuse_all
from stakes.core.seats import Seat
from stakes.games.personae import creation, ready_made
from stakes.games.personae.aftermath import restated
from stakes.games.personae.cast_events import (
    Edited,
    HiddenWritten,
    Reassigned,
    Retired,
    SheetKept,
    SheetShown,
    entrance,
)
from stakes.games.personae.challenge_events import Closed
from stakes.games.personae.encounter_events import Left
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.naming import kept, require_idle, reveal, visible
from stakes.games.personae.sheet import Sheet, faults, rated, tidied
from stakes.games.personae.state import Identity, State

MOST_COPIES = 20


class MakeIdentity(Move[State], Sheet, tag="identity"):
    """Make an identity. A player's must keep to the creation rules."""

    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        return new_identity(state, seat, rated(self, state.rules), self.hidden)

    def foresee(self, state: State, seat: Seat) -> Preview:
        return _budgets(state, seat, self)


class Import(Move[State], tag="import"):
    """Bring in sheets, all or none."""

    sheets: tuple[Sheet, ...]
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        return new_identities(
            state, seat, [rated(each, state.rules) for each in self.sheets], self.hidden
        )


class Edit(Move[State], tag="edit"):
    """Replace a whole sheet. `hidden` picks the hidden one of two namesakes."""

    needs_fresh_screen = True

    name: Name
    sheet: Sheet
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        name, hidden = locate(self.name, state.identities, state.hidden, self.hidden)
        was = state.hidden[name] if hidden else kept(state, seat, name).sheet
        sheet = rated(self.sheet, state.rules)
        if fold(sheet.name) != fold(name):
            require_unused(sheet.name, state.identities, state.hidden)
        if sheet == was:
            return []
        if hidden:
            return [HiddenWritten(sheet, replaces=name)]
        identity = state.identities[name]
        require_idle(state, name)
        if not seat.is_gm and replace(sheet, name=name, notes=was.notes) != was:
            _require_rebuildable(state, identity, sheet)
        events: list[Event[Any]] = [Edited(name, sheet.name, seat.id, was, sheet)]
        if not identity.shown:
            events = [Edited(name, sheet.name, seat.id), SheetKept(sheet, was)]
        return [*events, *restated(state, replace(identity, name=sheet.name), sheet)]

    def foresee(self, state: State, seat: Seat) -> Preview:
        identity = state.identities.get(self.name)
        return Preview() if identity and identity.advanced else _budgets(state, seat, self.sheet)


class Copy(Move[State], tag="copy"):
    """The chorus makes unharmed copies of an identity, numbered. A hidden one's are hidden."""

    gm_only = True
    name: Name
    copies: Annotated[int, Meta(ge=1, le=MOST_COPIES)] = 1
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        name, hidden = locate(self.name, state.identities, state.hidden, self.hidden)
        sheet = state.hidden[name] if hidden else state.identities[name].sheet
        names: list[str] = []
        for _ in range(self.copies):
            names.append(copy_name(name, state.identities, state.hidden, names))
        return new_identities(state, seat, [replace(sheet, name=each) for each in names], hidden)


class Reveal(Move[State], tag="reveal"):
    """The chorus brings a hidden identity into the story. Its sheet stays secret."""

    gm_only = meant_to_reveal = True
    name: Name

    def decide(self, state: State, seat: Seat) -> Events:
        events: list[Event[Any]] = []
        reveal(state, locate(self.name, (), state.hidden, secret=True)[0], events)
        return events


class Show(Move[State], tag="show"):
    """The chorus shows everyone an identity's sheet."""

    gm_only = meant_to_reveal = True
    name: Name

    def decide(self, state: State, seat: Seat) -> Events:
        identity = visible(state, self.name)
        if identity.shown:
            raise Refusal("no_change", f"Everyone can see {identity.name}’s sheet already.")
        return [SheetShown(identity.sheet)]


class Reassign(Move[State], tag="reassign"):
    """The chorus hands an identity to another seat. Its open challenges lapse."""

    gm_only = needs_fresh_screen = True
    name: Name
    seat: Name

    def decide(self, state: State, seat: Seat) -> Events:
        identity, heir = visible(state, self.name), state.seat_named(self.seat)
        if identity.seat == heir.id:
            raise Refusal("no_change", f"{heir.name} plays {identity.name} already.")
        shown = [] if identity.shown else [SheetShown(identity.sheet)]
        return [Reassigned(identity.name, heir.id), *shown, *_lapse(state, identity.name)]


class Retire(Move[State], tag="retire"):
    """Take an identity out of the story. Only the chorus can while it is in a challenge."""

    needs_fresh_screen = True

    name: Name
    hidden: bool = False

    def decide(self, state: State, seat: Seat) -> Events:
        name, hidden = locate(self.name, state.identities, state.hidden, self.hidden)
        if hidden:
            return [HiddenRemoved(name, retired=True)]
        kept(state, seat, name)
        if not seat.is_gm:
            require_idle(state, name)
        left = [Left(name)] if state.encounter and name in state.encounter.order else []
        return [*_lapse(state, name), *left, Retired(name, seat.id)]


class Pick(Move[State], tag="pick"):
    """Take a ready-made character."""

    name: Name

    def decide(self, state: State, seat: Seat) -> Events:
        sheets = {sheet.name: sheet for sheet in ready_made.CHARACTERS}
        return new_identity(state, seat, sheets[find(self.name, sheets, "a ready-made character")])


class QuickStart(Move[State], tag="quick_start"):
    """The chorus brings in the ready-made foes and their opening situation."""

    gm_only = True

    def decide(self, state: State, seat: Seat) -> Events:
        if not (foes := absent_foes(state)):
            raise Refusal("started", "The ready-made foes are at the table already.")
        lurking = [foe for foe in foes if foe.name == ready_made.LURKING]
        seen = new_identities(state, seat, [foe for foe in foes if foe not in lurking], False)
        return [*seen, *new_identities(state, seat, lurking, True), Narrated(*ready_made.OPENING)]


def new_identity(state: State, seat: Seat, sheet: Sheet, hidden: bool = False) -> Events:
    if hidden and not seat.is_gm:
        raise Forbidden("Only the chorus can keep an identity hidden.")
    require_room(sheet.name, state.identities, state.hidden)
    if not seat.is_gm:
        refuse_all("creation", creation.problems(sheet, state.rules))
    return [HiddenWritten(sheet)] if hidden else entrance(sheet, seat)


def new_identities(state: State, seat: Seat, sheets: list[Sheet], hidden: bool) -> Events:
    events: list[Event[Any]] = []
    for sheet in sheets:
        for event in new_identity(state, seat, sheet, hidden):
            events.append(event)
            state = event.apply(state)
    return events


def unclaimed(state: State, seat: Seat) -> list[Sheet]:
    """The ready-made characters that this seat could pick."""
    allowed = _allowed(state.rules, seat.is_gm)
    return [each for each in allowed if not match(each.name, state.identities)]


@cache
def _allowed(rules: Rules, chorus: bool) -> list[Sheet]:
    return [each for each in ready_made.CHARACTERS if chorus or not creation.problems(each, rules)]


def absent_foes(state: State) -> list[Sheet]:
    names = [*state.identities, *state.hidden]
    return [foe for foe in ready_made.FOES if not match(foe.name, names)]


def _require_rebuildable(state: State, identity: Identity, sheet: Sheet) -> None:
    engaged = state.encounter is not None and identity.name in state.encounter.order
    if (identity.advanced or engaged or identity.harm.hits) and state.rules.creation == "checked":
        why = "has spent development points" if identity.advanced else "is hurt or in an encounter"
        detail = f"{identity.name} {why}, so only the chorus can change more than name and notes."
        raise Forbidden(detail)
    refuse_all("creation", creation.problems(sheet, state.rules))


def _budgets(state: State, seat: Seat, sheet: Sheet) -> Preview:
    if seat.is_gm or state.rules.creation == "free":
        return Preview()
    sheet = tidied(sheet)
    budgets = creation.review(sheet, state.rules)
    found = {each.part: each.problems for each in budgets}
    for fault in faults(sheet):
        part = str(fault.path[0])
        found[part] = (*found.get(part, ()), f"This {fault.cause}")
    notes = {each.part: each.summary for each in budgets}
    return Preview(notes=notes, faults={part: found[part] for part in notes if found[part]})


def _lapse(state: State, name: str) -> list[Closed]:
    return [Closed(challenge.id, "recast") for challenge in state.involving(name)]
