"""Say what you dive for, and take some dice. Every 4, 5 or 6 is a pearl, but any 1 and the sea
takes them all. Go deeper as often as you dare, or surface and keep them.
"""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from stakes import rules as r


class Rules(r.HouseRules):
    danger: Annotated[int, r.Meta(ge=1, le=3), r.about("Danger", "This face or lower is ruin.")] = 1


class Diver(r.Data):
    seat: int
    dice: int
    depth: int = 0
    haul: int = 0
    throwing: bool = True


class State(r.State):
    rules: Rules = Rules()
    diver: Diver | None = None
    pearls: dict[int, int] = {}


class Dived(r.Opens[State], tag="dived/1"):
    diver: Diver
    wish: str

    def open(self, state: State) -> State:
        return r.replace(state, diver=self.diver)

    def tell(self, seats: r.Seats) -> r.Line:
        return r.Line(f"{seats[self.diver.seat].name} dives", self.wish, "opening")


class Swam(r.InConflict[State], tag="swam/1"):
    audience = r.EVERYONE
    diver: Diver
    faces: tuple[int, ...] = ()

    def apply(self, state: State) -> State:
        return r.replace(state, diver=self.diver)

    def tell(self, seats: r.Seats) -> r.Line:
        name, haul = seats[self.diver.seat].name, r.count(self.diver.haul, "pearl")
        if not self.faces:
            return r.Line(f"{name} goes deeper.")
        return r.Line(f"{name} holds {haul}.", dice=(r.Dice(name, 6, self.faces),))


class Surfaced(r.InConflict[State], tag="surfaced/1"):
    audience = r.EVERYONE
    seat: int
    haul: int
    ruin: tuple[int, ...] = ()

    def apply(self, state: State) -> State:
        pearls = state.pearls | {self.seat: state.pearls.get(self.seat, 0) + self.haul}
        return r.replace(state, diver=None, pearls=pearls)

    def tell(self, seats: r.Seats) -> r.Line:
        name = seats[self.seat].name
        if self.ruin:
            return r.Line("The sea takes it all.", tone="loss", dice=(r.Dice(name, 6, self.ruin),))
        return r.Line(f"{name} surfaces with {r.count(self.haul, 'pearl')}.", tone="win")


class Dive(r.Offered[State], tag="dive"):
    wish: Annotated[r.Text, r.about("What do you dive for?")]
    dice: Annotated[int, r.Meta(ge=1, le=5), r.about("Dice", "More pearls, and more danger.")] = 2

    @classmethod
    def offer(cls, state: State, seat: r.Seat) -> r.Prompt | None:
        return None if state.diver else cls.ask("Dive")

    def events(self, state: State, seat: r.Seat) -> r.Events:
        return [Dived(state.conflicts + 1, Diver(seat.id, self.dice), self.wish)]


class Surface(r.Offered[State], tag="surface"):
    @classmethod
    def offer(cls, state: State, seat: r.Seat) -> r.Prompt | None:
        return deciding(state, seat, cls.ask("Surface", "now", note="Keep them.", default=True))

    def events(self, state: State, seat: r.Seat) -> r.Events:
        assert state.diver
        return [Surfaced(state.conflicts, seat.id, state.diver.haul)]


class Deeper(r.Offered[State], tag="deeper"):
    @classmethod
    def offer(cls, state: State, seat: r.Seat) -> r.Prompt | None:
        return deciding(state, seat, cls.ask("Go deeper", "now", note="Risk them all."))

    def events(self, state: State, seat: r.Seat) -> r.Events:
        assert state.diver
        return [Swam(state.conflicts, r.replace(state.diver, throwing=True))]


def deciding(state: State, seat: r.Seat, prompt: r.Prompt) -> r.Prompt | None:
    if not state.diver or state.diver.seat != seat.id or state.diver.throwing:
        return None
    about = f"You hold {r.count(state.diver.haul, 'pearl')}"
    return r.replace(prompt, about=about, thread=r.thread_of(state.conflicts))


def landed(state: State, diver: Diver, faces: tuple[int, ...]) -> r.Event[State]:
    if min(faces) <= state.rules.danger:
        return Surfaced(state.conflicts, diver.seat, 0, faces)
    haul = diver.haul + sum(face >= 4 for face in faces)
    return Swam(state.conflicts, Diver(diver.seat, diver.dice, diver.depth + 1, haul, False), faces)


class Pearls(r.Game[State]):
    name = "pearls"
    title = "Pearl Divers"
    blurb = "Dive for what your heart desires. The deeper you go, the more the sea can take."
    uses_dice = True
    start = State()

    def throws(self, state: State) -> Iterator[r.Throw[State]]:
        if (diver := state.diver) and diver.throwing:
            thread, lands = r.thread_of(state.conflicts), partial(landed, state, diver)
            yield r.Throw(
                f"{thread}/{diver.depth}", diver.seat, diver.dice, 6, "Dive", thread, lands
            )

    def board(self, state: State) -> r.Board:
        held = {seat: state.pearls.get(seat, 0) for seat in state.seats}
        return r.Board({s: (r.Gauge("coins", n, r.count(n, "pearl")),) for s, n in held.items()})
