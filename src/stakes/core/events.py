"""Events: the facts that a table stores, and the numbered conflicts that group them."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic

from stakes.core.data import Data, replace
from stakes.core.display import Line
from stakes.core.seats import EVERYONE, Audience, Seats
from stakes.core.state import S


class Event(Data, Generic[S], tag_field="event"):
    """A fact. Its tag, such as `offer_made/1`, is the name and version that it is stored under."""

    survives_undo: ClassVar[bool] = False
    """Whether undo passes over the event."""
    triggers_reactions: ClassVar[bool] = False
    """Whether a game may `react` to the event."""
    opens_thread: ClassVar[bool] = False
    reopens_thread: ClassVar[bool] = False
    """Whether undoing the event also undoes all of its thread but the opening."""
    is_landmark: ClassVar[bool] = False
    """Whether the event heads a scene or a game session."""

    @property
    def audience(self) -> Audience:
        """The seats that hear the event. There is no default."""
        raise NotImplementedError

    @property
    def thread(self) -> str:
        """The thread's name. Events of one thread share a card in the story."""
        return ""

    def apply(self, state: S) -> S:
        return state

    def undone(self, state: S) -> S:
        """Return the state with what outlasts an undo, such as a number that is never reused."""
        return state

    @property
    def is_incidental(self) -> bool:
        """Whether it is a side effect, which names its move only if no other event can."""
        return False

    @property
    def gives_away(self) -> str:
        """The secret that it gives away, if any. The page warns of it before the move is made."""
        return ""

    @property
    def shown_picture(self) -> str:
        """The picture that the event lets its audience see, if any."""
        return ""

    def parted(self) -> "Events":
        """The events that store it, with any secret in it under its own audience.

        A stored event goes through this too, so it must leave alone one that is parted already.
        """
        return (self,)

    def tell(self, seats: Seats) -> Line | None:
        return None


Events = Sequence[Event[Any]]


def parted_events(events: Events) -> Events:
    return [part for event in events for part in event.parted()]


def thread_of(conflict: int) -> str:
    return f"conflict-{conflict}"


class InConflict(Event[S]):
    conflict: int

    @property
    def thread(self) -> str:
        return thread_of(self.conflict)


class Opens(InConflict[S]):
    """The event that opens a conflict.

    Number it `state.conflicts + 1`. A number is never used again, even after an undo.
    """

    audience = EVERYONE
    opens_thread = True

    def open(self, state: S) -> S:
        raise NotImplementedError

    def apply(self, state: S) -> S:
        return self.open(self.undone(state))

    def undone(self, state: S) -> S:
        return replace(state, conflicts=self.conflict)
