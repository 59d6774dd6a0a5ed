"""Making a sheet and changing one, with what the form says of it meanwhile."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from stakes.games.personae.cast.identities import CAST, sheet_form
from stakes.games.personae.growth.companions import free_companion_slots, possible_owners
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds import shelf
from stakes.games.personae.sheets import creation
from stakes.games.personae.sheets.sheet import (
    TRAIT_LISTS,
    Sheet,
    faults,
    normalised,
    why_useless,
    with_ratings,
)
from stakes.games.personae.state import Identity, State, trait_key
from stakes.games.personae.warnings import warnings_among
from stakes.rules import Events, Field, Forbidden, Preview, Prompt, Refusal, Seat, replace
from stakes.rules.cast import CastMove, CastState, Edit, Hidden

_MOST_WEIGHED = 12


class MakeIdentity(CastMove, Sheet, tag="identity"):
    """Make an identity. A player's must keep to the creation rules."""

    cast = CAST
    hidden: Hidden = False

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if seat.is_gm:
            fresh, fields = not CAST.has_begun(state), CAST.form(state, seat, True)
            note = "A foe, a friend or a locked door." if fresh else ""
            yield cls.placed(
                "Make an identity",
                fresh,
                seat,
                *fields,
                cls.field("hidden"),
                note=note,
                previewed=True,
            )
        else:
            lacking = CAST.must_choose(state, seat)
            yield cls.placed(
                "Make a character", lacking, seat, *_player_form(state.rules), previewed=True
            )

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for owner in () if seat.is_gm else possible_owners(state, seat):
            fields = (field for field in _player_form(state.rules) if field.name != "toughness")
            prompt = cls.ask(
                "Gain a companion", "menu", *fields, about=f"Develop {owner.name}", previewed=True
            )
            yield prompt.giving(companion_of=owner.name, toughness="minor")

    def events(self, state: State, seat: Seat) -> Events:
        return self.enter(state, seat, [self], [self.name] if self.hidden else ())

    def preview(self, state: State, seat: Seat) -> Preview:
        return _review(state, self, checked=not seat.is_gm)


class EditSheet(Edit[Sheet], tag="edit"):
    """Replace a whole sheet. A player's rebuilding must keep to the creation rules."""

    cast = CAST

    @classmethod
    def card_offers(cls, state: CastState[Any, Any], seat: Seat) -> Iterator[Prompt]:
        return (replace(prompt, previewed=True) for prompt in super().card_offers(state, seat))

    def edited(self, state: State, seat: Seat, character: Identity) -> Sheet:
        sheet, was = with_ratings(self._edited_sheet(seat, character), state.rules), character.sheet
        had = {*was.usable, *was.spheres}
        if why := why_useless(
            trait for trait in (*sheet.usable, *sheet.spheres) if trait not in had
        ):
            raise Refusal(CAST.refusal_code, " ".join(why))
        if not seat.is_gm and _without_wording(sheet) != _without_wording(was):
            _require_rebuildable(state, character)
            _require_no_refund(state, character, sheet)
            CAST.require_sound(sheet, state.rules, player=True)
        return sheet

    def preview(self, state: State, seat: Seat) -> Preview:
        identity: Any = self.character(state, seat)
        return _review(
            state, self._edited_sheet(seat, identity), checked=not (seat.is_gm or identity.advanced)
        )

    def _edited_sheet(self, seat: Seat, character: Identity) -> Sheet:
        """Return the sheet as edited. Only the chorus can change whose companion someone is."""
        return (
            self.sheet
            if seat.is_gm
            else replace(self.sheet, companion_of=character.sheet.companion_of)
        )


@lru_cache(maxsize=64)
def _player_form(rules: Rules) -> tuple[Field, ...]:
    fields = sheet_form(rules.base_rating, chorus=False)
    if rules.creation == "free":
        return fields
    return tuple(
        replace(field, fields=tuple(map(creation.for_a_new_trait, field.fields)))
        for field in fields
    )


def _without_wording(sheet: Sheet) -> Sheet:
    """Return the sheet without the wording and gear that a player may change at any time."""
    lists = {
        part: tuple(replace(trait, text="") for trait in getattr(sheet, part))
        for part in TRAIT_LISTS
    }
    return replace(sheet, name="", notes="", secret_notes="", gear=(), **lists)


def _require_rebuildable(state: State, identity: Identity) -> None:
    engaged = identity in state.in_encounter
    if (identity.advanced or engaged or identity.harm.hits) and state.rules.creation == "checked":
        why = "has spent development points" if identity.advanced else "is hurt or in an encounter"
        raise Forbidden(
            f"{identity.name} {why}, so only the chorus can change or rename its traits."
        )


def _require_no_refund(state: State, identity: Identity, sheet: Sheet) -> None:
    """Refuse to drop a used-up trait or a companion's enhancement, which would refund it."""
    for key in sorted(identity.spent.keys() - set(map(trait_key, sheet.usable))):
        raise Forbidden(f"{key.partition(' ')[2]} is used up, so it must stay until it comes back.")
    if state.rules.creation != "checked":
        return
    if free_companion_slots(state, identity.with_sheet(sheet)) < min(
        0, free_companion_slots(state, identity)
    ):
        raise Forbidden(f"{identity.name} needs an enhancement for each companion.")


def _review(state: State, sheet: Sheet, checked: bool) -> Preview:
    """Return what is left of each budget, what is wrong, and what each enhancement is worth."""
    sheet, rules = normalised(sheet), state.rules
    budgets = creation.review(sheet, rules) if checked and rules.creation == "checked" else []
    notes = dict.fromkeys(TRAIT_LISTS, "") | {budget.part: budget.summary for budget in budgets}
    problems = {budget.part: list(budget.problems) for budget in budgets}
    for part in TRAIT_LISTS:
        problems.setdefault(part, []).extend(why_useless(getattr(sheet, part)))
    for fault in faults(sheet):
        problems.setdefault(str(fault.path[0]), []).append(f"This {fault.cause}")
    sheet = replace(
        sheet, skills=tuple(skill for skill in sheet.skills if skill.name in sheet.ratings(rules))
    )
    for enhancement in sheet.enhancements[:_MOST_WEIGHED]:
        if worth := shelf.worth_in_words(sheet, rules, enhancement, enhancement.name):
            notes["enhancements"] += f"\n{worth}"
    return Preview(
        notes={part: note.strip() for part, note in notes.items()},
        faults={
            part: tuple(problems[part]) for part in problems if problems[part] and part in notes
        },
        options=shelf.trait_options(replace(sheet, name="", notes=""), rules),
        warnings=warnings_among(notes.get("enhancements", "").splitlines()),
    )
