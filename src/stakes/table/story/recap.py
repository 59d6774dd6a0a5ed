"""The story in brief, from only what one seat saw: a recap, the contents, a short transcript."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from typing import Any

from stakes.core.data import Data, replace
from stakes.core.display import Line
from stakes.core.seats import Seat
from stakes.core.text.names import distinct
from stakes.core.text.words import count, listed, quoted
from stakes.table.log import Log
from stakes.table.story import passages
from stakes.table.story.passages import ToldLine
from stakes.table.story.transcript import Paragraph, paragraphs

_MOST_RESULTS = 8
"""Of one scene, in a recap. Those with something at stake are the last to be left out."""
_MOST_NAMED = 12


class Heading(Data):
    text: str
    link: str
    session: int
    """The game session that it is in, or opens."""
    opens_session: bool


def contents(log: Log[Any], seat: Seat) -> list[Heading]:
    found, session = dict[object, Heading](), 1
    for _, passage in _landmarks(log, seat):
        for line in (told.line for told in passage.lines if told.line.tone == "heading"):
            session = line.session or session
            # A scene that was empty when a prepared one filled it is listed once.
            heading = Heading(line.text, passage.link, session, bool(line.session))
            found[f"scene {line.scene}" if line.scene else len(found)] = heading
    return [*found.values()]


def recap(log: Log[Any], seat: Seat, session: int) -> list[Line]:
    """What happened in this game session."""
    starts = {
        started: log.position(seat, number) or 0
        for number, started in log.index.session_starts.items()
        if started in (session, session + 1) and number not in log.index.undone
    }
    if session > 1 and session not in starts:
        return []
    first = starts[session] - 1 if session > 1 else 0
    # The entry that opens a session also holds how the one before it ended.
    told = paragraphs(log, seat, first, starts.get(session + 1))
    since = dropwhile(lambda each: session > 1 and each[0].line.session != session, told)
    during = takewhile(lambda each: each[0].line.session != session + 1, since)
    found = (each[0].line for each in briefly(during, for_a_recap=True))
    return [line for line in found if not line.session]


def briefly(story: Iterable[Paragraph], for_a_recap: bool = False) -> Iterator[Paragraph]:
    """A conflict in a line, and a scene's fighting too. A recap leaves out talk and narration."""
    scene: list[Paragraph] = []
    for paragraph in story:
        if paragraph[0].line.tone == "heading":
            yield from _scene(scene, for_a_recap)
            scene = []
        scene.append(paragraph)
    yield from _scene(scene, for_a_recap)


def _scene(scene: list[Paragraph], for_a_recap: bool) -> Iterator[Paragraph]:
    entrances = [it for it in scene if it[0].line.recall == "entrance"]
    blows = [it for it in scene if it[0].line.recall == "blow"]
    settled = [
        it for it in scene if _results(it) and (it[0].line.stake or it[0].line.recall != "blow")
    ]
    ranked = sorted(settled, key=lambda it: bool(it[0].line.stake))
    kept_ids = set(map(id, ranked[-_MOST_RESULTS:] if for_a_recap else ranked))
    for paragraph in scene:
        first = paragraph[0].line
        if entrances and paragraph is entrances[0]:
            yield [ToldLine(Line(f"Enter {_some(it[0].line.who for it in entrances)}."))]
        if blows and paragraph is blows[0]:
            yield [ToldLine(Line(_fight(blows)))]
        if id(paragraph) in kept_ids:
            yield [replace(paragraph[0], line=_conflict(paragraph), thread="")]
        elif first.recall in ("fall", "handout") or first.tone == "heading":
            yield (
                [replace(paragraph[0], line=replace(first, quote=""))] if for_a_recap else paragraph
            )
        elif not (for_a_recap or first.recall or _results(paragraph)):
            yield paragraph[:1]
    if more := len(settled) - len(kept_ids):
        yield [ToldLine(Line(f"And {count(more, 'lesser conflict')}."))]


def _results(paragraph: Paragraph) -> list[Line]:
    return [told.line for told in paragraph if told.thread and told.line.is_result]


def _falls(lines: Iterable[ToldLine]) -> list[str]:
    """The last word on each who fell."""
    falls = {it.line.who: it.line.gist or it.line.text for it in lines if it.line.recall == "fall"}
    return [*falls.values()]


def _conflict(paragraph: Paragraph) -> Line:
    opening = paragraph[0].line
    what = f": {quoted(opening.quote, 140)}" if opening.quote and not opening.gist else "."
    results = (each.gist or each.text for each in _results(paragraph))
    falls = () if opening.recall == "blow" else _falls(paragraph)
    facts = (("At stake", opening.stake),) if opening.stake else ()
    return Line(" ".join([opening.text.rstrip(".") + what, *results, *falls]), facts=facts)


def _fight(blows: list[Paragraph]) -> str:
    fighters = _some(each[0].line.who for each in blows)
    falls = _falls(told for each in blows for told in each)
    settled = sum(1 for blow in blows if _results(blow)) or len(blows)
    return " ".join([f"A fight, with {count(settled, 'attack')} by {fighters}.", *falls])


def _some(names: Iterable[str]) -> str:
    each_once = distinct(names)
    more = [f"{len(each_once) - _MOST_NAMED} more"] if len(each_once) > _MOST_NAMED else []
    return listed([*each_once[:_MOST_NAMED], *more])


def _landmarks(log: Log[Any], seat: Seat) -> Iterator[tuple[int, passages.Passage]]:
    for number in log.index.landmarks:
        if number not in log.index.undone and (position := log.position(seat, number)):
            yield position, passages.passage(log, seat, number, position)
