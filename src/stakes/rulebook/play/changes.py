"""Carries out a rulebook's changes to resources and ratings, and what those set off."""

import re
from collections.abc import Iterator, Mapping

from stakes.rulebook.book.schema import THEIR, Book, Change, Trigger, key_of
from stakes.rulebook.cast.standing import Person, most_of, ratings_of
from stakes.rulebook.play.events import Changed
from stakes.rulebook.state import Attempt, State
from stakes.rules import Line, listed, replace


class Ledger:
    """Changes are made here one after another, and then become an event for each character."""

    def __init__(self, state: State, attempt: Attempt) -> None:
        self._before = self.state = state
        self._attempt, self._book = attempt, state.book
        self._set_off: dict[tuple[str, str], Trigger] = {}
        self.falls_short = False
        """A resource was asked for more than it has, or has room for."""

    def make(self, changes: str) -> "Ledger":
        attempt = self._attempt
        asks = {key_of(label): it for label, it in self.state.rule_of(attempt).ask.items()}
        for change in self._book.changes.get(changes, ()):
            role, slot = "player", change.name
            if slot in asks:
                role, slot = asks[slot].who, attempt.picks.get(slot, "")
            elif slot.startswith(THEIR):
                role, slot = "opponent", slot.removeprefix(THEIR)
            values = attempt.rolled | self.state.values_in(attempt)
            self._change(attempt.name_of(role), change._replace(name=slot), values)
        return self

    def events(self) -> Iterator[Changed]:
        for name in dict.fromkeys(filter(None, (self._attempt.actor, self._attempt.target))):
            was, now = self._before.characters[name], self.state.characters[name]
            set_off = {key: it for (who, key), it in self._set_off.items() if who == name}
            if (changes := [] if was is now else differences(self.state, was, now)) or set_off:
                text = f"{name}: {listed(changes)}." if changes else f"{name}:"
                words = " ".join(it.text for it in set_off.values()).strip()
                line = Line(text, words, who=name, recall="fall" if now.out > was.out else "")
                if set_off:  # too weighty to be folded away with the rest of the move
                    line = replace(line, tone="business", gist=f"{text} {words}".strip())
                yield Changed(self._attempt.number, line, name, now.now, now.out, (*set_off,))

    def _change(self, name: str, change: Change, values: dict[str, int]) -> None:
        book, it, slot = self._book, self.state.characters[name], change.name
        rated = {each.slot: each for each in ratings_of(book, it)}
        if change.sign == "reset":
            group = [key for key, each in rated.items() if key_of(each.group) == slot]
            now = {key: value for key, value in it.now.items() if key not in (slot, *group)}
            self.state = self.state.amend(name, now=now)
            return
        own, amount = self.state.values_of(it), book.value(change.formula, values)
        was = rated[slot].value if slot in rated else own.get(slot, 0)
        value = {"+=": was + amount, "-=": was - amount, "=": amount}[change.sign]
        if slot in rated:
            self.state = self.state.amend(
                name, now=it.now | {slot: rated[slot].scale.fitted(value)}
            )
        elif resource := book.resources.get(label := book.labels.get(slot, "")):
            most = most_of(book, label, own)
            self.state = self.state.amend(name, now=it.now | {slot: max(0, min(value, most))})
            self.falls_short |= value < 0 or (value > most and not resource.past_max)
            if value > most:
                self._trigger(name, f"{slot}_past_max", resource.past_max)
            elif value <= 0 < was:
                self._trigger(name, f"{slot}_at_zero", resource.at_zero)

    def _trigger(self, name: str, key: str, trigger: Trigger | None) -> None:
        """Each is set off once at most, so that two cannot go on for ever."""
        if trigger and (name, key) not in self._set_off:
            self._set_off[name, key] = trigger
            for change in self._book.changes.get(trigger.changes, ()):
                self._change(name, change, self.state.values_of(self.state.characters[name]))
            if trigger.out:
                self.state = self.state.amend(name, out=True)


def differences(state: State, was: Person, now: Person) -> list[str]:
    before, after = (_in_words(state, state.book, it) for it in (was, now))
    changed = [
        f"{label} {before[slot][1]} → {it}"
        for slot, (label, it) in after.items()
        if it != before[slot][1]
    ]
    return changed + (["out of action" if now.out else "back in action"] * (now.out != was.out))


def _in_words(state: State, book: Book, it: Person) -> dict[str, tuple[str, str]]:
    values = state.values_of(it)
    resources = {key_of(label): (label, str(values[key_of(label)])) for label in book.resources}
    return resources | {e.slot: (e.label, e.scale.spelt(e.value)) for e in ratings_of(book, it)}


def filled_in(text: str, values: Mapping[str, int]) -> str:
    """
    >>> filled_in("It does {Shifts} harm.", {"shifts": 2})
    'It does 2 harm.'
    """
    return re.sub(r"\{(\w+)}", lambda it: str(values.get(key_of(it[1]), it[0])), text)
