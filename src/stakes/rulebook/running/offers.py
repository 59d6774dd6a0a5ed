"""What a choice offers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from stakes.rulebook.running.book import Condition, Routine, Step
from stakes.rulebook.running.world import Frame, Getter


@dataclass(eq=False)
class Option:
    label: str
    value: int = 0
    about: str = ""
    only_if: Getter | None = None
    when: list[Condition] = field(default_factory=list)
    cost: list[Step] = field(default_factory=list)
    routine: Routine | None = None
    in_words: str = ""

    @property
    def in_brief(self) -> str:
        """What it does, if that fits on a button."""
        is_plain = "*" not in self.in_words and not self.in_words.startswith("Ask ")
        return self.in_words if is_plain and len(self.in_words) <= 40 else ""


Offer = tuple[int, str, Option | None]
"""Its number, the place that it stands for if any, and its option if it is one."""
Offers = dict[str, Offer]
"""By label."""
Source = Callable[[Frame], Iterable[tuple[str, Offer]]]
NO_OFFERS: Offers = {}
Pick = tuple[int, str, str, Option | None]
"""The number, label, place and option of an answer."""
