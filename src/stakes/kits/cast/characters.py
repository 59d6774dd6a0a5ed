"""Sheets, the characters who have them, and finding the one that a move names."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from msgspec.structs import asdict

from stakes.core.data import TEXT_LETTERS, Data, Name, Text, replace, without
from stakes.core.dependency_cache import remembered
from stakes.core.forms.fields import UNASKED, form
from stakes.core.forms.prompts import Field, Option, choice, choices
from stakes.core.moves import Candidates
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.core.text.names import find, match
from stakes.core.text.words import quoted

Facts = tuple[tuple[str, str], ...]
_MOST_BUNDLES = 11

SECRET_NOTES = Field(
    "secret_notes",
    "Secret notes",
    "text",
    hint="Only its own seat and the GM ever see these.",
    most=TEXT_LETTERS,
)


# Fields that are given by keyword come last, so that a game's own keep their places.
class _WithSecretNotes(Data, kw_only=True, omit_defaults=True):
    secret_notes: Annotated[Text, UNASKED] = ""


class Sheet(_WithSecretNotes):
    """Subclass it, with a field for each part of the game's sheet. Those make its form."""

    secret: ClassVar[bool] = False
    """Whether players see an NPC's sheet only once it is shown."""
    gm_title: ClassVar[str] = "GM"
    secret_parts: ClassVar[dict[str, Any]] = {"secret_notes": ""}
    """Each field that only its seat and the GM see, with what the others see in its place."""

    name: Name

    @property
    def secrets(self) -> dict[str, Any]:
        return {part: it for part in self.secret_parts if (it := getattr(self, part))}

    def in_public(self) -> Self:
        return replace(self, **self.secret_parts) if self.secrets else self

    def facts(self) -> Facts:
        """What the story says of it when its character enters."""
        return ()

    def rows(self) -> Facts:
        """Each part but the name, as its label and its value in words."""
        parts = ((each.label, getattr(self, each.name)) for each in form(type(self))[1:])
        return tuple((label, _in_words(value)) for label, value in parts if value not in ("", ()))

    def changes_from(self, was: Self) -> Facts:
        """What the story says of an edit."""
        before, after = dict(was.rows()), dict(self.rows())
        changed = (label for label in before | after if before.get(label) != after.get(label))
        return tuple((label, after.get(label, "none")) for label in changed)


T = TypeVar("T", bound=Sheet)


class _WithDetails(Data, Generic[T], kw_only=True):
    id: int = 0
    """Given as the character enters. It stays the same through any change of name."""
    secret_sheet: T | None = None
    """The sheet as it was when its secrets were last written, for those who may know them."""
    portrait_id: str = ""
    off_stage: bool = False


class Character(_WithDetails[T]):
    """Someone at the table. Subclass it to keep what befalls them in play."""

    name: str
    seat: SeatId
    npc: bool = False
    known: T | None = None
    """Its sheet, unless that is a secret from the seat whose state this is."""
    shown: bool = True
    """Everyone knows its sheet."""
    hidden: bool = False
    """It stands for a hidden sheet, which a move can name and so bring in."""

    @property
    def sheet(self) -> T:
        if self.known is None:
            raise LookupError(
                f"{self.name}’s sheet is a secret from this seat. Check `known` first."
            )
        return self.known

    @property
    def whole_sheet(self) -> T:
        """With whatever secrets this seat knows. No public event may carry it."""
        return replace(self.sheet, **self.secret_sheet.secrets) if self.secret_sheet else self.sheet

    def with_sheet(self, sheet: T) -> Self:
        return replace(self, known=sheet)

    def handed_to(self, seat: SeatId, npc: bool) -> Self:
        return replace(self, seat=seat, npc=npc)


C = TypeVar("C", bound=Character[Any])


class CastState(State, Generic[T, C], kw_only=True):
    character_type: ClassVar[type[Character[Any]]] = Character

    characters: dict[str, C] = {}
    """By their present names, which is how moves and events refer to them."""
    characters_entered: int = 0
    hidden: dict[str, T] = {}
    """The sheets of NPCs that only the GM knows of."""
    hidden_portraits: dict[str, str] = {}

    def amend(self, name: str, /, **changes: Any) -> Self:
        """With some of one character's fields changed."""
        changed = replace(was := self.characters[name], **changes)
        if changed == was:  # then whatever was worked out from the characters still holds
            return self
        return replace(self, characters=self.characters | {name: changed})

    def including(self, character: C) -> Self:
        return replace(self, characters=self.characters | {character.name: character})

    def joined_by(self, character: C) -> Self:
        """Return the state with a new character, who gets the next id."""
        id = self.characters_entered + 1
        return replace(self, characters_entered=id).including(replace(character, id=id))

    def renamed(self, old: str, new: str) -> Self:
        """A game that keeps names anywhere else extends this, and `retired`."""
        each_one = (replace(c, name=new) if c.name == old else c for c in self.characters.values())
        return replace(self, characters={each.name: each for each in each_one})

    def retired(self, name: str) -> Self:
        return replace(self, characters=without(self.characters, name))


AnyCast = CastState[Any, Any]


