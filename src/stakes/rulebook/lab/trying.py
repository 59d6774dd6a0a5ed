"""Running a move with the answers settled beforehand: up to its roll, or over every throw."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any

import msgspec

from stakes.rulebook.running.asking import FREE, Form
from stakes.rulebook.running.book import Book, MoveRule
from stakes.rulebook.running.machine import Listener, Machine, Waiting, Wanted
from stakes.rulebook.running.offers import Offers
from stakes.rulebook.running.parts import signed
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.rolls import OUTCOME, PASSED, Roll
from stakes.rulebook.running.steps import can_follow
from stakes.rulebook.running.world import Frame, Holder, Value, World
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import Refusal, TooLarge, replace

_RANKS = {"win": 0, "mixed": 1, "loss": 2}


def staged(
    book: Book,
    rules: dict[str, int],
    move: MoveRule,
    sheet: Sheet,
    players: Any,
    listener: Listener | None = None,
) -> Machine:
    """Return a machine that is about to make a move, with a friend and the first foe at hand."""
    world = World(book, rules)

    def add(id: int, written: Sheet, name: str, npc: bool = False) -> Holder:
        return world.add(
            id, replace(written, name=name), once_created(book, rules, written, npc), npc
        )

    actor = add(1, sheet, sheet.name)
    friend = add(2, (book.characters[1:] or [sheet])[0], f"{sheet.name}’s friend")
    foes = [
        foe
        for foe in book.foes
        if move.by in ("foes", "characters", "players")
        or move.is_for(Holder(world, 3, book.kind_of(foe), foe, {}))
    ]
    foes = [foe for foe in book.foes if key_of(foe.kind) == move.against != ""] or foes
    foe = add(3, (foes or book.foes or [sheet])[0], f"{sheet.name}’s foe", npc=True)
    maker = next((holder for holder in (actor, foe, world.gm) if move.is_for(holder)), world.table)
    machine = Machine(world, players, listener or Listener())
    others = (actor, foe) if maker.is_npc else (foe, friend)
    opponent = move.opponent_among(others, maker) or foe
    machine.call(move.routine, maker, opponent if move.against else None).names[FREE] = 1
    return machine


def once_created(book: Book, rules: dict[str, int], sheet: Sheet, npc: bool) -> dict[str, Value]:
    """Return what a character has once they have come in, with middling dice."""
    if not book.triggered.get("creation"):
        return {}
    return _once_created(book, tuple(rules.items()), msgspec.json.encode(sheet), npc)


@lru_cache(maxsize=256)
def _once_created(
    book: Book, rules: tuple[tuple[str, int], ...], sheet: bytes, npc: bool
) -> dict[str, Value]:
    world = World(book, dict(rules))
    holder = world.add(1, msgspec.json.decode(sheet, type=Sheet), {}, npc)
    for move in book.triggered["creation"]:
        with suppress(Waiting, Refusal):
            if can_follow(move, Frame(world, holder)):
                machine = Machine(world, _Middling(), Listener())
                machine.call(move.routine, holder)
                machine.run()
    return holder.now


def helps(roll: Roll, frame: Frame, ask: Ask) -> bool:
    """Return whether taking a spend, as often as it can be paid for, would better the result."""
    move, names = frame.routine.move, frame.names
    if move is None or ask.key not in roll.live or frame.lacks_secrets:
        return False

    def rank(result: int) -> tuple[int, int]:
        """Outcomes of one sort are taken to be written best first."""
        if not roll.outcomes:
            return 0, -result
        order = (
            -1
            if _RANKS[move.outcomes[roll.outcomes[0]].result]
            > _RANKS[move.outcomes[roll.outcomes[-1]].result]
            else 1
        )
        return _RANKS[move.outcomes[roll.outcomes[result]].result], order * result

    now = rank(roll.outcomes.index(names[OUTCOME][0]) if roll.outcomes else names[roll.result_key])
    had = names.get(ask.key, 0)
    left = ask.limits(frame)[1] - had
    try:
        for more in range(left if ask.kind == "choice" else ask.affordable(frame, left)):
            names[ask.key] = had + more
            if (result := roll.with_one_more(frame, ask)) is not None and rank(result) != now:
                return (rank(result) < now) == (ask.who != "opponent")
        return False
    finally:
        names[ask.key] = had


class Scripted(Listener):
    """`Players` who give these answers by key and otherwise the usual ones, and never volunteer."""

    follows_routine = False

    def __init__(self, answers: Mapping[str, Any] | None = None) -> None:
        self.answers = answers or {}
        self.assumed: dict[str, str] = {}
        """By key, each usual answer that was given, in words."""

    def begin(self, form: Form, frame: Frame, holders: Sequence[Holder]) -> bool:
        return True

    def answer(self, ask: Ask, frame: Frame, offers: Offers) -> Any:
        return self.answers.get(ask.key)

    def volunteers(self, machine: Machine, ask: Ask, frame: Frame) -> None:
        pass

    def considers(self, ask: Ask) -> bool:
        return ask.key in self.answers

    def spend(self, roll: Roll, frame: Frame, asks: Sequence[Ask]) -> tuple[Ask, Any] | None:
        """Take a spend that is among the answers whenever it helps, and one reroll on a loss."""
        for ask in asks:
            if self.answers.get(ask.key) and (
                is_a_loss(roll, frame, ask) and not frame.names.get(ask.key)
                if roll.is_a_gamble(ask)
                else helps(roll, frame, ask)
            ):
                return ask, None
        return None

    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        raise Waiting

    def chose(self, ask: Ask, frame: Frame, number: int, labels: tuple[str, ...]) -> None:
        if ask.key not in self.answers and (
            number or labels or (ask.kind == "number" and not ask.cost)
        ):
            rated = (
                f"{labels[0]} {signed(number)}"
                if labels and ask.sources and not ask.shows_label
                else ""
            )
            usual = (
                f"{ask.label}: {labels[0]}"
                if labels
                else ask.label
                if ask.kind == "flag"
                else f"{ask.label} {signed(number)}"
            )
            self.assumed[ask.key] = rated or usual


class _Middling(Scripted):
    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        faces = sorted(wanted.faces)
        return [faces[(len(faces) - 1 + die % 2) // 2] for die in range(wanted.number)]


def is_a_loss(roll: Roll, frame: Frame, ask: Ask) -> bool:
    """Return whether the roll as it stands is the worst sort of result for whoever is asked."""
    move, labels = frame.routine.move, frame.names.get(OUTCOME)
    if not (move and labels):
        return False
    return move.outcomes[labels[0]].result == ("win" if ask.who == "opponent" else "loss")


class UpToTheRoll(Scripted):
    def reach(self, machine: Machine, roll: Roll) -> Frame | None:
        """Run until a roll is to be thrown, and return its frame. None if other dice come first."""
        machine.players = machine.listener = self
        self._roll = roll
        self._frame: Frame | None = None
        with suppress(Waiting, Refusal):
            machine.run()
        frame = machine.frames[-1] if machine.frames else None
        steps = frame.routine.steps if frame else []
        is_there = (
            frame and roll in steps[max(0, frame.at - 1) : frame.at + 1] and PASSED in frame.names
        )
        return frame if is_there else self._frame

    def rolled(self, roll: Roll, frame: Frame, is_final: bool) -> None:
        if roll is self._roll:  # it took no dice
            self._frame = frame
            raise Waiting


class _Unthrown(Exception):
    pass


class EveryThrow(Scripted):
    """`Players` whose dice fall in every way that they can, one way for each run."""

    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        if self._used == len(self._path):
            raise _Unthrown(wanted)
        self._used += 1
        return self._path[self._used - 1]

    def chances(
        self,
        start: Callable[[], Machine],
        result: Callable[[Machine], Any],
        most_runs: int = 20_000,
    ) -> dict[Any, Fraction]:
        """Return the exact chance of each `result` of the machines that `start` makes."""
        chances: dict[Any, Fraction] = {}
        paths: list[tuple[tuple[Sequence[int], ...], int, int]] = [((), 1, 1)]
        while paths:
            self._path, ways, of = paths.pop()
            self._used, machine = 0, start()
            machine.players = self
            try:
                with suppress(Waiting):
                    machine.run()
                key = result(machine)
                chances[key] = chances.get(key, 0) + Fraction(ways, of)
            except _Unthrown as unthrown:
                _, number, faces, _ = unthrown.args[0]
                most_runs -= comb(len({*faces}) + number - 1, number)
                if most_runs < 0:
                    raise TooLarge(
                        "There are too many ways for its dice to fall to count them all."
                    ) from None
                total = of * len(faces) ** number
                paths += [
                    ((*self._path, thrown), ways * more, total)
                    for thrown, more in _throws(number, tuple(faces))
                ]
        return chances


@lru_cache(maxsize=64)
def _throws(number: int, faces: tuple[int, ...]) -> list[tuple[tuple[int, ...], int]]:
    """Return each set of faces that some dice can show, with the ways in which they can."""

    def every() -> Iterator[tuple[tuple[int, ...], int]]:
        copies = Counter(faces)
        for thrown in combinations_with_replacement(sorted(copies, reverse=True), number):
            orders = factorial(number) // prod(map(factorial, Counter(thrown).values()))
            yield thrown, orders * prod(map(copies.__getitem__, thrown))

    return [*every()]
