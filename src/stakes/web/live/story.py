"""A table's story, as lines of HTML for its pages."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import Any

import msgspec

from stakes.core.data import replace
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.seats import Seat
from stakes.service.presenter import encode
from stakes.table.moves.posting.free_rolls import Rolled
from stakes.table.moves.prepared import PreparedUsed, ScenePrepared
from stakes.table.notebook.events import NotebookEvent, PageRemoved, PageSaved, PageTakenBack
from stakes.table.posts import Mentioned, Said
from stakes.table.story import passages
from stakes.table.story.passages import Passage, ToldLine
from stakes.table.table import Table
from stakes.web.templating import part

RECENT = 80
"""The most entries that a page starts with, and gets each time it asks for earlier ones."""
_MOST_LETTERS = 150_000
"""The length of HTML at which a page gets fewer entries."""
_MOST_LINES = 200
"""The most lines shown of one entry, such as a large import."""
_IN_THE_NOTEBOOK = (NotebookEvent, ScenePrepared, PreparedUsed)


class Story:
    def __init__(self, table_id: str, table: Table[Any]) -> None:
        self._id, self._log, self._casting = table_id, table.log, table.game.casting
        self._count = 0
        self._latest: dict[object, dict[str, Any]] = {}

    def news(self, seat: Seat, after: int | None, position: int) -> dict[str, Any]:
        """Return what brings a page that has read so far up to this seat's latest position."""
        if after is None or not 0 <= position - after <= RECENT:
            afresh = {"position": position, "undone": (), "edited": (), "notebook": bool(after)}
            return afresh | self.before(seat, position)
        log = self._log
        if self._count != len(log.entries):
            self._latest, self._count = {}, len(log.entries)
        # Nearly always it is one entry, which reads the same to all but its author.
        number = log.seen_by(seat)[-1]
        entry = log.entries[number]
        alike = after + 1 == position and not (entry.undoes or entry.amends or entry.refers_to)
        if alike and all(event.audience is None for event in entry.events):
            key: object = number, position, entry.seat == seat.id and type(entry.events[0]) is Said
        else:
            key = seat.id, after
        if (news := self._latest.get(key)) is None:
            news = self._latest[key] = self._since(seat, after, position)
        return news

    def before(self, seat: Seat, end: int) -> dict[str, Any]:
        """Return the lines that lead up to a position, and the position before the first."""
        seen, letters = self._log.seen_by(seat), 0
        start = end = min(end, len(seen))
        lines: list[dict[str, Any]] = []
        while start > max(0, end - RECENT) and letters < _MOST_LETTERS:
            earlier = self._lines(seat, passages.passage(self._log, seat, seen[start - 1], start))
            lines[:0] = earlier
            letters += sum(len(line["html"]) for line in earlier)
            start -= 1
        return {"start": start, "lines": lines}

    def _since(self, seat: Seat, after: int, position: int) -> dict[str, Any]:
        unread = passages.passages(self._log, seat, after, position - after)
        events = [event for passage in unread for event in passage.events]
        lines = [line for passage in unread for line in self._lines(seat, passage)]
        changed = [place for passage in unread if (place := passage.amends or passage.stars)]
        changed += self._handouts(seat, events)
        edited = (passages.passages(self._log, seat, place - 1, 1)[0] for place in changed)
        news = {
            "position": position,
            "lines": msgspec.Raw(encode(lines)),
            "undone": [undone for passage in unread for undone in passage.undoes],
            "edited": [line for passage in edited for line in self._lines(seat, passage)],
        }
        if any(isinstance(event, _IN_THE_NOTEBOOK) for event in events):
            gone = [event.id for event in events if isinstance(event, PageTakenBack | PageRemoved)]
            news |= {"notebook": True, "pages_gone": gone}
        return news

    def _handouts(self, seat: Seat, events: Events) -> list[int]:
        """Return the positions at which the story shows the pages that these events change."""
        saved = {
            event.page.id
            for event in events
            if isinstance(event, PageSaved) and event.news == "changes"
        }
        numbers = (number for id in saved for number in self._log.index.handouts.get(id, ()))
        return [self._log.position(seat, number) or 0 for number in numbers]

    def _lines(self, seat: Seat, passage: Passage) -> list[dict[str, Any]]:
        first, lines = passage.events[0], list(passage.lines)
        post = (
            isinstance(first, Said) and first.text and ("own" if first.seat == seat.id else "other")
        )
        if len(lines) > _MOST_LINES:
            rest = f"And {len(lines) - _MOST_LINES // 2:,} more, which a search can show."
            lines[_MOST_LINES // 2 :] = [ToldLine(Line(rest, tone="note"))]
        lines = _run_together(lines)
        is_talk = isinstance(first, Said | Rolled)
        hearers = " ".join(sorted(map(str, first.audience or ()))) if is_talk else ""
        last = passage.events[-1]
        called = " ".join(map(str, last.seats)) if isinstance(last, Mentioned) else ""
        return [
            {
                "position": passage.position,
                "thread": told.thread,
                "html": part(
                    "line",
                    self._id,
                    passage,
                    told,
                    not place,
                    post,
                    _gist(lines, place),
                    *self._face(told.line, first),
                    hearers,
                    called,
                ),
            }
            for place, told in enumerate(lines)
        ]

    def _face(self, line: Line, first: Event[Any]) -> tuple[str, int]:
        """Return the portrait and the colour of whoever speaks. A player has their character's."""
        if line.tone not in ("talk", "opening"):
            return "", 0
        casting, state = self._casting, self._log.knowledge.public
        if line.who or not isinstance(first, Said):
            return casting.portrait(state, line.who), casting.colour(state, line.who)
        own = [name for name, seat in casting.players(state).items() if seat == first.seat]
        return "", casting.colour(state, own[-1]) if own else 0


def _run_together(lines: Sequence[ToldLine]) -> list[ToldLine]:
    """Return the lines, with each run of bare sentences, such as six entrances, as one."""

    def kind(told: ToldLine) -> object:
        bare = not told.thread and replace(told.line, who="", recall="") == Line(told.line.text)
        return (told.secret, told.survives_undo) if bare else object()

    runs = ([*run] for _, run in groupby(lines, kind))
    return [
        replace(run[0], line=replace(run[0].line, text=" ".join(told.line.text for told in run)))
        for run in runs
    ]


def _gist(lines: Sequence[ToldLine], place: int) -> str:
    """Return what is left of a line in a folded thread. A result takes in what came of it."""
    told = lines[place]
    if told.line.tone == "plain":
        before = (earlier.line for earlier in lines[:place] if earlier.thread == told.thread)
        stands_alone = told.line.lasting and not any(line.is_result for line in before)
        return told.line.text if stands_alone else ""
    if not told.line.is_result:
        return told.line.gist
    after = (later.line for later in lines[place + 1 :] if later.thread == told.thread)
    outcome = (
        line for line in takewhile(lambda line: not line.is_result, after) if line.tone == "plain"
    )
    return " ".join(line.gist or line.text for line in (told.line, *outcome))
