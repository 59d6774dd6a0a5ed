"""Personae's identities, for the cast kit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from stakes.games.personae.cast import cards
from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.consequences.escalation import Left, remove_obstacles
from stakes.games.personae.consequences.wounds import restate_harm
from stakes.games.personae.growth import companions
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets import creation, files, ready_made
from stakes.games.personae.sheets.sheet import (
    Sheet,
    normalised,
    sheet_cache,
    why_useless,
    with_ratings,
)
from stakes.games.personae.sheets.traits import Skill
from stakes.games.personae.state import Identity, State, in_a_challenge
from stakes.rules import (
    Card,
    Event,
    Events,
    Field,
    HandedOver,
    Refusal,
    Seat,
    Section,
    form,
    replace,
)
from stakes.rules.cast import SECRET_NOTES, Cast, Reassigned


class PersonaeCast(Cast[State, Sheet]):
    sheet = Sheet
    lurking, npcs, opening = (ready_made.LURKING,), ready_made.FOES, ready_made.OPENING
    ready_made = ready_made.CHARACTERS
    omits, refusal_code = ("character",), "creation"
    columns, listing = files.COLUMNS, "skills"
    columns_in_words = (
        "name, the six attributes, toughness, gear, and skills like “Strike 3 STA; Channel 2 RES”"
    )

    def read(self, fields: Mapping[str, Any]) -> Sheet:
        return files.read_sheet(fields)

    def problems(self, sheet: Sheet, rules: Rules, player: bool) -> list[str]:
        sheet = normalised(sheet)
        limits = creation.problems(sheet, rules) if player else []
        return [*why_useless((*sheet.usable, *sheet.spheres)), *limits]

    def form(self, state: State, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return sheet_form(state.rules.base_rating, seat.is_gm)

    def before_entering(
        self, state: State, seat: Seat, sheets: Sequence[Sheet]
    ) -> Iterable[Event[Any]]:
        free = seat.is_gm or state.rules.creation == "free"
        return () if free else companions.pay_for_companions(state, seat, sheets)

    def as_kept(self, state: State, sheet: Sheet, npc: bool) -> Sheet:
        return with_ratings(sheet, state.rules)

    def busy(self, state: State, seat: Seat, character: Identity) -> Refusal | None:
        return in_a_challenge(state, seat, character)

    def lapses(self, state: State, character: Identity, retiring: bool) -> Events:
        closed = [
            Closed(challenge.id, "recast")
            for challenge in state.challenges_involving(character.name)
        ]
        leaves = retiring and state.encounter and character.name in state.encounter.order
        return [*closed, Left(character.name)] if leaves else closed

    def after_editing(
        self, state: State, character: Identity, sheet: Sheet
    ) -> Iterable[Event[Any]]:
        edited = state.including(character.with_sheet(sheet))
        return [*restate_harm(state, character, sheet), *remove_obstacles(edited, [character.name])]

    def must_choose(self, state: State, seat: Seat) -> bool:
        return not (seat.is_gm or _plays_anyone(state, seat))

    def has_begun(self, state: State) -> bool:
        return bool(state.is_under_way or state.hidden or state.challenges_made) or _plays_anyone(
            state, state.gm
        )

    @sheet_cache
    def edit_values(self, sheet: Sheet) -> dict[str, Any]:
        return super().edit_values(sheet)

    def blurb(self, sheet: Sheet) -> str:
        return sheet.notes

    def rank(self, state: State, seat: Seat, character: Identity) -> tuple[bool, ...]:
        chorus = state.is_chorus(character)
        return chorus or character.seat != seat.id, chorus

    def has_fallen(self, character: Identity) -> bool:
        return character.negated

    def sections(self, state: State, character: Identity) -> Iterator[Section]:
        return cards.sections(state, character)

    def card(self, state: State, seat: Seat, character: Identity, usual: Card) -> Card:
        return cards.card(state, character, replace(usual, mine=usual.mine and not seat.is_gm))

    def react(self, state: State, event: Event[Any]) -> Events:
        if type(event) is not HandedOver:
            return super().react(state, event)
        # Whatever a chorus plays is a foe, so the two change places.
        heirs = {event.was: event.gm, event.gm: event.was}
        passing = (
            (identity.name, heirs[identity.seat])
            for identity in state.identities.values()
            if identity.seat in heirs
        )
        return [Reassigned(name=name, seat=heir, npc=heir == event.gm) for name, heir in passing]


CAST = PersonaeCast()


def _plays_anyone(state: State, seat: Seat) -> bool:
    return any(
        identity.seat == seat.id and not identity.negated for identity in state.identities.values()
    )


@cache
def sheet_form(base_rating: int, chorus: bool) -> tuple[Field, ...]:
    name, toughness, attributes, skills, *rest = form(Sheet)
    *traits, priorities, vitality, notes, gear, obstacle, companion_of = rest
    hint = (
        f"Everyone has the twelve skills above at {base_rating} dice, and none of those can "
        "attack. Name one to raise it, or unlock your own."
    )
    skills = replace(skills, hint=hint, fields=form(Skill, {"rating": base_rating}))
    toughness, priorities = replace(toughness, extra=not chorus), replace(priorities, extra=chorus)
    last = gear, replace(SECRET_NOTES, extra=not chorus), vitality
    for_all = name, notes, toughness, attributes, priorities, skills, *traits, *last
    return (*for_all[:3], obstacle, *for_all[3:], companion_of) if chorus else for_all
