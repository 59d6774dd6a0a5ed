"""One open table page: what it was last sent, and so what it needs now."""

import time
from collections.abc import Mapping
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from stakes.core.seats import Seat, SeatId
from stakes.core.table_events import Joined
from stakes.service.room import Room
from stakes.store.outbox import WHOLE_TABLE
from stakes.web.live.parts import Frame, OpenParts, Parts
from stakes.web.live.story import RECENT, Story

T = TypeVar("T")

_FURTHEST_BACK = 5 * RECENT
_FEW = 3
"""Entries that are always quick to draw."""
_DRAWN: WeakKeyDictionary[Room, tuple[Parts, Story]] = WeakKeyDictionary()


def drawings_of(room: Room) -> tuple[Parts, Story]:
    """Return the HTML that all of a room's pages share. It leaves memory with the room."""
    if room not in _DRAWN:
        _DRAWN[room] = Parts(room.id, room.presenter), Story(room.id, room.table)
    return _DRAWN[room]


class Screen:
    def __init__(
        self, room: Room, seat: SeatId, wants: OpenParts, after: int | None = None
    ) -> None:
        self.wants = wants
        self._room, self._seat, self._position = room, seat, after
        self._parts, self._story = drawings_of(room)
        self._status: object = None
        self._top = ""
        self._frame: Frame | None = None

    async def update(self) -> dict[str, Any]:
        """Only the parts that differ, so nothing at all if this seat's view is the same."""
        room, wants = self._room, self.wants
        seen = len(room.table.log.seen_by(room.table.seats[self._seat]))
        close_behind = self._position is not None and 0 <= seen - self._position <= _FEW
        presenter = room.presenter
        if close_behind and (not presenter.is_crowded or presenter.has_ready(self._seat, wants)):
            return self._update(wants)
        return await room.run_in_thread(lambda: self._update(wants))

    def welcome(self) -> dict[str, int]:
        """Where a page that has just opened starts reading: at a recap, for a latecomer."""
        log, last_own = self._room.table.log, self._last_own()
        latest = log.entries[log.seen_by(self._room.table.seats[self._seat])[max(0, last_own - 1)]]
        late = latest.seat == self._seat and isinstance(latest.events[0], Joined)
        return {"last_own": last_own, "late_for": log.knowledge.public.session if late else 0}

    def _last_own(self) -> int:
        """The position of this seat's latest move, as a sign of how far it has read."""
        log = self._room.table.log
        seen = log.seen_by(self._room.table.seats[self._seat])
        recent = range(len(seen), max(0, len(seen) - _FURTHEST_BACK), -1)
        own = (n for n in recent if (e := log.entries[seen[n - 1]]).seat == self._seat and not e.by)
        return next(own, recent.stop)

    def _update(self, wants: OpenParts) -> dict[str, Any]:
        room, update = self._room, dict[str, Any]()
        known = room.presenter.known(self._seat)
        seat, outline = known.seat, room.presenter.outline(known.state)
        if (position := len(room.table.log.seen_by(seat))) != self._position:
            update |= self._story.news(seat, self._position, position)
            self._position = position
        status = {
            "role": seat.role,
            "your_move": outline.waits_on(seat),
            "paused": outline.paused,
            "notices_stopped": self._notices_stopped(seat),
            "invitation_shown": known.state.arrangements.invitation_shown,
            "scene_picture": known.state.arrangements.scene_picture,
        }
        if status != self._status:
            update["status"] = self._status = status
        if (
            top := self._parts.top(known.state, outline, room.connections.here | {seat.id})
        ) != self._top:
            update["top"] = self._top = top
            if outline.clocks:
                update["now"] = time.time()
        if (frame := self._parts.frame(known, wants)) is not (was := self._frame):
            if (prompts := _news(frame.prompts, was and was.prompts)) is not None:
                update["prompts"] = prompts
            if frame.cards is not None:
                cards = _news(
                    frame.cards, was and was.cards, was and was.more_cards != frame.more_cards
                )
                if cards is not None:
                    update |= {"cards": cards, "more_cards": frame.more_cards}
            self._frame = frame
        return update

    def _notices_stopped(self, seat: Seat) -> bool:
        if not (addresses := self._room.addresses):
            return False
        owners = (seat.id, WHOLE_TABLE) if seat.is_gm else (seat.id,)
        return any(each.trouble for each in map(addresses.get, owners) if each)


def _news(
    now: Mapping[str, T], was: Mapping[str, T] | None, anyway: object = False
) -> list[tuple[str, T | None]] | None:
    """Every key in order, with its item if that is new. None if nothing at all has changed."""
    if was is None:
        return list(now.items())
    if now == was and [*now] == [*was] and not anyway:
        return None
    return [(key, None if was.get(key) == item else item) for key, item in now.items()]
