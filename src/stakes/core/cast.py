"""Naming characters, for the games where the GM may keep some of them hidden."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from stakes.core import prompts
from stakes.core.data import MOST_SHEETS, replace, without
from stakes.core.display import Line
from stakes.core.game import Event, State
from stakes.core.names import find, match
from stakes.core.prompts import Field, Prompt
from stakes.core.refusal import Refusal, TooLarge
from stakes.core.seats import EVERYONE, THE_GM, Seats
from stakes.core.words import quoted


class Narrated(Event[State], tag="narrated/1"):
    audience = EVERYONE
    title: str
    text: str

    def tell(self, seats: Seats) -> Line:
        return Line(self.title, self.text, "heading")


class Hiding(Event[Any]):
    """For a state whose `hidden` maps names to sheets. A game gives `sheet` its type."""

    audience = THE_GM
    sheet: Any
    replaces: str = ""

    def apply(self, state: Any) -> Any:
        hidden = without(state.hidden, self.replaces) | {self.sheet.name: self.sheet}
        return replace(state, hidden=hidden)


class HiddenRemoved(Event[Any], tag="hidden_removed/1"):
    audience = THE_GM
    name: str
    retired: bool = False

    def apply(self, state: Any) -> Any:
        return replace(state, hidden=without(state.hidden, self.name))

    @property
    def reveals(self) -> str:
        return "" if self.retired else self.name

    def tell(self, seats: Seats) -> Line | None:
        return Line(f"{self.name} is retired, unseen.") if self.retired else None


def require_unused(name: str, *taken: Collection[str]) -> None:
    for names in taken:
        if clash := match(name, names):
            detail = f"There is already a character called {quoted(clash)}. Pick another name."
            raise Refusal("name_taken", detail)


def require_room(name: str, visible: Collection[str], hidden: Collection[str]) -> None:
    """Refuse a new character that cannot join. A player's `hidden` is always empty."""
    if len(visible) + len(hidden) >= MOST_SHEETS:
        raise TooLarge(f"A table holds at most {MOST_SHEETS:,} sheets. Retire some first.")
    require_unused(name, visible, hidden)


def locate(
    name: str, visible: Collection[str], hidden: Collection[str], secret: bool = False
) -> tuple[str, bool]:
    """A character's proper name, and whether it is hidden. `secret` settles a clash of names."""
    if not secret and (found := match(name, visible)):
        return found, False
    if secret:
        return find(name, hidden, "a hidden character"), True
    return find(name, [*visible, *hidden], "a character at this table"), True


def require_revealable(name: str, visible: Collection[str]) -> None:
    if clash := match(name, visible):
        raise Refusal(
            "name_taken",
            f"A character that everyone can see is also called {quoted(clash)}. "
            "Rename your hidden one first.",
        )


RETIRING = "They leave the story. Undo can bring them back."
REVEALING = "Everyone will see that they are here."
HIDDEN = prompts.flag("hidden", "Keep hidden until I reveal or use them")


@cache
def importing(hint: str, gm: bool) -> Prompt:
    sheets = Field("sheets", "A file of sheets", "sheets", required=True, hint=hint)
    fields = (sheets, HIDDEN) if gm else (sheets,)
    return Prompt("import", "Import from a file", "menu", fields, about="Characters", foreseen=True)


def about_each(
    move: str, label: str, names: Collection[str], *fields: Field, note: str = "", **given: bool
) -> Iterator[Prompt]:
    """The prompt, if there are any names, that a shortcut on each one's card opens."""
    if names:
        which = prompts.choice("name", "Which?", prompts.options(names))
        yield Prompt(move, label, "card", (which, *fields), given, note=note)


def copy_name(name: str, *taken: Collection[str]) -> str:
    """
    >>> copy_name("Guard 2", ["Guard", "Guard 2"])
    'Guard 3'
    """
    stem, _, last = name.rpartition(" ")
    stem = (stem if stem and last.isdecimal() else name)[:190]
    number = 2
    while any(match(f"{stem} {number}", names) for names in taken):
        number += 1
    return f"{stem} {number}"
