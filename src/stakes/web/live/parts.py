"""The parts of a table's page, each made once for all the pages that show it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, get_args

import msgspec

from stakes.core.data import NAME_LETTERS, Data, Phrase, replace
from stakes.core.forms.prompts import Prompt
from stakes.core.moves import Needed
from stakes.core.seats import SeatId
from stakes.core.state import State
from stakes.service.presenter import Presenter, PromptCache, SeatCache, encode
from stakes.table.notebook.pages import Page
from stakes.table.table import Table
from stakes.table.view import Outline
from stakes.web.live.cards import Cards, Selection
from stakes.web.templating import part

_MOST_OPTIONS, _MOST_LEADS = 150, 12
_MOST_KINDS = 8
"""Of pages, by what they have open, whose prompts a table keeps."""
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
    """It is kept only while the cards are in view, to decide their buttons."""


class Frame(NamedTuple):
    prompts: dict[str, msgspec.Raw]
    cards: dict[str, str] | None
    more_cards: bool


class Parts:
    def __init__(self, table_id: str, presenter: Presenter) -> None:
        self._id, self._presenter, self._game = table_id, presenter, presenter.table.game
        self._cards_of: dict[SeatId, Cards] = {}
        self._latest_top: tuple[object, str] = None, ""
        self._prompts = lru_cache(_MOST_KINDS)(partial(_prompt_cache, presenter.table))

    def frame(self, known: SeatCache, wants: OpenParts) -> Frame:
        if (frame := known.parts.get(wants)) is None:
            cache = self._prompts(wants.menu, wants.cast is not None, wants.form)
            found = list(chain.from_iterable(cache.of(known)))
            cards = (None, False) if wants.cast is None else self._cards(known, wants.cast, found)
            frame = known.parts[wants] = Frame({key: json for key, json, _ in found}, *cards)
        return frame

    def top(self, state: State, outline: Outline, here: frozenset[SeatId]) -> str:
        """It is the same for every seat that knows the same, and the page marks its own."""
        pinned = self._presenter.table.log.index.notebook.pinned
        return self._presenter.shared(self._top, state, outline, here, pinned)

    def _top(
        self, state: State, outline: Outline, here: frozenset[SeatId], pinned: tuple[Page, ...]
    ) -> str:
        scene = state.arrangements.scene_title or f"Scene {state.scene}"
        board = self._presenter.shared(self._game.board, state)
        on_stage = [] if board.figures else self._game.casting.on_stage(state)
        shown = outline, here, board, scene, on_stage, pinned, state.arrangements.keep_out
        latest = self._latest_top
        if shown != latest[0]:
            html = part("top", *shown, self._game.gm_title, _clocks(outline))
            latest = self._latest_top = shown, html
        return latest[1]

    def _cards(
        self, known: SeatCache, selection: Selection, prompts: list[SentPrompt]
    ) -> tuple[dict[str, str], bool]:
        seat, cards = known.seat, self._cards_of.get(known.seat.id)
        if cards is None or (cards.seat, cards.selection) != (seat, selection):
            cards = self._cards_of[seat.id] = Cards(self._id, self._game, seat, selection)
        return cards.drawn(known.state, [(key, it) for key, _, it in prompts if it])


def _prompt_cache(
    table: Table[Any], menu: bool, cards: bool, form: str
) -> PromptCache[tuple[SentPrompt, ...]]:
    def finish(prompts: list[Prompt]) -> tuple[SentPrompt, ...]:
        return tuple([_sent(each, each.move == form, cards) for each in prompts])

    # A game with no cards has their prompts in its menu.
    wanted: dict[Needed, bool] = {
        "menu": menu,
        "cards": cards if table.game.has_cards else menu,
    }
    needed = [each for each in get_args(Needed) if wanted.get(each, True)]
    return PromptCache(table, needed, finish)


def _sent(prompt: Prompt, is_open: bool, keep: bool) -> SentPrompt:
    """With very many options, only enough to draw its buttons until its form is opened."""
    given = encode(prompt.given).decode() if prompt.given else ""
    names = ",".join([field.name for field in prompt.fields]) if prompt.place == "card" else ""
    # The same for as long as it is the same question, so that its form keeps what was typed.
    key = f"{prompt.move} {given} {prompt.label} {names}"
    sent: object = prompt
    options = sum(map(len, map(_OPTIONS, prompt.fields)))
    if options > _MOST_OPTIONS and not is_open and prompt.place != "now":
        leading = (each for each in prompt.fields if each.name == prompt.lead)
        fields = tuple(replace(each, options=each.options[:_MOST_LEADS]) for each in leading)
        sent = msgspec.to_builtins(replace(prompt, fields=fields)) | {"cut": True}
    return SentPrompt(key, msgspec.Raw(encode(sent)), prompt if keep else None)


def _clocks(outline: Outline) -> Iterable[tuple[object, list[str]]]:
    """Each seat's soonest, with those that are alike together."""
    soonest = {c.seat: c for c in sorted(outline.clocks, key=lambda c: -(c.due or c.left or 0))}
    alike: dict[object, list[str]] = {}
    for name, clock in soonest.items():
        alike.setdefault((clock.default, clock.due, clock.left), []).append(name)
    return alike.items()
