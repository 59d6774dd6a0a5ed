"""A roll that belongs to no game, in the dice notation."""

import re
from collections.abc import Iterator
from typing import Annotated

from stakes.core.data import Name, Phrase, Text
from stakes.core.display import Dice, Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Option, Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import Malformed
from stakes.core.seats import Audience, Seat, SeatId, Seats, only
from stakes.core.state import State
from stakes.core.table_events import DiceLanded
from stakes.core.text.names import fold
from stakes.core.text.words import listed, quoted
from stakes.dice.reading.typed import COMMAND
from stakes.dice.rolling import Handful
from stakes.dice.shown import drawn
from stakes.dice.typed_rolls import roll
from stakes.table.context import MoveContext, Names, hearers_named
from stakes.table.posts import Hearers, audience_of, seats_in

_MEANT_AS_SECRET = re.compile(
    r"p|h|pvt|priv(?:ate(?:ly)?)?|secret(?:ly)?|hidden|blind|whisper(?:ed)?|self"
    r"|(?:to )?(?:the )?[gd]m(?: only|roll)?"
)
"""How other dice rollers are told to keep a roll private."""


class Rolled(Event[State], tag="rolled/1"):
    survives_undo = True
    seat: SeatId
    dice: str
    why: str
    totals: tuple[int, ...]
    verdict: str
    thrown: tuple[Dice, ...]
    reading: str
    notes: tuple[str, ...]
    to: Hearers = None
    blind: bool = False
    """Whether the result is hidden from the one who rolled."""

    @property
    def audience(self) -> Audience:
        return only(*seats_in(self.to)) if self.blind else audience_of(self.seat, self.to)

    def tell(self, seats: Seats) -> Line:
        facts = (("Read as", self.reading), *(("Note", note) for note in self.notes))
        others = [seats[seat].name for seat in seats_in(self.to) if seat != self.seat]
        whom = f" for {listed(others)}" if others else ""
        whom = " blind" if self.blind else whom
        gives = " → " if ":" in self.dice else ": "
        text = f"{seats[self.seat].name} rolls {self.dice}{whom}{gives}{self.verdict}"
        return Line(text, self.why, "roll", facts, self.thrown)


class RolledBlind(Event[State], tag="rolled_blind/1"):
    """All that the one who rolled is told."""

    survives_undo = True
    seat: SeatId
    dice: str
    to: SeatId

    @property
    def audience(self) -> Audience:
        return only(self.seat)

    def tell(self, seats: Seats) -> Line:
        return Line(f"You roll {self.dice}, and only {seats[self.to].name} sees how it falls.")


class Roll(Move[MoveContext], tag="roll"):
    """A free roll, always with the server's dice. With `to`, only that seat sees it too."""

    slow = True
    dice: Annotated[
        Text, about("Dice", "Such as 1d20+5 adv or 4d6kh3. Or say /r 2d6.", kind="line")
    ]
    why: Annotated[Phrase, about("What for?")] = ""
    to: Name | Names | None = None

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        others = (other.name for other in table.state.present if other.id != seat.id)
        to = choice("to", "In secret, for", [Option(seat.name, "Only me"), *others], required=False)
        yield cls.ask("Roll any dice", "menu", "dice", "why", to, section="game")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        state = table.state
        command = COMMAND.match(self.dice)
        kind = (command.lastgroup if command else None) or ""
        by_command = {"gm": state.gm.id, "blind": state.gm.id, "self": seat.id, "public": None}
        to = by_command.get(kind, hearers_named(state, self.to))
        blind = kind == "blind" and not seat.is_gm
        rolled = roll(self.dice, table.random)
        if to is None and not kind and (word := _asks_for_secrecy(self.dice, rolled.label)):
            raise Malformed(
                f"{quoted(word)} would not keep it secret, so nothing is rolled. Start with "
                "/gmroll, /selfroll or /blindroll, or with /publicroll if it is for everyone."
            )
        thrown = tuple(map(drawn, rolled.handfuls))
        lines = self.dice[command.end() if command else 0 :].strip().splitlines()
        written = " ".join(("; " if "=" in lines[0] else " ").join(lines).split())
        event = Rolled(
            seat.id,
            written,
            self.why,
            rolled.totals,
            rolled.verdict,
            thrown,
            rolled.reading,
            rolled.notes,
            to,
            blind,
        )
        landed = (
            DiceLanded(seat.id, handful.sides, _every_face(handful), seen_by=event.audience)
            for handful in rolled.handfuls
            if handful.sides
        )
        return [event, *landed, *([RolledBlind(seat.id, written, state.gm.id)] if blind else [])]


def _asks_for_secrecy(typed: str, label: str) -> str:
    """Return the word that asks for it: a whole label, or either end of one before any #."""
    words = re.findall(r"\w+", fold(label))
    before_remark = re.findall(r"[^\W\d]+", fold(re.split("#|//", typed)[0]))
    own = [word for word in words if word in before_remark]
    phrases = " ".join(words), *own[:1], *own[-1:], " ".join(own[:2]), " ".join(own[-2:])
    return next(filter(_MEANT_AS_SECRET.fullmatch, phrases), "")


def _every_face(handful: Handful) -> tuple[int, ...]:
    return tuple(face for die in handful.dice for face in (*die.rerolled, *die.rolls))
