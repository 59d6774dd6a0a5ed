"""What Obsidian adds to Markdown, as rules for markdown-it: callouts, tasks, highlights, HTML."""

import re
from typing import Any

_CALLOUT = re.compile(r"\[!([^\]|\n]{1,40})(?:\|[^\]\n]*)?][+-]? *(.*)\n?")
_TASK = re.compile(r"\[(.)] +")
_BLOCK_ID = re.compile(r"(?:^| )\^[\w-]{3,40}$", re.MULTILINE)
_HIGHLIGHT = re.compile(r"==(?=\S)([^=\n]{1,500})==")
_INLINE_TAGS = "a abbr b big cite code del em font i ins kbd mark s small span strong sub sup u"
_BLOCK_TAGS = (
    "article aside blockquote body br caption center col colgroup dd details div dl dt figcaption "
    "figure footer h1 h2 h3 h4 h5 h6 header hr html iframe img li ol p pre section summary table "
    "tbody tfoot thead tr ul"
)
_TAG = re.compile(
    r"<style\b.{0,5000}?</style>|</?([a-z][a-z\d]*)(?:\s[^<>]{0,2000})?/?>", re.I | re.S
)
_LEFT_BY_TAG = {
    **dict.fromkeys((*_INLINE_TAGS.split(), ""), ""),
    **dict.fromkeys(_BLOCK_TAGS.split(), "<br>"),
    **dict.fromkeys(("td", "th"), " "),
}
_SPARE_BREAKS = re.compile(r"(?<=<p>)(?:\s*<br>)+|(?:\s*<br>)+(?=\s*(?:</p>|<br>))")


def extend(parser: Any) -> None:
    parser.core.ruler.before("inline", "obsidian_blocks", _blocks)
    parser.inline.ruler.before("html_inline", "tag", _tag)
    parser.inline.ruler.before("emphasis", "highlight", _highlight)
    parser.disable("code")  # or the indented text of some HTML would be taken for it


def tidied(html: str) -> str:
    """Return the HTML without the empty lines that dropped tags have left."""
    return re.sub(r"<p>\s*</p>\n", "", _SPARE_BREAKS.sub("", html))


def _blocks(state: Any) -> None:
    for place, token in enumerate(state.tokens):
        if token.type != "inline":
            continue
        token.content = _BLOCK_ID.sub("", token.content)
        holder = state.tokens[max(0, place - 2)]
        if holder.type == "blockquote_open" and (callout := _CALLOUT.match(token.content)):
            holder.attrSet("class", "callout")
            title = callout[2].strip("* ") or callout[1].strip().capitalize()
            token.content = f"**{title}**\n{token.content[callout.end() :]}".rstrip()
        elif holder.type == "list_item_open" and (task := _TASK.match(token.content)):
            holder.attrSet("class", "task")
            token.content = f"{'☐' if task[1] == ' ' else '☑'} {token.content[task.end() :]}"


def _tag(state: Any, silent: bool) -> bool:
    """Leave out a tag of HTML, so that just its text shows. Any other <word> stays as typed."""
    tag = _TAG.match(state.src, state.pos, state.posMax)
    if tag is None or (left := _LEFT_BY_TAG.get((tag[1] or "").lower())) is None:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = left
    state.pos = tag.end()
    return True


def _highlight(state: Any, silent: bool) -> bool:
    if not (highlight := _HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("html_inline", "", 0)
        token.content = f"<mark>{state.md.renderInline(highlight[1], state.env)}</mark>"
    state.pos = highlight.end()
    return True
