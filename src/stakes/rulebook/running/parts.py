"""The parts of a kind of sheet: how each is read, and how each is changed."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from stakes.rulebook.reading.written.schema import Grant, Group, SeenBy
from stakes.rulebook.running.secrecy import keeper_at
from stakes.rulebook.running.thing_names import free_name, name_of, names_for
from stakes.rulebook.running.world import Frame, Getter, Holder, SetOff, Value
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import match

if TYPE_CHECKING:
    from stakes.rulebook.running.book import Routine

MOST_OF_ANYTHING, MOST_THINGS = 1_000_000, 50
_PARTS_OF_A_BOX = {0: "", 3: "¼", 4: "⅓", 6: "½", 8: "⅔", 9: "¾"}
ROLLED = "/!rolled"
"""After a part's key, the slot of what was rolled for it as its character came in."""


@dataclass(eq=False)
class Part:
    label: str
    about: str = ""
    seen_by: SeenBy = "everyone"
    refresh: str = "never"
    group: str = ""
    shown_as: str = ""
    limits_in_words: str = field(default="", kw_only=True)
    is_from_ratings: bool = field(default=False, kw_only=True)
    """Whether it is a rating or follows from ratings alone, which seldom change."""

    def __post_init__(self) -> None:
        self.key = key_of(self.label)

    def read(self, holder: Holder) -> int:
        number: int = holder.values.get(self.key, 0)
        return number

    def write(self, holder: Holder, number: int) -> None:
        """Change the value, if it is of a kind that a number can change."""

    def spelt(self, holder: Holder) -> str:
        return signed(self.read(holder))

    def most_in(self, holder: Holder, slot: str) -> int:
        return 0

    def reset(self, holder: Holder) -> None:
        if self.key in holder.now:
            holder.put(self.key, holder.now.get(self.key + ROLLED))


@dataclass(eq=False)
class Rating(Part):
    scale: Group = field(default_factory=Group)
    is_from_ratings: bool = field(default=True, kw_only=True)

    def write(self, holder: Holder, number: int) -> None:
        holder.put(self.key, fitted(self.scale, holder, self.key, number))

    def spelt(self, holder: Holder) -> str:
        return self.scale.spelt(self.read(holder))

    def most_in(self, holder: Holder, slot: str) -> int:
        return self.scale.steps[-1]


@dataclass(eq=False)
class Flag(Part):
    def write(self, holder: Holder, number: int) -> None:
        holder.world.falls_short |= (number > 0) == bool(self.read(holder))
        holder.put(self.key, int(number > 0))

    def spelt(self, holder: Holder) -> str:
        return "yes" if self.read(holder) else "no"


@dataclass(eq=False)
class Derived(Part):
    formula: Getter | None = None

    def read(self, holder: Holder) -> int:
        world, key = holder.world, (holder.id, self.key)
        known: dict[Any, int] = world.from_ratings if self.is_from_ratings else world.worked_out
        if (number := known.get(key)) is None:
            number = known[key] = int(self.formula(holder.frame)) if self.formula else 0
        return number


@dataclass(eq=False)
class Words(Part):
    """A text, or a pick from some options. Its number is the place of the option, from 1."""

    options: dict[str, Grant] = field(default_factory=dict)
    takes_own: bool = True
    is_rolled: bool = False
    """Whether a move fills it in, so that a new character is not asked for it."""

    def read(self, holder: Holder) -> int:
        words = self.spelt(holder)
        return [*self.options].index(words) + 1 if words in self.options else int(bool(words))

    def spelt(self, holder: Holder) -> str:
        return str(holder.values.get(self.key, ""))


