"""A rulebook's text: its TOML, and the line at which each thing is written."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import tomli

from stakes.rulebook.book.schema import key_of
from stakes.rules import Malformed, TooLarge

MOST_BYTES = 200_000
_MOST_REREAD, _MOST_TOLD = 500_000, 50
_KEY = r"""(?:"[^"\n]*"|'[^'\n]*'|[\w-]++)"""
_KEYS = re.compile(rf"\s*+(\[*+)\s*+({_KEY}(?:\s*+\.\s*+{_KEY})*+)\s*+[\]=]")
_FIXES = {
    "Invalid value": "Put words, dice and formulas in quotation marks",
    "Expected newline": "Put a formula in quotation marks, and each key on a line of its own",
    "Expected '='": 'Write name = value, with quotation marks round a name of "several words"',
    "Expected ']'": 'Close the heading, with quotation marks round a name of "several words"',
    "Cannot": "It is given twice. Remove one",
    "Unclosed": "Close it on this line, and put a comma between its parts",
    "Unterminated": 'Close the quotation marks. Text of several lines goes between """ and """',
    "Illegal character": 'Close the quotation marks, or put several lines between """ and """',
    "Invalid initial": "Check the braces and commas, and keep all that is in braces on one line",
}
_SLIPS = (
    (r"= *[“‘](.*)[”’]$", r'= "\1"', 'Use plain quotation marks: "'),
    (r"= *(yes|on|true)\b(?= *($|[,}]))", "= true", "Write true or false"),
    (r"= *(no|off|false)\b(?= *($|[,}]))", "= false", "Write true or false"),
)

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
    def __init__(self, text: str) -> None:
        if len(text.encode(errors="replace")) > MOST_BYTES:
            raise TooLarge(f"A rulebook can be at most {MOST_BYTES // 1_000} kB.")
        self.lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
        self.problems: list[Problem] = []
        self.tables = self._tables(len(text))
        self._places = self._keys()

    def fault(self, path: Path, cause: str, near: str = "") -> None:
        """At the line of this key, or at the first from there on that holds the words `near`."""
        if len(self.problems) > 4 * _MOST_TOLD:
            raise Faulty(self.problems)
        keys = tuple(key_of(str(step)) for step in path)
        depth = next(n for n in range(len(keys), -1, -1) if keys[:n] in self._places)
        line = self._places[keys[:depth]]
        for words in filter(None, (*map(str, path[depth:]), near.strip())):
            found = (n for n, it in enumerate(self.lines[line : line + 80], line) if words in it)
            line = next(found, line) if not words.isdigit() else line
        self.problems.append(Problem(line + 1, cause))

    def _tables(self, size: int) -> dict[str, Any]:
        """A line that is no TOML is noted and passed over, so that later faults are found too."""
        lines = [*self.lines]
        for _ in range(min(20, _MOST_REREAD // (size + 1))):
            try:
                return tomli.loads(text := "\n".join(lines))
            except tomli.TOMLDecodeError as error:
                cause, at_the_end, line = error.msg[:100], error.pos >= len(text), error.lineno
            except (RecursionError, ValueError):
                cause, at_the_end = "It is nested too deeply, or a number is too long", True
            fix = next((fix for start, fix in _FIXES.items() if cause.startswith(start)), "")
            line = self._last_opened() if at_the_end else line
            broken, lines[line - 1] = lines[line - 1].strip(), ""
            for slip, meant, advice in _SLIPS:  # read on as was meant, to blame no other line
                if (mended := re.sub(slip, meant, broken, flags=re.IGNORECASE)) != broken:
                    lines[line - 1], fix = mended, advice
            if line not in (it.line for it in self.problems):
                fix = fix or "Check it against an example"
                self.problems.append(Problem(line, f"{cause}. {fix}."))
            if at_the_end or broken.startswith("[") or '"""' in broken or not broken:
                break
        raise Faulty(self.problems)

    def _last_opened(self) -> int:
        opening = [n for n, it in enumerate(self.lines, 1) if re.search(r'= *("""|\[)', it)]
        return opening[-1] if opening else len(self.lines)

    def _keys(self) -> dict[tuple[str, ...], int]:
        places: dict[tuple[str, ...], int] = {(): 0}
        table, in_text = tuple[str, ...](), False
        for number, line in enumerate(self.lines):
            if not in_text and (found := _KEYS.match(line)):
                keys = tuple(map(key_of, re.findall(_KEY, found[2])))[:8]
                path, table = (keys, keys) if found[1] else (table + keys, table)
                for depth in range(1, len(path) + 1):
                    places.setdefault(path[:depth], number)
            in_text ^= (line.count('"""') + line.count("'''")) % 2 == 1
        return places
