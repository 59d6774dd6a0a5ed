"""The pause, and the subjects to keep out. Nothing that is stored says who asked for either."""

from collections.abc import Iterator
from typing import Annotated

from stakes.core.data import Name, replace
from stakes.core.display import Line
from stakes.core.events import Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import TooLarge
from stakes.core.seats import Seat, Seats
from stakes.core.state import State, arranged
from stakes.core.table_events import TableBusiness
from stakes.core.text.names import find, match
from stakes.table.context import MoveContext
from stakes.table.moves.by_post import DeadlineSet

MOST_SUBJECTS = 100
_UNTOLD = "Nobody is told who asked."


class PauseSet(TableBusiness, tag="pause_set/1"):
    paused: bool

    def apply(self, state: State) -> State:
        return replace(state, paused=self.paused)

    def tell(self, seats: Seats) -> Line:
        return Line("Someone pauses the game." if self.paused else "Play goes on.", tone="note")


class Pause(Move[MoveContext], tag="pause"):
    """Stop the game, without saying who asked."""

    while_paused = anonymous = True

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if not table.state.paused:
            yield cls.ask("Pause the game", "menu", section="safety", note=_UNTOLD)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return [] if table.state.paused else [PauseSet(True)]


class Resume(Move[MoveContext], tag="resume"):
    """End a pause. With no pause, the GM restarts the clocks that an import has held."""

    while_paused = anonymous = True

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if table.state.paused:
            quote = "Someone wants a break, or to leave something out. No reason is needed."
            yield cls.ask("Resume", "now", about="The game is paused", quote=quote)
        elif cls().events(table, seat):
            note = "Once everyone is back. Each gets its full time."
            yield cls.ask("Restart the clocks", "now", about="The clocks are held", note=note)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        if table.state.paused:
            return [PauseSet(False)]
        held = table.state.arrangements.clocks_held and seat.is_gm
        return [DeadlineSet(table.state.arrangements.deadline)] if held else []


class KeptOut(TableBusiness, tag="kept_out/1"):
    subject: str
    out: bool = True

    def apply(self, state: State) -> State:
        others = tuple(
            subject for subject in state.arrangements.keep_out if subject != self.subject
        )
        return arranged(state, keep_out=(*others, self.subject) if self.out else others)

    def tell(self, seats: Seats) -> Line:
        if self.out:
            return Line(f"Someone asks to keep this out: {self.subject}", tone="note")
        return Line(f"This is taken off the list to keep out: {self.subject}", tone="note")


class KeepOut(Move[MoveContext], tag="keep_out"):
    """Add to the subjects that the story should stay away from, without saying who asked."""

    while_paused = anonymous = True
    subject: Annotated[Name, about("What should stay out?", _UNTOLD)]

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        listed = table.state.arrangements.keep_out
        note = f"Kept out: {'; '.join(listed)}" if listed else _UNTOLD
        yield cls.ask("Keep a subject out", "menu", section="safety", note=note)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        listed = table.state.arrangements.keep_out
        if len(listed) >= MOST_SUBJECTS:
            raise TooLarge(f"The list holds at most {MOST_SUBJECTS} subjects.")
        return [] if match(self.subject, listed) else [KeptOut(self.subject)]


class Allow(Move[MoveContext], tag="allow"):
    """The GM takes a subject off that list."""

    gm_only = while_paused = True
    subject: Name

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        subject_field = choice("subject", "Which?", table.state.arrangements.keep_out)
        yield cls.ask("Take a subject off the list", "menu", subject_field, section="safety")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return [
            KeptOut(find(self.subject, table.state.arrangements.keep_out, "on the list"), out=False)
        ]
