"""A first scene of Personae, with a bot for a chorus."""

from stakes.games.personae.bots import tactics
from stakes.games.personae.cast.identities import COMPANY
from stakes.games.personae.challenges.issuing import CallOn, Issue
from stakes.games.personae.encounters.steps import EndEncounter
from stakes.games.personae.state import Identity, State
from stakes.rules import Cue, Seat

_GRUE, _GUARD = "Tollkeeper Grue", "Bridge guard"


def _played(state: State, learner: Seat) -> list[Identity]:
    return [each for each in state.identities.values() if each.seat == learner.id]


def _quiet(state: State, learner: Seat) -> bool:
    played = _played(state, learner)
    return bool(played) and not (played[0].call or state.challenges)


def _peace(state: State, learner: Seat) -> bool:
    violent = state.encounter is not None and state.encounter.level == "violent"
    fighting = all(each.active for each in (state.identities[_GUARD], *_played(state, learner)))
    return _quiet(state, learner) and not (violent and fighting)


def _call(state: State, learner: Seat) -> CallOn:
    name = _played(state, learner)[0].name
    return CallOn(name, "interaction", "Talks Grue into raising the gate.", _GRUE, "Argue")


def _attack(state: State, learner: Seat) -> Issue:
    return tactics.attack(state, state.identities[_GUARD], _played(state, learner)[0])


LESSON: tuple[Cue[State], ...] = (
    Cue(
        lambda *_: True,
        "Welcome. I am a bot, and will run one short scene. First pick a ready-made character, "
        "below.",
        lambda *_: COMPANY.move("quick_start"),
    ),
    Cue(
        _quiet,
        "Words first. Tap Take it up, and send the challenge. You each throw a die for every rank "
        "of your skill, keep the highest, and add an attribute. The higher total wins.",
        _call,
    ),
    Cue(
        _quiet,
        "A guard loses patience. An attack turns the encounter violent: see the steps at the top. "
        "Answer it, and you defend with the same kind of roll.",
        _attack,
    ),
    Cue(
        _quiet,
        "Your turn. To hit back, tap Challenge, pick Bridge guard and a weapon’s skill, and say "
        "what you do: two hits will fell him. Or tap De-escalate. Any fight can step back down.",
    ),
    Cue(
        _peace,
        "That is the heart of it: say what you do, roll against whoever resists, and choose how "
        "far to take it. Stay and challenge any of us, or go to the home page and start a table "
        "of your own.",
        lambda state, _: EndEncounter() if state.encounter else None,
    ),
)
