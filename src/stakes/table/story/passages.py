"""The log as one seat may read it."""

from collections.abc import Iterator
from typing import Any

from stakes.core.data import Data, replace
from stakes.core.display import Line
from stakes.core.events import Event
from stakes.core.seats import Seat, hears
from stakes.core.state import everyone
from stakes.table.entry import Cause, Entry
from stakes.table.log import ANYONE, Log
from stakes.table.notebook.events import NotebookEvent
from stakes.table.notebook.reading import as_it_stands
from stakes.table.posts import Starred

_QUOTED_LETTERS = 140
_CAUSES = {
    "standing": "{}’s standing answer applies.",
    "deadline": "Time is up, so {} gives the usual answer.",
}


class Answered(Data):
    """The post that a reply answers, as that now stands."""

    position: int
    who: str
    words: str


class ToldLine(Data, omit_defaults=True):
    line: Line
    thread: str = ""
    secret: bool = False
    """Whether some seats cannot read it."""
    survives_undo: bool = False
    """Whether it stands even if its entry is undone."""
    starred: bool = False
    answers: "Answered | None" = None


class Passage(Data):
    """One entry, cut down to what a seat may see."""

    position: int
    link: str
    """A name for the entry that holds for everyone who may see it, which a position cannot."""
    at: float
    seat: str | None
    behalf: str | None
    by: Cause
    undone: bool
    undoes: tuple[int, ...]
    edited: bool
    amends: int | None
    events: tuple[Event[Any], ...]
    lines: tuple[ToldLine, ...]
    stars: int | None = None
    """The position of the post whose star it sets or takes off."""


def passages(log: Log[Any], seat: Seat, after: int, most: int) -> list[Passage]:
    numbers = log.seen_by(seat)[after : after + most]
    return [
        passage(log, seat, number, position) for position, number in enumerate(numbers, after + 1)
    ]


def passage(log: Log[Any], seat: Seat, number: int, position: int) -> Passage:
    entry, seats = log.entries[number], everyone(log.knowledge.public)
    events = _events(log, seat, number)
    lines = [
        ToldLine(line, event.thread, event.audience is not None, event.survives_undo)
        for event in events
        if (line := event.tell(seats))
    ]
    about = None if entry.refers_to is None else log.position(seat, entry.refers_to)
    if lines and lines[0].line.is_a_post:
        answers = (
            _answered(log, seat, entry.refers_to, about) if entry.refers_to and about else None
        )
        lines[0] = replace(lines[0], starred=number in log.index.starred, answers=answers)
    author = None if entry.seat is None else seats[entry.seat].name
    behalf = None if entry.behalf is None else seats[entry.behalf].name
    if behalf or entry.by in _CAUSES:
        how = (
            f"{author} answers for {behalf}, who is away."
            if behalf
            else _CAUSES[entry.by].format(author)
        )
        lines.insert(0, ToldLine(Line(how, tone="note", gist=how), events[0].thread))
    public = log.position(ANYONE, number)
    return Passage(
        position,
        str(public or f"{seat.id}-{position}"),
        entry.at,
        author,
        behalf,
        entry.by,
        number in log.index.undone,
        tuple(filter(None, (log.position(seat, undone) for undone in entry.undoes))),
        number in log.index.amended,
        None if entry.amends is None else log.position(seat, entry.amends),
        events,
        tuple(lines),
        about if isinstance(events[0], Starred) else None,
    )


def _answered(log: Log[Any], seat: Seat, number: int, position: int) -> Answered | None:
    line = _events(log, seat, number)[0].tell(everyone(log.knowledge.public))
    if line is None or number in log.index.undone:
        return None
    return Answered(position, line.who or line.text, line.quote[:_QUOTED_LETTERS])


def _events(log: Log[Any], seat: Seat, number: int) -> tuple[Event[Any], ...]:
    """Return the events of an entry that a seat heard, as they now stand.

    What is edited out of a post or a page is gone for every seat, from earlier edits too.
    """
    entry = log.entries[number]
    post = number if entry.amends is None else entry.amends
    if post in log.index.amended and (said := log.post(post)):
        return (replace(entry.events[0], text=said.text),)
    heard = (event for event in entry.events if hears(seat, event.audience))
    return tuple(
        as_it_stands(log, event) if isinstance(event, NotebookEvent) else event for event in heard
    )


def linked(log: Log[Any], seat: Seat, link: str) -> int | None:
    """Return this seat's position for the entry that a link names."""
    whose, _, place = link.rpartition("-")
    seen = log.seen_by(seat if whose else ANYONE)
    if whose not in ("", str(seat.id)) or not (
        place.isascii() and place.isdigit() and len(place) < 12
    ):
        return None
    return log.position(seat, seen[int(place) - 1]) if 0 < int(place) <= len(seen) else None


def heard(log: Log[Any], seat: Seat) -> Iterator[Entry[Any]]:
    """Yield the log of a table at which only what this seat saw had happened."""

    def renumbered(*numbers: int | None) -> list[int]:
        positions = (log.position(seat, number) for number in numbers if number is not None)
        return [position - 1 for position in positions if position]

    for number in log.seen_by(seat):
        entry = log.entries[number]
        events = _events(log, seat, number)
        undoes = tuple(renumbered(*entry.undoes))
        amends = next(iter(renumbered(entry.amends)), None)
        about = next(iter(renumbered(entry.refers_to)), None)
        yield Entry(
            entry.at, events, entry.seat, entry.behalf, entry.by, undoes, amends, refers_to=about
        )
