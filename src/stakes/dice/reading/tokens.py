"""Cuts a formula into tokens, and keeps the place for a parser."""

import re
from collections.abc import Container, Iterator
from typing import NoReturn

from stakes.core.refusal import Malformed
from stakes.dice.mechanics.steps import FUNCTIONS

COMPARISONS = ("=", "<", "<=", ">", ">=")
KEEPS = ("k", "kh", "kl", "d", "dl", "dh")
KEYWORDS = ("and", "or", "not", "otherwise")
WORD = re.compile(r"(?<![\w)}%!])[^\W\d]\w*|(?<=[\d)])(?:and|or)\b", re.IGNORECASE)
"""Letters that do not hang on to dice."""

_BARE_PIECES = r"vs|versus|k[hl]?|d[hl]?|r[or]?|cs|f"
_NUMBERED_PIECES = r"min|max|m[ia]|ie|p[lh]|s[ad]?|[tex]"
_PIECE = re.compile(
    rf"[0-9]+|vs\.|{_NUMBERED_PIECES}|{_BARE_PIECES}|!!?|=[<>]|<>|[<>=]=?|\S", re.IGNORECASE
)
_NOTATION_ALONE = re.compile(rf"(?:{_BARE_PIECES})++|i?e|x", re.IGNORECASE)
_NOTATION_WITH_A_NUMBER = re.compile(
    rf"(?:{_NUMBERED_PIECES}|{_BARE_PIECES}|[0-9])++", re.IGNORECASE
)
_NUMBER_NEXT = re.compile(r" *[0-9<>=]")
_SPELLINGS = dict.fromkeys("−‐‑‒–—―⁃⸺﹘➖˗", "-") | dict.fromkeys("×✕✖⋅∗", "*")
_SPELLINGS |= {"➕": "+", "÷": "/", "≥": ">=", "≤": "<=", "≠": "<>"}
_SPELLINGS |= {"==": "=", "=>": ">=", "=<": "<=", "vs.": "vs", "versus": "vs"}
_SPELLINGS |= {"mi": "min", "ma": "max", "ie": "e", "pl": "dl", "ph": "dh", "sa": "s", "sd": "s"}


def is_notation(word: re.Match[str]) -> bool:
    """Whether a word is only pieces of dice notation, as `kh3` is and `ref` is not."""
    numbered = _NUMBER_NEXT.match(word.string, word.end()) or word[0][-1].isdigit()
    return bool(
        _NOTATION_ALONE.fullmatch(word[0])
        or (numbered and _NOTATION_WITH_A_NUMBER.fullmatch(word[0]))
    )


def is_call(word: re.Match[str]) -> bool:
    return word[0].lower() in FUNCTIONS and word.string[word.end() :].lstrip().startswith("(")


class Tokens:
    def __init__(self, text: str, names: Container[str]) -> None:
        self.text, self.at = text, 0
        placed_tokens = list(self._tokenize(names))
        self.tokens = [token for token, _ in placed_tokens] + [""]
        self.places = [place for _, place in placed_tokens] + [len(text)]

    def _tokenize(self, names: Container[str]) -> Iterator[tuple[str, int]]:
        """Yield each token and its place.

        A word that is no notation starts with “$”, so that no name is taken for a piece.
        """
        at = 0
        while piece := _PIECE.search(self.text, at):
            word = WORD.match(self.text, piece.start())
            if word and (word[0].casefold() in names or is_call(word) or not is_notation(word)):
                yield f"${word[0].casefold()}", word.start()
                at = word.end()
            else:
                yield _SPELLINGS.get(piece[0].lower(), piece[0].lower()), piece.start()
                at = piece.end()

    @property
    def next(self) -> str:
        return self.tokens[self.at]

    @property
    def word(self) -> str:
        """The next token, if it is a name, a function or a keyword."""
        return self.next[1:] if self.next.startswith("$") else ""

    def ahead(self, steps: int) -> str:
        return self.tokens[min(self.at + steps, len(self.tokens) - 1)]

    def take(self, *wanted: str) -> str:
        if (token := self.next) not in wanted:
            return ""
        self.at += 1
        return token

    def since(self, start: int) -> str:
        """What was written from that token up to this one."""
        return self.text[self.places[start] : self.places[self.at]].strip()

    def fail(self, problem: str) -> NoReturn:
        place = self.places[self.at]
        around = f"{self.text[max(0, place - 30) : place]}▸{self.text[place : place + 30]}"
        shown = "".join(letter if letter.isprintable() else " " for letter in around)
        raise Malformed(
            f"At letter {place + 1} of “{shown}”: {problem}.".replace("?.", "?"), "syntax"
        )

    def unexpected(self, hint: str) -> NoReturn:
        letters = re.compile(r"[^\W\d]{2,40}").match(self.text, self.places[self.at])
        token = letters[0] if letters else self.word or self.next
        problem = f"“{token}” cannot come here" if token.isprintable() else "a stray letter"
        self.fail(f"{problem if token else 'it ends too soon'}. {_HINTS.get(token.lower(), hint)}")


_HINTS = {
    ".": "Numbers are whole. Divide with /, which rounds down",
    ",": "Commas go inside braces, as in {1d6,1d8}kh1",
    ";": "Give one roll at a time, or repeat one, as in 6x4d6kh3",
    "h": "Keep the highest with kh, as in 4d6kh3",
    "l": "Keep the lowest with kl, as in 2d20kl1",
    "(": "Multiply with *, as in 2*(1d6+1). A number to keep or count cannot be in brackets",
    "f": "Failures come off a count, as in 3d10>=6f1",
    "p": "There are no penetrating dice",
    "vs": "Only two totals can be compared",
    **dict.fromkeys("[]", "A label goes in square brackets, and a sum in round ones"),
    **dict.fromkeys(COMPARISONS, "Compare two things at a time, and join comparisons with “and”"),
    **dict.fromkeys(KEEPS, "Keeping goes straight after dice, as in 4d6kh3"),
}
