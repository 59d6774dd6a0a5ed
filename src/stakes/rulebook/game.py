"""Any rulebook, as the table sees it."""

from collections.abc import Iterator
from random import Random
from typing import Any

from stakes.rulebook import bots
from stakes.rulebook.book.schema import Book, key_of
from stakes.rulebook.cast import company, revising, upkeep
from stakes.rulebook.cast.standing import Person, ratings_of
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.play import events, moves, resolution
from stakes.rulebook.playtest import RulebookPlaytest
from stakes.rulebook.state import State
from stakes.rules import (
    Board,
    Cover,
    Event,
    Events,
    Figure,
    Game,
    Move,
    SceneEnded,
    Seat,
    SeatId,
    SessionStarted,
    Throw,
)

_MOST_FIGURES = 12


class Rulebook(Game[State]):
    name = "rulebook"
    title = "Your own game"
    blurb = (
        "Write its sheet and its moves in a page of plain text. See its odds, and play it tonight."
    )
    uses_dice = True
    modules = (moves, events, company, upkeep, revising)
    kits = (company.COMPANY,)
    playtest = RulebookPlaytest
    start = State()

    def cover(self, rules: Rules) -> Cover:
        it = rules.book.heading
        return Cover(it.title, it.blurb, "\n\n".join([it.rules, *_moves(rules.book), it.credits]))

    def react(self, state: State, event: Event[Any]) -> Events:
        if isinstance(event, SceneEnded):
            ended = [
                events.lapsed(it, "It lapses with the scene.") for it in state.attempts.values()
            ]
            return [*ended, *upkeep.refreshed(state, "scene")]
        if isinstance(event, SessionStarted):
            return upkeep.refreshed(state, "session")
        return super().react(state, event)

    def due(self, state: State) -> Events:
        return resolution.due(state)

    def throws(self, state: State) -> Iterator[Throw[State]]:
        return resolution.throws(state)

    def waiting(self, state: State) -> Iterator[SeatId]:
        asking = (it for it in state.attempts.values() if it.waits_for not in ("", "dice"))
        return (state.seat_for(it, it.waits_for) for it in asking)

    def in_conflict(self, state: State) -> bool:
        return bool(state.attempts)

    def bot(self, state: State, seat: Seat, random: Random) -> Move[State] | None:
        return bots.answer(state, seat, random, bots.Habits(picks="best"))

    def view(self, state: State) -> dict[str, Any]:
        return {
            "title": state.book.heading.title,
            "characters": {name: _character(state, it) for name, it in state.characters.items()},
            "hidden": state.hidden,
            "attempts": [*state.attempts.values()],
        }

    def board(self, state: State) -> Board:
        here = [it for it in state.characters.values() if not it.off_stage]
        figures = (
            Figure(it.name, tuple(company.gauges(state, it))[:1], out=it.out)
            for it in sorted(here, key=lambda it: it.npc)[:_MOST_FIGURES]
        )
        return Board(figures=tuple(figures) if state.book.resources else ())


def _character(state: State, it: Person) -> dict[str, Any]:
    values = state.values_of(it)
    return {
        "seat": state.seats[it.seat].name,
        "npc": it.npc,
        "out": it.out,
        "off_stage": it.off_stage,
        "portrait": it.portrait_id,
        "sheet": it.whole_sheet,
        "ratings": {each.label: each.value for each in ratings_of(state.book, it)},
        "resources": {label: values[key_of(label)] for label in state.book.resources},
    }


def _moves(book: Book) -> Iterator[str]:
    for label, it in book.moves.items():
        yield f"## {label}\n\n{it.about} {it.text}"
        yield "\n".join(f"- **{name}:** {ask.about}" for name, ask in it.ask.items() if ask.about)
        yield "\n".join(f"- **{name}.** {outcome.text}" for name, outcome in it.outcome.items())
