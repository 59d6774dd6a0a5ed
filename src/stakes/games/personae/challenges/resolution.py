"""A challenge's way from its last answer to its result. Each step is asked for in turn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from stakes.games.personae.cast.advancement import Developed, Practised, credit
from stakes.games.personae.challenges import pools, read_dice
from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.challenges.pools import Choice, Pool
from stakes.games.personae.challenges.preternae import Invoked
from stakes.games.personae.challenges.read_dice import Comparison, Faces
from stakes.games.personae.challenges.results import (
    Banked,
    Committed,
    Compared,
    DiceCalled,
    HitsBought,
    Thrown,
)
from stakes.games.personae.encounters import turns
from stakes.games.personae.harm import shock
from stakes.games.personae.harm.wounds import HarmChanged, Struck, fading
from stakes.games.personae.state import ACTOR, Challenge, Side, State, Step
from stakes.rules import Event, Events, Throw

# Under `ties=reroll`, huge pools of tiny dice would otherwise tie for ever.
MOST_ROLLS = 50


def throws(state: State) -> Iterator[Throw[State]]:
    for challenge in state.challenges.values():
        for step in challenge.steps[:1]:
            side = challenge.sides[step.side]
            does = {
                "throw": "rolls",
                "reroll": "rerolls their lowest",
                "forced": "must reroll, from the second-highest down",
            }[step.how]
            yield Throw(
                f"{challenge.id}/{challenge.throws + 1}",
                side.seat,
                step.count,
                state.rules.die,
                f"{side.name} {does}",
                challenge.id,
                partial(_thrown, challenge, step, state.rules.die),
            )


def _thrown(challenge: Challenge, step: Step, sides: int, faces: Faces) -> Thrown:
    side = challenge.sides[step.side]
    lying = faces if step.how == "throw" else read_dice.rerolled(side.faces, faces, step.how)
    return Thrown(challenge.id, side.name, step, sides, faces, lying)


def due(state: State) -> Events:
    for challenge in state.challenges.values():
        if events := _next(state, challenge):
            return events
    return ()


def pool_of(state: State, challenge: Challenge, side: Side) -> Pool:
    """What a side that has chosen would roll, as things stand."""
    choice = _chosen(side)
    if side.identity is None:
        sheet = state.identities[challenge.actor].sheet
        rating = pools.rating(sheet, state.rules, _chosen(challenge.sides[ACTOR]))
        return pools.unopposed(rating, choice.difficulty)
    identity = state.identities[side.identity]
    helpers = len(_helping(state, challenge, side))
    return pools.pool(identity.sheet, state.rules, choice, identity.harm.shock, helpers)


def _helping(state: State, challenge: Challenge, side: Side) -> set[str]:
    """Those who each add a die. Help that was offered ahead is for the actor alone."""
    offered = state.identities[side.name].helpers if side.identity == challenge.actor else ()
    names = {*side.helpers, *offered} - {*challenge.parties}
    return {name for name in names if name in state.identities and state.identities[name].active}


def call_dice(challenge: Challenge, rolled: dict[int, Pool], against: list[int]) -> DiceCalled:
    """The actor throws, then the reactors. Then come own rerolls, and last the forced ones."""
    steps = [Step(place, pool.dice, "throw") for place, pool in rolled.items()]
    rerolls = [Step(place, pool.rerolls, "reroll") for place, pool in rolled.items()]
    reactors = [place for place in rolled if place != ACTOR]
    rerolls += [Step(ACTOR, rolled[place].forces, "forced") for place in reactors]
    rerolls += [Step(place, rolled[ACTOR].forces, "forced") for place in reactors]
    for step in rerolls:
        if count := read_dice.rerollable(rolled[step.side].dice, step.count):
            steps.append(Step(step.side, count, step.how))
    return DiceCalled(challenge.id, rolled, tuple(steps), tuple(against))


def _next(state: State, challenge: Challenge) -> Events:
    reactors = dict(state.reactors(challenge))
    if state.identities[challenge.actor].negated:
        return [Closed(challenge.id, "negated")]
    if not reactors:
        compared = any(side.standing == "done" for side in challenge.sides)
        return _conclude(state, challenge) if compared else [Closed(challenge.id, "negated")]
    if challenge.steps or not all(side.choice for side in reactors.values()):
        return ()
    if not challenge.rolls:
        return _begin(state, challenge, reactors)
    for place, side in reactors.items():
        if side.standing == "open":
            return _settle(state, challenge, place)
    if challenge.rolls >= MOST_ROLLS:
        return [Closed(challenge.id, "deadlock")]
    again = {n: pool for n in (ACTOR, *reactors) if (pool := challenge.sides[n].pool)}
    return [call_dice(challenge, again, list(reactors))]


def _begin(state: State, challenge: Challenge, reactors: dict[int, Side]) -> Events:
    actor = challenge.sides[ACTOR]
    # Where both spend a critical, or neither does, the dice decide.
    rolling = [
        n for n, side in reactors.items() if _chosen(side).critical == _chosen(actor).critical
    ]
    places = [ACTOR, *rolling] if rolling else []
    rolled = {place: pool_of(state, challenge, challenge.sides[place]) for place in places}
    used = _helping(state, challenge, actor) if rolling else set()
    events: list[Event[Any]] = []
    for side in (actor, *reactors.values()):
        if side.identity:
            choice, offered = _chosen(side), state.identities[side.identity].helpers
            left = tuple(name for name in offered if side is not actor or name not in used)
            events.append(
                Committed(challenge.id, side.identity, choice.critical, choice.expertise, left)
            )
    return [*events, call_dice(challenge, rolled, list(reactors))]


def _settle(state: State, challenge: Challenge, place: int) -> Events:
    rules, actor, reactor = state.rules, challenge.sides[ACTOR], challenge.sides[place]
    comparison = None
    if actor.pool and reactor.pool:
        comparison = read_dice.compare(
            read_dice.totals(actor.faces, actor.pool.bonus, rules),
            read_dice.totals(reactor.faces, reactor.pool.bonus, rules),
            rules,
            opposed=challenge.opposed or challenge.kind == "recovery",
        )
    success = comparison.success if comparison else _chosen(actor).critical
    events: list[Event[Any]] = [
        Compared(challenge.id, place, actor, reactor, success, comparison, rules.die, rules.summed)
    ]
    if challenge.kind == "recovery":
        return [*events, *(_recover(state, challenge) if success else ())]
    if success and challenge.kind == "attack" and reactor.identity:
        events += _strike(state, challenge, reactor.identity)
    if comparison and success is not None:
        spent = sum(event.criticals for event in events if isinstance(event, HitsBought))
        events += _bank(state, challenge, ACTOR if success else place, comparison, spent)
    return events


def _strike(state: State, challenge: Challenge, name: str) -> Iterator[Event[Any]]:
    rules, actor, target = state.rules, state.identities[challenge.actor], state.identities[name]
    hits = pools.hits(actor.sheet, _chosen(challenge.sides[ACTOR]))
    room = 0 if target.harm.shock else target.sheet.vitality(rules) - target.harm.hits - hits
    if bought := max(0, min(challenge.extra_hits, room)):
        yield HitsBought(challenge.id, actor.name, bought)
    after = shock.struck(target.harm, hits + bought, target.sheet, rules)
    yield Struck(identity=name, challenge=challenge.id, by=actor.name, was=target.harm, harm=after)
    yield from fading(target, after)
    if after.status == "negated":
        yield from credit(state, actor.name, target, challenge.id)


def _bank(
    state: State, challenge: Challenge, place: int, comparison: Comparison, spent: int
) -> Iterator[Banked]:
    winner, is_actor = challenge.sides[place], place == ACTOR
    if winner.identity is None or (is_actor and challenge.banked):
        return
    identity = state.identities[winner.identity]
    tie_broken = comparison.by != "totals" or challenge.rolls > 1
    tops = winner.faces.count(state.rules.die)
    earned = read_dice.criticals(tops, is_actor, tie_broken, state.rules)
    if (kept := min(earned, identity.sheet.threshold - identity.criticals + spent)) > 0:
        yield Banked(challenge.id, identity.name, kept)


def _recover(state: State, challenge: Challenge) -> Iterator[HarmChanged]:
    identity = state.identities[challenge.actor]
    if identity.harm.shock:  # the chorus may have corrected it meanwhile
        after = shock.recovered(identity.harm, identity.sheet, state.rules)
        yield HarmChanged(
            identity=identity.name,
            challenge=challenge.id,
            harm=after,
            why="recovered",
            mends_after=state.scene + 1 if after.hits and not after.shock else 0,
        )


def _conclude(state: State, challenge: Challenge) -> Events:
    events: list[Event[Any]] = [Closed(challenge.id, "settled")]
    if challenge.kind == "recovery":
        return events
    actor, used = state.identities[challenge.actor], _chosen(challenge.sides[ACTOR]).preternae
    about: dict[str, Any] = {"identity": actor.name, "challenge": challenge.id}
    for power in actor.sheet.preternae:
        if power.name == used and challenge.succeeded and power.duration != "instant":
            events.append(Invoked(**about, preternae=power.name, duration=power.duration))
    if not state.is_chorus(actor):
        earns = actor.issued + 1 >= actor.sheet.threshold
        events.append(Practised(**about, issued=0 if earns else actor.issued + 1))
        events += [Developed(**about, points=1, why="challenges")] if earns else []
    return [*events, *turns.after_acting(state, actor.name)]


def _chosen(side: Side) -> Choice:
    return side.choice or Choice()
