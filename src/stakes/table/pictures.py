"""Who may see which picture: whoever heard an event that names it. The bytes are kept elsewhere."""

from msgspec import Struct

from stakes.core.events import Event, Events
from stakes.core.refusal import TooLarge
from stakes.core.seats import Audience, Seat, hears
from stakes.core.state import State
from stakes.table.notebook.pages import Writer, writer_for

TABLE_BYTES = 100_000_000


class PictureAdded(Event[State], tag="picture_added/1"):
    lasting = True
    picture: str
    size: int
    by: Writer

    @property
    def audience(self) -> Audience:
        return (self.by,)

    @property
    def shown_picture(self) -> str:
        return self.picture


class Album(Struct):
    audiences: dict[str, Audience] = {}
    sizes: dict[str, int] = {}

    def note(self, event: Event[State]) -> None:
        if isinstance(event, PictureAdded):
            self.sizes[event.picture] = event.size
        was, more = self.audiences.get(event.shown_picture, ()), event.audience
        both = None if was is None or more is None else (*dict.fromkeys([*was, *more]),)
        self.audiences[event.shown_picture] = both

    def shows(self, seat: Seat, picture: str) -> bool:
        return hears(seat, self.audiences.get(picture, ()))

    def seen_by(self, seat: Seat) -> list[str]:
        return sorted(each for each in self.audiences if self.shows(seat, each))

    def adding(self, seat: Seat, picture: str, size: int, name: str) -> Events:
        if self.shows(seat, picture):
            return []
        if picture not in self.sizes and sum(self.sizes.values()) + size > TABLE_BYTES:
            raise TooLarge(f"{name} would take this table’s pictures past 100 MB.")
        return [PictureAdded(picture, size, writer_for(seat))]

    def copy(self) -> "Album":
        return Album({**self.audiences}, {**self.sizes})
