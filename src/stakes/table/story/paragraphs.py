"""The story as it reads afterwards: no table business, asides or moves that were taken back."""

from typing import Any

from stakes.core.seats import Seat
from stakes.table.log import Log
from stakes.table.story import passages
from stakes.table.story.passages import ToldLine

_LEFT_OUT = ("note", "business", "aside")

Paragraph = list[ToldLine]


def paragraphs(
    log: Log[Any], seat: Seat, after: int = 0, last: int | None = None
) -> list[Paragraph]:
    """Return the story in paragraphs. A conflict's lines stay together, whatever came between."""
    by_thread: dict[object, list[ToldLine]] = {}
    for passage in passages.passages(log, seat, after, (last or len(log.entries)) - after):
        for told in passage.lines:
            is_kept = told.starred or told.line.lasting or told.line.tone not in _LEFT_OUT
            if is_kept and (told.survives_undo or not passage.undone):
                by_thread.setdefault(told.thread or len(by_thread), []).append(told)
    headings = {paragraph[0].line.scene: paragraph for paragraph in by_thread.values()}
    return [paragraph for paragraph in by_thread.values() if not _is_retitled(paragraph, headings)]


def _is_retitled(paragraph: Paragraph, last_headings: dict[int, Paragraph]) -> bool:
    """Return whether this is the bare heading of a scene that a prepared one has since filled."""
    line = paragraph[0].line
    bare = line.scene and not (line.quote or line.picture)
    return bool(bare) and last_headings[line.scene] is not paragraph
