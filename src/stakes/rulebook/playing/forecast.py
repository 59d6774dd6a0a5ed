"""The odds of a move as its form is filled in."""

from stakes.core.seats import hears
from stakes.dice.effort import Work
from stakes.rulebook.lab.trying import UpToTheRoll
from stakes.rulebook.playing.changes import kept_by
from stakes.rulebook.playing.resuming import Resumed
from stakes.rulebook.playing.state import Attempt, Input, State
from stakes.rulebook.running.world import CREATED
from stakes.rules import Preview, Refusal, Seat, TooLarge, listed
from stakes.rules.lab import percent

_MOST_WORK = 100_000
"""A table waits meanwhile."""
_MOST_LISTED = 8


def forecast(state: State, seat: Seat, attempt: Attempt, given: Input) -> Preview:
    """Return the odds of a move's own roll after this answer, if all else is answered as usual."""
    resumed = Resumed(state, attempt, [given])
    move = resumed.machine.frames[-1].routine.move
    if not (move and move.roll):
        return Preview()
    people = filter(None, (state.person(id) for id in attempt.holders if id))
    if state.book.triggered.get("creation") and any(CREATED not in one.now for one in people):
        return Preview(("The odds may change as a new character comes in.",))
    trial = UpToTheRoll(given.answers)
    if (frame := trial.reach(resumed.machine, move.roll)) is None:
        return Preview()
    if not hears(seat, kept_by(state, resumed.world.keeper)):
        return Preview(("The odds turn on a secret.",))
    try:
        odds = move.roll.odds(frame, Work(_MOST_WORK))
    except TooLarge:
        return Preview(("These are too many dice to count here.",))
    except Refusal:
        return Preview()
    if move.roll.outcomes:
        shown = [f"{label} {percent(chance, 0)}" for label, chance in odds.items() if chance]
        line = " · ".join(shown[:_MOST_LISTED])
    else:
        line = (
            f"{float(sum(int(result) * chance for result, chance in odds.items())):.1f} on average."
        )
    assumed = [words for key, words in trial.assumed.items() if key in move.roll.live]
    return Preview((line, *([f"That is with {listed(assumed)}."] if assumed else [])))
