"""The cast kit, as each rulebook describes it."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import lru_cache
from itertools import chain, islice
from random import Random
from typing import Any, Literal, Self

from stakes.rulebook import writing
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.playing import changes, driving
from stakes.rulebook.playing.events import Changed
from stakes.rulebook.playing.state import Person, State
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Kind, Part, Rating, Things, Words
from stakes.rulebook.running.world import Holder
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rulebook.sheets import cards, gms_own, renaming, sheet_forms
from stakes.rulebook.sheets.adjusting import adjust_shortcut
from stakes.rulebook.sheets.taps import taps_of
from stakes.rules import (
    Card,
    Event,
    Events,
    Field,
    Phrase,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Section,
    replace,
)
from stakes.rules.cast import SECRET_NOTES, Cast, CastMove, Edit, Hidden, Reassigned


class RulebookCast(Cast[State, Sheet]):
    sheet = Sheet
    book: Book

    @lru_cache(maxsize=256)  # noqa: B019 - a cast lasts as long as its game
    def under(self, rules: Rules) -> Self:
        cast, book = copy(self), rules.book
        cast.book, cast.ready_made, cast.npcs = book, book.characters, book.foes
        cast.lurking = book.hidden_foes
        cast.opening = (book.heading.title, book.heading.opening) if book.heading.opening else None
        return cast

    @property
    def columns(self) -> Mapping[str, str]:
        keys = (
            part.key
            for kind in (self.book.main, *self.book.kinds.values())
            for part in writing.written_parts(kind)
        )
        return {
            name: name
            for name in ("name", *["kind"] * bool(self.book.kinds), *keys, "notes", "secret_notes")
        }

    def read(self, fields: Mapping[str, Any]) -> Sheet:
        return writing.sheet_from(self.book, fields)

    def edit_values(self, sheet: Sheet) -> dict[str, Any]:
        return {"sheet": sheet_forms.form_values(self.book, sheet)}

    def blurb(self, sheet: Sheet) -> str:
        holder = writing.alone(self.book, sheet.in_public(), self.book.usual_rules)
        parts = [part for part in holder.parts.values() if part.seen_by == "everyone"]
        rated = [
            (part.read(holder), f"{part.label} {part.spelt(holder)}")
            for part in parts
            if isinstance(part, Rating)
        ]
        for things in (part for part in parts if isinstance(part, Things)):
            rated += [
                (
                    holder.read(slot),
                    f"{slot.partition('/')[2]} {things.scale.spelt(holder.read(slot))}".strip(),
                )
                for slot in things.slots(holder)
            ]
        picks = [part.spelt(holder) for part in parts if isinstance(part, Words) and part.options][
            :2
        ]
        best = [words for _, words in sorted(rated, key=lambda pair: -pair[0])[:3]]
        return " ".join([sheet.notes[:200], " · ".join(filter(None, (*picks, *best)))]).strip()

    def form(self, state: State, seat: Seat, npc: bool) -> tuple[Field, ...]:
        is_new = self.plays(state, seat) and not npc
        return _form(state.rules, state.book.main, is_new, seat.is_gm)

    def plays(self, state: State, seat: Seat) -> bool:
        return not (seat.is_gm and state.has_a_gm)

    def must_choose(self, state: State, seat: Seat) -> bool:
        own = (person for person in state.characters.values() if person.seat == seat.id)
        return self.plays(state, seat) and all(person.npc or person.out for person in own)

    def is_npc(self, state: State, seat: Seat, sheet: Sheet) -> bool:
        return not self.plays(state, seat) or (seat.is_gm and bool(sheet.kind))

    def as_kept(self, state: State, sheet: Sheet, npc: bool) -> Sheet:
        return writing.settled(state.book, sheet)

    def problems(self, sheet: Sheet, rules: Rules, player: bool) -> Iterator[str]:
        if player:
            yield from writing.creation_problems(
                rules.book, writing.settled(rules.book, sheet), rules.numbers
            )

    def busy(self, state: State, seat: Seat, character: Person) -> Refusal | None:
        if state.attempts_involving(character):
            return Refusal("move_open", f"Settle the move that {character.name} is in first.")
        return None

    def lapses(self, state: State, character: Person, retiring: bool) -> Events:
        events: list[Event[Any]] = []
        for attempt in state.attempts_involving(character):
            why = f"It lapses, since {character.name} has left their seat."
            events += driving.called_off(driving.applied(state, events), attempt, why)
        return events

    def after_editing(self, state: State, character: Person, sheet: Sheet) -> Iterable[Event[Any]]:
        """Forget what play had changed for good: the form showed it, so the sheet now has it."""
        holder = state.world().holders[character.id]
        for part in writing.written_parts(holder.kind):
            is_the_gms = part.seen_by == "gm" and holder.is_a_players
            if not (is_the_gms or cards.wears_off(holder, part)):
                for slot in [
                    slot
                    for slot in holder.now
                    if slot.partition("/")[0] == part.key and "\n" not in slot
                ]:
                    yield Changed(
                        heard_by=changes.audience_of(state, holder, slot),
                        holder=holder.id,
                        slots={slot: None},
                    )

    def secrets_passed(self, state: State, character: Person, whole: Sheet) -> Events:
        if character.npc:
            return super().secrets_passed(state, character, whole)
        holder = state.world().holders[character.id]
        passed = super().secrets_passed(state, character, gms_own.without(holder, whole))
        return [*passed, *gms_own.kept(holder, whole, is_an_edit=False)]

    def react(self, state: State, event: Event[Any]) -> Events:
        events = [*super().react(state, event)]
        if isinstance(event, Reassigned):  # its new seat must learn its secrets
            holder = state.world().holders[
                state.characters[event.sheet.name if event.sheet else event.name].id
            ]
            for slot, value in holder.now.items():
                if audience := changes.audience_of(state, holder, slot):
                    events.append(Changed(heard_by=audience, holder=holder.id, slots={slot: value}))
        return events

    def has_fallen(self, character: Person) -> bool:
        return character.out

    def sections(self, state: State, character: Person) -> Iterator[Section]:
        if character.sheet.notes:
            yield Section("", (("", character.sheet.notes),), "prose")

    def cards(self, state: State, seat: Seat) -> Iterator[Card]:
        """What the table holds comes straight after a player's own sheet."""
        people = super().cards(state, seat)
        first = [*islice(people, 1)]
        leading = [card for card in first if card.mine and card.subtitle == seat.name]
        yield from leading
        for card in self._shared_cards(state, seat):
            yield replace(card, group=leading[0].group if leading else "")
        yield from chain(first[len(leading) :], people)

    def _shared_cards(self, state: State, seat: Seat) -> Iterator[Card]:
        world = cards.world_to_read(state)
        own = (person for person in state.characters.values() if person.seat == seat.id)
        makers = [world.holders[person.id] for person in own if not person.npc][:1]
        makers += [world.table, *[world.gm] * (seat.is_gm or not state.has_a_gm)]
        for holder in (world.table, world.gm):
            if parts := cards.parts_seen(state, holder, seat):
                adjusting = adjust_shortcut(state, holder, seat)
                card = Card(holder.name, shortcuts=adjusting, mine=True)
                card = _with_values(card, holder, parts, taps_of(*makers))
                if card.sections or seat.is_gm:  # who may have to fill an empty list by hand
                    yield card

    def card(self, state: State, seat: Seat, character: Person, usual: Card) -> Card:
        holder = holder_of(state, character)
        parts = (
            cards.parts_seen(state, holder, seat)
            if not character.hidden
            else [*holder.parts.values()]
        )
        sheet = cards.as_written(holder) if usual.sheet else None
        if sheet and not (seat.is_gm or character.seat == seat.id):
            sheet = sheet.in_public()
        editing = self.under(state.rules).edit_values(sheet) if sheet else {}
        shortcuts = [
            replace(one, values=one.values | editing) if one.move == "edit" else one
            for one in usual.shortcuts
        ]
        adjusting = () if character.hidden else adjust_shortcut(state, holder, seat)
        card = replace(usual, sheet=sheet, shortcuts=(*adjusting, *shortcuts))
        card = replace(
            card, gauges=tuple(cards.worked_out(holder, cards.at_a_glance(holder, parts)))
        )
        return _with_values(card, holder, parts, taps_of(holder) if usual.mine else {})


