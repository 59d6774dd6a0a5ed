"""The top of the page: how each player stands, whose turn it is, and what the table holds."""

from stakes.rulebook.playing.state import State
from stakes.rulebook.running.world import TURN, Holder
from stakes.rulebook.sheets import cards
from stakes.rules import Board, Figure, Gauge

_MOST_FIGURES = 12


def board_of(state: State) -> Board:
    world, turn = cards.world_to_read(state), state.table_now.get(TURN)

    def gauges(holder: Holder) -> tuple[Gauge, ...]:
        parts = cards.parts_seen(state, holder)
        return tuple(cards.worked_out(holder, cards.at_a_glance(holder, parts)))

    here = [person for person in state.characters.values() if not person.off_stage]
    played = {person.seat: person for person in reversed(here) if not (person.npc or person.out)}
    of_seats = {seat: gauges(world.holders[person.id]) for seat, person in played.items()}
    in_turn = sorted(here, key=lambda person: person.npc)[:_MOST_FIGURES] if turn else []
    held = cards.in_view(world.table, cards.parts_seen(state, world.table))
    return Board(
        gauges={state.gm.id: gauges(world.gm)} | of_seats,
        figures=tuple(Figure(one.name, active=one.id == turn, out=one.out) for one in in_turn),
        notes=("The game is over.",) if state.has_ended else (),
        always_shown=tuple(cards.worked_out(world.table, held)[:_MOST_FIGURES]),
    )
