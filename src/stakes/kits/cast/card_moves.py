"""What the buttons on a character's card do."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Annotated, Any, ClassVar, Generic

from msgspec import Meta

from stakes.core.data import Name, replace
from stakes.core.dependency_cache import remembered
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Field, Prompt, choice
from stakes.core.refusal import Refusal
from stakes.core.seats import EVERYONE, Seat, SeatId, Seats
from stakes.core.state import recast
from stakes.core.text.names import fold
from stakes.kits.cast.characters import (
    AnyCast,
    Character,
    T,
    hidden_characters,
    is_hidden,
    locate,
    not_controlled,
    original,
)
from stakes.kits.cast.details import Portrayed, secrets_event
from stakes.kits.cast.entering import (
    CastMove,
    HiddenRemoved,
    HiddenWritten,
    SheetKept,
    entrances,
    names_taken,
    require_unused,
)

MOST_COPIES = 20


@remembered
def _controlled_characters(state: AnyCast, seat: Seat) -> list[Character[Any]]:
    everyone = [*state.characters.values(), *hidden_characters(state)]
    if seat.is_gm:
        return everyone
    return [character for character in everyone if character.seat == seat.id]


class OnCard(CastMove, kw_only=True):
    """A move about one character, for its player or the GM."""

    label: ClassVar[str]
    note: ClassVar[str] = ""

    name: Name
    hidden: bool = False
    """Whether the hidden one of two namesakes is meant."""

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
        return None

    @classmethod
    def form(cls, state: Any, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return ()

    @classmethod
    def card_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        """A prompt for the hidden and one for the rest, or two if NPCs have another form."""
        forms = {npc: cls.form(state, seat, npc) for npc in (False, True)}
        forms_differ = forms[False] != forms[True]
        groups = defaultdict(list)
        for character in _controlled_characters(state, seat):
            if not cls.hindrance(state, seat, character):
                groups[character.hidden, forms_differ and character.npc].append(character.name)
        for (hidden, npc), names in groups.items():
            fields = choice("name", "Which?", names), *forms[npc]
            yield cls.ask(cls.label, "card", *fields, given={"hidden": hidden}, note=cls.note)

    def character(self, state: AnyCast, seat: Seat) -> Character[Any]:
        character: Character[Any] = locate(state, self.name, self.hidden)
        if refusal := not_controlled(state, seat, character) or self.hindrance(
            state, seat, character
        ):
            raise refusal
        return character


class Edited(Event[AnyCast], Generic[T], tag="edited/1", kw_only=True):
    """A sheet has changed. The event holds the sheets only if everyone may see them."""

    audience = EVERYONE
    name: str = ""
    rename: str = ""
    by: SeatId
    was: T | None = None
    sheet: T | None = None

    @property
    def names(self) -> tuple[str, str]:
        if self.was and self.sheet:
            return self.was.name, self.sheet.name
        return self.name, self.rename

    def apply(self, state: AnyCast) -> AnyCast:
        old, new = self.names
        if self.sheet:
            state = state.including(state.characters[old].with_sheet(self.sheet))
        return state if new == old else recast(state.renamed(old, new), old, new)

    def tell(self, seats: Seats) -> Line:
        old, new = self.names
        facts = (("Now called", new),) if new != old else ()
        changes = self.sheet.changes_from(self.was) if self.was and self.sheet else ()
        return Line(f"{seats[self.by].name} changes {old}’s sheet.", facts=facts + changes)


class Editing(OnCard):
    """The base of a move tagged `edit`. Subclass it to take a sheet's changes in another shape."""

    label = "Save the sheet"
    needs_fresh_screen = True

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
        return None if character.hidden else cls.cast.busy(state, seat, character)

    def edited(self, state: Any, seat: Seat, character: Any) -> Any:
        """The new sheet, or a `Refusal`."""
        raise NotImplementedError

    def events(self, state: AnyCast, seat: Seat) -> Events:
        character = self.character(state, seat)
        whole = self.edited(state, seat, character.with_sheet(character.whole_sheet))
        was, sheet = character.sheet, whole.in_public()
        if fold(sheet.name) != fold(character.name):
            require_unused(sheet.name, names_taken(state))
        if character.hidden:
            return (
                [HiddenWritten(whole, replaces=character.name)]
                if whole != character.whole_sheet
                else []
            )
        same_secrets = whole.secrets == character.whole_sheet.secrets
        secrets = [] if same_secrets else [secrets_event(whole, character.seat, character.npc)]
        if sheet == was:
            return secrets
        edited: Edited[Any] = Edited(name=character.name, rename=sheet.name, by=seat.id)
        events: Events = [replace(edited, was=was, sheet=sheet)]
        if not character.shown:
            events = [edited, SheetKept(sheet, was)]
        following = self.cast.after_editing(state, replace(character, name=sheet.name), sheet)
        return [*events, *secrets, *following]


