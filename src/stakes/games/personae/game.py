"""Personae, as the table sees it."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from stakes.games.personae import invoking
from stakes.games.personae.bots import tactics
from stakes.games.personae.bots.lesson import LESSON
from stakes.games.personae.bots.playtest import PersonaePlaytest
from stakes.games.personae.bots.standing import Answers
from stakes.games.personae.cast import builder
from stakes.games.personae.cast.board import board
from stakes.games.personae.cast.identities import CAST
from stakes.games.personae.challenges import (
    answering,
    calls,
    closing,
    forecast,
    helping,
    issuing,
    resolution,
    results,
    salvaging,
)
from stakes.games.personae.consequences import earning, escalation, traits_in_use, turns, wounds
from stakes.games.personae.encounters import attacks, order, outlook, steps
from stakes.games.personae.encounters.steps import Refreshed
from stakes.games.personae.growth import buying
from stakes.games.personae.harm import care, conditions, healing
from stakes.games.personae.state import Challenge, Identity, State
from stakes.games.personae.studies import balance, builds, challenge, fight, grid
from stakes.rules import (
    Board,
    Event,
    Events,
    Game,
    Move,
    RulesChanged,
    RuleSet,
    SceneEnded,
    Seat,
    SeatId,
    SessionStarted,
    Throw,
    listed,
)


class Personae(Game[State]):
    name = "personae"
    title = "Personae"
    blurb = (
        "Say what you do and what is at stake, then roll: highest die plus an attribute wins. "
        "Any scene can rise from words to blows, and step back down."
    )
    players = "2 to 6, with a GM"
    look = "ember"
    gm_title = CAST.sheet.gm_title
    uses_dice = True
    modules = (
        *(issuing, calls, answering, helping, closing, results, attacks, order, turns, steps),
        escalation,
        *(salvaging, invoking, traits_in_use, healing, care, conditions, wounds, earning, buying),
        *(builder, forecast, outlook, balance, builds, challenge, grid, fight),
    )
    kits = (CAST,)
    standing = Answers
    playtest = PersonaePlaytest
    lesson = LESSON
    rule_sets = {
        "Mended": RuleSet(
            {"effect_cap": 1, "forced_rerolls": "keep_worse"},
            "Enhancements do not stack, and a forced reroll never helps.",
        ),
        "Mended, with d20s": RuleSet(
            {"effect_cap": 1, "forced_rerolls": "keep_worse", "die": 20},
            "That, and one point decides less.",
        ),
    }
    start = State()

    def react(self, state: State, event: Event[Any]) -> Events:
        match event:
            case escalation.Engaged() | healing.Healed() | salvaging.Salvaged():
                return list(event.aftermath(state))
            case SceneEnded():
                return list(steps.return_to_calm(state, scene_ends=True))
            case SessionStarted():
                return [Refreshed("session")]
            case RulesChanged():
                everyone = state.identities.values()
                return [
                    news
                    for identity in everyone
                    for news in wounds.restate_harm(state, identity, identity.sheet)
                ]
        return super().react(state, event)

    def due(self, state: State) -> Events:
        return resolution.due(state)

    def throws(self, state: State) -> Iterator[Throw[State]]:
        return resolution.throws(state)

    def waiting(self, state: State) -> Iterator[SeatId]:
        yield from (side.seat for _, _, side in state.unanswered())
        yield from (identity.seat for identity in state.identities.values() if identity.call)
        if state.encounter and state.encounter.calm_asked_by:
            yield state.gm.id

    def turn(self, state: State) -> SeatId | None:
        name = None if state.challenges else turns.whose(state)
        return state.identities[name].seat if name else None

    def in_conflict(self, state: State) -> bool:
        return bool(state.challenges)

    def bot(self, state: State, seat: Seat, random: Random) -> Move[State] | None:
        return tactics.next_move(state, seat, random)

    def outlook(self, state: State, cast: Sequence[str]) -> Sequence[str]:
        return outlook.of_a_scene(state, cast)

    def cautions(self, state: State) -> dict[str, str]:
        dying = listed(name for name, identity in state.identities.items() if identity.dying)
        if not dying:
            return {}
        calming = state.level == "nonviolent"
        fatal = ["end_encounter", "scene", "session", *(["deescalate"] if calming else [])]
        return dict.fromkeys(fatal, f"Nobody has stabilised {dying}, who would be negated.")

    def view(self, state: State) -> dict[str, Any]:
        encounter, turn = state.encounter, turns.current(state)
        return {
            "encounter": state.level,
            "order": encounter.order if encounter else (),
            "turn": turn and turn[0],
            "round": turn and turn[1],
            "identities": {
                name: _identity(state, identity) for name, identity in state.identities.items()
            },
            "hidden": state.hidden,
            "challenges": [
                _challenge(open_challenge) for open_challenge in state.challenges.values()
            ],
            "last": state.last,
            "odds_shown": state.odds_shown,
        }

    def board(self, state: State) -> Board:
        return board(state)


def _identity(state: State, identity: Identity) -> dict[str, Any]:
    return {
        "seat": state.seats[identity.seat].name,
        "hits": identity.harm.hits,
        "shock": identity.harm.shock,
        "status": identity.harm.status,
        "stabilised": identity.stabilised,
        "criticals": identity.criticals,
        "development": identity.development,
        "in_effect": identity.in_effect,
        "helpers": identity.helpers,
        "conditions": identity.conditions,
        "spent": [key.partition(" ")[2] for key in identity.spent],
        "off_stage": identity.off_stage,
        "portrait": identity.portrait_id,
        "sheet": identity.known and identity.whole_sheet,
    }


def _challenge(open_challenge: Challenge) -> dict[str, Any]:
    declared = {
        part: getattr(open_challenge, part) for part in ("kind", "what", "why", "goal", "stakes")
    }
    return {
        "id": open_challenge.number,
        "actor": open_challenge.actor,
        "against": open_challenge.parties[1:],
        **declared,
    }
