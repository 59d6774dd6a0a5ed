"""How characters come to the table: made, picked, imported, or with the quick start."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from random import Random
from typing import Annotated, Any, ClassVar, Generic

from stakes.core.data import MOST_SHEETS, Name, replace, without
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Field, Option, Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden, Refusal, TooLarge
from stakes.core.seats import EVERYONE, THE_GM, Seat, SeatId, Seats
from stakes.core.state import State, recast, titled
from stakes.core.table_events import with_secrets_apart
from stakes.core.text.names import find, fold
from stakes.core.text.words import listed, quoted
from stakes.kits.cast.characters import AnyCast, Character, Sheet, T, require_revealable
from stakes.kits.cast.details import Portrayed, secrets_event, staging_events


class Entered(Event[AnyCast], Generic[T], tag="entered/1", kw_only=True):
    audience = EVERYONE
    is_incidental = True
    name: str = ""
    seat: SeatId
    sheet: T | None
    """The sheet, or None if it is a secret."""
    npc: bool = False

    def apply(self, state: AnyCast) -> AnyCast:
        if self.sheet is None:
            return state.joined_by(state.character_type(self.name, self.seat, True, shown=False))
        character = state.character_type(self.sheet.name, self.seat, self.npc)
        return state.joined_by(character.with_sheet(self.sheet))

    def undone(self, state: AnyCast) -> AnyCast:
        """Leave its id unused, so that those who entered later keep theirs."""
        return replace(state, characters_entered=state.characters_entered + 1)

    def tell(self, seats: Seats) -> Line:
        if self.sheet is None:
            return Line(f"Enter {self.name}.", who=self.name, recall="entrance")
        name, player = self.sheet.name, seats[self.seat].name
        text = f"Enter {name}." if self.npc else f"{player} plays {name}."
        return Line(text, facts=self.sheet.facts(), who=name, recall="entrance")


class SheetKept(Event[AnyCast], Generic[T], tag="sheet_kept/1"):
    """The secret sheet of a character whom everyone can see."""

    audience = THE_GM
    sheet: T
    was: T | None = None

    def apply(self, state: AnyCast) -> AnyCast:
        return state.including(state.characters[self.sheet.name].with_sheet(self.sheet))

    def tell(self, seats: Seats) -> Line | None:
        changes = self.sheet.changes_from(self.was) if self.was else ()
        return Line(f"{self.sheet.name}’s sheet", facts=changes) if changes else None


class HiddenWritten(Event[AnyCast], Generic[T], tag="hidden_written/1"):
    audience = THE_GM
    sheet: T
    replaces: str = ""

    def apply(self, state: AnyCast) -> AnyCast:
        hidden = without(state.hidden, self.replaces) | {self.sheet.name: self.sheet}
        portraits = state.hidden_portraits
        if self.replaces in portraits:
            portraits = without(portraits, self.replaces) | {
                self.sheet.name: portraits[self.replaces]
            }
        state = replace(state, hidden=hidden, hidden_portraits=portraits)
        return recast(state, self.replaces, self.sheet.name)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.sheet.name} waits in the wings.", facts=self.sheet.facts())


class HiddenRemoved(Event[AnyCast], tag="hidden_removed/1"):
    audience = THE_GM
    name: str
    retired: bool = False

    def apply(self, state: AnyCast) -> AnyCast:
        portraits = without(state.hidden_portraits, self.name)
        return replace(state, hidden=without(state.hidden, self.name), hidden_portraits=portraits)

    @property
    def gives_away(self) -> str:
        return "" if self.retired else self.name

    def tell(self, seats: Seats) -> Line | None:
        return Line(f"{self.name} is retired, unseen.") if self.retired else None


class Narrated(Event[State], tag="narrated/1"):
    audience = EVERYONE
    is_landmark = True
    title: str
    text: str

    def apply(self, state: State) -> State:
        return titled(state, self.title)

    def parted(self) -> Events:
        return with_secrets_apart(self)

    def tell(self, seats: Seats) -> Line:
        return Line(self.title, self.text, "heading")


def entrances(state: AnyCast, *used: Character[Any]) -> list[Event[Any]]:
    """The events that bring in those of these characters that are hidden or off stage."""
    events: list[Event[Any]] = []
    for character in used:
        if character.hidden:
            require_revealable(state, character.name)
            events.append(HiddenRemoved(character.name))
            events += _entrance(character.whole_sheet, character.seat, npc=True)
            if character.portrait_id:
                events.append(Portrayed(character.name, character.portrait_id))
        elif character.off_stage:
            events += staging_events([character.name], on=True)
    return events


def _entrance(whole: Sheet, seat: SeatId, npc: bool) -> Events:
    sheet = whole.in_public()
    secrets = [secrets_event(whole, seat, npc)] if whole.secrets else []
    if npc and sheet.secret:
        unseen: Entered[Any] = Entered(name=sheet.name, seat=seat, sheet=None, npc=True)
        return [unseen, SheetKept(sheet), *secrets]
    return [Entered(name=sheet.name, seat=seat, sheet=sheet, npc=npc), *secrets]


def require_unused(name: str, taken: Mapping[str, str]) -> None:
    """Refuse a name that is among those `taken`, which come from `names_taken`."""
    if clash := taken.get(fold(name)):
        detail = f"There is already a character called {quoted(clash)}. Pick another name."
        raise Refusal("name_taken", detail)


def names_taken(state: AnyCast) -> dict[str, str]:
    return {fold(name): name for name in (*state.hidden, *state.characters)}


class CastMove(Move[Any]):
    """A move that brings in or changes sheets. A game's own sets `cast`."""

    cast: ClassVar[Any]

    @classmethod
    def enter(
        cls,
        state: AnyCast,
        seat: Seat,
        sheets: Iterable[Sheet],
        hidden: Collection[str] = (),
        npc: bool | None = None,
    ) -> list[Event[Any]]:
        """The events that bring in these sheets, all or none, with those named in `hidden` hidden.

        Unless `npc` says, the cast decides which are NPCs.
        """
        if hidden and not seat.is_gm:
            raise Forbidden(f"Only the {cls.cast.sheet.gm_title} can keep a character hidden.")
        taken = names_taken(state)
        sheets = list(sheets)
        events = list[Event[Any]](cls.cast.before_entering(state, seat, sheets))
        for place, sheet in enumerate(sheets, len(state.characters) + len(state.hidden)):
            if place >= MOST_SHEETS:
                raise TooLarge(f"A table holds at most {MOST_SHEETS:,} sheets. Retire some first.")
            hides = sheet.name in hidden
            is_npc = hides or (cls.cast.is_npc(state, seat, sheet) if npc is None else npc)
            stored = cls.cast.as_kept(state, sheet, is_npc)
            require_unused(sheet.name, taken)
            taken[fold(sheet.name)] = sheet.name
            cls.cast.require_sound(
                sheet,
                state.rules,
                player=not (seat.is_gm and (is_npc or not cls.cast.plays(state, seat))),
            )
            events += [HiddenWritten(stored)] if hides else _entrance(stored, seat.id, is_npc)
        return events

    @classmethod
    def placed(cls, label: str, at_start: bool, seat: Seat, *fields: Field, **parts: Any) -> Prompt:
        """A prompt that is a large button while the seat has yet to begin, and then in the menu."""
        if not at_start:
            return cls.ask(label, "menu", fields=fields, section="cast", **parts)
        about = "How will you begin?" if seat.is_gm else "Who will you play?"
        return cls.ask(label, "start", fields=fields, about=about, **parts)


