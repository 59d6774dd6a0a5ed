"""What happens as a character comes in: their values are rolled, and their options take steps."""

import re
from typing import NamedTuple

from stakes.rulebook.reading.foresight import names_given_by
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.steps import StepReader
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running.book import NEWLY_ROLLED, MoveRule
from stakes.rulebook.running.parts import Kind, Rating, Resource
from stakes.rulebook.running.steps import keep_as_rolled
from stakes.rulebook.running.world import UNROLLED, Getter


class _Steps(NamedTuple):
    text: str
    at: Path
    rolls: str = ""
    """The key of the value that they roll, if any."""


class CreationReader:
    """Gathers the steps of one kind of sheet, and reads them as moves that run by themselves."""

    def __init__(self, reader: Reader, kind: Kind, at: Path) -> None:
        self.reader, self.kind, self.at = reader, kind, at
        self._granted: list[_Steps] = []

    def grant(self, condition: str, steps: str, at: Path) -> None:
        if steps:
            self._granted.append(_Steps("\n  ".join([f"if {condition}:", *steps.split("\n")]), at))

    def read(self, sheets: Scope) -> None:
        """Ratings are rolled first. So is a resource that an option's steps name, and may raise."""
        rolls = [*filter(None, map(self._roll_of, self.kind.parts))]
        self.kind.rolled = [steps.rolls for steps in rolls]
        named = {*re.findall(r"\w+", " ".join(steps.text for steps in self._granted).casefold())}
        first = [steps for steps in rolls if steps.rolls in (*named, *self.kind.rating_keys)]
        if steps := [*first, *self._granted, *(steps for steps in rolls if steps not in first)]:
            self._add("A new character", "creation", steps, sheets.afresh())
        if rolls:
            self._add("Something new on the sheet", NEWLY_ROLLED, rolls, sheets.afresh())

    def _roll_of(self, key: str) -> _Steps | None:
        part = self.kind.parts[key]
        if isinstance(part, Rating) and part.scale.start:
            text = f"if {key} = {part.scale.usual}: {key} = {part.scale.start}"
            return _Steps(text, [*self.at, "ratings", part.group, "start"], key)
        if isinstance(part, Resource) and part.rolled_with:
            at = [*self.at, "resources", part.label, "start"]
            return _Steps(f"{key} = {part.rolled_with}", at, key)
        return None

    def _add(self, label: str, on: str, every: list[_Steps], scope: Scope) -> None:
        reader, kind = self.reader, self.kind
        routine = reader.routine(*self.at, on)
        move = routine.move = MoveRule(label, routine, on=on, alone=False)
        move.only_if = lambda frame: frame.actor.kind is kind
        stepping = StepReader(reader, scope, routine)
        for text, at, key in every:
            with reader.noting_faults(at, ""):
                scope.names |= dict(names_given_by(text, scope))
            jump = stepping.only_if(_is_wanted(key, kind))
            stepping.read(text, at)
            stepping.land(jump)
        routine.steps.append(keep_as_rolled(kind.rolled))
        reader.finish(routine, scope)
        reader.book.triggered.setdefault(on, []).insert(0, move)


def _is_wanted(key: str, kind: Kind) -> Getter:
    """A resource is not rolled for a sheet that has its own start for it."""
    own = None if key in kind.rating_keys else key
    return lambda frame: key in frame.names.get(UNROLLED, (key,)) and own not in frame.actor.written
