"""What the players thought of a game session. Nothing that is stored says who said what."""

from collections.abc import Iterator
from typing import Annotated, Any

from stakes.core.data import Data, Text
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt
from stakes.core.moves import Move
from stakes.core.refusal import Malformed, Refusal
from stakes.core.seats import Seat, Seats
from stakes.core.state import State, arranged
from stakes.core.table_events import TableBusiness
from stakes.table.context import MoveContext
from stakes.table.log import Log

_READERS = (
    "It is unsigned. The {} will read it, and may send it to the game’s designer. In a small group "
    "they may guess whose it is."
)


class Remark(Data):
    liked: str
    wished: str


class FeedbackAsked(TableBusiness, tag="feedback_asked/1"):
    session: int

    @property
    def thread(self) -> str:
        return _thread(self.session)

    def apply(self, state: State) -> State:
        return arranged(state, feedback_on=self.session)

    def tell(self, seats: Seats) -> Line:
        return Line(f"How was game session {self.session}?", tone="business")


class FeedbackHeard(FeedbackAsked, tag="feedback_heard/1"):
    def tell(self, seats: Seats) -> Line:
        return Line("Someone has said how it went.", tone="note")


class FeedbackGiven(Event[State], tag="feedback_given/1"):
    """No seat hears it, so that none can tell who was there when it came."""

    audience, survives_undo = (), True
    remark: Remark


class AskForFeedback(Move[MoveContext], tag="ask_feedback"):
    """The GM asks what the players liked of this game session, and what they wish for."""

    gm_only = while_paused = True

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if cls().events(table, seat):
            yield cls.ask("Ask how it went", "menu", section="running")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        state = table.state
        return (
            []
            if state.arrangements.feedback_on == state.session
            else [FeedbackAsked(state.session)]
        )


class GiveFeedback(Move[MoveContext], tag="feedback"):
    """Say how it went, without saying who says so."""

    while_paused = anonymous = True
    liked: Annotated[Text, about("What did you like?")] = ""
    wished: Annotated[Text, about("What do you wish for?")] = ""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if (session := table.state.arrangements.feedback_on) and not seat.is_gm:
            wished = cls.field("wished", hint=_READERS.format(table.game.gm_title))
            yield cls.ask("Say how it went", "thread", "liked", wished, thread=_thread(session))

    def events(self, table: MoveContext, seat: Seat) -> Events:
        if not (session := table.state.arrangements.feedback_on):
            raise Refusal("not_asked", f"The {table.game.gm_title} has not asked how it went.")
        if not (self.liked or self.wished):
            raise Malformed("Write what you liked, or what you wish for.")
        return [FeedbackHeard(session), FeedbackGiven(Remark(self.liked, self.wished))]


def remarks_in(log: Log[Any]) -> tuple[Remark, ...]:
    events = (event for entry in log.entries for event in entry.events)
    return tuple(event.remark for event in events if isinstance(event, FeedbackGiven))


def _thread(session: int) -> str:
    return f"feedback-{session}"
