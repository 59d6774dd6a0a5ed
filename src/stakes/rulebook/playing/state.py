"""What is on the table under a rulebook."""

from typing import Any

from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.world import ENDED, GM, OUT, TABLE, Value, World
from stakes.rulebook.sheet import Sheet
from stakes.rules import Audience, Data, SeatId, replace
from stakes.rules.cast import CastState, Character

Slots = dict[str, Value]


class Person(Character[Sheet]):
    now: Slots = {}
    """All that play has changed."""

    @property
    def out(self) -> bool:
        return OUT in self.now


class SavedFrame(Data, omit_defaults=True):
    routine: str
    at: int
    actor: int
    target: int | None = None
    own: int | None = None
    pick: tuple[int, str, str] = (0, "", "")
    names: Slots = {}
    thrown: dict[str, tuple[int, ...]] = {}
    shares: int | None = None
    """The place of the frame below whose names it uses."""
    has_secrets: bool = False


class WantedDice(Data, omit_defaults=True):
    holder: int
    number: int
    sides: int
    lowest: int = 1
    faces: tuple[int, ...] = ()
    """If the die has faces of its own."""
    is_secret: bool = False


class Paid(Data):
    """A change that a move has made before its dice, to be given back if it is called off."""

    holder: int
    slot: str
    was: Value | None
    now: Value | None
    by: int


class Attempt(Data, omit_defaults=True):
    """One move, from its first choice to its end."""

    number: int
    move: str
    actor: int
    seat: SeatId
    """Who made it. They answer for the table, and for a GM where there is none."""
    frames: tuple[SavedFrame, ...]
    step: int = 0
    """How many questions and throws it has got past."""
    waits_for: tuple[int, ...] = ()
    answered: tuple[int, ...] = ()
    """Those of a crowd who need not be waited for any more."""
    is_for_many: bool = False
    wanted: WantedDice | None = None
    outcome: str = ""
    """As it stands, while someone may still spend."""
    can_be_dropped: bool = True
    is_rolled: bool = False
    is_triggered: bool = False
    follows: int = 0
    """How many moves have led on to it."""
    further: tuple[tuple[str, int, int | None], ...] = ()
    paid: tuple[Paid, ...] = ()
    what: str = ""
    """The start of what its player said that they do."""

    @property
    def holders(self) -> set[int | None]:
        return {
            *self.waits_for,
            *(holder for frame in self.frames for holder in (frame.actor, frame.target)),
        }


class Secrets(Data, omit_defaults=True):
    """What of an attempt is not for everyone."""

    names: tuple[Slots, ...] = ()
    """By frame, as are the dice that each has thrown."""
    paid: tuple[Paid, ...] = ()
    thrown: tuple[dict[str, tuple[int, ...]], ...] = ()
    wanted: WantedDice | None = None
    """Dice that are thrown behind the screen, of which the attempt has no number and no sides."""


class Input(Data, omit_defaults=True):
    """An answer, a spend, a volunteer or some dice, which the machine has yet to take in."""

    holder: int
    answers: dict[str, Any] = {}
    spend: str | None = None
    """The key of the ask that is taken after a roll, or "" to let it stand."""
    volunteers: str = ""
    faces: tuple[int, ...] = ()


class State(CastState[Sheet, Person]):
    character_type = Person

    rules: Rules = Rules(example(EXAMPLES[0]))
    table_now: Slots = {}
    gm_now: Slots = {}
    attempts: dict[int, Attempt] = {}
    secrets: dict[int, Secrets] = {}
    inputs: dict[int, tuple[Input, ...]] = {}
    fitted_to: Rules | None = None
    """The rules that the sheets were last fitted to."""
    became: dict[str, str] = {}
    """By its path, the present label of each name of those rules that has changed."""
    kinds_met: tuple[str, ...] = ()
    """The hidden foes' kinds that the players' rulebook now has."""
    proposed: str = ""
    """A changed rulebook, while the GM has yet to say what became of some names."""

    @property
    def book(self) -> Book:
        return self.rules.book

    @property
    def has_a_gm(self) -> bool:
        return self.book.has_a_gm(self.rules.numbers)

    @property
    def has_ended(self) -> bool:
        return ENDED in self.table_now

    def world(self) -> World:
        world = World(self.book, self.rules.numbers)
        world.table.now, world.gm.now = dict(self.table_now), dict(self.gm_now)
        for person in self.characters.values():
            world.add(person.id, person.whole_sheet, person.now, person.npc, not person.off_stage)
        return world

    def person(self, id: int) -> Person | None:
        return next((person for person in self.characters.values() if person.id == id), None)

    def seat_of(self, holder: int, attempt: Attempt) -> SeatId:
        """Return the seat that answers for a holder in a move."""
        if person := self.person(holder):
            return person.seat
        return self.gm.id if holder == GM and self.has_a_gm else attempt.seat

    def with_the_gm(self, seat: SeatId) -> Audience:
        """Return who knows a seat's secret. A host who is no GM has no special right."""
        return (seat, "gm") if self.has_a_gm else (seat,)

    def awaited(self, attempt: Attempt) -> list[int]:
        """Return the holders whose answers a move lacks. No crowd waits for one who is away."""
        lacking = [holder for holder in attempt.waits_for if holder not in attempt.answered]
        if not attempt.is_for_many:
            return lacking
        return [holder for holder in lacking if not self.seats[self.seat_of(holder, attempt)].away]

    def with_attempt(self, attempt: Attempt) -> "State":
        return replace(self, attempts=self.attempts | {attempt.number: attempt})

    def with_slots(self, holder: int, slots: dict[str, Value | None]) -> "State":
        def patched(now: Slots) -> Slots:
            return {slot: value for slot, value in (now | slots).items() if value is not None}

        if holder == TABLE:
            return replace(self, table_now=patched(self.table_now))
        if holder == GM:
            return replace(self, gm_now=patched(self.gm_now))
        person = self.person(holder)
        return self.amend(person.name, now=patched(person.now)) if person else self

    def attempts_involving(self, person: Person) -> list[Attempt]:
        return [attempt for attempt in self.attempts.values() if person.id in attempt.holders]
