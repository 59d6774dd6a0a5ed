"""How each kind of step is written."""

import re
from collections.abc import Iterator

from stakes.rulebook.reading.written.schema import QUOTED
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, quoted, suggest

PATH = r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)*+"
LABEL = rf"{QUOTED}|.+?"
PARTS = re.compile(rf"(?:{QUOTED}|[^;])+")
BLOCK = re.compile(
    rf"(if|else|otherwise|for each|while)\b((?:{QUOTED}|[^:])*+):(.*)", re.IGNORECASE
)
_ARGUMENT = re.compile(rf"(?:{QUOTED}|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^,])+")
SLIP = re.compile(r"^[\w.]+ *=(\+|[-−] )|, *\w+ *[-+−]=")
SLIP_SINCE_LANGUAGE_1 = re.compile(r"^[\w.]+ *(=[-−]|[-+−]?= *\d+ +and )")
FORMS = {
    "change": rf"({PATH}) *([-+−–]?=) *(.+)",
    "let": r"let +(\w+) *= *(.+)",
    "reset": rf"reset +({PATH})",
    "gain": rf"gain +({PATH}) +({QUOTED}|{PATH})(?: +with +(.+))?",
    "lose": rf"lose +({PATH})(?: +({QUOTED})| +where +(.+))?",
    "say": rf"(say|whisper) +({QUOTED})",
    "draw": rf"draw +({LABEL})(?: +at +(.+?))?(?: +into +({PATH}))?",
    "shuffle": rf"shuffle +({LABEL})",
    "make": rf"make +({LABEL})(?: +by +({PATH}))?(?: +against +({PATH}))?(?: +with +(.+))?",
    "then": rf"then +({LABEL})",
    "ask": r"ask +(.+)",
    "roll": r"roll",
    "pass_turn": rf"pass +turn +to +({PATH})",
    "stop": r"stop",
    "end_game": r"end +(?:the +)?game",
}
IN_A_COST = ("change", "reset", "gain", "lose")
EXAMPLES = (
    'stress += 2, reset harm, gain gear "Rope", if luck > 0: …, ask Name, make "Move" or say "…"'
)


def arguments(text: str | None, keys: list[str], whose: str) -> Iterator[tuple[str, str]]:
    for argument in _ARGUMENT.findall(text or ""):
        name, sign, value = (part.strip() for part in argument.partition("="))
        if not (sign and value) or key_of(name) not in keys:
            hint = suggest(name, keys) or f" It has {', '.join(keys) or 'none'}."
            raise Malformed(
                f"{quoted(whose)} has no {quoted(name)} to give a value, as in name = 2.{hint}"
            )
        yield key_of(name), value
