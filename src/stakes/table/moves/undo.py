"""Taking a move back, and asking the GM to.

A request names its move, and waits until the GM answers it, whatever is played meanwhile.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from msgspec import Meta

from stakes.core.data import replace, without
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.prompts import Option, Preview, Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import Audience, Seat, SeatId, Seats, hears
from stakes.core.state import State, UndoRequest, arranged
from stakes.core.table_events import HandedOver, SceneEnded, TableBusiness
from stakes.core.text.words import count, quoted
from stakes.table.context import MoveContext
from stakes.table.entry import Entry, Link
from stakes.table.log import ANYONE, Log
from stakes.table.moves.seating.seats import Removed
from stakes.table.replay import entries_undone_with

Position = Annotated[int, Meta(ge=1)]
_REACH = 10
"""How many moves back a player can ask to go."""
_TOLD: WeakKeyDictionary[Log[Any], tuple[Seats, dict[int, str]]] = WeakKeyDictionary()
"""For each log, its latest moves in words, and the seats whose names those use."""
_MOST_LISTED = 12


class UndoAsked(TableBusiness, tag="undo_asked/1"):
    seat: SeatId
    move: int = 0
    """The move's position in the story that everyone sees."""
    words: str = ""

    def apply(self, state: State) -> State:
        asked = {self.move: UndoRequest(self.seat, self.words)} if self.move else {}
        return arranged(state, undo_requests=asked | state.arrangements.undo_requests)

    def tell(self, seats: Seats) -> Line:
        return _undo_line(seats[self.seat], "asks to take back", self.words or "the latest move.")


class RequestClosed(TableBusiness):
    seat: SeatId
    move: int = 0
    words: str = ""

    def apply(self, state: State) -> State:
        return arranged(state, undo_requests=without(state.arrangements.undo_requests, self.move))


class UndoGranted(RequestClosed, tag="undo_granted/1"):
    pass


class UndoDeclined(RequestClosed, tag="undo_declined/1"):
    def tell(self, seats: Seats) -> Line:
        does = "will not take back" if self.words else "lets the move"
        return _undo_line(seats[self.seat], does, self.words or "stand.")


class UndoLapsed(RequestClosed, tag="undo_lapsed/1"):
    def tell(self, seats: Seats) -> Line:
        asker = seats[self.seat].name
        return Line(f"{asker}’s request lapses unanswered. It was for {self.words}", tone="note")


class Undone(Event[State], tag="undone/1"):
    """An undo, whose entry names those that it takes back.

    Only those who saw the move hear of it.
    """

    survives_undo = True
    seat: SeatId
    seen_by: Audience
    words: str = ""

    @property
    def audience(self) -> Audience:
        return self.seen_by

    def tell(self, seats: Seats) -> Line:
        return _undo_line(seats[self.seat], "takes back", self.words or "a move.")


class AlsoUndone(Event[State], tag="also_undone/1"):
    """A later move that is taken back too, named to just those who saw it."""

    survives_undo = True
    seen_by: Audience
    words: str
    whose: SeatId | None

    @property
    def audience(self) -> Audience:
        return self.seen_by

    def tell(self, seats: Seats) -> Line:
        return Line(f"Taken back with it: {self.words}", tone="business")


