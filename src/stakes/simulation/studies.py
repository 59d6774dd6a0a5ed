"""A study is a record of parameters that can be run. The command and the lab page list them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Generic

from msgspec import Meta

from stakes.core.data import Data
from stakes.core.forms.house_rules import R
from stakes.core.game import Game
from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted
from stakes.simulation.reports import Report

MOST_RUNS = 6
"""How many expressions or sets of rules the lab lays side by side."""


_COUNTED = re.compile(r"(\d{1,3}) *[x×*]? +(.+)|(.+?)(?: +x| *[×*=:]) *(\d{1,3})")


class Study(Data, Generic[R], tag_field="study"):
    """A question that the lab answers.

    The tag is its command and the docstring its help. Each field is annotated with `about`.
    """

    title: ClassVar[str]
    question: ClassVar[str] = ""
    """What a designer would ask, which the lab page leads with. If none, the title."""
    slow: ClassVar[bool] = False
    """Whether it takes seconds, so that the page waits to be asked, and allows it longer."""
    positional: ClassVar[tuple[str, ...]] = ()
    """The fields that a command line gives without a flag. The lab shows them first."""
    shown_first: ClassVar[tuple[str, ...]] = ()
    """The fields that the lab shows first, if not the positional ones."""
    example: ClassVar[dict[str, Any]] = {}
    rules_used: ClassVar[tuple[str, ...]] = ()

    def run(self, rules: R) -> Report:
        raise NotImplementedError

    def runs(self, rule_sets: Mapping[str, R]) -> Iterable[tuple[str, Callable[[], Report]]]:
        """What the lab lays side by side, each after its label."""
        return [(label, partial(self.run, rules)) for label, rules in rule_sets.items()]


def studies_of(game: Game[Any]) -> dict[str, type[Study[Any]]]:
    return game.defined(Study)


def counted(written: str) -> tuple[str, int]:
    """A name, and how many of it are asked for.

    >>> counted("3 Guard"), counted("Guard x3"), counted("Guard=3"), counted("Guard 3")
    (('Guard', 3), ('Guard', 3), ('Guard', 3), ('Guard 3', 1))
    """
    parts = _COUNTED.fullmatch(written)
    if not parts:
        return written, 1
    number = int(parts[1] or parts[4])
    if not number:
        raise Malformed(f"{quoted(written)} asks for none. Give 1 or more, or leave it out.")
    return parts[2] or parts[3], number


def sheet_field(ready_made: Iterable[str]) -> Meta:
    """Marks a field that takes a sheet from a file, or one of these by name."""
    return Meta(extra={"sheet": tuple(ready_made)})
