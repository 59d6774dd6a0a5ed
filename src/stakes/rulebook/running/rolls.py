"""The steps that throw dice: a roll with its spends, and a draw from a table."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from stakes.dice.checks import USUAL_DEPTH
from stakes.dice.distribution import distribution
from stakes.dice.effort import Work
from stakes.dice.expression import Notation
from stakes.dice.mechanics import rolling
from stakes.dice.mechanics.compiling import Compiled, Throw
from stakes.dice.mechanics.steps import GAP
from stakes.dice.shown import drawn
from stakes.rulebook.running.book import RandomTable, Row
from stakes.rulebook.running.machine import Machine, Wanted
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.secrecy import (
    Keeping,
    joined,
    keeper_for,
    keeper_of_name,
    mark,
    watched,
)
from stakes.rulebook.running.world import OPEN, Frame, Getter, Holder, Keeper, Stuck
from stakes.rules import Dice, Refusal

OUTCOME, PASSED = "outcome:", "!passed"
"""Under these a frame has its outcome's label, and those who have let the roll stand."""
SCREEN = "!screen"
"""Under this a frame has who may see the dice of its latest roll."""
DICE = "!dice"
"""A mark on this name screens all of a frame's dice, and with a result's key after it, those."""
THEIR, THE_GMS = "their_", "gm_"
_MOST_THROWS = 200
_MOST_SEEN = 150_000
"""The faces that a roll remembers, with 25 more for each handful. That is about 3 MB."""


class _Unthrown(Exception):
    pass


