"""Reads each part of a rulebook into its record. How they fit together is left to `reading`."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from stakes.rulebook.book.schema import (
    DICE,
    Ask,
    Book,
    Formula,
    Heading,
    HouseRule,
    MoveRule,
    Number,
    Outcome,
    Resource,
    Scale,
    key_of,
)
from stakes.rulebook.book.source import Path, Source
from stakes.rules import Name, quoted, replace, suggest
from stakes.rules.cast import Unreadable, read

T = TypeVar("T")
SECTIONS = {
    "house_rules": 30,
    "ratings": 10,
    "traits": 10,
    "resources": 20,
    "derived": 30,
    "moves": 50,
    "characters": 30,
    "foes": 30,
}
"""With the most that each can hold."""
MOST_IN_A_MOVE = 20
_HEADING = Heading.__struct_fields__


class Parts:
    def __init__(self, source: Source) -> None:
        self.source = source
        for name in source.tables.keys() - {*SECTIONS, *_HEADING}:
            hint = suggest(name, (*_HEADING, *SECTIONS))
            source.fault([name], f"{quoted(name)} is no part of a rulebook.{hint}")

    def book(self) -> Book:
        heading = {key: it for key, it in self.source.tables.items() if key in _HEADING}
        return Book(
            self.record(Heading, heading, ()) or Heading("Untitled"),
            {name: self.house_rule(raw, at) for name, raw, at in self.section("house_rules")},
            {name: self.scale(raw, at) for name, raw, at in self.section("ratings")},
            {name: self.scale(raw, at) for name, raw, at in self.section("traits")},
            {name: self.one(Resource, raw, at) for name, raw, at in self.section("resources")},
            {
                name: self.record(Formula, raw, at) or "0"
                for name, raw, at in self.section("derived")
            },
            {name: self.move(raw, at) for name, raw, at in self.section("moves")},
        )

    def section(self, name: str) -> Iterator[tuple[str, Any, Path]]:
        return self.entries(self.source.tables.get(name, {}), [name], SECTIONS[name])

    def entries(self, table: Any, at: Path, most: int) -> Iterator[tuple[str, Any, Path]]:
        if not isinstance(table, dict):
            self.source.fault(at, f"{quoted(at[-1])} holds things by name, as in [{at[-1]}.Name].")
            return
        if len(table) > most:
            self.source.fault(at, f"{quoted(at[-1])} can hold at most {most}. Remove some.")
        seen: set[str] = set()
        for written, raw in [*table.items()][:most]:
            if name := self.record(Name, written, at):
                if (key_of(name) or name) in seen:
                    self.source.fault([*at, written], f"{quoted(name)} is given twice. Rename one.")
                seen.add(key_of(name) or name)
                yield name, raw, [*at, written]

    def record(self, kind: Any, raw: Any, at: Path) -> Any:
        """What can be read of it, so that one fault hides no other. None if nothing can."""
        for attempt in range(2):
            try:
                return read(kind, raw, loose=True)
            except Unreadable as unreadable:
                faults = unreadable.faults
            for fault in faults if not attempt else ():
                told = str(replace(fault, path=fault.path or tuple(at[-1:])))
                self.source.fault([*at, *fault.path], told)
            if isinstance(raw, Mapping):
                faulty = {key_of(str(fault.path[0])) for fault in faults if fault.path}
                raw = {key: it for key, it in raw.items() if key_of(key) not in faulty}
        return None

    def one(self, kind: type[T], raw: Any, at: Path) -> T:
        return self.record(kind, raw, at) or kind()

    def house_rule(self, raw: Any, at: Path) -> HouseRule:
        raw = raw if isinstance(raw, dict) else {"value": raw}
        if isinstance(value := raw.get("value"), bool):
            raw = raw | {"value": int(value), "max": 1, "is_switch": True}
        elif isinstance(value, int):
            raw = {"min": min(0, value), "max": min(1_000, max(20, 2 * value))} | raw
        rule: HouseRule = self.record(HouseRule, raw, at) or HouseRule(0)
        if not rule.min <= rule.value <= rule.max:
            self.source.fault(at, f"Its value must be from its min, {rule.min}, to its max.")
        return rule

    def scale(self, raw: Any, at: Path) -> Scale:
        it, is_list = self.one(Scale, raw, at), at[0] == "traits"
        if it.dice:
            it = replace(it, min=max(it.min, DICE[0]), max=it.max or DICE[-1])
        elif it.max is None and not is_list:
            it = replace(it, max=5)
        if is_list == bool(it.names):
            fix = "Players name their own. Move it to [ratings]" if is_list else 'Add names = ["…"]'
            self.source.fault(at, f"{quoted(at[-1])} has {'' if is_list else 'no '}names. {fix}.")
        if not 0 < len(it.steps) <= 200:
            self.source.fault(at, "From min to max there must be 1 to 200 ratings. Change one.")
            return Scale(it.names, max=5)
        if odd := [each for each in it.spread if each not in it.steps]:
            self.source.fault(
                [*at, "spread"], f"No rating here can be {odd[0]}. Check min and max."
            )
        return it

    def move(self, raw: Any, at: Path) -> MoveRule:
        it = self.one(MoveRule, raw, at)
        asks, outcomes = (
            self.entries(table, [*at, name], MOST_IN_A_MOVE)
            for name, table in (("ask", it.ask), ("outcome", it.outcome))
        )
        return replace(
            it,
            ask={name: self.ask(raw, at) for name, raw, at in asks},
            outcome={
                name: self.one(Outcome, {"text": raw} if isinstance(raw, str) else raw, at)
                for name, raw, at in outcomes
            },
        )

    def ask(self, raw: Any, at: Path) -> Ask:
        if isinstance(raw, dict) and isinstance(raw.get("from"), str):
            raw = raw | {"from": [raw["from"]]}
        it = self.one(Ask, raw, at)
        options = self.entries(it.options, [*at, "options"], 50)
        return replace(it, options={name: self.record(Number, *it) or 0 for name, *it in options})
