"""Searching what one seat may see: the story, and the pages, scenes and sheets beside it."""

from typing import Any, NamedTuple

from stakes.core.seats import Seat
from stakes.core.state import Prepared
from stakes.table.log import Log
from stakes.table.notebook.pages import Page
from stakes.table.notebook.reading import NotebookReader, holds
from stakes.table.story.passages import Passage, passage

_MOST_FOUND = 50
_MOST_SEARCHED = 10_000


class BesideTheStory(NamedTuple):
    pages: list[Page]
    prepared: list[str]
    sheets: list[str]


def in_the_story(
    log: Log[Any], seat: Seat, words: str, before: int | None
) -> tuple[list[Passage], int]:
    """Return the entries that hold every word, newest first, and the next `before`, or 0."""
    seen = log.seen_by(seat)
    matches: list[Passage] = []
    last = len(seen) if before is None else min(before - 1, len(seen))
    for position in range(last if words.strip() else 0, 0, -1):
        if len(matches) == _MOST_FOUND or last - position == _MOST_SEARCHED:
            return matches, position + 1
        candidate = passage(log, seat, seen[position - 1], position)
        lines = [told.line for told in candidate.lines]
        facts = (fact for line in lines for _, fact in line.facts)
        if holds(words, *(f"{line.text} {line.quote}" for line in lines), *facts):
            matches.append(candidate)
    return matches, 0


def beside_the_story(log: Log[Any], seat: Seat, words: str) -> BesideTheStory:
    """Return the pages, and the titles of prepared scenes and sheets, that hold every word."""
    if not words.strip():
        return BesideTheStory([], [], [])
    sheets = []
    for card in log.game.cards(log.knowledge.of(seat.id), seat):
        rows = (part for section in card.sections for row in section.rows for part in row)
        if holds(words, card.title, *rows):
            sheets.append(card.title)
    scenes = [scene.title for scene in prepared_holding(log, seat, words)]
    return BesideTheStory(NotebookReader(log, seat).search(words), scenes, sheets)


def prepared_holding(log: Log[Any], seat: Seat, words: str) -> list[Prepared]:
    scenes = log.knowledge.of(seat.id).arrangements.prepared.values()
    return [scene for scene in scenes if holds(words, scene.title, scene.text, *scene.cast)]
