"""The top of a table's page. A move changes little of it, so it is put together from pieces."""

from collections.abc import Iterator
from typing import Any

from stakes.core.dependency_cache import DependencyCache
from stakes.core.display import Board
from stakes.core.game import Game
from stakes.core.seats import SeatId
from stakes.core.state import State
from stakes.table.notebook.pages import Page
from stakes.table.view import Outline
from stakes.web.live.pieces import Pieces


def top_of(
    state: State,
    game: Game[Any],
    boards: DependencyCache[Board],
    pieces: Pieces,
    outline: Outline,
    here: frozenset[SeatId],
    pinned: tuple[Page, ...],
) -> str:
    (board,) = boards.results(state, outside_changed=False)
    draw, casting = pieces.draw, game.casting
    scene = state.arrangements.scene_title or f"Scene {state.scene}"
    gm_title = game.gm_title if game.cover(state.rules).has_a_gm else ""
    characters = {seat: name for name, seat in casting.players(state).items()}
    seats = [
        draw(
            "seat_chip",
            seat,
            "away" if seat.away else "here" if seat.bot or seat.id in here else "offline",
            seat.name in outline.waiting,
            casting.colour(state, characters[seat.id]) if seat.id in characters else 0,
            board.gauges.get(seat.id, ()),
            gm_title,
        )
        for seat in outline.seats
    ]
    order = [draw("figure", one, casting.colour(state, one.name)) for one in board.figures]
    clocks = [(page.id, page.title, page.filled, page.segments) for page in pinned]
    on_stage = [] if order else casting.on_stage(state)
    notes = on_stage, state.arrangements.keep_out, outline.spectators, board.notes
    return "".join(
        [
            _whose(pieces, outline, board, scene),
            f'<ul class="seats" aria-label="Seats">{"".join(seats)}</ul>',
            draw("track", board.track) if board.track else "",
            f'<ol class="figures" aria-label="The order">{"".join(order)}</ol>' if order else "",
            draw("pinned", board.always_shown, clocks) if clocks or board.always_shown else "",
            draw("notes", *notes),
            *(draw("default", *default) for default in _defaults(outline)),
        ]
    )


def _whose(pieces: Pieces, outline: Outline, board: Board, scene: str) -> str:
    named = () if outline.paused else outline.waiting or (outline.turn,)
    seats = [seat.id for seat in outline.seats if seat.name in named]
    active = next((figure.name for figure in board.figures if figure.active), "")
    due = min((clock.due for clock in outline.clocks if clock.due), default=None)
    return pieces.draw(
        "whose", seats, outline.paused, outline.waiting, outline.turn, active, due, scene
    )


def _defaults(outline: Outline) -> Iterator[tuple[object, ...]]:
    """Yield some seats' names and their soonest clock, for each set of seats that are alike."""
    latest_first = sorted(outline.clocks, key=lambda clock: -(clock.due or clock.left or 0))
    alike: dict[tuple[object, ...], list[str]] = {}
    for name, clock in {clock.seat: clock for clock in latest_first}.items():
        alike.setdefault((clock.default, clock.due, clock.left), []).append(name)
    return ((names, *clock) for clock, names in alike.items())
