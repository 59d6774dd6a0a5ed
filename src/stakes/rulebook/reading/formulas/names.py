"""What is known of a name that a move gives a value, before the move runs."""

from typing import Literal, NamedTuple

Members = Literal["", "holders", "things"]


class Name(NamedTuple):
    """A name that a move gives a value: an answer, a `let`, or a line of its roll."""

    members: Members = ""
    """What it stands for, beside its number."""
    is_for_many: bool = False
    shows_label: bool = False
    labels: tuple[str, ...] | None = None
    """All that it can be, where that is known."""
    is_several: bool = False
    is_a_number: bool = False
    """Whether it is surely nothing more, though it might be taken for someone."""
    names_dice: bool = False
    """Whether it chooses among handfuls such as 2d6, which are only labels."""