CAST = RulebookCast()


def holder_of(state: State, person: Person) -> Holder:
    world = cards.world_to_read(state)
    if person.hidden:
        return writing.alone(state.book, person.whole_sheet, world.rules)
    return world.holders[person.id]


def _with_values(card: Card, holder: Holder, parts: list[Part], taps: cards.Taps) -> Card:
    sections = cards.worked_out(holder, cards.sections(holder, parts, taps))
    return replace(card, sections=(*sections, *card.sections))


@lru_cache(maxsize=256)
def _form(rules: Rules, kind: Kind, is_new: bool, is_gm: bool) -> tuple[Field, ...]:
    return sheet_forms.form_of(rules.book, kind, rules.numbers, is_new, is_gm)


def _sheet_field(state: State, seat: Seat, kind: Kind, is_new: bool = False) -> Field:
    fields = _form(state.rules, kind, is_new, seat.is_gm)
    secret_notes = replace(SECRET_NOTES, step=fields[-1].step)
    return Field("sheet", "", "group", fields=(*fields, secret_notes))


class MakeSheet(CastMove, tag="character"):
    """Make a character. The GM's is an NPC, which may be of another `kind`."""

    cast = CAST
    sheet: Sheet
    hidden: Hidden = False
    kind: Phrase = ""
    npc: bool | None = None
    """At a table with no GM, whether its host makes a foe."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        book, plays = state.book, CAST.plays(state, seat)
        if plays:
            at_start = CAST.must_choose(state, seat)
            yield cls.placed(
                "Make a character",
                at_start,
                replace(seat, role="player"),
                _sheet_field(state, seat, book.main, True),
                previewed=True,
            )
        if seat.is_gm and not book.kinds:
            at_start = not plays and not CAST.has_begun(state)
            yield cls.placed(
                "Make an NPC",
                at_start,
                seat,
                _sheet_field(state, seat, book.main),
                cls.field("hidden"),
            ).giving(npc=True)
        for kind in book.kinds.values() if seat.is_gm else ():
            yield cls.placed(
                f"Make an NPC: {kind.label}",
                False,
                seat,
                _sheet_field(state, seat, kind),
                cls.field("hidden"),
            ).giving(kind=kind.label)

    def events(self, state: State, seat: Seat) -> Events:
        sheet = replace(self.sheet, kind=self.kind or self.sheet.kind)
        return self.enter(
            state,
            seat,
            [sheet],
            [sheet.name] if self.hidden else (),
            self.npc if seat.is_gm and self.npc else None,
        )

    def preview(self, state: State, seat: Seat) -> Preview:
        return _budgets(state, self.sheet)

    @classmethod
    def example(cls, state: State, seat: Seat, random: Random) -> dict[str, Any]:
        cast = CAST.under(state.rules)
        return {"sheet": cast.example(random)} if cast.ready_made else {}


class EditSheet(Edit[Sheet], tag="edit", kw_only=True):
    """Replace a whole sheet. What the GM or an advance has raised, its player may keep."""

    cast = CAST
    renamed: Literal["same", "other"] | None = None
    """Whether a new name in a list is the same thing as one that has gone, with its values."""

    @classmethod
    def card_offers(cls, state: Any, seat: Seat) -> Iterator[Prompt]:
        """A prompt for each kind of sheet, with just those who have it."""
        people = {
            **state.hidden,
            **{name: person.sheet for name, person in state.characters.items()},
        }
        for prompt in super().card_offers(state, seat):
            for kind in (state.book.main, *state.book.kinds.values()):
                options = tuple(
                    option
                    for option in prompt.fields[0].options
                    if state.book.kind_of(people[option.value]) is kind
                )
                who = replace(prompt.fields[0], options=options)
                fields = who, _sheet_field(state, seat, kind), *renaming.fields_for(kind)
                yield replace(
                    prompt,
                    fields=fields,
                    label=f"{prompt.label} ({kind.label})" if kind.label else prompt.label,
                )

    @classmethod
    def form(cls, state: Any, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return ()

    def edited(self, state: State, seat: Seat, character: Person) -> Sheet:
        kind = state.book.kind_of(character.sheet)
        starts = writing.own_starts(kind, kind.slots_of(character.sheet))  # no form has these
        kept = replace(self.sheet, kind=character.sheet.kind, ratings=starts | self.sheet.ratings)
        sheet = writing.settled(state.book, kept)
        before = (
            character.sheet
            if character.hidden
            else cards.as_written(state.world().holders[character.id])
        )
        was, now = (
            {*CAST.problems(replace(one, name=sheet.name), state.rules, not seat.is_gm)}
            for one in (before, sheet)
        )
        if now - was:
            raise Refusal("sheet", " ".join(sorted(now - was)))
        return (
            sheet if character.npc else gms_own.without(state.world().holders[character.id], sheet)
        )

    def events(self, state: Any, seat: Seat) -> Events:
        events, character = [*super().events(state, seat)], self.character(state, seat)
        if not character.hidden:
            holder = state.world().holders[character.id]
            sheet = writing.settled(state.book, replace(self.sheet, kind=character.sheet.kind))
            for old, new in renaming.values_moved(holder, sheet, self.renamed):
                audience = changes.audience_of(state, holder, old)
                slots = {old: None, new: holder.now[old]}
                events.append(Changed(heard_by=audience, holder=holder.id, slots=slots))
            if seat.is_gm and not character.npc:
                events += gms_own.kept(holder, sheet, is_an_edit=True)
        return events


def _budgets(state: State, written: Sheet) -> Preview:
    """Return what is left to spend, once the picks have given what they give."""
    sheet = writing.settled(state.book, written)
    holder = writing.alone(state.book, sheet, state.rules.numbers)
    return Preview(
        tuple(
            f"{label}: {abs(left)} {'left' if left >= 0 else 'too many'}."
            for label, left in writing.points_left(holder)
            if left or not isinstance(holder.parts.get(key_of(label)), Things)
        )
    )
