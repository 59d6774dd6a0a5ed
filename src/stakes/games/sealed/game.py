"""Sealed bids, as the table sees it."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from stakes.core import prompts, purses
from stakes.core.conflicts import thread_of
from stakes.core.data import replace
from stakes.core.display import Board
from stakes.core.game import Event, Events, Game, Standing
from stakes.core.happenings import Joined
from stakes.core.house_rules import about
from stakes.core.prompts import Prompt
from stakes.core.purses import PurseOpened
from stakes.core.seats import Seat, SeatId
from stakes.games.sealed import conflict
from stakes.games.sealed.conflict import AskedAgain, Bid, Conflict, State, reveal
from stakes.games.sealed.playtest import Auctions


class Answers(Standing[State]):
    bid: (
        Annotated[int, Meta(ge=0, le=100), about("Always bid", "Or all you have, if that is less.")]
        | None
    ) = None

    def answer(self, state: State, seat: Seat) -> Bid | None:
        if self.bid is None or seat.id not in state.awaited():
            return None
        return Bid(min(self.bid, state.purses[seat.id]))


class Sealed(Game[State]):
    name = "sealed"
    title = "Sealed bids"
    blurb = (
        "When the table disagrees about what happens next, everyone bids in secret. "
        "The highest bid decides, and is shared among those who lost."
    )
    modules = (conflict, purses)
    standing = Answers
    playtest = Auctions
    start = State()

    def react(self, state: State, event: Event[Any]) -> Events:
        if isinstance(event, Joined):
            return [PurseOpened(event.seat.id, state.rules.starting_points)]
        return ()

    def due(self, state: State) -> Events:
        if (now := state.conflict) is None:
            return ()
        if len(now.bids) < len(now.answered):
            return [AskedAgain(now.id, tuple(sorted(now.answered.difference(now.bids))))]
        return () if state.awaited() else [reveal(state, now)]

    def waiting(self, state: State) -> list[SeatId]:
        return state.awaited()

    def in_conflict(self, state: State) -> bool:
        return state.conflict is not None

    def answers(self, state: State, seat: Seat) -> list[Prompt]:
        if state.conflict and seat.id in state.awaited():
            return _bidding(state, state.conflict, seat, "What is it worth to you?")
        return []

    def prompts(self, state: State, seat: Seat) -> Iterator[Prompt]:
        if seat.is_gm:
            yield purses.correction(state)
        yield from super().prompts(state, seat)
        if state.conflict and seat.id not in state.awaited():
            amount = state.conflict.bids.get(seat.id)
            so_far = "You are passing" if amount is None else f"You have bid {amount}"
            again = _bidding(state, state.conflict, seat, f"{so_far}. You can still change it")
            yield from (replace(prompt, default=False) for prompt in again)

    def bot(self, state: State, seat: Seat, random: Random) -> Bid | None:
        waited_for = seat.id in state.awaited()
        return Bid(min(random.randint(1, 5), state.purses[seat.id])) if waited_for else None

    def view(self, state: State) -> dict[str, Any]:
        names = {seat.id: seat.name for seat in state.seats.values()}
        now, last = state.conflict, state.last
        return {
            "points": state.points(),
            "conflict": now
            and {
                "id": now.id,
                "text": now.text,
                "answered": [name for seat, name in names.items() if seat in now.answered],
                "bids": {names[seat]: bid for seat, bid in now.bids.items()},
            },
            "last": last
            and {
                "winner": last.winner and names[last.winner],
                "paid": last.paid,
                "bids": {names[seat]: bid for seat, bid in last.bids.items()},
            },
        }

    def board(self, state: State) -> Board:
        return Board({seat: (purses.coins(points),) for seat, points in state.purses.items()})


def _bidding(state: State, conflict: Conflict, seat: Seat, about: str) -> list[Prompt]:
    amount = prompts.slider(
        "amount", "Your bid", 0, state.purses[seat.id], conflict.bids.get(seat.id) or 0
    )
    bid = Prompt(
        "bid",
        "Bid",
        "now",
        (amount,),
        {"conflict": conflict.id},
        about,
        conflict.text,
        note="Paid only if you win.",
        thread=thread_of(conflict.id),
    )
    note = "Nobody sees that you passed until all are shown."
    return [bid, replace(bid, move="pass", label="Pass", fields=(), note=note, default=True)]
