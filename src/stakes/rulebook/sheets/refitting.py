"""Fitting every sheet to a changed rulebook, or to other house rules."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from stakes.kits.cast.details import secrets_event
from stakes.rulebook import writing
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.playing import changes
from stakes.rulebook.playing.events import Changed, Told
from stakes.rulebook.playing.state import Person, State
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Rating, Resource, Things, Words, name_of
from stakes.rulebook.running.world import CREATED, FUEL, Holder, Value, World
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rulebook.sheets import cards
from stakes.rules import (
    EVERYONE,
    THE_GM,
    Event,
    Events,
    Line,
    Refusal,
    Seat,
    listed,
    replace,
)

_MOST_TOLD, _OPTION = 12, "the_option_"
_HIDDEN = 10**6
"""From this on are the ids that stand in for hidden NPCs, who have none."""


class Fitted(Event[State], tag="fitted/1"):
    """Every sheet suits the rules as they now are."""

    audience, survives_undo = EVERYONE, True

    def apply(self, state: State) -> State:
        return replace(state, fitted_to=state.rules, became={})


class Refitted(Event[State], tag="refitted/1"):
    audience = EVERYONE
    sheets: dict[str, Sheet]

    def apply(self, state: State) -> State:
        for name, sheet in self.sheets.items():
            state = state.including(state.characters[name].with_sheet(sheet))
        return state


class HiddenRefitted(Event[State], tag="hidden_refitted/1"):
    audience = THE_GM
    sheets: dict[str, Sheet]

    def apply(self, state: State) -> State:
        return replace(state, hidden=state.hidden | self.sheets)


def fitting(state: State) -> Events:
    """Return what fits the sheets to rules that have changed, and tells everyone what that did."""
    old = state.fitted_to
    if old is state.rules or old == state.rules:
        return ()
    if old is None:
        return [Fitted()]
    refitting = Refitting(state, old, state.rules, state.became)
    facts = (*lost_rules(old, state.rules, state.became), *refitting.told())
    told = (
        [Told(line=Line("The sheets change with the rules.", tone="business", facts=facts))]
        if facts
        else []
    )
    return [*refitting.events(), *told, Fitted()]


class Refitting:
    """Carries every holder's values from one set of rules to another."""

    def __init__(self, state: State, old: Rules, new: Rules, became: dict[str, str]) -> None:
        self.state, self.became, self.book = state, became, new.book
        self._options = options_of(new.book)
        self.before, self.after = replace(state, rules=old).world(), World(new.book, new.numbers)
        self.hidden = {
            name: self.before.add(_HIDDEN + place, sheet, {}, npc=True, here=False)
            for place, (name, sheet) in enumerate(state.hidden.items())
        }
        self.before.fuel = self.after.fuel = FUEL * len(self.before.holders)
        for was in self.before.holders.values():
            holder = self.after.holders.get(was.id) or self.after.add(
                was.id, self._sheet(was), {}, was.is_npc, was.is_here
            )
            holder.now = dict(self._slots(was, holder))
        # A value may have moved between the table and the GM.
        for was, holder in ((self.before.table, self.after.gm), (self.before.gm, self.after.table)):
            moved = {slot: value for slot, value in self._slots(was, holder) if slot[0] != "!"}
            holder.now = moved | holder.now

    def events(self) -> Iterator[Event[Any]]:
        people: list[Person] = [*self.state.characters.values()]
        sheets = {person.name: self.after.holders[person.id].sheet for person in people}
        if changed := {
            person.name: sheets[person.name].in_public()
            for person in people
            if sheets[person.name].in_public() != person.sheet
        }:
            yield Refitted(changed)
        yield from (
            secrets_event(sheets[person.name], person.seat, person.npc)
            for person in people
            if sheets[person.name].secrets != person.whole_sheet.secrets
        )
        if hidden := {
            name: self.after.holders[was.id].sheet
            for name, was in self.hidden.items()
            if self.after.holders[was.id].sheet != was.sheet
        }:
            yield HiddenRefitted(hidden)
        for was in (was for was in self.before.holders.values() if was.id < _HIDDEN):
            holder = self.after.holders[was.id]
            for slot in dict.fromkeys((*was.now, *holder.now)):
                audiences = [changes.audience_of(self.state, one, slot) for one in (was, holder)]
                if was.now.get(slot) != holder.now.get(slot) or audiences[0] != audiences[1]:
                    yield Changed(
                        heard_by=audiences[slot in holder.now],
                        holder=was.id,
                        slots={slot: holder.now.get(slot)},
                    )

    def told(self, gm: Seat | None = None) -> Iterator[tuple[str, str]]:
        """Yield whose sheets change and how, as everyone may know it, or else as the GM may."""
        alike: dict[str, list[str]] = {}
        for was in (was for was in self.before.holders.values() if gm or was.id < _HIDDEN):
            old = {self._slot(slot): shown for slot, shown in self._shown(was, gm).items()}
            new = self._shown(holder := self.after.holders[was.id], gm)
            unseen = {*holder.parts.values()} - {*cards.parts_seen(self.state, holder, gm)}
            old = {slot: old[slot] for slot in old if holder.kind.part_at(slot) not in unseen}
            differences = [
                *(f"loses {' '.join(old[slot]).strip()}" for slot in old if slot not in new),
                *(f"gains {' '.join(new[slot]).strip()}" for slot in new if slot not in old),
                *(
                    f"{label} {old[slot][1]} → {now}"
                    for slot, (label, now) in new.items()
                    if slot in old and old[slot][1] != now
                ),
            ]
            if differences:
                alike.setdefault(f"{listed(differences)}.", []).append(was.name)
        for words, names in [*alike.items()][:_MOST_TOLD]:
            yield listed(names[:_MOST_TOLD]) + " and others" * (len(names) > _MOST_TOLD), words
        if len(alike) > _MOST_TOLD:
            yield "Others", "change in like ways."

    def _slot(self, slot: str) -> str:
        (thing, new_line, value), named = slot.partition("\n"), self.became
        key, slash, name = thing.partition("/")
        return f"{named.get(key, key)}{slash}{self._name(name)}{new_line}{named.get(value, value)}"

    def _name(self, name: str) -> str:
        """Return what a thing or a pick is now called, if it was an option and is renamed."""
        original = re.sub(r"( \d+)+$", "", name)
        for was in (name, name if _OPTION + key_of(name) in self._options else original):
            if heir := self._options.get(self.became.get(_OPTION + key_of(was), "")):
                return heir + name.removeprefix(was)  # a copy keeps its number
        return name

    def _sheet(self, was: Holder) -> Sheet:
        kind = self.book.kinds.get(self._slot(key_of(was.kind.label)), self.book.main)
        had = {self._slot(key_of(label)): value for label, value in was.sheet.by_label.items()}
        written: dict[str, Any] = {}
        for part in writing.written_parts(kind):
            old = had.get(part.key)
            if isinstance(part, Rating):
                written[part.key] = part.scale.fitted(old if isinstance(old, int) else 0)
            elif isinstance(part, Things):
                written[part.key] = (
                    {
                        self._name(name): part.scale.rating_for(rating)
                        for name, rating in old.items()
                    }
                    if isinstance(old, dict)
                    else {}
                )
            else:
                written[part.key] = self._name(old) if isinstance(old, str) else ""
        sheet = was.sheet
        return writing.assembled(
            kind, written, name=sheet.name, notes=sheet.notes, secret_notes=sheet.secret_notes
        )

    def _pinned(self, was: Holder, holder: Holder) -> Iterator[tuple[str, int]]:
        """Yield each untouched resource whose start has moved, which in play stays put."""
        fresh = World(self.book, self.after.rules).add(holder.id, holder.sheet, {}, holder.is_npc)
        for key, part in was.parts.items():
            new = holder.parts.get(self._slot(key))
            if isinstance(part, Resource) and isinstance(new, Resource) and key not in was.now:
                with suppress(Refusal):
                    if (number := part.read(was)) != new.held(None, fresh.frame):
                        yield key, number

    def _slots(self, was: Holder, holder: Holder) -> Iterator[tuple[str, Value]]:
        is_in_play = self.state.conflicts and was.id < _HIDDEN
        pinned: dict[str, Value] = dict(self._pinned(was, holder)) if is_in_play else {}
        for slot, value in (pinned | was.now).items():
            as_listed = _listed_number(was, slot)
            old, new = was.kind.part_at(slot), holder.kind.part_at(slot := self._slot(slot))
            if slot[0] != "!" and type(old) is not type(new):
                continue
            if value == as_listed and (now_listed := _listed_number(holder, slot)) is not None:
                value = now_listed  # play has not changed it, so it follows the rulebook
            if isinstance(new, Rating | Things) and isinstance(value, int) and "\n" not in slot:
                value = new.scale.rating_for(value)
            elif new and not isinstance(value, int):
                value = (
                    self._name(value) if isinstance(value, str) else tuple(map(self._name, value))
                )
            yield slot, value
        if holder.id > 0 and self.book.triggered.get("creation"):
            yield CREATED, 1

    def _shown(self, holder: Holder, seat: Seat | None) -> dict[str, tuple[str, str]]:
        def shown() -> Iterator[tuple[str, tuple[str, str]]]:
            for part in cards.parts_seen(self.state, holder, seat):
                if isinstance(part, Things):
                    for slot in part.slots(holder):
                        yield slot, (name_of(slot), changes.thing_in_words(part, holder, slot))
                elif isinstance(part, Resource):
                    yield part.key, (part.label, cards.in_words(holder, part))
                elif words := part.spelt(holder):
                    yield part.key, (part.label, words)

        return dict(cards.worked_out(holder, shown()))


def _listed_number(holder: Holder, slot: str) -> int | None:
    """Return what the rulebook's options give for a thing's rating or value, if anything."""
    (thing, _, key), things = slot.partition("\n"), holder.kind.part_at(slot)
    grant = (
        things.options.get(name_of(thing)) if isinstance(things, Things) and "/" in slot else None
    )
    return grant.numbers.get(key or "rating") if grant else None


def options_of(book: Book) -> dict[str, str]:
    """Return the label of each option of a pick or a list, by a key that no part has."""
    parts = (part for kind in book.every_kind for part in kind.parts.values())
    options = (part.options for part in parts if isinstance(part, Things | Words))
    return {_OPTION + key_of(label): label for labels in options for label in labels}


def lost_rules(old: Rules, new: Rules, became: dict[str, str]) -> Iterator[tuple[str, str]]:
    labels = {key_of(label): label for label in old.book.house_rules}
    for name, value in old.values if old.rulebook != new.rulebook else ():
        if (now := new.numbers.get(became.get(name, name))) != value:
            yield (
                f"The house rule {labels[name]}",
                f"was {value}, and is {'gone' if now is None else f'now {now}'}.",
            )
