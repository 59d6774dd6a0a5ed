"""Formulas, rolls and words with values in them.

A formula is a mechanic. Whatever a rulebook adds to that, such as `friend.stress` or
`count(harm, level = 2)`, is first swapped for a name that the mechanic is given.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from stakes.dice.expression import Dice, Notation, contains
from stakes.dice.mechanics.compiling import Compiled
from stakes.dice.reading import lines
from stakes.dice.reading.formulas import TESTS_NOTHING
from stakes.rulebook.reading.formulas import misreadings, sameness
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.wording import in_words
from stakes.rulebook.reading.written import totals
from stakes.rulebook.reading.written.grammar import PATH
from stakes.rulebook.reading.written.roll_text import names_in
from stakes.rulebook.running.book import Template
from stakes.rulebook.running.parts import signed
from stakes.rulebook.running.places import described
from stakes.rulebook.running.rolls import THEIR, Roll
from stakes.rulebook.running.steps import Binding
from stakes.rulebook.running.world import Frame, Getter, ref_of
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, Refusal, TooLarge, listed, quoted

_OF_A_LIST = re.compile(rf"\b(count|sum|highest|lowest) *\( *({PATH}) *(?=[,)])", re.IGNORECASE)
_BEST = re.compile(rf"best *\( *({PATH}) *,(.*)\)", re.IGNORECASE)
_DOTTED = re.compile(rf"(?<![\w.])(?=\w+\.[^\W\d]){PATH}")
_IN_BRACES = re.compile(r"\{([^{}]{1,200})}")
_SUMMARIES: dict[str, Callable[[list[int]], int]] = {
    "count": lambda numbers: sum(map(bool, numbers)),
    "sum": sum,
    "highest": lambda numbers: max(numbers, default=0),
    "lowest": lambda numbers: min(numbers, default=0),
}
_MOST_NESTED = 4


def formula(text: str, scope: Scope, depth: int = 0) -> Getter:
    """Return what works out a formula with no dice, or raise `Malformed`."""
    notation, getters = _read(text, scope, depth)
    if has_dice(notation) or notation.outcomes:
        raise Malformed(f"{quoted(text)} must be a plain number. Roll first, as in: let die = 1d6.")
    return Compiled(notation, getters.__getitem__).number()


def amount(text: str, scope: Scope, key: str, is_a_test: bool = False) -> Getter | Roll:
    """Return what works out a formula, or if it has dice the roll that leaves it under `key`."""
    notation, getters = _read(text, scope, place="test" if is_a_test else "amount")
    if notation.outcomes:
        raise Malformed(f"{quoted(text)} must be a number. Outcomes go in a move’s roll.")
    if has_dice(notation):
        return Roll(
            notation, getters, {}, key, in_words=in_words(text, scope), is_a_condition=is_a_test
        )
    return Compiled(notation, getters.__getitem__).number()


def roll(text: str, scope: Scope) -> Roll:
    notation, getters = _read(text, scope, leaving=names_in(text), place="roll")
    live = {name: getter for name, getter in getters.items() if scope.is_own_name(name)}
    others = (name for name in getters if name not in live)
    from_sheets = {name: scope.going_into([f"!{name}"], getters[name]) for name in others}
    return Roll(notation, live, from_sheets)


def has_dice(notation: Notation) -> bool:
    return any(step.does == "roll" and contains(Dice, step.of) for step in notation.steps)


def binding(text: str, scope: Scope) -> Binding | None:
    """Return what gives the holder, thing or choice that a text stands for, if it is one."""
    if best := _BEST.fullmatch(text):
        gather, members = scope.members(best[1].casefold())
        scores = _for_each(best[1].casefold(), formula(best[2], scope.looking_at(members)), scope)

        def highest(frame: Frame) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
            scored = zip(gather(frame), scores(frame), strict=True)
            return described(max(scored, key=lambda pair: pair[1], default=(None, 0))[0])

        return highest
    if not re.fullmatch(PATH, path := text.casefold()):
        return None
    if scope.is_picked(path) or (
        scope.is_own_name(path) and scope.names[path] != type(scope.names[path])()
    ):
        number, labels, places = scope.number(path), scope.labels(path), scope.places(path)
        return lambda frame: (number(frame), labels(frame), tuple(map(ref_of, places(frame))))
    if scope.stands_for(path):
        find = scope.finder(path)
        return lambda frame: described(find(frame))
    return None


def template(text: str, scope: Scope) -> Template:
    """Return words in which each `{name}` shows a value, or raise `Malformed`."""
    parts = [""]
    for place, part in enumerate(_IN_BRACES.split(text)):
        if place % 2 and (re.fullmatch(PATH, part) or _is_a_formula(part, scope)):
            parts += part, ""
        else:
            parts[-1] += f"{{{part}}}" if place % 2 else part
    pieces = [
        _shown(part.casefold(), scope) if place % 2 else part for place, part in enumerate(parts)
    ]
    named = (in_words(part.removesuffix(".name"), scope) for part in parts[1::2])
    parts[1::2] = [f"*{name}*" for name in named]
    return Template(tuple(piece for piece in pieces if piece != ""), "".join(parts))


def _is_a_formula(text: str, scope: Scope) -> bool:
    """Anything else in braces, such as dice, is only words."""
    if re.search(r"(?<![^\W\d])d\d", text):
        fix = "Roll them in a step, as in let coins = 1d6, and show {coins}."
        scope.book.doubts.append(f"Dice in braces are only words. {fix}")
    with suppress(Refusal):
        return scope.book.language > 1 and bool(formula(text, scope))
    return False


def _shown(path: str, scope: Scope) -> Callable[[Frame], str]:
    if not re.fullmatch(PATH, path):
        worked_out = formula(path, scope)
        return lambda frame: signed(int(worked_out(frame)))
    wants_name = path.endswith(".name") and "name" not in scope.thing_keys
    path = path.removesuffix(".name") if wants_name else path
    last = path.rpartition(".")[2]
    is_named = scope.names[last].shows_label if last in scope.names else scope.stands_for(path)
    if (
        wants_name
        or is_named
        or scope.is_words(path)
        or (path == "outcome" and path not in scope.parts)
    ):
        labels = scope.labels(path)
        return lambda frame: (
            listed(labels(frame)) or "nobody" * (scope.stands_for(path) == "holders")
        )
    number = scope.number(path)
    return lambda frame: signed(int(number(frame)))


def _read(
    text: str,
    scope: Scope,
    depth: int = 0,
    leaving: list[str] | None = None,
    place: totals.Place = "amount",
) -> tuple[Notation, dict[str, Getter]]:
    """Return a mechanic, and a getter for each name that it is given."""
    if depth > _MOST_NESTED:
        raise TooLarge(f"Functions of lists can nest at most {_MOST_NESTED} deep.")
    scope.usage.letters += len(text) + 20
    swapping = _Swapping(scope, depth, leaving or [], place)
    plain = "\n".join(map(swapping.line, text.split("\n")))
    if leaving is None and "=" in plain and not re.search("[;:\n]", plain):
        plain = f"({plain})"  # or “a or b = 1” would be taken for the naming of a value
    given = [
        name for name in (*scope.plain_names, *swapping.getters) if name not in swapping.leaving
    ]
    notation = _mechanic(plain, given)
    for note in notation.notes if scope.book.language > 1 else ():
        if note.endswith(TESTS_NOTHING):
            raise Malformed(note)
        scope.book.doubts.append(note)
    scope.book.uses_dice |= has_dice(notation)
    used = [step.of for step in notation.steps if step.does == "given"]
    misreadings.require_numbers(used, scope)
    scope.book.names_read |= {*re.findall(r"\w+", text.casefold().replace(THEIR, ""))}
    return notation, {name: swapping.getters.get(name) or scope.number(name) for name in used}


def _mechanic(text: str, given: list[str]) -> Notation:
    """Read with just the names that the text may use, as that is quick, and often done before."""
    folded = text.casefold()
    with suppress(Refusal):
        return _read_once(text, tuple(name for name in given if name in folded))
    return lines.read(text, given)  # so that a fault suggests the right one


_read_once = lru_cache(maxsize=2048)(lines.read)


class _Swapping:
    """Swaps each path, test and function of a list for a name that reads much like it."""

    def __init__(self, scope: Scope, depth: int, leaving: list[str], place: totals.Place) -> None:
        self.scope, self.depth, self.leaving, self.place = scope, depth, leaving, place
        self.getters: dict[str, Getter] = {}

    def line(self, text: str) -> str:
        parts = re.split(r";(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)", text)
        return ";".join(map(self._statement, parts))

    def _statement(self, text: str) -> str:
        label = re.match(r"[^\"“]*:", text)
        start = label.end() if label else 0
        misreadings.require_dice_to_be_at_hand(text[start:], self.leaving, self.scope)
        body = sameness.spelt_out(self._without_list_functions(text[start:]), self.scope)
        body = sameness.TEST.sub(self._test, body)
        if self.scope.book.language > 1:
            totals.require_no_band(body)
            body = totals.with_totals_compared(body, "outcome" if label else self.place)
        return text[:start] + _DOTTED.sub(self._path, body)

    def _without_list_functions(self, text: str) -> str:
        searched = 0
        while call := _OF_A_LIST.search(text, searched):
            path, searched = call[2].casefold(), call.end()
            if path in self.leaving or not self.scope.is_a_collection(path):
                continue
            end = _closing_bracket(text, call.end())
            name = self._named(
                text[call.start() : end],
                self._summary(call[1].lower(), path, text[call.end() + 1 : end]),
            )
            text, searched = f"{text[: call.start()]}{name}{text[end + 1 :]}", call.start()
        return text

    def _summary(self, function: str, path: str, of_each: str) -> Getter:
        members = self.scope.members(path)[1]
        misreadings.require_the_fallen_to_be_meant(path, of_each, self.scope)
        last = path.rpartition(".")[2]
        usual = "1" if function == "count" else "rating" if members == "things" else last
        inner = formula(of_each.strip() or usual, self.scope.looking_at(members), self.depth + 1)
        numbers, summary = _for_each(path, inner, self.scope, len(of_each)), _SUMMARIES[function]
        return lambda frame: summary(numbers(frame))

    def _test(self, written: re.Match[str]) -> str:
        return self._named(written[0], sameness.getter_of(written, self.scope))

    def _path(self, written: re.Match[str]) -> str:
        return self._named(written[0], self.scope.number(written[0].casefold()))

    def _named(self, written: str, getter: Getter) -> str:
        name = key_of(written)[:60]
        while name in self.getters or name in self.leaving or name in self.scope.plain_names:
            name += "_"
        self.getters[name] = getter
        return name


def _for_each(
    path: str, inner: Getter, scope: Scope, letters: int = 40
) -> Callable[[Frame], list[int]]:
    gather, weight = scope.members(path)[0], 2 + letters // 10

    def numbers(frame: Frame) -> list[int]:
        outer, members = frame.item, gather(frame)
        frame.world.burn(weight * len(members))
        try:
            return [int(inner(frame)) for frame.item in members]
        finally:
            frame.item = outer

    return numbers


def _closing_bracket(text: str, start: int) -> int:
    depth = 1
    for place in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[place], 0)
        if not depth:
            return place
    raise Malformed(f"A bracket is left open in {quoted(text)}. Close it with ).")
