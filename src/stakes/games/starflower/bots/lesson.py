"""A first scene of The Starflower Throne, with a bot for a GM."""

from stakes.games.starflower.actions import Act
from stakes.games.starflower.cast import CAST, EditSheet
from stakes.games.starflower.offers import Challenge, Compel
from stakes.games.starflower.state import State
from stakes.rules import Cue, Seat


def _is_quiet(state: State, learner: Seat) -> bool:
    return bool(state.claimants(learner)) and not state.offers


def _has_bid(state: State, learner: Seat) -> bool:
    return _is_quiet(state, learner) and state.offers_made > 0


def _has_no_quality(state: State, learner: Seat) -> bool:
    return not state.claimants(learner)[0].qualities


def _give_a_quality(state: State, learner: Seat) -> EditSheet:
    return EditSheet(name=state.claimants(learner)[0].name, qualities=("Cannot resist a dare",))


def _challenge(state: State, learner: Seat) -> Challenge:
    against, text = state.claimants(learner)[0].name, "Reaches for the casket."
    return Challenge("The Regent", min(3, state.free(state.gm.id)), against=against, text=text)


def _compel(state: State, learner: Seat) -> Compel:
    character, strength = state.claimants(learner)[0], min(2, state.free(state.gm.id))
    text = "Lets it show, in front of the whole court."
    return Compel(character.name, character.qualities[-1], text, strength)


_A_QUALITY: Cue[State] = Cue(
    _is_quiet,
    "Your character needs a Quality: a short phrase that can help them, or get them into trouble. "
    "I have lent them one. Change it on their sheet, in the Cast.",
    _give_a_quality,
    needed=_has_no_quality,
)


LESSON: tuple[Cue[State], ...] = (
    Cue(
        lambda *_: True,
        "Welcome. I am a bot, and will run one short scene. The coins at the top are your "
        "points: tap them to see everyone’s. First pick a ready-made character below, or make one.",
        lambda *_: CAST.move("quick_start"),
    ),
    _A_QUALITY,
    Cue(
        _is_quiet,
        "Watch Captain Brack. Tap Challenge on his card, and name a strength. I must then "
        "either take that many points from you and stop, or pay you that many and go on. So name "
        "what it is really worth to you.",
        lambda *_: Act("Captain Brack", "Picks up the casket, to carry it to the Regent."),
    ),
    Cue(
        _has_bid,
        "Now the other way round. Accept, and you are stopped but paid. Reject, and you get your "
        "way but pay. Each of your Qualities that helps takes a point off.",
        _challenge,
    ),
    _A_QUALITY,
    Cue(
        _is_quiet,
        "Qualities cut both ways. A compel offers you points to give in to one. Refusing costs "
        "you the same, unless the group finds it far-fetched. This is how flaws refill a purse.",
        _compel,
        needed=lambda state, learner: not _has_no_quality(state, learner),
    ),
    Cue(
        _is_quiet,
        "That is the whole game: one names a price, and the other takes it or pays it. Stay and "
        "try Challenge or Compel on any of us, or go to the home page and start a table "
        "of your own.",
    ),
)
