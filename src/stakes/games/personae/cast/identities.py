"""Personae's identities, for the cast kit."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from stakes.games.personae.cast import cards, creation, ready_made, sheet_files
from stakes.games.personae.cast.sheet import Sheet, Skill, by_sheet, faults, rated, tidied
from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.encounters.order import Left
from stakes.games.personae.harm.wounds import restated
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Identity, State, in_a_challenge
from stakes.rules import (
    Card,
    Event,
    Events,
    Field,
    Forbidden,
    HandedOver,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Section,
    form,
    replace,
)
from stakes.rules.cast import Cast, CastMove, Edit, Hidden, Reassigned


class Company(Cast[State, Sheet]):
    sheet = Sheet
    lurking, npcs, opening = (ready_made.LURKING,), ready_made.FOES, ready_made.OPENING
    ready_made = ready_made.CHARACTERS
    omits, refusal_code = ("character",), "creation"
    columns, listing = sheet_files.COLUMNS, "skills"
    columns_in_words = (
        "name, the six attributes, toughness, and skills like “Strike 3 STA; Channel 2 RES”"
    )

    def read(self, fields: Mapping[str, Any]) -> Sheet:
        return sheet_files.read_sheet(fields)

    def problems(self, sheet: Sheet, rules: Rules, player: bool) -> list[str]:
        return creation.problems(tidied(sheet), rules) if player else []

    def form(self, state: State, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return _builder(state.rules.base_rating, seat.is_gm)

    def as_kept(self, state: State, sheet: Sheet, npc: bool) -> Sheet:
        return rated(sheet, state.rules)

    def busy(self, state: State, seat: Seat, character: Identity) -> Refusal | None:
        return in_a_challenge(state, seat, character)

    def lapses(self, state: State, character: Identity, retiring: bool) -> Events:
        closed = [Closed(each.id, "recast") for each in state.involving(character.name)]
        leaves = retiring and state.encounter and character.name in state.encounter.order
        return [*closed, Left(character.name)] if leaves else closed

    def after_editing(
        self, state: State, character: Identity, sheet: Sheet
    ) -> Iterable[Event[Any]]:
        return restated(state, character, sheet)

    def must_choose(self, state: State, seat: Seat) -> bool:
        return not (seat.is_gm or _plays_anyone(state, seat))

    def has_begun(self, state: State) -> bool:
        return bool(state.hidden or state.challenges_made) or _plays_anyone(state, state.gm)

    @by_sheet
    def edit_values(self, sheet: Sheet) -> dict[str, Any]:
        return super().edit_values(sheet)

    def blurb(self, sheet: Sheet) -> str:
        return sheet.notes

    def rank(self, state: State, seat: Seat, character: Identity) -> tuple[bool, ...]:
        chorus = state.is_chorus(character)
        return character.negated, chorus or character.seat != seat.id, chorus

    def sections(self, state: State, character: Identity) -> Iterator[Section]:
        return cards.sections(state, character)

    def card(self, state: State, seat: Seat, character: Identity, usual: Card) -> Card:
        return cards.card(state, character, replace(usual, mine=usual.mine and not seat.is_gm))

    def react(self, state: State, event: Event[Any]) -> Events:
        if type(event) is not HandedOver:
            return ()
        # Whatever a chorus plays is a foe, so the two change places.
        heirs = {event.was: event.gm, event.gm: event.was}
        passing = (
            (it.name, heirs[it.seat]) for it in state.identities.values() if it.seat in heirs
        )
        return [Reassigned(name=name, seat=heir, npc=heir == event.gm) for name, heir in passing]


COMPANY = Company()


class MakeIdentity(CastMove, Sheet, tag="identity"):
    """Make an identity. A player's must keep to the creation rules."""

    cast = COMPANY
    hidden: Hidden = False

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        fields = COMPANY.form(state, seat, seat.is_gm)
        if seat.is_gm:
            fresh = not COMPANY.has_begun(state)
            note = "A foe, a friend or a locked door." if fresh else ""
            yield cls.placed(
                "Make an identity", fresh, seat, *fields, cls.field("hidden"), note=note
            )
        else:
            lacking = COMPANY.must_choose(state, seat)
            yield cls.placed("Make a character", lacking, seat, *fields, foreseen=True)

    def events(self, state: State, seat: Seat) -> Events:
        return self.enter(state, seat, [self], [self.name] if self.hidden else ())

    def foresee(self, state: State, seat: Seat) -> Preview:
        return _budgets(state, seat, self)


class EditSheet(Edit[Sheet], tag="edit"):
    """Replace a whole sheet. A player's rebuilding must keep to the creation rules."""

    cast = COMPANY

    def edited(self, state: State, seat: Seat, character: Identity) -> Sheet:
        sheet, was = rated(self.sheet, state.rules), character.sheet
        if not seat.is_gm and replace(sheet, name=was.name, notes=was.notes) != was:
            _require_rebuildable(state, character)
            COMPANY.require_sound(sheet, state.rules, player=True)
        return sheet

    def foresee(self, state: State, seat: Seat) -> Preview:
        identity = state.identities.get(self.name)
        return Preview() if identity and identity.advanced else _budgets(state, seat, self.sheet)


def _plays_anyone(state: State, seat: Seat) -> bool:
    return any(each.seat == seat.id and not each.negated for each in state.identities.values())


@cache
def _builder(base_rating: int, chorus: bool) -> tuple[Field, ...]:
    name, toughness, attributes, skills, *traits, priorities, vitality, notes = form(Sheet)
    hint = (
        f"Everyone has the twelve skills above at {base_rating} dice, and none of those can "
        "attack. Name one to raise it, or unlock your own."
    )
    skills = replace(skills, hint=hint, fields=form(Skill, {"rating": base_rating}))
    toughness, priorities = replace(toughness, extra=not chorus), replace(priorities, extra=chorus)
    return name, notes, toughness, attributes, priorities, skills, *traits, vitality


def _require_rebuildable(state: State, identity: Identity) -> None:
    engaged = state.encounter is not None and identity.name in state.encounter.order
    if (identity.advanced or engaged or identity.harm.hits) and state.rules.creation == "checked":
        why = "has spent development points" if identity.advanced else "is hurt or in an encounter"
        detail = f"{identity.name} {why}, so only the chorus can change more than name and notes."
        raise Forbidden(detail)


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
