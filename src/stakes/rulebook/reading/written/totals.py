"""Tests of a total as designers write them, which dice notation would read otherwise."""

import re
from typing import Literal

from stakes.rules import Malformed, quoted

Place = Literal["amount", "test", "roll", "outcome"]
"""Where a formula is. A roll and its outcomes are a mechanic, and keep any meaning that it has."""
_COMPARED = re.compile(
    r"(?<![\w.])(?P<dice>(?P<number>\d*|\([^()]*\))d(?P<sides>\d+|\([^()]*\)|%|f)"
    r"(?:(?:k[hl]?|d[hl])\d*)?) *(?P<sign>[<>]=?|==?) *(?P<target>-?\d{1,9})(?![\dd])",
    re.IGNORECASE,
)
_A_BAND = re.compile(r"(?<![<>])= *(\d{1,4})[-–](\d{1,4})(?![\w(])")
_JOINS_TESTS = re.compile(r"\b(if|and|or|not)\b", re.IGNORECASE)


def with_totals_compared(formula: str, place: Place) -> str:
    """Return a formula in which each comparison that cannot mean a count tests the total.

    >>> with_totals_compared("wit + 2d6 >= 5", "test"), with_totals_compared("2d6>=7", "amount")
    ('wit + 2d6 >= (5)', '2d6 >= (7)')
    >>> with_totals_compared("5d6>=5", "amount")
    '5d6>=5'
    """
    is_a_test = place == "test" or (place == "amount" and bool(_JOINS_TESTS.search(formula)))

    def compared(written: re.Match[str]) -> str:
        dice, number, sides, sign, target = written.groups()
        is_past_any_face = sides.isdecimal() and int(target) > int(sides[:9])
        is_in_a_sum = formula[: written.start()].rstrip().endswith(("+", "-", "*"))
        if is_past_any_face or (is_a_test and (is_in_a_sum or number in ("", "1"))):
            return f"{dice} {sign} ({target})"
        if is_a_test or (place == "outcome" and is_in_a_sum):
            raise Malformed(
                f"{quoted(written[0])} could test the total or each die. Write {dice} {sign} "
                f"({target}) for the total, or {dice}cs{sign}{target} to count dice."
            )
        return written[0]

    return _COMPARED.sub(compared, formula)


def require_no_band(formula: str) -> None:
    """Refuse `die = 4-5`, which would be a subtraction."""
    for low, high in _A_BAND.findall(formula):
        if 0 < int(low) < int(high):
            fix = f"Write die >= {low} and die <= {high}."
            raise Malformed(f"In a formula, {low}-{high} is a subtraction. {fix}")
