"""Starflower's characters and NPCs, for the cast kit."""

from collections.abc import Iterator, Mapping
from typing import Any

from stakes.games.starflower import ready_made
from stakes.games.starflower.closing import Lapsed
from stakes.games.starflower.house_rules import Rules
from stakes.games.starflower.sheet import MOST_QUALITIES, NPC_PLACES, Qualities, Sheet
from stakes.games.starflower.state import Character, State
from stakes.rules import (
    Card,
    Events,
    Field,
    Name,
    Phrase,
    Prompt,
    Refusal,
    Seat,
    Section,
    Shortcut,
    Text,
    count,
    form,
    replace,
)
from stakes.rules.cast import OWN, SECRET_NOTES, Cast, CastMove, Editing, Fault, Hidden, Unreadable

CLAIMANTS = "The claimants"
_NAME, _QUALITIES, *_PLACES, _SECRET_QUALITIES = form(Sheet)
_SECRETS = replace(_SECRET_QUALITIES, extra=True), replace(SECRET_NOTES, extra=True)
_EDITED = ("qualities", *NPC_PLACES, *Sheet.secret_parts)


class StarflowerCast(Cast[State, Sheet]):
    sheet = Sheet
    ready_made, npcs, opening = ready_made.CHARACTERS, ready_made.FOES, ready_made.OPENING
    omits = ("copy",)
    listing = "qualities"
    columns_in_words = (
        "name and qualities (separated by semicolons), or name, profession, distinction, other"
    )

    def read(self, fields: Mapping[str, Any]) -> Sheet:
        sheet = super().read(fields)
        if sheet.qualities and (sheet.profession or sheet.distinction or sheet.other):
            cause = "cannot stand beside a profession, distinction or other. Use one or the other."
            raise Unreadable([Fault(("qualities",), cause)])
        return sheet.as_character() if sheet.qualities else sheet

    def problems(self, sheet: Sheet, rules: Rules, player: bool) -> Iterator[str]:
        places = [
            quality for quality in (sheet.profession, sheet.distinction, sheet.other) if quality
        ]
        if places and player:
            yield f"{sheet.name} is written as an NPC, and only the GM makes those. List qualities."
        elif len(sheet.qualities) + len(sheet.secret_qualities) > MOST_QUALITIES:
            yield f"A character has at most {MOST_QUALITIES} Qualities, secret or not."
        elif places and len(places) + len(sheet.secret_qualities) > rules.npc_qualities:
            yield f"{sheet.name} has more Qualities than the {rules.npc_qualities} that an NPC may."

    def is_npc(self, state: State, seat: Seat, sheet: Sheet) -> bool:
        # Everyone sees which are NPCs, so secret Qualities do not count here.
        return seat.is_gm and len(sheet.all_qualities()) <= state.rules.npc_qualities

    def as_kept(self, state: State, sheet: Sheet, npc: bool) -> Sheet:
        return _as_npc(sheet, state.rules.npc_qualities) if npc else sheet.as_character()

    def starting_npcs(self, state: State) -> list[Sheet]:
        return [sheet.as_npc(state.rules.npc_qualities) for sheet in self.npcs]

    def busy(self, state: State, seat: Seat, character: Character) -> Refusal | None:
        if state.offers_involving(character.name):
            return Refusal("offer_open", f"Settle {character.name}’s open offers first.")
        return None

    def lapses(self, state: State, character: Character, retiring: bool) -> Events:
        return [Lapsed(offer, "recast") for offer in state.offers_involving(character.name)]

    def must_choose(self, state: State, seat: Seat) -> bool:
        return not (seat.is_gm or state.claimants(seat) or state.setup in ("realm", "claims"))

    def has_begun(self, state: State) -> bool:
        played = state.setup or state.actions_made or state.offers_made
        return bool(played) or super().has_begun(state)

    def blurb(self, sheet: Sheet) -> str:
        return " · ".join(sheet.qualities)

    def edit_values(self, sheet: Sheet) -> dict[str, Any]:
        return {"rename": sheet.name} | {part: getattr(sheet, part) for part in _EDITED}

    def sections(self, state: State, character: Character) -> list[Section]:
        remarks = {origin.quality: origin.source for origin in character.sheet.origins}
        remarks |= {} if character.hidden else state.unusable(character)
        known = ((quality, remarks.get(quality, "")) for quality in character.qualities)
        return [
            Section("", (*known, *((quality, "secret") for quality in character.secret_qualities)))
        ]

    def card(self, state: State, seat: Seat, character: Character, usual: Card) -> Card:
        compel = Shortcut("Compel", "compel", {"against": character.name})
        return usual if character.hidden else replace(usual, shortcuts=(compel, *usual.shortcuts))


