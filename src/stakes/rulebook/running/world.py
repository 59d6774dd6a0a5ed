"""Who holds values, and where a move stands among them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from stakes.rulebook.sheet import Sheet
from stakes.rules import Refusal

if TYPE_CHECKING:
    from stakes.rulebook.running.book import Book, Routine
    from stakes.rulebook.running.parts import Kind, Resource

Value = int | str | tuple[str, ...]
Getter = Callable[["Frame"], int]
Place = tuple["Holder", str]
"""A holder, and the slot of one of its values or things. With no slot, the holder itself."""
Keeper = int
"""Who may know something: a player's character by id and the GM, the `GM` alone, or all."""

TABLE, GM = 0, -1
OPEN: Keeper = 0
OUT, TURN, ENDED, CREATED = "!out", "!turn", "!ended", "!created"
"""Slots that no name in a rulebook can be."""
UNROLLED = "!unrolled"
"""The slot of the keys of rolled values that a changed rulebook has added to a sheet."""
FUEL = 8_000
"""The work that a move may do between two questions. A unit takes about a microsecond."""


class Stuck(Refusal):
    """The rulebook cannot go on with a move, whatever anyone answers."""

    def __init__(self, detail: str) -> None:
        super().__init__("stuck", detail)


class Holder:
    """A character, the table or the GM."""

    def __init__(
        self,
        world: "World",
        id: int,
        kind: "Kind",
        sheet: Sheet,
        now: dict[str, Value],
        is_npc: bool = False,
        is_here: bool = True,
    ) -> None:
        self.world, self.id, self.kind, self.sheet = world, id, kind, sheet
        self.name, self.parts, self.ref = sheet.name, kind.parts, str(id)
        self.is_npc, self.is_here = is_npc, is_here
        self.is_a_players = id > 0 and not is_npc
        self.now = dict(now)
        """By slot, all that play has changed."""

    @cached_property
    def written(self) -> dict[str, Value]:
        return self.kind.slots_of(self.sheet)

    @cached_property
    def values(self) -> dict[str, Any]:
        return self.written | self.now

    @cached_property
    def frame(self) -> "Frame":
        """The frame in which the formulas of its own sheet are worked out."""
        return Frame(self.world, self)

    def read(self, slot: str) -> int:
        if (part := self.parts.get(slot)) is not None:
            return part.read(self)
        if "/" in slot:
            things = self.kind.lists.get(slot.partition("/")[0])
            return things.read_slot(self, slot) if things else 0
        owner = self.owner_of(slot)
        number: int = self.values.get(slot, 0) if owner is self else owner.read(slot)
        return number

    def write(self, slot: str, number: int) -> None:
        """Change a value within its limits, and note anything that this sets off."""
        if (part := self.parts.get(slot)) is not None:
            part.write(self, number)
        elif "/" in slot:
            if things := self.kind.lists.get(slot.partition("/")[0]):
                things.write_slot(self, slot, number)
        elif slot == OUT:
            self.put(OUT, 1 if number > 0 else None)
        elif (owner := self.owner_of(slot)) is not self:
            owner.write(slot, number)

    def most(self, slot: str) -> int:
        """Return the max of a resource, or of a thing's value."""
        owner = self.owner_of(slot)
        part = owner.kind.part_at(slot)
        return part.most_in(owner, slot) if part else 0

    def owner_of(self, key: str) -> "Holder":
        """Return whose value a name means: its own, or else the table's or the GM's."""
        for holder in (self, self.world.table, self.world.gm):
            if key in holder.parts:
                return holder
        return self

    def put(self, slot: str, value: Value | None) -> None:
        """Set a slot, unchecked. None puts it back as the sheet has it."""
        world = self.world
        moving = self._moving(slot) if world.book.has_moving_limits else ()
        world.journal.append((self, slot, self.now.get(slot)))
        self.restore(slot, value)
        for holder, resource, was in moving:
            resource.stay_put(holder, was)

    def _moving(self, slot: str) -> "list[tuple[Holder, Resource, int]]":
        """Return each other resource whose start or limits may follow from a slot, as it is."""
        is_shared = self.id <= TABLE and self.world.book.follows_the_table
        return [
            (holder, resource, resource.read(holder))
            for holder in (self.world.holders.values() if is_shared else [self])
            for resource in holder.kind.moving
            if (holder is not self or resource.key != slot)
            and (resource.key in holder.now or not self.world.is_creating)
        ]

    def restore(self, slot: str, value: Value | None) -> None:
        self.world.worked_out.clear()
        if slot in self.kind.rating_keys:
            self.world.from_ratings = {}
        if value is not None:
            self.values[slot] = self.now[slot] = value
            return
        self.now.pop(slot, None)
        if slot in self.written:
            self.values[slot] = self.written[slot]
        else:
            self.values.pop(slot, None)


