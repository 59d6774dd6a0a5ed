"""Pages, and the notebook that holds them."""

from hashlib import sha256
from typing import Literal

from stakes.core.data import Data, replace, without
from stakes.core.seats import EVERYONE, Audience, Seat, SeatId, hears
from stakes.core.text.parting import SecretPart
from stakes.core.text.placing import moved
from stakes.table.notebook.embeds import pictures_in

Writer = SeatId | Literal["gm"]
"""Whose a page is: a seat's, or "gm", since the GM's pages pass with the role."""
PageId = str


def writer_for(seat: Seat) -> Writer:
    return "gm" if seat.is_gm else seat.id


def page_id(*origin: object) -> PageId:
    """Return an id that is no count, since a count would tell of private pages."""
    return sha256(repr(origin).encode(errors="replace")).hexdigest()[:12]


class Page(Data, omit_defaults=True):
    """A page of the notebook. It never holds its secret parts, so sharing it can give none away."""

    title: str
    writer: Writer
    text: str = ""
    picture: str = ""
    shared: bool = False
    pinned: bool = False
    segments: int = 0
    """The size of the page's clock, if it has one."""
    filled: int = 0
    id: PageId = ""
    taken_back: int = 0
    """How often it was taken back. What was told of it before the last time is told no more."""
    revised: bool = False
    """Whether its words have changed since it was shared. The story then has only the new ones."""
    readers: tuple[SeatId, ...] = ()
    """The seats that may read it though it is not shared."""

    @property
    def audience(self) -> Audience:
        return EVERYONE if self.shared else (self.writer, *self.readers)

    def is_by(self, seat: Seat) -> bool:
        return hears(seat, (self.writer,))


class ImportedFrom(Data):
    """The note that a page was imported from. Its folders can tell as much as its text."""

    path: str
    digest: str
    """A hash of the page's whole text, as it came in."""


class Secrets(Data, omit_defaults=True):
    """One writer's secret parts of a page."""

    writer: Writer
    parts: tuple[SecretPart, ...] = ()
    picture: str = ""
    base: str = ""
    """The page's text when the parts were placed in it."""
    source: ImportedFrom | None = None

    def placed_in(self, text: str) -> "Secrets":
        return replace(self, parts=moved(self.parts, self.base, text), base=text)


class FormerTitle(Data):
    title: str
    was_shared: bool


class Notebook(Data):
    pages: dict[PageId, Page] = {}
    pinned: tuple[Page, ...] = ()
    secrets: dict[PageId, tuple[Secrets, ...]] = {}
    former_titles: dict[PageId, tuple[FormerTitle, ...]] = {}
    """Each page's earlier titles, so that links which were written to them still lead to it."""
    successors: dict[PageId, PageId] = {}
    """The page that took the place of each one that was merged into another."""

    def current(self, id: PageId) -> Page | None:
        while id in self.successors:
            id = self.successors[id]
        return self.pages.get(id)

    def pictures_for(self, seat: Seat) -> set[str]:
        pages = [page for page in self.pages.values() if hears(seat, page.audience)]
        everyones = (secrets for page in pages for secrets in self.secrets.get(page.id, ()))
        own = [secrets for secrets in everyones if hears(seat, (secrets.writer,))]
        texts = [
            *(page.text for page in pages),
            *(part.text for secrets in own for part in secrets.parts),
        ]
        covers = {*(page.picture for page in pages), *(secrets.picture for secrets in own)}
        return covers.union(*map(pictures_in, texts)) - {""}

    def with_page(self, page: Page, continues: PageId = "") -> "Notebook":
        notebook, was = self, self.pages.get(continues or page.id)
        if continues and was:
            notebook = replace(
                self.without_page(continues),
                secrets={page.id: self.secrets.get(continues, ())} | self.secrets,
                successors=self.successors | {continues: page.id},
            )
        if was and was.title != page.title:
            titles = *self.former_titles.get(was.id, ()), FormerTitle(was.title, was.shared)
            notebook = replace(notebook, former_titles=self.former_titles | {page.id: titles})
        notebook = replace(notebook, successors=without(notebook.successors, page.id))
        return notebook._with_pages(notebook.pages | {page.id: page})

    def without_page(self, id: PageId) -> "Notebook":
        rest = {
            "secrets": without(self.secrets, id),
            "former_titles": without(self.former_titles, id),
        }
        return replace(self, **rest)._with_pages(without(self.pages, id))

    def with_secrets(self, id: PageId, secrets: Secrets) -> "Notebook":
        updated = tuple(
            other for other in self.secrets.get(id, ()) if other.writer != secrets.writer
        )
        if id in self.pages and (secrets.parts or secrets.picture or secrets.source):
            updated += (replace(secrets, base=self.pages[id].text),)
        return (
            self
            if updated == self.secrets.get(id, ())
            else replace(self, secrets=self.secrets | {id: updated})
        )

    def _with_pages(self, pages: dict[PageId, Page]) -> "Notebook":
        pinned = tuple(page for page in pages.values() if page.pinned)
        return replace(self, pages=pages, pinned=pinned)
