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
    """What is written of a character. Subclass it with the game's fields, which make its form."""

    secret: ClassVar[bool] = False
    """Whether players see an NPC's sheet only once it is shown."""
    gm_title: ClassVar[str] = "GM"
    secret_parts: ClassVar[dict[str, Any]] = {"secret_notes": ""}
    """Each field that only its seat and the GM see, with what the others see in its place."""

    name: Name

    @property
    def secrets(self) -> dict[str, Any]:
        return {part: secret for part in self.secret_parts if (secret := getattr(self, part))}

    def in_public(self) -> Self:
        return replace(self, **self.secret_parts) if self.secrets else self

    def facts(self) -> Facts:
        """What the story says of it when its character enters."""
        return ()

    def rows(self) -> Facts:
        """Each part but the name, as its label and its value in words."""
        parts = ((field.label, getattr(self, field.name)) for field in form(type(self))[1:])
        return tuple((label, _in_words(value)) for label, value in parts if value not in ("", ()))

    def changes_from(self, was: Self) -> Facts:
        """What the story says of an edit."""
        before, after = dict(was.rows()), dict(self.rows())
        changed = (label for label in before | after if before.get(label) != after.get(label))
        return tuple((label, after.get(label, "none")) for label in changed)


T = TypeVar("T", bound=Sheet)


class _WithDetails(Data, Generic[T], kw_only=True):
    id: int = 0
    """The number that a character gets on entering, and keeps through any change of name."""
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
    """The sheet, unless that is a secret from the seat whose state this is."""
    shown: bool = True
    """Whether everyone knows the sheet."""
    hidden: bool = False
    """Whether this stands for a hidden sheet, which a move can name and so bring in."""

    @property
    def sheet(self) -> T:
        if self.known is None:
            raise LookupError(
                f"{self.name}’s sheet is a secret from this seat. Check `known` first."
            )
        return self.known

    @property
    def whole_sheet(self) -> T:
        """The sheet with whatever secrets this seat knows. No public event may carry it."""
        return replace(self.sheet, **self.secret_sheet.secrets) if self.secret_sheet else self.sheet

    def with_sheet(self, sheet: T) -> Self:
        return replace(self, known=sheet)

    def handed_to(self, seat: SeatId, npc: bool) -> Self:
        return replace(self, seat=seat, npc=npc)


C = TypeVar("C", bound=Character[Any])


class CastState(State, Generic[T, C], kw_only=True):
    character_type: ClassVar[type[Character[Any]]] = Character

    characters: dict[str, C] = {}
    """The characters by their present names, which is how moves and events refer to them."""
    characters_entered: int = 0
    hidden: dict[str, T] = {}
    """The sheets of NPCs that only the GM knows of."""
    hidden_portraits: dict[str, str] = {}

    def amend(self, name: str, /, **changes: Any) -> Self:
        """Return the state with some of one character's fields changed."""
        was = self.characters[name]
        changed = replace(was, **changes)
        if changed == was:  # the same object keeps cached results valid
            return self
        return replace(self, characters=self.characters | {name: changed})

    def including(self, character: C) -> Self:
        return replace(self, characters=self.characters | {character.name: character})

    def joined_by(self, character: C) -> Self:
        """Return the state with a new character, who gets the next id."""
        id = self.characters_entered + 1
        return replace(self, characters_entered=id).including(replace(character, id=id))

    def renamed(self, old: str, new: str) -> Self:
        """Return the state with a character renamed.

        A game that keeps names anywhere else extends this, and `retired`.
        """
        characters = (
            replace(character, name=new) if character.name == old else character
            for character in self.characters.values()
        )
        return replace(self, characters={character.name: character for character in characters})

    def retired(self, name: str) -> Self:
        return replace(self, characters=without(self.characters, name))


AnyCast = CastState[Any, Any]


def locate(state: AnyCast, name: str, hidden: bool = False) -> Any:
    """The character of this name. Of two namesakes, `hidden` picks the hidden one."""
    if not hidden and (proper_name := match(name, state.characters)):
        return state.characters[proper_name]
    if hidden and name in state.characters and not match(name, state.hidden):
        raise Refusal("overtaken", f"{name} is no longer hidden. Open its card again.")
    if hidden:
        return _hidden_character(state, find(name, state.hidden, "a hidden character"))
    names = [*state.characters, *state.hidden]
    return _hidden_character(state, find(name, names, "a character at this table"))


