"""Finding the parts of a page or a scene that are for its writer alone.

Where it is unclear how far a secret runs, it runs further: its writer sees that, and can mend it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stakes.core.refusal import Malformed
from stakes.core.text import secret_labels
from stakes.core.text.secret_labels import (
    LABEL,
    TITLE_START,
    first_after,
    is_secret_title,
    without_labels,
)

Kind = Literal["remark", "callout", "section", "link"]

_MASK = "\0"
"""The stand-in for each letter of a secret that is found already. Nobody can type it."""
_REMARK = re.compile(
    r"(?=[%<|(\[!`])(?:"  # which spares most letters the rest
    r"(%%).*?(?:%%|\Z)|(<!--).*?(?:-->|\Z)"
    r"|(?<!\|)(\|\|)(?![\s|:-])[^|\n]++\|\|"  # Discord's spoiler, and not a table's empty cell
    # An element that a browser or Foundry would hide. With its like inside, its end is unclear.
    r"|(<(?P<tag>section|div|span|p|aside)\b[^<>]{0,200}?"
    r"(?:secret|spoiler|hidden|display: *none|\b[gd]m)[^<>]{0,200}>)"
    r"(?:(?:(?!</?(?P=tag)\b).)*+</(?P=tag)>|.*)"
    rf"|(<details>\s{{0,20}}<summary>(?:<\w+>)?{TITLE_START}.{{0,200}}?</summary>)"
    r".*?(?:</details>|\Z)"
    rf"|(\([*_]{{0,2}}{LABEL}[*_]{{0,2}}::?[*_]{{0,2}})(?:[^()]|\([^()]*+\))*+(?:\)|.*)"
    rf"|((?<!\[)!?\[[*_]{{0,2}}{LABEL}[*_]{{0,2}}::?[*_]{{0,2}})"
    r"(?:[^\[\]]|\[\[[^\[\]]*+]]|\[[^\[\]]*+])*+(?:](?:\([^()\n]*+\))?|.*)"
    rf"|(```ad-(?:(?:secret|[gd]m)\b|\w+\s+title:{TITLE_START}[^\n`]*+)).*?(?:```|\Z))",
    re.DOTALL | re.IGNORECASE,
)
_CLOSINGS = {"%%": "%%", "<!": "-->", "||": "||", "``": "```", "(": ")", "[": "]", "![": "]"}
"""The mark that closes a remark, by how the remark starts."""
_FOLD_TITLE = re.compile(r"(?:<summary>|\stitle:)(.*)", re.DOTALL | re.IGNORECASE)
_LINE = re.compile(r"^.*\n?", re.MULTILINE)
_CALLOUT = re.compile(r"(?P<margin>[-*+\d.)>\s]*+)\[!(?P<kind>[^\]\n]*+)][+-]?(?P<title>.*)")
_SECRET_KIND = re.compile(
    rf" *(?:\w+\|)?(?:secret|spoiler|private|hidden|[gd]m(?:note|only|_)|{LABEL})", re.IGNORECASE
)
_MARGIN = re.compile(
    r"(?P<indent>[ \t]*)(?P<quote>(?:> ?)*)(?P<inner>[ \t]*)(?P<item>(?:[-*+]|\d+[.)]) )?"
)
_HTML_HEADING = re.compile(r"\s*<h([1-6])\b[^<>]*>([^<]*)<.*", re.IGNORECASE)
_HEADING = re.compile(r"[-*+>\s]*?(#{1,6})(.*)")
_ENDS_A_SECTION = re.compile(r" {0,3}(#{1,6})(?:\s|\Z)")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|-+)\s*")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_FULL_STOP = re.compile(r"[.!?]\W{0,2}? +(?=\S)")
_TABLE = re.compile(r"^(?P<head>[^|\n]*+\|.*)\n(?=.*\|)[ |:>]*+-[ |:-]*+$(?:\n[^|\n]*+\|.*)*", re.M)
_LOWEST_RANK = 7
"""The rank of a label in bold or with a colon, which any heading ends."""
_LINK = re.compile(
    r"\[\[(?P<page>[^\[\]|\n]++)\|(?P<words>[^\[\]]*+)]]"
    r"|\[\[(?=[^\[\]|\n]*?[/#])(?P<filed>(?:[^\[\]|/#\n]++/)*+(?P<title>[^\[\]|/#\n]++)[^\[\]|\n]*+)]]"
    r"|(?<![!\[])\[(?P<text>[^\[\]]*+)]\((?P<path>(?:[^()\n]|\([^()\n]*+\))++)\)"
    r"|^ {0,3}\[[^\^\]\n]++]: *(?P<defined>.+\.md)\b.*",
    re.MULTILINE,
)
_EXTERNAL_LINK = re.compile(r"<?(?:#|//|(?!obsidian:)[a-z][a-z\d+.-]*:(?! ))", re.IGNORECASE)
_PICTURE_FILE = r"\.(?:jpe?g|png|gif|webp|bmp|tiff?|avif|hei[cf])\b"
PICTURE = re.compile(
    rf"!\[\[[^\[\]|\n]*{_PICTURE_FILE}|!\[[^\[\]]*]\((?!\w+://)[^\[)\n]*{_PICTURE_FILE}", re.I
)


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind
    opening: str = ""
    """What makes it secret: its marker, or its first line."""
    words: str = ""
    """The words that everyone reads in place of a link."""
    target: str = ""


def spans(text: str) -> list[Span]:
    """The secret parts of a text, in order. One that lies inside another is left out.

    >>> [span.kind for span in spans("A %%b%% [[C|d]]\\n\\n## GM Notes\\n%%e%%")]
    ['remark', 'link', 'section']
    """
    outermost: list[Span] = []
    for span in sorted(_nested_spans(text), key=lambda span: (span.start, -span.end)):
        if not outermost or span.start >= outermost[-1].end:
            outermost.append(span)
        elif span.end > outermost[-1].end:
            outermost[-1] = outermost[-1]._replace(end=span.end)
    return outermost


def still_open(text: str) -> str:
    """What must be put before the rest of a text that is cut here, for its secrets to stay so.

    >>> still_open("Bees.\\n# Secret\\nShe %%forged")
    '# Secret\\n%%'
    """
    reaching = (span for span in _nested_spans(text + "_") if span.end > len(text))
    openings = (span.opening for span in sorted(reaching) if span.kind != "link")
    return "".join(opening if len(opening) < 500 else "# Secret\n" for opening in openings)


def closed(text: str) -> str:
    """Return the text with its last remark closed, if that was left open."""
    remarks = [span for span in _nested_spans(text + "_") if span.kind == "remark"]
    return text + (_closing(remarks[-1]) if remarks and remarks[-1].end > len(text) else "")


def revealed(part: str) -> str:
    """One secret part as ordinary text.

    >>> revealed("%%a%%"), revealed("> [!secret] Truth\\n> b"), revealed("## GM Notes\\nc")
    ('a', '> Truth\\n> b', 'c')
    >>> revealed("## Tactics (GM only)\\nd")
    '## Tactics\\nd'
    """
    match spans(part):
        case [Span(kind="remark", opening=""), *_] if table := _TABLE.match(part):
            heads = (" " if is_secret_title(head) else head for head in table["head"].split("|"))
            return "|".join(heads) + part[table.end("head") :]
        case [Span(kind="remark", opening=""), *_]:
            return secret_labels.LAST_WORD.sub("", part)
        case [Span(kind="remark") as remark, *_]:
            words = part.removeprefix(remark.opening.rstrip()).removesuffix(_closing(remark))
            fold = _FOLD_TITLE.search(remark.opening)
            title = without_labels(re.sub(r"</?\w+>", "", fold[1])) if fold else ""
            return f"{title}\n{words.strip()}".strip()
        case [Span(kind="callout"), *_] if callout := _CALLOUT.search(part):
            title = callout["title"].strip()
            title = without_labels(title) if is_secret_title(title) else title
            first = f"{part[: callout.end('margin')].rstrip(' ')} {title}".rstrip()
            return (first + part[callout.end() :]).strip()
        case [Span(kind="section", opening=opening), *_]:
            first, *below = part.split("\n")
            heading = _HEADING.fullmatch(first)
            start = heading.start(2) if heading else 0
            if title := without_labels(first[start:]):
                return "\n".join([f"{first[:start]} {title}".strip(), *below])
            return "\n".join(below[opening.count("\n") - 1 :]).strip()
    return part


def has_secret_picture(text: str) -> bool | None:
    """Whether the first picture that a text names is in a secret part. None if it names none."""
    if not (first := PICTURE.search(text)):
        return None
    return any(span.start <= first.start() < span.end for span in spans(text))


def names_in_secret(text: str) -> bool:
    """Whether a secret part names any picture's file."""
    return any(PICTURE.search(text, span.start, span.end) for span in spans(text))


