"""Markdown notes, as Obsidian keeps them, brought in as private pages."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Annotated

from msgspec import Meta

from stakes.core.data import TEXT_LETTERS, Data, Name, Phrase, replace
from stakes.core.events import Events
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.table.moves.base import Sitting
from stakes.table.notebook.pages import Page, PageWritten, writer_for
from stakes.table.notebook.writing import NotebookMove, require_room

NOTE_LETTERS = 200_000
_PROPERTIES = re.compile(r"\A\ufeff?(?:--- *(?:\n.*?)??\n--- *(?:\n|\Z))?", re.DOTALL)


class Note(Data):
    title: Name
    text: Annotated[str, Meta(max_length=NOTE_LETTERS)] = ""
    picture: Phrase = ""


class ImportPages(NotebookMove, tag="import_pages"):
    """Bring in notes. None replaces a page: one that differs is numbered, and a long one split."""

    slow = True
    notes: tuple[Note, ...]

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        notebook, new = table.log.index.notebook, dict[str, Page]()
        for note in self.notes:
            for text in _pieces(_PROPERTIES.sub("", note.text).strip()):
                for page in _numbered(Page(note.title, writer_for(seat), text, note.picture)):
                    there = new.get(page.key) or notebook.titled(seat, page.title)
                    if there is None:
                        new[page.key] = page
                    if there is None or there.text == text:
                        break
        require_room(notebook, seat, len(new))
        return [PageWritten(each, seat.id) for each in new.values()]


def _numbered(page: Page) -> Iterator[Page]:
    yield page
    yield from (replace(page, title=f"{page.title[:190]} ({number})") for number in count(2))


def _pieces(text: str) -> Iterator[str]:
    while len(text) > TEXT_LETTERS:
        end = text.rfind("\n", TEXT_LETTERS // 2, TEXT_LETTERS) + 1 or TEXT_LETTERS
        yield text[:end].rstrip()
        text = text[end:]
    yield text
