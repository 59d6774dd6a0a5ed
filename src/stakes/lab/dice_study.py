"""The study that belongs to no game."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from textwrap import dedent
from typing import Annotated

from msgspec import Meta

from stakes.core.data import Phrase, Text
from stakes.core.forms.fields import about
from stakes.core.forms.house_rules import HouseRules
from stakes.core.forms.prompts import Option
from stakes.core.text.words import quoted
from stakes.dice.checks import USUAL_DEPTH
from stakes.dice.extent import MOST_DEPTH
from stakes.dice.mechanics.gallery import GALLERY
from stakes.dice.report import report, swept
from stakes.simulation.reports import Report
from stakes.simulation.studies import MOST_RUNS, Study

_NOTATION = (
    "Keep with 4d6kh3 or 2d20kl1, explode with 3d6! or 3d6!!, reroll with 2d6ro1, count with "
    "8d10>=8, pool with {2d6+1d8}kh2, and compare with 2d6 vs 1d12. To read a roll twice, name it."
)
_GALLERY = tuple(
    Option(name, name, sets={"expressions": [dedent(text).strip()], "sweep": sweep})
    for name, (text, sweep) in GALLERY.items()
)


class Expressions(Study[HouseRules], tag="dice"):
    """Exact odds for any dice or mechanic. Start from a game that you know, or type your own."""

    title = "Any dice"
    question = "How likely is a roll?"
    positional = ("gallery", "expressions", "sweep")
    example = {"expressions": ["3d6", "4d6kh3"]}

    expressions: Annotated[tuple[Text, ...], Meta(max_length=MOST_RUNS), about("Dice", _NOTATION)]
    depth: Annotated[
        int, Meta(ge=0, le=MOST_DEPTH), about("Depth", "How often a die may explode.")
    ] = USUAL_DEPTH
    sweep: Annotated[Phrase, about("Sweep", "Try each value of a name, as in size=1..6.")] = ""
    gallery: Annotated[Phrase, about("Start from", kind="choice", options=_GALLERY, value=None)] = (
        ""
    )

    def runs(
        self, rule_sets: Mapping[str, HouseRules]
    ) -> Iterable[tuple[str, Callable[[], Report]]]:
        for place, expression in enumerate(dict.fromkeys(self.expressions), 1):
            run = partial(_swept_if_it_can_be, sweep=self.sweep) if self.sweep else report
            yield (
                _label(expression, len(self.expressions), place),
                partial(run, expression, self.depth),
            )


def _swept_if_it_can_be(expression: str, depth: int, sweep: str) -> Report:
    """A sweep stays in its box when the dice above it are changed, and must not spoil them."""
    name = next(iter(re.findall(r"\w+", sweep)), "")
    if not name or re.search(rf"\b{name}\b", expression, re.IGNORECASE):
        return swept(expression, depth, sweep)
    unswept = report(expression, depth)
    return unswept._replace(notes=(f"There is no {quoted(name)} here to sweep.", *unswept.notes))


def _label(expression: str, total: int, place: int) -> str:
    is_long = "\n" in expression or len(expression) > 40
    return (f"Mechanic {place}" if total > 1 else "") if is_long else expression
