"""All that a rulebook can say. The guide to it is rules.md."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple
from unicodedata import normalize

import msgspec

from stakes.rules import Data, Meta, Name, Phrase, Text
from stakes.rules.mechanics import Mechanic

Number = Annotated[int, Meta(ge=-1_000, le=1_000)]
Formula = Annotated[str, Meta(max_length=2_000)]
Names = Annotated[tuple[Name, ...], Meta(max_length=50)]
Role = Literal["player", "gm", "opponent"]
DICE = (4, 6, 8, 10, 12)
THEIR = "their_"


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A name as formulas write it.

    >>> key_of("Devil’s bargain")
    'devils_bargain'
    """
    return re.sub(r"\W+", "_", re.sub("['’]", "", normalize("NFKC", name).casefold())).strip("_")


class HouseRule(Data):
    value: Number
    min: Number = 0
    max: Number = 20
    about: Phrase = ""
    is_switch: bool = False


class Scale(Data):
    """A group of ratings, or a list of traits that players name."""

    names: Names = ()
    dice: bool = False
    min: Number = 0
    max: Number | None = None
    """None for traits with no rating."""
    start_max: Number | None = None
    budget: Formula = ""
    spread: Annotated[tuple[Number, ...], Meta(max_length=50)] = ()
    most: Annotated[int, Meta(ge=1, le=50)] = 10
    about: Phrase = ""

    @property
    def steps(self) -> list[int]:
        """The ratings that there can be."""
        every = range(self.min, (self.min if self.max is None else self.max) + 1)
        return [each for each in every if each in DICE or not self.dice]

    @property
    def usual(self) -> int:
        return self.fitted(0)

    def fitted(self, rating: int) -> int:
        return max((each for each in self.steps if each <= rating), default=self.steps[0])

    def spelt(self, rating: int) -> str:
        return f"d{rating}" if self.dice else str(rating).replace("-", "−")


class Trigger(Data):
    text: Text = ""
    changes: Formula = ""
    out: bool = False


class Resource(Data):
    max: Formula = ""
    start: Formula = "0"
    refresh: Literal["never", "scene", "session"] = "never"
    past_max: Trigger | None = None
    at_zero: Trigger | None = None


class Ask(Data):
    """A choice if it has `from` or `options`, a number if it has a `max`, and else yes or no."""

    who: Role = "player"
    among: Names = msgspec.field(default=(), name="from")
    options: dict[str, Any] = {}
    min: Number = 0
    max: Number | None = None
    usual: Phrase = ""
    about: Phrase = ""
    cost: Formula = ""
    bot: Formula = ""
    after: bool = False
    reroll: bool = False

    @property
    def is_choice(self) -> bool:
        return bool(self.among or self.options)

    @property
    def most(self) -> int:
        return 1 if self.max is None else self.max


class Outcome(Data):
    text: Text = ""
    result: Literal["win", "mixed", "loss"] = "mixed"
    changes: Formula = ""
    then: Phrase = ""


class MoveRule(Data):
    about: Text = ""
    ask: dict[str, Any] = {}
    """By label, each an `Ask` once it has been read. So is each `outcome` an `Outcome`."""
    roll: Formula = ""
    outcome: dict[str, Any] = {}
    text: Text = ""
    changes: Formula = ""
    alone: bool = True
    bot: Formula = "1"

    @property
    def keys(self) -> list[str]:
        return [*map(key_of, self.ask)]

    @property
    def turns(self) -> list[tuple[Role, dict[str, Ask]]]:
        """Who is asked what before the roll. The player is first, if only to make the move."""
        before = ((label, it) for label, it in self.ask.items() if not it.after)
        turns = [(who, dict(asks)) for who, asks in groupby(before, key=lambda it: it[1].who)]
        return turns if turns and turns[0][0] == "player" else [("player", {}), *turns]

    @property
    def is_opposed(self) -> bool:
        changes = (self.changes, *(it.changes for it in self.outcome.values()))
        formulas = " ".join([self.roll, *changes, *(it.cost for it in self.ask.values())])
        return THEIR in formulas.casefold() or any(it.who == "opponent" for it in self.ask.values())


class Heading(Data):
    title: Name
    blurb: Annotated[str, Meta(max_length=1_000)] = ""
    rules: Annotated[str, Meta(max_length=200_000)] = ""
    credits: Text = ""
    opening: Text = ""


class Change(NamedTuple):
    name: str
    sign: str
    """+=, -= or =, or else "reset"."""
    formula: str = ""


@dataclass(eq=False)
class Book:
    """Each part is kept by its label. Nothing changes once it has been read."""

    heading: Heading
    house_rules: dict[str, HouseRule] = field(default_factory=dict)
    ratings: dict[str, Scale] = field(default_factory=dict)
    traits: dict[str, Scale] = field(default_factory=dict)
    resources: dict[str, Resource] = field(default_factory=dict)
    derived: dict[str, str] = field(default_factory=dict)
    moves: dict[str, MoveRule] = field(default_factory=dict)
    characters: list[Any] = field(default_factory=list)
    foes: list[Any] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    """By its key, each name that a formula can take from the house rules or a sheet."""
    scales: dict[str, Scale] = field(default_factory=dict)
    """By its label, each rating's."""
    formulas: dict[str, Mechanic] = field(default_factory=dict)
    """By its text."""
    changes: dict[str, list[Change]] = field(default_factory=dict)

    def value(self, formula: str, values: dict[str, int]) -> int:
        return self.formulas[formula].value(values)
