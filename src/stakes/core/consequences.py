"""All that follows from a move: the game's reactions, what falls due, and the server's dice."""

from random import Random
from typing import Any

from stakes.core.events import Event, Events
from stakes.core.game import Game, Throw
from stakes.core.knowledge import Knowledge
from stakes.core.state import S
from stakes.core.table_events import DiceLanded

_MOST_EVENTS = 50_000


def land(throw: Throw[S], faces: tuple[int, ...], typed: bool) -> Events:
    landed = throw.landed(tuple(sorted(faces, reverse=True)))
    if not isinstance(landed, Event):
        raise TypeError(f"The landed of the throw “{throw.about}” must return one event.")
    return landed, DiceLanded(throw.seat, throw.sides, faces, typed, landed.audience)


def roll(throw: Throw[S], random: Random) -> Events:
    return land(throw, tuple(random.randint(1, throw.sides) for _ in range(throw.count)), False)


def follow(
    game: Game[S], knowledge: Knowledge[S], events: Events, random: Random
) -> tuple[list[Event[Any]], Knowledge[S]]:
    """Return `events` with everything that follows from them, and the knowledge afterwards."""
    happened: list[Event[Any]] = []
    state = knowledge.truth
    while events:
        before, state = state, _apply_and_react(game, state, events, happened)
        # Talk changes nothing, so it must not set off what an undo has just reopened.
        if state is before or state.paused:
            break
        events = game.due(state) or (_server_dice(game, state, random) if game.uses_dice else ())
        if events and len(happened) > _MOST_EVENTS:
            endless = type(events[0]).__name__
            raise RuntimeError(f"{game.title} never comes to rest: {endless} is always due.")
    return happened, knowledge.after_events(happened, state)


def _apply_and_react(game: Game[S], state: S, events: Events, happened: list[Event[Any]]) -> S:
    """Apply each event, and straight after it the game's reaction."""
    for event in events:
        happened.append(event)
        state = event.apply(state)
        if state is None:
            raise TypeError(f"{type(event).__name__}.apply must return the new state.")
        if event.triggers_reactions and (reaction := game.react(state, event)):
            state = _apply_and_react(game, state, reaction, happened)
    return state


def _server_dice(game: Game[S], state: S, random: Random) -> Events:
    for throw in game.throws(state):
        seat = state.seats[throw.seat]
        if seat.dice == "server" or seat.bot:
            return roll(throw, random)
    return ()
