"""Sharing a page, showing it, taking it back and removing it."""

import itertools
from collections.abc import Iterator

from stakes.core.data import Phrase, replace
from stakes.core.events import Events
from stakes.core.forms.prompts import Preview, Prompt
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden, Refusal, TooLarge
from stakes.core.seats import Seat, hears
from stakes.core.text.parting import parted
from stakes.core.text.secret_parts import closed, require_open, spans
from stakes.core.text.words import count, quoted
from stakes.table.context import MoveContext
from stakes.table.notebook.events import (
    News,
    NotebookEvent,
    PageRemoved,
    PageSaved,
    PageShown,
    PageTakenBack,
    SecretsSaved,
)
from stakes.table.notebook.pages import Page, Secrets, Writer, page_id
from stakes.table.notebook.reading import NotebookReader

MOST_PAGES = 1_000
"""The most pages that one writer can have."""
MOST_PINNED = 12


class NotebookMove(Move[MoveContext]):
    while_paused = keeps_secret_parts = True


class AboutPage(NotebookMove):
    title: Phrase = ""
    shared: bool | None = None
    """Whether the shared page is meant, of two with one title."""
    id: Phrase = ""


class Show(AboutPage, tag="show_page"):
    """Share a page, and put it in the story."""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        caution = "It is shared, and goes in the story."
        yield cls.ask("Show everyone", "aside", caution=caution, previewed=True)

    def preview(self, table: MoveContext, seat: Seat) -> Preview:
        reader = NotebookReader(table.log, seat)
        own = reader.own_secrets(reader.find(self.id, self.title, self.shared))
        if parts := sum(len(secrets.parts) + bool(secrets.picture) for secrets in own):
            return Preview((f"They will read all but your {count(parts, 'secret part')}.",))
        return Preview(("It has no secret parts, so they will read all of it.",))

    def events(self, table: MoveContext, seat: Seat) -> Events:
        reader = NotebookReader(table.log, seat)
        page = reader.find(self.id, self.title, self.shared)
        saved = [replace(event, news="") for event in _share_events(reader, page, page)]
        return [*saved, PageShown(saved[-1].page if saved else page, seat.id)]


class Hide(AboutPage, tag="hide_page"):
    """Take a shared page back, as its writer or the GM. It is its writer's alone again."""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        caution = "It leaves the story and the shared notebook. Only its writer will have it."
        yield cls.ask("Take it back", "aside", caution=caution)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        reader = NotebookReader(table.log, seat)
        page = reader.find(self.id, self.title, shared=True)
        return save_events(reader, page, replace(page, shared=False))


class Remove(AboutPage, tag="remove_page"):
    """Remove a page of one's own. The GM can remove any that is shared."""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        caution = "It leaves the story too, and undo cannot bring it back."
        yield cls.ask("Remove the page", "aside", caution=caution)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        reader = NotebookReader(table.log, seat)
        page = reader.find(self.id, self.title, self.shared)
        _require_a_hand_in(reader, page)
        if not (page.is_by(seat) or seat.is_gm):
            raise Forbidden(f"Only its writer and the {table.game.gm_title} can remove a page.")
        return [PageRemoved(page.id, seat.id, page.audience), *_rescued_notes(reader, page)]


def save_events(reader: NotebookReader, old: Page | None, page: Page) -> Events:
    """Return the events that store a page in place of what it was, or raise a `Refusal`."""
    seat = reader.seat
    _require_a_hand_in(reader, old or page)
    page = replace(page, readers=()) if page.shared else page
    if page == old:
        return []
    if old is None:
        require_room(reader, 1)
    if page.shared and page.pinned and not (old and old.pinned):
        _require_free_pin(reader)
    if old and old.shared and not page.shared:
        if not (old.is_by(seat) or seat.is_gm):
            raise Forbidden(f"Only its writer and the {reader.log.game.gm_title} can take it back.")
        private = replace(page, pinned=False, revised=False, taken_back=page.taken_back + 1)
        notes = _rescued_notes(reader, old, but=old.writer)
        return [PageTakenBack(page.id, seat.id), PageSaved(private, seat.id), *notes]
    if page.shared and old and not old.shared:
        return _share_events(reader, old, page)
    if old is None or old.title != page.title:
        _require_title(reader, page)
    if page.readers:
        require_open(page.title)
    dropped = tuple(one for one in old.readers if one not in page.readers) if old else ()
    taken_back = [PageTakenBack(page.id, seat.id, dropped)] if dropped else []
    return [*taken_back, PageSaved(page, seat.id, _kind_of_change(old, page))]


