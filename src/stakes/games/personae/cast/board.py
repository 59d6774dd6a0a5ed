"""The top of the page: each seat's harm, the steps of escalation, and the order of turns."""

from stakes.games.personae.cast.cards import condition, conditions, gauges
from stakes.games.personae.consequences import turns
from stakes.games.personae.state import Identity, State
from stakes.rules import Board, Figure, Gauge, Track

_STEPS = {"none": "Scene", "nonviolent": "Nonviolent", "violent": "Violent"}


def board(state: State) -> Board:
    turn, first = turns.current(state), dict[int, Identity]()
    for each in state.identities.values():
        if not state.is_chorus(each) and (each.seat not in first or first[each.seat].negated):
            first[each.seat] = each
    figures = (
        Figure(
            name,
            () if (each := state.identities[name]).negated else tuple(gauges(state, each))[-1:],
            "" if each.negated else ", ".join(filter(None, (condition(each), *each.conditions))),
            active=turn is not None and turn[0] == name,
            out=each.negated,
        )
        for name in (state.encounter.order if state.encounter else ())
    )
    effects = (f"{n}: {power}" for n, e in state.identities.items() for power in e.in_effect)
    return Board(
        {seat: _at_a_glance(state, each) for seat, each in first.items()},
        Track(
            tuple(_STEPS.values()), [*_STEPS].index(state.level), f"Round {turn[1]}" if turn else ""
        ),
        tuple(figures),
        tuple(effects),
    )


def _at_a_glance(state: State, it: Identity) -> tuple[Gauge, ...]:
    harm = (Gauge("badge", 1, words),) if (words := condition(it)) else gauges(state, it)
    if len(badges := [*conditions(it)]) > 1:
        badges = [Gauge("badge", len(badges), f"{len(badges)} conditions")]
    return (*harm, *badges)
