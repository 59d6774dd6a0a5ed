"""Whose dice are used, and giving the table the dice that a game has asked for."""

from collections.abc import Iterator
from typing import Any

from stakes.core.consequences import land, roll
from stakes.core.data import Name, replace
from stakes.core.display import Line
from stakes.core.events import Events
from stakes.core.forms.prompts import Field, Prompt
from stakes.core.game import Throw
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import DiceSource, Seat, SeatId, Seats
from stakes.core.state import State, with_seat
from stakes.core.table_events import TableBusiness
from stakes.core.text.words import count
from stakes.table.context import MoveContext


class DiceChosen(TableBusiness, tag="dice_chosen/1"):
    seat: SeatId
    dice: DiceSource

    def apply(self, state: State) -> State:
        return with_seat(state, replace(state.seats[self.seat], dice=self.dice))

    def tell(self, seats: Seats) -> Line:
        does = "throws real dice" if self.dice == "typed" else "lets the table roll"
        return Line(f"{seats[self.seat].name} {does} from now on.", tone="note")


class ChooseDice(Move[MoveContext], tag="dice"):
    """Switch between the server's dice and real ones."""

    while_paused = True
    dice: DiceSource

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        typed = seat.dice == "typed"
        label = "Let the table roll my dice" if typed else "Throw real dice"
        if table.game.uses_dice:
            yield cls.ask(label, "menu", section="you").giving(dice="server" if typed else "typed")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return [DiceChosen(seat.id, self.dice)] if seat.dice != self.dice else []


class GiveFaces(Move[MoveContext], tag="faces"):
    """Give the real dice that the table asked for, in any order."""

    faces: tuple[int, ...]
    throw: Name | None = None

    def events(self, table: MoveContext, seat: Seat) -> Events:
        throw = _awaited_throw(table, table.state, seat, self.throw)
        if len(self.faces) != throw.count:
            wanted = count(throw.count, "die", "dice")
            raise Refusal("wrong_dice", f"Throw {wanted}: you gave {len(self.faces)}.")
        for face in self.faces:
            if not 1 <= face <= throw.sides:
                detail = f"A d{throw.sides} shows 1 to {throw.sides}, so it cannot show {face}."
                raise Refusal("wrong_dice", detail)
        return land(throw, self.faces, typed=True)


class ThrowForMe(Move[MoveContext], tag="throw"):
    """Let the server roll the dice that it asked for, this once."""

    throw: Name | None = None

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return roll(_awaited_throw(table, table.state, seat, self.throw), table.random)


def ways_to_throw(throw: Throw[Any]) -> Iterator[Prompt]:
    label = f"Throw {count(throw.count, 'die', 'dice')} (d{throw.sides})"
    faces = Field("faces", label, "faces", True, least=1, most=throw.sides, count=throw.count)
    shared: dict[str, Any] = {
        "given": {"throw": throw.id},
        "about": throw.about,
        "thread": throw.thread,
    }
    yield GiveFaces.ask("These are my dice", "now", faces, **shared)
    yield ThrowForMe.ask("Roll for me", "now", default=True, **shared)


def _awaited_throw(table: MoveContext, state: State, seat: Seat, wanted: str | None) -> Throw[Any]:
    for throw in table.game.throws(state):
        if throw.seat == seat.id and wanted in (None, throw.id):
            return throw
    if wanted:
        raise Refusal("no_throw", "The table is no longer waiting for those dice.")
    raise Refusal("no_throw", "The table has not asked you for any dice.")
