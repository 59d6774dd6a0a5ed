"""The top of the page: each seat's harm, the steps of escalation, and the order of turns."""

from stakes.games.personae.cast.cards import conditions, gauges, status_in_words
from stakes.games.personae.consequences import turns
from stakes.games.personae.state import Identity, State
from stakes.rules import Board, Figure, Gauge, Track

_STEPS = {"none": "Scene", "nonviolent": "Nonviolent", "violent": "Violent"}


def board(state: State) -> Board:
    turn = turns.current(state)
    by_seat: dict[int, Identity] = {}
    for identity in state.identities.values():
        needs_one = identity.seat not in by_seat or by_seat[identity.seat].negated
        if needs_one and not state.is_chorus(identity):
            by_seat[identity.seat] = identity
    acting = turn[0] if turn else None
    effects = (
        f"{name}: {power}"
        for name, identity in state.identities.items()
        for power in identity.in_effect
    )
    return Board(
        {seat: _at_a_glance(state, identity) for seat, identity in by_seat.items()},
        Track(
            tuple(_STEPS.values()), [*_STEPS].index(state.level), f"Round {turn[1]}" if turn else ""
        ),
        tuple(_figure(state, identity, identity.name == acting) for identity in state.in_encounter),
        tuple(effects),
    )


def _figure(state: State, identity: Identity, acting: bool) -> Figure:
    if identity.negated:
        return Figure(identity.name, (), "", active=acting, out=True)
    note = ", ".join(filter(None, (status_in_words(identity), *identity.conditions)))
    return Figure(
        identity.name, tuple(gauges(state, identity))[-1:], note, active=acting, out=False
    )


def _at_a_glance(state: State, identity: Identity) -> tuple[Gauge, ...]:
    status = status_in_words(identity)
    harm = (Gauge("badge", 1, status),) if status else gauges(state, identity)
    if len(badges := [*conditions(identity)]) > 1:
        badges = [Gauge("badge", len(badges), f"{len(badges)} conditions")]
    return (*harm, *badges)
