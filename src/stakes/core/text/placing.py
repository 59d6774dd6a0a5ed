"""Where a secret part belongs once someone else has edited the open text around it."""

import re
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from stakes.core.data import replace
from stakes.core.text.parting import SecretPart
from stakes.core.text.secret_parts import revealed
from stakes.core.text.words import quoted

_TOKEN = re.compile(r"\w+|\W")
_LINE = re.compile(r"^.*\w.*", re.MULTILINE)
_DISPLACED = re.compile(r"\AWas beside “.*?”: ")
_LEAST_SIMILARITY = 0.4
"""The share of a line's runs of three letters that an edit of that line still has."""


class _Line(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=256)
def moved(parts: tuple[SecretPart, ...], was: str, now: str) -> tuple[SecretPart, ...]:
    """Return these parts of one open text, placed in an edit of it. A link goes with its words.

    >>> from stakes.core.text.parting import parted, woven
    >>> was, parts = parted("Corvin %%guilty%%\\nMaid\\nCook")
    >>> woven(now := "Cook\\nMaid\\nCorvin", moved(parts, was, now))
    'Cook\\nMaid\\nCorvin %%guilty%%'
    """
    if was == now or not parts:
        return parts
    placed = map(_Edit(was, now).placed, parts)
    return tuple(part for part in placed if now.startswith(part.words, part.at))


def words_of(part: SecretPart) -> str:
    """Return what a part says, the same whether or not it has lost its line."""
    return _DISPLACED.sub("", revealed(part.text.strip()))


class _Edit:
    """Two versions of a text. A diff misses moved lines, so each part's line is sought too."""

    def __init__(self, was: str, now: str) -> None:
        self._was, self._now = was, now
        self._old, self._new = (
            [_Line(line.start(), line[0]) for line in _LINE.finditer(text)] for text in (was, now)
        )

    def placed(self, part: SecretPart) -> SecretPart:
        guess = _new_position(part, self._was, self._now)
        old = _line_at(self._old, part)
        landed = _line_at(self._new, replace(part, at=guess))
        if old is None or part.kind == "section" or (landed and landed.text == old.text):
            return replace(part, at=guess)
        new = self._edited_line(old, part)
        is_in_line = part.at <= old.end
        if new is None and is_in_line and part.kind == "remark":
            words = revealed(part.text.strip()).replace("%%", "% %")
            beside = quoted(old.text[: part.at - old.start] or old.text).replace("%%", "% %")
            return replace(part, at=len(self._now), text=f"\n\n%%Was beside {beside}: {words}%%")
        if new in (None, landed) or (not is_in_line and landed in self._added_lines):
            return replace(part, at=guess)
        assert new
        if not is_in_line:
            return replace(part, at=min(new.end + 1, len(self._now)))
        within = _new_position(replace(part, at=part.at - old.start), old.text, new.text)
        return replace(part, at=new.start + within)

    def _edited_line(self, old: _Line, part: SecretPart) -> _Line | None:
        if same := [line for line in self._new if line.text == old.text]:
            return min(same, key=lambda line: abs(line.start - old.start))
        at = min(part.at, old.end) - old.start + len(part.words)
        around = _trigrams(old.text[max(0, at - 60) : at]) or _trigrams(old.text[at : at + 60])
        shares = {line: len(around & trigrams) for line, trigrams in self._added_lines.items()}
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= _LEAST_SIMILARITY * len(around) else None

    @cached_property
    def _added_lines(self) -> dict[_Line, set[str]]:
        """The lines that the old text does not have."""
        known = {line.text for line in self._old}
        return {line: _trigrams(line.text) for line in self._new if line.text not in known}


def _line_at(lines: list[_Line], part: SecretPart) -> _Line | None:
    """Return the line that a part is in, or else the last one before it."""
    stands_alone = part.kind != "link" and part.text.endswith("\n")
    return next((line for line in lines[::-1] if line.start + stands_alone <= part.at), None)


def _trigrams(text: str) -> set[str]:
    words = [f" {word} " for word in re.findall(r"\w+", text.casefold())]
    return {word[at : at + 3] for word in words for at in range(len(word) - 2)}


def _new_position(part: SecretPart, was: str, now: str) -> int:
    """Return a part's place in the edited text.

    A remark within a line keeps to the words before it, and all else to those after it.
    """
    within_a_line = part.kind == "remark" and part.text.strip("\n") == part.text
    for old, new, size in _unchanged_stretches(was, now):
        if part.at < old + size + within_a_line:
            return new + max(0, part.at - old)
    return len(now)


@lru_cache(maxsize=4)
def _unchanged_stretches(was: str, now: str) -> list[tuple[int, int, int]]:
    """Return each stretch that both texts have: where it starts in each, and its length."""
    old, new = _TOKEN.findall(was), _TOKEN.findall(now)
    old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (old, new))
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    return [
        (old_at[old_index], new_at[new_index], old_at[old_index + size] - old_at[old_index])
        for old_index, new_index, size in blocks
    ]
