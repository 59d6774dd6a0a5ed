"""Handing a seat to a bot, and the lines of a lesson."""

from collections.abc import Iterator

from stakes.core.data import Name, Phrase, replace
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.prompts import Field, Option, Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import EVERYONE, Seat, SeatId, Seats
from stakes.core.state import State, arranged, everyone, with_seat
from stakes.core.table_events import Joined, TableBusiness
from stakes.core.text.names import find
from stakes.table.context import MoveContext, own_or_for_the_gm
from stakes.table.moves.seating.invitations import namesake, new_seat

_NAMES = ("Robin", "Sparrow", "Finch", "Linnet", "Martin", "Swift")


class BotSeated(TableBusiness, tag="bot_seated/1"):
    seat: SeatId
    bot: bool

    def apply(self, state: State) -> State:
        return with_seat(state, replace(state.seats[self.seat], bot=self.bot, away=False))

    def tell(self, seats: Seats) -> Line:
        does = "plays" if self.bot else "no longer plays"
        return Line(f"A bot {does} for {seats[self.seat].name}.", tone="note")


class BotStyled(TableBusiness, tag="bot_styled/1"):
    seat: SeatId
    style: str

    def apply(self, state: State) -> State:
        return arranged(state, bot_styles=state.arrangements.bot_styles | {self.seat: self.style})

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name} is the {self.style or 'usual'} bot.", tone="note")


def _style_fields(table: MoveContext) -> list[Field]:
    styles = [Option(name, name.title(), note) for name, note in table.game.bot_styles.items()]
    usual = Option("", "The usual bot")
    return [choice("style", "Which bot?", [usual, *styles], False, value="")] if styles else []


def _style_events(table: MoveContext, state: State, seat: Seat, style: str) -> Events:
    style = style and find(style, table.game.bot_styles, "a style of this game’s bots")
    return [BotStyled(seat.id, style)] if style != state.bot_style(seat) else []


class Cued(Event[State], tag="cued/1"):
    audience = EVERYONE
    next: int
    words: str = ""

    def apply(self, state: State) -> State:
        return arranged(state, cue=self.next)

    def tell(self, seats: Seats) -> Line | None:
        return Line("Your guide", self.words, "lesson") if self.words else None


class HandToBot(Move[MoveContext], tag="bot"):
    """The GM hands a seat to a bot, or takes it back. So can the seat's own player."""

    while_paused = True
    seat: Name | None = None
    bot: bool = True
    style: Phrase = ""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if seat.bot:
            about = "A bot is playing for you"
            yield cls.ask("Take my seat back", "now", about=about).giving(bot=False)
        for bot in (True, False) if seat.is_gm else ():
            names = (
                other.name for other in table.state.present if not other.is_gm and other.bot != bot
            )
            label = "Hand a seat to a bot" if bot else "Take a seat from its bot"
            note = "With no character, it picks one." if bot and table.game.sheets else ""
            fields = choice("seat", "Whose?", names), *(_style_fields(table) if bot else ())
            yield cls.ask(label, "menu", *fields, section="seats", note=note).giving(bot=bot)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        refusal = "You can only hand your own seat to a bot, or take it back."
        handed = own_or_for_the_gm(table.state, seat, self.seat, refusal)
        if handed.is_gm and self.bot:
            raise Refusal("gm_seat", "A bot cannot take the GM’s seat.")
        seated = [BotSeated(handed.id, self.bot)] if handed.bot != self.bot else []
        return (
            [*seated, *_style_events(table, table.state, handed, self.style)]
            if self.bot
            else seated
        )


class AddBot(Move[MoveContext], tag="add_bot"):
    """The GM adds a seat with a bot in it."""

    gm_only = True
    name: Name | None = None
    style: Phrase = ""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        note = "In a seat of its own."
        yield cls.ask("Add a bot", "menu", *_style_fields(table), section="seats", note=note)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        state = table.state
        spare = (name for name in _NAMES if not namesake(state, name))
        name = self.name or next(spare, f"Bot {max(everyone(state)) + 1}")
        added = replace(new_seat(state, name), bot=True)
        return [Joined(added), *_style_events(table, state, added, self.style)]
