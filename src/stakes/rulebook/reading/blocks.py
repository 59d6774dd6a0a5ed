"""Reads the shape of some steps: one to a line or parted by `;`, under an `if` or in a loop."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from stakes.rulebook.reading.formulas import compiling, misreadings
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.wording import in_words
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.written import grammar
from stakes.rulebook.reading.written.grammar import PATH
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running import steps
from stakes.rulebook.running.book import Routine, Step
from stakes.rulebook.running.places import Gatherer
from stakes.rulebook.running.rolls import DICE, Roll
from stakes.rulebook.running.secrecy import Keeping
from stakes.rulebook.running.steps import Jump, NextOf
from stakes.rulebook.running.world import Getter
from stakes.rules import Malformed, quoted

_MOST_NESTED = 8
_WITH_THE_ACTOR = ("players", "characters", "everyone")
_INLINE = 10_000
"""The indent of steps on their block's own line, which nothing below can be under."""


class Line(NamedTuple):
    indent: int
    text: str


class _Decided:
    """What a test decides, in its own block and those of any “else”. That is as secret as it is."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._dice: list[list[str]] = []

    def add(self, names: list[str], steps: Iterable[Step] = ()) -> None:
        self._names += names
        dice = [f"{DICE} {step.result_key}" for step in steps if isinstance(step, Roll)]
        self._dice += [dice] * bool(dice)

    def __iter__(self) -> Iterator[str]:
        """Dice would tell which block was taken, if more than one has some."""
        return chain(self._names, *self._dice if self._dice[1:] else ())


class BlockReader(ABC):
    """Adds steps to one routine."""

    def __init__(self, reader: Reader, scope: Scope, routine: Routine | None = None) -> None:
        """With no routine, it reads a cost, whose steps can neither ask nor throw."""
        self.reader, self.scope, self.routine = reader, scope, routine
        self.steps: list[Step] = routine.steps if routine else []
        self.in_words: list[str] = []
        self.only_changes = True
        """Whether its steps so far need no machine, and so can be tried as a cost can."""
        self._at: Path = ()
        self.named: list[str] = []
        """Each name that its steps so far give a value."""

    def read(self, text: str, at: Path) -> list[str]:
        """Add the steps of a text, and return them in words."""
        outer = self._at, self.in_words
        self._at, self.in_words = at, []
        written = [
            Line(len(line) - len(line.lstrip()), line.strip())
            for line in text.expandtabs(4).split("\n")
        ]
        self._block([line for line in written if line.text], 0)
        words, (self._at, self.in_words) = self.in_words, outer
        return words

    def only_if(self, holds: Getter | None) -> Jump:
        """Start some steps that are taken only if this holds. `land` ends them."""
        self.steps.append(jump := Jump(holds))
        return jump

    def land(self, jump: Jump) -> None:
        jump.to = len(self.steps)

    def _block(self, lines: list[Line], depth: int) -> None:
        exits: list[Jump] = []
        missed: Jump | None = None
        decided = _Decided()
        while lines:
            (indent, text), *lines = lines
            text, *rest = [part.strip() for part in grammar.PARTS.findall(text)] or [""]
            block = grammar.BLOCK.fullmatch(re.sub(r"^elif\b", "else if", text))
            word = block[1].lower() if block else ""
            if word in ("else", "otherwise") and missed:
                exits.append(leave := Jump())
                self.steps.append(leave)
                self.land(missed)
            else:
                for jump in (*exits, *filter(None, [missed])):
                    self.land(jump)
                exits, decided = [], _Decided()
            is_an_else, missed = bool(missed), None
            if not block:
                with self.reader.noting_faults(self._at, text):
                    self._step(text)
                lines = [Line(indent, "; ".join(rest)), *lines] if rest else lines
                continue
            length = next((n for n, line in enumerate(lines) if line.indent <= indent), len(lines))
            inline = "; ".join(filter(None, (block[3].strip(), *rest)))
            body, lines = [*[Line(_INLINE, inline)] * bool(inline), *lines[:length]], lines[length:]
            missed = Jump() if word == "if" else None  # so that a fault in it is not the else's too
            with self.reader.noting_faults(self._at, text):
                if word in ("else", "otherwise") and not is_an_else:
                    raise Malformed(f"{quoted(word)} follows no “if”. Line it up under one.")
                missed = self._opening(word, block[2].strip(), body, depth, decided)
        for jump in (*exits, *filter(None, [missed])):
            self.land(jump)

    def _opening(
        self, word: str, head: str, body: list[Line], depth: int, decided: _Decided
    ) -> Jump | None:
        """Add a block, and return the jump past it if an “else” could follow."""
        if not self.routine:
            raise Malformed(
                "A cost cannot have an “if” or a loop. Write if(…, …, …) in its amount."
            )
        if not body or depth > _MOST_NESTED:
            raise Malformed(
                f"Put the steps of this {quoted(word)} after its colon, or indented below."
            )
        self.in_words.append(f"{word.capitalize()} {in_words(head, self.scope)}".rstrip() + ":")
        self.only_changes = False
        jump: Jump | None = None
        start, named = len(self.steps), len(self.named)
        self.reader.book.may_loop_long |= word == "while" or (word == "for each" and depth > 0)
        if word == "for each":
            jump, start = self._loop(head, body, decided), start + 1
        elif word in ("if", "while") or head:
            condition = (
                re.sub(r"^if\b", "", head, flags=re.IGNORECASE)
                if word not in ("if", "while")
                else head
            )
            holds = self._amount(condition, is_a_condition=True)
            jump = self.only_if(self.scope.going_into(decided, holds))
        first, inside = len(self.in_words), len(self.steps)
        self._block(body, depth + 1)
        decided.add(self.named[named:], self.steps[inside:])
        self.in_words[first:] = [f"  {words}" for words in self.in_words[first:]]
        if jump and word in ("for each", "while"):
            self.steps.append(Jump(to=start))
            self.land(jump)
            return None
        return jump

    def _loop(self, head: str, body: list[Line], decided: _Decided) -> Jump:
        if not (
            loop := re.fullmatch(rf"(\w+) +in +({PATH})(?: +where +(.+))?", head, re.IGNORECASE)
        ):
            raise Malformed("Write a loop as in: for each friend in players where stress > 0:")
        words = re.findall(r"\w+", " ".join(line.text for line in body).casefold())
        if loop[2].casefold() in _WITH_THE_ACTOR and loop[1].casefold() not in words:
            fix = f"To change each one’s value, write {loop[1]}. before its name."
            self.reader.book.doubts.append(f"This loop never names {quoted(loop[1])}. {fix}")
        queue = f"!loop {len(self.steps)}"
        gather = self.scope.going_into(decided, self._chosen(loop[2], loop[3], loop[1].casefold()))
        decided.add([queue])
        self.steps.append(steps.start_loop(queue, gather))
        self.steps.append(following := NextOf(self._own_name(loop[1]), queue))
        return following

    def _chosen(self, path: str, where: str | None, name: str = "") -> Gatherer:
        gather, members = self.scope.members(path.casefold())
        if not where:
            return gather
        misreadings.require_the_fallen_to_be_meant(path.casefold(), where, self.scope)
        holds = compiling.formula(where, self.scope.looking_at(members))
        return partial(steps.those_that_fit, gather, holds, name)

    def _amount(
        self, text: str, kept_by: Keeping | None = None, is_a_condition: bool = False
    ) -> Getter:
        key = f"!rolled {len(self.steps)}"
        if not is_a_condition:
            misreadings.require_no_one(text, self.scope)
        amount = (
            compiling.amount(text, self.scope, key, is_a_condition)
            if self.routine
            else compiling.formula(text, self.scope)
        )
        if not isinstance(amount, Roll):
            return amount
        amount.kept_by = kept_by
        self.steps.append(amount)
        self.only_changes = False
        return self.scope.of_name(key, lambda frame: frame.names.get(key, 0))

    def _own_name(self, name: str) -> str:
        key = name.casefold()
        self.reader.is_a_free_name(name, (*self.scope.parts, *self.scope.rules), self._at)
        self.named.append(key)
        return key

    @abstractmethod
    def _step(self, text: str) -> None:
        """Add a step that is no block, or raise `Malformed`."""
