"""How a table begins: opened afresh, or restored from a file."""

from typing import Any

from stakes.core.data import replace
from stakes.core.display import Line
from stakes.core.events import Events
from stakes.core.forms.house_rules import HouseRules, WrittenRules, restored
from stakes.core.seats import DiceSource, Seats
from stakes.core.state import Arrangements, State, arranged
from stakes.core.table_events import RulebookKept, TableBusiness


class Opened(TableBusiness, tag="opened/1"):
    """A table's opening.

    It holds every house rule, so a later change of default changes no table.
    """

    name: str
    rules: dict[str, Any]
    dice: DiceSource
    practice: bool = False
    unusual: tuple[str, ...] = ()
    """The house rules that are not as usual, each as NAME=VALUE."""
    in_words: tuple[tuple[str, str], ...] = ()
    """The unusual house rules, as their form shows them."""

    def apply(self, state: State) -> State:
        rules = restored(state.rules, self.rules)
        arrangements = Arrangements(cue=0 if self.practice else None)
        return replace(state, rules=rules, dice=self.dice, arrangements=arrangements)

    def parted_under(self, usual: HouseRules) -> Events:
        """Return this event with a rulebook's secrets apart.

        It takes the game's usual house rules, since only they can read a rulebook.
        """
        rules = restored(usual, self.rules) if isinstance(usual, WrittenRules) else None
        if rules is None or (public := rules.public_text()) == rules.rulebook:
            return (self,)
        return replace(self, rules=self.rules | {"rulebook": public}), RulebookKept(rules.rulebook)

    def tell(self, seats: Seats) -> Line | None:
        rules = " ".join(f"{label}: {value}." for label, value in self.in_words)
        return Line(f"House rules in play. {rules}", tone="note") if rules else None


_CLOCKS_HELD = " The clocks are held until the GM restarts them."


class Imported(TableBusiness, tag="imported/1"):
    """A table's return from a file.

    It holds the clocks, and forgets who was waiting to be let in: no file has their tokens.
    """

    whole: bool
    clocks_held: bool

    def apply(self, state: State) -> State:
        return arranged(state, returning={}, clocks_held=self.clocks_held)

    def tell(self, seats: Seats) -> Line:
        text = "The table is restored from a file."
        if not self.whole:
            text = (
                "The table is restored from its GM’s download, which leaves out the others’ "
                "private pages, whispers, secret answers and standing answers. If you had "
                "standing answers, set them again."
            )
        if self.clocks_held:
            text += _CLOCKS_HELD
        return Line(text, tone="note" if self.whole else "business")


class Repaired(TableBusiness, tag="repaired/1"):
    lost: int
    clocks_held: bool

    def apply(self, state: State) -> State:
        return arranged(state, returning={}, clocks_held=self.clocks_held)

    def tell(self, seats: Seats) -> Line:
        text = "The table was damaged, and goes on from here. What came after this point is lost."
        if self.clocks_held:
            text += _CLOCKS_HELD
        return Line(text, tone="business")
