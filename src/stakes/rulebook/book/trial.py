"""Counts each move of a new rulebook, so that what would fail at the table fails now."""

from functools import lru_cache

from stakes.rulebook.book.reading import read_book
from stakes.rulebook.book.schema import THEIR, Ask, Book, key_of
from stakes.rulebook.book.source import Faulty, Problem
from stakes.rulebook.cast.sheets import sheet_from
from stakes.rulebook.cast.standing import Person, values_of
from stakes.rules import Refusal, TooLarge, listed, match
from stakes.rules.mechanics import Work

_LEAST, _MIDDLE, _MOST = 0, 1, 2
_KEEP_IT = " Keep the number in range with max or if."


@lru_cache(maxsize=32)
def problems_of(text: str) -> list[Problem]:
    try:
        book, source = read_book(text)
    except Faulty as faulty:
        return faulty.problems
    if not all(it in book.formulas for it in _sheet_formulas(book)):
        return Faulty(source.problems).problems
    work, sheets = Work(), [_sheet_values(book, end) for end in (_LEAST, _MIDDLE, _MOST)]
    for label, move in book.moves.items():
        mechanic = book.formulas.get(move.roll)
        for end, sheet in enumerate(sheets if mechanic else ()):
            asked = {key_of(name): _three(reach(book, it))[end] for name, it in move.ask.items()}
            values = sheet | {THEIR + key: it for key, it in sheet.items()} | asked
            if mechanic is None or not values.keys() >= {*mechanic.uses} or work.left < 0:
                break
            try:
                mechanic.odds(values, work)
            except Refusal as refusal:
                when = listed(f"{name} is {values[name]}" for name in mechanic.uses[:6])
                fix = "" if isinstance(refusal, TooLarge) or refusal.code == "gap" else _KEEP_IT
                cause = f"When {when}: " * bool(when) + refusal.detail + fix
                source.fault(["moves", label, "roll"], cause)
                break
    return Faulty(source.problems).problems


def reach(book: Book, ask: Ask) -> list[int]:
    """The values that an answer can have, as far as the rulebook says."""
    if not ask.is_choice:
        return [*range(ask.min, ask.most + 1)] or [0]
    found, scales = {*ask.options.values()}, book.ratings | book.traits | book.scales
    for name in ask.among:
        if label := match(name, scales):
            found.update([1] if scales[label].max is None else scales[label].steps)
        else:
            low, high = (_sheet_values(book, it).get(key_of(name), 0) for it in (_LEAST, _MOST))
            found.update(range(min(low, high), max(low, high) + 1)[:200])
    return sorted(found)


def _three(values: list[int]) -> tuple[int, int, int]:
    return values[0], values[len(values) // 2], values[-1]


def _sheet_formulas(book: Book) -> list[str]:
    limits = (each for it in book.resources.values() for each in (it.max, it.start))
    return [*filter(None, limits), *book.derived.values()]


@lru_cache(maxsize=16)
def _sheet_values(book: Book, end: int) -> dict[str, int]:
    ratings = {name: _three(scale.steps)[end] for name, scale in book.scales.items()}
    rules = {key_of(label): it.value for label, it in book.house_rules.items()}
    return values_of(book, rules, Person.having(sheet_from(book, {"name": "A", **ratings})))
