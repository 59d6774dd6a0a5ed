"""The state that every game's starts with, and the table's own part of it."""

from typing import Any, TypeVar

from stakes.core.data import Data, replace
from stakes.core.forms.house_rules import HouseRules
from stakes.core.seats import DiceSource, Seat, SeatId, Seats
from stakes.core.text.names import find


class Invitation(Data, rename={"version": "number"}):  # logs hold it under that name
    open: bool
    version: int = 0
    """The link's number. Each opening has a new link, so closing voids one that leaked."""


class UndoRequest(Data):
    seat: SeatId
    words: str
    """The move, in words that show whose it was."""


class Admission(Data):
    """A new device that the GM has let into an old seat."""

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
    """The invitations for players and for spectators, under the names that logs give them."""
    spectators: dict[SeatId, Seat] = {}
    returning: dict[str, SeatId] = {}
    """The seat that each newcomer says is theirs, by the code that they were shown."""
    admissions: dict[int, Admission] = {}
    undo_requests: dict[int, UndoRequest] = {}
    """The open requests, by the move's position in the story that everyone sees."""
    keep_out: tuple[str, ...] = ()
    deadline: int | None = None
    """The seconds that an answer may take."""
    clocks_held: bool = False
    """Whether the deadline is stopped, as after an import until the GM restarts the clocks."""
    standing: dict[SeatId, dict[str, Any]] = {}
    cue: int | None = None
    """How far the lesson has got, at a practice table."""
    scene_title: str = ""
    invitation_shown: bool = False
    """Whether the shared screen shows the players' invitation."""
    scene_picture: str = ""
    prepared: dict[str, Prepared] = {}
    """The prepared scenes by title, in the order to be played. Only the GM knows of any."""
    first_session_titled: bool = False
    bot_styles: dict[SeatId, str] = {}
    is_finished: bool = False
    epilogues: tuple[SeatId, ...] = ()
    """The seats that have told theirs since the story last ended."""
    feedback_on: int = 0
    """The game session that the players were last asked about."""
    table_name: str = ""
    """If it has been renamed since it was opened."""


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

    @property
    def is_under_way(self) -> bool:
        """Whether a scene has been set, or a conflict opened."""
        return bool(self.scene > 1 or self.conflicts or self.arrangements.scene_title)

    def bot_style(self, seat: Seat) -> str:
        """One of the game's `bot_styles`, or nothing for the usual bot."""
        return self.arrangements.bot_styles.get(seat.id, "")

    def seat_named(self, name: str, removed_too: bool = False) -> Seat:
        seats = {seat.name: seat for seat in (self.seats.values() if removed_too else self.present)}
        return seats[find(name, seats, "a seat at this table")]


S = TypeVar("S", bound=State)


def everyone(state: State) -> Seats:
    """Return the seats and the spectators, who are stored apart since games ignore them."""
    spectators = state.arrangements.spectators
    return state.seats | spectators if spectators else state.seats


def arranged(state: S, **changes: Any) -> S:
    return replace(state, arrangements=replace(state.arrangements, **changes))


def titled(state: State, title: str, picture: str = "") -> State:
    if title == state.arrangements.scene_title and picture == state.arrangements.scene_picture:
        return state
    return arranged(state, scene_title=title, scene_picture=picture)


def recast(state: S, old: str, new: str) -> S:
    """Return the state with a character's new name in the prepared scenes."""
    scenes = {
        title: replace(scene, cast=tuple(new if name == old else name for name in scene.cast))
        for title, scene in state.arrangements.prepared.items()
        if old in scene.cast
    }
    return arranged(state, prepared=state.arrangements.prepared | scenes) if scenes else state


def with_seat(state: State, seat: Seat) -> State:
    if seat.role == "spectator":
        return arranged(state, spectators=state.arrangements.spectators | {seat.id: seat})
    return replace(state, seats=state.seats | {seat.id: seat})
