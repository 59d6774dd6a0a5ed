"""The events of talk."""

from stakes.core.display import Line
from stakes.core.events import Event
from stakes.core.seats import EVERYONE, Audience, SeatId, Seats, only
from stakes.core.state import State, arranged
from stakes.core.text.words import listed

Hearers = SeatId | tuple[SeatId, ...] | None
"""Who hears something beside its sender. None is everyone."""


def audience_of(sender: SeatId, to: Hearers) -> Audience:
    return EVERYONE if to is None else only(*dict.fromkeys((sender, *seats_in(to))))


def seats_in(to: Hearers) -> tuple[SeatId, ...]:
    return () if to is None else (to,) if isinstance(to, int) else to


class Said(Event[State], tag="said/1"):
    survives_undo = True
    seat: SeatId
    text: str
    to: Hearers = None
    ooc: bool = False
    voice: str = ""
    """The character who speaks."""

    @property
    def audience(self) -> Audience:
        return audience_of(self.seat, self.to)

    def tell(self, seats: Seats) -> Line:
        who = seats[self.seat].name
        if not self.text:
            return Line(f"A post by {who} was taken down.", tone="note")
        if self.voice:
            who = f"{self.voice} ({who})"
        if self.to is not None:
            who += f", privately to {listed(seats[seat].name for seat in seats_in(self.to))}"
        if self.ooc:
            who += ", out of character"
        return Line(who, self.text, "aside" if self.ooc else "talk", who=self.voice)


class Epilogue(Said, tag="epilogue_said/1"):
    def apply(self, state: State) -> State:
        return arranged(state, epilogues=(*state.arrangements.epilogues, self.seat))

    def tell(self, seats: Seats) -> Line:
        if not self.text:
            return super().tell(seats)
        return Line(f"{seats[self.seat].name}’s epilogue", self.text, "talk")


class AboutAPost(Event[State], kw_only=True):
    """Only those who heard the post hear this."""

    survives_undo = True
    seen_by: Audience

    @property
    def audience(self) -> Audience:
        return self.seen_by


class PostEdited(AboutAPost, tag="post_edited/1"):
    """The new text of a post, which its entry names. With no text, the post is taken down."""

    text: str


class Starred(AboutAPost, tag="post_starred/1"):
    on: bool


class Mentioned(AboutAPost, tag="seats_mentioned/1"):
    """The post before this tells these seats that it is their move."""

    seats: tuple[SeatId, ...]
