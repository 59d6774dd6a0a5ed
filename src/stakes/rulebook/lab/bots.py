"""How bots answer: by the rulebook's `bot` formulas, unless they have habits of their own."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Literal

from stakes.rulebook.running.asking import Form
from stakes.rulebook.running.book import MoveRule, hindrance
from stakes.rulebook.running.machine import Machine, Wanted
from stakes.rulebook.running.questions import Ask, Offers
from stakes.rulebook.running.rolls import Roll
from stakes.rulebook.running.world import Frame, Holder
from stakes.rules.lab import Strategy


class Habits(Strategy, tag="habits"):
    picks: Literal["any", "best"] = "any"
    spends: Literal["as_written", "never", "always"] = "as_written"
    further: bool = True

    def told(self) -> Iterator[str]:
        if self.picks == "best":
            yield "Describe everything so that your best rating applies."
        if self.spends != "as_written":
            yield "Never spend." if self.spends == "never" else "Spend whenever you can."
        if not self.further:
            yield "Let every further move pass."
        if self == Habits():
            yield "Use any rating, and spend as the rulebook’s bots do."


class Bots:
    """The `Players` of a machine, who answer at once."""

    def __init__(self, random: Random, dice: Random, habits: Habits) -> None:
        self._random, self._dice, self._usual = random.random, dice.random, habits
        self.habits: dict[int, Habits] = {}
        """By holder, where they are not the usual ones."""

    def habits_of(self, holder: Holder) -> Habits:
        return self.habits.get(holder.id, self._usual)

    def keenness(self, move: MoveRule, frame: Frame) -> int:
        """Return how often the frame's actor makes this move, beside others."""
        return max(0, move.bot(frame)) if move.bot else 1

    def begin(self, form: Form, frame: Frame, holders: Sequence[Holder]) -> bool:
        return True

    def answer(self, ask: Ask, frame: Frame, offers: Offers) -> Any:
        if ask.kind == "choice":
            return self._choice(ask, frame, offers)
        if ask.kind == "words":
            return ask.usual_label or ask.label
        if ask.cost and (spends := self.habits_of(frame.own).spends) != "as_written":
            wanted = ask.limits(frame)[1] if spends == "always" else 0
        elif ask.bot:
            wanted = int(ask.bot(frame))
        else:
            return None
        least, most = ask.limits(frame)
        if ask.when and hindrance(ask.when, frame):
            return None
        return max(least, ask.affordable(frame, min(wanted, most))) if wanted > least else least

    def volunteers(self, machine: Machine, ask: Ask, frame: Frame) -> None:
        for holder in ask.volunteers(frame) if ask.bot else ():
            frame.own = holder
            if self._wants(ask, frame) and len(frame.names.get(ask.places_key, ())) < ask.takers:
                offers = ask.offers(frame) if ask.kind == "choice" else {}
                ask.take(
                    machine, frame, self._best_or_any(ask, frame, offers) if offers else 1, offers
                )
        frame.own = frame.actor

    def considers(self, ask: Ask) -> bool:
        return ask.who != "anyone"

    def spend(self, roll: Roll, frame: Frame, asks: Sequence[Ask]) -> tuple[Ask, Any] | None:
        for ask in asks:
            if self._wants(ask, frame):
                return ask, self._best_or_any(
                    ask, frame, ask.offers(frame)
                ) if ask.kind == "choice" else None
        return None

    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        faces, draw = wanted.faces, self._dice
        sides = len(faces)
        return [faces[int(draw() * sides)] for _ in range(wanted.number)]

    def _wants(self, ask: Ask, frame: Frame) -> bool:
        spends = self.habits_of(frame.own).spends
        if ask.cost and spends != "as_written":
            return spends == "always"
        return ask.bot is not None and ask.bot(frame) > 0

    def _choice(self, ask: Ask, frame: Frame, offers: Offers) -> str | None:
        if ask.when and hindrance(ask.when, frame):
            return None
        if ask.is_optional:
            return self._best_or_any(ask, frame, offers) if self._wants(ask, frame) else None
        if ask.sources or (ask.who != "gm" and not ask.usual_label and ask.shows_label):
            return self._best_or_any(ask, frame, offers)
        return None

    def _best_or_any(self, ask: Ask, frame: Frame, offers: Offers) -> str | None:
        labels = [*offers]
        if ask.cost or ask.options:
            labels = [label for label in labels if not ask.why_not(frame, label, offers[label])]
        luck = self._random()
        if labels and not ask.shows_label and self.habits_of(frame.own).picks == "best":
            return max(labels, key=lambda label: offers[label][0])
        return labels[int(luck * len(labels))] if labels else None
