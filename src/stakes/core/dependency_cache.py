"""Keeps what was worked out from a state until something that it read has changed.

A state is immutable, and a move replaces only a few of its fields. So a function of the state is
handed a stand-in that notes which fields it reads, and its result holds for as long as those fields
are the very same objects. No rule has to say what it depends on.
"""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from itertools import compress, count
from operator import is_not
from typing import Any, Generic, NoReturn, TypeVar

from msgspec.structs import astuple

from stakes.core.seats import Seat

T = TypeVar("T")
S = TypeVar("S")
Build = Callable[[Any, Seat], T]

_BITS = [1 << place for place in range(1, 1024)]
_EVERYTHING = -1
_OUTSIDE = 1


class DependencyCache(Generic[T]):
    """What these functions give for one seat, as of one state at a time.

    Those that are `outside` read something beside the state as well.
    """

    def __init__(self, builds: Sequence[Build[T]], seat: Seat, outside: Sequence[bool]) -> None:
        self.seat, self._builds, self._outside = seat, builds, outside
        self._state: Any = None
        self._results: list[Any] = [None] * len(builds)
        self._reads = [_EVERYTHING] * len(builds)
        """For each function, a bit for each field that it read."""
        self._parts: dict[Build[Any], tuple[int, Any]] = {}

    def results(self, state: Any, outside_changed: bool) -> list[T]:
        # Until all are worked out they are of no one state, in case one of them raises.
        was, self._state, changed = self._state, None, _EVERYTHING
        if was is not None:
            fields = compress(_BITS, map(is_not, astuple(state), astuple(was)))
            changed = sum(fields, _OUTSIDE if outside_changed else 0)
        if self._parts:
            self._parts = {key: it for key, it in self._parts.items() if not it[0] & changed}
        for place in compress(count(), map(changed.__and__, self._reads)):
            read, self._results[place] = self._work_out(self._builds[place], state)
            self._reads[place] = read | _OUTSIDE if self._outside[place] else read
        self._state = state
        return self._results

    def part(self, build: Build[Any], state: Any) -> tuple[int, Any]:
        if (kept := self._parts.get(build)) is None:
            kept = self._parts[build] = self._work_out(build, state)
        return kept

    def _work_out(self, build: Build[Any], state: Any) -> tuple[int, Any]:
        watched = _stand_in_for(state.__class__)()
        watched._memory, watched._state, watched._read = self, state, 0
        try:
            result = build(watched, self.seat)
        except TypeError:  # it copies, compares or encodes the state as a whole
            return _EVERYTHING, build(state, self.seat)
        return watched._read, result


def remembered(build: Callable[[S, Seat], T]) -> Callable[[S, Seat], T]:
    """Decorates a costly part of a prompt, so that a table keeps it while the rest changes."""

    @wraps(build)
    def recall(state: Any, seat: Seat) -> T:
        if type(state).__base__ is not _Watched or seat is not state._memory.seat:
            return build(state, seat)
        result: T
        read, result = state._memory.part(build, state._state)
        state._read |= read
        return result

    return recall


class _Watched:
    __slots__ = ("__dict__", "_memory", "_read", "_state")
    _memory: DependencyCache[Any]
    _read: int
    _state: Any

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError


class _Field:
    def __init__(self, name: str, bit: int) -> None:
        self._name, self._bit = name, bit

    def __get__(self, watched: _Watched, owner: type) -> Any:
        watched._read |= self._bit
        value = getattr(watched._state, self._name)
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