Hidden = Annotated[bool, about("Keep hidden until I reveal or use them")]


class Picked(Event[AnyCast], tag="cast_picked/1"):
    """A ready-made is picked. The cast reacts with its secrets, which the picker may not know."""

    audience = EVERYONE
    triggers_reactions = True
    name: str


class Pick(CastMove, tag="pick"):
    """Take a ready-made character."""

    name: Name

    @classmethod
    def offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        free = cls.cast.unclaimed(state, seat)
        blurb = cls.cast.under(state.rules).blurb
        among = (Option(sheet.name, sheet.name, blurb(sheet)) for sheet in free)
        ready = choice("name", "Ready-made characters", among)
        yield cls.placed("Pick a ready-made", cls.cast.must_choose(state, seat), seat, ready)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        sheets = {sheet.name: sheet for sheet in self.cast.under(state.rules).ready_made}
        sheet = sheets[find(self.name, sheets, "a ready-made character")]
        return [*self.enter(state, seat, [sheet]), Picked(sheet.name)]


class QuickStart(CastMove, tag="quick_start"):
    """The GM brings in the ready-made NPCs and their opening situation."""

    gm_only = True

    @classmethod
    def require(cls, state: AnyCast, seat: Seat) -> None:
        has_an_opening = cls.cast.under(state.rules).opening and not cls.cast.has_begun(state)
        if not (cls._absent_npcs(state) or has_an_opening):
            raise Refusal("started", "The ready-made NPCs are at the table already.")

    @classmethod
    def offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        note = "A ready-made cast and situation."
        if not cls._opens_the_story(state):
            note = f"Brings in {listed(cls._absent_npcs(state))}."
        yield cls.placed("Quick start", not cls.cast.has_begun(state), seat, note=note)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        cast = self.cast.under(state.rules)
        absent = self._absent_npcs(state)
        sheets = [sheet for sheet in self.cast.starting_npcs(state) if sheet.name in absent]
        entered = self.enter(state, seat, sheets, cast.lurking, npc=True)
        opening = self._opens_the_story(state) and cast.opening
        return [*entered, Narrated(*opening)] if opening else entered

    @classmethod
    def _opens_the_story(cls, state: AnyCast) -> bool:
        has_run = len(cls._absent_npcs(state)) < len(cls.cast.under(state.rules).npcs)
        return not cls.cast.has_begun(state) or (state.session == 1 and not has_run)

    @classmethod
    def _absent_npcs(cls, state: AnyCast) -> list[str]:
        taken, npcs = names_taken(state), cls.cast.under(state.rules).npcs
        return [sheet.name for sheet in npcs if fold(sheet.name) not in taken]