class Edit(Editing, Generic[T], tag="edit", kw_only=True):
    """Replace a whole sheet."""

    sheet: T

    @classmethod
    def form(cls, state: AnyCast, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return (Field("sheet", "", "group", fields=cls.cast.whole_form(state, seat, npc)),)

    @classmethod
    def card_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        return (
            replace(prompt, previewed=not seat.is_gm) for prompt in super().card_offers(state, seat)
        )

    def edited(self, state: Any, seat: Seat, character: Any) -> Any:
        sheet = self.cast.as_kept(state, self.sheet, character.npc)
        self.cast.require_sound(sheet, state.rules, player=not seat.is_gm)
        return sheet

    @classmethod
    def example(cls, state: AnyCast, seat: Seat, random: Random) -> dict[str, Any]:
        cast = cls.cast.under(state.rules)
        return {"sheet": cast.example(random)} if cast.ready_made else {}


class Copy(OnCard, tag="copy", kw_only=True):
    """The GM makes fresh copies of a character, numbered. A hidden one's are hidden."""

    label, gm_only = "Copy", True
    copies: Annotated[int, Meta(ge=1, le=MOST_COPIES), about("How many copies?")] = 1

    @classmethod
    def form(cls, state: AnyCast, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return (cls.field("copies", kind="number"),)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        character = self.character(state, seat)
        taken = [*state.characters, *state.hidden]
        names = list(islice(copy_names(character.name, taken), self.copies))
        sheets = [replace(character.whole_sheet, name=name) for name in names]
        portraits = (
            Portrayed(name, character.portrait_id, character.hidden)
            for name in names
            if character.portrait_id
        )
        return [*self.enter(state, seat, sheets, names if character.hidden else ()), *portraits]


class Reveal(OnCard, tag="reveal", kw_only=True):
    """The GM brings a hidden character into the story."""

    label, note = "Reveal", "Everyone will see that they are here."
    gm_only = meant_to_reveal = True
    hidden: bool = True

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
        return (
            None if character.hidden else Refusal("no_change", f"{character.name} is not hidden.")
        )

    def events(self, state: AnyCast, seat: Seat) -> Events:
        return entrances(state, self.character(state, seat))


class SheetShown(Event[AnyCast], Generic[T], tag="sheet_shown/1"):
    audience = EVERYONE
    sheet: T

    def apply(self, state: AnyCast) -> AnyCast:
        character = state.characters[self.sheet.name].with_sheet(self.sheet)
        return state.including(replace(character, shown=True))

    @property
    def gives_away(self) -> str:
        return f"{self.sheet.name}’s sheet"

    def tell(self, seats: Seats) -> Line:
        return Line(f"The {self.sheet.gm_title} shows {self.sheet.name}’s sheet.")


class Show(OnCard, tag="show"):
    """The GM shows everyone a secret sheet."""

    label, note = "Show the sheet", "Everyone will be able to read all but its secret notes."
    gm_only = meant_to_reveal = True

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
        if character.shown:
            return Refusal("no_change", f"Everyone can see {character.name}’s sheet already.")
        return is_hidden(state, seat, character)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        return [SheetShown(self.character(state, seat).sheet)]


class Reassigned(Event[AnyCast], Generic[T], tag="reassigned/1", kw_only=True):
    audience = EVERYONE
    triggers_reactions = True  # so that its new seat is told its secrets
    name: str = ""
    seat: SeatId
    npc: bool = False
    sheet: T | None = None
    """The sheet as its new seat keeps it, unless it is a secret."""

    def apply(self, state: AnyCast) -> AnyCast:
        character = state.characters[self.sheet.name if self.sheet else self.name]
        character = character.handed_to(self.seat, self.npc)
        return state.including(character.with_sheet(self.sheet) if self.sheet else character)

    def tell(self, seats: Seats) -> Line:
        name = self.sheet.name if self.sheet else self.name
        return Line(f"{seats[self.seat].name} now plays {name}.", tone="note")


class Reassign(OnCard, tag="reassign", kw_only=True):
    """The GM hands a character to another seat. What it has open lapses."""

    label, note = "Hand over", "They will read its secret notes."
    gm_only = needs_fresh_screen = True
    seat: Name

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
        return is_hidden(state, seat, character)

    @classmethod
    def form(cls, state: AnyCast, seat: Seat, npc: bool) -> tuple[Field, ...]:
        heirs = [heir.name for heir in state.present] if len(state.seats) > 1 else []
        return (choice("seat", "To whom?", heirs),)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        character = self.character(state, seat)
        heir = state.seat_named(self.seat)
        if character.seat == heir.id:
            raise Refusal("no_change", f"{heir.name} plays {character.name} already.")
        npc = self.cast.is_npc(state, heir, character.sheet)
        sheet = self.cast.as_kept(state, character.sheet, npc) if character.shown else None
        moved = Reassigned(name=character.name, seat=heir.id, npc=npc, sheet=sheet)
        shown = [] if character.shown else [SheetShown(character.sheet)]
        return [*self.cast.lapses(state, character, retiring=False), moved, *shown]


class Retired(Event[AnyCast], tag="retired/1"):
    audience = EVERYONE
    name: str
    by: SeatId

    def apply(self, state: AnyCast) -> AnyCast:
        return state.retired(self.name)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.by].name} retires {self.name}.", who=self.name, recall="fall")


class Retire(OnCard, tag="retire"):
    """Take a character out of the story. Only the GM can while it is in a conflict."""

    label, note = "Retire", "They leave the story. Undo can bring them back."
    needs_fresh_screen = True

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
        return None if seat.is_gm else cls.cast.busy(state, seat, character)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        character = self.character(state, seat)
        if character.hidden:
            return [HiddenRemoved(character.name, retired=True)]
        return [
            *self.cast.lapses(state, character, retiring=True),
            Retired(character.name, seat.id),
        ]


def copy_names(name: str, taken: Iterable[str]) -> Iterator[str]:
    """Numbered names for a character's copies, apart from those that are taken.

    >>> next(copy_names("Guard 2", ["Guard", "Guard 2"]))
    'Guard 3'
    """
    stem, used = original(name)[:190], set(map(fold, taken))
    numbered = (f"{stem} {number}" for number in itertools.count(2))
    return (copy_name for copy_name in numbered if fold(copy_name) not in used)
