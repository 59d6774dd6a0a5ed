"""One open table page: what it was last sent, and so what it needs now."""

import time
from collections.abc import Mapping
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from stakes.core.seats import Seat, SeatId
from stakes.core.table_events import Joined
from stakes.service.room import Room
from stakes.store.outbox import WHOLE_TABLE
from stakes.web import bundles
from stakes.web.live.parts import Frame, OpenParts, Parts
from stakes.web.live.story import RECENT, Story

T = TypeVar("T")

_FURTHEST_BACK = 5 * RECENT
_MOST_THREADS = 12
_QUICK_ENTRIES = 3
"""The number of entries that is always quick to draw."""
_RENDERERS: WeakKeyDictionary[Room, tuple[Parts, Story]] = WeakKeyDictionary()


def renderers_of(room: Room) -> tuple[Parts, Story]:
    """Return the renderers that all of a room's pages share. They leave memory with the room."""
    if room not in _RENDERERS:
        _RENDERERS[room] = Parts(room.id, room.presenter), Story(room.id, room.table)
    return _RENDERERS[room]


class Screen:
    def __init__(
        self, room: Room, seat: SeatId, wants: OpenParts, after: int | None = None
    ) -> None:
        self.wants = wants
        self._room, self._seat, self._position = room, seat, after
        self._parts, self._story = renderers_of(room)
        self._status: object = None
        self._top = ""
        self._typing_seen = time.monotonic()
        self._frame: Frame | None = None

    async def update(self) -> dict[str, Any]:
        """Return the parts that differ, so nothing at all if this seat's view is the same."""
        room, wants = self._room, self.wants
        seen = len(room.table.log.seen_by(room.table.seats[self._seat]))
        close_behind = self._position is not None and 0 <= seen - self._position <= _QUICK_ENTRIES
        presenter = room.presenter
        if close_behind and (not presenter.is_crowded or presenter.has_ready(self._seat, wants)):
            return self._update(wants)
        return await room.run_in_thread(lambda: self._update(wants))

    def welcome(self) -> dict[str, int]:
        """Return where a page that has just opened starts reading: at a recap, for a latecomer."""
        log, last_own = self._room.table.log, self._last_own()
        latest = log.entries[log.seen_by(self._room.table.seats[self._seat])[max(0, last_own - 1)]]
        late = latest.seat == self._seat and isinstance(latest.events[0], Joined)
        return {"last_own": last_own, "late_for": log.knowledge.public.session if late else 0}

    def _last_own(self) -> int:
        """Return the position of this seat's latest move, as a sign of how far it has read."""
        log = self._room.table.log
        seen = log.seen_by(self._room.table.seats[self._seat])
        recent = range(len(seen), max(0, len(seen) - _FURTHEST_BACK), -1)
        for position in recent:
            entry = log.entries[seen[position - 1]]
            if entry.seat == self._seat and not entry.by:
                return position
        return recent.stop

    def _update(self, wants: OpenParts) -> dict[str, Any]:
        room = self._room
        update: dict[str, Any] = {}
        seat_cache = room.presenter.known(self._seat)
        seat, outline = seat_cache.seat, room.presenter.outline(seat_cache.state)
        if (position := len(room.table.log.seen_by(seat))) != self._position:
            update |= self._story.news(seat, self._position, position)
            self._position = position
        status = {
            "scripts": bundles.digest(),
            "name": room.table.name,
            "role": seat.role,
            "your_move": outline.waits_on(seat) or seat.id in room.table.log.index.called,
            "threads": self._threads(seat),
            "paused": outline.paused,
            "notices_stopped": self._notices_stopped(seat),
            "invitation_shown": seat_cache.state.arrangements.invitation_shown,
            "scene_picture": seat_cache.state.arrangements.scene_picture,
        }
        if status != self._status:
            update["status"] = self._status = status
        if typing := self._typing():
            update["typing"] = typing
        here = room.connections.here
        top = self._parts.top(seat_cache, outline, here if seat.id in here else here | {seat.id})
        if top != self._top:
            update["top"] = self._top = top
            if outline.clocks:
                update["now"] = time.time()
        frame, was = self._parts.frame(seat_cache, wants), self._frame
        if frame is not was:
            if (prompts := _changes(frame.prompts, was and was.prompts)) is not None:
                update["prompts"] = prompts
            if frame.cards is not None:
                cards = _changes(
                    frame.cards, was and was.cards, was and was.more_cards != frame.more_cards
                )
                if cards is not None:
                    joined = [(key, html and "".join(html)) for key, html in cards]
                    update |= {"cards": joined, "more_cards": frame.more_cards}
            self._frame = frame
        return update

    def _threads(self, seat: Seat) -> list[dict[str, Any]]:
        """Return this seat's private threads, the latest first."""
        if not (log := self._room.table.log).index.private_threads:
            return []
        seats, threads = self._room.table.seats, []
        for hearers, number in log.index.private_threads.items():
            members = [seats[int(id)] for id in hearers.split()]
            if seat in members and not any(member.removed for member in members):
                is_own = log.entries[number].seat == seat.id
                others = [member.name for member in members if member != seat]
                latest = log.position(seat, number)
                threads.append({"hearers": hearers, "to": others, "latest": latest, "own": is_own})
        return sorted(threads, key=itemgetter("latest"))[-_MOST_THREADS:][::-1]

    def _typing(self) -> list[str]:
        """Return who else has been typing to everyone since the last update."""
        typed_at, since = self._room.connections.typed_at, self._typing_seen
        if not typed_at:
            return []
        self._typing_seen = max(typed_at.values())
        seats = self._room.table.seats
        return [seats[id].name for id, at in typed_at.items() if at > since and id != self._seat]

    def _notices_stopped(self, seat: Seat) -> bool:
        if not (addresses := self._room.addresses):
            return False
        owners = (seat.id, WHOLE_TABLE) if seat.is_gm else (seat.id,)
        return any(address.trouble for address in map(addresses.get, owners) if address)


def _changes(
    now: Mapping[str, T], was: Mapping[str, T] | None, anyway: object = False
) -> list[tuple[str, T | None]] | None:
    """Return every key in order, with its item if that is new, or None if nothing has changed."""
    if was is None:
        return list(now.items())
    if now == was and [*now] == [*was] and not anyway:
        return None
    return [(key, None if was.get(key) == item else item) for key, item in now.items()]
