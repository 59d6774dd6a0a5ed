"""Keeps what was worked out from a state until something that it read has changed.

A state is immutable, and a move replaces only a few of its fields. So a function of the state is
handed a stand-in that notes which fields it reads, and its result holds for as long as those fields
are the very same objects. No rule has to say what it depends on.
"""

from collections.abc import Callable, Iterable
from functools import cache, wraps
from itertools import compress
from operator import is_not
from typing import Any, NoReturn, TypeVar

from msgspec.structs import astuple

from stakes.core.seats import Seat

T = TypeVar("T")
S = TypeVar("S")
Build = Callable[[Any, Seat], T]

_BITS = [1 << place for place in range(1024)]
_EVERYTHING = -1


class Memory:
    """One seat's results, as of one state at a time."""

    def __init__(self, state: Any, seat: Seat) -> None:
        self.state, self.seat = state, seat
        self._stand_in = _stand_in_for(state.__class__)
        self._kept: dict[object, tuple[int, Any]] = {}
        """By function: a bit for each field that it read, and its result."""

    def move_on(self, state: Any) -> None:
        if state is not self.state:
            changed = sum(compress(_BITS, map(is_not, astuple(state), astuple(self.state))))
            self._kept = {key: kept for key, kept in self._kept.items() if not kept[0] & changed}
            self.state = state

    def forget(self, builds: Iterable[Build[Any]]) -> None:
        """For functions that read more than the state."""
        for build in builds:
            self._kept.pop(build, None)

    def results(self, builds: Iterable[Build[T]]) -> list[T]:
        kept = self._kept.get
        return [(kept(build) or self._work_out(build))[1] for build in builds]

    def _work_out(self, build: Build[T]) -> tuple[int, T]:
        watched = self._stand_in(self)
        try:
            result = build(watched, self.seat)
        except TypeError:  # it copies, compares or encodes the state as a whole
            result, watched._read = build(self.state, self.seat), _EVERYTHING
        kept = self._kept[build] = watched._read, result
        return kept


def remembered(build: Callable[[S, Seat], T]) -> Callable[[S, Seat], T]:
    """Decorates a costly part of a prompt, so that a table keeps it while the rest changes."""

    @wraps(build)
    def recall(state: Any, seat: Seat) -> T:
        if type(state).__base__ is not _Watched or seat is not (memory := state._memory).seat:
            return build(state, seat)
        result: T
        read, result = memory._kept.get(build) or memory._work_out(build)
        state._read |= read
        return result

    return recall


class _Watched:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._read = memory, 0

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError


class _Field:
    def __init__(self, name: str, bit: int) -> None:
        self._name, self._bit = name, bit

    def __get__(self, watched: _Watched, owner: type) -> Any:
        watched._read |= self._bit
        value = getattr(watched._memory.state, self._name)
        setattr(watched, self._name, value)  # so that only the first reading comes here
        return value


@cache
def _stand_in_for(kind: Any) -> type[_Watched]:
    """A class with the state's methods and properties, whose fields note that they were read."""
    names = kind.__struct_fields__
    inherited = (item for each in reversed(kind.__mro__) for item in vars(each).items())
    body = {name: value for name, value in inherited if not name.startswith("__")}
    body |= {name: _Field(name, bit) for name, bit in zip(names, _BITS, strict=False)}
    # With `__class__`, isinstance() and super() take it for the state.
    return type(kind.__name__, (_Watched,), body | {"__class__": kind, "__struct_fields__": names})
