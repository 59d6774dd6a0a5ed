"""What every part of the reading shares: the book so far, and a way to note a fault and go on."""

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from stakes.dice.reading.lines import Unsound, why_no_name
from stakes.rulebook.reading.formulas import compiling
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.wording import in_words
from stakes.rulebook.reading.written.records import Records
from stakes.rulebook.reading.written.schema import Formula
from stakes.rulebook.reading.written.source import Faulty, Path, Source
from stakes.rulebook.running.book import Book, Condition, Routine, Template
from stakes.rulebook.running.parts import Flag, Rating, Resource
from stakes.rulebook.running.rolls import THEIR
from stakes.rulebook.running.world import Getter
from stakes.rulebook.sheet import key_of
from stakes.rules import Refusal, quoted, secrets_apart

_MOST_LETTERS = 100_000
"""Of all formulas and steps, with 20 added for each."""


class Reader(Records):
    def __init__(self, source: Source, book: Book) -> None:
        super().__init__(source, book.unsaid)
        self.source, self.book = source, book
        self._letters = 0

    @contextmanager
    def noting_faults(self, at: Path, text: str) -> Iterator[None]:
        """Note a refusal of this text at its line, and go on after the block."""
        self._letters += len(text) + 20
        if self._letters > _MOST_LETTERS:
            self.fault(at, f"Its formulas and steps pass {_MOST_LETTERS:,} letters. Shorten some.")
            raise Faulty(self.source.problems)
        try:
            yield
        except Faulty:
            raise
        except Unsound as unsound:
            written = text.split("\n")
            for line, cause in unsound.faults:
                self.fault(at, cause, written[min(line, len(written)) - 1].partition(";")[0])
        except Refusal as refusal:
            self.fault(
                at,
                refusal.detail,
                text.strip().partition("\n")[0] if "\n" not in text.strip() else "",
            )
        except RecursionError:
            self.fault(at, "This is nested too deeply.")
        while self.book.doubts:
            self.source.warn(at, self.book.doubts.pop(), text.strip().partition("\n")[0])

    def formula(self, text: str, scope: Scope, at: Path) -> Getter | None:
        if text.strip():
            with self.noting_faults(at, text):
                getter = compiling.formula(text, scope)
                words = set(re.findall(r"[^\W\d][\w.]*", text.casefold())) - {"and", "or", "not"}
                if all(
                    isinstance(self.book.main.parts.get(word), Rating | Resource | Flag)
                    for word in words
                ):
                    self.book.plain_conditions.add(getter)
                return getter
        return None

    def words(self, text: str, scope: Scope, at: Path) -> Template:
        open_text, secret = secrets_apart(text)
        if not secret:
            return self._template(text, scope, at)
        for_the_gm = self._template(secret, scope, at)
        return self._template(open_text, scope, at)._replace(for_the_gm=for_the_gm)

    def _template(self, text: str, scope: Scope, at: Path) -> Template:
        if "{" in text:
            with self.noting_faults(at, ""):
                return compiling.template(text, scope)
        return Template((text,) if text else (), text)

    def conditions(self, when: dict[str, Any], scope: Scope, at: Path) -> list[Condition]:
        """Read a `when`: one formula, or by the reason that each gives, several."""
        conditions = []
        for reason, written in [*when.items()][:10]:
            text = self.value(Formula, written, at) or ""
            if holds := self.formula(text, scope, at):
                reason = " ".join(reason.split())[:200] or f"Only when {in_words(text, scope)}"
                conditions.append(Condition(holds, reason if reason[-1] in ".!?" else f"{reason}."))
        return conditions

    def is_a_free_name(
        self, label: str, taken: Container[str], at: Path, reserved: Container[str] = ()
    ) -> bool:
        key = key_of(label)
        why = why_no_name(key) or ("is in use already" if key in taken else "")
        if key in reserved:
            why = "is one that Stakes keeps for itself"
        elif key.startswith(THEIR):
            why = "starts with “their”, which in a formula means the opponent’s"
        if why:
            self.fault(at, f"The name {quoted(label)} {why}. Choose another.", label)
        return not why

    def routine(self, *name: object) -> Routine:
        routine = Routine(key := "/".join(map(str, name)))
        self.book.routines[key] = routine
        return routine

    def finish(self, routine: Routine, scope: Scope) -> None:
        """Note what a routine's formulas have used."""
        self.book.names_used |= scope.usage.keys
        routine.weight = 2 + scope.usage.letters // max(1, len(routine.steps)) // 20