@dataclass(eq=False)
class Resource(Part):
    start: Getter | None = None
    least: Getter | None = None
    most: Getter | None = None
    blocked_by: Getter | None = None
    triggers: "dict[str, Routine]" = field(default_factory=dict)
    rolled_with: str = ""
    """The dice that give its start, as its character comes in."""
    per_box: int = 1
    words: dict[int, str] = field(default_factory=dict)
    """What some of its numbers are called."""

    def spelt(self, holder: Holder) -> str:
        return self.spelling(self.read(holder))

    def spelling(self, number: int) -> str:
        if self.per_box > 1 and number > 0:
            boxes, ticks = divmod(number, self.per_box)
            return f"{boxes or ''}{_PARTS_OF_A_BOX[12 * ticks // self.per_box]}"
        return self.words.get(number) or ("d" if self.shown_as == "die" else "") + signed(number)

    def read(self, holder: Holder) -> int:
        known, key = holder.world.worked_out, (holder.id, self.key)
        if (number := known.get(key)) is None:
            number = known[key] = self.held(holder.values.get(self.key), holder.frame)
        return number

    def held(self, stored: int | None, frame: Frame) -> int:
        if stored is None:
            stored = int(self.start(frame)) if self.start else 0
        least, most = self.limits(frame)
        return least if stored < least else most if stored > most else stored

    def limits(self, frame: Frame) -> tuple[int, int]:
        least = max(int(self.least(frame)), -MOST_OF_ANYTHING) if self.least else 0
        most = min(int(self.most(frame)), MOST_OF_ANYTHING) if self.most else MOST_OF_ANYTHING
        return least, max(least, most)

    def write(self, holder: Holder, number: int) -> None:
        self.change(holder, self.key, holder.frame, self.read(holder), number)

    def change(self, holder: Holder, slot: str, frame: Frame, was: int, number: int) -> None:
        world, (least, most) = holder.world, self.limits(frame)
        if number > was and self.blocked_by and self.blocked_by(frame):
            world.falls_short = True
            return
        holder.put(slot, max(least, min(number, most)))
        excess = max(0, number - most, least - number)
        past = self.triggers.get("past_max" if number > most else "past_min") if excess else None
        reached = "at_zero" if number <= 0 < was else "at_max" if number >= most > was else ""
        if trigger := past or self.triggers.get(reached):
            thing, keeper = slot.rpartition("\n")[0], keeper_at((holder, slot))
            world.set_off.append(SetOff(trigger, holder, excess, thing, keeper))
        is_absorbed = past or (trigger and reached == "at_max")
        world.falls_short |= bool(excess) and not is_absorbed

    def most_in(self, holder: Holder, slot: str) -> int:
        return self.limits(holder.frame)[1]

    def has_extra(self, holder: Holder) -> bool:
        """Return whether it has no max and is above its start, which a refresh leaves alone."""
        own: Any = holder.written.get(self.key)
        return self.most is None and self.read(holder) > self.held(own, holder.frame)

    def stay_put(self, holder: Holder, was: int) -> None:
        """Keep its number as its start moves. If a limit cuts it, it does not spring back."""
        number, world = self.held(was, holder.frame), holder.world
        if number == was == self.read(holder) or holder.now.get(self.key) == number:
            return
        holder.put(self.key, number)
        if number <= 0 < was and "at_zero" in self.triggers and not world.is_creating:
            world.set_off.append(SetOff(self.triggers["at_zero"], holder))


@dataclass(eq=False)
class Things(Part):
    """A list of named things. Its number is how many it has.

    Its own slot holds their names. A thing's rating is in the slot `list/Name`, and each of its
    other values in that slot followed by a new line and the value's key.
    """

    scale: Group = field(default_factory=Group)
    is_written: bool = True
    """Whether players write it on their sheets, rather than only gain things in play."""
    keeps_copies: bool = True
    """Whether a name that a sheet has twice is two things."""
    values: dict[str, Resource] = field(default_factory=dict)
    options: dict[str, Grant] = field(default_factory=dict)
    most: Getter | None = None
    size: Getter | None = None
    """How much room one thing takes, if not 1."""
    gone: Getter | None = None
    when_full: "Routine | None" = None
    overflows: bool = True
    """Whether a thing is gained past `most`, for `when_full` to make room."""

    def names(self, holder: Holder) -> tuple[str, ...]:
        names: tuple[str, ...] = holder.values.get(self.key, ())
        return names

    def option_for(self, name: str) -> Grant | None:
        """Return the option that a thing is, or is a copy of."""
        if name in self.options or not self.options:
            return self.options.get(name)
        return next(filter(None, map(self.options.get, names_for(name, ()))), None)

    def slots(self, holder: Holder) -> Iterator[str]:
        return (f"{self.key}/{name}" for name in self.names(holder))

    def read(self, holder: Holder) -> int:
        return len(self.names(holder))

    def spelt(self, holder: Holder) -> str:
        return ", ".join(self.names(holder))

    def read_slot(self, holder: Holder, slot: str) -> int:
        thing, _, key = slot.partition("\n")
        if not key:
            rating: int | None = holder.values.get(slot)
            option = self.option_for(name_of(slot)) if rating is None else None
            return self.scale.rating_for(option.numbers.get("rating")) if option else rating or 0
        if (value := self.values.get(key)) is None:
            return 0
        return value.held(self._stored(holder, thing, key), self.frame_for(holder, thing))

    def most_in(self, holder: Holder, slot: str) -> int:
        thing, _, key = slot.partition("\n")
        if value := self.values.get(key):
            return value.limits(self.frame_for(holder, thing))[1]
        return self.room(holder)

    def room(self, holder: Holder) -> int:
        return self.most(holder.frame) if self.most else MOST_THINGS

    def load(self, holder: Holder) -> int:
        """Return how much of its room its things take."""
        if self.size is None:
            return self.read(holder)
        holder.world.burn(2 * self.read(holder))
        return sum(self.size(self.frame_for(holder, slot)) for slot in self.slots(holder))

    def is_overfull(self, holder: Holder) -> bool:
        return self.most is not None and self.load(holder) > max(0, self.room(holder))

    def write_slot(self, holder: Holder, slot: str, number: int) -> None:
        thing, _, key = slot.partition("\n")
        if name_of(thing) not in self.names(holder):
            holder.world.falls_short = True
            return
        frame = self.frame_for(holder, thing)
        if not key:
            holder.put(slot, fitted(self.scale, holder, slot, number))
        elif value := self.values.get(key):
            value.change(holder, slot, frame, self.read_slot(holder, slot), number)
        if self.gone and self.gone(frame):
            self.lose(holder, name_of(thing))

    def gain(self, holder: Holder, name: str, numbers: dict[str, int]) -> str:
        """Add a thing with these values, and return its slot, or "" if there was no room."""
        held, world, name = self.names(holder), holder.world, match(name, self.options) or name
        if len(held) > MOST_THINGS:
            world.falls_short = True
            return ""
        unique = free_name(name, held)
        slot, before = f"{self.key}/{unique}", (len(world.journal), len(world.set_off))
        numbers = (option.numbers if (option := self.option_for(name)) else {}) | numbers
        holder.put(slot, self.scale.rating_for(numbers.pop("rating", None)))
        for key in (key for key in numbers if key in self.values):
            holder.put(f"{slot}\n{key}", numbers[key])
        holder.put(self.key, (*held, unique))  # last, so that no limit follows it half made
        if self.when_full and self.is_overfull(holder):
            if not self.overflows:
                world.roll_back(before)
                slot, world.falls_short = "", True
            world.set_off.append(SetOff(self.when_full, holder))
        return slot

    def lose(self, holder: Holder, name: str) -> None:
        held, slot = self.names(holder), f"{self.key}/{name}"
        holder.world.falls_short |= name not in held
        holder.put(self.key, tuple(other for other in held if other != name))
        for own in [own for own in holder.now if own.partition("\n")[0] == slot]:
            holder.put(own, None)

    def reset(self, holder: Holder) -> None:
        for slot in [slot for slot in holder.now if slot.partition("/")[0] == self.key]:
            holder.put(slot, None)

    def frame_for(self, holder: Holder, thing: str) -> Frame:
        frame = Frame(holder.world, holder)
        frame.item = holder, thing
        return frame

    def _stored(self, holder: Holder, thing: str, key: str) -> int | None:
        stored: int | None = holder.values.get(f"{thing}\n{key}")
        option = self.option_for(name_of(thing))
        return option.numbers.get(key) if stored is None and option else stored


