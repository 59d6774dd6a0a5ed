"""Keeps what was worked out from a state until something that it read has changed.

A state is immutable, and a move replaces only a few of its fields. So a function of the state is
handed a proxy that notes which fields it reads, and its result holds for as long as those fields
are the very same objects. No rule has to say what it depends on.
"""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from itertools import compress, count
from operator import is_not
from typing import Any, Generic, NoReturn, TypeVar, TypeVarTuple

from msgspec.structs import astuple

from stakes.core.seats import Seat

T = TypeVar("T")
S = TypeVar("S")
More = TypeVarTuple("More")
Build = Callable[[Any, Seat], T]

_BITS = [1 << place for place in range(1, 1024)]
_EVERYTHING = -1
_OUTSIDE = 1


class DependencyCache(Generic[T]):
    """What these functions give for one seat, as of one state at a time.

    A function that is marked in `outside` reads something beside the state as well.
    """

    def __init__(self, builds: Sequence[Build[T]], seat: Seat, outside: Sequence[bool]) -> None:
        self.seat, self._builds, self._outside = seat, builds, outside
        self._state: Any = None
        self._results: list[Any] = [None] * len(builds)
        self._reads = [_EVERYTHING] * len(builds)
        """A bit mask for each function, of the fields that it read."""
        self._parts: dict[Callable[..., Any], tuple[int, Any, tuple[Any, ...]]] = {}
        """For each `remembered` function: what it read, its result, and its other arguments."""

    def results(self, state: Any, outside_changed: bool) -> list[T]:
        # Forget the state until every result is rebuilt, in case a function raises.
        previous, self._state = self._state, None
        changed = _EVERYTHING
        if previous is not None:
            fields = compress(_BITS, map(is_not, astuple(state), astuple(previous)))
            changed = sum(fields, _OUTSIDE if outside_changed else 0)
        if self._parts:
            parts = self._parts.items()
            self._parts = {build: part for build, part in parts if not part[0] & changed}
        for place in compress(count(), map(changed.__and__, self._reads)):
            read, self._results[place] = self._build_and_track(self._builds[place], state)
            self._reads[place] = read | _OUTSIDE if self._outside[place] else read
        self._state = state
        return self._results

    def part(self, build: Callable[..., Any], state: Any, *more: Any) -> tuple[int, Any]:
        if (cached := self._parts.get(build)) is None or cached[2] != more:
            cached = self._parts[build] = *self._build_and_track(build, state, *more), more
        return cached[:2]

    def _build_and_track(
        self, build: Callable[..., Any], state: Any, *more: Any
    ) -> tuple[int, Any]:
        proxy = _proxy_class(state.__class__)()
        proxy._dependency_cache, proxy._state, proxy._fields_read = self, state, 0
        try:
            result = build(proxy, self.seat, *more)
        except TypeError:  # it copies, compares or encodes the state as a whole
            return _EVERYTHING, build(state, self.seat, *more)
        return proxy._fields_read, result


def remembered(build: Callable[[S, Seat, *More], T]) -> Callable[[S, Seat, *More], T]:
    """Cache a costly part of a prompt, so that a table keeps it while the rest changes.

    Any further arguments must also stay equal for it to be kept.
    """

    @wraps(build)
    def cached(state: Any, seat: Seat, *more: *More) -> T:
        if type(state).__base__ is not _StateProxy or seat is not state._dependency_cache.seat:
            return build(state, seat, *more)
        result: T
        fields_read, result = state._dependency_cache.part(build, state._state, *more)
        state._fields_read |= fields_read
        return result

    return cached


class _StateProxy:
    __slots__ = ("__dict__", "_dependency_cache", "_fields_read", "_state")
    _dependency_cache: DependencyCache[Any]
    _fields_read: int
    _state: Any

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError


class _TrackedField:
    def __init__(self, name: str, bit: int) -> None:
        self._name, self._bit = name, bit

    def __get__(self, proxy: _StateProxy, owner: type) -> Any:
        proxy._fields_read |= self._bit
        value = getattr(proxy._state, self._name)
        setattr(proxy, self._name, value)  # so that only the first reading comes here
        return value


@cache
def _proxy_class(kind: Any) -> type[_StateProxy]:
    """A class with the state's methods and properties, whose fields note that they were read."""
    names = kind.__struct_fields__
    inherited = (member for base in reversed(kind.__mro__) for member in vars(base).items())
    body = {name: value for name, value in inherited if not name.startswith("__")}
    body |= {name: _TrackedField(name, bit) for name, bit in zip(names, _BITS, strict=False)}
    # With `__class__`, isinstance() and super() take it for the state.
    body |= {"__class__": kind, "__struct_fields__": names}
    return type(kind.__name__, (_StateProxy,), body)
