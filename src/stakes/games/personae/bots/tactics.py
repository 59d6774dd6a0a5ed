"""How a bot fights, from what its seat can see."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from stakes.games.personae.cast.identities import COMPANY
from stakes.games.personae.cast.sheet import Sheet
from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.answering import Answer
from stakes.games.personae.challenges.issuing import Decline, Issue
from stakes.games.personae.challenges.pools import Choice, Pool
from stakes.games.personae.encounters import turns
from stakes.games.personae.encounters.order import EndTurn
from stakes.games.personae.encounters.steps import Deescalate
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Challenge, Identity, Side, State, issuing_one
from stakes.rules import Move, Seat

_TYPICAL = Pool(2, 2)


@lru_cache(maxsize=1024)
def best_attack(sheet: Sheet, rules: Rules) -> Choice:
    """The skill, enhancement and preternae that promise most hits against a typical defence."""
    unskilled = Choice(attribute=sheet.attributes.strongest)
    plain = [*(Choice(skill.name) for skill in sheet.unlocked), unskilled]
    powers = [
        Choice(power.skill, pools.power_attribute(power.skill), power.name)
        for power in sheet.preternae
        if power.hits and power.skill in (None, *(skill.name for skill in sheet.unlocked))
    ]

    def promise(choice: Choice) -> float:
        lead = _might(pools.pool(sheet, rules, choice), rules) - _might(_TYPICAL, rules)
        return min(1, max(0.02, 0.45 + 1.2 * lead / rules.die)) * pools.hits(sheet, choice)

    return max((c for each in plain + powers for c in _enhanced(sheet, each)), key=promise)


@lru_cache(maxsize=1024)
def best_answer(sheet: Sheet, rules: Rules, skill: str) -> Choice:
    choices = _enhanced(sheet, Choice(skill))
    return max(choices, key=lambda choice: _might(pools.pool(sheet, rules, choice), rules))


def attack(state: State, actor: Identity, target: Identity) -> Issue:
    choice = best_attack(actor.sheet, state.rules)
    return Issue(
        actor=actor.name,
        kind="attack",
        what="Attacks.",
        against=target.name,
        skill=choice.skill,
        attribute=choice.attribute,
        preternae=choice.preternae,
        enhancement=choice.enhancement,
        critical=state.free_criticals(actor) > 0,
    )


def answer(state: State, challenge: Challenge, side: Side) -> Answer:
    if side.identity is None:
        return Answer(challenge=challenge.number, difficulty=pools.NORMAL)
    sheet, skill = state.identities[side.identity].sheet, challenge.usual_answer
    enhancement = best_answer(sheet, state.rules, skill).enhancement
    return Answer(
        challenge=challenge.number, reactor=side.identity, skill=skill, enhancement=enhancement
    )


def enemies(state: State, identity: Identity) -> list[Identity]:
    """Those in the encounter who are still up, across the line between chorus and players."""
    present = (state.identities[name] for name in state.encounter.order) if state.encounter else ()
    return [e for e in present if e.active and state.is_chorus(e) != state.is_chorus(identity)]


def at_the_table(state: State, seat: Seat, random: Random) -> Move[State] | None:
    for challenge, _, side in state.unanswered():
        if side.seat == seat.id:
            return answer(state, challenge, side)
    mine = [each for each in state.identities.values() if each.seat == seat.id]
    if not (mine or seat.is_gm):
        free = COMPANY.unclaimed(state, seat)
        return COMPANY.move("pick", name=free[-1].name) if free else None
    if called := [each for each in mine if each.call]:
        return Decline(called[0].name)
    if seat.is_gm and state.encounter and state.encounter.calm_asked_by:
        return Deescalate()
    return _take_turn(state, seat, random)


def _take_turn(state: State, seat: Seat, random: Random) -> Move[State] | None:
    actor = state.identities.get(turns.whose(state) or "")
    if not (state.encounter and actor and actor.seat == seat.id) or issuing_one(state, seat, actor):
        return None
    present = (state.identities[name] for name in state.encounter.order)
    people = [state.seats[each.seat] for each in present if each.active]
    if all(each.bot or each.away for each in people):  # or bots would play on by themselves
        return None
    targets = enemies(state, actor)
    if state.encounter.level == "violent" and targets and actor.sheet.unlocked:
        return attack(state, actor, random.choice(targets))
    return EndTurn(actor.name)


def _enhanced(sheet: Sheet, choice: Choice) -> Iterator[Choice]:
    yield choice
    for each in sheet.enhancements:
        if not each.superior and each.serves(choice.skill):
            yield Choice(choice.skill, choice.attribute, choice.preternae, enhancement=each.name)


def _might(pool: Pool, rules: Rules) -> float:
    """A rule of thumb for the first total, since a bot at the table must not keep it waiting."""
    dice = pool.dice + pool.rerolls + pool.forces / 4
    return rules.summed * rules.die * dice / (dice + rules.summed) + pool.bonus
