"""Writing, sharing, showing and removing a page."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import TEXT_LETTERS, Data, Name, Phrase, Text, replace
from stakes.core.events import Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt
from stakes.core.refusal import Forbidden, Malformed, Refusal, TooLarge
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.core.text.words import quoted
from stakes.table.moves.base import Sitting, TableMove
from stakes.table.notebook.merging import merged
from stakes.table.notebook.pages import (
    Notebook,
    Page,
    PageRemoved,
    PageShown,
    PageWritten,
    writer_for,
)

MOST_PAGES = 1_000
"""Of one writer."""
MOST_PINNED = 12
FEWEST_SEGMENTS, MOST_SEGMENTS = 4, 12
Segments = Annotated[int, Meta(ge=0, le=MOST_SEGMENTS)]
_HINT = "Markdown works, and [[Name]] links to a page or a character."
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)


class Found(Data):
    """A page as its editor found it. An empty title means that there was none."""

    title: Phrase | None = None
    text: Text | None = None
    picture: Phrase | None = None
    shared: bool | None = None
    segments: Segments | None = None


class NotebookMove(TableMove):
    gives_way = while_paused = True


class Write(NotebookMove, tag="page"):
    """Write or rewrite a page: one's own, or any that is shared. What is left out stays."""

    slow = True
    title: Annotated[Name, about("Title")]
    text: Annotated[Text | None, about("Text", _HINT)] = None
    picture: Annotated[Phrase | None, about("Picture", kind="picture")] = None
    shared: Annotated[bool | None, about("Shared: everyone can read and edit it")] = None
    segments: Annotated[
        Segments | None, about("A clock", "Its segments, from 4 to 12.", extra=True)
    ] = None
    filled: Segments | None = None
    pinned: bool | None = None
    was: Found = Found()
    """With this, only what differs from it is changed, so that others' edits meanwhile are kept."""

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Save the page", "aside")

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        notebook, sought = table.log.index.notebook, self.was.title
        old = None if sought == "" else notebook.titled(seat, sought or self.title, self.was.shared)
        if old is None and sought and self.was.shared:
            old = notebook.retitled_from(sought)
        if old is None and sought == "" and notebook.titled(seat, self.title):
            raise _taken(self.title)
        return rewriting(notebook, seat, old, self._rewritten(old, seat))

    def _rewritten(self, old: Page | None, seat: Seat) -> Page:
        changes: dict[str, Any] = {}
        if self.was.title and self.title != self.was.title:
            changes = {"title": self.title, "formerly": old.title if old and old.shared else ""}
        for part in ("text", "picture", "shared", "segments", "filled", "pinned"):
            now, was = getattr(self, part), getattr(self.was, part, None)
            # If the page has gone meanwhile, all that was sent is kept, but in private.
            if now is not None and (now != was or (old is None and part != "shared")):
                changes[part] = now
        if old and self.was.text is not None and "text" in changes:
            changes["text"] = merged(self.was.text, old.text, changes["text"])
        page = replace(old or Page(self.title, writer_for(seat)), **changes)
        if len(page.text) > TEXT_LETTERS:
            raise TooLarge(f"With what others have added, that is over {TEXT_LETTERS:,} letters.")
        if 0 < page.segments < FEWEST_SEGMENTS:
            raise Malformed("A clock has from 4 to 12 segments. Give 0 for none.")
        if (self.filled or 0) > page.segments:
            raise Refusal("no_room", f"Its clock has {page.segments} segments.")
        if self.pinned and not page.shared:
            raise Refusal("private", "Only a shared page can be pinned.")
        filled = min(page.filled, page.segments)
        return replace(page, filled=filled, pinned=page.pinned and page.shared)


def rewriting(notebook: Notebook, seat: Seat, old: Page | None, page: Page) -> Events:
    if page == old:
        return []
    if old and old.shared and not (page.shared or old.is_by(seat)):
        raise Forbidden("Only its writer can make a shared page private again.")
    if page.shared and not (old and old.shared) and _COMMENT.search(page.text):
        # Obsidian hides comments from readers, so they stay behind on a private copy.
        own = rewriting(notebook, seat, old, replace(page, shared=False, pinned=False))
        return [*own, *rewriting(notebook, seat, None, _uncommented(page))]
    moves = old is None or old.key != page.key
    if moves and page.key in notebook.pages:
        raise _taken(page.title)
    if old is None:
        require_room(notebook, seat, 1)
    if page.pinned and not (old and old.pinned) and len(notebook.pinned) >= MOST_PINNED:
        raise TooLarge(f"At most {MOST_PINNED} pages can be pinned. Unpin one first.")
    removed = [PageRemoved(old, seat.id, page.shared)] if old and moves else []
    return [*removed, PageWritten(page, seat.id, _news(old, page))]


def require_room(notebook: Notebook, seat: Seat, more: int) -> None:
    if sum(each.is_by(seat) for each in notebook.pages.values()) + more > MOST_PAGES:
        raise TooLarge(f"A seat can have at most {MOST_PAGES:,} pages.")


def _uncommented(page: Page) -> Page:
    return replace(page, text=_COMMENT.sub("", page.text).strip())


def _news(old: Page | None, page: Page) -> Any:
    if not (page.shared and old and old.shared):
        return "shares" if page.shared else ""
    if page == replace(old, pinned=page.pinned):
        return "pins" if page.pinned else "unpins"
    return "ticks" if page == replace(old, filled=page.filled) else "changes"


def _taken(title: str) -> Refusal:
    return Refusal("title_taken", f"There is already a page {quoted(title)}. Pick another title.")


class Show(NotebookMove, tag="show_page"):
    """Share a page, and put it in the story."""

    title: Name
    shared: bool | None = None
    """Picks the shared one of two pages with one title."""

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Show everyone", "aside", caution="It is shared, and goes in the story.")

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        notebook = table.log.index.notebook
        page = replace(old := notebook.find(seat, self.title, self.shared), shared=True)
        sharing = rewriting(notebook, seat, old, page)
        quietly = (replace(it, news="") if isinstance(it, PageWritten) else it for it in sharing)
        return [*quietly, PageShown(page if old.shared else _uncommented(page), seat.id)]


class Remove(NotebookMove, tag="remove_page"):
    """Remove a page of one's own. The GM can remove any that is shared."""

    title: Name
    shared: bool | None = None

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Remove the page", "aside", caution="Undo cannot bring it back.")

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        page = table.log.index.notebook.find(seat, self.title, self.shared)
        if not (page.is_by(seat) or seat.is_gm):
            raise Forbidden(f"Only its writer and the {table.game.gm_title} can remove a page.")
        return [PageRemoved(page, seat.id)]
