"""How bots answer: as a sensible player would, unless a `bot` formula or their habits say."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Literal

from stakes.rulebook.lab.trying import helps, is_a_loss
from stakes.rulebook.lab.weighing import gain_from_using, worth_paying_for
from stakes.rulebook.running.asking import Form
from stakes.rulebook.running.book import MoveRule, hindrance
from stakes.rulebook.running.machine import Machine, Wanted, can_spare
from stakes.rulebook.running.offers import Offers
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.rolls import Roll
from stakes.rulebook.running.world import Frame, Holder
from stakes.rules.lab import Strategy


class Habits(Strategy, tag="habits"):
    picks: Literal["best", "any"] = "best"
    spends: Literal["as_written", "never", "always"] = "as_written"
    further: bool = True

    def told(self) -> Iterator[str]:
        if self.picks == "any":
            yield "Use any rating, at random."
        if self.spends != "as_written":
            yield "Never spend." if self.spends == "never" else "Spend whenever you can."
        if not self.further:
            yield "Let every further move pass."
        if self == Habits():
            yield (
                "Use your best rating and thing that fit. Spend as a “bot” formula says, or else "
                "once in a roll if that helps and sets off no trigger."
            )


class Bots:
    """The `Players` of a machine, who answer at once."""

    follows_routine = True

    def __init__(self, random: Random, dice: Random, habits: Habits) -> None:
        self._random, self._dice, self._usual = random.random, dice.random, habits
        self.habits: dict[int, Habits] = {}
        """By holder, where they are not the usual ones."""
        self._helpful: dict[Ask, list[Any]] = {}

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
        elif ask.cost and (helpful := self._helpful_answers(ask, frame)):
            wanted = helpful[0] if can_spare(ask.cost, frame) else ask.usual(frame)
        else:
            return None
        least, most = ask.limits(frame)
        if ask.when and hindrance(ask.when, frame):
            return None
        return max(least, ask.affordable(frame, min(wanted, most))) if wanted > least else least

    def volunteers(self, machine: Machine, ask: Ask, frame: Frame) -> None:
        might = ask.bot or self._helpful_answers(ask, frame)
        for holder in ask.volunteers(frame) if might else ():
            frame.own = holder
            if self._wants(ask, frame) and len(frame.names.get(ask.places_key, ())) < ask.takers:
                offers = ask.offers(frame) if ask.kind == "choice" else {}
                answer = self._best_or_any(ask, frame, offers) if offers else 1
                ask.take(machine, frame, answer, offers)
        frame.own = frame.actor

    def considers(self, ask: Ask) -> bool:
        return ask.who != "anyone"

    def spend(self, roll: Roll, frame: Frame, asks: Sequence[Ask]) -> tuple[Ask, Any] | None:
        for ask in asks:
            if self._wants(ask, frame, roll):
                offers = ask.offers(frame) if ask.kind == "choice" else {}
                return ask, self._best_or_any(ask, frame, offers) if offers else None
        return None

    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        faces, draw = wanted.faces, self._dice
        sides = len(faces)
        return sorted([faces[int(draw() * sides)] for _ in range(wanted.number)], reverse=True)

    def _helpful_answers(self, ask: Ask, frame: Frame) -> list[Any]:
        if (answers := self._helpful.get(ask)) is None:
            world, move = frame.world, frame.routine.move
            is_a_spend = move and ask.has_a_price and ask.who != "gm"
            answers = (
                worth_paying_for(world.book, world.rules, move, ask) if move and is_a_spend else []
            )
            self._helpful[ask] = answers
        return answers

    def _wants(self, ask: Ask, frame: Frame, fallen: Roll | None = None) -> bool:
        """Return whether to take what need not be taken, before a roll or once it has `fallen`."""
        spends = self.habits_of(frame.own).spends
        if ask.has_a_price and spends != "as_written":
            return spends == "always"
        if ask.bot:
            return ask.bot(frame) > 0
        if fallen is None:
            is_useful = bool(self._helpful_answers(ask, frame))
        elif fallen.is_a_gamble(ask):
            is_useful = is_a_loss(fallen, frame, ask) and not frame.names.get(ask.key)
        else:
            is_useful = helps(fallen, frame, ask)
        return is_useful and (ask.cost_turns_on_the_choice or can_spare(ask.cost, frame))

    def _choice(self, ask: Ask, frame: Frame, offers: Offers) -> str | list[str] | None:
        if ask.when and hindrance(ask.when, frame):
            return None
        if ask.has_a_price and not ask.bot and (bought := self._bought(ask, frame, offers)):
            return bought
        if ask.is_optional and ask.sources and not (ask.bot or ask.has_a_price):
            return self._handiest(ask, frame, offers)
        if ask.is_optional:
            is_told = ask.bot or self.habits_of(frame.own).spends == "always"
            is_wanted = is_told and self._wants(ask, frame)
            return self._best_or_any(ask, frame, offers) if is_wanted else None
        if (
            ask.sources
            or ask.gained_by
            or (ask.who != "gm" and not ask.usual_label and ask.shows_label)
        ):
            return self._best_or_any(ask, frame, offers)
        return None

    def _handiest(self, ask: Ask, frame: Frame, offers: Offers) -> list[str] | None:
        """Return as many as it takes of what most betters the roll, such as tools, if any does."""
        world, move = frame.world, frame.routine.move
        if not (move and move.roll and ask.who == "player"):
            return None
        gains = {
            label: gain_from_using(world, move, ask, place, rating)
            for label, (rating, place, _) in offers.items()
            if not ask.why_not(frame, label, offers[label])
        }
        helpful = (label for label, gain in gains.items() if gain > 0)
        return sorted(helpful, key=lambda label: -gains[label])[: ask.several] or None

    def _bought(self, ask: Ask, frame: Frame, offers: Offers) -> str | None:
        """Return the choice that most betters the roll, among those that can be spared."""
        if self.habits_of(frame.own).spends == "never" or not (
            helpful := self._helpful_answers(ask, frame)
        ):
            return None
        if ask.sources:  # it was weighed on another's sheet
            helpful = sorted(offers, key=lambda label: -offers[label][0])
        for label in (label for label in helpful if label in offers):
            option = offers[label][2]
            cost = ask.cost + option.cost if option else ask.cost
            if not ask.why_not(frame, label, offers[label]) and can_spare(cost, frame):
                return str(label)
        return None

    def _best_or_any(self, ask: Ask, frame: Frame, offers: Offers) -> str | list[str] | None:
        labels = [*offers]
        if ask.cost or ask.options:
            labels = [label for label in labels if not ask.why_not(frame, label, offers[label])]
        luck = self._random()
        if labels and not ask.shows_label and self.habits_of(frame.own).picks == "best":
            if ask.several > 1 and not ask.has_a_price:
                best, *rest = sorted(labels, key=lambda label: -offers[label][0])[: ask.several]
                return [best, *(label for label in rest if offers[label][0] > 0 or ask.least)]
            numbers = [offers[label][0] for label in labels]
            return labels[numbers.index(max(numbers))]
        return labels[int(luck * len(labels))] if labels else None
