"""How a game's sheets are written in files."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

T = TypeVar("T")


class SheetFormat(Generic[T]):
    @property
    def columns(self) -> Mapping[str, str]:
        """Each heading that a spreadsheet may use, to the column that it means."""
        raise NotImplementedError

    listing: ClassVar[str] = ""
    """The column whose cells hold several things, separated by semicolons."""

    def under(self, rules: Any) -> Self:
        """Return the format under these house rules. Most formats do not depend on them."""
        return self

    def read(self, fields: Mapping[str, Any]) -> T:
        """A sheet from a row or a record, or `Unreadable`. Keys are as `key_name` gives them."""
        raise NotImplementedError

    def problems(self, sheet: T, rules: Any, player: bool) -> Iterable[str]:
        """Why a table under these house rules would refuse it."""
        return ()

    def objections(self, sheet: T, rules: Any, player: bool) -> list[str]:
        """Return `problems` as a list, making sure that the game did not give one string."""
        problems: Any = self.problems(sheet, rules, player)
        if problems is None or isinstance(problems, str):
            raise TypeError(f"{type(self).__name__}.problems must yield sentences, or list them.")
        return list(problems)


def pieces(cell: str) -> list[str]:
    """The things in a cell, which are parted by semicolons or line breaks.

    >>> pieces(" Brave;; Rash\\nVain; ")
    ['Brave', 'Rash', 'Vain']
    """
    parts = (part.strip() for line in cell.splitlines() for part in line.split(";"))
    return [part for part in parts if part]
