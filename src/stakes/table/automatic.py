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

_THINKING_SECONDS = 0.8
"""How long a bot waits, so that people can follow what it does."""
_LESSON_SLOWDOWN = 3
"""How many times as long a bot waits after a result, in a lesson."""
_SECONDS_AFTER_UNDO = 20
_MOST_IN_A_ROW = 100


def next_entry(table: Table[Any], hurry: bool = False) -> Entry[Any] | None:
    """Return the next entry that is due, if any. With `hurry`, bots do not stop to think."""
    if table.log.knowledge.public.paused:
        return None
    now = table.clock() + 0.001
    bots_at = _bots_due_at(table, 0 if hurry else _THINKING_SECONDS)
    if entry := next(filter(None, _standing_entries(table)), None):
        return replace(entry, by="standing")
    for due, question in _deadlines(table):
        with suppress(Refusal):
            if due <= now and (entry := table.move(question.seat.id, usual(question.usual))):
                return replace(entry, by="deadline")
    return bots.next_entry(table) if bots_at is not None and bots_at <= now else None


def wake_at(table: Table[Any], after: float) -> float | None:
    """Return when to ask `next_entry` again, if it had nothing at the time `after`."""
    log = table.log
    if log.knowledge.public.paused:
        return None
    times = [_bots_due_at(table, _THINKING_SECONDS), *(due for due, _ in _deadlines(table))]
    if log.knowledge.truth.arrangements.standing:
        times.append(log.entries[-1].at)
    return min((at for at in times if at is not None and at > after), default=None)


def _standing_entries(table: Table[Any]) -> Iterator[Entry[Any] | None]:
    log, game = table.log, table.game
    if not log.knowledge.truth.arrangements.standing or log.index.reopened_by or _is_runaway(table):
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
    return [
        (log.entries[-1].at + questions.seconds_left(log, question), question)
        for question in questions.open_questions(table.game, log.knowledge)
    ]


def _bots_due_at(table: Table[Any], thinking: float) -> float | None:
    log = table.log
    if not any(seat.bot for seat in log.knowledge.public.seats.values()) or _is_runaway(table):
        return None
    lines = (event.tell(table.seats) for event in log.entries[-1].events)
    if table.is_practice and any(line and line.is_result for line in lines):
        thinking *= _LESSON_SLOWDOWN
    undone_at = (
        log.entries[log.index.reopened_by].at + _SECONDS_AFTER_UNDO if log.index.reopened_by else 0
    )
    return max(log.entries[-1].at + thinking, undone_at)


def _is_runaway(table: Table[Any]) -> bool:
    """Return whether all the latest entries are automatic: endless bots must not fill the disk."""
    entries = table.log.entries
    latest = range(len(entries))[-_MOST_IN_A_ROW:]
    return all(entries[number].by for number in reversed(latest))
