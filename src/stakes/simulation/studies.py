"""A study is a record of parameters that can be run. The command and the lab page list them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Generic

from msgspec import Meta

from stakes.core.data import Data
from stakes.core.forms.house_rules import R
from stakes.core.game import Game
from stakes.simulation.reports import Report

MOST_RUNS = 6
"""How many expressions or sets of rules the lab lays side by side."""


class Study(Data, Generic[R], tag_field="study"):
    """Its tag is its command, its docstring its help, and each field is annotated with `about`."""

    title: ClassVar[str]
    positional: ClassVar[tuple[str, ...]] = ()
    """The fields that a command line gives without a flag. The lab shows them first."""
    example: ClassVar[dict[str, Any]] = {}
    rules_used: ClassVar[tuple[str, ...]] = ()

    def run(self, rules: R) -> Report:
        raise NotImplementedError

    def runs(self, rule_sets: Mapping[str, R]) -> Iterable[tuple[str, Callable[[], Report]]]:
        """What the lab lays side by side, each after its label."""
        return [(label, partial(self.run, rules)) for label, rules in rule_sets.items()]


def studies_of(game: Game[Any]) -> dict[str, type[Study[Any]]]:
    return game.defined(Study)


def sheet_field(ready_made: Iterable[str]) -> Meta:
    """Marks a field that takes a sheet from a file, or one of these by name."""
    return Meta(extra={"sheet": tuple(ready_made)})
