"""The parts of a table's page, each made once for all the pages that show it."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, get_args

import msgspec

from stakes.core.data import NAME_LETTERS, Data, Phrase, replace
from stakes.core.dependency_cache import DependencyCache
from stakes.core.display import Board
from stakes.core.forms.prompts import Prompt, Unopened
from stakes.core.game import Game
from stakes.core.moves import Needed
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.service.presenter import Presenter, PromptCache, SeatCache, encode
from stakes.table.table import Table
from stakes.table.view import Outline
from stakes.web.live.cards import CardPieces, Cards, Selection
from stakes.web.live.pieces import Pieces
from stakes.web.live.top import top_of

_MOST_OPTIONS, _MOST_LEADS = 150, 12
_MOST_PROMPT_CACHES = 8
"""A table keeps one cache for each combination of parts that its pages have open."""
_OPTIONS = attrgetter("options")


class OpenParts(Data):
    """What a page has open. It is sent nothing of the rest."""

    menu: bool = False
    cast: Selection | None = None
    form: Phrase = ""
    """The move whose form is open, and so needs all of its options."""


def open_parts_in(query: Mapping[str, str]) -> OpenParts:
    words, lots, card, form = (
        query.get(name, "")[:NAME_LETTERS] for name in ("cast", "lots", "card", "form")
    )
    selection = Selection(words, int(lots[:3]) if lots.isdecimal() else 1, card)
    return OpenParts("menu" in query, selection if "cast" in query else None, form)


class SentPrompt(NamedTuple):
    """A prompt as a page gets it."""

    key: str
    json: msgspec.Raw
    prompt: Prompt | None
    """The prompt itself, kept only while the cards are in view, to decide their buttons."""


class Frame(NamedTuple):
    prompts: dict[str, msgspec.Raw]
    cards: dict[str, CardPieces] | None
    more_cards: bool


class Parts:
    def __init__(self, table_id: str, presenter: Presenter) -> None:
        self._id, self._presenter, self._game = table_id, presenter, presenter.table.game
        self._cards_of: dict[SeatId, Cards] = {}
        self._pieces = Pieces()
        self._boards: dict[SeatId | None, DependencyCache[Board]] = {}
        """By the seat that knows more than the rest. Those who do not share one."""
        self._prompts = lru_cache(_MOST_PROMPT_CACHES)(partial(_prompt_cache, presenter.table))

    def frame(self, seat_cache: SeatCache, wants: OpenParts) -> Frame:
        if (frame := seat_cache.parts.get(wants)) is None:
            cache = self._prompts(wants.menu, wants.cast is not None, wants.form)
            prompts = list(chain.from_iterable(cache.of(seat_cache)))
            cards = (
                (None, False)
                if wants.cast is None
                else self._cards(seat_cache, wants.cast, prompts)
            )
            frame = seat_cache.parts[wants] = Frame({key: json for key, json, _ in prompts}, *cards)
        return frame

    def top(self, seat_cache: SeatCache, outline: Outline, here: frozenset[SeatId]) -> str:
        """Return the top of the page. Seats that know the same share it, and each marks its own."""
        log, seat = self._presenter.table.log, seat_cache.seat
        knower = seat.id if seat.id in log.knowledge.private else None
        if knower not in self._boards:
            self._boards[knower] = DependencyCache([partial(_board, self._game)], seat, [False])
        pinned, boards = log.index.notebook.pinned, self._boards[knower]
        return self._presenter.shared(
            top_of, seat_cache.state, self._game, boards, self._pieces, outline, here, pinned
        )

    def _cards(
        self, seat_cache: SeatCache, selection: Selection, prompts: list[SentPrompt]
    ) -> tuple[dict[str, CardPieces], bool]:
        seat, cards = seat_cache.seat, self._cards_of.get(seat_cache.seat.id)
        if cards is None or (cards.seat, cards.selection) != (seat, selection):
            cards = self._cards_of[seat.id] = Cards(
                self._id, self._game, self._pieces, seat, selection
            )
        return cards.drawn(
            seat_cache.state, [(key, prompt) for key, _, prompt in prompts if prompt]
        )


def _board(game: Game[Any], state: State, _: Seat) -> Board:
    return game.board(state)


def _prompt_cache(
    table: Table[Any], menu: bool, cards: bool, form: str
) -> PromptCache[tuple[SentPrompt, ...]]:
    def finish(prompts: list[Prompt]) -> tuple[SentPrompt, ...]:
        return tuple([_as_sent(prompt, prompt.move == form, cards) for prompt in prompts])

    # A game with no cards has their prompts in its menu.
    wanted: dict[Needed, bool] = {
        "menu": menu,
        "cards": cards if table.game.has_cards else menu,
    }
    needed = [need for need in get_args(Needed) if wanted.get(need, True)]
    return PromptCache(table, needed, finish)


def _as_sent(prompt: Prompt, is_open: bool, has_cards: bool) -> SentPrompt:
    """Return a prompt as a page gets it. A heavy form is left out until it is opened."""
    if type(prompt) is Unopened:
        is_needed = is_open or prompt.place in ("now", "card")
        prompt = prompt.opened() if is_needed else replace(prompt, form=None)
    given = encode(prompt.given).decode() if prompt.given else ""
    names = ",".join([field.name for field in prompt.fields]) if prompt.place == "card" else ""
    # The key lasts as long as the question does, so that its form keeps what was typed.
    key = f"{prompt.move} {given} {prompt.label} {names}"
    sent = prompt
    if not is_open and _is_heavy(prompt):
        leading = (field for field in prompt.fields if field.name == prompt.lead)
        fields = tuple([replace(field, options=field.options[:_MOST_LEADS]) for field in leading])
        sent = replace(prompt, fields=fields).opening(None)
    return SentPrompt(key, msgspec.Raw(encode(sent)), prompt if has_cards else None)


def _is_heavy(prompt: Prompt) -> bool:
    """Return whether a form is unbuilt, vast or seldom opened: from a card, or under a heading."""
    if type(prompt) is Unopened:
        return True
    if prompt.place == "now" or not prompt.fields:
        return False
    if prompt.place == "card":
        return len(prompt.fields) > 1
    if prompt.section == "cast" or (prompt.place == "play" and prompt.about):
        return True
    return sum(map(len, map(_OPTIONS, prompt.fields))) > _MOST_OPTIONS