CAST = StarflowerCast()


class MakeCharacter(CastMove, tag="character"):
    cast = CAST
    name: Name
    qualities: Qualities = ()
    secret_qualities: Qualities = ()
    secret_notes: Text = ""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        fields = _NAME, replace(_QUALITIES, value=["", "", ""]), *_SECRETS
        yield cls.placed("Make a character", CAST.must_choose(state, seat), seat, *fields)

    def events(self, state: State, seat: Seat) -> Events:
        sheet = Sheet(self.name, self.qualities, **_secrets_of(self))
        return self.enter(state, seat, [sheet], npc=False)


class MakeNpc(CastMove, tag="npc"):
    cast, gm_only = CAST, True
    name: Name
    profession: Phrase = ""
    distinction: Phrase = ""
    other: Phrase = ""
    hidden: Hidden = False
    secret_qualities: Qualities = ()
    secret_notes: Text = ""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        places = _PLACES[: state.rules.npc_qualities]
        fields = _NAME, *places, cls.field("hidden"), *_SECRETS
        prompt = cls.placed("Make an NPC", False, seat, *fields)
        if state.setup == "claims" and not OWN.all(state, seat):
            prompt = replace(prompt, place="start", about=CLAIMANTS, note="For you to act with.")
        yield prompt

    def events(self, state: State, seat: Seat) -> Events:
        places = self.profession, self.distinction, self.other
        sheet = Sheet(self.name, (), *places, **_secrets_of(self))
        return self.enter(state, seat, [sheet], [self.name] if self.hidden else (), npc=True)


class EditSheet(Editing, tag="edit", kw_only=True):
    """Change a sheet. What is left out stays."""

    cast = CAST
    rename: Name | None = None
    qualities: Qualities | None = None
    profession: Phrase | None = None
    distinction: Phrase | None = None
    other: Phrase | None = None
    secret_qualities: Qualities | None = None
    secret_notes: Text | None = None

    @classmethod
    def form(cls, state: State, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return replace(_NAME, name="rename"), *(_PLACES if npc else [_QUALITIES]), *_SECRETS

    def edited(self, state: State, seat: Seat, character: Character) -> Sheet:
        changes = {part: value for part in _EDITED if (value := getattr(self, part)) is not None}
        sheet = replace(character.sheet, name=self.rename or character.name, **changes)
        if not character.npc:
            return sheet.as_character()
        # Giving `qualities` to an NPC fills its three places afresh.
        sheet = replace(sheet, **dict.fromkeys(NPC_PLACES, "")) if self.qualities else sheet
        had = len(character.qualities) + len(character.secret_qualities)
        return _as_npc(sheet, max(state.rules.npc_qualities, had))


def _secrets_of(move: MakeCharacter | MakeNpc) -> dict[str, Any]:
    return {part: getattr(move, part) for part in Sheet.secret_parts}


def _as_npc(sheet: Sheet, most: int) -> Sheet:
    has = len(sheet.all_qualities()) + len(sheet.as_character().secret_qualities)
    if has > most:
        limit = count(most, "Quality", "Qualities")
        detail = f"An NPC has at most {limit} at this table, and {sheet.name} has {has}."
        raise Refusal("too_many_qualities", detail)
    return sheet.as_npc()
