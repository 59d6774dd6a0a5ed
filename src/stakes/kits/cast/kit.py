"""A game's description of its cast. Every part but `sheet` has a default."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from random import Random
from types import new_class
from typing import Any, TypeVar

from msgspec.structs import asdict

from stakes.core.data import Data, replace, tag_of
from stakes.core.display import Card, Section, Shortcut
from stakes.core.events import Event, Events
from stakes.core.forms.fields import form
from stakes.core.forms.prompts import Field
from stakes.core.forms.validation import read
from stakes.core.game import Kit, tagged
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.core.sheets import SheetFormat, pieces
from stakes.core.table_events import HandedOver
from stakes.core.text.names import fold
from stakes.core.text.words import listed
from stakes.kits.cast import card_moves, details, entering, staging
from stakes.kits.cast.card_moves import Reassigned
from stakes.kits.cast.characters import SECRET_NOTES, AnyCast, T, hidden_characters

S = TypeVar("S", bound=AnyCast)
_BUTTONS = {
    "reveal": "Reveal",
    "edit": "Edit",
    "copy": "Copy",
    "retire": "Retire",
    "show": "Show sheet",
    "reassign": "Hand over",
}
_GROUPS = ("The players", "On stage", "Off stage", "Hidden", "The fallen")
_FOR_SECRET_SHEETS = ("show", "sheet_shown/1", "sheet_kept/1")


class Cast(Kit[S], SheetFormat[T]):
    """The kit that gives a game characters. Subclass it, and list one in `Game.kits`."""

    sheet: type[T]
    ready_made: Sequence[T] = ()
    """The characters that players can pick. Bots and the suite take them as examples too."""
    npcs: Sequence[T] = ()
    """The NPCs that the quick start brings in."""
    lurking: Collection[str] = ()
    """The names of the NPCs that the quick start leaves hidden."""
    opening: tuple[str, str] | None = None
    """The title and the situation that the quick start opens with."""
    omits: Collection[str] = ()
    """The tags of the kit's moves that this game goes without."""
    refusal_code = "sheet"

    def __init__(self) -> None:
        self.sheets = self
        self.casting = staging.CastCasting(self)
        omitted = {*self.omits, *(() if self.sheet.secret else _FOR_SECRET_SHEETS)}
        generic = tagged(Data, (entering, card_moves, staging, details)).items()
        self._parts = {tag: self._bind(part) for tag, part in generic if tag not in omitted}
        self.parts = list(self._parts.values())
        self._buttons = [(tag, label) for tag, label in _BUTTONS.items() if tag not in omitted]

    def move(self, tag: str, /, **fields: Any) -> Move[Any]:
        """One of the kit's moves, for a bot or a lesson to make."""
        move: Move[Any] = self._parts[tag](**fields)
        return move

    def form(self, state: S, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return form(self.sheet)

    def whole_form(self, state: S, seat: Seat, npc: bool) -> tuple[Field, ...]:
        fields = self.form(state, seat, npc)
        asked = any(field.name == SECRET_NOTES.name for field in fields)
        return fields if asked else (*fields, replace(SECRET_NOTES, extra=not seat.is_gm))

    def edit_values(self, sheet: T) -> dict[str, Any]:
        """What the form of the `edit` move opens with."""
        return {"sheet": _as_plain_data(sheet)}

    def blurb(self, sheet: T) -> str:
        """A line about a ready-made character, for choosing one."""
        return " · ".join(f"{label} {words}" for label, words in sheet.rows())

    def plays(self, state: S, seat: Seat) -> bool:
        """Return whether a seat makes and plays a character as the players do."""
        return not seat.is_gm

    def is_npc(self, state: S, seat: Seat, sheet: T) -> bool:
        return not self.plays(state, seat)

    def as_kept(self, state: S, sheet: T, npc: bool) -> T:
        """The sheet in the shape that the table keeps, or a `Refusal`."""
        return sheet

    def busy(self, state: S, seat: Seat, character: Any) -> Refusal | None:
        """Return why a character cannot be edited, or retired by its player, just now."""
        return None

    def lapses(self, state: S, character: Any, retiring: bool) -> Events:
        """The events that close what it has open, as it leaves its seat or the story."""
        return ()

    def before_entering(self, state: S, seat: Seat, sheets: Sequence[T]) -> Iterable[Event[Any]]:
        """The events that pay for bringing in these sheets, or a `Refusal`."""
        return ()

    def after_editing(self, state: S, character: Any, sheet: T) -> Iterable[Event[Any]]:
        return ()

    def must_choose(self, state: S, seat: Seat) -> bool:
        """Whether this seat should be asked whom it will play."""
        own = (character for character in state.characters.values() if character.seat == seat.id)
        return self.plays(state, seat) and all(character.npc and seat.is_gm for character in own)

    def has_begun(self, state: S) -> bool:
        """Whether the GM no longer needs to be asked how to begin."""
        return (
            state.is_under_way
            or bool(state.hidden)
            or any(character.npc for character in state.characters.values())
        )

    def starting_npcs(self, state: S) -> Sequence[T]:
        return self.under(state.rules).npcs

    def has_fallen(self, character: Any) -> bool:
        """Whether it is out of the story for good, so that its card goes last."""
        return False

    def rank(self, state: S, seat: Seat, character: Any) -> Any:
        """What the cards of one group are sorted by."""
        return character.npc, character.seat != seat.id

    def sections(self, state: S, character: Any) -> Iterable[Section]:
        """Return the sections of the card of a character whose sheet is known."""
        return [Section("", character.sheet.rows())]

    def card(self, state: S, seat: Seat, character: Any, usual: Card) -> Card:
        """A character's card, given one that has its title, its sections and the kit's buttons."""
        return usual

    @cached_property
    def columns(self) -> Mapping[str, str]:
        plain = (field.name for field in form(self.sheet) if field.kind != "group")
        return {name: name for name in (*plain, *self.sheet.secret_parts)}

    @property
    def columns_in_words(self) -> str:
        return listed(self.columns)

    def read(self, fields: Mapping[str, Any]) -> T:
        lists = {field.name for field in form(self.sheet) if field.kind in ("list", "choices")}
        split = {
            name: pieces(cell)
            for name, cell in fields.items()
            if name in lists and isinstance(cell, str)
        }
        return read(self.sheet, {**fields, **split}, loose=True)

    def react(self, state: S, event: Event[Any]) -> Events:
        if isinstance(event, Reassigned):
            character = state.characters[event.sheet.name if event.sheet else event.name]
            if not character.secret_sheet:
                return []
            return self.secrets_passed(state, character, character.whole_sheet)
        if isinstance(event, entering.Picked):
            return self._secrets_of_a_ready_made(state, state.characters[event.name])
        if type(event) is not HandedOver:
            return ()
        npcs = (name for name, character in state.characters.items() if character.npc)
        return [Reassigned(name=name, seat=event.gm, npc=True) for name in npcs]

    def _secrets_of_a_ready_made(self, state: S, character: Any) -> Events:
        ready_made = self.under(state.rules).ready_made
        secrets = next(sheet for sheet in ready_made if sheet.name == character.name).secrets
        if secrets == character.whole_sheet.secrets:
            return ()
        return self.secrets_passed(state, character, replace(character.sheet, **secrets))

    def secrets_passed(self, state: S, character: Any, whole: T) -> Events:
        """Return what gives a sheet's secrets to the seat that has come to play it."""
        return [details.secrets_event(whole, character.seat, character.npc)]

    def cards(self, state: S, seat: Seat) -> Iterator[Card]:
        def sort_key(character: Any) -> tuple[int, Any]:
            group = _GROUPS.index(self._group(character))
            return group, () if character.hidden else self.rank(state, seat, character)

        everyone = (*state.characters.values(), *hidden_characters(state))
        for character in sorted(everyone, key=sort_key):
            if character.secret_sheet and not (seat.is_gm or character.seat == seat.id):
                # A seat that once played the character still has the secrets in its state.
                character = replace(character, secret_sheet=None)
            sheet = character.known and character.whole_sheet
            sections = [*self.sections(state, character)] if sheet else []
            if sheet and sheet.secret_notes:
                sections.append(Section("Secret notes", (("", sheet.secret_notes),), "prose"))
            usual = Card(
                character.name,
                _subtitle(state, character),
                sections=tuple(sections),
                shortcuts=tuple(self.under(state.rules)._shortcuts(character, sheet)),
                mine=character.seat == seat.id and not character.hidden,
                hidden=character.hidden,
                secret=character.hidden or (character.known is not None and not character.shown),
                sheet=sheet,
                group=self._group(character),
                portrait=character.portrait_id,
                folded=character.off_stage or self.has_fallen(character),
                id=character.id,
            )
            yield self.card(state, seat, character, usual)

    def _group(self, character: Any) -> str:
        if character.hidden or self.has_fallen(character):
            return "Hidden" if character.hidden else "The fallen"
        if character.off_stage:
            return "Off stage"
        return "On stage" if character.npc else "The players"

    def _shortcuts(self, character: Any, sheet: T | None) -> Iterator[Shortcut]:
        identity = {"name": character.name, "hidden": character.hidden}
        editing = self.edit_values(sheet) if sheet else {}
        for tag, label in self._buttons:
            yield Shortcut(label, tag, identity | editing if tag == "edit" else identity)
        if "portrait" in self._parts:
            yield Shortcut("Portrait", "portrait", identity | {"picture": character.portrait_id})
        if "stage" in self._parts and not character.hidden:
            label = "Bring on" if character.off_stage else "Send off"
            yield Shortcut(label, "stage", {"names": [character.name], "on": character.off_stage})

    def unclaimed(self, state: S, seat: Seat) -> list[T]:
        """The ready-made characters that this seat could pick."""
        taken = set(map(fold, state.characters))
        return [
            sheet
            for sheet in self._allowed_ready_made(state.rules, self.plays(state, seat))
            if fold(sheet.name) not in taken
        ]

    def require_sound(self, sheet: T, rules: Any, player: bool) -> None:
        if reasons := " ".join(self.objections(sheet, rules, player)):
            raise Refusal(self.refusal_code, reasons)

    def example(self, random: Random) -> Any:
        """A ready-made sheet under a new name, as plain data."""
        sheet = random.choice(self.ready_made)
        return _as_plain_data(replace(sheet, name=f"{sheet.name} {random.randint(2, 99)}"))

    @lru_cache(maxsize=64)  # noqa: B019 - a cast lasts as long as its game
    def _allowed_ready_made(self, rules: Any, player: bool) -> list[T]:
        ready_made = self.under(rules).ready_made
        return [sheet for sheet in ready_made if not self.objections(sheet, rules, player)]

    def _bind(self, part: Any) -> type:
        """A subclass that reads this game's sheets, and knows this cast."""
        base = part[self.sheet] if part.__parameters__ else part
        body = {"cast": self, "__doc__": part.__doc__, "__module__": type(self).__module__}
        return new_class(
            part.__name__, (base,), {"tag": tag_of(part)}, lambda namespace: namespace.update(body)
        )


def _subtitle(state: AnyCast, character: Any) -> str:
    if character.hidden:
        return "Hidden"
    return "NPC" if character.npc else state.seats[character.seat].name


def _as_plain_data(value: object) -> Any:
    """Return a value as plain data, including the fields that are at their defaults."""
    if isinstance(value, Data):
        return {name: _as_plain_data(part) for name, part in asdict(value).items()}
    return list(map(_as_plain_data, value)) if isinstance(value, tuple) else value
