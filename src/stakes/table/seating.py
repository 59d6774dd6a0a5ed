"""Who may sit down, and the GM's moves about seats."""

from collections.abc import Iterator
from random import Random
from typing import ClassVar

from stakes.core import prompts
from stakes.core.arrangements import Door
from stakes.core.data import MOST_SEATS, Name, replace
from stakes.core.game import Events, Game, State
from stakes.core.happenings import HandedOver, Joined
from stakes.core.names import find, match
from stakes.core.prompts import Prompt
from stakes.core.refusal import Busy, Forbidden, Refusal
from stakes.core.seats import Seat
from stakes.core.words import quoted
from stakes.table.moves import Sitting, TableMove
from stakes.table.seat_events import (
    DoorSet,
    Guests,
    Removed,
    ReturnAnswered,
    ReturnAsked,
    Returned,
    Watching,
    everyone,
)


def namesake(state: State, name: str) -> Seat | None:
    seats = {seat.name: seat for seat in everyone(state).values()}
    return seats.get(match(name, seats) or "")


def new_seat(state: State, name: str) -> Seat:
    if taken := namesake(state, name):
        detail = f"Someone at this table is already called {quoted(taken.name)}. Pick another name."
        raise Refusal("name_taken", detail)
    _require_room(state)
    return Seat(max(everyone(state)) + 1, name, dice=state.dice)


def arrival(state: State, name: str, guests: Guests) -> Joined | Watching:
    if not getattr(state.arrangements, guests).open and not namesake(state, name):
        detail = "Invitations are closed. If you have a seat here, give its name."
        raise Forbidden(detail, "closed")
    seat = new_seat(state, name)
    return Joined(seat) if guests == "players" else Watching(replace(seat, role="spectator"))


def return_asked(truth: State, name: str, random: Random) -> ReturnAsked:
    seat, waiting = namesake(truth, name), truth.arrangements.returning
    if seat is None:
        raise Refusal("unknown_name", f"Nobody at this table is called {quoted(name)}.")
    if len(waiting) >= MOST_SEATS:
        raise Busy("Too many are waiting to be let back in. Ask the GM to answer them first.")
    codes = map(str, random.sample(range(1000, 10_000), MOST_SEATS))
    return ReturnAsked(seat.id, next(code for code in codes if code not in waiting))


def _require_room(state: State) -> None:
    if sum(not seat.removed for seat in everyone(state).values()) >= MOST_SEATS:
        raise Refusal("table_full", f"A table has at most {MOST_SEATS} seats, and this is full.")


class LetIn(TableMove, tag="let_in"):
    """The GM answers someone who has asked for their seat back."""

    gm_only = while_paused = True
    code: Name
    allowed: bool = True

    def decide(self, state: State, seat: Seat) -> Events:
        if (wanted := state.arrangements.returning.get(self.code)) is None:
            raise Refusal("nothing_asked", "Nobody is waiting with that code.")
        if self.allowed and everyone(state)[wanted].removed:
            _require_room(state)
        answered = ReturnAnswered(self.code, self.allowed)
        return [answered, Returned(wanted, seat.id)] if self.allowed else [answered]


class Remove(TableMove, tag="remove"):
    """The GM shuts a seat out. Its characters stay, for the GM to hand over or retire."""

    gm_only = while_paused = True
    seat: Name

    def decide(self, state: State, seat: Seat) -> Events:
        seats = {each.name: each for each in everyone(state).values() if not each.removed}
        removed = seats[find(self.seat, seats, "a seat at this table")]
        if removed.is_gm:
            raise Refusal("gm_seat", "Hand the table to someone else before you leave it.")
        return [Removed(removed.id, seat.id)]


class HandOver(TableMove, tag="hand_over"):
    """The GM gives the role, and its secrets, to another seat. Undo cannot reach past this."""

    gm_only = True
    seat: Name

    def decide_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        heir = state.seat_named(self.seat)
        if heir.is_gm or heir.bot:
            raise Refusal("gm_seat", "Pick another person’s seat to hand the table to.")
        if table.game.in_conflict(state):
            raise Refusal("conflict_open", "Settle or cancel what is open first.")
        return [HandedOver(seat.id, heir.id)]


class SetDoor(TableMove):
    gm_only = while_paused = True
    guests: ClassVar[Guests]
    open: bool

    def decide(self, state: State, seat: Seat) -> Events:
        was: Door = getattr(state.arrangements, self.guests)
        door = Door(self.open, was.number + self.open)
        return [DoorSet(self.guests, door, seat.id)] if was.open != self.open else []


class Invitations(SetDoor, tag="invitations"):
    """The GM closes the table to new players, or opens it with a new link."""

    guests = "players"


class Spectators(SetDoor, tag="spectators"):
    """The same for spectators, who have a link of their own."""

    guests = "watchers"


def gm_prompts(game: Game[State], state: State) -> Iterator[Prompt]:
    arranged, about = state.arrangements, "Seats"
    for code, wanted in arranged.returning.items():
        name = everyone(state)[wanted].name
        asks = f"Code {code} asks for {name}’s seat"
        proof = (
            f"If in doubt, ask {name} what their screen shows: this one would see their secrets."
        )
        if (rivals := [*arranged.returning.values()].count(wanted)) > 1:
            proof = f"{rivals} browsers are asking for it. Ask {name} which code is theirs."
        let_in = Prompt("let_in", f"It is {name}", "now", (), {"code": code}, asks, proof)
        yield replace(let_in, note=f"Code {code}")
        yield replace(let_in, label="Turn away", given={"code": code, "allowed": False})
    for move, door, labels in (
        ("invitations", arranged.players, ("Open invitations", "Close invitations")),
        ("spectators", arranged.watchers, ("Admit spectators", "Admit no more spectators")),
    ):
        note = "" if door.open else "Their link will be under Invite."
        given = {"open": not door.open}
        yield Prompt(move, labels[door.open], "menu", given=given, about=about, note=note)
    others = [seat for seat in everyone(state).values() if not (seat.is_gm or seat.removed)]
    if others:
        who = prompts.choice("seat", "Whose?", prompts.options(seat.name for seat in others))
        note = "They can ask to come back."
        yield Prompt("remove", "Remove a seat", "menu", (who,), about=about, note=note)
    if heirs := [seat.name for seat in others if seat.role == "player" and not seat.bot]:
        yield Prompt(
            "hand_over",
            f"Make someone else {game.gm_title}",
            "menu",
            (prompts.choice("seat", "Who?", prompts.options(heirs)),),
            about=about,
            caution="They will see all that you have hidden. This cannot be undone.",
            blocked="Settle or cancel what is open first." if game.in_conflict(state) else "",
        )
