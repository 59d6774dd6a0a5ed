"""The odds of a move as its form is filled in."""

from stakes.rulebook.play.asking import usual_answers
from stakes.rulebook.state import Attempt, State
from stakes.rules import Events, Preview, TooLarge, listed
from stakes.rules.lab import percent
from stakes.rules.mechanics import Work

_MOST_WORK = 100_000
"""A table waits meanwhile."""
_MOST_LISTED = 8


def after(state: State, events: Events, number: int) -> Preview:
    for event in events:
        state = event.apply(state)
    attempt: Attempt = state.attempts[number]
    if (mechanic := state.book.formulas.get(state.rule_of(attempt).roll)) is None:
        return Preview()
    usual = [*usual_answers(state, attempt)]
    values = state.values_in(attempt) | {key: value for key, value, _ in usual}
    try:
        odds = mechanic.odds(values, Work(_MOST_WORK))
    except TooLarge:
        return Preview(("These are too many dice to count here.",))
    if mechanic.outcomes:
        shown = [f"{label} {percent(it, 0)}" for label, it in odds.items() if it]
        lines = [" · ".join(shown[:_MOST_LISTED])]
    else:
        lines = [f"{float(sum(int(n) * it for n, it in odds.items())):.1f} on average."]
    assumed = [words for key, _, words in usual if words and key in mechanic.uses]
    return Preview((*lines, *([f"That is with {listed(assumed)}."] if assumed else [])))
