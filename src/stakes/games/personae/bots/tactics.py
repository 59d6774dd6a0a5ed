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
from stakes.games.personae.odds.best_rolls import best_answer, best_attack
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.traits import Usable
from stakes.games.personae.state import Challenge, Identity, Participant, State, has_open_challenge
from stakes.rules import Move, Seat


def attack(state: State, actor: Identity, target: Identity) -> Issue:
    roll = best_attack(actor.sheet, state.rules, _unspent_traits(state, actor))
    return Issue.with_roll(
        roll,
        actor=actor.name,
        kind="attack",
        what=plain_declaration(roll),
        against=target.name,
        critical=state.free_criticals(actor) > 0,
    )


def answer(state: State, challenge: Challenge, side: Participant, sparing: bool = False) -> Answer:
    """Return a bot's answer to a challenge. With `sparing`, it uses no trait that has a limit."""
    if side.identity is None:
        return Answer(challenge=challenge.number, difficulty=pools.NORMAL)
    reactor, skill, role = (
        state.identities[side.identity],
        challenge.usual_answer,
        challenge.role_at(1),
    )
    limited = () if sparing else _unspent_traits(state, reactor)
    enhancement = best_answer(reactor.sheet, state.rules, skill, role, limited).enhancement
    return Answer(
        challenge=challenge.number, reactor=side.identity, skill=skill, enhancement=enhancement
    )


def heal_a_friend(state: State, seat: Seat, healer: Identity) -> Heal | None:
    """Return the move that heals whoever on the healer's side is deepest in shock, if any."""
    if not (traits := remedies(state, healer)):
        return None
    friends = (
        identity
        for identity in PATIENTS.all(state, seat)
        if identity.harm.shock and not state.opposed(healer, identity)
    )
    patient = max(friends, key=lambda friend: friend.harm.shock, default=None)
    return Heal(healer.name, patient.name, traits[0].name) if patient else None


def next_move(state: State, seat: Seat, random: Random) -> Move[State] | None:
    for challenge, _, side in state.unanswered():
        if side.seat == seat.id:
            return answer(state, challenge, side)
    mine = [identity for identity in state.identities.values() if identity.seat == seat.id]
    if not (mine or seat.is_gm):
        free = CAST.unclaimed(state, seat)
        return CAST.move("pick", name=free[-1].name) if free else None
    if called := [identity for identity in mine if identity.call]:
        return Decline(called[0].name)
    if seat.is_gm and state.encounter and state.encounter.calm_asked_by:
        return Deescalate()
    return _take_turn(state, seat, random)


def _take_turn(state: State, seat: Seat, random: Random) -> Move[State] | None:
    actor = state.identities.get(turns.whose(state) or "")
    if not (state.encounter and actor and actor.seat == seat.id) or has_open_challenge(
        state, seat, actor
    ):
        return None
    people = [state.seats[identity.seat] for identity in state.in_encounter if identity.active]
    if all(player.bot or player.away for player in people):  # or bots would play on by themselves
        return None
    if dying := [
        identity
        for identity in state.in_encounter
        if identity.dying and not state.opposed(actor, identity)
    ]:
        return Stabilise(actor.name, dying[0].name)
    if heal := heal_a_friend(state, seat, actor):
        return heal
    targets = enemies(state, actor)
    if state.encounter.level == "violent" and targets and actor.sheet.unlocked:
        return attack(state, actor, random.choice(targets))
    return EndTurn(actor.name)


def _unspent_traits(state: State, identity: Identity) -> tuple[Usable, ...]:
    """Return the limited traits that are not used up. A bot cannot judge a limit of the story."""
    return tuple([trait for trait in identity.sheet.limited if state.is_unspent(identity, trait)])
