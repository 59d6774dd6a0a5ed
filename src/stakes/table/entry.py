"""One entry of a table's log."""

from typing import Any, Generic, Literal, TypeVar

from stakes.core.data import Data
from stakes.core.events import Event
from stakes.core.seats import Audience, SeatId

E = TypeVar("E", bound=Event[Any])
Cause = Literal["", "bot", "standing", "deadline"]


class Link(Event[Any]):
    """How an entry bears on earlier ones. A move that does so returns one after its last event.

    It goes into the entry and not among its events, since an entry's number would tell a seat how
    much it has not heard.
    """

    audience = ()
    undoes: tuple[int, ...] = ()
    amends: int | None = None
    refers_to: int | None = None
    restarts_clocks: bool = False


class Entry(Data, Generic[E], omit_defaults=True):
    """One move and all that followed from it. It is stored whole or not at all."""

    at: float
    events: tuple[E, ...]
    seat: SeatId | None = None
    """Who caused it, if anyone is to be named."""
    behalf: SeatId | None = None
    """The away seat that the GM answered for."""
    by: Cause = ""
    """What made the seat's move for it, if anything did."""
    undoes: tuple[int, ...] = ()
    amends: int | None = None
    """The post that it edits."""
    waited: dict[str, int] = {}
    """The milliseconds used so far by each question open before it, while there is a deadline."""
    key: str = ""
    digest: str = ""
    """A hash of the request that came with the idempotency key."""
    move: dict[str, Any] = {}
    """What was asked for, for undo to try again. It can hold secrets, so no seat gets it."""
    refers_to: int | None = None
    """The post that it answers or stars."""

    @property
    def audience(self) -> Audience:
        """Everyone who hears any of it."""
        for event in self.events:
            if event.audience is None:
                return None
        return tuple(
            dict.fromkeys(hearer for event in self.events for hearer in event.audience or ())
        )

    @property
    def changes_game(self) -> bool:
        return not self.events[0].survives_undo
