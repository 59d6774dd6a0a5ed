"""What is on the table under a rulebook."""

from typing import Literal

from stakes.rulebook.book.schema import THEIR, Book, MoveRule, Role
from stakes.rulebook.cast.sheets import Sheet
from stakes.rulebook.cast.standing import Person, values_of
from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rules import Data, SeatId, replace
from stakes.rules.cast import CastState


class Wanted(Data, omit_defaults=True):
    """Dice that a roll is waiting for."""

    slot: str
    name: str
    count: int
    sides: int
    lowest: int
    faces: tuple[int, ...] = ()
    """If the die has faces of its own."""


class Attempt(Data, omit_defaults=True):
    """One move, from its first choice to its outcome."""

    number: int
    move: str
    actor: str
    target: str = ""
    turn: int = 0
    """How many of the move's turns have been answered."""
    waits_for: Literal["", "dice", Role] = ""
    """With nothing, its next step is due."""
    answers: dict[str, int] = {}
    picks: dict[str, str] = {}
    """The slot of each rating that was chosen."""
    sheets: dict[str, int] | None = None
    """What the roll takes from them, as they stood when it began."""
    wanted: Wanted | None = None
    thrown: dict[str, tuple[int, ...]] = {}
    outcome: str | None = None
    """As it stands, while someone may still spend."""
    rolled: dict[str, int] = {}
    passed: tuple[Role, ...] = ()

    def name_of(self, role: str) -> str:
        return self.target if role == "opponent" else self.actor


class State(CastState[Sheet, Person]):
    character_type = Person

    rules: Rules = Rules(example(EXAMPLES[0]))
    attempts: dict[int, Attempt] = {}

    @property
    def book(self) -> Book:
        return self.rules.book

    def rule_of(self, attempt: Attempt) -> MoveRule:
        return self.book.moves[attempt.move]

    def holding(self, attempt: Attempt) -> "State":
        return replace(self, attempts=self.attempts | {attempt.number: attempt})

    def seat_for(self, attempt: Attempt, role: str) -> SeatId:
        return self.gm.id if role == "gm" else self.characters[attempt.name_of(role)].seat

    def values_of(self, it: Person) -> dict[str, int]:
        return values_of(self.book, self.rules.numbers, it)

    def values_in(self, attempt: Attempt) -> dict[str, int]:
        """Every name that its formulas can use. What is not yet answered is 0."""
        values = self.values_of(self.characters[attempt.actor])
        theirs = self.values_of(self.characters[attempt.target]) if attempt.target else values
        values |= {THEIR + name: it for name, it in theirs.items()}
        return values | dict.fromkeys(self.rule_of(attempt).keys, 0) | attempt.answers

    def involving(self, name: str) -> list[Attempt]:
        return [it for it in self.attempts.values() if name in (it.actor, it.target)]