class Undo(Move[MoveContext], tag="undo"):
    """Take back a move, with what rests on it. A player's is a request to the GM."""

    while_paused = reads_log = slow = True
    position: Position | None = None
    """The latest move as the sender knows it, so that a later one is never taken back unseen."""
    back_to: Position | None = None
    """An earlier move to take back instead."""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        """Yield the GM's way to grant each request."""
        for move, request in _requested(table.log, table.state).items() if seat.is_gm else ():
            latest = next(_within_reach(table.log, seat))
            undo = cls._undo_prompt(table.log, seat, "Undo", move, latest)
            yield replace(
                undo, note="", previewed=True, **_request_prompt_fields(table.state, request)
            )

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        log, requests = table.log, _requested(table.log, table.state)
        if not (moves := [*_within_reach(log, seat)]):
            return
        latest, *earlier = moves
        if not seat.is_gm:
            own = next((move for move in moves if log.entries[move].seat == seat.id), latest)
            for move, label in ({own: "Ask to undo my move"} | {latest: "Ask to undo"}).items():
                blocked = f"It is with the GM: {requests[move].words}" if move in requests else ""
                yield replace(cls._undo_prompt(log, seat, label, move, latest), blocked=blocked)
            return
        if latest not in requests:
            yield cls._undo_prompt(log, seat, "Undo", latest, latest)
        if not requests:
            options = (
                Option(log.position(seat, move) or 0, _in_words(log, move)) for move in earlier
            )
            move_field = choice("back_to", "Which move?", options)
            yield cls.ask(
                "Undo an earlier move", "menu", move_field, section="corrections", previewed=True
            )

    @classmethod
    def _undo_prompt(cls, log: Log[Any], seat: Seat, label: str, move: int, latest: int) -> Prompt:
        positions = {"position": log.position(seat, latest)}
        positions |= {"back_to": log.position(seat, move)} if move != latest else {}
        return cls.ask(
            label, "menu", given=positions, section="corrections", note=_in_words(log, move)
        )

    def preview(self, table: MoveContext, seat: Seat) -> Preview:
        move = self._chosen_move(table.log, table.state, seat)
        spares = seat.is_gm and any(table.log.standing_moves(seat, after=move))
        undone = entries_undone_with(table, move) if spares else ()
        alone = spares and not caution_of([*_also_undone(table.log, undone, move)], seat)
        return Preview(("The moves that you have seen since then all stay.",) if alone else ())

    def events(self, table: MoveContext, seat: Seat) -> Events:
        log, requests = table.log, table.state.arrangements.undo_requests
        move = self._chosen_move(log, table.state, seat)
        if not seat.is_gm:
            public = log.position(ANYONE, move)
            assert public
            again = public in requests and requests[public].seat == seat.id
            return [] if again else [UndoAsked(seat.id, public, _in_words(log, move))]
        undone = entries_undone_with(table, move)
        asked = filter(
            requests.__contains__, (log.position(ANYONE, number) or 0 for number in undone)
        )
        return [
            Undone(seat.id, log.entries[move].audience, _in_words(log, move)),
            *(UndoGranted(seat.id, public) for public in asked),
            *_also_undone(log, undone, move),
            # What it reopens gets its full time again. A secret undo must leave the clocks alone.
            Link(
                undone,
                restarts_clocks=any(log.entries[number].audience is None for number in undone),
            ),
        ]

    def _chosen_move(self, log: Log[Any], state: State, seat: Seat) -> int:
        moves = list(_within_reach(log, seat))
        if not moves:
            raise Refusal("nothing_to_undo", "There is no move to take back.")
        latest = moves[0], next(log.standing_moves(seat))  # a player's own may be a secret
        if self.position not in (None, *(log.position(seat, move) for move in latest)):
            raise Refusal("overtaken", "That is no longer the latest move. Look again.")
        if self.back_to is None:
            return moves[0]
        for move in (*moves, *_requested(log, state)):
            if log.position(seat, move) == self.back_to:
                return move
        raise Refusal("too_far_back", "That move is taken back already, or lies too far back.")


class DeclineUndo(Move[MoveContext], tag="decline_undo"):
    """The GM lets the move at this position stand, or every move that is in question."""

    gm_only = while_paused = reads_log = True
    position: Position | None = None

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        for move, request in _requested(table.log, table.state).items():
            declining = cls.ask("Let it stand", **_request_prompt_fields(table.state, request))
            yield declining.giving(position=table.log.position(seat, move))

    def events(self, table: MoveContext, seat: Seat) -> Events:
        declined = [
            UndoDeclined(seat.id, table.log.position(ANYONE, move) or 0, request.words)
            for move, request in _requested(table.log, table.state).items()
            if self.position in (None, table.log.position(seat, move))
        ]
        if not declined:
            raise Refusal("nothing_asked", "Nobody is asking to take back that move.")
        return declined


