"""What happens at a table with nobody asking, and when: standing answers, deadlines and bots."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from stakes.core.data import replace
from stakes.core.forms.filling import usual
from stakes.core.refusal import Refusal
from stakes.table import bots, questions
from stakes.table.entry import Entry
from stakes.table.table import Table

_THINKING = 0.8
"""Seconds, so that people can follow what a bot does."""
_TO_TAKE_IN = 3
"""In a lesson, they think this many times as long after a result."""
_AFTER_UNDO = 20
_MOST_IN_A_ROW = 100


def next_entry(table: Table[Any], hurry: bool = False) -> Entry[Any] | None:
    """With `hurry`, bots do not stop to think."""
    if table.log.knowledge.public.paused:
        return None
    now, bots_at = table.clock() + 0.001, _bots_at(table, 0 if hurry else _THINKING)
    if entry := next(filter(None, _standing(table)), None):
        return replace(entry, by="standing")
    for due, question in _deadlines(table):
        with suppress(Refusal):
            if due <= now and (entry := table.move(question.seat.id, usual(question.usual))):
                return replace(entry, by="deadline")
    return bots.next_entry(table) if bots_at is not None and bots_at <= now else None


def wake_at(table: Table[Any], after: float) -> float | None:
    """When to ask `next_entry` again, if it had nothing at the time `after`."""
    log = table.log
    if log.knowledge.public.paused:
        return None
    times = [_bots_at(table, _THINKING), *(due for due, _ in _deadlines(table))]
    if log.knowledge.truth.arrangements.standing:
        times.append(log.entries[-1].at)
    return min((at for at in times if at is not None and at > after), default=None)


def _standing(table: Table[Any]) -> Iterator[Entry[Any] | None]:
    log, game = table.log, table.game
    if (
        not log.knowledge.truth.arrangements.standing
        or log.index.reopened_by
        or _running_away(table)
    ):
        return
    for seat in questions.awaited(game, log.knowledge.truth):
        state = log.knowledge.of(seat.id)
        if seat.bot or seat.removed or not (chosen := state.arrangements.standing.get(seat.id)):
            continue
        standing = game.standing(**chosen)
        with suppress(Refusal):
            if move := standing.answer(state, seat):
                yield table.make(seat, move)
        for prompt in questions.answers(game, state, seat) if standing.usual else ():
            with suppress(Refusal):
                yield table.move(seat.id, usual(prompt)) if prompt.default else None


def _deadlines(table: Table[Any]) -> list[tuple[float, questions.Question]]:
    log = table.log
    state = log.knowledge.public
    if state.arrangements.deadline is None or questions.clocks_stopped(state):
        return []
    open_ = questions.open_questions(table.game, log.knowledge)
    return [(log.entries[-1].at + questions.seconds_left(log, each), each) for each in open_]


def _bots_at(table: Table[Any], thinking: float) -> float | None:
    log = table.log
    if not any(seat.bot for seat in log.knowledge.public.seats.values()) or _running_away(table):
        return None
    lines = (event.tell(table.seats) for event in log.entries[-1].events)
    if table.is_practice and any(line and line.is_result for line in lines):
        thinking *= _TO_TAKE_IN
    undone_at = log.entries[log.index.reopened_by].at + _AFTER_UNDO if log.index.reopened_by else 0
    return max(log.entries[-1].at + thinking, undone_at)


def _running_away(table: Table[Any]) -> bool:
    """A game whose bots could answer each other for ever must not fill the disk."""
    entries = table.log.entries
    return all(entries[number].by for number in range(len(entries))[: -_MOST_IN_A_ROW - 1 : -1])