def require_open(title: str) -> None:
    if spans(f". {title}"):
        raise Malformed("A title cannot hold a secret part. Put that in the text.", "secret_title")


def _closing(remark: Span) -> str:
    if remark.opening.endswith(" "):  # a label, which ends with its paragraph
        return ""
    if tag := re.match(r"<(\w+)", remark.opening):
        return f"</{tag[1]}>"
    return next((end for start, end in _CLOSINGS.items() if remark.opening.startswith(start)), "")


def _nested_spans(text: str) -> list[Span]:
    remarks = [
        Span(*remark.span(), "remark", next(filter(None, remark.groups())))
        for remark in _REMARK.finditer(text)
    ]
    masked = _masked(text, remarks)
    lines = [line for line in _LINE.findall(masked) if line]
    blocks = sorted(_block_spans(text, lines))
    masked = _masked(masked, blocks)
    has_a_hint = first_after(0, secret_labels.HINT, masked)
    finders = (_labelled_spans, _sentences, _tables) if has_a_hint else ()
    labelled = [span for found_in in finders for span in found_in(masked)]
    return [*remarks, *blocks, *labelled, *_link_spans(_masked(masked, labelled))]


def _labelled_spans(text: str) -> Iterator[Span]:
    """Yield each label with the rest of its paragraph, item or quotation, and what hangs below."""
    end = 0
    while label := first_after(end, secret_labels.LEAD_IN, text):
        lines = _LINE.finditer(text, text.rfind("\n", 0, label.start()) + 1)
        first = next(lines)
        end, after_a_gap = first.start() + len(first[0].rstrip()), False
        for line in lines:
            if not line[0].strip():
                after_a_gap = True
            elif _continues(first[0], line[0], after_a_gap):
                end = line.start() + len(line[0].rstrip())
                after_a_gap = False
            else:
                break
        yield Span(label.start(), end, "remark", label[0].rstrip() + " ")