@dataclass(eq=False)
class Kind:
    """A kind of sheet. Its parts are by key."""

    label: str
    parts: dict[str, Part] = field(default_factory=dict)
    lists: dict[str, Things] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    """By label, each group of ratings."""
    budgets: dict[str, Getter] = field(default_factory=dict)
    """By the label of a group or a list."""
    rolled: list[str] = field(default_factory=list)
    """The keys of the values that dice give, as a character comes in."""
    moving: list[Resource] = field(default_factory=list)
    """The resources whose start or limits play can move."""

    def slots_of(self, sheet: Sheet) -> dict[str, Value]:
        slots: dict[str, Value] = {}
        for label, written in sheet.by_label.items():
            if isinstance(written, dict):
                slots[key := key_of(label)] = tuple(written)
                slots |= {f"{key}/{name}": rating for name, rating in written.items()}
            else:
                slots[key_of(label)] = written
        return slots

    def part_at(self, slot: str) -> Part | None:
        return self.parts.get(slot.partition("/")[0])

    def seen_by_at(self, slot: str) -> SeenBy:
        part = self.part_at(slot)
        value = part.values.get(slot.partition("\n")[2]) if isinstance(part, Things) else None
        return strictest({one.seen_by for one in (part, value) if one})

    def in_group(self, key: str) -> list[Part]:
        return self._by_group.get(key, [])

    @cached_property
    def rating_keys(self) -> frozenset[str]:
        return frozenset(key for key, part in self.parts.items() if isinstance(part, Rating))

    @cached_property
    def refreshing(self) -> list[Part]:
        return [part for part in self.parts.values() if part.refresh != "never"]

    @cached_property
    def refreshing_values(self) -> list[tuple[Things, Resource]]:
        every = (
            (things, value) for things in self.lists.values() for value in things.values.values()
        )
        return [(things, value) for things, value in every if value.refresh != "never"]

    @cached_property
    def _by_group(self) -> dict[str, list[Part]]:
        groups: dict[str, list[Part]] = {}
        for part in self.parts.values():
            groups.setdefault(key_of(part.group), []).append(part)
        return {key: parts for key, parts in groups.items() if key}


def strictest(seen_by: Container[SeenBy]) -> SeenBy:
    return "gm" if "gm" in seen_by else "owner" if "owner" in seen_by else "everyone"


def fitted(scale: Group, holder: Holder, slot: str, number: int) -> int:
    """Return the nearest rating. A die moves by whole steps, and pays even if it cannot shrink."""
    is_half_a_step = scale.dice and number == holder.read(slot) + 1
    rating = scale.fitted(number + (is_half_a_step and holder.world.book.language > 1))
    holder.world.falls_short |= rating != number and not scale.dice
    return rating


def signed(number: int) -> str:
    return str(number).replace("-", "−")
