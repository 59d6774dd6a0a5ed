"""Follows secrets through a move: from the sheets into its formulas, its names and its dice.

One name can be open on a player's sheet and secret on a foe's, so this is done as the move runs.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import TypeVar

from stakes.rulebook.running.world import GM, OPEN, Frame, Holder, Keeper, Place

T = TypeVar("T")
Keeping = Callable[[Frame], Keeper]
MARK = "?"
"""Under a name and this, a frame has the keeper of a secret that has gone into that name."""


def joined(*keepers: Keeper) -> Keeper:
    """Return who may know all of some secrets. Only the GM knows those of two players."""
    return reduce(
        lambda one, other: GM if one and other and one != other else one or other, keepers, OPEN
    )


def keeper_for(holder: Holder, seen_by: str) -> Keeper:
    if seen_by == "everyone":
        return OPEN
    return holder.id if seen_by == "owner" and holder.is_a_players else GM


def keeper_at(place: Place) -> Keeper:
    holder = place[0].owner_of(place[1])
    return keeper_for(holder, holder.kind.seen_by_at(place[1]))


def keeper_of_all(gather: Callable[[Frame], list[Place]]) -> Keeping:
    return lambda frame: joined(*map(keeper_at, gather(frame)))


def keeper_of_name(frame: Frame, name: str) -> Keeper:
    """Return whose secret one of a frame's names holds, or stands for."""
    key, names = name.rstrip(":@"), frame.names
    places = filter(None, map(frame.world.place_of, names.get(f"{key}@", ())))
    marks = (names.get(own + MARK, OPEN) for own in (key, key.partition(" ")[0]))
    return joined(*marks, *map(keeper_at, places))


def mark(frame: Frame, keys: Iterable[str], keeper: Keeper) -> None:
    for key in keys if keeper else ():
        frame.names[key + MARK] = joined(frame.names.get(key + MARK, OPEN), keeper)


def noting_name(key: str, read: Callable[[Frame], T]) -> Callable[[Frame], T]:
    """Return a reading of one of a move's names that notes its secret."""

    def noting(frame: Frame) -> T:
        _note(frame, keeper_of_name(frame, key))
        return read(frame)

    return noting


def noting_places(gather: Callable[[Frame], list[Place]]) -> Callable[[Frame], list[Place]]:
    def noting(frame: Frame) -> list[Place]:
        places = gather(frame)
        _note(frame, *map(keeper_at, places))
        return places

    return noting


def watched(read: Callable[[Frame], T], frame: Frame) -> tuple[T, Keeper]:
    """Return what a formula gives, and who may know all that it read."""
    before, frame.world.keeper = frame.world.keeper, OPEN
    value, keeper = read(frame), frame.world.keeper
    _note(frame, before)
    return value, keeper


def going_into(keys: Iterable[str], read: Callable[[Frame], T]) -> Callable[[Frame], T]:
    """Return a formula that makes these names as secret as what it reads."""

    def marking(frame: Frame) -> T:
        value, keeper = watched(read, frame)
        mark(frame, keys, keeper)
        return value

    return marking


def _note(frame: Frame, *keepers: Keeper) -> None:
    frame.world.keeper = joined(frame.world.keeper, *keepers)
