"""The state that every game's starts with, and the table's own part of it."""

from typing import Any, TypeVar

from stakes.core.data import Data, replace
from stakes.core.forms.house_rules import HouseRules
from stakes.core.seats import DiceSource, Seat, SeatId, Seats
from stakes.core.text.names import find


class Invitation(Data, rename={"version": "number"}):
    open: bool
    version: int = 0
    """Each opening has a new link, so closing is the way to be rid of one that leaked."""


class UndoRequest(Data):
    seat: SeatId
    words: str
    """The move, in words that show whose it was."""


class Admission(Data):
    """The GM has let a new device into an old seat."""

    seat: SeatId
    session: int
    was_removed: bool


class Prepared(Data):
    """A scene that the GM has ready."""

    title: str
    text: str = ""
    picture: str = ""
    cast: tuple[str, ...] = ()


class Arrangements(Data):
    """What a group has settled about its table, apart from any game."""

    players: Invitation = Invitation(open=True)
    watchers: Invitation = Invitation(open=False)
    spectators: dict[SeatId, Seat] = {}
    returning: dict[str, SeatId] = {}
    """By the code that each newcomer was shown: the seat that they say is theirs."""
    admissions: dict[int, Admission] = {}
    undo_requests: dict[int, UndoRequest] = {}
    """By the move's position in the story that everyone sees."""
    keep_out: tuple[str, ...] = ()
    deadline: int | None = None
    """The seconds that an answer may take."""
    clocks_held: bool = False
    """The deadline does not run after an import, until the GM restarts the clocks."""
    standing: dict[SeatId, dict[str, Any]] = {}
    cue: int | None = None
    """At a practice table, how far the lesson has got."""
    scene_title: str = ""
    invitation_shown: bool = False
    """The shared screen shows the players' invitation."""
    scene_picture: str = ""
    prepared: dict[str, Prepared] = {}
    """By title, in the order to be played. Only the GM knows of any."""
    first_session_titled: bool = False
    bot_styles: dict[SeatId, str] = {}


class State(Data, kw_only=True):
    """What every game's state starts with. It holds nothing settled, so it stays small."""

    rules: HouseRules = HouseRules()
    seats: dict[SeatId, Seat] = {}
    dice: DiceSource = "server"
    """What a newcomer's seat starts with."""
    session: int = 1
    scene: int = 1
    paused: bool = False
    conflicts: int = 0
    """How many have been opened, for a game that numbers them with `Opens`."""
    arrangements: Arrangements = Arrangements()
    """The table's own business, which a game can leave alone."""

    @property
    def gm(self) -> Seat:
        return next(seat for seat in self.seats.values() if seat.is_gm)

    @property
    def present(self) -> list[Seat]:
        """The seats that have not been removed."""
        return [seat for seat in self.seats.values() if not seat.removed]

    def bot_style(self, seat: Seat) -> str:
        """One of the game's `bot_styles`, or nothing for the usual bot."""
        return self.arrangements.bot_styles.get(seat.id, "")

    def seat_named(self, name: str, removed_too: bool = False) -> Seat:
        seats = {s.name: s for s in (self.seats.values() if removed_too else self.present)}
        return seats[find(name, seats, "a seat at this table")]


S = TypeVar("S", bound=State)


def everyone(state: State) -> Seats:
    """Games know nothing of spectators, so those are kept apart from the seats."""
    spectators = state.arrangements.spectators
    return state.seats | spectators if spectators else state.seats


def arranged(state: S, **changes: Any) -> S:
    return replace(state, arrangements=replace(state.arrangements, **changes))


def titled(state: State, title: str, picture: str = "") -> State:
    same = (title, picture) == (state.arrangements.scene_title, state.arrangements.scene_picture)
    return state if same else arranged(state, scene_title=title, scene_picture=picture)


def recast(state: S, old: str, new: str) -> S:
    """With a character's new name in the prepared scenes."""
    scenes = {
        title: replace(it, cast=tuple(new if name == old else name for name in it.cast))
        for title, it in state.arrangements.prepared.items()
        if old in it.cast
    }
    return arranged(state, prepared=state.arrangements.prepared | scenes) if scenes else state


def with_seat(state: State, seat: Seat) -> State:
    if seat.role == "spectator":
        return arranged(state, spectators=state.arrangements.spectators | {seat.id: seat})
    return replace(state, seats=state.seats | {seat.id: seat})