class Make(CastMove, Generic[T], tag="character"):
    """Make a character. The GM's is an NPC."""

    sheet: T
    hidden: Hidden = False

    @classmethod
    def offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        npc = not cls.cast.plays(state, seat)
        sheet = Field("sheet", "", "group", fields=cls.cast.whole_form(state, seat, npc))
        if npc:
            at_start = not cls.cast.has_begun(state)
            yield cls.placed("Make an NPC", at_start, seat, sheet, cls.field("hidden"))
        else:
            at_start = cls.cast.must_choose(state, seat)
            yield cls.placed("Make a character", at_start, seat, sheet, previewed=True)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        return self.enter(state, seat, [self.sheet], [self.sheet.name] if self.hidden else ())

    @classmethod
    def example(cls, state: AnyCast, seat: Seat, random: Random) -> dict[str, Any]:
        cast = cls.cast.under(state.rules)
        return {"sheet": cast.example(random)} if cast.ready_made else {}


_WHO_SEES = Option("hidden", "Only you"), Option("shown", "Everyone")


class Import(CastMove, Generic[T], tag="import"):
    """Bring in sheets, all or none."""

    slow = True
    sheets: tuple[T, ...]
    hidden: Hidden = False
    hiding: tuple[Name, ...] = ()
    """The names of those to keep hidden, if not all."""

    @classmethod
    def offers(cls, state: AnyCast, seat: Seat) -> Iterator[Prompt]:
        columns = cls.cast.under(state.rules).columns_in_words
        hint = f"JSON, TOML, CSV or Excel. One character a row: {columns}."
        file = Field("sheets", "A file of sheets", "sheets", required=True, hint=hint)
        file = replace(file, options=_WHO_SEES) if seat.is_gm else file
        yield cls.placed("Import from a file", False, seat, file, previewed=True)

    def events(self, state: AnyCast, seat: Seat) -> Events:
        names = {sheet.name for sheet in self.sheets}
        if self.hidden:
            return self.enter(state, seat, self.sheets, names)
        hidden = {find(name, names, "among the sheets") for name in self.hiding}
        return self.enter(state, seat, self.sheets, hidden)

    @classmethod
    def example(cls, state: AnyCast, seat: Seat, random: Random) -> dict[str, Any]:
        cast = cls.cast.under(state.rules)
        return {"sheets": [cast.example(random)]} if cast.ready_made else {}
