"""The phases of a challenge that follow its last answer: the dice, and what comes of them."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

from stakes.games.personae import read_dice
from stakes.games.personae.challenges import aftermath
from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.challenges.phases import Phase, phase_of
from stakes.games.personae.challenges.results import (
    Banked,
    Committed,
    Compared,
    DiceCalled,
    FollowedUp,
    HitsBought,
    Thrown,
)
from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.earning import earn_for_challenge
from stakes.games.personae.consequences.traits_in_use import spend_limits
from stakes.games.personae.consequences.wounds import HarmChanged
from stakes.games.personae.read_dice import Degree, Faces, Pool
from stakes.games.personae.sheets import pools, shock
from stakes.games.personae.sheets.pools import Choice
from stakes.games.personae.state import ACTOR, Challenge, Participant, PendingThrow, State
from stakes.rules import Event, Events, Throw, replace

# Under `ties=reroll`, huge pools of tiny dice would otherwise tie for ever.
MOST_ROLLS = 50


def throws(state: State) -> Iterator[Throw[State]]:
    for challenge in state.challenges.values():
        for step in challenge.steps[:1]:
            side = challenge.sides[step.side]
            does = {
                "throw": "rolls",
                "reroll": "rerolls their lowest",
                "forced": f"must reroll, from the {'' if step.any_die else 'second-'}highest down",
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


def _thrown(challenge: Challenge, step: PendingThrow, sides: int, faces: Faces) -> Thrown:
    side = challenge.sides[step.side]
    return Thrown(challenge.id, side.name, step, sides, faces, step.after(side.faces, faces))


def due(state: State) -> Events:
    for challenge in state.challenges.values():
        if events := _advance(state, challenge):
            return events
    return ()


def pool_of(state: State, challenge: Challenge, place: int) -> Pool:
    """Return the pool that a side that has chosen would roll, as things stand."""
    side = challenge.sides[place]
    if side.identity is None:
        rating = pools.rating(
            state.identities[challenge.actor].sheet, state.rules, challenge.declared
        )
        return pools.unopposed_pool(rating, _choice_of(side).difficulty)
    identity = state.identities[side.identity]
    helpers = len(_helpers(state, challenge, side))
    roll = identity.sheet, state.rules, _choice_of(side), challenge.role_at(place)
    return pools.pool(*roll, identity.harm.shock, helpers, identity.modifiers)


def _helpers(state: State, challenge: Challenge, side: Participant) -> set[str]:
    """Return the helpers who each add a die. Help that was offered ahead is for the actor alone."""
    offered = state.identities[side.name].helpers if side.identity == challenge.actor else ()
    names = {*side.helpers, *offered} - {*challenge.parties}
    return {name for name in names if name in state.identities and state.identities[name].active}


def call_dice(challenge: Challenge, rolled: dict[int, Pool], against: list[int]) -> DiceCalled:
    return DiceCalled(challenge.id, rolled, steps_for(rolled), tuple(against))


def steps_for(rolled: dict[int, Pool]) -> tuple[PendingThrow, ...]:
    """Return the throws in order: the actor's, the reactors', own rerolls, and forced rerolls."""
    steps = [PendingThrow(place, pool.dice, "throw") for place, pool in rolled.items()]
    reactors = [place for place in rolled if place != ACTOR]
    rerolls = [
        (place, reroll) for place, pool in rolled.items() for reroll in pool.all_rerolls(False)
    ]
    rerolls += [(ACTOR, reroll) for place in reactors for reroll in rolled[place].all_rerolls(True)]
    rerolls += [(place, reroll) for place in reactors for reroll in rolled[ACTOR].all_rerolls(True)]
    for place, wanted in rerolls:
        if (possible := wanted.of(rolled[place].dice)).count:
            how: Literal["forced", "reroll"] = "forced" if possible.forced else "reroll"
            steps.append(
                PendingThrow(place, possible.count, how, possible.keep_better, possible.any_die)
            )
    return tuple(steps)


def _advance(state: State, challenge: Challenge) -> Events:
    """Return what takes a challenge on from its phase, if that waits for nobody."""
    match phase_of(state, challenge):
        case Phase.READY:
            return _begin(state, challenge, dict(state.reactors(challenge)))
        case Phase.COMPARING:
            place = next(
                place for place, side in state.reactors(challenge) if side.standing == "open"
            )
            return _settle(state, challenge, place)
        case Phase.TIED:
            return [_break_the_tie(challenge, [place for place, _ in state.reactors(challenge)])]
        case Phase.DECIDED:
            return _conclude(state, challenge)
        case Phase.LAPSED:
            return [Closed(challenge.id, "negated")]
    return ()


def _break_the_tie(challenge: Challenge, tied: list[int]) -> Event[State]:
    if challenge.rolls >= MOST_ROLLS:
        return Closed(challenge.id, "deadlock")
    again = {place: pool for place in (ACTOR, *tied) if (pool := challenge.sides[place].pool)}
    return call_dice(challenge, again, tied)


def _begin(state: State, challenge: Challenge, reactors: dict[int, Participant]) -> Events:
    actor = challenge.sides[ACTOR]
    # Where both spend a critical, or neither does, the dice decide.
    rolling = [
        place
        for place, side in reactors.items()
        if _choice_of(side).critical == _choice_of(actor).critical
    ]
    places = [ACTOR, *rolling] if rolling else []
    # What it would have inflicted is no part of a roll, and may be a secret.
    rolled = {
        place: replace(pool_of(state, challenge, place), hits=0, actions=0) for place in places
    }
    used = _helpers(state, challenge, actor) if rolling else set()
    events: list[Event[Any]] = []
    for place, side in {ACTOR: actor, **reactors}.items():
        if side.identity:
            identity, choice = state.identities[side.identity], _choice_of(side)
            left = tuple(name for name in identity.helpers if side is not actor or name not in used)
            events.append(
                Committed(challenge.id, identity.name, choice.critical, choice.expertise, left)
            )
            events += spend_limits(
                identity, pools.limited_traits(identity.sheet, choice, challenge.role_at(place))
            )
    return [*events, call_dice(challenge, rolled, list(reactors))]


def _settle(state: State, challenge: Challenge, place: int) -> Events:
    rules, actor, reactor = state.rules, challenge.sides[ACTOR], challenge.sides[place]
    degree: Degree | None = "success" if challenge.declared.critical else "failure"
    read, follow_ups = None, []
    if actor.pool and reactor.pool:
        opposed = challenge.opposed or challenge.kind == "recovery"
        read = read_dice.read(
            (actor.faces, reactor.faces), actor.pool, reactor.pool, rules, opposed
        )
        degree = read.reading.degree(rules)
        tried = read.reading.follow_ups(actor.pool.follow_ups, rules)
        follow_ups = [
            FollowedUp(challenge.id, actor.name, mine, theirs, success)
            for success, (mine, theirs) in zip(tried, zip_longest(*read.following), strict=False)
        ]
    success = None if degree is None else degree != "failure"
    graded = None if degree in ("failure", "success") else degree
    comparison = read.comparison if read else None
    events: list[Event[Any]] = [
        Compared(
            challenge.id,
            place,
            actor,
            reactor,
            success,
            comparison,
            rules.die,
            rules.summed,
            graded,
        )
    ]
    if challenge.kind == "recovery":
        return [*events, *(_recover(state, challenge) if success else ())]
    if degree and success:
        events += aftermath.success_events(state, challenge, reactor.identity, degree, follow_ups)
    if read and success is not None:
        spent = sum(event.criticals for event in events if isinstance(event, HitsBought))
        earned = read.reading.banked(rules, thrown_again=challenge.rolls > 1)
        events += _bank(state, challenge, ACTOR if success else place, earned, spent)
    return events


def _bank(
    state: State, challenge: Challenge, place: int, earned: int, spent: int
) -> Iterator[Banked]:
    winner = challenge.sides[place]
    if not earned or winner.identity is None or (place == ACTOR and challenge.banked):
        return
    identity = state.identities[winner.identity]
    if banked := identity.sheet.bankable(earned, identity.criticals - spent):
        yield Banked(challenge.id, identity.name, banked)


def _recover(state: State, challenge: Challenge) -> Iterator[HarmChanged]:
    identity = state.identities[challenge.actor]
    if identity.harm.shock:  # the chorus may have corrected it meanwhile
        after = shock.after_recovery(identity.harm, identity.sheet, state.rules)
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
    actor = state.identities[challenge.actor]
    events += aftermath.put_into_effect(state, challenge) if challenge.succeeded else ()
    events += earn_for_challenge(state, actor, challenge.id)
    return [*events, *turns.after_acting(state, actor.name, challenge.declared)]


def _choice_of(side: Participant) -> Choice:
    return side.choice or Choice()
