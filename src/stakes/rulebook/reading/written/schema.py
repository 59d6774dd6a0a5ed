"""The keys of a rulebook, as they are written. The reference in rules.md explains each."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec

from stakes.core.display import Look
from stakes.rules import Data, Meta, Name, Phrase, Text

LANGUAGE = 2
"""The version that a new rulebook is read in. A table keeps the one that it began with."""
DICE = (4, 6, 8, 10, 12)
QUOTED = r"""(?:"[^"\n]*+"|“[^”\n]*+”|'[^'\n]*+')"""

Number = Annotated[int, Meta(ge=-1_000, le=1_000)]
Formula = Annotated[str, Meta(max_length=2_000)]
Steps = Annotated[str, Meta(max_length=6_000)]
Names = Annotated[tuple[Name, ...], Meta(max_length=50)]
Count = Annotated[int, Meta(ge=1, le=50)]
Refresh = Literal["never", "scene", "session"]
SeenBy = Literal["everyone", "owner", "gm"]
Entries = dict[str, Any]
"""Things by their labels, each of which is read in its turn."""


class Heading(Data):
    title: Name
    blurb: Annotated[str, Meta(max_length=1_000)] = ""
    rules: Annotated[str, Meta(max_length=200_000)] = ""
    credits: Text = ""
    opening: Text = ""
    players: Phrase = ""
    look: Look = "felt"
    needs_gm: Literal["yes", "no", "optional"] = "yes"


class HouseRule(Data):
    value: Number
    min: Number = 0
    max: Number = 20
    about: Phrase = ""
    is_switch: bool = False


class Trigger(Data):
    text: Text = ""
    changes: Steps = ""
    do: Steps = ""
    out: bool = False


class Group(Data):
    """A group of ratings or of flags, or a list of named things."""

    names: Names = ()
    about: Phrase = ""
    dice: bool = False
    min: Number = 0
    max: Number | None = None
    """None for things with no rating."""
    start: Formula = ""
    start_max: Number | None = None
    budget: Formula = ""
    spread: Annotated[tuple[Number, ...], Meta(max_length=50)] = ()
    refresh: Refresh = "never"
    seen_by: SeenBy = "everyone"
    shown_as: Literal["", "nothing"] = ""
    most: Formula = ""
    size: Formula = ""
    values: Entries = {}
    options: Entries = {}
    own: bool = False
    gone: Formula = ""
    full: Trigger | None = None

    @property
    def steps(self) -> list[int]:
        """The ratings that there can be."""
        every = range(self.min, (self.min if self.max is None else self.max) + 1)
        return [rating for rating in every if rating in DICE or not self.dice]

    @property
    def usual(self) -> int:
        return self.fitted(0)

    def fitted(self, rating: int) -> int:
        if not self.dice:
            return max(self.min, min(rating, self.min if self.max is None else self.max))
        return max((step for step in self.steps if step <= rating), default=self.steps[0])

    def rating_for(self, written: int | None) -> int:
        """Return a thing's rating, which is 1 in a list that has none."""
        return 1 if self.max is None else self.usual if written is None else self.fitted(written)

    def spelt(self, rating: int) -> str:
        if self.max is None:
            return ""
        return f"d{rating}" if self.dice else str(rating).replace("-", "−")


class Counter(Data):
    """A resource, or a value that each thing of a list has."""

    about: Phrase = ""
    min: Formula = ""
    max: Formula = ""
    start: Formula = ""
    refresh: Refresh = "never"
    seen_by: SeenBy = "everyone"
    shown_as: Literal["", "boxes", "clock", "number", "die", "nothing"] = ""
    per_box: Annotated[int, Meta(ge=1, le=4)] = 1
    words: Entries = {}
    blocked_by: Formula = ""
    at_zero: Trigger | None = None
    at_max: Trigger | None = None
    past_max: Trigger | None = None
    past_min: Trigger | None = None


class WrittenDerived(Data):
    value: Formula = ""
    about: Phrase = ""
    seen_by: SeenBy = "everyone"
    shown_as: Literal["", "nothing"] = ""


class Pick(Data):
    """A text on a sheet, perhaps chosen from options."""

    about: Phrase = ""
    options: Entries = {}
    own: bool = False
    rolled: bool = False
    seen_by: SeenBy = "everyone"


@dataclass
class Grant:
    """An option of a pick or of a list, and what comes with it."""

    about: str = ""
    gives: Entries = field(default_factory=dict)
    do: str = ""
    numbers: dict[str, int] = field(default_factory=dict)
    """By key, the rating and the values of a thing of this name."""


class WrittenOption(Data):
    value: Number | None = None
    about: Phrase = ""
    only_if: Formula = ""
    when: Entries = {}
    cost: Steps = ""
    do: Steps = ""


class WrittenAsk(Data):
    """A choice if it has `from`, `new` or `options`, a number if it has a `max`, else yes or no."""

    who: Name = "player"
    like: Phrase = ""
    label: Phrase = ""
    given: bool = False
    about: Phrase = ""
    among: Names = msgspec.field(default=(), name="from")
    new: Phrase = ""
    again: bool = False
    options: Entries = {}
    where: Formula = ""
    several: Count = 1
    min: Formula = ""
    max: Formula = ""
    words: bool = False
    usual: Phrase = ""
    optional: bool = False
    only_if: Formula = ""
    when: Entries = {}
    cost: Steps = ""
    do: Steps = ""
    takers: Count = 1
    sealed: bool = False
    secret: bool = False
    after: bool = False
    reroll: bool = False
    once_each: bool = False
    on_trust: bool = False
    bot: Formula = ""


class WrittenOutcome(Data):
    text: Text = ""
    result: Literal["win", "mixed", "loss"] = "mixed"
    changes: Steps = ""
    choose: Entries = {}
    do: Steps = ""
    then: Phrase = ""


class SideResult(Data):
    when: Formula
    text: Text = ""
    do: Steps = ""


class WrittenMove(Data):
    about: Text = ""
    like: Phrase = ""
    by: Phrase = ""
    against: Phrase = ""
    on: Phrase = ""
    main: Formula = ""
    alone: bool = True
    on_trust: bool = False
    only_if: Formula = ""
    when: Entries = {}
    cost: Steps = ""
    ask: Entries = {}
    roll: Formula = ""
    in_words: Text = ""
    shows: Phrase = ""
    outcome: Entries = {}
    also: Entries = {}
    text: Text = ""
    changes: Steps = ""
    do: Steps = ""
    then: Phrase = ""
    bot: Formula = ""


class Creation(Data):
    budget: Entries = {}
    when: Entries = {}


class WrittenRow(Data):
    text: Text = ""
    do: Steps = ""
    value: Number | None = None
    copies: Count = 1


class WrittenTable(Data):
    about: Phrase = ""
    roll: Formula = ""
    used_up: bool = False
    seen_by: SeenBy = "everyone"
