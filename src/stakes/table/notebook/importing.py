"""Markdown notes, as Obsidian keeps them, brought in as private pages."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import TEXT_LETTERS, Data, Name, Phrase, replace
from stakes.core.events import Event, Events
from stakes.core.seats import Seat, SeatId
from stakes.core.state import State
from stakes.core.text.names import fold
from stakes.core.text.parting import parted
from stakes.core.text.secret_parts import names_in_secret, spans, still_open
from stakes.table.moves.base import Sitting
from stakes.table.notebook.events import News, PageSaved, SecretsSaved
from stakes.table.notebook.pages import Page, Secrets
from stakes.table.notebook.reading import Reader
from stakes.table.notebook.sharing import NotebookMove, require_room
from stakes.table.notebook.writing import new_page

NOTE_LETTERS = 200_000
_PROPERTIES = re.compile(r"\A\ufeff?(?:--- *(?:\n.*?)??\n--- *(?:\n|\Z))?", re.DOTALL)


class Note(Data):
    title: Name
    text: Annotated[str, Meta(max_length=NOTE_LETTERS)] = ""
    picture: Phrase = ""
    picture_file: Phrase = ""
    """As the text names it. Without this, the picture is secret if any that is named is."""


class ImportPages(NotebookMove, tag="import_pages"):
    """Bring in notes. None replaces a page: one that differs is numbered, and a long one split."""

    slow = True
    notes: tuple[Note, ...]

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        reader, events = Reader(table.log, seat), list[Event[Any]]()
        added: dict[str, str] = {}
        for note in self.notes:
            whole = _PROPERTIES.sub("", note.text).strip()
            hidden = names_in_secret(whole, note.picture_file)
            for text in _pieces(whole):
                if title := _free_title(reader, added, note.title, text):
                    added[fold(title)] = text
                    page = replace(new_page(reader, title), text=text, picture=note.picture)
                    events += parted_page(page, seat.id, hidden)
        require_room(reader, len(added))
        return events


def parted_page(
    whole: Page, by: SeatId, secret_picture: bool, news: News = ""
) -> tuple[PageSaved, SecretsSaved]:
    """The events that store a page which still holds its writer's secret parts."""
    text, parts = parted(whole.text)
    open_, secret = ("", whole.picture) if secret_picture else (whole.picture, "")
    saved = PageSaved(replace(whole, text=text, picture=open_), by, news)
    return saved, SecretsSaved(whole.id, Secrets(whole.writer, parts, secret))


def _free_title(reader: Reader, added: dict[str, str], title: str, text: str) -> str:
    """The title, numbered if it is taken. Nothing, if this very text is there already."""
    for number in count(1):
        numbered = f"{title[:190]} ({number})" if number > 1 else title
        there = [reader.whole(page).text for page in reader.namesakes(numbered)]
        there += [added[key]] if (key := fold(numbered)) in added else []
        if not there or text in there:
            break
    return "" if there else numbered


def _pieces(text: str) -> Iterator[str]:
    """A secret part that is cut in two is opened again on the next page."""
    while len(text) > TEXT_LETTERS:
        end = _cut(text)
        yield text[:end].rstrip()
        text = still_open(text[:end]) + text[end:]
    yield text.strip()


def _cut(text: str) -> int:
    """After a line if it can be, and never inside a marker or a link."""
    end = text.rfind("\n", TEXT_LETTERS // 2, TEXT_LETTERS) + 1
    end = end or max(TEXT_LETTERS // 2, len(text[:TEXT_LETTERS].rstrip("%<!->")))
    links = (span for span in spans(text[: 2 * TEXT_LETTERS]) if span.kind == "link")
    return next(
        (link.start for link in links if TEXT_LETTERS // 4 < link.start < end < link.end), end
    )
