"""Frozen data, and the limits on what people may put in it."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, dataclass_transform

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

__all__ = [
    "MOST_SEATS",
    "MOST_SHEETS",
    "Data",
    "Name",
    "Phrase",
    "Text",
    "replace",
    "tag_of",
    "unusual",
    "without",
]

K = TypeVar("K")
V = TypeVar("V")

MOST_SEATS = 32
MOST_SHEETS = 1_000
NAME_LETTERS = 200
TEXT_LETTERS = 20_000

Phrase = Annotated[str, Meta(max_length=NAME_LETTERS)]
"""One line, which may be empty."""

Name = Annotated[str, Meta(min_length=1, max_length=NAME_LETTERS)]

Text = Annotated[str, Meta(max_length=TEXT_LETTERS)]
"""Any number of lines. It may be empty unless its field is required."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Data(Struct, frozen=True, gc=False):
    """An immutable record. Its dictionaries are never changed either: `a | {k: v}` makes anew.

    So it can be part of no cycle, and the garbage collector need not track it.
    """


def unusual(record: Data) -> dict[str, Any]:
    """The fields that are not at their defaults."""
    defaults = asdict(type(record)())
    return {name: value for name, value in asdict(record).items() if value != defaults[name]}


def without(mapping: Mapping[K, V], key: K) -> dict[K, V]:
    rest = {**mapping}
    rest.pop(key, None)
    return rest


def tag_of(kind: Any) -> str:
    """The name that a move, an event or a study goes by outside."""
    return str(kind.__struct_config__.tag)
