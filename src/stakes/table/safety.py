"""The pause, and the subjects to keep out. Nothing that is stored says who asked for either."""

from collections.abc import Iterator

from stakes.core import prompts
from stakes.core.data import Name, replace
from stakes.core.display import Line
from stakes.core.game import Events, State
from stakes.core.names import find, match
from stakes.core.prompts import Prompt
from stakes.core.refusal import TooLarge
from stakes.core.seats import Seat, Seats
from stakes.table.by_post import DeadlineSet
from stakes.table.moves import TableMove
from stakes.table.seat_events import Announced, arranged

MOST_SUBJECTS = 100
_ABOUT = "Safety"
_PAUSE = Prompt("pause", "Pause the game", "menu", about=_ABOUT, note="Nobody is told who asked.")
_RESUME = Prompt(
    "resume",
    "Resume",
    "now",
    about="The game is paused",
    quote="Someone wants a break, or to leave something out. No reason is needed.",
)
_SUBJECT = prompts.line("subject", "What should stay out?", hint="Nobody is told who asked.")


class PauseSet(Announced, tag="pause_set/1"):
    paused: bool

    def apply(self, state: State) -> State:
        return replace(state, paused=self.paused)

    def tell(self, seats: Seats) -> Line:
        return Line("Someone pauses the game." if self.paused else "Play goes on.", tone="note")


class KeptOut(Announced, tag="kept_out/1"):
    subject: str
    out: bool = True

    def apply(self, state: State) -> State:
        others = (each for each in state.arrangements.keep_out if each != self.subject)
        return arranged(state, keep_out=(*others, *[self.subject] * self.out))

    def tell(self, seats: Seats) -> Line:
        text = (
            "Someone asks to keep this out"
            if self.out
            else "This is taken off the list to keep out"
        )
        return Line(f"{text}: {self.subject}", tone="note")


class Pause(TableMove, tag="pause"):
    """Stop the game, without saying who asked."""

    while_paused = anonymous = True

    def decide(self, state: State, seat: Seat) -> Events:
        return [] if state.paused else [PauseSet(True)]


class Resume(TableMove, tag="resume"):
    """End a pause. With no pause, the GM restarts the clocks that an import has held."""

    while_paused = anonymous = True

    def decide(self, state: State, seat: Seat) -> Events:
        if state.paused:
            return [PauseSet(False)]
        held = state.arrangements.clocks_held and seat.is_gm
        return [DeadlineSet(state.arrangements.deadline)] if held else []


class KeepOut(TableMove, tag="keep_out"):
    """Add to the subjects that the story should stay away from, without saying who asked."""

    while_paused = anonymous = True
    subject: Name

    def decide(self, state: State, seat: Seat) -> Events:
        listed = state.arrangements.keep_out
        if len(listed) >= MOST_SUBJECTS:
            raise TooLarge(f"The list holds at most {MOST_SUBJECTS} subjects.")
        return [] if match(self.subject, listed) else [KeptOut(self.subject)]


class Allow(TableMove, tag="allow"):
    """The GM takes a subject off that list."""

    gm_only = while_paused = True
    subject: Name

    def decide(self, state: State, seat: Seat) -> Events:
        return [KeptOut(find(self.subject, state.arrangements.keep_out, "on the list"), out=False)]


def offered(state: State, seat: Seat) -> Iterator[Prompt]:
    yield _RESUME if state.paused else _PAUSE
    listed = state.arrangements.keep_out
    note = f"Kept out: {'; '.join(listed)}" if listed else "Nobody is told who asked."
    yield Prompt("keep_out", "Keep a subject out", "menu", (_SUBJECT,), about=_ABOUT, note=note)
    if listed and seat.is_gm:
        fields = (prompts.choice("subject", "Which?", prompts.options(listed)),)
        yield Prompt("allow", "Take a subject off the list", "menu", fields, about=_ABOUT)
