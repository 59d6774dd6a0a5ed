"""Fitting every sheet to a changed rulebook, or to other house rules."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from stakes.kits.cast.details import secrets_event
from stakes.rulebook import writing
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.playing import changes
from stakes.rulebook.playing.events import Changed, Told
from stakes.rulebook.playing.state import Person, State
from stakes.rulebook.running.parts import Rating, Resource, Things
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import CREATED, FUEL, TABLE, UNROLLED, Holder, Value, World
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rulebook.sheets import cards, decks
from stakes.rulebook.sheets.lost_names import Became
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

_MOST_TOLD = 12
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
    refitting = Refitting(state, old, state.rules, became := Became(state.became, old.book))
    facts = (*lost_rules(old, state.rules, became), *refitting.told())
    told = (
        [Told(line=Line("The sheets change with the rules.", tone="business", facts=facts))]
        if facts
        else []
    )
    return [*refitting.events(), *told, Fitted()]


class Refitting:
    """Carries every holder's values from one set of rules to another."""

    def __init__(self, state: State, old: Rules, new: Rules, became: Became) -> None:
        self.state, self.became, self.book = state, became, new.book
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
        self.after.table.now |= dict(decks.carried(self.before.table, new.book, became))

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
            shown = self._shown(was, gm).items()
            old = {self.became.slot(was.kind, slot): words for slot, words in shown}
            new = self._shown(holder := self.after.holders[was.id], gm)
            unseen = {*holder.parts.values()} - {*cards.parts_seen(self.state, holder, gm)}
            old = {slot: old[slot] for slot in old if holder.kind.part_at(slot) not in unseen}
            differences = [
                *(
                    f"{label} {old[slot][1]} → {now}"
                    for slot, (label, now) in new.items()
                    if slot in old and old[slot][1] != now
                ),
                *(f"gains {' '.join(new[slot]).strip()}" for slot in new if slot not in old),
                *(f"loses {' '.join(old[slot]).strip()}" for slot in old if slot not in new),
            ]
            if differences:
                alike.setdefault(f"{listed(differences)}.", []).append(was.name)
        for words, names in [*alike.items()][:_MOST_TOLD]:
            yield listed(names[:_MOST_TOLD]) + " and others" * (len(names) > _MOST_TOLD), words
        if len(alike) > _MOST_TOLD:
            yield "Others", "change in like ways."

    def _sheet(self, was: Holder) -> Sheet:
        kind = self.book.kinds.get(self.became.kind(was.kind), self.book.main)
        had = {
            self.became.slot(was.kind, key): self._renamed(was, key, value)
            for label, value in was.sheet.by_label.items()
            if (key := key_of(label))
        }
        starts = writing.own_starts(was.kind, was.written)
        written: dict[str, Any] = {self.became.slot(was.kind, key): starts[key] for key in starts}
        for part in writing.written_parts(kind):
            old = had.get(part.key)
            if isinstance(part, Rating):
                written[part.key] = part.scale.fitted(old if isinstance(old, int) else 0)
            elif isinstance(part, Things):
                held = old.items() if isinstance(old, dict) else ()
                written[part.key] = {name: part.scale.rating_for(rating) for name, rating in held}
            else:
                written[part.key] = old if isinstance(old, str) else ""
        sheet = was.sheet
        return writing.assembled(
            kind, written, name=sheet.name, notes=sheet.notes, secret_notes=sheet.secret_notes
        )

    def _renamed(self, was: Holder, key: str, value: Any) -> Any:
        """Return the value of a pick or a list, with its options as they are now called."""
        name = partial(self.became.name, was.kind, key)
        if isinstance(value, dict):
            return {name(thing): rating for thing, rating in value.items()}
        if isinstance(value, tuple):
            return tuple(map(name, value))
        return name(value) if isinstance(value, str) else value

    def _pinned(self, was: Holder, holder: Holder) -> Iterator[tuple[str, int]]:
        """Yield each untouched resource whose start has moved, which in play stays put."""
        fresh = World(self.book, self.after.rules).add(holder.id, holder.sheet, {}, holder.is_npc)
        for key, part in was.parts.items():
            new = holder.parts.get(self.became.slot(was.kind, key))
            if isinstance(part, Resource) and isinstance(new, Resource) and key not in was.now:
                with suppress(Refusal):
                    if (number := part.read(was)) != new.read(fresh):
                        yield key, number

    def _slots(self, was: Holder, holder: Holder) -> Iterator[tuple[str, Value]]:
        is_in_play = self.state.conflicts and was.id < _HIDDEN
        pinned: dict[str, Value] = dict(self._pinned(was, holder)) if is_in_play else {}
        for slot, value in (pinned | was.now).items():
            as_listed, value = _listed_number(was, slot), self._renamed(was, slot, value)
            old = was.kind.part_at(slot)
            new = holder.kind.part_at(slot := self.became.slot(was.kind, slot))
            if slot.startswith("!used ") or (slot[0] != "!" and type(old) is not type(new)):
                continue
            if value == as_listed and (now_listed := _listed_number(holder, slot)) is not None:
                value = now_listed  # play has not changed it, so it follows the rulebook
            if isinstance(new, Rating | Things) and isinstance(value, int) and "\n" not in slot:
                value = new.scale.rating_for(value)
            yield slot, value
        if 0 < holder.id < _HIDDEN and self.book.triggered.get("creation"):
            yield CREATED, 1
            had = {self.became.slot(was.kind, key) for key in was.parts}
            if unrolled := tuple(key for key in holder.kind.rolled if key not in had):
                yield UNROLLED, unrolled

    def _shown(self, holder: Holder, seat: Seat | None) -> dict[str, tuple[str, str]]:
        def shown() -> Iterator[tuple[str, tuple[str, str]]]:
            for part in cards.parts_seen(self.state, holder, seat):
                if isinstance(part, Things):
                    if part.scale.most:
                        yield part.key, (f"room in {part.label}", str(part.room(holder)))
                    for slot in part.slots(holder):
                        yield slot, (name_of(slot), changes.thing_in_words(part, holder, slot))
                elif words := cards.in_words(holder, part):
                    yield part.key, (part.label, words)
            for deck in holder.world.book.tables.values() if holder.id == TABLE else ():
                if deck.used(holder) and deck.seen_by == "everyone":
                    key = self.became.deck(deck.key) if holder is self.before.table else deck.key
                    yield f"!deck {key}", (f"left in {deck.label}", str(deck.left(holder)))

        return dict(cards.worked_out(holder, shown()))


def _listed_number(holder: Holder, slot: str) -> int | None:
    """Return what the rulebook's options give for a thing's rating or value, if anything."""
    (thing, _, key), things = slot.partition("\n"), holder.kind.part_at(slot)
    grant = (
        things.option_for(name_of(thing)) if isinstance(things, Things) and "/" in slot else None
    )
    return grant.numbers.get(key or "rating") if grant else None


def lost_rules(old: Rules, new: Rules, became: Became) -> Iterator[tuple[str, str]]:
    labels = {key_of(label): label for label in old.book.house_rules}
    for name, value in old.values if old.rulebook != new.rulebook else ():
        if (now := new.numbers.get(became.house_rule(name))) != value:
            yield (
                f"The house rule {labels[name]}",
                f"was {value}, and is {'gone' if now is None else f'now {now}'}.",
            )
