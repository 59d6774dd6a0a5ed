"""Where all of a seat's prompts come from: what waits on it, the table's moves, and the game's."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from stakes.core.data import replace
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game, tagged
from stakes.core.moves import Move, PromptSource, prompt_sources
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table import questions
from stakes.table.context import MoveContext
from stakes.table.moves import MODULES

TABLE_MOVES: dict[str, type[Move[Any]]] = tagged(Move, MODULES)


@cache
def moves_of(game: Game[Any]) -> dict[str, type[Move[Any]]]:
    return TABLE_MOVES | game.moves


def sources_at(table: MoveContext) -> list[PromptSource]:
    """Return every source of prompts at a table, in the order that they are shown."""

    def context_of(state: State) -> MoveContext:
        return replace(table, state=state)

    waiting = PromptSource(Move, partial(questions.for_seat, table.game))
    own = (
        source._replace(context_of=context_of) for source in prompt_sources(TABLE_MOVES.values())
    )
    return [waiting, *own, *table.game.prompt_sources]


def usable(
    game: Game[Any],
    source: PromptSource,
    cautions: Mapping[str, str],
    state: State,
    seat: Seat,
    opened: bool = True,
) -> list[Prompt]:
    """Return a source's prompts, less those that must wait for a pause to end.

    Spectators have none.
    """
    prompts = [] if seat.role == "spectator" else source.prompts(state, seat, opened)
    if state.arrangements.is_finished:
        prompts = [prompt for prompt in prompts if prompt.move not in game.moves]
    if prompts and state.paused:
        return [prompt for prompt in prompts if moves_of(game)[prompt.move].while_paused]
    return [_cautioned(prompt, cautions) for prompt in prompts] if cautions else prompts


def _cautioned(prompt: Prompt, cautions: Mapping[str, str]) -> Prompt:
    if prompt.move not in cautions:
        return prompt
    return replace(prompt, caution=f"{cautions[prompt.move]} {prompt.caution}".strip())
