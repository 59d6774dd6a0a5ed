"""What happens to an encounter, and how the story tells it."""

from stakes.core.data import replace
from stakes.core.display import Line
from stakes.core.game import Event
from stakes.core.seats import EVERYONE, SeatId, Seats
from stakes.games.personae.state import Encounter, Level, State


class Stepped(Event[State], tag="stepped/1"):
    audience = EVERYONE
    was: Level | None
    level: Level
    first: str | None = None
    """Whoever started or escalated it, and so acts first."""
    challenge: str = ""

    @property
    def thread(self) -> str:
        return self.challenge

    def apply(self, state: State) -> State:
        before = state.encounter or Encounter(self.level)
        violent = before.was_violent or self.level == "violent"
        now = replace(before, level=self.level, was_violent=violent, calm_asked_by=None)
        if self.first:
            others = (name for name in now.order if name != self.first)
            now = replace(now, order=(self.first, *others), turn=self.first, round=1)
        return replace(state, encounter=now, fought_in=state.scene if violent else state.fought_in)

    def tell(self, seats: Seats) -> Line:
        if self.was is None:
            return Line(f"A {self.level} encounter begins.", tone="note")
        violent = self.level == "violent"
        return Line(
            f"The encounter {'turns violent' if violent else 'is no longer violent'}.", tone="note"
        )


class EncounterEnded(Event[State], tag="encounter_ended/1"):
    audience = EVERYONE

    def apply(self, state: State) -> State:
        return replace(state, encounter=None)

    def tell(self, seats: Seats) -> Line:
        return Line("The encounter ends.", tone="note")


class InEncounter(Event[State]):
    audience = EVERYONE

    def apply(self, state: State) -> State:
        assert state.encounter
        return replace(state, encounter=self.change(state.encounter))

    def change(self, encounter: Encounter) -> Encounter:
        raise NotImplementedError


class Engaged(InEncounter, tag="engaged/1"):
    identities: tuple[str, ...]

    def change(self, encounter: Encounter) -> Encounter:
        order = (*encounter.order, *(n for n in self.identities if n not in encounter.order))
        return replace(encounter, order=order, turn=encounter.turn or order[0])


class Left(InEncounter, tag="left/1"):
    identity: str

    def change(self, encounter: Encounter) -> Encounter:
        place = encounter.order.index(self.identity)
        order = encounter.order[:place] + encounter.order[place + 1 :]
        if encounter.turn != self.identity:
            return replace(encounter, order=order)
        if not order:
            return replace(encounter, order=(), turn=None)
        laps, place = divmod(place, len(order))
        return replace(encounter, order=order, turn=order[place], round=encounter.round + laps)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.identity} leaves the encounter.", tone="note")


class Reordered(InEncounter, tag="reordered/1"):
    order: tuple[str, ...]

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, order=self.order, turn=encounter.turn or self.order[0])

    def tell(self, seats: Seats) -> Line:
        return Line(f"The order is now {', '.join(self.order)}.", tone="note")


class TurnPassed(InEncounter, tag="turn_passed/1"):
    turn: str
    round: int
    ended_by: str = ""
    """Who gave up their turn, if it did not pass by itself."""

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, turn=self.turn, round=self.round)

    def tell(self, seats: Seats) -> Line | None:
        text = f"{self.ended_by}’s turn ends. {self.turn} is next."
        return Line(text, tone="note") if self.ended_by else None


class CalmAsked(InEncounter, tag="calm_asked/1"):
    seat: SeatId

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, calm_asked_by=self.seat)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name} asks to end the encounter.", tone="note")


class CalmDeclined(InEncounter, tag="calm_declined/1"):
    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, calm_asked_by=None)

    def tell(self, seats: Seats) -> Line:
        return Line("The chorus keeps the encounter going.", tone="note")
