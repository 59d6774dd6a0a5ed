"""Parting a text into what everyone may read and its secret parts, and putting those back."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stakes.core.data import Data, replace
from stakes.core.text.secret_parts import Kind, Span, closed, revealed, spans

_MOST_PARTS_TRIED = 30
"""How many parts may be tried in their old places. Each try reads the whole text."""
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")


class SecretPart(Data, omit_defaults=True):
    at: int
    """The part's place in the open text."""
    text: str
    """The part's text, with any space around it that would show that something was there."""
    kind: Kind
    words: str = ""
    """The words that stand for a link in the open text."""
    target: str = ""


class Parted(NamedTuple):
    open: str
    parts: tuple[SecretPart, ...]


def parted(text: str) -> Parted:
    """The open text, which shows no gap where a secret part was, and those parts.

    >>> parted("It grinds %%bones%% at [[The witching hour|night]].\\n\\n%%Why?%%").open
    'It grinds at night.'
    """
    open_text, place = "", 0
    parts: list[SecretPart] = []
    for span in spans(text):
        before = open_text + text[place : span.start]
        open_text, end = _close_gap(before, text, span)
        whole = before[len(open_text) :] + text[span.start : end]
        parts.append(SecretPart(len(open_text), whole, span.kind, span.words, span.target))
        open_text, place = open_text + span.words, max(end, place)
    open_text += text[place:]
    if not parts:
        return Parted(text, ())
    place = end = len(open_text.rstrip())
    for number, part in enumerate(parts):
        if part.at > end:
            parts[number] = replace(part, at=end, text=open_text[place : part.at] + part.text)
            place = part.at
    return Parted(open_text[:end], tuple(parts))


def woven(open_text: str, parts: Sequence[SecretPart]) -> str:
    """The open text with these parts in it, where each is sure to be found secret again.

    Another's edit can spoil a part's place: a section would swallow what was added below it.
    Such parts go to the end.
    """
    if not parts:
        return open_text
    text = _insert_parts(open_text, parts)
    if parted(text).open == open_text:
        return text
    staying = [part for part in parts if part.kind == "link"]
    for part in [part for part in parts if part.kind != "link"][:_MOST_PARTS_TRIED]:
        if parted(_insert_parts(open_text, [*staying, part])).open == open_text:
            staying.append(part)
    for in_place in (staying, [part for part in parts if part.kind == "link"]):
        displaced = sorted((part for part in parts if part not in in_place), key=_is_a_section)
        endings = (_standalone_text(part) for part in displaced)
        text = "\n\n".join([_insert_parts(open_text, in_place), *endings]).strip()
        if parted(text).open == open_text:
            break
    return text


def _close_gap(before: str, text: str, span: Span) -> tuple[str, int]:
    """The open text up to a secret part, and where it goes on afterwards."""
    if span.kind == "link":
        return before, span.end
    trimmed, rest = before.rstrip(" \t"), text[span.end :]
    after = rest.lstrip(" \t")
    if trimmed[-1:] not in ("", "\n"):
        return (before if rest[:1].isalnum() else trimmed), span.end
    if span.kind == "remark" and after[:1] not in ("", "\n"):
        return before, len(text) - len(after)
    end = len(text) - len(after.removeprefix("\n")) if span.kind == "remark" else span.end
    if trimmed[-2:] in ("", "\n\n") and (blank := _BLANK_LINES.match(text, end)):
        end = blank.end()
    return trimmed, end


def _standalone_text(part: SecretPart) -> str:
    """Return a part's text in a form that is wholly secret with nothing around it."""
    text = closed(part.text.strip())
    return f"%%{text.replace('%%', '% %')}%%" if part.kind != "link" and parted(text).open else text


def _is_a_section(part: SecretPart) -> bool:
    return part.kind == "section"


def _insert_parts(open_text: str, parts: Iterable[SecretPart]) -> str:
    text, place = "", 0
    for part in sorted(parts, key=lambda part: part.at):
        if part.at >= place or part.kind != "link":  # two writers may link the same words
            text += open_text[place : part.at] + part.text
            place = max(place, part.at + len(part.words))
    return text + open_text[place:]


def secrets_apart(text: str) -> tuple[str, str]:
    """Return what everyone may read of a text, and its secret parts as ordinary text.

    >>> secrets_apart("Quiet. %%A spy.%%")
    ('Quiet.', 'A spy.')
    """
    open_text, parts = parted(text)
    return open_text, "\n\n".join(revealed(part.text.strip()) for part in parts)
