"""How a bot fights, from what its seat can see."""

from random import Random

from stakes.games.personae.cast.identities import CAST
from stakes.games.personae.challenges.answering import Answer
from stakes.games.personae.challenges.calls import Decline
from stakes.games.personae.challenges.habits import enemies
from stakes.games.personae.challenges.issuing import Issue
from stakes.games.personae.challenges.wording import plain_declaration
from stakes.games.personae.consequences import turns
from stakes.games.personae.encounters.order import EndTurn
from stakes.games.personae.encounters.steps import Deescalate
from stakes.games.personae.harm.care import Stabilise
from stakes.games.personae.harm.healing import PATIENTS, Heal, remedies
from stakes.games.personae.odds.promise import best_answer, best_attack
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.traits import Usable
from stakes.games.personae.state import Challenge, Identity, Participant, State, issuing_one
from stakes.rules import Move, Seat


def attack(state: State, actor: Identity, target: Identity) -> Issue:
    roll = best_attack(actor.sheet, state.rules, _unspent(state, actor))
    return Issue.rolling(
        roll,
        actor=actor.name,
        kind="attack",
        what=plain_declaration(roll),
        against=target.name,
        critical=state.free_criticals(actor) > 0,
    )


def answer(state: State, challenge: Challenge, side: Participant, sparing: bool = False) -> Answer:
    """With `sparing`, it uses no trait that has a limit."""
    if side.identity is None:
        return Answer(challenge=challenge.number, difficulty=pools.NORMAL)
    it, skill, role = state.identities[side.identity], challenge.usual_answer, challenge.role_at(1)
    limited = () if sparing else _unspent(state, it)
    enhancement = best_answer(it.sheet, state.rules, skill, role, limited).enhancement
    return Answer(
        challenge=challenge.number, reactor=side.identity, skill=skill, enhancement=enhancement
    )


def healing(state: State, seat: Seat, healer: Identity) -> Heal | None:
    """For whoever on its own side is deepest in shock."""
    if not (traits := remedies(state, healer)):
        return None
    friends = (
        it for it in PATIENTS.all(state, seat) if it.harm.shock and not state.opposed(healer, it)
    )
    patient = max(friends, key=lambda each: each.harm.shock, default=None)
    return Heal(healer.name, patient.name, traits[0].name) if patient else None


def at_the_table(state: State, seat: Seat, random: Random) -> Move[State] | None:
    for challenge, _, side in state.unanswered():
        if side.seat == seat.id:
            return answer(state, challenge, side)
    mine = [each for each in state.identities.values() if each.seat == seat.id]
    if not (mine or seat.is_gm):
        free = CAST.unclaimed(state, seat)
        return CAST.move("pick", name=free[-1].name) if free else None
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
    if dying := [it for it in state.in_encounter if it.dying and not state.opposed(actor, it)]:
        return Stabilise(actor.name, dying[0].name)
    if heal := healing(state, seat, actor):
        return heal
    targets = enemies(state, actor)
    if state.encounter.level == "violent" and targets and actor.sheet.unlocked:
        return attack(state, actor, random.choice(targets))
    return EndTurn(actor.name)


def _unspent(state: State, it: Identity) -> tuple[Usable, ...]:
    """A bot cannot judge a limit of the story, so it leaves those traits alone."""
    return tuple([each for each in it.sheet.limited if state.is_unspent(it, each)])
