"""A rulebook's text: its TOML, the line at which each thing is written, and its faults."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import tomli

from stakes.rulebook.reading.written.punctuation import first_unclosed, straightened
from stakes.rulebook.reading.written.schema import LANGUAGE
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, TooLarge

MOST_BYTES = 200_000
_MOST_TOLD, _MOST_DOTS = 50, 30
_KEY = r"""(?:"[^"\n]*"|'[^'\n]*'|[\w-]++)"""
_KEYS = re.compile(rf"\s*+(\[*+)\s*+({_KEY}(?:\s*+\.\s*+{_KEY})*+)\s*+[\]=]")
_TOO_DEEP = re.compile(
    r"""(?<![\w-])(?:(?:[\w-]++|"[^"\n]{0,200}"|'[^'\n]{0,200}')[ \t]*+\.[ \t]*+)"""
    f"{{{_MOST_DOTS}}}"
)
_QUOTE_IT = 'Put words, dice and formulas in quotation marks, as in "2d6 + grit".'
_ADVICE = {
    "Invalid value": f"This is neither a number nor quoted words. {_QUOTE_IT}",
    "Expected newline": f"There is more here than one value. {_QUOTE_IT}",
    "Expected '='": 'Write name = value, with quotation marks round a name of "several words".',
    "Expected ']'": 'End a heading with ], and quote a name of several words: [moves."Try it"].',
    "Cannot": "This is given twice. Remove one, or rename it.",
    "Duplicate": "Something is given twice between these braces. Remove one.",
    "Unclosed": f"A comma is missing between two parts, or quotation marks. {_QUOTE_IT}",
    "Unterminated": 'Close the quotation marks. Text of several lines goes between """ and """.',
    "Illegal character": 'Close the quotation marks, or put several lines between """ and """.',
    "Unescaped": "A \\ has a special meaning here. Write it twice, or leave it out.",
    "Invalid initial": "A name is missing here, or there is a comma too many.",
    "Invalid statement": "This is no [heading] and no name = value. Put a # before a comment.",
}
_A_FLAG = re.compile(r"= *(yes|no|on|off|true|false)\b *($|[,}])", re.IGNORECASE)
_QUOTES_IN_QUOTES = re.compile(r'= *"[^"\n]*[ (]"[\w{]\Z')

Path = Sequence[str | int]


class Problem(NamedTuple):
    line: int
    cause: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


class Faulty(Malformed):
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = sorted(set(problems))[:_MOST_TOLD]
        super().__init__(" ".join(map(str, self.problems)), "rulebook")


class Source:
    def __init__(self, text: str, language: int = LANGUAGE) -> None:
        if len(text.encode(errors="replace")) > MOST_BYTES:
            raise TooLarge(f"A rulebook can be at most {MOST_BYTES // 1_000} kB.")
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        text = straightened(text) if language > 1 else text
        self.language, self.lines = language, text.split("\n")
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        self.tables = self._tables(text)
        self._places = self._keys()

    def fault(self, path: Path, cause: str, near: str = "") -> None:
        if len(self.problems) > 4 * _MOST_TOLD:
            raise Faulty(self.problems)
        self.problems.append(Problem(self.line_of(path, near), cause))

    def warn(self, path: Path, cause: str, near: str = "") -> None:
        """Note what is legal, but is unlikely to be meant."""
        self.warnings.append(Problem(self.line_of(path, near), cause))

    def line_of(self, path: Path, near: str = "") -> int:
        """Return the line of a key, or the first from there on that holds the words `near`."""
        keys = tuple(key_of(str(step)) for step in path)
        depth = next(n for n in range(len(keys), -1, -1) if keys[:n] in self._places)
        line = self._places[keys[:depth]]
        for words in filter(None, (*keys[depth:], near.strip())):
            following = enumerate(self.lines[line : line + 80], line)
            if not words.isdigit():
                found = (
                    number for number, text in following if words in text or words in key_of(text)
                )
                line = next(found, line)
        return line + 1

    def _tables(self, text: str) -> dict[str, Any]:
        """Read the TOML, or raise its first fault: what follows one is too often blamed wrongly."""
        for number, written in enumerate(self.lines, 1):
            if written.count(".") >= _MOST_DOTS and _TOO_DEEP.search(written):
                raise Faulty([Problem(number, "This name has too many dots.")])
        # tomli also reads braces over several lines, but is compiled, and holds up other threads.
        with suppress(RecursionError, ValueError):
            return tomllib.loads(text)
        try:
            return tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            place, message = min(error.pos, len(text.rstrip())), error.msg
        except (RecursionError, ValueError):
            raise Faulty(
                [Problem(1, "Something is nested too deeply, or a number is too long.")]
            ) from None
        line = _line_at(text, place)
        if (unclosed := first_unclosed(text)) and unclosed.place <= place:
            raise Faulty([Problem(_line_at(text, unclosed.place), unclosed.cause)])
        advice = (advice for start, advice in _ADVICE.items() if message.startswith(start))
        cause = next(advice, "This cannot be read. Check it against an example.")
        if message.startswith("Invalid value") and _A_FLAG.search(self.lines[line - 1]):
            cause = "Write true or false, in small letters."
        elif _QUOTES_IN_QUOTES.search(text, text.rfind("\n", 0, place) + 1, place + 1):
            cause = """Words in "marks" are inside others. Put 'single marks' round the whole."""
        if (
            message.startswith("Unclosed")
            and not text[text.rfind("\n", 0, place) + 1 : place].strip()
        ):
            line = _line_at(text, len(text[:place].rstrip()))  # the comma belongs on the line above
        raise Faulty([Problem(line, cause)])

    def _keys(self) -> dict[tuple[str, ...], int]:
        places: dict[tuple[str, ...], int] = {(): 0}
        table: tuple[str, ...] = ()
        in_text = False
        for number, line in enumerate(self.lines):
            if not in_text and (written := _KEYS.match(line)):
                keys = tuple(map(key_of, re.findall(_KEY, written[2])))[:8]
                path, table = (keys, keys) if written[1] else (table + keys, table)
                for depth in range(1, len(path) + 1):
                    places.setdefault(path[:depth], number)
            in_text ^= (line.count('"""') + line.count("'''")) % 2 == 1
        return places


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1
