"""Making a sheet and changing one, with what the form says of it meanwhile."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from stakes.games.personae.cast.identities import CAST, sheet_form
from stakes.games.personae.growth.companions import could_take_one, unfilled
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds import shelf
from stakes.games.personae.sheets import creation
from stakes.games.personae.sheets.sheet import TRAIT_LISTS, Sheet, faults, rated, tidied, useless
from stakes.games.personae.state import Identity, State, key_of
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
                "Make a character", lacking, seat, *_for_a_player(state.rules), previewed=True
            )

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for owner in () if seat.is_gm else could_take_one(state, seat):
            fields = (each for each in _for_a_player(state.rules) if each.name != "toughness")
            prompt = cls.ask(
                "Gain a companion", "menu", *fields, about=f"Develop {owner.name}", previewed=True
            )
            yield prompt.giving(companion_of=owner.name, toughness="minor")

    def events(self, state: State, seat: Seat) -> Events:
        return self.enter(state, seat, [self], [self.name] if self.hidden else ())

    def preview(self, state: State, seat: Seat) -> Preview:
        return _reviewed(state, self, checked=not seat.is_gm)


class EditSheet(Edit[Sheet], tag="edit"):
    """Replace a whole sheet. A player's rebuilding must keep to the creation rules."""

    cast = CAST

    @classmethod
    def card_offers(cls, state: CastState[Any, Any], seat: Seat) -> Iterator[Prompt]:
        return (replace(each, previewed=True) for each in super().card_offers(state, seat))

    def edited(self, state: State, seat: Seat, character: Identity) -> Sheet:
        sheet, was = rated(self._sheet(seat, character), state.rules), character.sheet
        had = {*was.usable, *was.spheres}
        if why := useless(each for each in (*sheet.usable, *sheet.spheres) if each not in had):
            raise Refusal(CAST.refusal_code, " ".join(why))
        if not seat.is_gm and _unworded(sheet) != _unworded(was):
            _require_rebuildable(state, character)
            _require_kept(state, character, sheet)
            CAST.require_sound(sheet, state.rules, player=True)
        return sheet

    def preview(self, state: State, seat: Seat) -> Preview:
        it: Any = self.character(state, seat)
        return _reviewed(state, self._sheet(seat, it), checked=not (seat.is_gm or it.advanced))

    def _sheet(self, seat: Seat, character: Identity) -> Sheet:
        """Only the chorus says whose companion someone is."""
        return (
            self.sheet
            if seat.is_gm
            else replace(self.sheet, companion_of=character.sheet.companion_of)
        )


@lru_cache(maxsize=64)
def _for_a_player(rules: Rules) -> tuple[Field, ...]:
    fields = sheet_form(rules.base_rating, chorus=False)
    if rules.creation == "free":
        return fields
    return tuple(replace(each, fields=tuple(map(creation.as_new, each.fields))) for each in fields)


def _unworded(sheet: Sheet) -> Sheet:
    """Without all that a player may change at any time."""
    lists = {
        part: tuple(replace(it, text="") for it in getattr(sheet, part)) for part in TRAIT_LISTS
    }
    return replace(sheet, name="", notes="", secret_notes="", gear=(), **lists)


def _require_rebuildable(state: State, identity: Identity) -> None:
    engaged = identity in state.in_encounter
    if (identity.advanced or engaged or identity.harm.hits) and state.rules.creation == "checked":
        why = "has spent development points" if identity.advanced else "is hurt or in an encounter"
        raise Forbidden(
            f"{identity.name} {why}, so only the chorus can change or rename its traits."
        )


def _require_kept(state: State, identity: Identity, sheet: Sheet) -> None:
    """What has been drawn on must stay, or rebuilding would give it back."""
    for key in sorted(identity.spent.keys() - set(map(key_of, sheet.usable))):
        raise Forbidden(f"{key.partition(' ')[2]} is used up, so it must stay until it comes back.")
    if state.rules.creation == "checked" and unfilled(state, identity.with_sheet(sheet)) < min(
        0, unfilled(state, identity)
    ):
        raise Forbidden(f"{identity.name} needs an enhancement for each companion.")


def _reviewed(state: State, sheet: Sheet, checked: bool) -> Preview:
    """What is left of each budget, what is wrong, and what each enhancement does for the odds."""
    sheet, rules = tidied(sheet), state.rules
    budgets = creation.review(sheet, rules) if checked and rules.creation == "checked" else []
    notes = dict.fromkeys(TRAIT_LISTS, "") | {each.part: each.summary for each in budgets}
    found = {each.part: list(each.problems) for each in budgets}
    for part in TRAIT_LISTS:
        found.setdefault(part, []).extend(useless(getattr(sheet, part)))
    for fault in faults(sheet):
        found.setdefault(str(fault.path[0]), []).append(f"This {fault.cause}")
    sheet = replace(
        sheet, skills=tuple(it for it in sheet.skills if it.name in sheet.ratings(rules))
    )
    for each in sheet.enhancements[:_MOST_WEIGHED]:
        if worth := shelf.worth(sheet, rules, each, each.name):
            notes["enhancements"] += f"\n{worth}"
    return Preview(
        notes={part: note.strip() for part, note in notes.items()},
        faults={part: tuple(found[part]) for part in found if found[part] and part in notes},
        options=shelf.shelves(replace(sheet, name="", notes=""), rules),
        warnings=warnings_among(notes.get("enhancements", "").splitlines()),
    )
