"""What a notice says. It holds only what the whole table can see, wherever it goes."""

from collections.abc import Collection, Iterator
from typing import Any

from stakes.core.knowledge import Knowledge
from stakes.core.seats import SeatId
from stakes.core.state import everyone
from stakes.store.outbox import WHOLE_TABLE
from stakes.table.entry import Entry
from stakes.table.log import ANYONE
from stakes.table.moves.ending import Finished
from stakes.table.moves.seating.returning import ReturnAsked
from stakes.table.moves.undo import AlsoUndone, UndoAsked
from stakes.table.posts import Mentioned, Said, seats_in
from stakes.table.questions import open_questions
from stakes.table.table import Table

_MOST_LETTERS = 300
_MOST_LINES = 4
# Each service has its own ways to ping someone or to disguise a link, and all need one of these.
_HARMLESS = str.maketrans("@<>[]", "\N{FULLWIDTH COMMERCIAL AT}\u2039\u203a()")


def notices(
    table: Table[Any], entry: Entry[Any], targets: Collection[SeatId]
) -> Iterator[tuple[SeatId, str, str]]:
    """Yield each target to tell of an entry that is about to be added, with a text and a link."""
    game, log = table.game, table.log
    before, after = log.knowledge, log.prepare(entry)
    first, seats = entry.events[0], everyone(after.public)
    public = (event for event in entry.events if event.audience is None)
    lines = [line for event in public if (line := event.tell(seats))]
    told = [
        f"{line.text}: {line.quote}" if line.quote else line.text
        for line in lines
        if line.tone != "note"
    ]
    seen_undo = bool(entry.undoes and lines)
    chosen = told if told and not seen_undo else [line.text for line in lines]
    text = "\n".join(map(harmless, chosen[:_MOST_LINES]))
    requests_before, requests_after = (
        knowledge.public.arrangements.undo_requests for knowledge in (before, after)
    )
    answered = {
        request.seat for move, request in requests_before.items() if move not in requests_after
    }
    losers = {event.whose for event in entry.events if isinstance(event, AlsoUndone)}
    link = str(len(log.seen_by(ANYONE)) + 1) if entry.audience is None else ""
    if WHOLE_TABLE in targets and (told or seen_undo):
        yield WHOLE_TABLE, text, link
    already_open = {question.key for question in open_questions(game, before)}
    asked = {
        question.seat.id
        for question in open_questions(game, after)
        if question.key not in already_open
    }
    if game.turn(after.public) != game.turn(before.public):
        asked.add(game.turn(after.public) or WHOLE_TABLE)
    asked = {
        seat for seat in asked & {*targets} if seat and not _answers_itself(table, after, seat)
    }
    if isinstance(first, UndoAsked):
        asked.add(after.public.gm.id)
    called = {
        seat for event in entry.events if isinstance(event, Mentioned) for seat in event.seats
    }
    for seat in (seats[target] for target in targets if target != WHOLE_TABLE):
        if seat.removed or (seat.id == entry.seat and not entry.by):
            continue
        if seat.id == entry.seat and entry.by == "deadline":
            yield seat.id, f"Your time ran out. {text}", link
        elif seat.id in asked | called and not seat.bot:
            yield seat.id, f"Your move. {text}".strip(), link
        elif isinstance(first, Finished):
            yield seat.id, "The story has ended, and asks for your epilogue.", link
        elif seat.id in answered and not seen_undo:
            yield seat.id, "Your request to undo was not granted.", link
        elif seen_undo:
            yield seat.id, text, link
        elif seat.id in losers or (isinstance(first, Said) and seat.id in seats_in(first.to)):
            yield seat.id, "Something at the table is for you.", ""
        elif isinstance(first, ReturnAsked) and seat.is_gm:
            yield seat.id, "Someone is waiting to be let back into their seat.", ""


def harmless(text: str) -> str:
    """Return a text as one short line that can neither ping anyone nor disguise a link."""
    letters = (letter if letter.isprintable() else " " for letter in text[: 2 * _MOST_LETTERS])
    line = " ".join("".join(letters).split())
    return (line if len(line) <= _MOST_LETTERS else f"{line[:_MOST_LETTERS]}…").translate(_HARMLESS)


def _answers_itself(table: Table[Any], knowledge: Knowledge[Any], seat: SeatId) -> bool:
    state = knowledge.of(seat)
    standing = table.game.standing(**state.arrangements.standing.get(seat, {}))
    waited_for = seat != table.game.turn(state)
    return waited_for and (standing.usual or standing.answer(state, state.seats[seat]) is not None)
