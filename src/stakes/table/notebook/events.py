"""The events that change the notebook. A seat gets them only through `reading.as_it_stands`."""

from typing import Literal

from stakes.core.display import Line
from stakes.core.events import Event
from stakes.core.seats import EVERYONE, Audience, SeatId, Seats
from stakes.core.state import State
from stakes.core.text.words import listed
from stakes.table.notebook.pages import Notebook, Page, PageId, Secrets

News = Literal["", "shares", "changes", "pins", "unpins", "ticks", "gives"]


class NotebookEvent(Event[State]):
    survives_undo = True

    def change(self, notebook: Notebook) -> Notebook:
        return notebook


class PageEvent(NotebookEvent):
    page: Page
    by: SeatId

    @property
    def audience(self) -> Audience:
        return self.page.audience

    @property
    def shown_picture(self) -> str:
        return self.page.picture


class PageSaved(PageEvent, tag="page_saved/1", omit_defaults=True):
    news: News = ""
    continues: PageId = ""
    """Another page that this one takes the place of, in the story too."""

    def change(self, notebook: Notebook) -> Notebook:
        return notebook.with_page(self.page, self.continues)

    def tell(self, seats: Seats) -> Line | None:
        page, who = self.page, seats[self.by].name
        if self.news == "ticks":
            text = f"{who} sets the clock “{page.title}” to {page.filled} of {page.segments}."
            return Line(text, page=page.title, page_id=page.id)
        if self.news == "gives":
            whom = listed(seats[reader].name for reader in page.readers) or "everyone"
            return _handed_out(f"{who} gives the page “{page.title}” to {whom}.", page)
        text = f"{who} {self.news} the page “{page.title}”."
        return Line(text, tone="note", page=page.title, page_id=page.id) if self.news else None


class PageShown(PageEvent, tag="page_shown/1"):
    def tell(self, seats: Seats) -> Line:
        return _handed_out(f"{seats[self.by].name} shows “{self.page.title}”.", self.page)


def _handed_out(text: str, page: Page) -> Line:
    return Line(
        text, page.text, recall="handout", picture=page.picture, page=page.title, page_id=page.id
    )


class SecretsSaved(NotebookEvent, tag="page_secrets_saved/1"):
    id: PageId
    secrets: Secrets

    @property
    def audience(self) -> Audience:
        return (self.secrets.writer,)

    @property
    def shown_picture(self) -> str:
        return self.secrets.picture

    def change(self, notebook: Notebook) -> Notebook:
        return notebook.with_secrets(self.id, self.secrets)


class PageTakenBack(NotebookEvent, tag="page_taken_back/1"):
    """A page is taken from those who could read it. A private `PageSaved` follows."""

    id: PageId
    by: SeatId
    seen_by: Audience = EVERYONE
    """Those who lose it."""

    @property
    def audience(self) -> Audience:
        return self.seen_by

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.by].name} takes a page back.", tone="note")


class PageRemoved(NotebookEvent, tag="page_removed/1"):
    id: PageId
    by: SeatId
    seen_by: Audience

    @property
    def audience(self) -> Audience:
        return self.seen_by

    def change(self, notebook: Notebook) -> Notebook:
        return notebook.without_page(self.id)

    def tell(self, seats: Seats) -> Line | None:
        text = f"{seats[self.by].name} removes a page from the shared notebook."
        return Line(text, tone="note") if self.seen_by is None else None


class PageGone(NotebookEvent, tag="page_gone/1"):
    """A stand-in for an event about a page that has since been taken back or removed."""

    seen_by: Audience

    @property
    def audience(self) -> Audience:
        return self.seen_by
