"""How a bot fights, from what its seat can see."""

from random import Random

from stakes.games.personae.cast.identities import COMPANY
from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.answering import Answer
from stakes.games.personae.challenges.calls import Decline
from stakes.games.personae.challenges.habits import best_answer, best_attack, enemies
from stakes.games.personae.challenges.issuing import Issue
from stakes.games.personae.challenges.wording import plain_declaration
from stakes.games.personae.encounters import turns
from stakes.games.personae.encounters.order import EndTurn
from stakes.games.personae.encounters.steps import Deescalate
from stakes.games.personae.state import Challenge, Identity, Side, State, issuing_one
from stakes.rules import Move, Seat


def attack(state: State, actor: Identity, target: Identity) -> Issue:
    roll = best_attack(actor.sheet, state.rules)
    return Issue.rolling(
        roll,
        actor=actor.name,
        kind="attack",
        what=plain_declaration(roll),
        against=target.name,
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
    people = [state.seats[each.seat] for each in state.in_encounter if each.active]
    if all(each.bot or each.away for each in people):  # or bots would play on by themselves
        return None
    targets = enemies(state, actor)
    if state.encounter.level == "violent" and targets and actor.sheet.unlocked:
        return attack(state, actor, random.choice(targets))
    return EndTurn(actor.name)
