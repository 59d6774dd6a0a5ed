"""A rulebook once it has been read. Nothing in it changes after that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from stakes.rulebook.reading.written.schema import LANGUAGE, Heading, HouseRule, SeenBy
from stakes.rulebook.reading.written.unsaid import Unsaid
from stakes.rulebook.running.parts import Kind
from stakes.rulebook.running.world import GM, OUT, TABLE, Frame, Getter, Holder
from stakes.rulebook.sheet import Sheet, key_of

if TYPE_CHECKING:
    from stakes.rulebook.running.machine import Machine
    from stakes.rulebook.running.questions import Ask
    from stakes.rulebook.running.rolls import Roll

Step = Callable[["Machine", Frame], None]
MADE_BY_PLAYERS = ("characters", "players", "fallen", "table")
SIDES = {
    "anyone": "someone else",
    "friends": "a friend",
    "foes": "a foe",
    "players": "a player’s character",
}
"""Whom a move can be against, beside a kind."""
WITH_A_GM = "With a GM"
NEWLY_ROLLED = "a changed rulebook"
"""The `on` of the moves that roll what a changed rulebook has added to the sheets."""


class Template(NamedTuple):
    """A designer's words, with values to be put in."""

    pieces: tuple[str | Callable[[Frame], str], ...] = ()
    on_the_page: str = ""
    """With the name of each value in its place."""
    for_the_gm: "Template | None" = None
    """Its secret parts."""

    def filled(self, frame: Frame) -> str:
        return "".join([piece if isinstance(piece, str) else piece(frame) for piece in self.pieces])


class Condition(NamedTuple):
    holds: Getter
    reason: str
    """What to say when it does not."""


def hindrance(conditions: list[Condition], frame: Frame) -> str:
    """Return the reason of the first condition that fails, or ""."""
    for holds, reason in conditions:
        if not holds(frame):
            return reason
    return ""


@dataclass(eq=False)
class Routine:
    """Steps that run in a frame of their own."""

    name: str
    """What a stored frame knows it by."""
    steps: list[Step] = field(default_factory=list)
    weight: int = 1
    """The fuel that each of its steps burns."""
    shares_names: bool = False
    """Whether it carries out an answer, and so works with the names of the move that asked."""
    move: "MoveRule | None" = None
    asks: "dict[str, Ask]" = field(default_factory=dict)
    """By key."""
    in_words: list[str] = field(default_factory=list)
    text: Template = field(default_factory=Template)
    """What is told as a trigger sets it off."""
    tally_key: str = ""
    puts_out: bool = False
    only_changes: bool = False
    """Whether its steps do nothing but change values, so that a form can say what they would do."""


@dataclass(eq=False)
class Outcome:
    label: str
    result: str = "mixed"
    text: Template = field(default_factory=Template)
    in_words: list[str] = field(default_factory=list)
    holds: Getter | None = None
    """Of a side result, which stands beside whichever outcome there is."""


@dataclass(eq=False)
class MoveRule:
    label: str
    routine: Routine
    about: str = ""
    by: str = "characters"
    against: str = ""
    """Whom it can be made against, or "" for a move with no opponent."""
    on: str = ""
    alone: bool = True
    is_main: Getter | None = None
    """Whether it has a button of its own."""
    only_if: Getter | None = None
    when: list[Condition] = field(default_factory=list)
    cost: list[Step] = field(default_factory=list)
    cost_in_words: str = ""
    text: Template = field(default_factory=Template)
    roll: "Roll | None" = None
    shows: Template = field(default_factory=Template)
    """The totals that are told beside its outcome."""
    shows_unasked: bool = False
    """Whether that is only its total, which the rulebook does not say to tell."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    side_results: dict[str, Outcome] = field(default_factory=dict)
    bot: Getter | None = None
    exports: set[str] = field(default_factory=set)
    """The names that a move which makes this one reads afterwards."""
    is_on_trust: bool = False
    is_followed: bool = False
    """Whether another move makes it or leads on to it."""
    leads_to: "list[MoveRule]" = field(default_factory=list)

    def __post_init__(self) -> None:
        self.key = key_of(self.label)

    @cached_property
    def spends(self) -> "list[tuple[str, Ask, str]]":
        """Whatever in it has a cost: its label, its ask, and its option if only that has one."""
        asks = self.routine.asks.values()
        return [(ask.label, ask, "") for ask in asks if ask.cost] + [
            (label, ask, label)
            for ask in asks
            for label, option in ask.options.items()
            if option.cost and not ask.cost
        ]

    def is_for(self, holder: Holder) -> bool:
        """Return whether this is one of those who make the move."""
        if self.by in ("table", "gm") or holder.id <= TABLE:
            return holder.id == (GM if self.by == "gm" else TABLE if self.by == "table" else None)
        if self.by in ("players", "fallen", "foes"):
            return holder.is_npc == (self.by == "foes")
        return self.by == "characters" or self.by == key_of(holder.kind.label)

    def can_be_against(self, by_an_npc: bool, is_npc: bool, kind: str) -> bool:
        """Return whether someone else can be its opponent. The GM's foes are the NPCs."""
        side = "friends" if is_npc == by_an_npc else "foes"
        return self.against in ("anyone", side, key_of(kind) if is_npc else "players")

    def opponent_among(self, others: Iterable[Holder], actor: Holder) -> Holder | None:
        by_an_npc = actor.is_npc and actor.id > 0
        for other in others if self.against else ():
            fits = self.can_be_against(by_an_npc, other.is_npc, other.kind.label)
            if fits and other is not actor and OUT not in other.now:
                return other
        return None


