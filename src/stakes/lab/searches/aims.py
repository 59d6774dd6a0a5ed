"""What a designer wants of a playtest's figures, such as `forced<3%`."""

import re
from collections.abc import Iterable, Sequence
from math import inf, nextafter
from typing import NamedTuple

from stakes.core.refusal import Malformed
from stakes.core.text.names import match, suggest
from stakes.core.text.words import listed, quoted
from stakes.lab.figures import VariantFigures
from stakes.simulation.playtests import Measure

_NUMBER = re.compile(r"([-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})) *(%?)")
_NEAR = 0.1
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-"})


class Aim(NamedTuple):
    measure: Measure
    low: float = -inf
    high: float = inf

    def __str__(self) -> str:
        low, high = map(self.measure.written, (self.low, self.high))
        if self.low > -inf and self.high < inf:
            return f"from {low} to {high}"
        return f"under {high}" if self.high < inf else f"over {low}"

    def miss(self, value: float, slack: float = 0) -> float:
        """Return how far a value lies outside, against the bound's size. Slack widens the aim."""
        room = max(slack, (self.low - self.high) / 4)
        outside = max(self.low - room - value, value - self.high - room, 0)
        bound = self.low if value < self.low or self.high == inf else self.high
        return max(outside / max(abs(bound), 0.05), 1e-9) if outside else 0


def aimable_measures(measures: Iterable[Measure]) -> list[Measure]:
    """Return the measures that an aim can be about: not the points of a line."""
    return [measure for measure in measures if not measure.at]


def read_aims(written: Sequence[str], measures: Iterable[Measure]) -> list[Aim]:
    """Return one aim for each figure that is named."""
    known = {measure.key: measure for measure in aimable_measures(measures)}
    aims: dict[str, Aim] = {}
    if not written:
        raise Malformed(f"Give an aim, such as FIGURE<0.5. The figures are {listed(known)}.")
    for text in written:
        for new in _bounds(text, known):
            was = aims.get(new.measure.key, new)
            both = Aim(new.measure, max(was.low, new.low), min(was.high, new.high))
            if both.low > both.high or (both.measure.share and (both.low > 1 or both.high < 0)):
                raise Malformed(f"No value of {quoted(new.measure.key)} could meet those aims.")
            aims[new.measure.key] = both
    return list(aims.values())


def _bounds(text: str, known: dict[str, Measure]) -> Iterable[Aim]:
    parts = [part.strip() for part in re.split("(<=?|>=?)", text.translate(_SIGNS))]
    names = [place for place, part in enumerate(parts[::2]) if not _NUMBER.fullmatch(part)]
    if (
        len(names) != 1
        or not parts[2 * names[0]]
        or (len(parts), names[0]) not in ((3, 0), (3, 1), (5, 1))
    ):
        raise Malformed(
            f"{quoted(text)} is no aim. Write FIGURE<0.5, FIGURE>=40% or 2<FIGURE<4, with one of "
            f"{listed(known, 'or')}."
        )
    at = 2 * names[0]
    if (key := match(parts[at], known)) is None:
        raise Malformed(
            f"There is no figure {quoted(parts[at])}.{suggest(parts[at], known)} "
            f"The figures are {listed(known)}."
        )
    for place in range(1, len(parts), 2):
        sign, bound = parts[place], _number(parts[2 * place - at], known[key])
        if (sign[0] == "<") == (place > at):
            yield Aim(known[key], high=bound if sign[1:] else nextafter(bound, -inf))
        else:
            yield Aim(known[key], low=bound if sign[1:] else nextafter(bound, inf))


def _number(written: str, measure: Measure) -> float:
    number = float(written.rstrip("% ").replace(",", ".")) / (100 if "%" in written else 1)
    if measure.share and number > 1 and "%" not in written:
        raise Malformed(f"{quoted(measure.key)} is a share. Write {written}% or {number / 100:g}.")
    return number


def holds(usual: VariantFigures, aims: Sequence[Aim] = ()) -> list[Aim]:
    """Return an aim for each other headline, that it stay near where it is.

    Figures are bound up with each other, so each may move as far as the aims ask any to.
    """
    aimed = {aim.measure.key: aim for aim in aims}
    asked = (
        abs(min(max(value, aim.low), aim.high) - value) / _scale(aim.measure, value)
        for key, aim in aimed.items()
        for value in [usual.figure(key).value]
    )
    leeway = _NEAR + max(asked, default=0)
    return [
        Aim(measure, value - room, value + room)
        for key, measure in usual.measures.items()
        if measure.headline and key not in aimed and key in usual.estimates
        for value in [usual.estimates[key].value]
        for room in [leeway * _scale(measure, value)]
    ]


def _scale(measure: Measure, value: float) -> float:
    """Return a figure's whole range. A quarter more of a plain number is like ten points more."""
    return 1 if measure.share else 2.5 * max(abs(value), 1e-9)
