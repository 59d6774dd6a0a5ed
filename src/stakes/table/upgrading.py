"""The door for stored entries: each is decoded, and any older shape in it becomes today's."""

import re
from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec

from stakes.core.data import TEXT_LETTERS, replace
from stakes.core.events import Event, Events, parted_events
from stakes.core.forms.house_rules import LANGUAGE_KEY, worded
from stakes.core.game import Game, tagged
from stakes.core.seats import SeatId, only
from stakes.core.state import State
from stakes.core.table_events import RulesChanged
from stakes.core.text.names import fold
from stakes.core.text.secret_parts import names_in_secret, still_open
from stakes.table.entry import Entry
from stakes.table.moves import MODULES
from stakes.table.moves.undo import AlsoUndone
from stakes.table.notebook.events import News, PageRemoved, PageShown
from stakes.table.notebook.importing import parted_page
from stakes.table.notebook.pages import Page, page_id
from stakes.table.opening import Opened

_NUMBER = re.compile(r" \(\d+\)\Z")


class _ByTitle(Event[State]):
    """A page from before pages had ids, with its secret parts still in its text."""

    page: Page
    by: SeatId

    @property
    def whole(self) -> Page:
        owner = "shared" if self.page.shared else self.page.writer
        return replace(self.page, id=page_id(owner, fold(self.page.title)))


class _Written(_ByTitle, tag="notebook_written/1"):
    news: News = ""


class _Removed(_ByTitle, tag="notebook_removed/1"):
    renamed: bool = False


class _Shown(_ByTitle, tag="notebook_shown/1"):
    pass


class _SecretUndone(Event[State], tag="secret_undone/1"):
    seat: SeatId


_OLD_EVENTS = _Written, _Removed, _Shown, _SecretUndone


@cache
def entry_decoder(game: Game[Any]) -> Callable[[bytes], Entry[Any]]:
    """Return a function from a stored entry to today's.

    It raises `ValueError` for one that is unknown.
    """
    kinds: list[Any] = [*(tagged(Event, MODULES) | game.events).values(), *_OLD_EVENTS]
    decoder = msgspec.json.Decoder(Entry[reduce(or_, kinds)])  # type: ignore[misc]
    parting = {kind for kind in kinds if kind.parted is not Event.parted}
    may_change = {Opened, RulesChanged, *_OLD_EVENTS, *parting}

    def decode(stored: bytes) -> Entry[Any]:
        entry: Entry[Any] = decoder.decode(stored)
        if may_change.isdisjoint(map(type, entry.events)):
            return entry
        return replace(entry, events=tuple(_upgraded(game, [*map(_as_today, entry.events)])))

    return decode


def _as_today(event: Event[Any]) -> Event[Any]:
    if isinstance(event, Opened) and "rulebook" in event.rules:
        event = replace(event, rules=event.rules | {LANGUAGE_KEY: event.rules.get(LANGUAGE_KEY, 1)})
    match event:
        case Opened(in_words=()):
            names = (rule.partition("=")[0] for rule in event.unusual)
            return replace(
                event, in_words=_in_words({name: event.rules.get(name) for name in names})
            )
        case RulesChanged(in_words=()):
            return replace(event, in_words=_in_words(event.rules))
        case _SecretUndone(seat=seat):
            return AlsoUndone(only(seat), "what you did in secret since then.", seat)
    return event


def _in_words(rules: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    """Word house rules from their names alone, for an event that stored no labels."""
    return tuple(
        (name.replace("_", " ").capitalize(), worded(setting)) for name, setting in rules.items()
    )


def _upgraded(game: Game[Any], events: Events) -> Events:
    if isinstance(first := events[0], Opened):
        return [*first.parted_under(game.start.rules), *parted_events(events[1:])]
    return [*_with_ids(events)] if isinstance(first, _ByTitle) else parted_events(events)


def _with_ids(events: Events) -> Iterator[Event[Any]]:
    retitled = ""
    before = Page("", 0)
    secret_picture = False
    for event in events:
        if not isinstance(event, _ByTitle):
            yield event
            continue
        page = event.whole
        if _is_next_piece(before, page):  # an import cut a long note here, perhaps in a secret part
            page = replace(page, text=still_open(f"{before.text}\n") + page.text)
        else:
            secret_picture = names_in_secret(page.text)
        saved, secrets = parted_page(page, event.by, secret_picture, getattr(event, "news", ""))
        if isinstance(event, _Written):
            yield from (replace(saved, continues=retitled), secrets)
            before = page
        elif isinstance(event, _Shown):
            yield PageShown(saved.page, event.by)
        elif isinstance(event, _Removed) and event.renamed and page.shared:
            retitled = page.id
        else:
            yield PageRemoved(page.id, event.by, page.audience)


def _is_next_piece(before: Page, page: Page) -> bool:
    stem, numbered = _NUMBER.subn("", page.title)
    same_note = bool(numbered) and _NUMBER.sub("", before.title).startswith(stem)
    return same_note and len(before.text) > TEXT_LETTERS // 3
