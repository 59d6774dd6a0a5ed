"""Builds and encodes each part of a table's views once, for all who need it.

A seat's prompts come from many sources, and each source's are kept in the seat's `Memory` until
something that it read has changed. What depends on a state alone is shared by the seats that know
that state. So talk rebuilds nothing, and a move only what it touched.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial
from itertools import chain
from typing import Any, TypeVar

import msgspec
from msgspec.structs import astuple

from stakes.core.forms.prompts import Prompt
from stakes.core.memory import Build, Memory
from stakes.core.moves import Source
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.table.prompting import cautioned, usable
from stakes.table.table import Table
from stakes.table.view import Outline, outline

T = TypeVar("T")
encode = msgspec.json.Encoder().encode

_CROWDED = 400
"""Seats times sheets, or times the items of whatever else a state has most of."""


class PromptCache:
    """Each of a table's sources of prompts, with `finish` applied to what it gives."""

    def __init__(self, table: Table[Any], finish: Callable[[Prompt], Any]) -> None:
        def build(source: Source, state: State, seat: Seat) -> list[tuple[Prompt, Any]]:
            return [(each, finish(each)) for each in usable(table.game, source, state, seat)]

        self._finish = finish
        self.builds = {partial(build, source): source for source in table.sources}
        self.reading_the_log = [
            each for each, source in self.builds.items() if getattr(source.move, "reads_log", False)
        ]

    def gather(self, known: "Known", builds: Iterable[Build[Any]]) -> list[tuple[Prompt, Any]]:
        found = list(chain.from_iterable(known.memory.results(builds)))
        for place, (prompt, _) in enumerate(found) if known.cautions else ():
            if (warning := cautioned(prompt, known.cautions)) is not prompt:
                found[place] = warning, self._finish(warning)
        return found


class Known:
    """What has been worked out for one seat, since its state or the moves that stand changed."""

    def __init__(self, memory: Memory, last_change: int, cautions: dict[str, str]) -> None:
        self.memory, self.last_change, self.cautions = memory, last_change, cautions
        self.state, self.seat = memory.state, memory.seat
        self.kept: dict[Hashable, Any] = {}


class Presenter:
    def __init__(self, table: Table[Any]) -> None:
        self.table = table
        self._caches: list[PromptCache] = []
        self._known: dict[SeatId, Known] = {}
        self._truth: object = None
        self._shared: dict[Hashable, tuple[State, Any]] = {}

    def view(self, viewer: SeatId) -> bytes:
        """The API's view, as JSON."""
        known, count = self.known(viewer), len(self.table.log.entries)
        if (kept := known.kept.get("view")) is None or kept[0] != count:
            prompts = kept[1] if kept else self._json_prompts(known)
            of_the_game = self.shared(self._json_state, known.state)
            view = self.table.view_of(known.seat, self.outline(known.state), of_the_game, prompts)
            kept = known.kept["view"] = count, prompts, encode(view)
        json: bytes = kept[2]
        return json

    def known(self, viewer: SeatId) -> Known:
        if known := self._current(viewer):
            return known
        log, seat = self.table.log, self.table.seats[viewer]
        state, was = log.knowledge.of(viewer), self._known.get(viewer)
        if was and was.seat == seat:
            (memory := was.memory).move_on(state)
            for cache in self._caches if was.last_change != log.index.last_change else ():
                memory.forget(cache.reading_the_log)
        else:
            memory = Memory(state, seat)
        cautions = {} if state.paused else self.shared(self.table.game.cautions, state)
        known = self._known[viewer] = Known(memory, log.index.last_change, cautions)
        return known

    def shared(self, build: Callable[..., T], state: Any, *more: Hashable) -> T:
        """`build(state, *more)`, for every seat that knows this state."""
        if self._truth is not (truth := self.table.log.knowledge.truth) or len(self._shared) > 200:
            self._shared, self._truth = {}, truth
        if (kept := self._shared.get(key := (build, id(state), more))) is None:
            kept = self._shared[key] = state, build(state, *more)
        result: T = kept[1]
        return result

    def outline(self, state: State) -> Outline:
        clocks_at = len(self.table.log.entries) if state.arrangements.deadline else 0
        return self.shared(self._outline, state, clocks_at)

    def prompt_cache(self, finish: Callable[[Prompt], Any]) -> PromptCache:
        self._caches.append(cache := PromptCache(self.table, finish))
        return cache

    @property
    def is_crowded(self) -> bool:
        """Whether work on this table can take long enough to hold up others."""
        return self.shared(_is_crowded, self.table.log.knowledge.truth)

    def has_ready(self, viewer: SeatId, part: Hashable) -> bool:
        return (known := self._current(viewer)) is not None and part in known.kept

    def _current(self, viewer: SeatId) -> Known | None:
        known, log = self._known.get(viewer), self.table.log
        if known and known.state is log.knowledge.of(viewer):
            return known if known.last_change == log.index.last_change else None
        return None

    def _outline(self, state: State, _: int) -> Outline:
        return outline(self.table.game, self.table.log, state)

    def _json_state(self, state: State) -> msgspec.Raw:
        return msgspec.Raw(encode(self.table.game.view(state)))

    def _json_prompts(self, known: Known) -> msgspec.Raw:
        found = self._as_json.gather(known, self._as_json.builds)
        return msgspec.Raw(b"[%b]" % b",".join([json for _, json in found]))

    @cached_property
    def _as_json(self) -> PromptCache:
        return self.prompt_cache(encode)


def _is_crowded(state: State) -> bool:
    most = max([len(each) for each in astuple(state) if type(each) in (dict, tuple)])
    return most * (len(state.seats) + len(state.arrangements.spectators)) > _CROWDED
