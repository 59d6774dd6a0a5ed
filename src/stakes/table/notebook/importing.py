"""Markdown notes, as Obsidian keeps them, brought in as private pages."""

import re
from collections.abc import Container, Iterator
from itertools import count
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from stakes.core.data import TEXT_LETTERS, Data, Phrase, replace
from stakes.core.events import Event, Events
from stakes.core.forms.prompts import Preview
from stakes.core.refusal import Malformed
from stakes.core.seats import Seat, SeatId
from stakes.core.text.names import fold
from stakes.core.text.parting import parted
from stakes.core.text.secret_parts import closed, names_in_secret, spans, still_open
from stakes.table.context import MoveContext
from stakes.table.notebook.embeds import EMBED, with_only
from stakes.table.notebook.events import News, PageSaved, SecretsSaved
from stakes.table.notebook.pages import ImportedFrom, Page, Secrets, page_id
from stakes.table.notebook.reading import NotebookReader
from stakes.table.notebook.sharing import NotebookMove, require_room
from stakes.table.notebook.vaults import Vault, VaultFile
from stakes.table.notebook.writing import new_page, rewrite_events

NOTE_LETTERS = 200_000
_FRONT_MATTER = re.compile(r"\A--- *\n(.*?)^--- *(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_PROPERTY = re.compile(r"[\w\"'][^:\n]{0,60}:(?: .*)?")
_CONTINUATIONS = (" ", "\t", "- ", "#")


class Note(Data):
    title: Phrase = ""
    text: Annotated[str, Meta(max_length=NOTE_LETTERS)] = ""
    picture: Phrase = ""
    """A picture to go above the text. It is secret if a secret part names any picture."""
    path: Annotated[str, Meta(max_length=1_000)] = ""
    """The note's path within its folder of notes. It gives the title, if there is none."""

    @property
    def file(self) -> str:
        return self.path or f"{self.title.replace('/', ' ')}.md"


class _Piece(NamedTuple):
    """A note as it will be stored, or one page's worth of a long one."""

    note: Note
    title: str
    text: str
    source: ImportedFrom
    secret_picture: bool


class ImportPages(NotebookMove, tag="import_pages"):
    """Bring in notes, as private pages. A long one is split, and one that is here is passed over.

    With `update`, one that has changed replaces its page, unless that is shared or has been edited.
    """

    slow = True
    notes: tuple[Note, ...]
    files: Annotated[tuple[VaultFile, ...], Meta(max_length=10_000)] = ()
    """The other notes and the pictures that these may link to."""
    update: bool = False

    def preview(self, table: MoveContext, seat: Seat) -> Preview:
        """Return the missing pictures, the titles that have `changed` and the pictures `placed`."""
        reader, vault = NotebookReader(table.log, seat), self._vault()
        pieces = [piece for piece in self._pieces(reader, vault) if not _is_imported(reader, piece)]
        changed = [piece.title for piece in pieces if _replaceable(reader, piece)]
        notes = {"changed": "\n".join(changed), "placed": "\n".join(sorted(vault.placed))}
        return Preview(tuple(dict.fromkeys(vault.missing)), notes=notes)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        reader = NotebookReader(table.log, seat)
        events: list[Event[Any]] = []
        added: dict[str, str] = {}
        for piece in self._pieces(reader, self._vault()):
            if _is_imported(reader, piece) or added.get(fold(piece.title)) == piece.text:
                continue
            if old := self.update and _replaceable(reader, piece):
                cover = piece.note.picture or reader.whole(old).picture
                hidden = piece.secret_picture or cover != (piece.note.picture or old.picture)
                events += rewrite_events(
                    reader, old, old, parted(piece.text), cover, hidden, piece.source
                )
                continue
            title = _free_title(reader, added, piece.title)
            added[fold(title)] = piece.text
            page = replace(new_page(reader, title), text=piece.text, picture=piece.note.picture)
            saved, secrets_saved = parted_page(page, seat.id, piece.secret_picture)
            events += (
                saved,
                replace(secrets_saved, secrets=replace(secrets_saved.secrets, source=piece.source)),
            )
        require_room(reader, len(added))
        return events

    def _vault(self) -> Vault:
        return Vault([*(VaultFile(note.file) for note in self.notes), *self.files])

    def _pieces(self, reader: NotebookReader, vault: Vault) -> Iterator[_Piece]:
        for note in self.notes:
            if not (title := note.title or vault.title_of(note.file)):
                raise Malformed("A note needs a title, or a path with a name in it.")
            path = note.file
            whole = vault.linked(_with_properties_hidden(note.text), path)
            for number, text in enumerate(_split_into_pages(with_only(reader.pictures, whole)), 1):
                source = ImportedFrom(path if number == 1 else f"{path} {number}", _digest(text))
                yield _Piece(note, title, text, source, names_in_secret(whole))


def _with_properties_hidden(text: str) -> str:
    """Return the text with Obsidian's properties as a remark at its end, so that none is lost."""
    text = text.lstrip("\ufeff")
    front_matter = _FRONT_MATTER.match(text)
    lines = [line for line in front_matter[1].splitlines() if line.strip()] if front_matter else []
    keys = [*lines[:1], *(line for line in lines[1:] if not line.startswith(_CONTINUATIONS))]
    if front_matter is None or not all(map(_PROPERTY.fullmatch, keys)):
        return text.strip()  # any dashes at its start are a horizontal rule
    prose = closed(text[front_matter.end() :].strip())
    properties = front_matter[1].replace("%%", "% %")
    return f"{prose}\n\n%%\n{properties}%%".strip() if properties else prose


def _digest(text: str) -> str:
    return page_id(text)


def _earlier_pages(reader: NotebookReader, piece: _Piece) -> list[Page]:
    """Return the pages that this note became before. One that knows no source goes by its title."""
    unsourced = [page for page in reader.namesakes(piece.title) if not reader.source_of(page)]
    return [*unsourced, *reader.by_source.get(piece.source.path, ())]


def _is_imported(reader: NotebookReader, piece: _Piece) -> bool:
    return any(
        reader.source_of(page) == piece.source or reader.whole(page).text == piece.text
        for page in _earlier_pages(reader, piece)
    )


def _replaceable(reader: NotebookReader, piece: _Piece) -> Page | None:
    for page in reader.by_source.get(piece.source.path, ()):
        source = reader.source_of(page)
        if source and not page.shared and source.digest == _digest(reader.whole(page).text):
            return page
    return None


def parted_page(
    whole: Page, by: SeatId, secret_picture: bool, news: News = ""
) -> tuple[PageSaved, SecretsSaved]:
    """Return the events that store a page which still holds its writer's secret parts."""
    text, parts = parted(whole.text)
    open_, secret = ("", whole.picture) if secret_picture else (whole.picture, "")
    saved = PageSaved(replace(whole, text=text, picture=open_), by, news)
    return saved, SecretsSaved(whole.id, Secrets(whole.writer, parts, secret))


def _free_title(reader: NotebookReader, added: Container[str], title: str) -> str:
    numbered = (f"{title[:190]} ({number})" if number > 1 else title for number in count(1))
    return next(free for free in numbered if not (reader.namesakes(free) or fold(free) in added))


def _split_into_pages(text: str) -> Iterator[str]:
    """Yield a text a page at a time. A secret part that is cut in two opens again on the next."""
    while len(text) > TEXT_LETTERS:
        end = _split_point(text)
        yield text[:end].rstrip()
        text = still_open(text[:end]) + text[end:]
    yield text.strip()


def _split_point(text: str) -> int:
    """Return where to end a page: after a line if possible, and never in a marker or a link."""
    end = text.rfind("\n", TEXT_LETTERS // 2, TEXT_LETTERS) + 1
    end = end or max(TEXT_LETTERS // 2, len(text[:TEXT_LETTERS].rstrip("%<!->")))
    head = text[: 2 * TEXT_LETTERS]
    whole = [span[:2] for span in spans(head) if span.kind == "link"]
    whole += (picture.span() for picture in EMBED.finditer(head))
    return next((start for start, stop in whole if TEXT_LETTERS // 4 < start < end < stop), end)
