"""A first scene of sealed bids, with a bot for a GM."""

from stakes.games.sealed.conflict import OpenConflict, State
from stakes.rules import Cue, Seat


def _is_quiet(state: State, learner: Seat) -> bool:
    return state.conflict is None


def _has_opened_one(state: State, learner: Seat) -> bool:
    return _is_quiet(state, learner) and state.conflicts > 2


LESSON: tuple[Cue[State], ...] = (
    Cue(
        _is_quiet,
        "Welcome. I am a bot, and will run one short scene. When we disagree about what happens, "
        "we all bid in secret, and the highest bid decides. Only the winner pays. Bid what this "
        "is worth to you, below.",
        lambda *_: OpenConflict("The ship is going down, with one boat left. Who steers it?"),
    ),
    Cue(
        _is_quiet,
        "The winning bid is shared among those who bid and lost, so losing fills your purse for "
        "later. Those who pass get nothing. Try a bid of 0 this time: it takes a share, and costs "
        "nothing.",
        lambda *_: OpenConflict("There is a light to the north and land to the east. Which way?"),
    ),
    Cue(_is_quiet, "Now one of your own. Tap Open a conflict, and say what is in question."),
    Cue(
        _has_opened_one,
        "That is the whole game: spend on what you care about, and be paid for the rest. Stay and "
        "open more, or go to the home page and start a table of your own.",
    ),
)
