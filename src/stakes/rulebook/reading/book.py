"""Reads a whole rulebook."""

import re
from functools import lru_cache
from typing import Any

from stakes.rulebook.reading import kinds
from stakes.rulebook.reading.dependencies import Dependencies
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.kinds import KindReader
from stakes.rulebook.reading.moves import MoveReader
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.tables import TableReader
from stakes.rulebook.reading.written.likeness import with_its_like
from stakes.rulebook.reading.written.records import Entry, by_key
from stakes.rulebook.reading.written.schema import LANGUAGE, Creation, Formula, Heading, HouseRule
from stakes.rulebook.reading.written.source import Faulty, Path, Source
from stakes.rulebook.running.book import WITH_A_GM, Book, MoveRule
from stakes.rulebook.running.parts import Kind
from stakes.rulebook.running.questions import OPPONENT
from stakes.rulebook.sheet import key_of
from stakes.rulebook.writing import creation_problems, require_starts_to_fit, sheet_from
from stakes.rules import Refusal, match, quoted, replace, secrets_apart, suggest
from stakes.rules.cast import Unreadable

SECTIONS = {
    "house_rules": 30,
    "kinds": 10,
    "rolls": 30,
    "tables": 40,
    "moves": 80,
    "characters": 30,
    "foes": 30,
}
"""With the most that each can hold."""
_CALLED = dict.fromkeys(("stats", "attributes", "skills", "abilities"), "ratings")
"""What other games' words are called here."""
_HEADING = Heading.__struct_fields__
_KEYS = (*_HEADING, *SECTIONS, *kinds.SECTIONS, "creation", "table", "gm")


@lru_cache(maxsize=256)
def book_of(text: str, language: int = LANGUAGE) -> Book:
    """Return a rulebook's program, or raise `Faulty`."""
    book, source = read_book(text, language)
    if source.problems:
        raise Faulty(source.problems)
    return book


def read_book(text: str, language: int = LANGUAGE) -> tuple[Book, Source]:
    """Return as much of a rulebook as can be read, and its source, which has the faults."""
    source = Source(text, language)
    return _BookReader(source).read(), source


