"""Inviting newcomers, to play or to watch."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from stakes.core.data import MOST_SEATS, replace
from stakes.core.display import Line
from stakes.core.events import Events
from stakes.core.forms.prompts import Prompt
from stakes.core.moves import Move
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat, SeatId, Seats
from stakes.core.state import Invitation, State, arranged, everyone, with_seat
from stakes.core.table_events import Joined, TableBusiness
from stakes.core.text.names import match
from stakes.core.text.words import quoted
from stakes.table.context import MoveContext

Guests = Literal["players", "watchers"]


class Watching(TableBusiness, tag="watching/1"):
    seat: Seat

    def apply(self, state: State) -> State:
        return with_seat(state, self.seat)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.seat.name} joins the table, to watch.", tone="note")


def namesake(state: State, name: str) -> Seat | None:
    seats = {seat.name: seat for seat in everyone(state).values()}
    return seats.get(match(name, seats) or "")


def new_seat(state: State, name: str) -> Seat:
    if taken := namesake(state, name):
        detail = f"Someone at this table is already called {quoted(taken.name)}. Pick another name."
        raise Refusal("name_taken", detail)
    require_room(state)
    return Seat(max(everyone(state)) + 1, name, dice=state.dice)


def arrival(state: State, name: str, guests: Guests) -> Joined | Watching:
    if not getattr(state.arrangements, guests).open and not namesake(state, name):
        detail = "Invitations are closed. If you have a seat here, give its name."
        raise Forbidden(detail, "closed")
    seat = new_seat(state, name)
    return Joined(seat) if guests == "players" else Watching(replace(seat, role="spectator"))


def require_room(state: State) -> None:
    if sum(not seat.removed for seat in everyone(state).values()) >= MOST_SEATS:
        raise Refusal("table_full", f"A table has at most {MOST_SEATS} seats, and this is full.")


# Logs hold it under these names.
class InvitationSet(TableBusiness, tag="door_set/1", rename={"invitation": "door"}):
    guests: Guests
    invitation: Invitation
    by: SeatId

    def apply(self, state: State) -> State:
        shown = state.arrangements.invitation_shown and self.guests != "players"
        return arranged(state, invitation_shown=shown, **{self.guests: self.invitation})

    def tell(self, seats: Seats) -> Line:
        whom = "new players" if self.guests == "players" else "spectators"
        does = "opens" if self.invitation.open else "closes"
        return Line(f"{seats[self.by].name} {does} the table to {whom}.", tone="note")


class Inviting(Move[MoveContext]):
    gm_only = while_paused = True
    guests: ClassVar[Guests]
    labels: ClassVar[tuple[str, str]]
    """The labels for opening and for closing."""
    open: bool

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        is_open: bool = getattr(table.state.arrangements, cls.guests).open
        note = "" if is_open else "Their link will be under Invite."
        yield cls.ask(cls.labels[is_open], "menu", section="table", note=note).giving(
            open=not is_open
        )

    def events(self, table: MoveContext, seat: Seat) -> Events:
        was: Invitation = getattr(table.state.arrangements, self.guests)
        now = Invitation(self.open, was.version + self.open)
        return [InvitationSet(self.guests, now, seat.id)] if was.open != self.open else []


class Invitations(Inviting, tag="invitations"):
    """The GM closes the table to new players, or opens it with a new link."""

    guests, labels = "players", ("Open invitations", "Close invitations")


class Spectators(Inviting, tag="spectators"):
    """The GM closes the table to new spectators, or opens it with a new link of their own."""

    guests, labels = "watchers", ("Admit spectators, or a TV", "Admit no more spectators")


class InvitationShown(TableBusiness, tag="invitation_shown/1"):
    shown: bool

    def apply(self, state: State) -> State:
        return arranged(state, invitation_shown=self.shown)

    def tell(self, seats: Seats) -> Line:
        where = "on" if self.shown else "off"
        return Line(f"The invitation is {where} the shared screen.", tone="note")


class ShowInvitation(Move[MoveContext], tag="show_invitation"):
    """The GM puts the players' invitation on the shared screen, or takes it off."""

    gm_only = while_paused = True
    shown: bool = True

    @classmethod
    def require(cls, table: MoveContext, seat: Seat) -> None:
        if not table.state.arrangements.players.open:
            raise Refusal("closed", "Invitations are closed. Open them first.")

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if table.state.arrangements.invitation_shown:
            yield cls.ask("Take the invitation off the TV", "menu", section="table").giving(
                shown=False
            )
        elif table.state.arrangements.watchers.open or table.state.arrangements.spectators:
            note = "Any spectator could then take a seat."
            yield cls.ask("Show the invitation on the TV", "menu", section="table", note=note)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        changes = self.shown != table.state.arrangements.invitation_shown
        return [InvitationShown(self.shown)] if changes else []
