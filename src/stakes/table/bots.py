"""The move that a bot makes next at a real table."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from stakes.core.data import replace, tag_of
from stakes.core.forms.filling import at_random, usual
from stakes.core.moves import PromptSource
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.kits.cast.entering import Pick
from stakes.table import questions
from stakes.table.entry import Entry
from stakes.table.moves.seating.bot_seats import Cued
from stakes.table.moves.undo import Undo
from stakes.table.table import Table

_TRIES = 5


def next_entry(table: Table[Any]) -> Entry[Any] | None:
    bots = [seat for seat in table.seats.values() if seat.bot and not seat.away]
    entries = (entry for seat in bots for entry in _entries(table, seat) if entry)
    entry = next(entries, None) or _cue(table)
    return entry and replace(entry, by="bot")


def _entries(table: Table[Any], seat: Seat) -> Iterator[Entry[Any] | None]:
    """Yield what this bot would do, and what it falls back on if that is refused."""
    game, state = table.game, table.log.knowledge.of(seat.id)
    if move := game.bot(state, seat, table.random):
        with suppress(Refusal):
            yield table.make(seat, move)
    asked = [prompt for prompt in questions.answers(game, state, seat) if not prompt.blocked]
    bodies = [at_random(table.random.choice(asked), table.random) for _ in range(_TRIES) if asked]
    bodies += [usual(prompt) for prompt in asked if prompt.default]
    if not seat.is_gm and (pick := game.moves.get(tag_of(Pick))) and game.sheets:
        offers = PromptSource(pick, pick.offers).prompts(state, seat)
        bodies += [at_random(prompt, table.random) for prompt in offers if prompt.place == "start"]
    if seat.is_gm:
        bodies += [
            usual(prompt) for prompt in Undo.offers(table.context(state), seat) if prompt.waiting
        ]
    for body in bodies:
        with suppress(Refusal):
            yield table.move(seat.id, body)


def _cue(table: Table[Any]) -> Entry[Any] | None:
    gm, lesson = table.log.knowledge.public.gm, table.game.lesson
    state = table.log.knowledge.of(gm.id)
    learner = next((seat for seat in state.seats.values() if not seat.bot), None)
    if (reached := state.arrangements.cue) is None or learner is None:
        return None
    for step, cue in enumerate(lesson[reached:], reached):
        if not cue.ready(state, learner):
            break
        if not cue.needed(state, learner):
            continue
        cued = Cued(step + 1, cue.words)
        with suppress(Refusal):  # the learner has taken another way, so the words must do
            if move := cue.move(state, learner):
                events = table.game.decide(state, gm, move)
                # A card's result must come after the words that led to it.
                leads = any(event.opens_thread for event in events)
                return table.entry([cued, *events] if leads else [*events, cued], gm.id)
        return table.entry([cued], gm.id)
    return None