class _BookReader(Reader):
    def __init__(self, source: Source) -> None:
        super().__init__(source, Book(Heading("Untitled"), source.language))
        self.written = by_key(source.tables)

    def read(self) -> Book:
        book = self.book
        self._heading()
        for label, raw, at in self._section("house_rules"):
            if self.is_a_free_name(label, book.usual_rules, at, ("rulebook", "result")):
                book.house_rules[label] = self._house_rule(raw, at)
        sheets = [KindReader(self, book.main, self.written, ())]
        for label, raw, at in self._section("kinds"):
            book.kinds[key_of(label)] = Kind(label)
            sheets.append(KindReader(self, book.kinds[key_of(label)], self._parts(raw, at), at))
        for kind in (book.table, book.gm):
            sheets.append(
                KindReader(
                    self,
                    kind,
                    self._parts(self.written.get(kind.label, {}), [kind.label]),
                    [kind.label],
                )
            )
        tables = [TableReader(self, *entry) for entry in self._section("tables")]
        written_moves = self._section("moves")
        for label, _, _ in written_moves:
            routine = self.routine("moves", label)
            routine.move = book.moves[label] = MoveRule(label, routine)
        scope = Scope(book)
        moves = self._declare(written_moves, scope)
        dependencies = Dependencies(self, scope)
        for sheet in sheets:
            sheet.read_values(scope, dependencies)
        dependencies.require_no_ring()
        dependencies.spread_secrets()
        for table in tables:
            table.read(scope)
        for sheet in sheets:
            sheet.read(scope)
        for move in moves:
            move.read()
        self._require_moves_to_fit(moves)
        self._creation(scope.afresh())
        self._ready_made()
        return book

    def _section(self, name: str) -> list[Entry]:
        return [*self.entries(self.written.get(name, {}), [name], SECTIONS[name])]

    def _parts(self, raw: Any, at: Path) -> dict[str, Any]:
        if not isinstance(raw, dict):
            hint = " For a game with no GM, write needs_gm = false." * (at == ["gm"])
            example = f"[{'.'.join(map(str, at))}.resources.Name]"
            self.fault(at, f"{quoted(at[-1])} holds the parts of a sheet, as in {example}.{hint}")
        return by_key(raw)

    def _heading(self) -> None:
        for name in self.written.keys() - {*_KEYS}:
            hint = f" Did you mean “{_CALLED[name]}”?" if name in _CALLED else suggest(name, _KEYS)
            self.fault([name], f"{quoted(name)} is no part of a rulebook.{hint}")
        heading = {key: part for key, part in self.written.items() if key in _HEADING}
        if isinstance(heading.get("needs_gm"), bool):
            heading["needs_gm"] = "yes" if heading["needs_gm"] else "no"
        self.book.heading = self.value(Heading, heading, ()) or self.book.heading
        if not secrets_apart(opening := self.book.heading.opening)[1]:  # a secret may end at a line
            opening = re.sub(r"(?<!\n)\n(?!\n)", " ", opening)
            self.book.heading = replace(self.book.heading, opening=opening)
        if self.book.heading.needs_gm == "optional":
            about = "Whoever opens the table is the GM. With none, they play too, or play alone."
            self.book.house_rules[WITH_A_GM] = HouseRule(1, 0, 1, about, is_switch=True)

    def _house_rule(self, raw: Any, at: Path) -> HouseRule:
        raw = by_key(raw) if isinstance(raw, dict) else {"value": raw}
        if isinstance(value := raw.get("value"), bool):
            raw |= {"value": int(value), "max": 1, "is_switch": True}
        elif isinstance(value, int):
            raw = {"min": min(0, value), "max": min(1_000, max(20, 2 * value))} | raw
        rule: HouseRule = self.value(HouseRule, raw, at) or HouseRule(0)
        if not rule.min <= rule.value <= rule.max:
            self.fault(at, f"Its value must be from its min, {rule.min}, to its max.")
        return rule

    def _declare(self, written: list[Entry], scope: Scope) -> list[MoveReader]:
        rolls = {
            key_of(label): self.value(Formula, raw, at) or ""
            for label, raw, at in self._section("rolls")
        }
        others, moves = {key_of(label): raw for label, raw, _ in written}, []
        for label, raw, at in written:
            with self.noting_faults([*at, "like"], ""):
                raw = with_its_like(raw, others)
            moves.append(MoveReader(self, scope, self.book.moves[label], raw, at, rolls))
        return moves

    def _require_moves_to_fit(self, moves: list[MoveReader]) -> None:
        by_name = {reading.move.key: reading for reading in moves}
        for reading in moves:
            for _, outcome, at in reading.outcomes:
                then = by_name.get(key_of(outcome.then))
                if then and then.move.against and not reading.move.against:
                    self.fault(
                        [*at, "then"],
                        f"{quoted(then.move.label)} needs an opponent, and this has none. Add one.",
                    )
            usage, is_aimed = reading.scope.usage, reading.move.against or OPPONENT in reading.asks
            for key in sorted(usage.unopposed) if reading.move.alone and not is_aimed else ():
                if (made := by_name[key].move).against:
                    fix = 'Give this one an “against”, or write make "…" against someone.'
                    self.fault(reading.at, f"{quoted(made.label)} needs an opponent. {fix}", "make")
            for key in sorted(usage.left_by - usage.made):
                label = by_name[key].move.label
                cause = f'This reads from {quoted(label)} without the step make "{label}".'
                self.fault(reading.at, f"{cause} To keep a number for later, use a resource.")
            for following in reading.move.leads_to if reading.move.alone else ():
                if not _can_make_both(reading.move.by, following.by):
                    cause = f"Whoever makes this cannot make {quoted(following.label)}."
                    fix = f'Write make "{following.label}" by someone, in a “do”.'
                    self.fault(reading.at, f"{cause} {fix}", "then")
            for name in (name.rstrip(":@") for name in reading.move.exports):
                if name not in (*reading.scope.names, "outcome"):
                    cause = (
                        f"Another move reads {quoted(name)} from this one, which has no such name."
                    )
                    self.fault(reading.at, cause + suggest(name, reading.scope.names))
        if not any(move.alone for move in self.book.moves.values()):
            self.fault(["moves"], "There is no move to make. Add one, as in [moves.Attack].")

    def _creation(self, scope: Scope) -> None:
        written = self.record(Creation, self.written.get("creation", {}), ["creation"])
        for label, raw, at in self.entries(written.budget, ["creation", "budget"], 10):
            if left := self.formula(self.value(Formula, raw, at) or "", scope, at):
                self.book.points_left[label] = left
        self.book.of_a_new_sheet = self.conditions(written.when, scope, ["creation", "when"])
        self.book.names_used |= scope.usage.keys

    def _ready_made(self) -> None:
        book, taken = self.book, list[str]()
        is_sound = not self.source.problems
        for section, sheets in (("characters", book.characters), ("foes", book.foes)):
            for name, raw, at in self._section(section):
                if match(name, taken) or not isinstance(raw, dict):
                    self.fault(at, f"Write each once, as in {name} = {{ Grit = 2 }}.")
                    continue
                taken.append(name)
                if section == "foes" and "hidden" in raw:
                    book.hidden_foes += [name] * bool(
                        self.value(bool, raw["hidden"], [*at, "hidden"])
                    )
                    raw = {key: value for key, value in raw.items() if key != "hidden"}
                try:
                    sheets.append(sheet_from(book, {**raw, "name": name}).with_notes_parted())
                    if is_sound:
                        require_starts_to_fit(book, sheets[-1])
                    is_new = section == "characters" and is_sound
                    for cause in (
                        creation_problems(book, sheets[-1], book.usual_rules) if is_new else ()
                    ):
                        self.fault(at, cause)
                except Unreadable as unreadable:
                    for fault in unreadable.faults:
                        self.fault([*at, *fault.path], str(fault))
                except Faulty:
                    raise
                except Refusal as refusal:
                    self.fault(at, refusal.detail)
        if is_sound:
            self._try_the_grants()

    def _try_the_grants(self) -> None:
        for kind in (self.book.main, *self.book.kinds.values()):
            for part in kind.parts.values():
                for label in (
                    label for label, grant in getattr(part, "options", {}).items() if grant.gives
                ):
                    try:
                        sheet_from(
                            self.book,
                            {
                                "name": "A",
                                "kind": kind.label,
                                part.label: [label] if part.key in kind.lists else label,
                            },
                        )
                    except Unreadable as unreadable:
                        self.fault(
                            ["picks", part.label, "options", label],
                            f"In what {quoted(label)} gives, {unreadable.detail}",
                        )


def _can_make_both(first: str, then: str) -> bool:
    """The GM's moves and the table's can follow anyone's. A character's needs that character."""
    return then in ("gm", "table") or not (
        first in ("gm", "table") or {first, then} == {"players", "foes"}
    )
