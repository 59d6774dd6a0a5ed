"""What a rulebook's texts keep from its players: comments, whispers and secret parts.

The schema says which texts are formulas, steps or words, so each is dealt with as it is read.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from msgspec import Struct, structs

from stakes.rulebook.reading.written.schema import QUOTED, Formula, Steps
from stakes.rulebook.sheet import key_of
from stakes.rules import secrets_apart

_WORDS = ("about", "text", "rules", "opening")
_COMMENT = r"[ \t]{0,40}#.*"
_COMMENTS = {
    Formula: re.compile(rf'("[^"\n]*+")|{_COMMENT}'),
    Steps: re.compile(rf"({QUOTED})|{_COMMENT}"),
}
_WHISPER = re.compile(rf"(\bwhisper +)?{QUOTED}", re.IGNORECASE)


class Unsaid:
    def __init__(self) -> None:
        self._open_words: dict[str, str] = {}
        self._open_lines: dict[str, str] = {}

    def without_comments(self, kind: Any, raw: Any) -> Any:
        """Return what is written as a `kind`, less its comments. Note all that it keeps back."""
        if isinstance(raw, str) and (comment := _COMMENTS.get(kind)):
            return "\n".join(self._line(line, comment) for line in raw.split("\n"))
        if not (isinstance(raw, Mapping) and (kinds := _parts_of(kind))):
            return raw
        for words in (part for name, part in raw.items() if key_of(name) in _WORDS):
            if isinstance(words, str) and (parted := secrets_apart(words))[1]:
                self._open_words[words] = parted[0]
        return {
            name: self.without_comments(kinds.get(key_of(name)), part) for name, part in raw.items()
        }

    def in_public(self, written: Any) -> Any:
        """Return any part of a rulebook's TOML, without what has been noted."""
        if isinstance(written, dict):
            return {name: self.in_public(part) for name, part in written.items()}
        if isinstance(written, list):
            return [*map(self.in_public, written)]
        if not isinstance(written, str):
            return written
        lines = self._open_words.get(written, written).split("\n")
        return "\n".join(self._open_lines.get(_squeezed(line), line) for line in lines)

    def _line(self, line: str, comment: re.Pattern[str]) -> str:
        if "#" not in line and "whisper" not in line.lower():
            return line
        plain = comment.sub(r"\1", line)
        public = _WHISPER.sub(lambda said: f'{said[1]}"A whisper."' if said[1] else said[0], plain)
        if public != line:
            self._open_lines[_squeezed(line)] = public
        return plain


def _squeezed(line: str) -> str:
    """Return a line as the reading of a phrase leaves it, but for its indent."""
    return line[: len(line) - len(line.lstrip())] + " ".join(line.split())


@cache
def _parts_of(kind: Any) -> dict[str, Any]:
    """Return by key the types of a record's parts. The record may be optional."""
    for record in (kind, *get_args(kind)):
        if isinstance(record, type) and issubclass(record, Struct):
            return {part.encode_name: part.type for part in structs.fields(record)}
    return {}
