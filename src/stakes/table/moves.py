"""The moves of every game."""

from random import Random
from typing import Annotated, Any, ClassVar

from msgspec.structs import asdict

from stakes.core.consequences import land, roll
from stakes.core.data import Data, Name, Phrase, Text
from stakes.core.game import Events, Game, Move, State, Throw
from stakes.core.happenings import (
    AwayMarked,
    RulesChanged,
    next_scene,
    next_session,
)
from stakes.core.house_rules import about, amend
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import DiceSource, Seat
from stakes.core.words import count
from stakes.table.events import DiceChosen
from stakes.table.log import Entry, Log


class Sitting(Data):
    """What the table's own moves may need beside the state."""

    game: Game[Any]
    log: Log[Any]
    random: Random


class TableMove(Move[State]):
    anonymous: ClassVar[bool] = False
    """Nothing that is stored says who made it."""

    def decide_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        return self.decide(state, seat)

    def linked(self, log: Log[Any], seat: Seat, entry: Entry[Any]) -> Entry[Any]:
        """Its entry, pointing to any earlier ones that it bears on."""
        return entry


class Scene(TableMove, tag="scene"):
    """The GM starts the next scene."""

    gm_only = needs_fresh_screen = True
    title: Annotated[Phrase, about("Title")] = ""
    text: Annotated[Text, about("Set the scene")] = ""

    def decide(self, state: State, seat: Seat) -> Events:
        return next_scene(state, self.title, self.text)


class Session(TableMove, tag="session"):
    """The GM starts the next game session, and a scene with it."""

    gm_only = needs_fresh_screen = True
    title: Annotated[Phrase, about("Title")] = ""

    def decide(self, state: State, seat: Seat) -> Events:
        return next_session(state, self.title)


class Away(TableMove, tag="away"):
    """Mark oneself, or the GM anyone, as not to be waited for."""

    while_paused = True
    away: bool = True
    seat: Name | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        marked = state.seat_named(self.seat) if self.seat else seat
        if marked.id != seat.id and not seat.is_gm:
            raise Forbidden("You can only mark yourself as away or back.")
        return [AwayMarked(marked.id, self.away, seat.id)] if marked.away != self.away else []


class ChooseDice(TableMove, tag="dice"):
    """Switch between the server's dice and real ones."""

    while_paused = True
    dice: DiceSource

    def decide(self, state: State, seat: Seat) -> Events:
        return [DiceChosen(seat.id, self.dice)] if seat.dice != self.dice else []


class ChangeRules(TableMove, tag="rules"):
    """The GM changes house rules, between conflicts."""

    gm_only = needs_fresh_screen = True
    rules: dict[str, Any]

    def decide_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        was, now = asdict(state.rules), asdict(amend(state.rules, self.rules))
        if table.game.in_conflict(state):
            raise Refusal(
                "conflict_open",
                "House rules change between conflicts. Settle or cancel what is open first.",
            )
        changes = {name: value for name, value in now.items() if value != was[name]}
        return [RulesChanged(changes)] if changes else []


def _asked_of(table: Sitting, state: State, seat: Seat, wanted: str | None) -> Throw[Any]:
    for throw in table.game.throws(state):
        if throw.seat == seat.id and wanted in (None, throw.id):
            return throw
    if wanted:
        raise Refusal("no_throw", "The table is no longer waiting for those dice.")
    raise Refusal("no_throw", "The table has not asked you for any dice.")


class Faces(TableMove, tag="faces"):
    """Give the real dice that the table asked for, in any order."""

    faces: tuple[int, ...]
    throw: Name | None = None

    def decide_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        throw = _asked_of(table, state, seat, self.throw)
        if len(self.faces) != throw.count:
            wanted = count(throw.count, "die", "dice")
            raise Refusal("wrong_dice", f"Throw {wanted}: you gave {len(self.faces)}.")
        for face in self.faces:
            if not 1 <= face <= throw.sides:
                detail = f"A d{throw.sides} shows 1 to {throw.sides}, so it cannot show {face}."
                raise Refusal("wrong_dice", detail)
        return land(throw, self.faces, typed=True)


class ThrowForMe(TableMove, tag="throw"):
    """Let the server roll the dice that it asked for, this once."""

    throw: Name | None = None

    def decide_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        return roll(_asked_of(table, state, seat, self.throw), table.random)