def _sentences(text: str) -> Iterator[Span]:
    """Yield each sentence that ends in a label."""
    end = 0
    while label := first_after(end, secret_labels.LAST_WORD, text):
        margin = _MARGIN.match(text, text.rfind("\n", 0, label.start()) + 1)
        first = max(end, margin.end() if margin else 0)
        stops = (stop.end() for stop in _FULL_STOP.finditer(text, first, label.start()))
        start, end = (
            max(stops, default=first),
            label.end() + text.startswith((".", "!", "?"), label.end()),
        )
        if text[start : label.start()].strip():
            yield Span(start, end, "remark")


def _tables(text: str) -> Iterator[Span]:
    """Yield the whole of each table that has a label at the head of a column."""
    for table in _TABLE.finditer(text):
        if any(map(is_secret_title, table["head"].split("|"))):
            yield Span(*table.span(), "remark")


def _continues(first: str, line: str, after_a_gap: bool) -> bool:
    above, below = _MARGIN.match(first), _MARGIN.match(line)
    assert above and below
    depth_above, depth = (
        len((margin["indent"] + margin["inner"]).expandtabs(4)) for margin in (above, below)
    )
    if depth > depth_above:
        return True
    if below["item"]:  # the next item of its own list is another matter
        return not above["item"] and (not after_a_gap or first.rstrip().endswith(":"))
    starts_a_block = line.lstrip().startswith(("#", "| ")) or (
        below["quote"] and not above["quote"]
    )
    return not (after_a_gap or starts_a_block)