def locate(state: AnyCast, name: str, hidden: bool = False) -> Any:
    """The character of this name. Of two namesakes, `hidden` picks the hidden one."""
    if not hidden and (found := match(name, state.characters)):
        return state.characters[found]
    if hidden:
        return _stand_in(state, find(name, state.hidden, "a hidden character"))
    names = [*state.characters, *state.hidden]
    return _stand_in(state, find(name, names, "a character at this table"))


def hidden_ones(state: AnyCast) -> list[Any]:
    return [_stand_in(state, name) for name in state.hidden]


def character_field(
    name: str, label: str, among: Sequence[Character[Any]], preset: bool = True
) -> Field:
    """A choice of characters, with those off stage folded away. With `preset`, one is chosen."""
    here = [
        Option(e.name, e.name, "hidden") if e.hidden else e.name for e in among if not e.off_stage
    ]
    away = [Option(e.name, e.name, "off stage", extra=bool(here)) for e in among if e.off_stage]
    first = next((it.name for it in among if not it.off_stage), among[0].name if among else None)
    return choice(name, label, here + away, value=first if preset else None)


def target_field(name: str, label: str, among: Sequence[Character[Any]]) -> Field:
    """Return a choice of whom a move is done to, which is shown even if there is only one."""
    return character_field(name, label, among, preset=len(among) > 1)


def characters_field(name: str, label: str, among: Sequence[Character[Any]], **more: Any) -> Field:
    """A choice of any number of characters, with a button for each group of them."""
    kinds = "The players", "All hidden", "All NPCs in view", "All off stage"
    groups: dict[str, list[str]] = {each: [] for each in kinds}
    copies: dict[str, list[Character[Any]]] = {}
    for it in among:
        if it.off_stage:
            groups["All off stage"].append(it.name)
        else:
            copies.setdefault(original(it.name), []).append(it)
    for it in chain(*copies.values()):
        group = "All hidden" if it.hidden else "All NPCs in view" if it.npc else "The players"
        groups[group].append(it.name)
    for stem, alike in copies.items():
        names = [each.name for each in alike]
        if len(names) > 1 and names not in groups.values() and len(groups) < _MOST_BUNDLES:
            groups[f"{stem} ×{len(names)}"] = names
    bundles = {group: tuple(names) for group, names in groups.items() if len(names) > 1}
    return choices(
        name, label, character_field(name, label, among).options, bundles=bundles, **more
    )


def original(name: str) -> str:
    """The name that a copy's is numbered from.

    >>> original("Guard 2"), original("Guard")
    ('Guard', 'Guard')
    """
    stem, _, last = name.rpartition(" ")
    return stem if stem and last.isdecimal() else name


def require_revealable(state: AnyCast, name: str) -> None:
    if clash := match(name, state.characters):
        raise Refusal(
            "name_taken",
            f"A character that everyone can see is also called {quoted(clash)}. "
            "Rename your hidden one first.",
        )


def not_kept(state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
    if it.seat == seat.id or seat.is_gm:
        return None
    return Forbidden(f"Only {it.name}’s player and {state.gm.name} can do that.")


def is_hidden(state: AnyCast, seat: Seat, it: Character[Any]) -> Refusal | None:
    return Refusal("hidden", f"{it.name} is hidden. Reveal them first.") if it.hidden else None


def _stand_in(state: AnyCast, name: str) -> Any:
    sheet = state.hidden[name]
    stand_in = state.character_type(name, state.gm.id, True, shown=not sheet.secret, hidden=True)
    if sheet.secrets or name in state.hidden_portraits:
        portrait = state.hidden_portraits.get(name, "")
        stand_in = replace(stand_in, secret_sheet=sheet, portrait_id=portrait)
    return stand_in.with_sheet(sheet.in_public())


@remembered
def _everyone(state: AnyCast, seat: Seat) -> list[Any]:
    usable = (each for each in hidden_ones(state) if each.name not in state.characters)
    return [*state.characters.values(), *usable]


@remembered
def _played(state: AnyCast, seat: Seat) -> list[Any]:
    return [each for each in _everyone(state, seat) if each.seat == seat.id]


def _own(state: AnyCast, seat: Seat, name: str) -> Any:
    found = state.characters.get(name) or locate(state, name)
    if found.seat == seat.id:
        return found
    if match(name, state.hidden):
        require_revealable(state, name)
    raise Forbidden(f"{found.name} is played by {state.seats[found.seat].name}, not by you.")


def _in_words(value: object) -> str:
    if isinstance(value, Data):
        return " ".join(_in_words(each) for each in asdict(value).values())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_in_words, value)) if isinstance(value, tuple) else str(value)


ANYONE: Candidates[Any, Any] = Candidates(_everyone, lambda state, _, name: locate(state, name))
"""Every character that a seat knows of. A move that uses a hidden one must bring it in."""
VISIBLE = ANYONE.unless(is_hidden)
OWN: Candidates[Any, Any] = Candidates(_played, _own)
"""Those that a seat plays, with the GM's hidden ones."""
KEPT = VISIBLE.unless(not_kept)
"""The visible ones that a seat plays, or all of them for the GM."""
