"""Who may see which picture: whoever heard an event that names it. The bytes are kept elsewhere."""

from collections.abc import Callable

from msgspec import Struct

from stakes.core.events import Event, Events
from stakes.core.refusal import TooLarge
from stakes.core.seats import EVERYONE, THE_GM, Audience, Seat, hears
from stakes.core.state import State
from stakes.table.notebook.pages import Writer, writer_for

TABLE_BYTES = 100_000_000
_FRESH_SECONDS = 3_600
"""How long a new picture is safe unused, while a form or an import may be about to name it."""


class PictureAdded(Event[State], tag="picture_added/1"):
    survives_undo = True
    picture: str
    size: int
    by: Writer

    @property
    def audience(self) -> Audience:
        return (self.by,)

    @property
    def shown_picture(self) -> str:
        return self.picture


class PicturesDropped(Event[State], tag="pictures_dropped/1"):
    """Pictures that nothing used are deleted, to make room."""

    survives_undo, audience = True, THE_GM
    pictures: tuple[str, ...]


class Album(Struct):
    audiences: dict[str, Audience] = {}
    sizes: dict[str, int] = {}
    """Each picture's size in bytes, the oldest first."""
    added_at: dict[str, float] = {}

    def note(self, event: Event[State], at: float) -> None:
        if isinstance(event, PicturesDropped):
            for picture in event.pictures:
                for by_picture in (self.audiences, self.sizes, self.added_at):
                    by_picture.pop(picture, None)
        elif picture := event.shown_picture:
            if isinstance(event, PictureAdded):
                self.sizes[picture], self.added_at[picture] = event.size, at
            was, now = self.audiences.get(picture, ()), event.audience
            both = EVERYONE if was is None or now is None else (*dict.fromkeys([*was, *now]),)
            self.audiences[picture] = both

    def shows(self, seat: Seat, picture: str) -> bool:
        return hears(seat, self.audiences.get(picture, ()))

    def seen_by(self, seat: Seat) -> list[str]:
        return sorted(picture for picture in self.audiences if self.shows(seat, picture))

    def adding(self, seat: Seat, picture: str, size: int) -> Events:
        return [] if self.shows(seat, picture) else [PictureAdded(picture, size, writer_for(seat))]

    def drop_events(
        self, size: int, now: float, in_use: Callable[[], set[str]], name: str
    ) -> list[PicturesDropped]:
        """Drop the fewest old, unused pictures that leave room for another, or raise `TooLarge`."""
        if (lacking := sum(self.sizes.values()) + size - TABLE_BYTES) <= 0:
            return []
        used, dropped = in_use(), []
        for picture, freed in self.sizes.items():
            if picture not in used and self.added_at[picture] < now - _FRESH_SECONDS:
                dropped.append(picture)
                lacking -= freed
                if lacking <= 0:
                    return [PicturesDropped(tuple(dropped))]
        raise TooLarge(
            f"{name} would take this table’s pictures past 100 MB. Take some off their pages or "
            "sheets first. One that was added in the last hour counts, even if nothing uses it."
        )

    def copy(self) -> "Album":
        return Album({**self.audiences}, {**self.sizes}, {**self.added_at})