@dataclass(eq=False)
class Roll:
    """The step that rolls a mechanic, and offers what can be spent once the dice have fallen."""

    notation: Notation
    live: dict[str, Getter]
    """By name, what it takes from the move's own answers, which a spend can change."""
    from_sheets: dict[str, Getter]
    """By name, what it takes from the sheets, as they stand when it begins."""
    result_key: str = "result"
    spends: list[Ask] = field(default_factory=list)
    throwers: dict[str, Callable[[Frame], Sequence[Holder]]] = field(default_factory=dict)
    """By the start of a roll's name, who throws it, if not the actor."""
    in_words: str = ""
    is_a_condition: bool = False
    kept_by: Keeping | None = None
    """Who may know what it is rolled for, such as a value or a table's row."""

    def __post_init__(self) -> None:
        self.outcomes = self.notation.outcomes
        self.inputs = self.live | {name: _noted(f"!{name}") for name in self.from_sheets}
        self._noting = [(f"!{name}", getter) for name, getter in self.from_sheets.items()]
        self._compiled = Compiled(self.notation, self.inputs.__getitem__)
        own = (name for name in self._compiled.names if name not in self.inputs)
        self._names = [(name, self._compiled.names[name]) for name in own]
        self._seen: dict[tuple[Any, ...], tuple[Any, ...] | dict[str, Any]] = {}
        """By its inputs and the dice so far: what it threw next, or the names that it gave."""
        self._faces_seen = 0

    def __call__(self, machine: Machine, frame: Frame) -> None:
        names = frame.names
        if is_new := PASSED not in names:
            self.begin(frame)
        if is_new or not frame.lacks_secrets:
            if frame.world.book.has_secrets:
                self._keep_secrets(frame)
            names |= self._rolled(machine, frame)
        if self.spends and self._offer_spends(machine, frame):
            frame.at -= 1
            return
        machine.listener.rolled(self, frame, True)
        del names[PASSED]
        frame.thrown = {}

    def begin(self, frame: Frame) -> None:
        names = frame.names
        for key, getter in self._noting:
            names[key] = int(getter(frame))
        for ask in self.spends:
            ask.clear(frame)
        names[PASSED] = ()
        if self.outcomes:
            names.pop(OUTCOME, None)

    def _keep_secrets(self, frame: Frame) -> None:
        """Mark the names that a secret goes into, and screen dice that would give one away."""
        notation, keepers = self.notation, list[Keeper]()
        for step in notation.steps:
            own = self._keeper_of_input(step.of, frame) if step.does == "given" else OPEN
            keepers.append(joined(own, *(keepers[place] for place in step.inputs)))
        for name, _ in self._names:
            mark(frame, [name], keepers[notation.names[name]])
        of_dice = [keepers[n] for n, step in enumerate(notation.steps) if step.does == "roll"]
        if not self.outcomes:
            picked_by = keeper_of_name(frame, f"{DICE} {self.result_key}")
            of_dice.append(own := joined(picked_by, self.kept_by(frame) if self.kept_by else OPEN))
            mark(frame, [self.result_key], of_result := joined(own, keepers[notation.results[0]]))
            # A player's dice can lie in the open, as long as what they come to is not told.
            is_told = self.result_key == "result" or not frame.actor.is_a_players
            of_dice += [of_result] * (is_told and not self.is_a_condition)
        frame.names[SCREEN] = joined(*of_dice)

    def _keeper_of_input(self, name: str, frame: Frame) -> Keeper:
        is_live = name in self.live
        return watched(self.live[name], frame)[1] if is_live else keeper_of_name(frame, f"!{name}")

    def _rolled(self, machine: Machine | None, frame: Frame) -> dict[str, Any]:
        """Return the names that it gives. The same inputs and dice are worked out only once."""
        seen, throw = self._seen, self._thrower(machine, frame)
        inputs = tuple([getter(frame) for getter in self.inputs.values()])
        so_far: tuple[Any, ...] = inputs
        while type(known := seen.get(so_far)) is tuple:
            so_far = so_far, throw(*known)
        if isinstance(known, dict):
            return known
        if self._faces_seen > _MOST_SEEN:
            seen.clear()
            self._faces_seen = 0
        so_far, throw = inputs, self._thrower(machine, frame)

        def noting(*handful: Any) -> Sequence[int]:
            nonlocal so_far
            seen[so_far] = handful
            so_far = so_far, (fallen := throw(*handful))
            self._faces_seen += 25 + len(fallen)
            return fallen

        result = self._result(frame, noting)
        names: dict[str, Any] = {name: int(getter(frame)) for name, getter in self._names}
        names |= (
            {OUTCOME: (self.outcomes[result],)} if self.outcomes else {self.result_key: int(result)}
        )
        seen[so_far], self._faces_seen = names, self._faces_seen + 25
        return names

    def is_a_gamble(self, ask: Ask) -> bool:
        """Return whether a spend throws dice, so that nobody can tell what it will make."""
        return ask.rerolls or ask.key in self._sizing_dice

    @cached_property
    def _sizing_dice(self) -> set[str]:
        behind: list[set[str]] = []
        for step in (steps := self.notation.steps):
            own = {step.of} if step.does == "given" else set()
            behind.append(own.union(*(behind[place] for place in step.inputs)))
        return {name for n, step in enumerate(steps) if step.does == "roll" for name in behind[n]}

    def with_one_more(self, frame: Frame, ask: Ask) -> int | None:
        """Return the result, or the place of the outcome, after a spend. None if it takes dice."""
        had = frame.names.get(ask.key, 0)
        frame.names[ask.key] = had + 1
        try:
            is_unknown = ask.rerolls or frame.lacks_secrets
            return None if is_unknown else self._result(frame, self._thrower(None, frame))
        except (_Unthrown, Stuck):
            return None
        finally:
            frame.names[ask.key] = had

    def after_one_more(self, frame: Frame, ask: Ask) -> Frame | None:
        """Return a copy of the frame as a spend would leave it. None if that takes dice."""
        if ask.rerolls or frame.lacks_secrets:
            return None
        after = copy(frame)
        after.names, after.memo = frame.names | {ask.key: frame.names.get(ask.key, 0) + 1}, {}
        try:
            after.names |= self._rolled(None, after)
        except (_Unthrown, Stuck):
            return None
        return after

    def given(self, frame: Frame) -> dict[str, int]:
        return {name: int(getter(frame)) for name, getter in self.inputs.items()}

    def odds(self, frame: Frame, work: Work) -> dict[str, Fraction]:
        """Return the exact chance of each outcome or result, before anything is spent."""
        counted = distribution(self.notation, self.given(frame), USUAL_DEPTH, work)
        return {str(result): counted.chance(result) for result in self.outcomes or counted.weights}

    def dice(self, frame: Frame) -> list[Dice]:
        """Return the dice that have fallen, as a story shows them."""
        return [*map(drawn, self._retraced(frame).handfuls)]

    def thrower_of(self, name: str, frame: Frame) -> Holder:
        for start, answerers in self.throwers.items():
            if name.casefold().startswith(start):
                return next(iter(answerers(frame)), frame.actor)
        return frame.actor

    def spend(self, machine: Machine, frame: Frame, ask: Ask, choice: object) -> None:
        """Have `frame.own` take one spend."""
        ask.take(machine, frame, choice if ask.kind == "choice" else 1)
        frame.names[PASSED] = ()
        if ask.rerolls:
            kept = (slot for slot in frame.thrown if not self._is_rerolled(slot.casefold(), ask))
            frame.thrown = {slot: frame.thrown[slot] for slot in kept}

    def _is_rerolled(self, name: str, ask: Ask) -> bool:
        """An opponent rerolls their own dice, and anyone else those on the actor's side."""
        if name.startswith(THEIR) or ask.who == "opponent":
            return name.startswith(THEIR) and ask.who == "opponent"
        return not (name.startswith(THE_GMS) and THE_GMS in self.throwers)

    def _result(self, frame: Frame, throw: Throw) -> int:
        try:
            result = self._compiled.roll(frame, throw)
            if result == GAP and self.outcomes:
                self._retraced(frame).require_an_outcome()
        except ZeroDivisionError:
            raise Stuck(rolling.BY_ZERO) from None
        except Refusal as refusal:
            raise Stuck(refusal.detail) from None
        return result

    def _retraced(self, frame: Frame) -> rolling.Rolled:
        throw, steps = self._thrower(None, frame), self.notation.steps

        def source(place: int, number: int, faces: Sequence[int]) -> Sequence[int]:
            return throw(steps[place].name, place, number, faces)

        return rolling.roll(self.notation, self.given(frame), source, USUAL_DEPTH)

    def _thrower(self, machine: Machine | None, frame: Frame) -> Throw:
        """Return a source of dice that gives those already thrown, and only then asks for more."""
        used: dict[str, int] = {}

        def throw(name: str, place: int, number: int, faces: Sequence[int]) -> Sequence[int]:
            is_usual = type(faces) is range or faces == (-1, 0, 1)
            slot = f"{name}/{place}/{len(faces) if is_usual else tuple(faces)}"
            start, thrown = used.get(slot, 0), frame.thrown.get(slot, ())
            end = used[slot] = start + number
            if len(thrown) < end:
                if machine is None:
                    raise _Unthrown
                if start > _MOST_THROWS:
                    raise Stuck(f"Its dice were thrown more than {_MOST_THROWS} times.")
                thrower = self.thrower_of(name, frame) if self.throwers else frame.actor
                wanted = Wanted(slot, end - len(thrown), faces, frame.names.get(SCREEN, OPEN))
                thrown = frame.thrown[slot] = (*thrown, *machine.players.throw(thrower, wanted))
            return thrown[start:end]

        return throw

    def _offer_spends(self, machine: Machine, frame: Frame) -> bool:
        """Ask each side in turn, and return whether anyone spent. A spend asks them all again."""
        names, own = frame.names, frame.own
        spends = [*filter(machine.players.considers, self.spends)]
        open_to_all = any(ask.volunteers(frame, 1) for ask in spends if ask.who == "anyone")
        sides: dict[str, list[Ask]] = {"player": []}
        for ask in spends:
            if ask.who != "anyone":
                sides.setdefault(ask.who, []).append(ask)
        try:
            for who, asks in sides.items():
                holders = asks[0].answerers(frame) if asks else (frame.actor,)
                for holder in holders:
                    frame.own = holder
                    side = f"{who} {frame.own.ref}"
                    on_offer = [
                        ask for ask in asks if side not in names[PASSED] and ask.is_open(frame)
                    ]
                    if on_offer or (open_to_all and who == "player" and side not in names[PASSED]):
                        machine.listener.rolled(self, frame, False)
                        if taken := machine.players.spend(self, frame, on_offer):
                            self.spend(machine, frame, *taken)
                            return True
                        names[PASSED] += (side,)
        finally:
            frame.own = own
        return False