def hidden_characters(state: AnyCast) -> list[Any]:
    return [_hidden_character(state, name) for name in state.hidden]


def character_field(
    name: str, label: str, among: Sequence[Character[Any]], preset: bool = True
) -> Field:
    """A choice of characters, with those off stage folded away. With `preset`, one is chosen."""
    here = [
        Option(character.name, character.name, "hidden") if character.hidden else character.name
        for character in among
        if not character.off_stage
    ]
    away = [
        Option(character.name, character.name, "off stage", extra=bool(here))
        for character in among
        if character.off_stage
    ]
    first = next(
        (character.name for character in among if not character.off_stage),
        among[0].name if among else None,
    )
    return choice(name, label, here + away, value=first if preset else None)


def target_field(name: str, label: str, among: Sequence[Character[Any]]) -> Field:
    """Return a choice of whom a move is done to, which is shown even if there is only one."""
    return character_field(name, label, among, preset=len(among) > 1)


def characters_field(name: str, label: str, among: Sequence[Character[Any]], **more: Any) -> Field:
    """A choice of any number of characters, with a button for each group of them."""
    kinds = "The players", "All hidden", "All NPCs in view", "All off stage"
    groups: dict[str, list[str]] = {kind: [] for kind in kinds}
    copies: dict[str, list[Character[Any]]] = {}
    for character in among:
        if character.off_stage:
            groups["All off stage"].append(character.name)
        else:
            copies.setdefault(original(character.name), []).append(character)
    for character in chain(*copies.values()):
        group = (
            "All hidden"
            if character.hidden
            else "All NPCs in view"
            if character.npc
            else "The players"
        )
        groups[group].append(character.name)
    for stem, numbered in copies.items():
        names = [character.name for character in numbered]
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


def not_controlled(state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
    if character.seat == seat.id or seat.is_gm:
        return None
    return Forbidden(f"Only {character.name}’s player and {state.gm.name} can do that.")


def is_hidden(state: AnyCast, seat: Seat, character: Character[Any]) -> Refusal | None:
    return (
        Refusal("hidden", f"{character.name} is hidden. Reveal them first.")
        if character.hidden
        else None
    )


def _hidden_character(state: AnyCast, name: str) -> Any:
    sheet = state.hidden[name]
    character = state.character_type(name, state.gm.id, True, shown=not sheet.secret, hidden=True)
    if sheet.secrets or name in state.hidden_portraits:
        portrait = state.hidden_portraits.get(name, "")
        character = replace(character, secret_sheet=sheet, portrait_id=portrait)
    return character.with_sheet(sheet.in_public())


@remembered
def _known_characters(state: AnyCast, seat: Seat) -> list[Any]:
    usable = (
        character
        for character in hidden_characters(state)
        if character.name not in state.characters
    )
    return [*state.characters.values(), *usable]


@remembered
def _played_characters(state: AnyCast, seat: Seat) -> list[Any]:
    return [character for character in _known_characters(state, seat) if character.seat == seat.id]


def _find_own_character(state: AnyCast, seat: Seat, name: str) -> Any:
    character = state.characters.get(name) or locate(state, name)
    if character.seat == seat.id:
        return character
    if match(name, state.hidden):
        require_revealable(state, name)
    raise Forbidden(
        f"{character.name} is played by {state.seats[character.seat].name}, not by you."
    )


def _in_words(value: object) -> str:
    if isinstance(value, Data):
        return " ".join(_in_words(part) for part in asdict(value).values())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_in_words, value)) if isinstance(value, tuple) else str(value)


ANYONE: Candidates[Any, Any] = Candidates(
    _known_characters, lambda state, _, name: state.characters.get(name) or locate(state, name)
)
"""Every character that a seat knows of. A move that uses a hidden one must bring it in."""
VISIBLE = ANYONE.unless(is_hidden)
OWN: Candidates[Any, Any] = Candidates(_played_characters, _find_own_character)
"""The characters that a seat plays, with the GM's hidden ones."""
KEPT = VISIBLE.unless(not_controlled)
"""The visible characters that a seat plays, or all of them for the GM."""
