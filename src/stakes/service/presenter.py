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
"""Seats times sheets, or times the items of whatever else a state has most of."""


class SeatCache:
    """What has been worked out for one seat, since its state or the moves that stand changed."""

    def __init__(
        self, state: State, seat: Seat, last_change: int, cautions: Mapping[str, str]
    ) -> None:
        self.state, self.seat, self.last_change, self.cautions = state, seat, last_change, cautions
        self.kept: dict[Hashable, Any] = {}


class PromptCache(Generic[T]):
    """What `finish` makes of each source's prompts, for the sources that are needed."""

    def __init__(
        self, table: Table[Any], needed: Collection[Needed], finish: Callable[[list[Prompt]], T]
    ) -> None:
        self._build = lambda *given: finish(usable(table.game, *given))
        self._sources = [each for each in table.sources if each.needed in needed]
        self._reads_log = [each.move.reads_log for each in self._sources]
        self._seats: dict[SeatId, tuple[DependencyCache[T], Mapping[str, str], int]] = {}

    def of(self, known: SeatCache) -> list[T]:
        seat, cautions = known.seat, known.cautions
        memory, cautioned, last_change = self._seats.get(seat.id, (None, None, None))
        if memory is None or memory.seat != seat or cautioned != cautions:
            builds = [partial(self._build, source, cautions) for source in self._sources]
            memory = DependencyCache(builds, seat, self._reads_log)
        self._seats[seat.id] = memory, cautions, known.last_change
        return memory.results(known.state, last_change != known.last_change)


class Presenter:
    def __init__(self, table: Table[Any]) -> None:
        self.table = table
        self._known: dict[SeatId, SeatCache] = {}
        self._truth: object = None
        self._shared: dict[Hashable, tuple[State, Any]] = {}
        self._counted: tuple[object, bool] = None, False

    def view(self, viewer: SeatId) -> bytes:
        """The API's view, as JSON."""
        known, count = self.known(viewer), len(self.table.log.entries)
        if (kept := known.kept.get("view")) is None or kept[0] != count:
            prompts = msgspec.Raw(b"[%b]" % b",".join(filter(None, self._as_json.of(known))))
            of_the_game = self.shared(self._json_state, known.state)
            view = self.table.view_of(known.seat, self.outline(known.state), of_the_game, prompts)
            kept = known.kept["view"] = count, encode(view)
        json: bytes = kept[1]
        return json

    def known(self, viewer: SeatId) -> SeatCache:
        if (known := self._current(viewer)) is None:
            table, state = self.table, self.table.log.knowledge.of(viewer)
            cautions = {} if state.paused else self.shared(table.game.cautions, state)
            seat = state.seats.get(viewer) or table.seats[viewer]
            known = self._known[viewer] = SeatCache(
                state, seat, table.log.index.last_change, cautions
            )
        return known

    def shared(self, build: Callable[..., T], state: Any, *more: Hashable) -> T:
        """`build(state, *more)`, for every seat that knows this state."""
        if self._truth is not (truth := self.table.log.knowledge.truth) or len(self._shared) > 200:
            self._shared, self._truth = {}, truth
        key = getattr(build, "__func__", build), id(state), more  # a bound method would be a cycle
        if (kept := self._shared.get(key)) is None:
            kept = self._shared[key] = state, build(state, *more)
        result: T = kept[1]
        return result

    def outline(self, state: State) -> Outline:
        clocks_at = len(self.table.log.entries) if state.arrangements.deadline else 0
        return self.shared(self._outline, state, clocks_at)

    @property
    def is_crowded(self) -> bool:
        """Whether work on this table can take long enough to hold up others."""
        if self._counted[0] is not (state := self.table.log.knowledge.truth):
            most = max([len(each) for each in astuple(state) if type(each) in (dict, tuple)])
            viewers = len(state.seats) + len(state.arrangements.spectators)
            self._counted = state, most * viewers > _CROWDED
        return self._counted[1]

    def has_ready(self, viewer: SeatId, part: Hashable) -> bool:
        return (known := self._current(viewer)) is not None and part in known.kept

    def _current(self, viewer: SeatId) -> SeatCache | None:
        known, log = self._known.get(viewer), self.table.log
        if known and known.state is log.knowledge.of(viewer):
            return known if known.last_change == log.index.last_change else None
        return None

    def _outline(self, state: State, _: int) -> Outline:
        return outline(self.table.game, self.table.log, state)

    def _json_state(self, state: State) -> msgspec.Raw:
        return msgspec.Raw(encode(self.table.game.view(state)))

    @cached_property
    def _as_json(self) -> PromptCache[bytes]:
        return PromptCache(self.table, ("always", "menu", "cards"), _without_brackets)


def _without_brackets(prompts: list[Prompt]) -> bytes:
    return encode(prompts)[1:-1] if prompts else b""
