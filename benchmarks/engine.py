"""How many Starflower challenges `decide` and `apply` settle in a second, on one core."""

import statistics
import time
from random import Random

from stakes.core.consequences import follow
from stakes.core.knowledge import Knowledge
from stakes.core.seats import Seat
from stakes.core.table_events import Joined
from stakes.games.starflower import Starflower
from stakes.games.starflower.answers import Accept, Reject
from stakes.games.starflower.cast import MakeCharacter
from stakes.games.starflower.offers import Challenge

CHALLENGES = 50_000
RUNS = 5
QUALITIES = ("Bold", "Sly", "Rich")
GAME = Starflower()
SEATS = [Seat(1, "GM", "gm"), Seat(2, "Red"), Seat(3, "Blue"), Seat(4, "Green")]


def starting_state():
    knowledge = Knowledge(GAME.start, GAME.start)
    for seat in SEATS:
        _, knowledge = follow(GAME, knowledge, [Joined(seat)], Random())
        events = GAME.decide(knowledge.truth, seat, MakeCharacter(seat.name, QUALITIES))
        _, knowledge = follow(GAME, knowledge, events, Random())
    return knowledge.truth


def script(state):
    """Return legal moves between random pairs, drawn first so that only the engine is timed."""
    random, moves = Random(1), []
    for _ in range(CHALLENGES):
        challenger, actor = random.sample(SEATS, 2)
        mine, theirs = (QUALITIES[: random.randint(0, 2)] for _ in range(2))
        strength = random.randint(
            0, min(6, state.rules.ceiling(state.free(challenger.id), len(mine)))
        )
        affordable = state.rules.payment(strength, len(theirs)) <= state.free(actor.id)
        answer = Reject(qualities=theirs) if affordable and random.random() < 0.5 else Accept()
        bid = Challenge(challenger.name, strength, mine, against=actor.name, text="acts")
        moves += [(challenger, bid), (actor, answer)]
        state = decide_and_apply(state, moves[-2:])
    return moves


def decide_and_apply(state, moves):
    for seat, move in moves:
        for event in GAME.decide(state, seat, move):
            state = event.apply(state)
    return state


def with_secrets_and_consequences(state, moves):
    knowledge, random = Knowledge(state, state), Random()
    for seat, move in moves:
        _, knowledge = follow(
            GAME, knowledge, GAME.decide(knowledge.of(seat.id), seat, move), random
        )
    return knowledge.truth


if __name__ == "__main__":
    start = starting_state()
    moves = script(start)
    for play in (decide_and_apply, with_secrets_and_consequences):
        rates = []
        for _ in range(RUNS):
            began = time.process_time()
            end = play(start, moves)
            rates.append(CHALLENGES / (time.process_time() - began))
        assert (end.offers_made, end.offers, sum(end.purses.values())) == (CHALLENGES, {}, 28)
        print(f"{play.__name__}: {statistics.median(rates):,.0f} challenges a second")
