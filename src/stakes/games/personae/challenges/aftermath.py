"""What a success brings about: hits, follow-ups, and preternae going into effect."""

from collections.abc import Iterator, Sequence
from typing import Any

from stakes.games.personae import read_dice
from stakes.games.personae.challenges.results import FollowedUp, HitsBought
from stakes.games.personae.consequences.earning import earn_for_negation
from stakes.games.personae.consequences.traits_in_use import Invoked
from stakes.games.personae.consequences.wounds import Struck, release_if_down
from stakes.games.personae.read_dice import Degree, Pool
from stakes.games.personae.sheets import pools, shock
from stakes.games.personae.state import ACTOR, Challenge, State
from stakes.rules import Event, replace


def success_events(
    state: State,
    challenge: Challenge,
    name: str | None,
    degree: Degree,
    follow_ups: Sequence[FollowedUp] = (),
) -> Iterator[Event[Any]]:
    """Yield the events of a success against one reactor.

    An attack does harm, and so does any challenge to an obstacle.
    """
    rules = state.rules
    actor = state.identities[challenge.actor]
    target = state.identities.get(name or "")
    if target is None or (challenge.kind != "attack" and not target.sheet.obstacle):
        yield from follow_ups
        return
    role = challenge.role_at(ACTOR)
    # A salvaged attack may name a skill that has since left the sheet.
    pool = (
        Pool(1) if degree == "partial" else pools.pool(actor.sheet, rules, challenge.declared, role)
    )
    hits = read_dice.hits(degree, pool)
    room = 0 if target.harm.shock else target.sheet.vitality(rules) - target.harm.hits - hits
    bought = 0 if degree == "partial" else max(0, min(challenge.extra_hits, room))
    if bought:
        yield HitsBought(challenge.id, actor.name, bought)
    for follow_up in (None, *follow_ups):
        if follow_up:
            yield follow_up
            if not follow_up.success:
                return
        after = shock.after_hits(
            target.harm, hits + (0 if follow_up else bought), target.sheet, rules
        )
        yield Struck(
            identity=target.name,
            challenge=challenge.id,
            by=actor.name,
            was=target.harm,
            harm=after,
            obstacle=target.sheet.obstacle and after.status == "negated",
        )
        if after.status != "active" and target.in_effect:
            yield from release_if_down(target, after)
            target = replace(target, in_effect={})
        if after.status == "negated":
            yield from earn_for_negation(state, actor.name, target, challenge.id)
            return
        target = replace(target, harm=after)


def put_into_effect(state: State, challenge: Challenge) -> Iterator[Invoked]:
    actor = state.identities[challenge.actor]
    if (power := pools.power_of(actor.sheet, challenge.declared)) and power.duration != "instant":
        yield Invoked(
            identity=actor.name,
            challenge=challenge.id,
            preternae=power.name,
            duration=power.duration,
        )