class SetOff(NamedTuple):
    """A routine that is to run before the move goes on."""

    routine: "Routine"
    holder: Holder
    excess: int = 0
    thing: str = ""
    """The slot of the thing whose value it was, if any."""
    keeper: Keeper = OPEN


class World:
    """Every holder at one moment. Changes are journalled, so that they can be tried and undone."""

    def __init__(self, book: "Book", rules: dict[str, int]) -> None:
        self.book, self.rules = book, rules
        self.journal: list[tuple[Holder, str, Value | None]] = []
        self.worked_out: dict[tuple[int, str], int] = {}
        self.from_ratings: dict[tuple[int, object], Any] = {}
        """What has been worked out from ratings alone, by whose they are. Worlds may share it."""
        self.set_off: list[SetOff] = []
        self.falls_short = False
        """Whether a value was asked for more than it has, or has room for."""
        self.fuel = FUEL
        self.keeper = OPEN
        """Who may know all that formulas have read."""
        self.is_creating = False
        """Whether a character is being made, whose resources still follow their starts."""
        self.table = Holder(self, TABLE, book.table, Sheet("The table"), {})
        self.gm = Holder(self, GM, book.gm, Sheet("The GM"), {}, is_npc=True)
        self.holders = {TABLE: self.table, GM: self.gm}

    @property
    def has_a_gm(self) -> bool:
        return self.book.has_a_gm(self.rules)

    def add(
        self, id: int, sheet: Sheet, now: dict[str, Value], npc: bool, here: bool = True
    ) -> Holder:
        holder = self.holders[id] = Holder(
            self, id, self.book.kind_of(sheet), sheet, now, npc, here
        )
        return holder

    def characters(self) -> Iterable[Holder]:
        """Return those who are in the story and not out of action."""
        self.burn(len(self.holders) // 4)
        everyone = self.holders.values()
        return [one for one in everyone if one.id > 0 and one.is_here and OUT not in one.now]

    def fallen(self) -> list[Holder]:
        """Return the players' characters who are in the story, and out of action."""
        everyone = self.holders.values()
        return [one for one in everyone if one.is_a_players and one.is_here and OUT in one.now]

    def place_of(self, ref: str) -> Place | None:
        id, _, slot = ref.partition(" ")
        holder = self.holders.get(int(id))
        return None if holder is None else (holder, slot)

    def burn(self, fuel: int) -> None:
        self.fuel -= fuel
        if self.fuel < 0:
            raise Stuck("It does too much at once. Does a “while” or a trigger never end?")

    def mark(self) -> tuple[int, int]:
        self.falls_short = False
        return len(self.journal), len(self.set_off)

    def roll_back(self, mark: tuple[int, int]) -> None:
        del self.set_off[mark[1] :]
        while len(self.journal) > mark[0]:
            holder, slot, value = self.journal.pop()
            holder.restore(slot, value)


def ref_of(place: Place) -> str:
    """Return a place as text that can be stored."""
    holder, slot = place
    return f"{holder.ref} {slot}" if slot else holder.ref


class Frame:
    """How far one routine has got, and the names that it has given values.

    Under a name, `names` has its number. Under the name and a colon it has the labels that were
    chosen, and under the name and an @, the places that they stand for.
    """

    __slots__ = (
        "actor", "at", "item", "lacks_secrets", "memo", "names", "own",
        "pick", "routine", "target", "thrown", "world",
    )  # fmt: skip
    routine: "Routine"

    def __init__(self, world: World, actor: Holder, target: Holder | None = None) -> None:
        self.world, self.actor, self.target = world, actor, target
        self.at = 0
        self.names: dict[str, Any] = {}
        self.thrown: dict[str, tuple[int, ...]] = {}
        self.memo: dict[object, Any] = {}
        self.lacks_secrets = False
        """Whether it was taken up by a seat from which some of its names are kept."""
        self.own = actor
        """Whoever is answering."""
        self.pick: tuple[int, str, str] = (0, "", "")
        """The number, label and place of the answer that is being paid for or carried out."""
        self.item: Place = (actor, "")
        """What a `where`, or a function of a list, is looking at."""

    def bind(self, key: str, number: int, labels: tuple[str, ...], places: tuple[str, ...]) -> None:
        self.names[key], self.names[f"{key}:"], self.names[f"{key}@"] = number, labels, places


def id_of(holder: Holder | None) -> int | None:
    return holder.id if holder else None
