"""Traits that an edit of a sheet renames, whose values go with them."""

from collections.abc import Iterator
from difflib import get_close_matches

from stakes.rulebook.running.world import Holder
from stakes.rulebook.sheet import Sheet


def values_moved(holder: Holder, edited: Sheet) -> Iterator[tuple[str, str]]:
    """Yield the old slot and the new of each value that play has given a renamed trait."""
    for things in (things for things in holder.kind.lists.values() if things.is_written):
        before, after = things.names(holder), edited.by_label.get(things.label, {})
        # One option in the place of another is a different thing.
        gone = [name for name in before if name not in (*after, *things.options)]
        come = [name for name in after if name not in (*before, *things.options)]
        for old, new in _paired(gone, come):
            for key in things.values:
                if (slot := f"{things.key}/{old}\n{key}") in holder.now:
                    yield slot, f"{things.key}/{new}\n{key}"


def _paired(gone: list[str], come: list[str]) -> Iterator[tuple[str, str]]:
    """Pair those that are much alike, and then the rest in order, if there are as many of each."""
    unlike, left = [], {name.casefold(): name for name in come}
    for old in gone:
        if close := get_close_matches(old.casefold(), left, n=1):
            yield old, left.pop(close[0])
        else:
            unlike.append(old)
    if len(unlike) == len(left):
        yield from zip(unlike, left.values(), strict=True)
