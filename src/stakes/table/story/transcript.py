"""The story as Markdown."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from stakes.core.text.words import listed
from stakes.table.story.emphasis import emphasised
from stakes.table.story.markdown import as_plain_markdown
from stakes.table.story.paragraphs import Paragraph
from stakes.table.story.passages import ToldLine
from stakes.table.table import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!@$^{}]|(?<=\w):(?=//)|(?<=www)\.")
_LIST_START = re.compile(r"^([^\S\n]*+\d*+)([-+=.)])", re.MULTILINE)


def byline(table: Table[Any]) -> str:
    players = [seat.name for seat in table.log.knowledge.public.seats.values()]
    return f"{table.cover.title}, played by {listed(players)}."


def markdown(table: Table[Any], story: Iterable[Paragraph]) -> str:
    blocks = [f"# {_escaped(table.name)}", f"*{_escaped(byline(table))}*"]
    blocks += (block for paragraph in story for told in paragraph for block in _blocks(told))
    return "\n\n".join(blocks) + "\n"


def _blocks(told: ToldLine) -> Iterator[str]:
    line = told.line
    text = _escaped(f"{line.text} (secret)" if told.secret else line.text)
    details = [f"{name}: {fact}" for name, fact in line.facts]
    details += [f"{dice.who}: {', '.join(map(str, dice.faces))}" for dice in line.dice]
    if line.tone == "heading":
        yield f"## {text}"
    else:
        text = f"**{text}**" if line.tone in ("talk", "opening", "lesson") else text
        yield f"{text} ({_escaped(' '.join('; '.join(details).split()))})" if details else text
    if line.quote:
        quote = (
            as_plain_markdown(line.quote, _escaped)
            if line.page
            else emphasised(line.quote, _escaped, False)
        )
        rows = (row.rstrip() if line.page else row.strip() for row in quote.splitlines())
        yield "\n".join(f"> {row}  " if row else ">" for row in rows).rstrip()


def _escaped(written: str) -> str:
    r"""Return whatever someone typed, as Markdown that shows just that.

    >>> print(_escaped("1. <b>@all</b>"))
    1\. \<b\>\@all\</b\>
    """
    return _LIST_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", written))
