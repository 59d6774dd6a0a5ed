"""The labels by which people mark something as secret.

There is one rule: a label is made only of words of secrecy and the small words that go with them,
whatever decorates it. So “🔒 GM only!” is one, and “Secret door” is not.
"""

import re
from functools import reduce

GM = r"(?:[gd]\.m\.|[gd]m|(?:game|dungeon)[ -]?master)"
_ANY_GM = rf"(?:{GM}|keeper|referee|storyteller|chorus)"
"""The other titles are ordinary words too, so they count only in a phrase."""
_SECRETS = (
    "secrets?|spoilers?|geheim(?:nis(?:se)?)?|secretos?|segredos?|segret[io]|секреты?|тайн[аы]"
)
_NOUNS = "notes?|only|info(?:rmation)?|eyes|section|stuff"
_SMALL_WORDS = rf"(?:{_NOUNS}|for|to|the|top|alert|warning|ahead)"
_GAP = r"(?:['’]?s)?[ _-]{0,3}"
_WORD_START, _WORD_END = r"(?<![^\W_])", r"(?![^\W_])"
_GMS_OWN = rf"{_ANY_GM}(?:['’]?s)?[\W_]{{0,4}}(?:eyes only|{_NOUNS}|secrets?)"
_FOR_THE_GM = rf"(?:(?:for (?:the )?)?{_GMS_OWN}|for (?:the )?{_ANY_GM})"
"""The phrases that are a label even among other words."""
_SECRECY = rf"(?:{_FOR_THE_GM}|{GM}|{_SECRETS}|private|hidden|confidential)"
LABEL = (
    rf"(?:(?:{_SMALL_WORDS}[ _-]){{0,3}}{_SECRECY}"
    rf"(?:{_GAP}(?:{_SECRECY}|{_SMALL_WORDS})){{0,4}}{_WORD_END})"
)
TITLE_START = (
    rf"(?:[^\w\n]{{0,9}}+(?:secret|spoiler|{LABEL})"
    rf"|[^\n<]{{0,200}}?(?:{_WORD_START}{_FOR_THE_GM}{_WORD_END}|\({LABEL}\)))"
)
"""A folded block's title, as far as what makes it secret."""

_BREAK = r"(?:[:;,.!|/&#()\[\]–—]|\s-\s|\band\b)"
_IN_A_TITLE = re.compile(
    rf"(?:^[\W\d_]*+|(?:(?<=>)|{_BREAK})[\W\d_]{{0,12}}+){LABEL}"
    rf"(?:[\W\d_]*+$|[*_=~\s\d]{{0,12}}?(?:{_BREAK}[*_=~]*|(?=<|%%)))"
    rf"|[(\[*_]{{0,3}}{_WORD_START}{_FOR_THE_GM}{_WORD_END}[)\]:*_]*",
    re.IGNORECASE,
)
_ALONE = re.compile(rf"(?=.*[*_:\[(])[\W_]*+{LABEL}[\W_]*", re.IGNORECASE)
_IN_BOLD = re.compile(r"\s*(\*\*|__)[^*_]+\1:?")

CLAUSE_START = r"""(?<![\w*=~:'’"“(\[])(?<!\w[-/.])(?<![\w'’"”] )"""
"""Anywhere but in the run of a sentence, as “I have a secret: …” is."""
_EMPHASIS = r"(?:[*_=~]{1,3}+|</?(?:b|i|u|em|strong)>)"
_EMOJI = r"(?:[\u2600-\u2bff\U0001f000-\U0001faff]\ufe0f? ?){0,3}+"
_NUMBERED = rf"{LABEL}(?: #?\d{{1,3}}| \([^()\n]{{0,40}}\))?"
_COLON = rf"{_EMPHASIS}? ?::?+{_EMPHASIS}?+"
_TAG = rf"(?:\({LABEL}\)|\[{LABEL}](?![(\]]))"
_LEAD_INS = (
    rf"{CLAUSE_START}{_EMOJI}(?:"
    rf"{_EMPHASIS}?{_EMOJI}{_NUMBERED}{_COLON}"  # Secret: …
    rf"|{_EMPHASIS}{_EMOJI}{_NUMBERED}"
    rf"(?:[.!]+{_EMPHASIS}|{_EMPHASIS}(?:[.!]| ?[-–—]+ ))"  # **Secret.** …
    rf"|{_EMPHASIS}{_FOR_THE_GM}{_EMPHASIS}"  # **GM only** …
    rf"|(?:{_SECRETS}|{_FOR_THE_GM}) [-–—] "  # Secret - …
    rf"|{_EMPHASIS}?{_TAG}{_EMPHASIS}?+(?= +\w))",  # [GM only] …
    # These mark a secret even in the run of a sentence.
    rf"(?<![\w*]){_EMPHASIS}{_NUMBERED}{_COLON}",
    rf"{_WORD_START}(?<!\[){_GMS_OWN}{_COLON}",
    rf"{_TAG}{_COLON}",
    rf"(?<= )#{{2,6}} {LABEL}:?",
)
LEAD_IN = re.compile(rf"(?:{'|'.join(_LEAD_INS)})[ \t]*+(?=\n?[^\s/])", re.IGNORECASE)
"""A label such as **Secret:**, before the words that it hides."""
LAST_WORD = re.compile(
    rf" ?{_EMPHASIS}?[(\[](?:{_SECRETS}|{_FOR_THE_GM})[)\]]{_EMPHASIS}?(?=[.!?](?!\S)|[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)
"""A label such as (secret), after the sentence that it hides."""
HINT = re.compile(rf"{_ANY_GM}|{_SECRETS}|private|hidden|confidential", re.IGNORECASE)
"""A quick test: a text without this has no label."""
STRETCH = 4_000
_MOST_LINES = 30
"""More than any label can reach over."""


def first_after(start: int, label: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Search for one of these labels, a stretch at a time, since no other thread runs meanwhile."""
    while start < len(text):
        end = _line_end(text, start + STRETCH)
        beyond = reduce(lambda at, _: _line_end(text, at), range(_MOST_LINES), end)
        if (found := label.search(text, start, beyond)) and found.start() < end:
            return found
        start = end
    return None


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def is_secret_title(title: str) -> bool:
    """Return whether a heading or a callout's title is a label, or has one as a part.

    >>> [*map(is_secret_title, ("3. Secrets", "Cellar (GM only)", "Secret door"))]
    [True, True, False]
    """
    return bool(HINT.search(title) and _IN_A_TITLE.search(title))


def is_label_line(line: str) -> bool:
    """Return whether a line is no heading, but stands for a secret one."""
    if len(line) > 80:
        return False
    return bool(_ALONE.fullmatch(line) or (_IN_BOLD.fullmatch(line) and is_secret_title(line)))


def without_labels(title: str) -> str:
    """Return what else a title says, if anything.

    >>> without_labels("GM Only - the trap"), without_labels("🔒 Secret!")
    ('the trap', '')
    """
    rest = " ".join(_IN_A_TITLE.sub(" ", title).split())
    rest = rest.strip("* ") if _IN_BOLD.fullmatch(title) else rest
    return rest if re.search(r"[^\W_]|%%|<!--", rest) else ""
