"""Posts: in and out of character, to all or in private, and what is done to them afterwards."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Name, Text, replace
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt, choice, choices
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Audience, Seat, hears
from stakes.core.state import State, everyone
from stakes.core.text.words import listed
from stakes.table.context import MoveContext, Names, hearers_named
from stakes.table.entry import Link
from stakes.table.log import Log
from stakes.table.moves.posting.commands import addressed, mentioned, read_command
from stakes.table.moves.posting.free_rolls import Roll
from stakes.table.posts import Hearers, Mentioned, PostEdited, Said, Starred, seats_in

Position = Annotated[int, Meta(ge=1)]
_HINT = "Only they will see it, though whoever runs the server could read it."


class Say(Move[MoveContext], tag="say", rename={"voice": "as"}):
    """Talk. With `to`, only those seats hear. `as` speaks as a character of one's own.

    Text that starts with a slash is a command. A reply goes to no more than heard what it answers.
    """

    while_paused = True
    text: Annotated[Text, about("Say something")]
    to: Name | Names | None = None
    ooc: Annotated[bool, about("Out of character")] = False
    voice: Name | None = None
    reply_to: Position | None = None

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        others = (other.name for other in table.state.present if other.id != seat.id)
        to = choices("to", "Privately to", others, hint=_HINT, keeps_stale_choice=True)
        voices = choice("as", "As", table.game.casting.on_stage(table.state, seat), required=False)
        yield cls.ask("Say", "play", "text", to, "ooc", *([voices] if voices.options else []))

    def events(self, table: MoveContext, seat: Seat) -> Events:
        said, is_emote = self, False
        while (command := read_command(said.text)).verb not in ("say", "roll"):
            said = replace(said, text=command.rest)
            if command.verb == "whisper":
                hearers, text = addressed(table.game, table.state, command.rest)
                said = replace(said, text=text, to=tuple(hearer.name for hearer in hearers))
            elif command.verb == "emote":
                is_emote = True
            else:
                said = replace(said, ooc=command.verb == "ooc")
        to, answered = hearers_named(table.state, said.to), None
        if self.reply_to:
            answered, theirs = quotable(table.log, seat, self.reply_to)
            to = _within(table.state, seat, to, theirs.audience)
        if command.verb == "roll":
            names = tuple(table.state.seats[hearer].name for hearer in seats_in(to))
            return Roll(said.text, to=names).events(table, seat)
        voice = table.game.casting.voice(table.state, seat, self.voice) if self.voice else ""
        voice = "" if said.ooc else voice
        text = f"*{voice or seat.name} {command.rest}*" if is_emote else command.rest
        posted = Said(seat.id, text, to, said.ooc, voice)
        events: list[Event[Any]] = [posted]
        named = mentioned(table.game, table.state, text)
        if called := tuple(one.id for one in named if one != seat and hears(one, posted.audience)):
            events.append(Mentioned(called, seen_by=posted.audience))
        return events if answered is None else [*events, Link(refers_to=answered)]


def _within(state: State, seat: Seat, to: Hearers, audience: Audience) -> Hearers:
    """Return whom a reply is for: those named, or else all who heard what it answers."""
    if audience is None:
        return to
    heard = [other.id for other in state.present if hears(other, audience)]
    if outsiders := [state.seats[other].name for other in seats_in(to) if other not in heard]:
        detail = f"{listed(outsiders)} cannot read what you are answering, so nothing is sent."
        raise Refusal("wider_audience", detail)
    return to or tuple(other for other in heard if other != seat.id) or seat.id


def quotable(log: Log[Any], seat: Seat, position: int) -> tuple[int, Event[Any]]:
    """Return the number of the entry at a seat's position, and its event with someone's words."""
    seen, seats = log.seen_by(seat), everyone(log.knowledge.public)
    if position <= len(seen) and (number := seen[position - 1]) not in log.index.undone:
        event = log.post(number) or log.entries[number].events[0]
        if hears(seat, event.audience) and (line := event.tell(seats)) and line.is_a_post:
            return number, event
    raise Refusal("no_post", "There is no such post, or it was taken down.")


class AboutPost(Move[MoveContext]):
    while_paused = True
    position: Position

    def _entry_number(self, log: Log[Any], seat: Seat) -> int:
        seen = log.seen_by(seat)
        return seen[self.position - 1] if self.position <= len(seen) else 0


class Star(AboutPost, tag="star"):
    """Mark a post for the recap, or take the mark off."""

    on: bool = True

    def events(self, table: MoveContext, seat: Seat) -> Events:
        number, event = quotable(table.log, seat, self.position)
        if self.on == (number in table.log.index.starred):
            return []
        return [Starred(self.on, seen_by=event.audience), Link(refers_to=number)]


class EditPost(AboutPost, tag="edit_post"):
    """Change what one said. It is marked as edited."""

    text: Annotated[Text, about("Your post")]

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Save the post", "aside")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        number = self._entry_number(table.log, seat)
        said = table.log.post(number)
        if said is None or said.seat != seat.id:
            raise Forbidden("You can only edit a post of your own.")
        if not said.text:
            raise Forbidden("That post was taken down.")
        return (
            [PostEdited(self.text, seen_by=said.audience), Link(amends=number)]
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
        said = table.log.post(number)
        if said is None or not (said.seat == seat.id or seat.is_gm):
            raise Forbidden(f"Only its writer and the {table.game.gm_title} can take down a post.")
        return [PostEdited("", seen_by=said.audience), Link(amends=number)] if said.text else []
