"""Turns the plain kind of AnyDice program into our notation, and refuses every other kind.

AnyDice's names stand for distributions, rolled afresh at each use, so they are simply written out.
"""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.words import quoted
from stakes.dice.reading.formulas import MOST_BRACKETS
from stakes.dice.reading.notation import MOST_FACES

_PROGRAM = re.compile(
    r"^[^\S\n]*output\b(?! *[=:])|\boutput *[-+\d\[({#!\\]|\boutput +d[\d({]|\bfunction *:"
    r"|[A-Z_]:(?s:.*)\boutput +[A-Z_]"
    r"|^\s*(?:loop +[A-Z_]+ +over|set +\")|[\d}] *@ *[\d(d]"
    r"|(?<!\[)\[(?:highest|lowest|middle|explode|count|absolute|sort|maximum)\b[^]]*d *[\d({]",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r'\\[^\\]*\\|"[^"]*"|[0-9]{1,12}|[A-Z_]+|\.\.|[<>!]=|(?:output|named|of|and|in)(?=d|\b|\d)'
    r"|d|[a-z]+|\S"
)
_LONGEST_OUTPUT = 4_000
"""The most letters in one output, once its names are written out."""
_CONSTANT_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
_ADVICE = {
    "explode": "Write 1d6!! to explode, and set the depth to 2 for AnyDice’s figures",
    "function": "Write it as a mechanic, as in “pool = 3d6; hit: highest(pool) >= 5; miss: else”",
    "loop": "Name the number and sweep it, as in “size = 3; (size)d6” with size=1..6",
    "if": "Write if(condition, this, that)",
    "&": "Join comparisons with “and”",
    "|": "Join comparisons with “or”",
    "/": "Ours rounds down, where AnyDice rounds towards 0. Write it without “output” for ours",
    "{": "Write faces after a d, as in 3d{0,1,1,2}",
    "middle": "Drop from both ends, as in 5d6dh1dl2",
}


class Output(NamedTuple):
    notation: str
    name: str


class _Value(NamedTuple):
    text: str
    number: int | None = None
    pool: tuple[int, str] | None = None
    """So many of one die, whose sides or faces these are."""
    sequence: tuple[int, ...] | None = None
    may_be_negative: bool = False


def is_a_program(text: str) -> bool:
    return bool(_PROGRAM.search(text))


def outputs(program: str) -> list[Output]:
    """Return each output of a program, in our notation.

    >>> outputs('output [highest 3 of 4d6] + 1 named "Strength"')
    [Output(notation='(4d6kh3 + 1)', name='Strength')]
    """
    return _Translator(program).outputs()


def _number(number: int) -> _Value:
    if abs(number) >= 10**12:
        raise TooLarge("A number in an expression can have at most 12 digits.")
    return _Value(str(number) if number >= 0 else f"({number})", number, None, None, number < 0)


