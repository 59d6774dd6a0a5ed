"""Seats, and the audiences that events name."""

from collections.abc import Mapping
from typing import Literal

from stakes.core.data import Data

SeatId = int
DiceSource = Literal["server", "typed"]


class Seat(Data):
    id: SeatId
    """The seat's number, which counts from 1 in joining order and never changes."""
    name: str
    role: Literal["gm", "player", "spectator"] = "player"
    dice: DiceSource = "server"
    away: bool = False
    bot: bool = False
    removed: bool = False
    """Whether it was removed. It stays in the state, away, so that no game has to forget it."""

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"


Seats = Mapping[SeatId, Seat]

Audience = tuple[SeatId | Literal["gm"], ...] | None
EVERYONE: Audience = None
THE_GM: Audience = ("gm",)


def only(*seats: SeatId) -> Audience:
    return seats


def hears(seat: Seat, audience: Audience) -> bool:
    return audience is None or seat.id in audience or (seat.is_gm and "gm" in audience)
