"""What a challenge does to the encounter: it starts or escalates it, and draws its parties in."""

from collections.abc import Iterable

from stakes.games.personae.events import InEncounter
from stakes.games.personae.state import Challenge, Encounter, Level, State
from stakes.rules import EVERYONE, Event, Events, Line, SeatId, Seats, replace


class Stepped(Event[State], tag="stepped/1"):
    audience = EVERYONE
    was: Level | None
    level: Level
    first: str | None = None
    """The identity that started or escalated the encounter, and so acts first."""
    challenge: str = ""
    by: SeatId | None = None
    """The seat that stepped the encounter down."""

    @property
    def thread(self) -> str:
        return self.challenge

    def apply(self, state: State) -> State:
        if not state.encounter:
            state = state.refreshed("encounter")
        before = state.encounter or Encounter(self.level)
        violent = before.was_violent or self.level == "violent"
        now = replace(before, level=self.level, was_violent=violent, calm_asked_by=None)
        if self.first:
            others = (name for name in now.order if name != self.first)
            now = replace(now, order=(self.first, *others), turn=self.first, round=1, actions=None)
        return replace(state, encounter=now, fought_in=state.scene if violent else state.fought_in)

    def tell(self, seats: Seats) -> Line:
        if self.was is None:
            return Line(f"A {self.level} encounter begins.", tone="note")
        if self.level == "violent":
            return Line("The encounter turns violent.", tone="note")
        who = f"{seats[self.by].name} de-escalates. " if self.by else ""
        return Line(f"{who}The encounter is no longer violent.", tone="note")


class Engaged(InEncounter, tag="engaged/1"):
    # Whether one is an obstacle may be on a sheet that the actor cannot see.
    triggers_reactions = True
    identities: tuple[str, ...]

    def aftermath(self, state: State) -> Events:
        return remove_obstacles(state, self.identities)

    def change(self, encounter: Encounter) -> Encounter:
        order = (
            *encounter.order,
            *(name for name in self.identities if name not in encounter.order),
        )
        return replace(encounter, order=order, turn=encounter.turn or order[0])


def encounter_events(state: State, challenge: Challenge) -> Events:
    """Return the events by which this challenge starts, escalates or joins the encounter."""
    if not challenge.in_encounter:
        return []
    was = state.encounter.level if state.encounter else None
    level: Level = "violent" if challenge.kind == "attack" else was or "nonviolent"
    steps = [Stepped(was, level, challenge.actor, challenge.id)] if level != was else []
    return [*steps, Engaged(tuple(challenge.parties))]


class Left(InEncounter, tag="left/1", omit_defaults=True):
    is_incidental = True
    identity: str
    obstacle: bool = False
    """Whether it is an obstacle, which is still there but has no turn."""

    def change(self, encounter: Encounter) -> Encounter:
        place = encounter.order.index(self.identity)
        order = encounter.order[:place] + encounter.order[place + 1 :]
        if encounter.turn != self.identity:
            return replace(encounter, order=order)
        if not order:
            return replace(encounter, order=(), turn=None)
        laps, place = divmod(place, len(order))
        return replace(encounter, order=order, turn=order[place], round=encounter.round + laps)

    def tell(self, seats: Seats) -> Line | None:
        return (
            None if self.obstacle else Line(f"{self.identity} leaves the encounter.", tone="note")
        )


def remove_obstacles(state: State, names: Iterable[str]) -> list[Left]:
    """Return the events that take any obstacles among these out of the order of turns."""
    order = state.encounter.order if state.encounter else ()
    known = (state.identities[name] for name in names if name in order)
    return [
        Left(identity.name, obstacle=True)
        for identity in known
        if identity.known and identity.known.obstacle
    ]
