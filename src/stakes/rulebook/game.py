"""Any rulebook, as the table sees it."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.playtest import RulebookPlaytest
from stakes.rulebook.lesson import LESSON
from stakes.rulebook.playing import answering, bot, driving, events, first_format, making
from stakes.rulebook.playing.state import Attempt, State
from stakes.rulebook.running.world import TURN, Holder
from stakes.rulebook.sheets import adjusting, cards, cast, meeting, new_edition, refitting
from stakes.rulebook.sheets.board import board_of
from stakes.rulebook.sheets.rules_page import rules_page
from stakes.rules import (
    Board,
    Cover,
    Event,
    Events,
    Game,
    Move,
    SceneEnded,
    SceneStarted,
    Seat,
    SeatId,
    SessionStarted,
    Throw,
)


class Rulebook(Game[State]):
    name = "rulebook"
    title = "Your own game"
    blurb = (
        "Write its sheet and its moves in a page of plain text. See its odds, and play it tonight."
    )
    uses_dice = True
    modules = (
        *(making, answering, events, first_format),
        *(cast, adjusting, new_edition, refitting, meeting),
    )
    kits = (cast.CAST,)
    playtest = RulebookPlaytest
    lesson = LESSON
    start = State()

    def cover(self, rules: Rules) -> Cover:
        return _cover(rules)

    def react(self, state: State, event: Event[Any]) -> Events:
        happened: list[Event[Any]] = []
        if isinstance(event, SceneEnded):
            for attempt in (
                attempt for attempt in state.attempts.values() if not attempt.is_triggered
            ):
                happened += driving.called_off(
                    driving.applied(state, happened), attempt, "It lapses with the scene."
                )
        if isinstance(event, SceneEnded | SessionStarted):
            by = "scene" if isinstance(event, SceneEnded) else "session"
            happened += driving.triggered(driving.applied(state, happened), f"{by} end")
            happened += driving.refreshed(driving.applied(state, happened), by)
        if isinstance(event, SceneStarted | SessionStarted):
            by = "scene" if isinstance(event, SceneStarted) else "session"
            happened += driving.triggered(driving.applied(state, happened), f"{by} start")
        return happened or super().react(state, event)

    def due(self, state: State) -> Events:
        return meeting.due(state) or refitting.fitting(state) or driving.due(state)

    def is_slow(self, state: State) -> bool:
        # The players' rulebook is read afresh as a hidden kind enters.
        return state.book.may_loop_long or bool(meeting.unmet(state))

    def throws(self, state: State) -> Iterator[Throw[State]]:
        return driving.throws(state)

    def waiting(self, state: State) -> Iterator[SeatId]:
        return (
            state.seat_of(holder, attempt)
            for attempt in state.attempts.values()
            for holder in state.awaited(attempt)
        )

    def turn(self, state: State) -> SeatId | None:
        id = state.table_now.get(TURN)
        person = (
            state.person(id)
            if isinstance(id, int) and not (state.attempts or state.has_ended)
            else None
        )
        return person.seat if person else None

    def in_conflict(self, state: State) -> bool:
        return bool(state.attempts)

    def bot(self, state: State, seat: Seat, random: Random) -> Move[State] | None:
        return bot.next_move(state, seat, random)

    def view(self, state: State) -> dict[str, Any]:
        world = cards.world_to_read(state)
        return {
            "title": state.book.heading.title,
            "characters": {
                name: {
                    "seat": state.seats[person.seat].name,
                    "npc": person.npc,
                    "out": person.out,
                    "off_stage": person.off_stage,
                    "portrait": person.portrait_id,
                    "sheet": person.whole_sheet,
                    **_values(state, world.holders[person.id]),
                }
                for name, person in state.characters.items()
            },
            "table": _values(state, world.table),
            "gm": _values(state, world.gm),
            "ended": state.has_ended,
            "hidden": state.hidden,
            "attempts": [_attempt(state, attempt) for attempt in state.attempts.values()],
        }

    def board(self, state: State) -> Board:
        return board_of(state)


@lru_cache(maxsize=64)
def _cover(rules: Rules) -> Cover:
    book, heading = rules.book, rules.book.heading
    page, has_a_gm = rules_page(book), book.has_a_gm(rules.numbers)
    shown = heading.look, heading.players
    return Cover(heading.title, heading.blurb, page, *shown, has_a_gm, book.uses_dice)


def _values(state: State, holder: Holder) -> dict[str, Any]:
    """A secret is given if this state holds it, as only that of a seat that may know it does."""
    known = {slot.partition("/")[0] for slot in holder.values}
    parts = [
        part for part in holder.parts.values() if part.seen_by == "everyone" or part.key in known
    ]
    return dict(cards.worked_out(holder, cards.as_data(holder, parts)))


def _attempt(state: State, attempt: Attempt) -> dict[str, Any]:
    actor, target = (state.person(id or 0) for id in (attempt.actor, attempt.frames[0].target))
    return {
        "number": attempt.number,
        "move": attempt.move,
        "actor": actor.name if actor else "",
        "target": target.name if target else "",
        "outcome": attempt.outcome or None,
    }
