"""The rules of sealed bids."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta

from stakes.rules import (
    EVERYONE,
    Audience,
    Data,
    Events,
    HouseRules,
    InConflict,
    Line,
    Move,
    Offered,
    Opens,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    Text,
    about,
    count,
    listed,
    only,
    replace,
    thread_of,
)
from stakes.rules.purses import Purses

Payout = Literal["losers", "table", "bank"]


class Rules(HouseRules):
    starting_points: Annotated[
        int, Meta(ge=0, le=100), about("Starting points", "What each seat starts with.")
    ] = 7
    payout: Annotated[
        Payout,
        about(
            "Payout",
            "Who shares the winning bid: those who bid and lost, all other seats, or nobody.",
        ),
    ] = "losers"


class Conflict(Data):
    id: int
    text: str
    answered: frozenset[SeatId] = frozenset()
    bids: dict[SeatId, int | None] = {}
    """The answers that are known here. None is a pass."""
    asked_again: frozenset[SeatId] = frozenset()
    """The seats that must answer again, and so are waited for even while they are away."""


class State(Purses):
    rules: Rules = Rules()
    purses: dict[SeatId, int] = {}
    conflict: Conflict | None = None
    last: "Revealed | None" = None

    def starting_points(self, seat: Seat) -> int:
        return self.rules.starting_points

    def held(self, seat: SeatId) -> int:
        # Nobody may know a sealed bid, so all of a purse is at stake once its seat has answered.
        return self.purses[seat] if self.conflict and seat in self.conflict.answered else 0

    def open_conflict(self, number: int | None) -> Conflict:
        if self.conflict is None or number not in (None, self.conflict.id):
            reason = "No conflict is open" if number is None else "That conflict is not open"
            raise Refusal("no_conflict", f"{reason}.")
        return self.conflict

    def awaited(self) -> list[SeatId]:
        if self.conflict is None:
            return []
        answered, again = self.conflict.answered, self.conflict.asked_again
        playing = (seat.id for seat in self.seats.values() if not seat.away or seat.id in again)
        return [seat for seat in playing if seat not in answered]


class ConflictOpened(Opens[State], tag="conflict_opened/1"):
    seat: SeatId
    text: str

    def open(self, state: State) -> State:
        return replace(state, conflict=Conflict(self.conflict, self.text))

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name} opens a conflict", self.text, "opening")


class Answered(InConflict[State], tag="answered/1"):
    audience = EVERYONE
    seat: SeatId

    def apply(self, state: State) -> State:
        conflict = state.open_conflict(self.conflict)
        return replace(state, conflict=replace(conflict, answered=conflict.answered | {self.seat}))

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name} has answered.", tone="note", interim=True)


class BidSealed(InConflict[State], tag="bid_sealed/1"):
    seat: SeatId
    amount: int | None

    @property
    def audience(self) -> Audience:
        return only(self.seat)

    def apply(self, state: State) -> State:
        conflict = state.open_conflict(self.conflict)
        bids = conflict.bids | {self.seat: self.amount}
        return replace(state, conflict=replace(conflict, bids=bids))

    def tell(self, seats: Seats) -> Line:
        text = "You pass." if self.amount is None else f"You bid {self.amount}."
        return Line(text, tone="note", interim=True)


class AskedAgain(InConflict[State], tag="asked_again/1"):
    """A request to answer again, since the table came from a file that lacks these seats' bids."""

    audience = EVERYONE
    survives_undo = True
    seats: frozenset[SeatId]

    def apply(self, state: State) -> State:
        if (now := state.conflict) is None or now.id != self.conflict:
            return state
        now = replace(now, answered=now.answered - self.seats, asked_again=self.seats)
        return replace(state, conflict=now)

    def tell(self, seats: Seats) -> Line:
        names = listed(seats[seat].name for seat in sorted(self.seats))
        text = f"{names} must answer again, since sealed answers were not in the file."
        return Line(text, tone="business")


_TIE = "goes to the smaller purse, and then to whoever joined first"


class Revealed(InConflict[State], tag="revealed/1"):
    audience = EVERYONE
    reopens_thread = True
    bids: dict[SeatId, int | None]
    winner: SeatId | None
    paid: int
    shares: dict[SeatId, int]

    def apply(self, state: State) -> State:
        purses = {seat: had + self.shares.get(seat, 0) for seat, had in state.purses.items()}
        if self.winner is not None:
            purses[self.winner] -= self.paid
        return replace(state, purses=purses, conflict=None, last=self)

    def tell(self, seats: Seats) -> Line:
        facts = tuple(
            (seats[seat].name, "passed" if bid is None else f"bid {bid}")
            for seat, bid in self.bids.items()
        )
        if self.winner is None:
            return Line("Everyone passed, so nobody wins.", tone="loss", facts=facts)
        shares = listed(
            f"{share} to {seats[seat].name}" for seat, share in self.shares.items() if share
        )
        pays = f"pay {self.paid}: {shares or 'the points leave the game'}"
        text = (
            f"{seats[self.winner].name} wins, and says what happens. "
            f"They {pays if self.paid else 'pay nothing'}."
        )
        losers = tuple(
            seat for seat, bid in self.bids.items() if bid is not None and seat != self.winner
        )
        bids = ", ".join(
            f"{seats[seat].name} {bid}" for seat, bid in self.bids.items() if bid is not None
        )
        is_tied = any(self.bids[loser] == self.bids[self.winner] for loser in losers)
        return Line(
            text,
            tone="win",
            facts=(*facts, ("A tie", _TIE)) if is_tied else facts,
            gist=f"Bids: {bids}. A tie {_TIE}. {text}" if is_tied else f"Bids: {bids}. {text}",
            sentence=f"{seats[self.winner].name} has the say.",
            good_for=(self.winner,),
            bad_for=losers,
        )


