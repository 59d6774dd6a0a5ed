"""The cards beside the story, as HTML. Only what has changed in one is drawn again."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from stakes.core.data import Data, Phrase, replace
from stakes.core.dependency_cache import DependencyCache
from stakes.core.display import Card, Section, Shortcut
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.core.text.names import folded
from stakes.web.live.pieces import Pieces

CARDS_A_BATCH = 24
_MOST_OPEN_ROWS = 8
_PIECES_A_CARD = 24
Taps = dict[str, list[dict[str, Any]]]
"""By a row's name, the prompts that a tap on it can open."""
PromptsByMove = dict[str, list[tuple[str, Prompt]]]
"""Each prompt with its key."""
CardPieces = tuple[str, ...]
"""A card's HTML. Its pieces are shared among seats, so they are joined only to be sent."""


class Selection(Data):
    """Which cards a page shows."""

    words: Phrase = ""
    """Words that a card must have in its title or its group's."""
    lots: int = 1
    held: Phrase = ""
    """The title of a card that is always sent, since its form is open and follows it."""


class _Drawn(NamedTuple):
    card: Card
    moves: set[str]
    """The moves that its shortcuts make."""
    html: CardPieces


class Cards:
    """The cards that one seat has selected."""

    def __init__(
        self, table_id: str, game: Game[Any], pieces: Pieces, seat: Seat, selection: Selection
    ) -> None:
        self.seat, self.selection, self._id = seat, selection, table_id
        self._memory = DependencyCache([partial(_selected, game, selection)], seat, [False])
        self._drawn: dict[str, _Drawn] = {}
        self._prompts_by_move: PromptsByMove = {}
        self._pieces = pieces

    def drawn(
        self, state: State, prompts: Iterable[tuple[str, Prompt]]
    ) -> tuple[dict[str, CardPieces], bool]:
        """Return each card's HTML by its key, and whether there are more cards."""
        ((cards, has_more),) = self._memory.results(state, outside_changed=False)
        prompts_by_move: PromptsByMove = {}
        for key, prompt in prompts:
            prompts_by_move.setdefault(prompt.move, []).append((key, prompt))
        before, drawn = self._prompts_by_move, {}
        moves = before.keys() | prompts_by_move.keys()
        changed = {move for move in moves if before.get(move) != prompts_by_move.get(move)}
        self._pieces.most = max(self._pieces.most, _PIECES_A_CARD * len(cards))
        for card in cards:
            key = f"{card.id or card.title!r} {card.secret}"
            was = self._drawn.get(key)
            stands = was and was.moves.isdisjoint(changed) and was.card == card
            drawn[key] = was if was and stands else self._draw(card, prompts_by_move)
        self._drawn, self._prompts_by_move = drawn, prompts_by_move
        return {key: one.html for key, one in drawn.items()}, has_more

    def _draw(self, card: Card, prompts_by_move: PromptsByMove) -> _Drawn:
        draw, sections = self._pieces.draw, card.sections
        is_short = sum([len(section.rows) for section in sections]) <= _MOST_OPEN_ROWS
        is_open = bool(sections) and (card.mine or is_short) and not card.folded
        summary = replace(card, sections=(), shortcuts=(), sheet=None)
        whose = self._id, self.seat.id, card.id, card.title, card.secret, bool(card.sheet)
        html = (
            draw("card_top", self._id, summary, is_open, bool(sections)),
            *[draw("section", section, _taps(section, prompts_by_move)) for section in sections],
            draw("card_foot", *whose, [*_buttons(card.shortcuts, prompts_by_move)]),
        )
        on_rows = (row for section in card.sections for row in section.shortcuts.values())
        moves = {shortcut.move for shortcut in chain(card.shortcuts, *on_rows)}
        return _Drawn(card, moves, html)


def _selected(
    game: Game[Any], selection: Selection, state: State, seat: Seat
) -> tuple[list[Card], bool]:
    cards = iter(game.cards(state, seat))
    if words := folded(selection.words):
        fitting = (card for card in cards if words in folded(f"{card.title} {card.group}"))
        cards = iter(sorted(fitting, key=lambda card: folded(card.title) != words))
    selected = [*islice(cards, selection.lots * CARDS_A_BATCH)]
    following = [*islice(cards, 1)]
    if selection.held and selection.held not in [card.title for card in selected]:
        selected += islice(
            (card for card in chain(following, cards) if card.title == selection.held), 1
        )
    return selected, bool(following)


def _taps(section: Section, prompts_by_move: PromptsByMove) -> Taps:
    taps: Taps = {}
    for name, shortcuts in section.shortcuts.items():
        for shortcut, key in _buttons(shortcuts, prompts_by_move):
            tap = {"key": key, "label": shortcut.label, "values": shortcut.values}
            taps.setdefault(name, []).append(tap)
    return taps


def _buttons(
    shortcuts: Iterable[Shortcut], prompts_by_move: PromptsByMove
) -> Iterator[tuple[Shortcut, str]]:
    """Yield each shortcut that some prompt admits, with that prompt's key."""
    for shortcut in shortcuts:
        for key, prompt in prompts_by_move.get(shortcut.move, ()):
            if prompt.admits(shortcut.values):
                yield shortcut, key
                break
