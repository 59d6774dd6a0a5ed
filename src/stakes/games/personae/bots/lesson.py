"""A first scene of Personae, with a bot for a chorus."""

from stakes.games.personae.bots import tactics
from stakes.games.personae.cast.identities import CAST
from stakes.games.personae.challenges.calls import CallOn
from stakes.games.personae.challenges.issuing import Issue
from stakes.games.personae.encounters.steps import EndEncounter
from stakes.games.personae.harm.care import Correct
from stakes.games.personae.state import Identity, State
from stakes.rules import Cue, Seat

_GRUE, _GUARD = "Tollkeeper Grue", "Bridge guard"


def _learners_identities(state: State, learner: Seat) -> list[Identity]:
    """Return the learner's identities, latest first, since a fallen one may have been replaced."""
    return [
        identity for identity in reversed(state.identities.values()) if identity.seat == learner.id
    ]


def _is_quiet(state: State, learner: Seat) -> bool:
    played = _learners_identities(state, learner)
    return bool(played) and not (played[0].call or state.challenges)


def _all_active(state: State, learner: Seat) -> bool:
    up = state.identities[_GUARD], state.identities[_GRUE], _learners_identities(state, learner)[0]
    return all(identity.active for identity in up)


def _is_fighting(state: State, learner: Seat) -> bool:
    engaged = _learners_identities(state, learner)[0] in state.in_encounter
    return state.level == "violent" and engaged and _all_active(state, learner)


def _is_at_peace(state: State, learner: Seat) -> bool:
    return _is_quiet(state, learner) and not _is_fighting(state, learner)


def _call(state: State, learner: Seat) -> CallOn:
    name = _learners_identities(state, learner)[0].name
    return CallOn(name, "interaction", "Talks Grue into raising the gate.", _GRUE, "Argue")


def _attack(state: State, learner: Seat) -> Issue:
    return tactics.attack(state, state.identities[_GUARD], _learners_identities(state, learner)[0])


def _mend(state: State, learner: Seat) -> Correct:
    return Correct(_learners_identities(state, learner)[0].name, hits=0, shock=0, negated=False)


LESSON: tuple[Cue[State], ...] = (
    Cue(
        lambda *_: True,
        "Welcome. I am a bot, and will run one short scene. First pick a ready-made character, "
        "below.",
        lambda *_: CAST.move("quick_start"),
    ),
    Cue(
        _is_quiet,
        "Words first. Tap Take it up, and send the challenge. You each throw a die for every rank "
        "of your skill, keep the highest, and add an attribute. The higher total wins. Tap a "
        "result to see its dice.",
        _call,
        needed=_all_active,
    ),
    Cue(
        _is_quiet,
        "A guard loses patience. An attack turns the encounter violent. Answer it, and you defend "
        "with the same kind of roll.",
        _attack,
        needed=_all_active,
    ),
    Cue(
        _is_quiet,
        "Your turn. To hit back, tap Bridge guard, beside Challenge, and send it with a weapon’s "
        "skill: two hits will fell him. Or tap De-escalate. Any fight can step back down.",
        needed=_is_fighting,
    ),
    Cue(_is_at_peace, "", lambda state, _: EndEncounter() if state.encounter else None),
    Cue(
        _is_quiet,
        "That went badly. Once your hits reach your vitality you are in shock, and each further "
        "hit deepens it, until you are inoperative and cannot act, or even negated. In a real "
        "game you would roll to recover, once a scene. Here I will simply patch you up.",
        _mend,
        needed=lambda state, learner: _learners_identities(state, learner)[0].harm.shock > 0,
    ),
    Cue(
        _is_quiet,
        "That is the heart of it: say what you do, roll against whoever resists, and choose how "
        "far to take it. Stay and challenge any of us, or go to the home page and start a table "
        "of your own.",
    ),
)
