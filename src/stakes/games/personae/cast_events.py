"""What happens to sheets and to who plays them, and how the story tells it."""

from typing import Any

from stakes.core.cast import Hiding
from stakes.core.data import replace, without
from stakes.core.display import Line
from stakes.core.game import Event
from stakes.core.seats import EVERYONE, THE_GM, Seat, SeatId, Seats
from stakes.games.personae.describe import differences
from stakes.games.personae.sheet import Sheet
from stakes.games.personae.state import Identity, State


class Entered(Event[State], tag="entered/1"):
    audience = EVERYONE
    name: str
    seat: SeatId
    sheet: Sheet | None

    def apply(self, state: State) -> State:
        identity = Identity(self.name, self.seat, self.sheet, shown=self.sheet is not None)
        return replace(state, identities=state.identities | {self.name: identity})

    def tell(self, seats: Seats) -> Line:
        return Line(
            f"{seats[self.seat].name} plays {self.name}." if self.sheet else f"Enter {self.name}."
        )


class SheetKept(Event[State], tag="sheet_kept/1"):
    """The sheet of an identity that players know only by its name and its harm."""

    audience = THE_GM
    sheet: Sheet
    was: Sheet | None = None

    def apply(self, state: State) -> State:
        return state.amend(self.sheet.name, known=self.sheet)

    def tell(self, seats: Seats) -> Line | None:
        changes = differences(self.was, self.sheet) if self.was else ()
        return Line(f"{self.sheet.name}’s sheet", facts=changes) if changes else None


class SheetShown(Event[State], tag="sheet_shown/1"):
    audience = EVERYONE
    sheet: Sheet

    def apply(self, state: State) -> State:
        return state.amend(self.sheet.name, known=self.sheet, shown=True)

    @property
    def reveals(self) -> str:
        return f"{self.sheet.name}’s sheet"

    def tell(self, seats: Seats) -> Line:
        return Line(f"The chorus shows {self.sheet.name}’s sheet.")


class Edited(Event[State], tag="edited/1"):
    """It holds the sheets only if everyone may see them."""

    audience = EVERYONE
    name: str
    rename: str
    by: SeatId
    was: Sheet | None = None
    sheet: Sheet | None = None

    def apply(self, state: State) -> State:
        if self.sheet:
            state = state.amend(self.name, known=self.sheet)
        return state if self.rename == self.name else _renamed(state, self.name, self.rename)

    def tell(self, seats: Seats) -> Line:
        facts = (("Now called", self.rename),) if self.rename != self.name else ()
        changes = differences(self.was, self.sheet) if self.was and self.sheet else ()
        return Line(f"{seats[self.by].name} changes {self.name}’s sheet.", facts=facts + changes)


class Advanced(Event[State], tag="advanced/1"):
    audience = EVERYONE
    was: Sheet
    sheet: Sheet

    def apply(self, state: State) -> State:
        name = self.sheet.name
        left = state.identities[name].development - 1
        return state.amend(name, known=self.sheet, development=left, advanced=True)

    def tell(self, seats: Seats) -> Line:
        text = f"{self.sheet.name} spends a development point."
        return Line(text, facts=differences(self.was, self.sheet))


class HiddenWritten(Hiding, tag="hidden_written/1"):
    sheet: Sheet

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.sheet.name} waits in the wings.")


class Reassigned(Event[State], tag="reassigned/1"):
    audience = EVERYONE
    name: str
    seat: SeatId

    def apply(self, state: State) -> State:
        return state.amend(self.name, seat=self.seat, call=None)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name} now plays {self.name}.", tone="note")


class Retired(Event[State], tag="retired/1"):
    audience = EVERYONE
    name: str
    by: SeatId

    def apply(self, state: State) -> State:
        return replace(state, identities=without(state.identities, self.name))

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.by].name} retires {self.name}.")


def entrance(sheet: Sheet, seat: Seat) -> list[Event[Any]]:
    if seat.is_gm:
        return [Entered(sheet.name, seat.id, None), SheetKept(sheet)]
    return [Entered(sheet.name, seat.id, sheet)]


def _renamed(state: State, old: str, new: str) -> State:
    def now(name: str) -> str:
        return new if name == old else name

    identities = {
        now(name): replace(
            each,
            name=now(name),
            struck_by=now(each.struck_by),
            helpers=tuple(map(now, each.helpers)),
        )
        for name, each in state.identities.items()
    }
    if encounter := state.encounter:
        order, turn = tuple(map(now, encounter.order)), encounter.turn and now(encounter.turn)
        encounter = replace(encounter, order=order, turn=turn)
    return replace(state, identities=identities, encounter=encounter)