def _masked(text: str, hidden: list[Span]) -> str:
    letters = list(text) if hidden else []
    for span in hidden:
        letters[span.start : span.end] = _MASK * (span.end - span.start)
    return "".join(letters) or text


def _block_spans(text: str, masked_lines: list[str]) -> Iterator[Span]:
    starts = [0]
    for line in masked_lines:
        starts.append(starts[-1] + len(line))
    # A heading is judged as it reads, whatever its links lead to.
    lines = [_LINK.sub(_link_words, line).replace(_MASK, "") for line in masked_lines]
    section_end = callout_end = 0
    for number, line in enumerate(lines):
        if number >= callout_end and (callout := _secret_callout(line)):
            callout_end = _end_of_callout(masked_lines, number, callout["margin"].count(">"))
            opening = f"{callout['margin']}[!secret]\n"
            yield Span(starts[number], starts[callout_end], "callout", opening)
        elif number >= section_end and (heading := _secret_heading(lines, number)):
            rank, length = heading
            section_end = _end_of_section(lines, number + length, rank, underlined=length > 1)
            opening = "".join(lines[number : number + length]).rstrip("\n")
            yield Span(starts[number], starts[section_end], "section", f"{opening}\n")


def _secret_callout(line: str) -> re.Match[str] | None:
    """Return the callout that starts on this line, if its kind or its title makes it secret."""
    callout = _CALLOUT.match(line)
    if callout and (_SECRET_KIND.match(callout["kind"]) or is_secret_title(callout["title"])):
        return callout
    return None


def _end_of_callout(lines: list[str], first: int, depth: int) -> int:
    """Return the number of the first line after a callout.

    A line that lacks its > still belongs to it, as in Markdown, until one that is blank.
    """
    for number in range(first + 1, len(lines)):
        line = lines[number]
        blank = not line.replace(">", "").strip() and line.count(">") < max(depth, 1)
        if blank or _ENDS_A_SECTION.match(line):
            return number
    return len(lines)


def _secret_heading(lines: list[str], number: int) -> tuple[int, int] | None:
    """The rank of the secret heading on this line, if there is one, and how many lines it takes."""
    line = lines[number].rstrip()
    if heading := _HTML_HEADING.fullmatch(line):
        return (int(heading[1]), 1) if is_secret_title(heading[2]) else None
    if heading := _HEADING.fullmatch(line):
        return (len(heading[1]), 1) if is_secret_title(heading[2]) else None
    if (rank := _underlined_rank(lines, number)) and is_secret_title(line):
        return rank, 2
    return (_LOWEST_RANK, 1) if secret_labels.is_label_line(line) else None


def _underlined_rank(lines: list[str], number: int) -> int | None:
    underline = number + 1 < len(lines) and _UNDERLINE.fullmatch(lines[number + 1])
    return (1 if underline[1] else 2) if underline and lines[number].strip() else None


def _end_of_section(lines: list[str], first: int, rank: int, underlined: bool) -> int:
    """Return the number of the first line after a section.

    Dashes under a line are as often a rule as a heading, so they end only their own kind.
    """
    fence = ""
    for number in range(first, len(lines)):
        if marker := _FENCE.match(lines[number]):
            fence = "" if fence and marker[1].startswith(fence) else fence or marker[1]
        elif not fence:
            heading = _ENDS_A_SECTION.match(lines[number])
            heading_rank = (
                len(heading[1]) if heading else underlined and _underlined_rank(lines, number)
            )
            if heading_rank and heading_rank <= rank:
                return number
    return len(lines)


def _link_spans(masked: str) -> Iterator[Span]:
    for link in _LINK.finditer(masked):
        page = link["page"] or link["filed"]
        target = page or link["path"] or link["defined"]
        embedded = masked[link.start() - 1 : link.start()] == "!"
        is_picture = embedded and PICTURE.match(masked, link.start() - 1)
        if not (is_picture or (not page and _EXTERNAL_LINK.match(target))):
            yield Span(link.start() - embedded, link.end(), "link", "", _link_words(link), target)


def _link_words(link: re.Match[str]) -> str:
    return (link["words"] or link["title"] or link["text"] or "").replace(_MASK, "")