def _require_a_hand_in(reader: NotebookReader, page: Page) -> None:
    if not (page.shared or page.is_by(reader.seat)):
        raise Forbidden(
            "That page was given to you to read. Only its writer can change or show it."
        )


def require_room(reader: NotebookReader, added: int) -> None:
    if sum(page.is_by(reader.seat) for page in reader.pages) + added > MOST_PAGES:
        raise TooLarge(f"A seat can have at most {MOST_PAGES:,} pages.")


def title_taken(title: str) -> Refusal:
    return Refusal("title_taken", f"There is already a page {quoted(title)}. Pick another title.")


def _share_events(reader: NotebookReader, old: Page, page: Page) -> list[PageSaved]:
    """Return the events that share a page.

    Its writer's earlier handout of that title becomes this one, or stays if it differs.
    """
    if old.shared:
        return []
    _require_a_hand_in(reader, old)
    if marks := spans(page.text):  # it was stored before such a mark counted
        detail = (
            f"{quoted(page.text[marks[0].start : marks[0].end])} is marked as secret, but is not "
            "yet kept so. Edit the page and save it, and then share it."
        )
        raise Refusal("secret_part", detail)
    page = replace(page, shared=True, readers=())
    by = reader.seat.id
    earlier = next((other for other in reader.namesakes(page.title) if other.shared), None)
    if earlier is None or earlier.writer != page.writer:
        _require_title(reader, page)
        return [PageSaved(page, by, "shares")]
    if earlier.text == page.text:
        return [PageSaved(replace(earlier, id=page.id, picture=page.picture), by, "", earlier.id)]
    suffixes = (f" {number}" if number > 1 else "" for number in itertools.count(1))
    titles = (f"{page.title[:180]} (earlier{suffix})" for suffix in suffixes)
    title = next(title for title in titles if not reader.namesakes(title))
    return [PageSaved(replace(earlier, title=title), by), PageSaved(page, by, "shares")]


def _rescued_notes(
    reader: NotebookReader, page: Page, but: Writer | None = None
) -> Iterator[NotebookEvent]:
    """Give others' secret parts of a page that they are losing a private page of their own."""
    for secrets in reader.notebook.secrets.get(page.id, ()) if page.shared else ():
        parts = [closed(part.text.strip()) for part in secrets.parts if part.kind != "link"]
        theirs = secrets.writer != but and not hears(reader.seat, (secrets.writer,))
        if theirs and (parts or secrets.picture):
            text, secret_parts = parted("\n\n".join(parts))
            id = page_id(page.id, secrets.writer, page.taken_back)
            notes = Page(f"My notes on {page.title[:180]}", secrets.writer, text, id=id)
            yield PageSaved(notes, reader.seat.id)
            yield SecretsSaved(id, Secrets(secrets.writer, secret_parts, secrets.picture))


def _require_title(reader: NotebookReader, page: Page) -> None:
    """Refuse a title that is taken.

    Shared pages have one set of titles, and each writer another, so a refusal is no leak.
    """
    if page.shared:
        require_open(page.title)
    for other in reader.namesakes(page.title):
        if other.id != page.id and other.shared == page.shared:
            raise title_taken(page.title)


def _require_free_pin(reader: NotebookReader) -> None:
    if len(reader.notebook.pinned) >= MOST_PINNED:
        raise TooLarge(f"At most {MOST_PINNED} pages can be pinned. Unpin one first.")


def _kind_of_change(old: Page | None, page: Page) -> News:
    if not {*page.readers} <= {*(old.readers if old else ())}:
        return "gives"
    if not (page.shared and old):
        return "shares" if page.shared else ""
    if page == replace(old, pinned=page.pinned):
        return "pins" if page.pinned else "unpins"
    return "ticks" if page == replace(old, filled=page.filled) else "changes"
