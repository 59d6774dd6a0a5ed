"""Reads a whole rulebook, and checks that every name in it means something where it stands."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from stakes.rulebook.book.parts import Parts
from stakes.rulebook.book.schema import THEIR, Ask, Book, Change, MoveRule, key_of
from stakes.rulebook.book.source import Faulty, Path, Source
from stakes.rulebook.cast.sheets import creation_problems, sheet_from
from stakes.rules import Refusal, match, quoted, suggest
from stakes.rules.cast import Unreadable
from stakes.rules.mechanics import Mechanic, Unsound, why_no_name

ON_EVERY_FORM = ("who", "against", "what")
_ON_EVERY_SHEET = ("name", "notes", "secret_notes", "ratings", "traits", "rulebook", "result")
_MOST_RATINGS, _MOST_FORMULAS = 100, 25_000
_SLIP = re.compile(r"^\w+ *=(\+|[-−] )|, *\w+ *[-+−]=")
_CHANGE = re.compile(r"reset +(\w+)|(\w+) *([-+−]?=) *(.+)", re.IGNORECASE)


@lru_cache(maxsize=256)
def book_of(text: str) -> Book:
    book, source = read_book(text)
    if source.problems:
        raise Faulty(source.problems)
    return book


def read_book(text: str) -> tuple[Book, Source]:
    """As much of it as can be read. The source has its faults."""
    reader = _Reader(Parts(source := Source(text)))
    reader.sheet()
    for label, move in reader.book.moves.items():
        reader.move(move, ["moves", label])
    reader.further_moves()
    reader.ready_made()
    return reader.book, source


class _Reader:
    def __init__(self, parts: Parts) -> None:
        self.parts, self.book, self.fault = parts, parts.book(), parts.source.fault
        self.letters = 0

    def sheet(self) -> None:
        """Each part's formulas can use the names of those before it."""
        book = self.book
        for label in book.house_rules:
            self.name(label, ["house_rules", label])
        for section, scales in (("ratings", book.ratings), ("traits", book.traits)):
            for label, scale in scales.items():
                self.formula(
                    scale.budget, map(key_of, book.house_rules), [section, label, "budget"]
                )
                for name in scale.names if section == "ratings" else [label]:
                    self.name(name, [section, label])
                    book.scales |= {name: scale} if section == "ratings" else {}
        if len(book.scales) > _MOST_RATINGS:
            self.fault(["ratings"], f"A sheet has at most {_MOST_RATINGS} ratings. Remove some.")
        fixed = [*book.labels]
        for label, it in book.resources.items():
            self.name(label, ["resources", label])
            self.formula(it.max, fixed, ["resources", label, "max"])
            self.formula(it.start or "0", fixed, ["resources", label, "start"])
        for label, formula in book.derived.items():
            self.formula(formula, [*book.labels], ["derived", label])
            self.name(label, ["derived", label])
        for label, it in book.resources.items():
            if it.past_max and not it.max:
                self.fault(
                    ["resources", label], "Nothing is past a max that it lacks. Give it one."
                )
            for name, trigger in (("past_max", it.past_max), ("at_zero", it.at_zero)):
                at = ["resources", label, name]
                self.changes(trigger.changes if trigger else "", book.labels, (), at)

    def name(self, label: str, at: Path, more: Collection[str] | None = None) -> str:
        """With `more`, it is a move's own, beside those."""
        key, taken = (
            key_of(label),
            (*self.book.labels, *(_ON_EVERY_SHEET if more is None else more)),
        )
        why = why_no_name(key) or "is in use already" * (key in taken or key.startswith(THEIR))
        if why:
            self.fault(at, f"The name {quoted(label)} {why}. Choose another.", label)
        elif more is None:
            self.book.labels[key] = label
        return key

    def formula(
        self, text: str, names: Iterable[str], at: Path, dice: bool = False
    ) -> Mechanic | None:
        if not text or (self.letters > _MOST_FORMULAS):
            return None
        self.letters += len(text) + 20
        if self.letters > _MOST_FORMULAS:
            self.fault(at, f"Its formulas pass {_MOST_FORMULAS:,} letters in all. Shorten some.")
        try:
            found = self.book.formulas[text] = Mechanic(text, names)
        except Unsound as unsound:
            for line, cause in unsound.faults:
                self.fault(at, cause, text.split("\n")[line - 1])
            return None
        if not dice and (found.rolls_dice or found.outcomes):
            self.fault(at, f"{quoted(text)} must be a plain number. Only a move’s roll has dice.")
        return found

    def changes(self, text: str, names: Collection[str], picks: Iterable[str], at: Path) -> None:
        book, found = self.book, []
        own = [key_of(it) for it in (*book.resources, *book.scales)]
        groups = [key_of(it) for it in (*book.ratings, *book.traits)]
        sides = ("", THEIR) if at[0] == "moves" else ("",)
        for written in filter(None, map(str.strip, re.split("[;\n]", text))):
            if not (it := _CHANGE.fullmatch(written)) or _SLIP.search(written):
                fix = "Write it like stress += 2, lamp_oil -= 1 or reset harm, with ; between."
                self.fault(at, f"{quoted(written)} is no change. {fix}", written)
                continue
            name, sign = key_of(it[1] or it[2]), (it[3] or "reset").replace("−", "-")
            known = [side + key for side in sides for key in own + groups * bool(it[1])]
            if name not in (known := [*known, *picks]):
                self.fault(at, f"{quoted(name)} cannot be changed.{suggest(name, known)}", written)
            self.formula(it[4], names, at)
            found.append(Change(name, sign, it[4] or ""))
        book.changes[text] = found

    def move(self, move: MoveRule, at: Path) -> None:
        sheet = [key for key, it in self.book.labels.items() if it not in self.book.house_rules]
        names, own = [*self.book.labels, *(THEIR + key for key in sheet)], [*ON_EVERY_FORM]
        for label in move.ask:
            own.append(self.name(label, [*at, "ask", label], own))
        names += own[len(ON_EVERY_FORM) :]
        picks = [key_of(label) for label, it in move.ask.items() if it.among]
        mechanic = self.formula(move.roll, names, [*at, "roll"], dice=True)
        defined = map(key_of, re.findall(r"(\w+) *=", move.roll))
        later = [*names, *(mechanic.names if mechanic else ["result", *defined])]
        self.formula(move.bot or "1", self.book.labels, [*at, "bot"])
        self.changes(move.changes, later, picks, [*at, "changes"])
        self.words(move.text, later, [*at, "text"])
        for label, ask in move.ask.items():
            here, known = [*at, "ask", label], later if ask.after else names
            self.formula(ask.bot, known, [*here, "bot"])
            self.changes(ask.cost, known, picks, [*here, "cost"])
            for cause in self.asking(ask, move):
                self.fault(here, cause)
        labels = mechanic.outcomes if mechanic else ()
        for label, outcome in move.outcome.items():
            here = [*at, "outcome", label]
            if (mechanic or not move.roll) and not match(label, labels):
                hint = suggest(label, labels) or f" Add a line to it such as “{label}: otherwise”."
                self.fault(here, f"The roll has no outcome {quoted(label)}.{hint}")
            self.changes(outcome.changes, later, picks, [*here, "changes"])
            self.words(outcome.text, later, [*here, "text"])

    def words(self, text: str, names: Collection[str], at: Path) -> None:
        for name in re.findall(r"\{(\w+)}", text)[:20]:
            if key_of(name) not in names:
                self.fault(at, f"{quoted(name)} is not known.{suggest(name, names)}", name)

    def asking(self, ask: Ask, move: MoveRule) -> Iterable[str]:
        book = self.book
        known = [*book.ratings, *book.traits, *book.scales, *book.derived, *book.resources]
        for name in (each for each in ask.among if not match(each, known)):
            yield f"{quoted(name)} is not on the sheet.{suggest(name, known)}"
        if ask.among and ask.who == "gm":
            yield "The GM has no sheet to choose from. Give options, or a min and a max."
        if ask.usual and ask.options and not (ask.among or match(ask.usual, ask.options)):
            yield f"Its usual answer is not among its options.{suggest(ask.usual, ask.options)}"
        if not ask.is_choice:
            usual = ask.usual or str(ask.min)
            if not (re.fullmatch(r"-?[0-9]{1,4}", usual) and ask.min <= int(usual) <= ask.most):
                yield f"Its usual answer must be a number from its min to its max, {ask.most}."
        if ask.cost and (ask.is_choice or ask.min or ask.usual not in ("", "0")):
            yield "A cost is for each one taken, starting from 0. Remove the cost, or the rest."
        if ask.after and (ask.is_choice or ask.min or ask.most > 10 or not move.roll):
            yield "After a roll, one can only be asked yes or no, up to a max of 10 times."
        if ask.reroll and not ask.after:
            yield "There is nothing to reroll before the roll. Add after = true."

    def further_moves(self) -> None:
        moves, leads = self.book.moves, dict[str, dict[str, Path]]()
        for label, move in moves.items():
            for name, outcome in ((n, it) for n, it in move.outcome.items() if it.then):
                at = ["moves", label, "outcome", name, "then"]
                if not (then := match(outcome.then, moves)):
                    hint = suggest(outcome.then, moves)
                    self.fault(at, f"There is no move {quoted(outcome.then)}.{hint}")
                elif moves[then].is_opposed and not move.is_opposed:
                    self.fault(at, f"{quoted(then)} needs an opponent, and this has none. Add one.")
                else:
                    leads.setdefault(label, {})[then] = at
        try:
            TopologicalSorter(leads).prepare()
        except CycleError as error:
            ring = error.args[1][::-1]
            cause = f"{' leads to '.join(map(quoted, ring))}, and so on for ever. Remove a “then”."
            self.fault(leads[ring[0]][ring[1]], cause)
        if not any(it.alone for it in moves.values()):
            self.fault(["moves"], "There is no move to make. Add one, as in [moves.Attack].")

    def ready_made(self) -> None:
        book, taken = self.book, list[str]()
        usual = {key_of(label): it.value for label, it in book.house_rules.items()}
        for section, sheets in (("characters", book.characters), ("foes", book.foes)):
            for name, raw, at in self.parts.section(section):
                if match(name, taken) or not isinstance(raw, dict):
                    self.fault(at, f"Write each once, as in {name} = {{ Grit = 2 }}.")
                    continue
                taken.append(name)
                try:
                    sheets.append(sheet_from(book, {**raw, "name": name}).with_notes_parted())
                    new = section == "characters" and not self.parts.source.problems
                    for cause in creation_problems(book, sheets[-1], usual) if new else ():
                        self.fault(at, cause)
                except Unreadable as unreadable:
                    for fault in unreadable.faults:
                        self.fault([*at, *fault.path], str(fault))
                except Refusal as refusal:
                    self.fault(at, refusal.detail)
