"""Writing a page, and revealing one of its secret parts."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import TEXT_LETTERS, Data, Name, Phrase, Text, replace
from stakes.core.events import Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt, choices
from stakes.core.refusal import Malformed, Refusal, TooLarge
from stakes.core.seats import Seat
from stakes.core.text.parting import Parted, SecretPart, parted
from stakes.core.text.placing import moved, words_of
from stakes.core.text.secret_parts import has_secret_picture, revealed, spans
from stakes.table.context import MoveContext, Names, hearers_named
from stakes.table.log import ANYONE
from stakes.table.notebook.embeds import with_only
from stakes.table.notebook.events import SecretsSaved
from stakes.table.notebook.merging import merged
from stakes.table.notebook.pages import ImportedFrom, Page, Secrets, Writer, page_id, writer_for
from stakes.table.notebook.reading import NotebookReader
from stakes.table.notebook.sharing import AboutPage, NotebookMove, save_events, title_taken
from stakes.table.posts import seats_in

FEWEST_SEGMENTS, MOST_SEGMENTS = 4, 12
Segments = Annotated[int, Meta(ge=0, le=MOST_SEGMENTS)]
_WithOthersWords = Annotated[str, Meta(max_length=3 * TEXT_LETTERS)]
_HINT = "Markdown works. [[Name]] links to a page or a character. %%This%% is for you alone."


class PageAsOpened(Data):
    """A page as its editor found it. An empty title means that there was none."""

    title: Phrase | None = None
    text: _WithOthersWords | None = None
    picture: Phrase | None = None
    shared: bool | None = None
    segments: Segments | None = None
    readers: Names | None = None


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
    was: PageAsOpened = PageAsOpened()
    """The page as it was opened. Only what differs is changed, so others' edits are kept."""
    id: Phrase = ""
    readers: Names | None = None
    """The seats that may read a page that is not shared."""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        others = (other.name for other in table.state.present if other.id != seat.id)
        readers = choices("readers", "Or only these can read it", others)
        yield cls.ask(
            "Save the page", "aside", "title", "text", "picture", "shared", readers, "segments"
        )

    def events(self, table: MoveContext, seat: Seat) -> Events:
        reader = NotebookReader(table.log, seat)
        old = self._existing_page(reader)
        changes = self._changes(is_new=old is None)
        if "readers" in changes:
            changes["readers"] = seats_in(hearers_named(table.state, changes["readers"]))
        if changes.get("readers") and changes.get("shared", old and old.shared):
            raise Malformed("A page is either shared or for chosen readers. Take one of them off.")
        page = old or new_page(reader, self.title)
        whole = reader.whole(page)
        text, picture = changes.pop("text", None), changes.pop("picture", None)
        text = text and with_only(reader.pictures, text)
        edit = (
            self._merged(page, whole, text)
            if old and text is not None
            else parted(text or whole.text)
        )
        if len(edit.open) > TEXT_LETTERS:
            raise TooLarge(f"With what others have added, that is over {TEXT_LETTERS:,} letters.")
        picture = whole.picture if picture is None else picture
        if picture == self.was.picture and picture not in reader.pictures:
            picture = ""  # its page was taken back meanwhile
        hidden = _is_secret_picture(page, whole, whole.text if text is None else text, picture)
        return rewrite_events(
            reader, old, self._checked(replace(page, **changes)), edit, picture, hidden
        )

    def _existing_page(self, reader: NotebookReader) -> Page | None:
        if self.id:
            return reader.by_id(self.id)
        if self.was.title is None:
            return reader.titled(self.title, self.was.shared)
        if self.was.title:
            title = self.was.title
            return reader.titled(title, self.was.shared) or reader.retitled_from(title)
        if reader.namesakes(self.title):
            raise title_taken(self.title)
        return None

    def _changes(self, is_new: bool) -> dict[str, Any]:
        retitled = self.title != self.was.title and (self.was.title or self.id)
        changes: dict[str, Any] = {"title": self.title} if retitled else {}
        for part in ("text", "picture", "shared", "segments", "filled", "pinned", "readers"):
            now, was = getattr(self, part), getattr(self.was, part, None)
            # If the page has gone meanwhile, all that was sent is kept, but in private.
            if now is not None and (now != was or (is_new and part not in ("shared", "readers"))):
                changes[part] = now
        return changes

    def _merged(self, page: Page, whole: Page, text: str) -> Parted:
        """Return this edit merged with others' edits.

        Only open texts are merged, since a doubled line could end a secret part too soon.
        """
        mine = parted(text)
        if self.was.text in (None, whole.text):
            return mine
        was, now = parted(self.was.text or ""), parted(whole.text)
        open_ = merged(was.open, page.text, mine.open)
        known = {*map(words_of, (*was.parts, *mine.parts))}
        meanwhile = tuple(part for part in now.parts if words_of(part) not in known)
        return Parted(
            open_, moved(mine.parts, mine.open, open_) + moved(meanwhile, now.open, open_)
        )

    def _checked(self, page: Page) -> Page:
        if 0 < page.segments < FEWEST_SEGMENTS:
            raise Malformed("A clock has from 4 to 12 segments. Give 0 for none.")
        if (self.filled or 0) > page.segments:
            raise Refusal("no_room", f"Its clock has {page.segments} segments.")
        if self.pinned and not page.shared:
            raise Refusal("private", "Only a shared page can be pinned.")
        return replace(page, filled=min(page.filled, page.segments))


