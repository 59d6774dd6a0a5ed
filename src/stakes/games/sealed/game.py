"""Sealed bids, as the table sees it."""

from random import Random
from typing import Annotated, Any

from msgspec import Meta

from stakes.games.sealed import conflict
from stakes.games.sealed.conflict import AskedAgain, Bid, State, reveal
from stakes.games.sealed.lesson import LESSON
from stakes.games.sealed.playtest import SealedPlaytest
from stakes.rules import Board, Events, Game, Seat, SeatId, StandingAnswers, about
from stakes.rules.purses import PurseKit


class Answers(StandingAnswers[State]):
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
    players = "2 to 8"
    modules = (conflict,)
    kits = (PurseKit(),)
    standing = Answers
    playtest = SealedPlaytest
    lesson = LESSON
    start = State()

    def due(self, state: State) -> Events:
        if (now := state.conflict) is None:
            return ()
        if len(now.bids) < len(now.answered):
            return [AskedAgain(now.id, now.answered.difference(now.bids))]
        return () if state.awaited() else [reveal(state, now)]

    def waiting(self, state: State) -> list[SeatId]:
        return state.awaited()

    def in_conflict(self, state: State) -> bool:
        return state.conflict is not None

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
        return state.coins(show_held=False)
