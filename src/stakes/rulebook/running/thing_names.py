"""The names of things in lists, where a second Rope is called “Rope 2”."""

from collections.abc import Container, Iterator
from itertools import chain, count

from stakes.rulebook.sheet import key_of


def name_of(slot: str) -> str:
    """Return the name of the thing in a slot."""
    return slot.partition("/")[2].partition("\n")[0]


def names_for(name: str, known: Container[str]) -> Iterator[str]:
    """Yield a thing's name, and then each that it is a numbered copy of, up to a known key.

    >>> [*names_for("Room 1 2", {"room_1"})]
    ['Room 1 2', 'Room 1']
    """
    yield name
    original, _, number = name.rpartition(" ")
    if original and number.isdecimal() and key_of(name) not in known:
        yield from names_for(original, known)


def free_name(name: str, held: Container[str]) -> str:
    numbered = (f"{name} {number}" for number in count(2))
    return next(free for free in chain([name], numbered) if free not in held)