class Row(NamedTuple):
    low: int
    high: int
    text: Template
    routine: Routine | None
    value: int | None
    """None if it is worth the number that it came up on."""


@dataclass(eq=False)
class RandomTable:
    label: str
    about: str = ""
    roll: str = ""
    rows: list[Row] = field(default_factory=list)
    gets_used_up: bool = False
    seen_by: SeenBy = "everyone"
    is_banded: bool = False

    def __post_init__(self) -> None:
        self.key = key_of(self.label)
        self.used_slot = f"!used {self.key}"

    def used(self, table: Holder) -> tuple[str, ...]:
        """Return the number of each row that has been drawn since it was shuffled."""
        used: tuple[str, ...] = table.values.get(self.used_slot, ())
        return used

    def left(self, table: Holder) -> int:
        return len(self.rows) - len(self.used(table))


@dataclass(eq=False)
class Book:
    heading: Heading
    language: int = LANGUAGE
    house_rules: dict[str, HouseRule] = field(default_factory=dict)
    """By label, as are `moves`."""
    main: Kind = field(default_factory=lambda: Kind(""))
    table: Kind = field(default_factory=lambda: Kind("table"))
    gm: Kind = field(default_factory=lambda: Kind("gm"))
    kinds: dict[str, Kind] = field(default_factory=dict)
    """By key, as are `tables`: the sheets of foes that are not like the players'."""
    tables: dict[str, RandomTable] = field(default_factory=dict)
    moves: dict[str, MoveRule] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    triggered: dict[str, list[MoveRule]] = field(default_factory=dict)
    """By their `on`, the moves that run by themselves."""
    points_left: dict[str, Getter] = field(default_factory=dict)
    """By label, each budget of a new character's that spans their sheet."""
    of_a_new_sheet: list[Condition] = field(default_factory=list)
    characters: list[Sheet] = field(default_factory=list)
    foes: list[Sheet] = field(default_factory=list)
    hidden_foes: list[str] = field(default_factory=list)
    unsaid: Unsaid = field(default_factory=Unsaid)
    doubts: list[str] = field(default_factory=list)
    """What may not be meant in the text that is being read, until the reader notes its line."""
    has_moving_limits: bool = False
    follows_the_table: bool = False
    """Whether any of those may follow from what the table or the GM holds."""
    uses_dice: bool = False
    may_loop_long: bool = False
    """Whether it has a `while`, or a loop within a block, which may burn all of a move's fuel."""
    names_used: set[str] = field(default_factory=set)
    names_read: set[str] = field(default_factory=set)
    """Those of them that some formula looks at, rather than only changes."""
    things_named: set[str] = field(default_factory=set)
    """The names in quotation marks by which steps and formulas mean a thing."""
    names_reset: set[str] = field(default_factory=set)
    plain_conditions: set[Getter] = field(default_factory=set)
    """The formulas that read nothing but the ratings, resources and flags of the players' sheet."""

    @property
    def usual_rules(self) -> dict[str, int]:
        return {key_of(label): rule.value for label, rule in self.house_rules.items()}

    @property
    def every_kind(self) -> list[Kind]:
        return [self.main, *self.kinds.values(), self.table, self.gm]

    @cached_property
    def things(self) -> dict[str, str]:
        """By key, the label of each option of any list."""
        lists = (things for kind in self.every_kind for things in kind.lists.values())
        return {key_of(label): label for things in lists for label in things.options}

    @cached_property
    def hidden_kinds(self) -> list[str]:
        """The keys of the kinds that hidden foes have, and no other foe."""
        in_view = {key_of(foe.kind) for foe in self.foes if foe.name not in self.hidden_foes}
        return sorted({key_of(foe.kind) for foe in self.foes if foe.kind} - in_view)

    @cached_property
    def has_secrets(self) -> bool:
        """Whether anything has a `seen_by` or is `secret`. If not, formulas need no watching."""
        parts = [part for kind in self.every_kind for part in kind.parts.values()]
        lists = (things for kind in self.every_kind for things in kind.lists.values())
        parts += [value for things in lists for value in things.values.values()]
        seen_by = {part.seen_by for part in parts} | {one.seen_by for one in self.tables.values()}
        asks = (ask for move in self.moves.values() for ask in move.routine.asks.values())
        return bool(seen_by - {"everyone"}) or any(ask.is_secret for ask in asks)

    def kind_of(self, sheet: Sheet) -> Kind:
        return self.kinds.get(key_of(sheet.kind), self.main) if sheet.kind else self.main

    def has_a_gm(self, rules: dict[str, int]) -> bool:
        return self.heading.needs_gm != "no" and bool(rules.get(key_of(WITH_A_GM), 1))
