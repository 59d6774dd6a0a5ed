"""Traits that an edit of a sheet renames, whose values go with them."""

from collections.abc import Iterator
from difflib import get_close_matches

from stakes.rulebook.running.parts import Kind, Things
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import Holder
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import Field, Option, Refusal, choice, quoted

_QUESTION = "If you changed a name in a list"


def fields_for(kind: Kind) -> tuple[Field, ...]:
    """Return the question that tells a new name from a new thing, on sheets where that matters."""
    options = Option("same", "It is the same thing"), Option("other", "It is another thing")
    hint = "The same thing keeps what play has done to it."
    asking = choice("renamed", _QUESTION, options, required=False, hint=hint)
    return (asking,) if any(map(_can_be_renamed, kind.lists.values())) else ()


def values_moved(holder: Holder, edited: Sheet, renamed: str | None) -> Iterator[tuple[str, str]]:
    """Yield the old slot and the new of each value that goes with a name. Ask rather than guess."""
    for old, new in _values_in_doubt(holder, edited):
        was, now = name_of(old), name_of(new)
        if renamed == "same" or key_of(was) == key_of(now):
            yield old, new
        elif not renamed:
            question = f"Is {quoted(now)} the same thing as {quoted(was)}?"
            raise Refusal("renamed", f"{question} Say so under “{_QUESTION}”.")


def _can_be_renamed(things: Things) -> bool:
    is_free = things.scale.own or not things.options
    return things.is_written and bool(things.values) and is_free


def _values_in_doubt(holder: Holder, edited: Sheet) -> Iterator[tuple[str, str]]:
    for things in filter(_can_be_renamed, holder.kind.lists.values()):
        before, after = things.names(holder), edited.by_label.get(things.label, {})
        # One option in the place of another is a different thing.
        gone = [name for name in before if name not in (*after, *things.options)]
        come = [name for name in after if name not in (*before, *things.options)]
        for old, new in _paired(gone, come):
            for key in things.values:
                if (slot := f"{things.key}/{old}\n{key}") in holder.now:
                    yield slot, f"{things.key}/{new}\n{key}"


def _paired(gone: list[str], come: list[str]) -> Iterator[tuple[str, str]]:
    """Pair those that are much alike, and then the rest in order."""
    unlike, left = [], {name.casefold(): name for name in come}
    for old in gone:
        if close := get_close_matches(old.casefold(), left, n=1):
            yield old, left.pop(close[0])
        else:
            unlike.append(old)
    yield from zip(unlike, left.values(), strict=False)