def _noted(key: str) -> Getter:
    return lambda frame: frame.names.get(key, 0)


@dataclass(eq=False)
class Draw:
    """The step that looks a number up in a table, or with no number draws one of its rows."""

    table: RandomTable
    at: Getter | None

    def __call__(self, machine: Machine, frame: Frame) -> None:
        table = self.table
        number = self._drawn(machine, frame).low if self.at is None else self.at(frame)
        # Past either end, it is the nearest row.
        row = next((row for row in table.rows if number <= row.high), table.rows[-1])
        words, value = row.text.filled(frame), number if row.value is None else row.value
        mark(frame, [table.key], keeper := keeper_for(frame.actor, table.seen_by))
        frame.names[table.key], frame.names[f"{table.key}:"] = value, (words,)
        machine.listener.drew(table, frame, row.text)
        if row.routine:
            mark(machine.call(row.routine, frame.actor, frame.target), [DICE], keeper)

    def _drawn(self, machine: Machine, frame: Frame) -> Row:
        table, owner = self.table, frame.world.table
        used = table.used(owner)
        used = used if len(used) < len(table.rows) else ()  # it is shuffled once it has run out
        left = [row for row in table.rows if str(row.low) not in used]
        wanted = Wanted("draw", 1, range(1, len(left) + 1), keeper_for(frame.actor, table.seen_by))
        row = left[machine.players.throw(frame.actor, wanted)[0] - 1] if left[1:] else left[0]
        if table.gets_used_up:
            owner.put(table.used_slot, (*used, str(row.low)))
        return row
