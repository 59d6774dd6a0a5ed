"""Where all of a seat's prompts come from: what waits on it, the table's moves, and the game's."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from stakes.core.data import replace
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game, tagged
from stakes.core.moves import Move, Source
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table import questions
from stakes.table.moves import MODULES
from stakes.table.moves.base import Sitting, TableMove

_TABLE_MOVES = tagged(TableMove, MODULES)


@cache
def moves_of(game: Game[Any]) -> dict[str, type[Move[Any]]]:
    return {**_TABLE_MOVES, **game.moves}


def sources_at(table: Sitting) -> list[Source]:
    """In the order that their prompts are shown."""
    game = table.game
    found = [Source(Move, partial(questions.for_seat, game))]
    for move in (move for tag, move in _TABLE_MOVES.items() if tag not in game.moves):
        found.append(Source(move, partial(move.offers_at, table)))
        found.append(Source(move, partial(move.menu_offers_at, table), "menu"))
    gathered = type(game).prompts is Game.prompts
    return found + (game.offering if gathered else [Source(Move, game.prompts)])


def usable(
    game: Game[Any], source: Source, cautions: Mapping[str, str], state: State, seat: Seat
) -> list[Prompt]:
    """A source's prompts, less those that must wait for a pause to end. Spectators have none."""
    found = [] if seat.role == "spectator" else source.prompts(state, seat)
    if found and state.paused:
        return [each for each in found if moves_of(game)[each.move].while_paused]
    return [_cautioned(each, cautions) for each in found] if cautions else found


def _cautioned(prompt: Prompt, cautions: Mapping[str, str]) -> Prompt:
    if prompt.move not in cautions:
        return prompt
    return replace(prompt, caution=f"{cautions[prompt.move]} {prompt.caution}".strip())
