"""The Starflower Throne, as the table sees it."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec.structs import asdict

from stakes.games.starflower import actions, answers, cast, closing, offers, qualities, setup
from stakes.games.starflower.actions import SceneCleared
from stakes.games.starflower.bots import at_the_table, studies
from stakes.games.starflower.bots.lesson import LESSON
from stakes.games.starflower.bots.playtest import StarflowerPlaytest
from stakes.games.starflower.bots.standing import Answers
from stakes.games.starflower.cast import CAST
from stakes.games.starflower.closing import Lapsed, PursesReset
from stakes.games.starflower.state import Offer, State
from stakes.rules import (
    Board,
    Card,
    Event,
    Events,
    Game,
    Move,
    RuleSet,
    SceneEnded,
    SceneStarted,
    Seat,
    SeatId,
    Section,
    SessionStarted,
)
from stakes.rules.purses import PurseKit

_CLEARED = SceneCleared()


class Starflower(Game[State]):
    name = "starflower"
    title = "The Starflower Throne"
    blurb = (
        "Rival heirs scheme for an empty throne, with no dice. "
        "To stop someone, name a price: they either take it or pay it."
    )
    players = "3 to 6, with a GM"
    look = "court"
    prize = "the throne"
    modules = (actions, offers, answers, qualities, closing, setup, cast, studies)
    kits = (CAST, PurseKit())
    standing = Answers
    playtest = StarflowerPlaytest
    lesson = LESSON
    bot_styles = {"strong": "It watches both purses, and names what you cannot pay."}
    rule_sets = {
        "One challenger": RuleSet(
            {"challenges_per_action": 1}, "Rivals cannot drain a purse by ganging up."
        ),
        "Mended": RuleSet(
            {"challenges_per_action": 1, "quality_cap": 1, "compel_vote": "bystanders"},
            "That, one Quality a bid, and no vote on your own compel.",
        ),
    }
    start = State()

    def react(self, state: State, event: Event[Any]) -> Events:
        if type(event) is SceneEnded:
            return (_CLEARED,)
        if type(event) is SceneStarted:  # no kit has a part in it, and playtests start many
            return ()
        if type(event) is SessionStarted and state.rules.refresh == "session":
            fresh = {seat.id: state.starting_points(seat) for seat in state.seats.values()}
            lapsed = (Lapsed(offer, "session") for offer in state.offers.values())
            return [*lapsed, PursesReset(fresh)]
        return super().react(state, event)

    def due(self, state: State) -> Events:
        for offer in state.offers.values():
            if offer.vote is not None and (settled := answers.verdict(state, offer)):
                return [settled]
        return ()

    def waiting(self, state: State) -> Iterator[SeatId]:
        for offer in state.offers.values():
            yield from answers.yet_to_vote(state, offer) if offer.vote else [offer.answerer]

    def in_conflict(self, state: State) -> bool:
        return bool(state.offers)

    def bot(self, state: State, seat: Seat, random: Random) -> Move[State] | None:
        return at_the_table.next_move(state, seat, random)

    def view(self, state: State) -> dict[str, Any]:
        return {
            "points": state.points(),
            "held": {seat.name: state.held(seat.id) for seat in state.seats.values()},
            "characters": {
                name: {
                    "seat": state.seats[character.seat].name,
                    "npc": character.npc,
                    "qualities": character.qualities,
                    "spent": character.spent,
                    "origins": {
                        origin.quality: origin.source for origin in character.sheet.origins
                    },
                    "off_stage": character.off_stage,
                    "portrait": character.portrait_id,
                    **character.whole_sheet.secrets,
                }
                for name, character in state.characters.items()
            },
            "hidden": {
                name: {"qualities": sheet.all_qualities(), **sheet.secrets}
                for name, sheet in state.hidden.items()
            },
            "actions": [
                {"id": action.id, "character": action.character, "text": action.text}
                for action in state.actions.values()
            ],
            "offers": [_offer(state, offer) for offer in state.offers.values()],
            "last": state.last,
            "setup": state.setup,
            "realm": {setup.QUESTIONS[number]: answer for number, answer in state.realm.items()},
        }

    def board(self, state: State) -> Board:
        return state.coins()

    def cards(self, state: State, seat: Seat) -> Iterator[Card]:
        yield from super().cards(state, seat)
        if rows := tuple(
            (setup.QUESTIONS[number], answer) for number, answer in state.realm.items()
        ):
            yield Card("The realm", sections=(Section("", rows, "prose"),))


def _offer(state: State, offer: Offer) -> dict[str, Any]:
    plain = asdict(offer)
    del plain["vote"]
    return plain | {
        "proposer": state.seats[offer.proposer].name,
        "answerer": state.seats[offer.answerer].name,
        "votes": offer.vote
        and {state.seats[seat].name: aye for seat, aye in offer.vote.cast.items()},
    }
