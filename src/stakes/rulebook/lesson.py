"""A first scene of any rulebook, with a bot for a GM."""

from stakes.rulebook.playing.state import State
from stakes.rulebook.sheets.cast import CAST
from stakes.rules import Cue, Seat


def _has_a_character(state: State, learner: Seat) -> bool:
    return not CAST.must_choose(state, learner) and not state.attempts


def _has_made_some_moves(state: State, learner: Seat) -> bool:
    return state.conflicts >= 3 and not state.attempts


LESSON: tuple[Cue[State], ...] = (
    Cue(
        lambda *_: True,
        "Welcome. I am a bot, and will answer whatever the rules ask of a GM. The story is yours "
        "to imagine. Choose a character, below.",
        lambda *_: CAST.move("quick_start"),
    ),
    Cue(
        _has_a_character,
        "What do you do? Tap a move below, or a rating on your sheet. The table asks for each "
        "thing in its turn, and keeps the score.",
    ),
    Cue(
        _has_made_some_moves,
        "That is how it goes. The rules are in the menu. Stay and try the other moves, or go to "
        "the home page and start a table of your own.",
    ),
)
