"""Posts: in and out of character, to all or in private, and edited or taken down afterwards."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Name, Text, replace
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden
from stakes.core.seats import EVERYONE, Audience, Seat, SeatId, Seats, only
from stakes.core.state import State
from stakes.table.entry import Link
from stakes.table.log import Log
from stakes.table.moves.commands import addressed, read_command
from stakes.table.moves.context import MoveContext
from stakes.table.moves.free_rolls import Roll


class Said(Event[State], tag="said/1"):
    survives_undo = True
    seat: SeatId
    text: str
    to: SeatId | None = None
    ooc: bool = False
    voice: str = ""
    """The character who speaks."""

    @property
    def audience(self) -> Audience:
        return EVERYONE if self.to is None else only(self.seat, self.to)

    def tell(self, seats: Seats) -> Line:
        who = seats[self.seat].name
        if not self.text:
            return Line(f"A post by {who} was taken down.", tone="note")
        if self.voice:
            who = f"{self.voice} ({who})"
        if self.to is not None:
            who += f", privately to {seats[self.to].name}"
        if self.ooc:
            who += ", out of character"
        return Line(who, self.text, "aside" if self.ooc else "talk", who=self.voice)


class PostEdited(Event[State], tag="post_edited/1"):
    """The new text of a post, which its entry names. With no text, the post is taken down."""

    survives_undo = True
    text: str
    seen_by: Audience

    @property
    def audience(self) -> Audience:
        return self.seen_by


class Say(Move[MoveContext], tag="say", rename={"voice": "as"}):
    """Talk. With `to`, only that seat hears. `as` speaks as a character of one's own.

    Text that starts with a slash is a command.
    """

    while_paused = True
    text: Annotated[Text, about("Say something")]
    to: Name | None = None
    ooc: Annotated[bool, about("Out of character")] = False
    voice: Name | None = None

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        hint = "Only they will see it, though whoever runs the server could read it."
        others = (other.name for other in table.state.present if other.id != seat.id)
        to = choice("to", "Privately to", others, required=False, hint=hint)
        voices = choice("as", "As", table.game.casting.on_stage(table.state, seat), required=False)
        yield cls.ask("Say", "play", "text", to, "ooc", *([voices] if voices.options else []))

    def events(self, table: MoveContext, seat: Seat) -> Events:
        said, is_emote = self, False
        while (command := read_command(said.text)).verb not in ("say", "roll"):
            said = replace(said, text=command.rest)
            if command.verb == "whisper":
                hearer, text = addressed(table.game, table.state, command.rest)
                said = replace(said, text=text, to=hearer.name)
            elif command.verb == "emote":
                is_emote = True
            else:
                said = replace(said, ooc=command.verb == "ooc")
        if command.verb == "roll":
            return Roll(said.text, to=said.to).events(table, seat)
        to = table.state.seat_named(said.to).id if said.to else None
        voice = table.game.casting.voice(table.state, seat, self.voice) if self.voice else ""
        voice = "" if said.ooc else voice
        text = f"*{voice or seat.name} {command.rest}*" if is_emote else command.rest
        return [Said(seat.id, text, to, said.ooc, voice)]


class AboutPost(Move[MoveContext]):
    while_paused = True
    position: Annotated[int, Meta(ge=1)]

    def _entry_number(self, log: Log[Any], seat: Seat) -> int:
        seen = log.seen_by(seat)
        return seen[self.position - 1] if self.position <= len(seen) else 0


class EditPost(AboutPost, tag="edit_post"):
    """Change what one said. It is marked as edited."""

    text: Annotated[Text, about("Your post")]

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Save the post", "aside")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        number = self._entry_number(table.log, seat)
        said = post(table.log, number)
        if said is None or said.seat != seat.id:
            raise Forbidden("You can only edit a post of your own.")
        if not said.text:
            raise Forbidden("That post was taken down.")
        return (
            [PostEdited(self.text, said.audience), Link(amends=number)]
            if self.text != said.text
            else []
        )


class TakeDown(AboutPost, tag="take_down"):
    """Take a post out of the story, as its writer or the GM."""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Take it down", "aside", caution="Its words go for everyone, for good.")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        number = self._entry_number(table.log, seat)
        said = post(table.log, number)
        if said is None or not (said.seat == seat.id or seat.is_gm):
            raise Forbidden(f"Only its writer and the {table.game.gm_title} can take down a post.")
        return [PostEdited("", said.audience), Link(amends=number)] if said.text else []


def post(log: Log[Any], number: int) -> Said | None:
    """Return what this entry says now, if it is a post."""
    said = log.entries[number].events[0]
    if not isinstance(said, Said):
        return None
    edit = log.index.amended.get(number)
    return said if edit is None else replace(said, text=log.entries[edit].events[0].text)
