"""Say what you dive for, and take some dice. High faces are pearls, but any 1 and the sea takes
all that you cannot grip. Go deeper as often as you dare, or surface and keep them.
"""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from stakes import rules as r
from stakes.rules import cast


class Rules(r.HouseRules):
    danger: Annotated[int, r.Meta(ge=1, le=3), r.about("Danger", "This face or lower is ruin.")] = 1


class Sheet(cast.Sheet):
    eyes: Annotated[int, r.Meta(ge=1, le=3), r.about("Eyes", "So many faces are pearls.")] = 3
    grip: Annotated[int, r.Meta(ge=0, le=3), r.about("Grip", "Pearls that ruin leaves you.")] = 1


class Diver(r.Data):
    seat: int
    sheet: Sheet
    dice: int
    depth: int = 0
    haul: int = 0
    throwing: bool = True


class State(cast.CastState[Sheet, cast.Character[Sheet]]):
    rules: Rules = Rules()
    diver: Diver | None = None
    pearls: dict[int, int] = {}


class Divers(cast.Cast[State, Sheet]):
    sheet = Sheet
    ready_made = (Sheet("Isa", 3, 1), Sheet("Teo", 2, 2), Sheet("Marit", 1, 3))
    npcs = (Sheet("Old Heron", 3, 3),)
    opening = ("The last boat", "A storm is a day away, and the beds have never been richer.")

    def problems(self, sheet: Sheet, rules: Rules, player: bool) -> Iterator[str]:
        if player and sheet.eyes + sheet.grip != 4:
            yield f"{sheet.name}’s Eyes and Grip must total 4."


class Dived(r.Opens[State], tag="dived/1"):
    diver: Diver
    wish: str

    def open(self, state: State) -> State:
        return r.replace(state, diver=self.diver)

    def tell(self, seats: r.Seats) -> r.Line:
        return r.Line(f"{self.diver.sheet.name} dives", self.wish, "opening")


class Swam(r.InConflict[State], tag="swam/1"):
    audience = r.EVERYONE
    diver: Diver
    faces: tuple[int, ...] = ()

    def apply(self, state: State) -> State:
        return r.replace(state, diver=self.diver)

    def tell(self, seats: r.Seats) -> r.Line:
        name, haul = self.diver.sheet.name, r.count(self.diver.haul, "pearl")
        if not self.faces:
            return r.Line(f"{name} goes deeper.")
        return r.Line(f"{name} holds {haul}.", dice=(r.Dice(name, 6, self.faces),))


class Surfaced(r.InConflict[State], tag="surfaced/1"):
    audience = r.EVERYONE
    diver: Diver
    haul: int
    ruin: tuple[int, ...] = ()

    def apply(self, state: State) -> State:
        seat = self.diver.seat
        pearls = state.pearls | {seat: state.pearls.get(seat, 0) + self.haul}
        return r.replace(state, diver=None, pearls=pearls)

    def tell(self, seats: r.Seats) -> r.Line:
        name, haul = self.diver.sheet.name, r.count(self.haul, "pearl")
        if self.ruin:
            dice = (r.Dice(name, 6, self.ruin),)
            return r.Line(f"The sea leaves {name} with {haul}.", tone="loss", dice=dice)
        return r.Line(f"{name} surfaces with {haul}.", tone="win")


class Dive(r.Offered[State], tag="dive"):
    who: r.Name
    wish: Annotated[r.Text, r.about("What do you dive for?")] = ""
    dice: Annotated[int, r.Meta(ge=1, le=5), r.about("Dice", "More pearls, and more danger.")] = 2

    @classmethod
    def offer(cls, state: State, seat: r.Seat) -> r.Prompt | None:
        if state.diver or not (own := cast.OWN.all(state, seat)):
            return None
        who = cast.character_field("who", "Who dives?", own)
        return cls.ask("Dive", "play", who, "wish", "dice", previewed=True)

    def preview(self, state: State, seat: r.Seat) -> r.Preview:
        safe, eyes = 6 - state.rules.danger, cast.OWN.named(state, seat, self.who).sheet.eyes
        chance, pearls = (safe / 6) ** self.dice, self.dice * eyes / safe
        return r.Preview((f"{chance:.0%} to come through, with {pearls:.1f} pearls on average.",))

    def events(self, state: State, seat: r.Seat) -> r.Events:
        who = cast.OWN.named(state, seat, self.who)
        diver = Diver(seat.id, who.sheet, self.dice)
        return [*cast.entrances(state, who), Dived(state.conflicts + 1, diver, self.wish)]


class Surface(r.Offered[State], tag="surface"):
    @classmethod
    def offer(cls, state: State, seat: r.Seat) -> r.Prompt | None:
        return deciding(state, seat, cls.ask("Surface", "now", note="Keep them.", default=True))

    def events(self, state: State, seat: r.Seat) -> r.Events:
        assert state.diver
        return [Surfaced(state.conflicts, state.diver, state.diver.haul)]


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
        return Surfaced(state.conflicts, diver, min(diver.haul, diver.sheet.grip), faces)
    haul = diver.haul + sum(face > 6 - diver.sheet.eyes for face in faces)
    deeper = r.replace(diver, depth=diver.depth + 1, haul=haul, throwing=False)
    return Swam(state.conflicts, deeper, faces)


class Pearls(r.Game[State]):
    name = "pearls"
    title = "Pearl Divers"
    blurb = "Dive for what your heart desires. The deeper you go, the more the sea can take."
    uses_dice = True
    kits = (Divers(),)
    start = State()

    def throws(self, state: State) -> Iterator[r.Throw[State]]:
        if (diver := state.diver) and diver.throwing:
            thread, lands = r.thread_of(state.conflicts), partial(landed, state, diver)
            yield r.Throw(
                f"{thread}/{diver.depth}", diver.seat, diver.dice, 6, "Dive", thread, lands
            )

    def board(self, state: State) -> r.Board:
        gauges: dict[int, tuple[r.Gauge, ...]] = {}
        for seat in state.seats:
            pearls = state.pearls.get(seat, 0)
            gauges[seat] = (r.Gauge("coins", pearls, r.count(pearls, "pearl")),)
        return r.Board(gauges)
