"""The notebook as one seat may read it. Every way out of it goes through here."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from stakes.core.data import replace
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat, hears
from stakes.core.text.names import fold, folded, suggest
from stakes.core.text.parting import SecretPart, woven
from stakes.core.text.words import quoted
from stakes.table.log import ANYONE, Log
from stakes.table.notebook.events import (
    NotebookEvent,
    PageEvent,
    PageGone,
    PageShown,
    SecretsSaved,
)
from stakes.table.notebook.pages import ImportedFrom, Page, PageId, Secrets
from stakes.table.story.links import title_in


class NotebookReader:
    """One seat's way into the notebook.

    It finds pages as they are stored, without secrets. `whole` puts the seat's own back in.
    """

    def __init__(self, log: Log[Any], seat: Seat) -> None:
        self.log, self.seat, self.notebook = log, seat, log.index.notebook

    @cached_property
    def pages(self) -> list[Page]:
        return [page for page in self.notebook.pages.values() if hears(self.seat, page.audience)]

    @cached_property
    def pictures(self) -> set[str]:
        return self.log.index.pictures_for(self.seat)

    @cached_property
    def by_source(self) -> dict[str, list[Page]]:
        """The pages that this seat imported, by the path of their note."""
        by_path: dict[str, list[Page]] = {}
        for page in self.pages:
            if source := self.source_of(page):
                by_path.setdefault(source.path, []).append(page)
        return by_path

    def search(self, words: str = "") -> list[Page]:
        """Return the whole pages that hold every word: the pinned first, and then by title."""
        matches = [
            page for page in map(self.whole, self.pages) if holds(words, page.title, page.text)
        ]
        return sorted(
            matches, key=lambda page: (not page.pinned, not page.shared, folded(page.title))
        )

    def whole(self, page: Page) -> Page:
        """Return a page with this seat's secret parts, and others' links to what is now public."""
        if not self.notebook.secrets.get(page.id):
            return page
        own = self.own_secrets(page)
        parts = [*(part for secrets in own for part in secrets.parts), *self.others_links(page)]
        picture = next((secrets.picture for secrets in own if secrets.picture), page.picture)
        return replace(page, text=woven(page.text, parts), picture=picture)

    def own_secrets(self, page: Page) -> list[Secrets]:
        """Return this seat's secrets on a page. A GM who used to be a player can have two lots."""
        everyones = self.notebook.secrets.get(page.id, ())
        return [
            secrets.placed_in(page.text)
            for secrets in everyones
            if hears(self.seat, (secrets.writer,))
        ]

    def source_of(self, page: Page) -> ImportedFrom | None:
        """Return the note that this seat imported the page from, if it did."""
        everyones = self.notebook.secrets.get(page.id, ())
        own = (secrets for secrets in everyones if hears(self.seat, (secrets.writer,)))
        return next(filter(None, (secrets.source for secrets in own)), None)

    def others_links(self, page: Page) -> Iterator[SecretPart]:
        for secrets in self.notebook.secrets.get(page.id, ()):
            if not hears(self.seat, (secrets.writer,)):
                for part in secrets.placed_in(page.text).parts:
                    if part.words.strip() and (title := self.public_name(title_in(part.target))):
                        yield replace(part, text=f"[[{title}|{part.words}]]")

    def public_name(self, title: str) -> str:
        """Return the present name of the page or character of this title, if all know of it."""
        known = self.log.game.casting.public_name(self.log.knowledge.public, title)
        return self._shared_titles.get(fold(title), known)

    def by_id(self, id: PageId) -> Page | None:
        page = self.notebook.current(id)
        return page if page and hears(self.seat, page.audience) else None

    def namesakes(self, title: str, shared: bool | None = None) -> list[Page]:
        """Return the pages of this title: the seat's own first, unless `shared`."""
        pages = self._by_title.get(fold(title), [])
        return sorted(pages, key=lambda page: page.shared != bool(shared))

    def titled(self, title: str, shared: bool | None = None) -> Page | None:
        """Return the page of this title. Refuse if two are alike, as after a hand-over."""
        first, second, *_ = *self.namesakes(title, shared), None, None
        if first and second and first.shared == second.shared:
            detail = f"You have two pages {quoted(first.title)}. Open the one that you mean."
            raise Refusal("ambiguous", detail)
        return first

    def find(self, id: PageId, title: str, shared: bool | None = None) -> Page:
        if page := self.by_id(id) if id else self.titled(title, shared):
            return page
        hint = suggest(title, [page.title for page in self.pages]) if not id else ""
        which = f"no page {quoted(title)}" if title else "no such page"
        raise Refusal("no_page", f"There is {which} that you can read.{hint}")

    def linked(self, title: str, shared: bool | None = None) -> Page | None:
        """Return the page that a link leads to, even if it has been retitled since."""
        return next(iter(self.namesakes(title, shared)), None) or self.retitled_from(title)

    def retitled_from(self, title: str) -> Page | None:
        """Return the page that used to have this title.

        A title from before it was shared is a secret, unless a shared page links to it.
        """
        wanted = fold(title)
        for page in self.pages:
            for former in self.notebook.former_titles.get(page.id, ()):
                if fold(former.title) == wanted and (
                    former.was_shared or page.is_by(self.seat) or self._is_linked_to(wanted)
                ):
                    return page
        return None

    def _is_linked_to(self, title: str) -> bool:
        return any(f"{title}]]" in fold(page.text) for page in self.pages if page.shared)

    @cached_property
    def _by_title(self) -> dict[str, list[Page]]:
        by_title: dict[str, list[Page]] = {}
        for page in self.pages:
            by_title.setdefault(fold(page.title), []).append(page)
        return by_title

    @cached_property
    def _shared_titles(self) -> dict[str, str]:
        shared = [page for page in self.pages if page.shared]
        formers = self.notebook.former_titles
        titles = {
            fold(old.title): page.title for page in shared for old in formers.get(page.id, ())
        }
        return titles | {fold(page.title): page.title for page in shared}


def holds(words: str, *texts: str) -> bool:
    """Return whether the texts together hold every word."""
    wanted = folded(words).split()
    text = folded(" ".join(texts)) if wanted else ""
    return all(word in text for word in wanted)


def as_it_stands(log: Log[Any], event: NotebookEvent) -> NotebookEvent:
    """Return an event with its page's present words, so what has left a page leaves the log too."""
    notebook = log.index.notebook
    if isinstance(event, SecretsSaved):
        page = notebook.current(event.id)
        if page is None or not (page.shared or page.writer == event.secrets.writer):
            return PageGone(event.audience)
        held = notebook.secrets.get(page.id, ())
        now = (secrets for secrets in held if secrets.writer == event.secrets.writer)
        placed = next(now, Secrets(event.secrets.writer)).placed_in(page.text)
        return SecretsSaved(page.id, replace(placed, base=""))
    if not isinstance(event, PageEvent):
        return event
    then, page = event.page, notebook.current(event.page.id)
    if page is None or (then.shared and not (page.shared and page.taken_back == then.taken_back)):
        return PageGone(event.audience)
    if not (then.shared or page.shared or {*then.readers} <= {*page.readers}):
        return PageGone(event.audience)
    page = page if page.revised else replace(page, text=then.text)
    page = NotebookReader(log, ANYONE).whole(page) if isinstance(event, PageShown) else page
    return replace(event, page=replace(then, id=page.id, text=page.text, picture=page.picture))