def caution_of(events: Events, seat: Seat) -> str:
    """Return a warning of the other moves that these events take back, of those the seat saw."""
    losses = (event for event in events if isinstance(event, AlsoUndone))
    if not (seen := [loss.words for loss in losses if hears(seat, loss.audience)]):
        return ""
    ending = f", ending with these {_MOST_LISTED}" if len(seen) > _MOST_LISTED else ""
    listing = " ".join(seen[-_MOST_LISTED:])
    return f"This also takes back {count(len(seen), 'other move')}{ending}. {listing}"


def lapsed_requests(state: State, events: Events) -> Iterator[UndoLapsed]:
    """Yield the requests that end with these events: a new scene or GM, or their seat's removal."""
    for move, request in state.arrangements.undo_requests.items():
        for event in events:
            gone = isinstance(event, Removed) and event.seat == request.seat
            if gone or isinstance(event, SceneEnded | HandedOver):
                yield UndoLapsed(request.seat, move, request.words)
                break


def _request_prompt_fields(state: State, request: UndoRequest) -> dict[str, Any]:
    """Return what the two answers to a request share, so that they stand together."""
    about = f"{state.seats[request.seat].name} asks to take back a move"
    return {"place": "now", "about": about, "quote": request.words, "waiting": True}


def _undo_line(seat: Seat, does: str, words: str) -> Line:
    own = words.removeprefix(f"{seat.name}’s move")
    return Line(
        f"{seat.name} {does} {words if own == words else f'their own move{own}'}", tone="note"
    )


def _within_reach(log: Log[Any], seat: Seat) -> Iterator[int]:
    """Return the moves that a seat can name, the latest first.

    A player can ask only about moves that the GM is sure to have seen.
    """
    return islice(log.standing_moves(seat if seat.is_gm else ANYONE), _REACH)


def _requested(log: Log[Any], state: State) -> dict[int, UndoRequest]:
    """Return the requests to undo, by the number of the move's entry."""
    requests = state.arrangements.undo_requests
    return {log.seen_by(ANYONE)[move - 1]: requests[move] for move in sorted(requests)}


def _in_words(log: Log[Any], move: int) -> str:
    """Return a move in words. Every seat asks this of the last few, after every move."""
    seats = log.knowledge.public.seats
    told_for, told = _TOLD.get(log, (None, {}))
    if told_for is not seats or len(told) > 5 * _REACH:
        _TOLD[log] = seats, (told := {})
    if move not in told:
        told[move] = _words_for(log.entries[move], seats)
    return told[move]


def _words_for(entry: Entry[Any], seats: Seats) -> str:
    """Return whose move it was and what it did, from only what all who saw it have heard."""
    heard = (event for event in entry.events if event.audience == entry.audience)
    told = [
        (event, line) for event in heard if not event.survives_undo and (line := event.tell(seats))
    ]
    whose = f"{seats[entry.behalf or entry.seat].name}’s move" if entry.seat else "a move"
    if not told:
        return f"{whose}."
    # A scene's heading comes after all that the end of the last one brought about.
    main, line = min(told, key=lambda pair: (not pair[0].is_landmark, pair[0].is_incidental))
    threads = {event.thread for event, _ in told if type(event) is type(main)}
    alike = f" With {len(threads) - 1} more like it." if len(threads) > 1 else ""
    return f"{whose}: {line.text}" + (f" {quoted(line.quote)}" if line.quote else "") + alike


def _also_undone(log: Log[Any], undone: tuple[int, ...], move: int) -> Iterator[AlsoUndone]:
    for number in undone:
        if number != move and not log.is_of_a_lesson(entry := log.entries[number]):
            yield AlsoUndone(entry.audience, _in_words(log, number), entry.behalf or entry.seat)
