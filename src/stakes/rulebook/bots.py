"""How a bot answers: by the rulebook's `bot` formulas, unless it has habits of its own."""

from collections.abc import Iterator
from random import Random
from typing import Any, Literal

from stakes.rulebook.book.schema import Ask, Role, key_of
from stakes.rulebook.play import asking
from stakes.rulebook.play.changes import Ledger
from stakes.rulebook.play.moves import Answer, Drop, Spend, awaiting
from stakes.rulebook.state import Attempt, State
from stakes.rules import Move, Seat
from stakes.rules.lab import Strategy


class Habits(Strategy, tag="habits"):
    picks: Literal["any", "best"] = "any"
    spends: Literal["as_written", "never", "always"] = "as_written"
    further: bool = True

    def told(self) -> Iterator[str]:
        if self.picks == "best":
            yield "Describe everything so that your best rating applies."
        if self.spends != "as_written":
            yield "Never spend." if self.spends == "never" else "Spend whenever you can."
        if not self.further:
            yield "Let every further move pass."
        if self == Habits():
            yield "Use any rating, and spend as the rulebook’s bots do."


def answer(state: State, seat: Seat, random: Random, habits: Habits) -> Move[State] | None:
    for attempt, role in awaiting(state, seat):
        if attempt.outcome is not None:
            asks = asking.asked_now(state, attempt, role).items()
            taken = (label for label, ask in asks if _wanted(state, attempt, ask, habits) > 0)
            return Spend(conflict=attempt.number, name=next(taken, None))
        if not (attempt.turn or (habits.further and weight(state, attempt) > 0)):
            return Drop(attempt.number)
        return Answer(
            conflict=attempt.number, choices=choices(state, attempt, role, random, habits)
        )
    return None


def weight(state: State, attempt: Attempt) -> int:
    """How keen its actor is on this move."""
    values = state.values_of(state.characters[attempt.actor])
    return max(0, state.book.value(state.rule_of(attempt).bot or "1", values))


def choices(
    state: State, attempt: Attempt, role: Role, random: Random, habits: Habits
) -> dict[str, Any]:
    chosen, ledger = dict[str, Any](), Ledger(state, attempt)
    for label, ask in asking.asked_now(state, attempt, role).items():
        if ask.among:
            offered = asking.offers(state, ask, state.characters[attempt.name_of(role)])
            any_one = random.choice([*offered])
            best = max(offered, key=lambda it: offered[it].value)
            chosen[key_of(label)] = best if habits.picks == "best" else any_one
        elif not ask.is_choice:
            most = asking.affordable(ledger.state, attempt, label)
            taken = max(ask.min, min(most, _wanted(ledger.state, attempt, ask, habits)))
            for _ in range(taken if ask.cost else 0):
                ledger.make(ask.cost)
            chosen[key_of(label)] = taken
    return chosen


def _wanted(state: State, attempt: Attempt, ask: Ask, habits: Habits) -> int:
    if ask.cost and habits.spends != "as_written":
        return ask.most if habits.spends == "always" else 0
    if not ask.bot:
        return asking.usual_number(ask)
    return state.book.value(ask.bot, attempt.rolled | state.values_in(attempt))
