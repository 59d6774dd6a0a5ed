"""What rests on a move, found by playing the later ones again without it."""

from collections.abc import Iterator
from random import Random
from typing import Any

import msgspec

from stakes.core.consequences import follow
from stakes.core.data import replace
from stakes.core.events import Events
from stakes.core.forms.validation import read
from stakes.core.knowledge import Knowledge
from stakes.core.refusal import Refusal
from stakes.core.table_events import DiceLanded
from stakes.table.context import MoveContext
from stakes.table.entry import Entry
from stakes.table.log import Log, fold


def entries_undone_with(table: MoveContext, move: int) -> tuple[int, ...]:
    """Return the entries that go when this move is taken back, itself among them, in order.

    A later one stays if it would have been legal without those that go, and done the same.
    """
    undone = {move}
    while True:
        undone |= {*_unsupported(table, undone)}
        if (reopened := {*_reopened(table.log, undone)}) <= undone:
            return tuple(sorted(undone))
        undone |= reopened


def _unsupported(table: MoveContext, undone: set[int]) -> Iterator[int]:
    log, first = table.log, min(undone)
    knowledge = log.before(first)
    for number in range(first, len(log.entries)):
        entry, gone = log.entries[number], number in undone or number in log.index.undone
        if not (gone or _does_the_same(replace(table, until=number), knowledge, entry)):
            gone = True
            yield number
        knowledge = fold(knowledge, entry, gone)


def _does_the_same(table: MoveContext, knowledge: Knowledge[Any], entry: Entry[Any]) -> bool:
    if all(event.survives_undo for event in entry.events):
        return True
    dice = _SameDice(entry.events)
    try:
        decided = _decided_again(replace(table, random=dice), knowledge, entry)
    except Refusal:
        return False
    happened, _ = follow(table.game, knowledge, decided, dice)
    return _as_stored(happened) == _as_stored(entry.events)


def _decided_again(table: MoveContext, knowledge: Knowledge[Any], entry: Entry[Any]) -> Events:
    """Return the events that began this entry, or none where that cannot be known."""
    if not entry.changes_game:  # such as stepping away, which stays, though what it set off may go
        return entry.events[:1]
    fields = dict(entry.move)
    kind = table.moves.get(fields.pop("move", ""))
    if kind is None or entry.seat is None or table.log.is_of_a_lesson(entry):
        return ()
    state = knowledge.of(entry.seat)
    seat = state.seats[entry.behalf or entry.seat]
    return replace(table, state=state).decide(seat, read(kind, fields))


def _as_stored(events: Events) -> bytes:
    return msgspec.json.encode([event for event in events if not event.survives_undo])


def _reopened(log: Log[Any], undone: set[int]) -> Iterator[int]:
    """Yield the moves of each thread that must start again, such as bids that all have now seen."""
    events = (event for number in undone for event in log.entries[number].events)
    for thread in {event.thread for event in events if event.reopens_thread}:
        for number in reversed(log.index.moves):
            in_thread = [event for event in log.entries[number].events if event.thread == thread]
            if any(event.opens_thread for event in in_thread):
                break
            if in_thread:
                yield number


class _SameDice(Random):
    """Dice that land as the server's did in these events."""

    def __init__(self, events: Events) -> None:
        landed = (event for event in events if isinstance(event, DiceLanded) and not event.typed)
        self._faces = (face for throw in landed for face in throw.faces)

    def randint(self, least: int, most: int) -> int:
        return min(next(self._faces, least), most)
