"""The table as one seat may see it."""

from typing import Any

from stakes.core.data import Data
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table import questions
from stakes.table.log import Log


class Outline(Data):
    """Who is there and who is waited for. It is the same for all who know the same."""

    seats: tuple[Seat, ...]
    spectators: tuple[str, ...]
    paused: bool
    waiting: tuple[str, ...]
    turn: str | None
    clocks: tuple[questions.Clock, ...]

    def waits_on(self, seat: Seat) -> bool:
        return not self.paused and (seat.name in self.waiting or seat.name == self.turn)


class View(Outline):
    """The table as one seat may see it."""

    name: str
    game: str
    seat: Seat
    keep_out: tuple[str, ...]
    rules: dict[str, Any]
    session: int
    scene: int
    deadline: int | None
    position: int
    state: dict[str, Any]
    prompts: list[Prompt]


def outline(game: Game[Any], log: Log[Any], state: State) -> Outline:
    turn, waiting = game.turn(state), questions.awaited(game, state)
    if state.arrangements.undo_requests and state.gm not in waiting:
        waiting.append(state.gm)
    return Outline(
        tuple(state.present),
        tuple([seat.name for seat in state.arrangements.spectators.values() if not seat.removed]),
        state.paused,
        tuple([seat.name for seat in waiting]),
        None if turn is None else state.seats[turn].name,
        questions.clocks(game, log, state),
    )
