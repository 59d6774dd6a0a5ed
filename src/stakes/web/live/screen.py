"""What one open table page shows, and what has changed since it was last told."""

import time
from array import array
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

import msgspec

from stakes.core.display import Card, Shortcut
from stakes.core.forms.prompts import Prompt
from stakes.core.seats import SeatId
from stakes.store.outbox import WHOLE_TABLE
from stakes.table.moves.talk import Said
from stakes.table.story import passages
from stakes.table.story.passages import Passage
from stakes.table.table import View
from stakes.web.live.room import Room
from stakes.web.templating import part

T = TypeVar("T")
Openings = dict[str, list[tuple[str, Prompt]]]
"""The prompts that a card's button could open, with their keys, by move."""
_encode = msgspec.json.Encoder().encode

RECENT = 80
"""How many entries a page starts with, and gets each time it asks for earlier ones."""
_FURTHEST_BACK = 5 * RECENT


class Screen:
    def __init__(self, room: Room, seat: SeatId, after: int | None = None) -> None:
        self._room = room
        self._seat = seat
        self._position = after
        # Hashes of what was sent, since thousands of these can be open.
        self._shown: dict[str, int] = {}
        self._lists: dict[str, array[int]] = {}

    def update(self) -> dict[str, Any]:
        """Only the parts that differ, so nothing at all if this seat's view is the same."""
        view = self._room.table.view(self._seat)
        prompts = {_key(prompt): prompt for prompt in view.prompts}
        update = self._story(view.position) | self._status(view) | self._top(view)
        if (news := self._news("prompts", prompts)) is not None:
            update["prompts"] = news
        return update | self._cards(view, prompts)

    def _status(self, view: View) -> dict[str, Any]:
        owners = (self._seat, WHOLE_TABLE) if view.seat.is_gm else (self._seat,)
        addresses = filter(None, map(self._room.addresses.get, owners))
        stopped = any(each.trouble for each in addresses)
        status = {
            "role": view.seat.role,
            "your_move": view.your_move,
            "paused": view.paused,
            "notices_stopped": stopped,
        }
        return {"status": status} if self._changed("status", status) else {}

    def _top(self, view: View) -> dict[str, Any]:
        """It is the same for every seat that knows the same, and the page marks its own."""
        game, state = self._room.table.game, self._room.table.log.knowledge.of(self._seat)
        here, board = sorted(self._room.connections.here | {self._seat}), game.board(state)
        top = (
            view.seats,
            here,
            view.waiting,
            view.turn,
            board,
            game.gm_title,
            view.spectators,
            _clocks(view),
        )
        if not self._changed("top", top):
            return {}
        return {"top": part("top", *top)} | ({"now": time.time()} if view.clocks else {})

    def _cards(self, view: View, prompts: dict[str, Prompt]) -> dict[str, Any]:
        table, openings = self._room.table, _openings(prompts)
        cards = {
            f"{card.title} {card.secret}": (card, [*_buttons(card, openings)])
            for card in table.game.cards(table.log.knowledge.of(self._seat), view.seat)
        }
        if (news := self._news("cards", cards)) is None:
            return {}
        drawn = partial(part, "card_of", self._room.id, self._seat)
        return {"cards": [(key, card and drawn(*card)) for key, card in news]}

    def last_own(self) -> int:
        """The position of this seat's latest move, as a sign of how far it has read."""
        log = self._room.table.log
        seen = log.seen_by(self._room.table.seats[self._seat])
        recent = range(len(seen), max(0, len(seen) - _FURTHEST_BACK), -1)
        own = (n for n in recent if (e := log.entries[seen[n - 1]]).seat == self._seat and not e.by)
        return next(own, recent.stop)

    def _story(self, position: int) -> dict[str, Any]:
        known, self._position = self._position, position
        if known == position:
            return {}
        afresh = known is None or not 0 <= position - known <= RECENT
        start = max(0, position - RECENT) if afresh or known is None else known
        passages = self._passages(start, position)
        edited = [
            old
            for each in passages
            if each.amends
            for old in self._passages(each.amends - 1, each.amends)
        ]
        update = {
            "position": position,
            "lines": self._lines(passages),
            "undone": [each for passage in passages for each in passage.undoes],
            "edited": self._lines(edited),
        }
        return update | {"start": start} if afresh else update

    def earlier(self, before: int) -> dict[str, Any]:
        start = max(0, before - RECENT)
        return {"start": start, "lines": self._lines(self._passages(start, before))}

    def _lines(self, passages: Iterable[Passage]) -> list[dict[str, object]]:
        return [
            {
                "position": passage.position,
                "thread": told.thread,
                "html": part("line", self._room.id, passage, told, not n, self._wrote(passage)),
            }
            for passage in passages
            for n, told in enumerate(passage.lines)
        ]

    def _wrote(self, passage: Passage) -> bool:
        return isinstance(first := passage.events[0], Said) and first.seat == self._seat

    def _passages(self, start: int, end: int) -> list[Passage]:
        table = self._room.table
        return passages.passages(table.log, table.seats[self._seat], start, end - start)

    def _changed(self, name: str, data: object) -> bool:
        before, self._shown[name] = self._shown.get(name), hash(_encode(data))
        return before != self._shown[name]

    def _news(self, name: str, items: dict[str, T]) -> list[tuple[str, T | None]] | None:
        """Every key in order, with its item if that is new. None if nothing at all has changed."""
        marks = [hash((key, _encode(item))) for key, item in items.items()]
        before, self._lists[name] = self._lists.get(name), array("q", marks)
        if before == self._lists[name]:
            return None
        had = set(before or ())
        return [
            (key, None if mark in had else items[key])
            for key, mark in zip(items, marks, strict=True)
        ]


def _clocks(view: View) -> list[tuple[object, list[str]]]:
    """Each seat's soonest, with those that are alike together."""
    soonest = {c.seat: c for c in sorted(view.clocks, key=lambda c: -(c.due or c.left or 0))}
    alike: dict[object, list[str]] = {}
    for name, clock in soonest.items():
        alike.setdefault((clock.default, clock.due, clock.left), []).append(name)
    return list(alike.items())


def _key(prompt: Prompt) -> str:
    """The same for as long as it is the same question, so that its form keeps what was typed."""
    given = _encode(prompt.given).decode() if prompt.given else ""
    fields = ",".join([field.name for field in prompt.fields]) if prompt.place == "card" else ""
    return f"{prompt.move} {given} {prompt.label} {fields}"


def _openings(prompts: dict[str, Prompt]) -> Openings:
    found: Openings = {}
    for key, prompt in prompts.items():
        if not prompt.blocked:
            found.setdefault(prompt.move, []).append((key, prompt))
    return found


def _buttons(card: Card, openings: Openings) -> Iterator[tuple[Shortcut, str]]:
    for shortcut in card.shortcuts:
        for key, prompt in openings.get(shortcut.move, ()):
            if not prompt.refusal(shortcut.values):
                yield shortcut, key
                break
