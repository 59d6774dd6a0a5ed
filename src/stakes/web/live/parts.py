"""The parts of a table's page, each made once for all the pages that show it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from stakes.core.data import NAME_LETTERS, Data, Phrase, replace
from stakes.core.display import Card, Shortcut
from stakes.core.forms.prompts import Prompt
from stakes.core.memory import Build
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.core.text.names import folded
from stakes.table.view import Outline
from stakes.web.live.presenter import Known, Presenter, PromptCache, encode
from stakes.web.templating import part

MOST_CARDS = 24
_MOST_OPTIONS, _MOST_LEADS = 150, 12


class Wants(Data):
    """What a page has open. It is sent nothing of the rest."""

    menu: bool = False
    cast: Phrase | None = None
    """Words to find in the cards' names. If there are none, the first cards."""
    form: Phrase = ""
    """The move whose form is open, and so needs all of its options."""


def wants_in(query: Mapping[str, str]) -> Wants:
    cast, form = query.get("cast"), query.get("form", "")
    return Wants("menu" in query, cast and cast[:NAME_LETTERS], form[:NAME_LETTERS])


class Sent(NamedTuple):
    """A prompt as a page gets it."""

    key: str
    json: msgspec.Raw
    is_cut: bool


class Frame(NamedTuple):
    prompts: dict[str, msgspec.Raw]
    cards: dict[str, str] | None
    more_cards: bool


class Parts:
    def __init__(self, table_id: str, presenter: Presenter) -> None:
        self._id, self._presenter, self._game = table_id, presenter, presenter.table.game
        self._drawn: dict[SeatId, dict[str, tuple[object, str]]] = {}
        self._builds = cache(self._needed_builds)

    def frame(self, known: Known, wants: Wants) -> Frame:
        if (frame := known.kept.get(wants)) is None:
            found = self._prompts.gather(known, self._builds(wants.menu, wants.cast is not None))
            prompts = {
                sent.key: _whole(it) if sent.is_cut and it.move == wants.form else sent.json
                for it, sent in found
            }
            cards = (None, False) if wants.cast is None else self._cards(known, wants.cast, found)
            frame = known.kept[wants] = Frame(prompts, *cards)
        return frame

    def top(self, state: State, outline: Outline, here: frozenset[SeatId]) -> str:
        """It is the same for every seat that knows the same, and the page marks its own."""
        return self._presenter.shared(self._top, state, outline, here)

    def _top(self, state: State, outline: Outline, here: frozenset[SeatId]) -> str:
        board = self._presenter.shared(self._game.board, state)
        return part("top", outline, here, board, self._game.gm_title, _clocks(outline))

    def _cards(
        self, known: Known, words: str, prompts: list[tuple[Prompt, Sent]]
    ) -> tuple[dict[str, str], bool]:
        seat, openings = known.seat, dict[str, list[tuple[str, Prompt]]]()
        for prompt, sent in prompts:
            openings.setdefault(prompt.move, []).append((sent.key, prompt))
        if words:
            found = self._first_cards(known.state, seat, folded(words))
        else:
            (found,) = known.memory.results([self._first_cards])
        was, drawn = self._drawn.get(seat.id, {}), {}
        for card in found[:MOST_CARDS]:
            key, shown = f"{card.title} {card.secret}", (card, [*_buttons(card, openings)])
            same = key in was and was[key][0] == shown
            drawn[key] = was[key] if same else (shown, part("card_of", self._id, seat.id, *shown))
        self._drawn[seat.id] = drawn
        return {key: html for key, (_, html) in drawn.items()}, len(found) > MOST_CARDS

    def _first_cards(self, state: State, seat: Seat, words: str = "") -> list[Card]:
        cards = (each for each in self._game.cards(state, seat) if words in folded(each.title))
        return list(islice(cards, MOST_CARDS + 1))

    def _needed_builds(self, menu: bool, cards: bool) -> list[Build[Any]]:
        # A game with no cards has their prompts in its menu.
        wanted = {"always": True, "menu": menu, "cards": cards if self._game.has_cards else menu}
        return [build for build, source in self._prompts.builds.items() if wanted[source.needed]]

    @cached_property
    def _prompts(self) -> PromptCache:
        return self._presenter.prompt_cache(_sent)


def _sent(prompt: Prompt) -> Sent:
    """With very many options, only enough to draw its buttons until its form is opened."""
    given = encode(prompt.given).decode() if prompt.given else ""
    names = ",".join([field.name for field in prompt.fields]) if prompt.place == "card" else ""
    # The same for as long as it is the same question, so that its form keeps what was typed.
    key = f"{prompt.move} {given} {prompt.label} {names}"
    if prompt.place == "now" or sum([len(f.options) for f in prompt.fields]) <= _MOST_OPTIONS:
        return Sent(key, _whole(prompt), False)
    leading = (each for each in prompt.fields if each.name == prompt.lead)
    fields = tuple(replace(each, options=each.options[:_MOST_LEADS]) for each in leading)
    cut = msgspec.to_builtins(replace(prompt, fields=fields)) | {"cut": True}
    return Sent(key, msgspec.Raw(encode(cut)), True)


def _whole(prompt: Prompt) -> msgspec.Raw:
    return msgspec.Raw(encode(prompt))


def _buttons(
    card: Card, openings: dict[str, list[tuple[str, Prompt]]]
) -> Iterator[tuple[Shortcut, str]]:
    """Each shortcut that some prompt admits, with that prompt's key."""
    for shortcut in card.shortcuts:
        for key, prompt in openings.get(shortcut.move, ()):
            if prompt.admits(shortcut.values):
                yield shortcut, key
                break


def _clocks(outline: Outline) -> Iterable[tuple[object, list[str]]]:
    """Each seat's soonest, with those that are alike together."""
    soonest = {c.seat: c for c in sorted(outline.clocks, key=lambda c: -(c.due or c.left or 0))}
    alike: dict[object, list[str]] = {}
    for name, clock in soonest.items():
        alike.setdefault((clock.default, clock.due, clock.left), []).append(name)
    return alike.items()