class Cancelled(InConflict[State], tag="cancelled/1"):
    audience = EVERYONE

    def apply(self, state: State) -> State:
        return replace(state, conflict=None)

    def tell(self, seats: Seats) -> Line:
        return Line("The GM cancels the conflict. Nobody pays.")


class OpenConflict(Offered[State], tag="conflict"):
    """Say what is in question."""

    text: Annotated[Text, about("What is in question?", otherwise=("What was just said aloud.",))]

    @classmethod
    def offer(cls, state: State, seat: Seat) -> Prompt:
        if state.conflict:
            raise Refusal("conflict_open", "One conflict is open already. Settle that one first.")
        return cls.ask("Open a conflict")

    def events(self, state: State, seat: Seat) -> Events:
        return [ConflictOpened(state.conflicts + 1, seat.id, self.text)]


class Answer(Move[State], kw_only=True):
    """A bid or a pass. It can be changed until the last answer is in."""

    conflict: int | None = None

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        state.open_conflict(None)

    @classmethod
    def prompt(cls, state: State, seat: Seat, **asked: Any) -> Prompt:
        raise NotImplementedError

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if seat.id in state.awaited():
            yield cls._question(state, seat, "What is it worth to you?")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if seat.id not in state.awaited():
            amount = state.open_conflict(None).bids.get(seat.id)
            so_far = "You are passing" if amount is None else f"You have bid {amount}"
            yield replace(
                cls._question(state, seat, f"{so_far}. You can still change it"), default=False
            )

    def seal(self, state: State, seat: Seat, amount: int | None) -> Events:
        conflict = state.open_conflict(self.conflict)
        bid = BidSealed(conflict.id, seat.id, amount)
        return [bid] if seat.id in conflict.answered else [Answered(conflict.id, seat.id), bid]

    @classmethod
    def _question(cls, state: State, seat: Seat, about: str) -> Prompt:
        now = state.open_conflict(None)
        prompt = cls.prompt(state, seat, about=about, quote=now.text, thread=thread_of(now.id))
        return prompt.giving(conflict=now.id)


class Bid(Answer, tag="bid"):
    """Bid in secret. It can be changed until the last answer is in."""

    amount: Annotated[int, Meta(ge=0), about("Your bid", kind="slider", most=0)]

    @classmethod
    def prompt(cls, state: State, seat: Seat, **asked: Any) -> Prompt:
        so_far = state.open_conflict(None).bids.get(seat.id) or 0
        amount = cls.field("amount", most=state.purses[seat.id], value=so_far)
        return cls.ask("Bid", "now", amount, note="Paid only if you win.", **asked)

    def events(self, state: State, seat: Seat) -> Events:
        events = self.seal(state, seat, self.amount)
        if self.amount > (purse := state.purses[seat.id]):
            detail = f"You have {count(purse, 'point')}, so you can bid at most {purse}."
            raise Refusal("too_high", detail)
        return events


class Pass(Answer, tag="pass"):
    @classmethod
    def prompt(cls, state: State, seat: Seat, **asked: Any) -> Prompt:
        note = "Nobody sees that you passed until all are shown."
        return cls.ask("Pass", "now", note=note, default=True, **asked)

    def events(self, state: State, seat: Seat) -> Events:
        return self.seal(state, seat, None)


class Cancel(Offered[State], tag="cancel"):
    """The GM cancels the conflict."""

    gm_only = while_paused = True
    conflict: int | None = None

    @classmethod
    def offer(cls, state: State, seat: Seat) -> Prompt:
        return cls.ask("Cancel", "thread", thread=thread_of(state.open_conflict(None).id))

    def events(self, state: State, seat: Seat) -> Events:
        return [Cancelled(state.open_conflict(self.conflict).id)]


def reveal(state: State, conflict: Conflict) -> Revealed:
    def poorest_first(seat: SeatId) -> tuple[int, SeatId]:
        return state.purses[seat], seat

    taking_part = (
        seat.id for seat in state.seats.values() if not seat.removed or seat.id in conflict.bids
    )
    shown = {seat: conflict.bids.get(seat) for seat in taking_part}
    bids = {seat: bid for seat, bid in shown.items() if bid is not None}
    winner = min(bids, key=lambda seat: (-bids[seat], poorest_first(seat)), default=None)
    if winner is None or len(bids) == 1:
        return Revealed(conflict.id, shown, winner, 0, {})
    table = [seat for seat in shown if seat in bids or not state.seats[seat].removed]
    payees = {"losers": list(bids), "table": table, "bank": []}[state.rules.payout]
    sharing = sorted((seat for seat in payees if seat != winner), key=poorest_first)
    share, over = divmod(bids[winner], len(sharing) or 1)
    shares = {seat: share + (place < over) for place, seat in enumerate(sharing)}
    return Revealed(conflict.id, shown, winner, bids[winner], shares)
