"""Builds and encodes each part of a table's views once, for all who need it.

A seat's prompts come from many sources, and each source's are kept in a `DependencyCache` until
something that it read has changed. What depends on a state alone is shared by the seats that know
that state. So talk rebuilds nothing, and a move only what it touched.

Results are kept as bytes where they can be. Objects that outlive a move cost more to free, once
they have left the processor's cache, than they would to build again.
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import astuple

from stakes.core.dependency_cache import DependencyCache
from stakes.core.forms.prompts import Prompt
from stakes.core.moves import Needed
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.table.prompting import usable
from stakes.table.table import Table
from stakes.table.view import Outline, outline

T = TypeVar("T")
encode = msgspec.json.Encoder().encode

_CROWDED = 400
"""The size past which a table is crowded: its viewers times its state's largest collection."""


class SeatCache:
    """What has been worked out for one seat, since its state or the moves that stand changed."""

    def __init__(
        self, state: State, seat: Seat, last_change: int, cautions: Mapping[str, str]
    ) -> None:
        self.state, self.seat, self.last_change, self.cautions = state, seat, last_change, cautions
        self.parts: dict[Hashable, Any] = {}


class PromptCache(Generic[T]):
    """A cache of what `finish` makes of each source's prompts, for the sources that are needed.

    Their forms may be unopened.
    """

    def __init__(
        self, table: Table[Any], needed: Collection[Needed], finish: Callable[[list[Prompt]], T]
    ) -> None:
        unopened = partial(usable, table.game, opened=False)
        self._build = lambda *args: finish(unopened(*args))
        self._sources = [source for source in table.sources if source.needed in needed]
        self._seats: dict[SeatId, tuple[DependencyCache[T], Mapping[str, str], int]] = {}

    def of(self, seat_cache: SeatCache) -> list[T]:
        seat, cautions = seat_cache.seat, seat_cache.cautions
        cache, last_cautions, last_change = self._seats.get(seat.id, (None, None, None))
        if cache is None or cache.seat != seat or last_cautions != cautions:
            own = [source for source in self._sources if seat.is_gm or not source.move.gm_only]
            builds = [partial(self._build, source, cautions) for source in own]
            cache = DependencyCache(builds, seat, [source.move.reads_log for source in own])
        self._seats[seat.id] = cache, cautions, seat_cache.last_change
        return cache.results(seat_cache.state, last_change != seat_cache.last_change)


class Presenter:
    def __init__(self, table: Table[Any]) -> None:
        self.table = table
        self._seat_caches: dict[SeatId, SeatCache] = {}
        self._truth: object = None
        self._shared: dict[Hashable, tuple[State, Any]] = {}
        self._crowded: tuple[object, bool] = None, False

    def view(self, viewer: SeatId) -> bytes:
        """Return the API's view, as JSON."""
        seat_cache, count = self.known(viewer), len(self.table.log.entries)
        if (cached := seat_cache.parts.get("view")) is None or cached[0] != count:
            prompts = msgspec.Raw(b"[%b]" % b",".join(filter(None, self._as_json.of(seat_cache))))
            game_view = self.shared(self._json_state, seat_cache.state)
            view = self.table.view_of(
                seat_cache.seat, self.outline(seat_cache.state), game_view, prompts
            )
            cached = seat_cache.parts["view"] = count, encode(view)
        json: bytes = cached[1]
        return json

    def known(self, viewer: SeatId) -> SeatCache:
        if (seat_cache := self._current(viewer)) is None:
            table, state = self.table, self.table.log.knowledge.of(viewer)
            cautions = {} if state.paused else self.shared(table.game.cautions, state)
            seat = state.seats.get(viewer) or table.seats[viewer]
            seat_cache = self._seat_caches[viewer] = SeatCache(
                state, seat, table.log.index.last_change, cautions
            )
        return seat_cache

    def shared(self, build: Callable[..., T], state: Any, *args: Hashable) -> T:
        """Return `build(state, *args)`, built once for all the seats that know this state."""
        truth = self.table.log.knowledge.truth
        if self._truth is not truth or len(self._shared) > 200:
            self._shared, self._truth = {}, truth
        key = getattr(build, "__func__", build), id(state), args  # a bound method would be a cycle
        if (cached := self._shared.get(key)) is None:
            cached = self._shared[key] = state, build(state, *args)
        result: T = cached[1]
        return result

    def outline(self, state: State) -> Outline:
        clocks_at = len(self.table.log.entries) if state.arrangements.deadline else 0
        return self.shared(self._outline, state, clocks_at)

    @property
    def is_crowded(self) -> bool:
        """Whether work on this table can take long enough to hold up others."""
        state = self.table.log.knowledge.truth
        if self._crowded[0] is not state:
            most = max([len(field) for field in astuple(state) if type(field) in (dict, tuple)])
            viewers = len(state.seats) + len(state.arrangements.spectators)
            self._crowded = state, most * viewers > _CROWDED
        return self._crowded[1]

    def has_ready(self, viewer: SeatId, part: Hashable) -> bool:
        return (seat_cache := self._current(viewer)) is not None and part in seat_cache.parts

    def _current(self, viewer: SeatId) -> SeatCache | None:
        seat_cache, log = self._seat_caches.get(viewer), self.table.log
        if seat_cache and seat_cache.state is log.knowledge.of(viewer):
            return seat_cache if seat_cache.last_change == log.index.last_change else None
        return None

    def _outline(self, state: State, _: int) -> Outline:
        return outline(self.table.game, self.table.log, state)

    def _json_state(self, state: State) -> msgspec.Raw:
        return msgspec.Raw(encode(self.table.game.view(state)))

    @cached_property
    def _as_json(self) -> PromptCache[bytes]:
        return PromptCache(self.table, ("always", "menu", "cards"), _without_brackets)


def _without_brackets(prompts: list[Prompt]) -> bytes:
    return encode([prompt.opened() for prompt in prompts])[1:-1] if prompts else b""