class RevealPart(AboutPage, tag="reveal_part", kw_only=True):
    """Make one of one's own secret parts of a page ordinary. With no `part`, its picture."""

    slow = True
    part: _WithOthersWords = ""
    """The secret part as it is written, markers and all."""

    def events(self, table: MoveContext, seat: Seat) -> Events:
        reader = NotebookReader(table.log, seat)
        page = reader.find(self.id, self.title, self.shared)
        whole = reader.whole(page)
        text = self._without_its_markers(whole.text) if self.part else whole.text
        hidden = bool(self.part) and _is_secret_picture(page, whole, text, whole.picture)
        return rewrite_events(reader, page, page, parted(text), whole.picture, hidden)

    def _without_its_markers(self, text: str) -> str:
        for span in spans(text):
            written = text[span.start : span.end]
            if written.strip() == self.part:
                plain = written.replace(self.part, revealed(self.part))
                return text[: span.start] + plain + text[span.end :]
        raise Refusal("overtaken", "That is no longer one of your secret parts. Look again.")


def new_page(reader: NotebookReader, title: str) -> Page:
    origin = reader.seat.id, title, len(reader.log.seen_by(ANYONE))
    ids = (page_id(*origin, attempt) for attempt in count())
    return Page(
        title, writer_for(reader.seat), id=next(id for id in ids if not reader.notebook.current(id))
    )


def rewrite_events(
    reader: NotebookReader,
    old: Page | None,
    page: Page,
    edit: Parted,
    picture: str,
    hidden: bool,
    source: ImportedFrom | None = None,
) -> Events:
    """Return the events that store a page and, for this seat alone, its secret parts of it."""
    own = {secrets.writer: secrets for secrets in reader.own_secrets(page)}
    usual = page.writer if page.is_by(reader.seat) else writer_for(reader.seat)
    usual = reader.seat.id if reader.seat.id in own and not page.is_by(reader.seat) else usual
    links = {(link.text, link.words) for link in reader.others_links(page)}
    parts = [part for part in edit.parts if (part.text, part.words) not in links]
    revised = page.revised or bool(old and (old.shared or old.readers) and old.text != edit.open)
    page = replace(page, text=edit.open, revised=revised)
    if not hidden or picture == page.picture:
        page = replace(page, picture="" if hidden else picture)
    saved = []
    for writer in dict.fromkeys([usual, *own]):
        theirs = tuple(part for part in parts if _writer_of(part, own, usual) == writer)
        was = own.get(writer, Secrets(writer))
        cover = picture if hidden and writer == usual else ""
        now = Secrets(writer, theirs, cover, page.text, source or was.source)
        if now != was.placed_in(page.text) or (theirs and old and old.text != page.text):
            saved.append(SecretsSaved(page.id, replace(now, base="")))
    return [*save_events(reader, old, page), *saved]


def _writer_of(part: SecretPart, own: dict[Writer, Secrets], usual: Writer) -> Writer:
    """Return whose a secret part is. What a GM wrote as a player never passes with the role."""
    text = part.text.strip()
    holders = (
        secrets
        for secrets in own.values()
        if any(was.text.strip() == text for was in secrets.parts)
    )
    return next((secrets.writer for secrets in holders), usual)


def _is_secret_picture(page: Page, whole: Page, text: str, picture: str) -> bool:
    """Return whether a page's picture is secret.

    That follows the text that names it, but deleting the text does not give it away.
    """
    now = has_secret_picture(text)
    if picture == whole.picture and now in (None, has_secret_picture(whole.text)):
        return picture != page.picture
    return bool(picture and now)
