"""Pages, the notebook that holds them, and the events that change it."""

from typing import Literal

from stakes.core.data import Data, without
from stakes.core.display import Line
from stakes.core.events import Event
from stakes.core.refusal import Refusal
from stakes.core.seats import EVERYONE, Audience, Seat, SeatId, Seats, hears
from stakes.core.state import State
from stakes.core.text.names import fold, folded, suggest
from stakes.core.text.words import quoted

Writer = SeatId | Literal["gm"]
"""The GM's pages pass with the role."""


def writer_for(seat: Seat) -> Writer:
    return "gm" if seat.is_gm else seat.id


class Page(Data, omit_defaults=True):
    title: str
    writer: Writer
    text: str = ""
    picture: str = ""
    shared: bool = False
    pinned: bool = False
    segments: int = 0
    """Of its clock, if it has one."""
    filled: int = 0
    formerly: str = ""
    """The title that it was last shared under, for whoever was editing it then."""

    @property
    def audience(self) -> Audience:
        return EVERYONE if self.shared else (self.writer,)

    @property
    def key(self) -> str:
        """Shared pages have one set of titles, and each writer another, so a title is no leak."""
        return _key("shared" if self.shared else self.writer, self.title)

    def is_by(self, seat: Seat) -> bool:
        return hears(seat, (self.writer,))


class Notebook(Data):
    pages: dict[str, Page] = {}
    pinned: tuple[Page, ...] = ()

    def read_by(self, seat: Seat, words: str = "") -> list[Page]:
        """Those that hold every word: the pinned first, and then by title."""
        wanted = folded(words).split()
        found = [each for each in self.pages.values() if hears(seat, each.audience)]
        if wanted:
            texts = ((each, folded(f"{each.title} {each.text}")) for each in found)
            found = [each for each, text in texts if all(word in text for word in wanted)]
        return sorted(
            found, key=lambda each: (not each.pinned, not each.shared, folded(each.title))
        )

    def titled(self, seat: Seat, title: str, shared: bool | None = None) -> Page | None:
        """The seat's own, or else the shared one. `shared` puts that one first."""
        owners = ("shared", writer_for(seat), seat.id)
        keys = (_key(each, title) for each in (owners if shared else reversed(owners)))
        return next(filter(None, map(self.pages.get, keys)), None)

    def retitled_from(self, title: str) -> Page | None:
        return next((it for it in self.pages.values() if it.shared and it.formerly == title), None)

    def find(self, seat: Seat, title: str, shared: bool | None = None) -> Page:
        if page := self.titled(seat, title, shared):
            return page
        hint = suggest(title, [each.title for each in self.read_by(seat)])
        raise Refusal("no_page", f"There is no page {quoted(title)} that you can read.{hint}")

    def holding(self, pages: dict[str, Page]) -> "Notebook":
        return Notebook(pages, tuple(each for each in pages.values() if each.pinned))


def _key(owner: object, title: str) -> str:
    return f"{owner} {fold(title)}"


class PageEvent(Event[State]):
    lasting = True
    page: Page
    by: SeatId

    @property
    def audience(self) -> Audience:
        return self.page.audience

    def change(self, notebook: Notebook) -> Notebook:
        return notebook


class PageWritten(PageEvent, tag="notebook_written/1", omit_defaults=True):
    news: Literal["", "shares", "changes", "pins", "unpins", "ticks"] = ""

    @property
    def shown_picture(self) -> str:
        return self.page.picture

    def change(self, notebook: Notebook) -> Notebook:
        return notebook.holding(notebook.pages | {self.page.key: self.page})

    def tell(self, seats: Seats) -> Line | None:
        page, who = self.page, seats[self.by].name
        if self.news == "ticks":
            text = f"{who} sets the clock “{page.title}” to {page.filled} of {page.segments}."
            return Line(text, page=page.title)
        text = f"{who} {self.news} the page “{page.title}”."
        return Line(text, tone="note", page=page.title) if self.news else None


class PageRemoved(PageEvent, tag="notebook_removed/1", omit_defaults=True):
    renamed: bool = False

    def change(self, notebook: Notebook) -> Notebook:
        return notebook.holding(without(notebook.pages, self.page.key))

    def tell(self, seats: Seats) -> Line | None:
        text = f"{seats[self.by].name} takes “{self.page.title}” out of the shared notebook."
        return Line(text, tone="note") if self.page.shared and not self.renamed else None


class PageShown(PageEvent, tag="notebook_shown/1"):
    def tell(self, seats: Seats) -> Line:
        page, text = self.page, f"{seats[self.by].name} shows “{self.page.title}”."
        return Line(text, page.text, recall="handout", picture=page.picture, page=page.title)
