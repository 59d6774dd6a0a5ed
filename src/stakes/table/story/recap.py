"""The story in brief, from only what one seat saw: a recap, the contents, a short transcript."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from typing import Any

from stakes.core.data import Data, replace
from stakes.core.display import Line
from stakes.core.seats import Seat
from stakes.core.table_events import SessionStarted
from stakes.core.text.names import distinct
from stakes.core.text.words import count, listed, quoted
from stakes.table.log import Log
from stakes.table.story import passages
from stakes.table.story.paragraphs import Paragraph, paragraphs
from stakes.table.story.passages import ToldLine

_MOST_RESULTS = 8
"""The most conflicts of one scene in a recap. Those with something at stake are kept longest."""
_MOST_NAMED, _STARRED_LETTERS = 12, 600


class Heading(Data):
    text: str
    link: str
    session: int
    """The game session that it is in, or opens."""
    opens_session: bool


def contents(log: Log[Any], seat: Seat) -> list[Heading]:
    headings: dict[object, Heading] = {}
    session = 1
    for _, passage in _landmarks(log, seat):
        for line in (told.line for told in passage.lines if told.line.tone == "heading"):
            session = line.session or session
            # A scene that was empty when a prepared one filled it is listed once.
            heading = Heading(line.text, passage.link, session, bool(line.session))
            headings[f"scene {line.scene}" if line.scene else len(headings)] = heading
    return [*headings.values()]


def recap(log: Log[Any], seat: Seat, session: int) -> list[Line]:
    """Return what happened in this game session."""
    starts = {
        started: log.position(seat, number) or 0
        for number, started in log.index.session_starts.items()
        if started in (session, session + 1) and number not in log.index.undone
    }
    if session > 1 and session not in starts:
        return []
    if edited := _as_the_gm_tells_it(log, session):
        return [Line(words) for words in edited.splitlines() if words.strip()]
    first = starts[session] - 1 if session > 1 else 0
    # The entry that opens a session also holds how the one before it ended.
    told = paragraphs(log, seat, first, starts.get(session + 1))
    since = dropwhile(lambda paragraph: session > 1 and paragraph[0].line.session != session, told)
    during = takewhile(lambda paragraph: paragraph[0].line.session != session + 1, since)
    lines = (paragraph[0].line for paragraph in briefly(during, for_a_recap=True))
    return [line for line in lines if not line.session]


def _as_the_gm_tells_it(log: Log[Any], session: int) -> str:
    for number, started in log.index.session_starts.items():
        if started == session + 1 and number not in log.index.undone:
            events = log.entries[number].events
            return next(event.previously for event in events if isinstance(event, SessionStarted))
    return ""


def briefly(story: Iterable[Paragraph], for_a_recap: bool = False) -> Iterator[Paragraph]:
    """Yield the story with a line for each conflict, and one for a scene's fighting.

    A recap leaves out narration, and talk that has no star.
    """
    scene: list[Paragraph] = []
    for paragraph in story:
        if paragraph[0].line.tone == "heading":
            yield from _scene_briefly(scene, for_a_recap)
            scene = []
        scene.append(paragraph)
    yield from _scene_briefly(scene, for_a_recap)


def _scene_briefly(scene: list[Paragraph], for_a_recap: bool) -> Iterator[Paragraph]:
    entrances = [paragraph for paragraph in scene if paragraph[0].line.recall == "entrance"]
    blows = [paragraph for paragraph in scene if paragraph[0].line.recall == "blow"]
    settled = [
        paragraph
        for paragraph in scene
        if _results(paragraph) and (paragraph[0].line.stake or paragraph[0].line.recall != "blow")
    ]
    ranked = sorted(settled, key=lambda told: (told[0].starred, bool(told[0].line.stake)))
    kept_ids = set(map(id, ranked[-_MOST_RESULTS:] if for_a_recap else ranked))
    for paragraph in scene:
        first = paragraph[0].line
        if entrances and paragraph is entrances[0]:
            names = _listed_names(entrance[0].line.who for entrance in entrances)
            yield [ToldLine(Line(f"Enter {names}."))]
        if blows and paragraph is blows[0]:
            yield [ToldLine(Line(_fight_in_words(blows)))]
        if id(paragraph) in kept_ids:
            yield [replace(paragraph[0], line=_conflict_line(paragraph, for_a_recap), thread="")]
        elif first.recall in ("fall", "handout") or first.tone == "heading":
            yield (
                [replace(paragraph[0], line=replace(first, quote=""))] if for_a_recap else paragraph
            )
        elif for_a_recap and paragraph[0].starred:
            said = Line(f"{first.who or first.text}: {quoted(first.quote, _STARRED_LETTERS)}")
            yield [replace(paragraph[0], line=said, thread="")]
        elif not (for_a_recap or first.recall or _results(paragraph)):
            yield paragraph[:1]
    if left_out := len(settled) - len(kept_ids):
        yield [ToldLine(Line(f"And {count(left_out, 'lesser conflict')}."))]


def _results(paragraph: Paragraph) -> list[Line]:
    return [told.line for told in paragraph if told.thread and told.line.is_result]


def _falls(lines: Iterable[ToldLine]) -> list[str]:
    """Return the last word on each character who fell."""
    falls = {
        told.line.who: told.line.gist or told.line.text
        for told in lines
        if told.line.recall == "fall"
    }
    return [*falls.values()]


def _conflict_line(paragraph: Paragraph, without_sums: bool) -> Line:
    opening = paragraph[0].line
    letters = _STARRED_LETTERS if paragraph[0].starred else 140
    what = f": {quoted(opening.quote, letters)}" if opening.quote and not opening.gist else "."
    results = (
        (without_sums and line.sentence) or line.gist or line.text for line in _results(paragraph)
    )
    falls = () if opening.recall == "blow" else _falls(paragraph)
    facts = (("At stake", opening.stake),) if opening.stake else ()
    return Line(" ".join([opening.text.rstrip(".") + what, *results, *falls]), facts=facts)


def _fight_in_words(blows: list[Paragraph]) -> str:
    fighters = _listed_names(blow[0].line.who for blow in blows)
    falls = _falls(told for blow in blows for told in blow)
    settled = sum(1 for blow in blows if _results(blow)) or len(blows)
    return " ".join([f"A fight, with {count(settled, 'attack')} by {fighters}.", *falls])


def _listed_names(names: Iterable[str]) -> str:
    unique = distinct(names)
    rest = [f"{len(unique) - _MOST_NAMED} more"] if len(unique) > _MOST_NAMED else []
    return listed([*unique[:_MOST_NAMED], *rest])


def _landmarks(log: Log[Any], seat: Seat) -> Iterator[tuple[int, passages.Passage]]:
    for number in log.index.landmarks:
        if number not in log.index.undone and (position := log.position(seat, number)):
            yield position, passages.passage(log, seat, number, position)
