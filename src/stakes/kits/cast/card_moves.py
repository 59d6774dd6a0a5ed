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
    hidden_ones,
    is_hidden,
    locate,
    not_kept,
    original,
)
from stakes.kits.cast.details import Portrayed, confided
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
def _kept(state: AnyCast, seat: Seat) -> list[Character[Any]]:
    everyone = [*state.characters.values(), *hidden_ones(state)]
    return everyone if seat.is_gm else [each for each in everyone if each.seat == seat.id]


class OnCard(CastMove, kw_only=True):
    """A move about one character, for its player or the GM."""

    label: ClassVar[str]
    note: ClassVar[str] = ""

    name: Name
    hidden: bool = False
    """Picks the hidden one of two namesakes."""

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
        return None

    @classmethod
    def form(cls, state: Any, seat: Seat, npc: bool) -> tuple[Field, ...]:
        return ()

    @classmethod
    def card_offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        """A prompt for the hidden and one for the rest, or two if NPCs have another form."""
        forms = {npc: cls.form(state, seat, npc) for npc in (False, True)}
        apart, alike = forms[False] != forms[True], defaultdict(list)
        for each in _kept(state, seat):
            if not cls.hindrance(state, seat, each):
                alike[each.hidden, apart and each.npc].append(each.name)
        for (hidden, npc), names in alike.items():
            fields = choice("name", "Which?", names), *forms[npc]
            yield cls.ask(cls.label, "card", *fields, given={"hidden": hidden}, note=cls.note)

    def character(self, state: AnyCast, seat: Seat) -> Character[Any]:
        found: Character[Any] = locate(state, self.name, self.hidden)
        if refusal := not_kept(state, seat, found) or self.hindrance(state, seat, found):
            raise refusal
        return found


class Edited(Event[AnyCast], Generic[T], tag="edited/1", kw_only=True):
    """It holds the sheets only if everyone may see them."""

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
    """Subclass it, with the tag `edit`, to take a sheet's changes in another shape."""

    label = "Save the sheet"
    needs_fresh_screen = True

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
        return None if it.hidden else cls.cast.busy(state, seat, it)

    def edited(self, state: Any, seat: Seat, character: Any) -> Any:
        """The new sheet, or a `Refusal`."""
        raise NotImplementedError

    def events(self, state: AnyCast, seat: Seat) -> Events:
        it = self.character(state, seat)
        whole = self.edited(state, seat, it.with_sheet(it.whole_sheet))
        was, sheet = it.sheet, whole.in_public()
        if fold(sheet.name) != fold(it.name):
            require_unused(sheet.name, names_taken(state))
        if it.hidden:
            return [HiddenWritten(whole, replaces=it.name)] if whole != it.whole_sheet else []
        same = whole.secrets == it.whole_sheet.secrets
        secrets = [] if same else [confided(whole, it.seat, it.npc)]
        if sheet == was:
            return secrets
        edited: Edited[Any] = Edited(name=it.name, rename=sheet.name, by=seat.id)
        events: Events = [replace(edited, was=was, sheet=sheet)]
        if not it.shown:
            events = [edited, SheetKept(sheet, was)]
        following = self.cast.after_editing(state, replace(it, name=sheet.name), sheet)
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
            replace(each, previewed=not seat.is_gm) for each in super().card_offers(state, seat)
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
        it, taken = self.character(state, seat), [*state.characters, *state.hidden]
        names = list(islice(copy_names(it.name, taken), self.copies))
        sheets = [replace(it.whole_sheet, name=name) for name in names]
        portraits = (Portrayed(name, it.portrait_id, it.hidden) for name in names if it.portrait_id)
        return [*self.enter(state, seat, sheets, names if it.hidden else ()), *portraits]


class Reveal(OnCard, tag="reveal", kw_only=True):
    """The GM brings a hidden character into the story."""

    label, note = "Reveal", "Everyone will see that they are here."
    gm_only = meant_to_reveal = True
    hidden: bool = True

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
        return None if it.hidden else Refusal("no_change", f"{it.name} is not hidden.")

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
    def hindrance(cls, state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
        if it.shown:
            return Refusal("no_change", f"Everyone can see {it.name}’s sheet already.")
        return is_hidden(state, seat, it)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        return [SheetShown(self.character(state, seat).sheet)]


class Reassigned(Event[AnyCast], Generic[T], tag="reassigned/1", kw_only=True):
    audience = EVERYONE
    triggers_reactions = True  # so that its new seat is told its secrets
    name: str = ""
    seat: SeatId
    npc: bool = False
    sheet: T | None = None
    """As its new seat keeps it, unless it is a secret."""

    def apply(self, state: AnyCast) -> AnyCast:
        it = state.characters[self.sheet.name if self.sheet else self.name]
        it = it.handed_to(self.seat, self.npc)
        return state.including(it.with_sheet(self.sheet) if self.sheet else it)

    def tell(self, seats: Seats) -> Line:
        name = self.sheet.name if self.sheet else self.name
        return Line(f"{seats[self.seat].name} now plays {name}.", tone="note")


class Reassign(OnCard, tag="reassign", kw_only=True):
    """The GM hands a character to another seat. What it has open lapses."""

    label = "Hand over"
    gm_only = needs_fresh_screen = True
    seat: Name

    @classmethod
    def hindrance(cls, state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
        return is_hidden(state, seat, it)

    @classmethod
    def form(cls, state: AnyCast, seat: Seat, npc: bool) -> tuple[Field, ...]:
        heirs = [each.name for each in state.present] if len(state.seats) > 1 else []
        return (choice("seat", "To whom?", heirs),)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        it, heir = self.character(state, seat), state.seat_named(self.seat)
        if it.seat == heir.id:
            raise Refusal("no_change", f"{heir.name} plays {it.name} already.")
        npc = self.cast.is_npc(state, heir, it.sheet)
        sheet = self.cast.as_kept(state, it.sheet, npc) if it.shown else None
        moved = Reassigned(name=it.name, seat=heir.id, npc=npc, sheet=sheet)
        shown = [] if it.shown else [SheetShown(it.sheet)]
        return [*self.cast.lapses(state, it, retiring=False), moved, *shown]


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
    def hindrance(cls, state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
        return None if seat.is_gm else cls.cast.busy(state, seat, it)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        it = self.character(state, seat)
        if it.hidden:
            return [HiddenRemoved(it.name, retired=True)]
        return [*self.cast.lapses(state, it, retiring=True), Retired(it.name, seat.id)]


def copy_names(name: str, taken: Iterable[str]) -> Iterator[str]:
    """Numbered names for a character's copies, apart from those that are taken.

    >>> next(copy_names("Guard 2", ["Guard", "Guard 2"]))
    'Guard 3'
    """
    stem, used = original(name)[:190], set(map(fold, taken))
    numbered = (f"{stem} {number}" for number in itertools.count(2))
    return (each for each in numbered if fold(each) not in used)
