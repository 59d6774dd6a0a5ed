"""Parting a text into what everyone may read and its secret parts, and putting those back."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stakes.core.data import Data, replace
from stakes.core.text.secret_parts import Kind, Span, closed, revealed, spans

_MOST_TRIED = 30
"""Parts, when some have lost their place: each try reads the whole text."""
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")


class SecretPart(Data, omit_defaults=True):
    at: int
    """Its place in the open text."""
    text: str
    """With the space around it that would have shown that something was there."""
    kind: Kind
    words: str = ""
    """Of a link: what stands for it in the open text."""
    target: str = ""


class Parted(NamedTuple):
    open: str
    parts: tuple[SecretPart, ...]


def parted(text: str) -> Parted:
    """The open text, which shows no gap where a secret part was, and those parts.

    >>> parted("It grinds %%bones%% at [[The witching hour|night]].\\n\\n%%Why?%%").open
    'It grinds at night.'
    """
    open_, place, parts = "", 0, list[SecretPart]()
    for span in spans(text):
        before = open_ + text[place : span.start]
        open_, end = _without_a_gap(before, text, span)
        whole = before[len(open_) :] + text[span.start : end]
        parts.append(SecretPart(len(open_), whole, span.kind, span.words, span.target))
        open_, place = open_ + span.words, max(end, place)
    open_ += text[place:]
    if not parts:
        return Parted(text, ())
    place = end = len(open_.rstrip())
    for number, part in enumerate(parts):
        if part.at > end:
            parts[number] = replace(part, at=end, text=open_[place : part.at] + part.text)
            place = part.at
    return Parted(open_[:end], tuple(parts))


def woven(open_: str, parts: Sequence[SecretPart]) -> str:
    """The open text with these parts in it, where each is sure to be found secret again.

    Another's edit can spoil a part's place: a section would swallow what was added below it.
    Such parts go to the end.
    """
    if not parts:
        return open_
    if parted(text := _inserted(open_, parts)).open == open_:
        return text
    staying = [part for part in parts if part.kind == "link"]
    for part in [part for part in parts if part.kind != "link"][:_MOST_TRIED]:
        if parted(_inserted(open_, [*staying, part])).open == open_:
            staying.append(part)
    for stay in (staying, [part for part in parts if part.kind == "link"]):
        last = sorted((part for part in parts if part not in stay), key=_is_a_section)
        ends = (_by_itself(part) for part in last)
        if parted(text := "\n\n".join([_inserted(open_, stay), *ends]).strip()).open == open_:
            break
    return text


def _without_a_gap(before: str, text: str, span: Span) -> tuple[str, int]:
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


def _by_itself(part: SecretPart) -> str:
    """Return a part's text in a form that is wholly secret with nothing around it."""
    text = closed(part.text.strip())
    return f"%%{text.replace('%%', '% %')}%%" if part.kind != "link" and parted(text).open else text


def _is_a_section(part: SecretPart) -> bool:
    return part.kind == "section"


def _inserted(open_: str, parts: Iterable[SecretPart]) -> str:
    text, place = "", 0
    for part in sorted(parts, key=lambda part: part.at):
        if part.at >= place or part.kind != "link":  # two writers may link the same words
            text += open_[place : part.at] + part.text
            place = max(place, part.at + len(part.words))
    return text + open_[place:]


def secrets_apart(text: str) -> tuple[str, str]:
    """Return what everyone may read of a text, and its secret parts as ordinary text.

    >>> secrets_apart("Quiet. %%A spy.%%")
    ('Quiet.', 'A spy.')
    """
    open_, parts = parted(text)
    return open_, "\n\n".join(revealed(part.text.strip()) for part in parts)