class _Translator:
    def __init__(self, program: str) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(program))]
        self._tokens = [token for token in self._tokens if not re.fullmatch(r"(?s)\\.*\\", token)]
        self._names: dict[str, _Value] = {}
        self._depth = 0

    def outputs(self) -> list[Output]:
        outputs: list[Output] = []
        is_bare = "output" not in self._tokens
        while token := self._tokens[-1]:
            if token.isupper() and self._tokens[-2] == ":":
                del self._tokens[-2:]
                self._names[token] = self._comparison()
            elif self._take("output") or (is_bare and not outputs):
                notation = self._require_roll(self._comparison()).text
                outputs.append(Output(notation, self._name() if self._take("named") else ""))
            else:
                self._refuse()
        return outputs or self._refuse()

    def _name(self) -> str:
        def filled(name: re.Match[str]) -> str:
            return self._names[name[1]].text if name[1] in self._names else self._refuse(name[0])

        if not re.fullmatch(r'(?s)".*"', self._tokens[-1]):
            self._refuse()
        return re.sub(r"\[([A-Z_]+)]", filled, self._tokens.pop()[1:-1])

    def _comparison(self) -> _Value:
        self._depth += 1
        if self._depth > MOST_BRACKETS // 2:
            raise TooLarge(f"A program’s brackets can nest {MOST_BRACKETS // 2} levels deep.")
        value = self._chain(lambda: self._chain(self._die_at_place, "*", "/"), "+", "-")
        if sign := self._take("=", "!=", "<", "<=", ">", ">="):
            other = self._chain(lambda: self._chain(self._die_at_place, "*", "/"), "+", "-")
            sides = (
                self._require_roll(value).text,
                sign.replace("!=", "<>"),
                self._require_roll(other).text,
            )
            value = _Value("(({}) {} ({}))".format(*sides))
        self._depth -= 1
        return value

    def _chain(self, operand: Callable[[], _Value], *signs: str) -> _Value:
        value = operand()
        while sign := self._take(*signs):
            left, right = self._require_roll(value), self._require_roll(operand())
            negative = left.may_be_negative or right.may_be_negative
            if sign == "/" and negative:
                self._refuse("/")
            if sign != "/" and left.number is not None and right.number is not None:
                value = _number(_CONSTANT_OPERATIONS[sign](left.number, right.number))
            else:
                text = f"({left.text} {sign} {right.text})"
                value = _Value(text)._replace(may_be_negative=negative or sign == "-")
        return value

    def _die_at_place(self) -> _Value:
        value = self._dice()
        if self._take("@"):
            place, dice = self._require_number(value), self._dice()
            if not (dice.pool and 1 <= place <= dice.pool[0]):
                self._refuse("@")
            return dice._replace(text=f"{dice.text}kh{place}kl1", pool=None)
        return value

    def _dice(self) -> _Value:
        negated = False
        while sign := self._take("+", "-"):
            negated ^= sign == "-"
        value = _number(1) if self._tokens[-1] == "d" else self._atom()
        if self._take("d"):
            value = self._throw(self._require_roll(value), self._atom())
        if not negated:
            return value
        if value.number is not None:
            return _number(-value.number)
        return _Value(f"(-{self._require_roll(value).text})", may_be_negative=True)

    def _throw(self, number: _Value, die: _Value) -> _Value:
        if number.may_be_negative or die.sequence == () or (die.number or 1) < 0:
            self._refuse("d")
        if die.sequence or die.number is not None or (die.pool and die.pool[0] == 1):
            faces = "{" + ",".join(map(str, die.sequence or ())) + "}"
            sides = die.pool[1] if die.pool else faces if die.sequence else die.text
            how_many = number.text if number.number is not None else f"({number.text})"
            pool = None if number.number is None else (number.number, sides)
            return _Value(f"{how_many}d{sides}", None, pool, None, "-" in sides)
        copies = (
            " + ".join(
                [self._require_roll(die).text] * min(self._require_number(number), _LONGEST_OUTPUT)
            )
            or "0"
        )
        return _Value(f"({copies})", may_be_negative=die.may_be_negative)

    def _atom(self) -> _Value:
        token = self._tokens[-1]
        if token.isascii() and token.isdigit():
            return _number(int(self._tokens.pop()))
        if token in self._names:
            return self._names[self._tokens.pop()]
        opening = self._take("(", "[", "{") or self._refuse()
        closing = {"(": ")", "[": "]", "{": "}"}[opening]
        value = {")": self._comparison, "]": self._call, "}": self._sequence}[closing]()
        return value if self._take(closing) else self._refuse()

    def _sequence(self) -> _Value:
        faces = list[int]()
        while self._tokens[-1] != "}" and (not faces or self._take(",")):
            part = self._comparison()
            if part.sequence is None:
                first = last = self._require_number(part, signed=True)
                last = (
                    self._require_number(self._comparison(), signed=True)
                    if self._take("..")
                    else last
                )
            run = range(first, last + 1) if part.sequence is None else part.sequence
            times = self._require_number(self._comparison()) if self._take(":") else 1
            if not run or len(faces) + len(run) * max(1, times) > MOST_FACES:
                self._refuse("{")
            faces += [*run] * times
        return _Value("", sequence=tuple(faces))

    def _call(self) -> _Value:
        name = self._take("highest", "lowest", "middle", "count", "absolute") or self._refuse()
        if name in ("highest", "lowest") and self._take("of"):
            left = self._require_roll(self._comparison())
            right = self._require_roll(self._comparison()) if self._take("and") else self._refuse()
            text = f"{'max' if name == 'highest' else 'min'}({left.text}, {right.text})"
            return _Value(text, may_be_negative=left.may_be_negative or right.may_be_negative)
        first = self._comparison()
        if name == "absolute":
            return _Value(f"abs({self._require_roll(first).text})")
        dice = self._comparison() if self._take("in" if name == "count" else "of") else None
        if dice is None or dice.pool is None:
            self._refuse(name)
        if name == "count":
            faces = first.sequence or (self._require_number(first, signed=True),)
            if sorted(faces) != [*range(min(faces), min(faces) + len(faces))]:
                self._refuse(name)
            return _Value(f"count({dice.text}, {min(faces)}, {max(faces)})")
        kept = self._require_number(first)
        dropped, is_uneven = divmod(dice.pool[0] - kept, 2)
        if not kept or (name == "middle" and (is_uneven or dropped < 0)):
            self._refuse(name)
        keep = f"dh{dropped}dl{dropped}" if name == "middle" else f"k{name[0]}{kept}"
        return dice._replace(text=dice.text + keep, pool=None)

    def _require_roll(self, value: _Value) -> _Value:
        if len(value.text) > _LONGEST_OUTPUT:
            raise TooLarge("This program is too long once its names are written out.")
        return value if value.sequence is None else self._refuse("{")

    def _require_number(self, value: _Value, signed: bool = False) -> int:
        if value.number is None or (value.number < 0 and not signed):
            self._refuse(value.text or "{")
        return value.number

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""

    def _refuse(self, what: str = "") -> NoReturn:
        what = what or self._tokens[-1]
        where = f"its {quoted(what)}" if what else "how it ends"
        general_advice = "Write dice as in 4d6kh3+2, and see the manual’s notation for more"
        raise Malformed(
            f"This is an AnyDice program, and Stakes cannot read {where}. "
            f"{_ADVICE.get(what, general_advice)}.",
            "anydice",
        )
