"""Reads the kinds of sheet: first their parts, and then the formulas and triggers of those."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from stakes.rulebook.reading.asks import MOST_OPTIONS, AskReader
from stakes.rulebook.reading.creation import CreationReader
from stakes.rulebook.reading.dependencies import Dependencies
from stakes.rulebook.reading.foresight import names_given_by
from stakes.rulebook.reading.formulas.names import Name
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.usage import Usage
from stakes.rulebook.reading.formulas.wording import in_words
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.steps import StepReader
from stakes.rulebook.reading.written.records import by_key
from stakes.rulebook.reading.written.schema import (
    DICE,
    Counter,
    Grant,
    Group,
    Names,
    Number,
    Pick,
    Steps,
    Trigger,
    WrittenAsk,
    WrittenDerived,
)
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running.asking import Form
from stakes.rulebook.running.book import Routine
from stakes.rulebook.running.parts import Derived, Flag, Kind, Part, Rating, Resource, Things, Words
from stakes.rulebook.running.steps import Jump, put_out
from stakes.rulebook.running.world import Getter
from stakes.rulebook.sheet import key_of
from stakes.rules import Phrase, quoted, replace, suggest

SECTIONS = {
    "picks": 10,
    "texts": 20,
    "ratings": 10,
    "traits": 10,
    "lists": 10,
    "flags": 20,
    "resources": 20,
    "derived": 30,
}
"""With the most that each can hold, on one kind of sheet."""
_OF_THINGS = ("most", "size", "values", "options", "own", "gone", "full")
_OF_A_NEW_SHEET = ("start", "start_max", "budget", "spread")
_IDLE_KEYS = {
    "ratings": _OF_THINGS,
    "traits": ("start",),
    "lists": _OF_A_NEW_SHEET,
    "flags": (*_OF_THINGS, *_OF_A_NEW_SHEET, "dice", "min", "max"),
}
_ON_EVERY_SHEET = ("name", "notes", "secret_notes", "ratings", "rulebook", "result")
_MOST_RATINGS, _MOST_VALUES = 100, 8
_DICE = re.compile(r"(?<![^\W\d])(?<!_)d(?:[\d(%{]|f\b)", re.IGNORECASE)
_OF_NUMBERS = ("and", "or", "not", "if", "min", "max", "abs", "count", "sum", "rating")
_OF_A_TRIGGER = {"excess": Name(), "thing": Name("things", shows_label=True)}
_LIMITS = ("at_zero", "at_max", "past_max", "past_min")


class KindReader:
    def __init__(self, reader: Reader, kind: Kind, sections: dict[str, Any], at: Path) -> None:
        self.reader, self.kind, self.at = reader, kind, at
        self._values: list[Callable[[Scope, Dependencies], None]] = []
        self._later: list[Callable[[Scope], None]] = []
        self._creation = CreationReader(reader, kind, at)
        for name in sections.keys() - {*SECTIONS, "has"} if at else ():
            reader.fault(
                [*at, name], f"{quoted(name)} is no part of a sheet.{suggest(name, SECTIONS)}"
            )
        self._borrow(reader.value(Names, sections.get("has", ()), [*at, "has"]) or ())
        for name, most in SECTIONS.items():
            for entry in reader.entries(sections.get(name, {}), [*at, name], most):
                self._require_keys_to_apply(name, *entry[1:])
                getattr(self, f"_{name}")(*entry)
        if sum(isinstance(part, Rating | Flag) for part in kind.parts.values()) > _MOST_RATINGS:
            reader.fault(
                [*at, "ratings"],
                f"A sheet has at most {_MOST_RATINGS} ratings and flags. Remove some.",
            )

    def read_values(self, sheets: Scope, dependencies: Dependencies) -> None:
        """Read the formulas of its values, once every name is known."""
        for reading in self._values:
            reading(sheets, dependencies)

    def read(self, sheets: Scope) -> None:
        """Read the rest, once it is known which values are secret."""
        for reading in self._later:
            reading(sheets)
        self._creation.read(sheets)

    def _require_keys_to_apply(self, section: str, raw: Any, at: Path) -> None:
        """Four sections share their keys, and each has no use for some."""
        keys = sorted(by_key(raw).keys() & _IDLE_KEYS.get(section, ()))
        for key in keys if self.reader.source.language > 1 else ():
            fix = 'Give it in a move with on = "creation".' if key == "start" else "Take it out."
            self.reader.fault([*at, key], f"{quoted(key)} does nothing for {section}. {fix}")

    def _borrow(self, labels: tuple[str, ...]) -> None:
        main = self.reader.book.main
        for label in labels:
            parts = [
                part
                for part in main.parts.values()
                if key_of(label) in (part.key, key_of(part.group))
            ]
            if not parts or self.kind is main:
                self.reader.fault(
                    [*self.at, "has"], f"{quoted(label)} is not on the players’ sheet."
                )
            self.kind.parts |= {part.key: part for part in parts}
            self.kind.lists |= {part.key: part for part in parts if isinstance(part, Things)}
            self.kind.groups |= {
                part.group: part.scale for part in parts if isinstance(part, Rating)
            }

    def _add(self, part: Part, at: Path) -> None:
        taken = (*self.kind.parts, *self.reader.book.usual_rules)
        reserved = _ON_EVERY_SHEET if isinstance(part, Things) else (*_ON_EVERY_SHEET, "traits")
        # A reserved name is kept, so that each use of it is not a fault too.
        if self.reader.is_a_free_name(part.label, taken, at, reserved) or part.key in reserved:
            self.kind.parts[part.key] = part

    def _formula(
        self, text: str, sheets: Scope, at: Path, on_things: bool = False
    ) -> tuple[Getter | None, Usage]:
        scope = sheets.afresh().looking_at("things" if on_things else "")
        getter = self.reader.formula(text, scope, at)
        self.reader.book.names_used |= scope.usage.keys
        return getter, scope.usage

    def _picks(self, label: str, raw: Any, at: Path) -> None:
        short = "options" if isinstance(raw, list) else "about"
        written = self.reader.record(Pick, raw, at, short)
        options = dict(self._grants(written.options, [*at, "options"], []))
        self._add(
            Words(
                label,
                written.about,
                written.seen_by,
                options=options,
                takes_own=written.own or not options,
                is_rolled=written.rolled,
            ),
            at,
        )
        for name, grant in options.items():
            self._creation.grant(f'{key_of(label)} is "{name}"', grant.do, at)

    _texts = _picks

    def _grants(
        self, options: dict[str, Any], at: Path, keys: list[str]
    ) -> Iterator[tuple[str, Grant]]:
        reader = self.reader
        for label, raw, here in reader.entries(options, at, MOST_OPTIONS):
            written = by_key(raw) if isinstance(raw, dict) else {"about": raw}
            grant = Grant(
                reader.value(Phrase, written.pop("about", ""), here) or "",
                reader.value(dict[str, Any], written.pop("gives", {}), [*here, "gives"]) or {},
                reader.value(Steps, written.pop("do", ""), here) or "",
            )
            for key, number in written.items():
                if key not in keys:
                    hint = suggest(key, ["about", "gives", "do", *keys])
                    reader.fault(here, f"{quoted(key)} is not known here.{hint}")
                elif (
                    number := reader.value(Number, re.sub("^[dD]", "", str(number)), [*here, key])
                ) is not None:
                    grant.numbers[key] = number
            yield label, grant

    def _scale(self, raw: Any, at: Path, is_a_list: bool) -> Group:
        scale = self.reader.record(Group, raw, at, "about" if is_a_list else "names")
        if scale.dice:
            scale = replace(scale, min=max(scale.min, DICE[0]), max=scale.max or DICE[-1])
        elif scale.max is None and not is_a_list:
            scale = replace(scale, max=5)
        if is_a_list == bool(scale.names):
            fix = (
                "Players name their own. Move it to [ratings]" if is_a_list else 'Add names = ["…"]'
            )
            self.reader.fault(at, f"{quoted(at[-1])} has {'' if is_a_list else 'no '}names. {fix}.")
        if not 0 < len(scale.steps) <= 200:
            self.reader.fault(at, "From min to max there must be 1 to 200 ratings. Change one.")
            return Group(scale.names, max=5)
        if odd := [rating for rating in scale.spread if rating not in scale.steps]:
            self.reader.fault(
                [*at, "spread"], f"No rating here can be {odd[0]}. Check min and max."
            )

        def budget(sheets: Scope) -> None:
            if getter := self._formula(scale.budget, sheets, [*at, "budget"])[0]:
                self.kind.budgets[self.reader.value(Phrase, at[-1], at)] = getter

        self._later.append(budget)
        return scale

    def _ratings(self, label: str, raw: Any, at: Path) -> None:
        scale = self.kind.groups[label] = self._scale(raw, at, is_a_list=False)
        for name in scale.names:
            self._add(
                Rating(name, "", scale.seen_by, scale.refresh, label, scale.shown_as, scale), at
            )

    def _traits(self, label: str, raw: Any, at: Path, is_written: bool = True) -> None:
        reader, scale = self.reader, self._scale(raw, at, is_a_list=True)
        things = Things(
            label, scale.about, scale.seen_by, scale.refresh, "", scale.shown_as, scale, is_written
        )
        things.keeps_copies = reader.source.language > 1
        self._add(things, at)
        self.kind.lists[things.key] = things
        for name, raw, here in reader.entries(scale.values, [*at, "values"], _MOST_VALUES):
            if reader.is_a_free_name(name, (), here, ("rating", "holder", "name")):
                things.values[key_of(name)] = self._counter(name, raw, here, on_things=True)
        things.options = dict(
            self._grants(scale.options, [*at, "options"], ["rating", *things.values])
        )
        for name, grant in things.options.items():
            self._creation.grant(f'{things.key} has "{name}"', grant.do, at)
        things.limits_in_words = _in_words("", scale.most)

        def read_limits(sheets: Scope) -> None:
            most = scale.most or ("10" if is_written else "")
            things.most, _ = self._formula(most, sheets, [*at, "most"])
            things.size, _ = self._formula(scale.size, sheets, [*at, "size"], on_things=True)
            things.gone, _ = self._formula(scale.gone, sheets, [*at, "gone"], on_things=True)
            things.overflows = scale.full is None
            things.when_full = (
                self._trigger(scale.full, sheets, [*at, "full"])
                if scale.full
                else self._making_room(things, sheets, at)
            )

        self._later.append(read_limits)

    def _lists(self, label: str, raw: Any, at: Path) -> None:
        self._traits(label, raw, at, is_written=False)

    def _making_room(self, things: Things, sheets: Scope, at: Path) -> Routine | None:
        """Return the routine that asks what to give up, which is what a full list usually does."""
        if things.key not in sheets.parts:
            return None
        routine, scope = self.reader.routine(*at, "full"), sheets.afresh()
        written = WrittenAsk(
            about=f"There is no room for more {things.label}.",
            among=(things.label,),
            do="lose give_up",
        )
        reading = AskReader(self.reader, scope, "Give up", written, at)
        scope.names["give_up"], routine.asks["give_up"] = reading.name, reading.ask
        reading.read(routine, lambda scope, own: StepReader(self.reader, scope, own))
        reading.ask.is_secret = things.seen_by != "everyone"
        has_room = Jump(lambda frame: things.is_overfull(frame.actor), to=3)
        routine.steps += [has_room, Form([reading.ask]), Jump(to=0)]
        return routine

    def _flags(self, label: str, raw: Any, at: Path) -> None:
        short = "names" if isinstance(raw, list) else "about"
        written = self.reader.record(Group, raw, at, short)
        for name in written.names or (label,):
            self._add(
                Flag(
                    name,
                    "" if written.names else written.about,
                    written.seen_by,
                    written.refresh,
                    label if written.names else "",
                    written.shown_as,
                ),
                at,
            )
        if keys := [key_of(name) for name in written.names]:
            how_many = Derived(label, written.about, written.seen_by, shown_as="nothing")
            how_many.formula = lambda frame: sum(map(frame.actor.read, keys))
            self._add(how_many, at)

    def _resources(self, label: str, raw: Any, at: Path) -> None:
        self._add(self._counter(label, raw, at), at)

    def _counter(self, label: str, raw: Any, at: Path, on_things: bool = False) -> Resource:
        written = self.reader.record(Counter, raw, at, "start")
        resource = Resource(
            label, written.about, written.seen_by, written.refresh, shown_as=written.shown_as
        )
        resource.per_box = written.per_box
        resource.limits_in_words = _in_words(written.start, written.max)
        for number, words, here in self.reader.entries(written.words, [*at, "words"], 20):
            if (number := self.reader.value(Number, number, here)) is not None:
                resource.words[int(number)] = self.reader.value(Phrase, words, here) or ""
        resource.rolled_with = (
            written.start if _DICE.search(written.start) and not on_things else ""
        )

        def read_formulas(sheets: Scope, dependencies: Dependencies) -> None:
            book, follows_from = self.reader.book, set[str]()

            def formula(key: str) -> Getter | None:
                getter, usage = self._formula(getattr(written, key), sheets, [*at, key], on_things)
                dependencies.note(resource, usage, [*at, key], on_things)
                follows_from.update(usage.keys - sheets.rules)
                return getter

            resource.least, resource.most = formula("min"), formula("max")
            resource.start = None if resource.rolled_with else formula("start")
            for kind in book.every_kind if follows_from and book.language > 1 else ():
                if resource in kind.parts.values():
                    kind.moving.append(resource)
                    book.has_moving_limits = True
                    own = (key for key, part in kind.parts.items() if type(part) is not Derived)
                    book.follows_the_table |= not follows_from.issubset((*own, "rating"))
            resource.blocked_by, _ = self._formula(
                written.blocked_by, sheets, [*at, "blocked_by"], on_things
            )

        def read_triggers(sheets: Scope) -> None:
            if (written.past_max or written.at_max) and not written.max:
                self.reader.fault(at, "Nothing is past a max that it lacks. Give it one.")
            for limit in _LIMITS:
                if trigger := getattr(written, limit):
                    resource.triggers[limit] = self._trigger(trigger, sheets, [*at, limit])
                    resource.triggers[limit].tally_key = f"{resource.key}_{limit}"

        self._values.append(read_formulas)
        self._later.append(read_triggers)
        return resource

    def _derived(self, label: str, raw: Any, at: Path) -> None:
        written = self.reader.record(WrittenDerived, raw, at, "value")
        text = written.value or "0"
        derived = Derived(label, written.about, written.seen_by, shown_as=written.shown_as)
        self._add(derived, at)

        def read_formula(sheets: Scope, dependencies: Dependencies) -> None:
            derived.formula, usage = self._formula(text, sheets, at)
            dependencies.note(derived, usage, at, on_things=False)
            derived.limits_in_words = f"It is {in_words(text, sheets)}."
            steady = {*self.kind.rating_keys, *map(key_of, self.kind.groups), *_OF_NUMBERS}
            derived.is_from_ratings = {*re.findall(r"[^\W\d]\w*", text.casefold())} <= steady

        self._values.append(read_formula)

    def _trigger(self, written: Trigger, sheets: Scope, at: Path) -> Routine:
        sheets = sheets.afresh()
        sheets.acting = (
            self.kind if self.kind in (self.reader.book.table, self.reader.book.gm) else None
        )
        routine = read_routine(
            self.reader, sheets, f"{written.changes}\n{written.do}", at, written.text
        )
        if written.out:
            routine.steps.append(put_out)
            routine.puts_out = True
            routine.in_words.append("They are out of action")
        return routine


def read_routine(reader: Reader, sheets: Scope, steps: str, at: Path, text: str = "") -> Routine:
    """Read steps that belong to no move: a trigger's, or those of a table's row."""
    routine = reader.routine(*at)
    scope = sheets.afresh(
        {key: name for key, name in _OF_A_TRIGGER.items() if key not in sheets.parts}
    )
    with reader.noting_faults(at, ""):
        scope.names |= dict(names_given_by(steps, scope))
    routine.text = reader.words(text, scope, at)
    routine.in_words = StepReader(reader, scope, routine).read(steps, at)
    reader.finish(routine, scope)
    return routine


def _in_words(start: str, most: str) -> str:
    limits = [f"starts at {start}"] * bool(start) + [f"holds at most {most}"] * bool(most)
    return f"It {' and '.join(limits)}.".replace("_", " ") if limits else ""
