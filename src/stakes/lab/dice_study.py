"""The study that belongs to no game."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Annotated

from msgspec import Meta

from stakes.core.data import Text
from stakes.core.forms.fields import about
from stakes.core.forms.house_rules import HouseRules
from stakes.dice.checks import USUAL_DEPTH
from stakes.dice.extent import MOST_DEPTH
from stakes.dice.report import report
from stakes.simulation.reports import Report
from stakes.simulation.studies import MOST_RUNS, Study

_NOTATION = (
    "Keep with 4d6kh3 or 2d20kl1, explode with 3d6! or 3d6!!, reroll with 2d6ro1, count with "
    "8d10>=8, pool with {2d6+1d8}kh2, and compare with 2d6 vs 1d12."
)


class Expressions(Study[HouseRules], tag="dice"):
    """Exact odds for any dice, for trying a mechanic that no house rule covers."""

    title = "Any dice"
    positional = ("expressions",)
    example = {"expressions": ["3d6", "4d6kh3"]}

    expressions: Annotated[tuple[Text, ...], Meta(max_length=MOST_RUNS), about("Dice", _NOTATION)]
    depth: Annotated[
        int, Meta(ge=0, le=MOST_DEPTH), about("Depth", "How often a die may explode.")
    ] = USUAL_DEPTH

    def runs(
        self, rule_sets: Mapping[str, HouseRules]
    ) -> Iterable[tuple[str, Callable[[], Report]]]:
        for each in dict.fromkeys(self.expressions):
            yield each, partial(report, each, self.depth)
