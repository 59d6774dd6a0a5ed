"""The events that tables stored under the first version of the language.

Each is turned into today's state as it is applied, since that takes the table's own rulebook.
"""

from typing import Any

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.playing import state as today
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.asking import Form
from stakes.rulebook.running.rolls import PASSED, THEIR, Roll
from stakes.rulebook.running.world import GM, OUT
from stakes.rulebook.sheet import Sheet
from stakes.rules import (
    EVERYONE,
    Data,
    Event,
    Events,
    InConflict,
    Line,
    Opens,
    RulebookKept,
    Seats,
    replace,
    without,
)


class Wanted(Data, omit_defaults=True):
    slot: str
    name: str
    count: int
    sides: int
    lowest: int
    faces: tuple[int, ...] = ()


class Attempt(Data, omit_defaults=True):
    number: int
    move: str
    actor: str
    target: str = ""
    turn: int = 0
    waits_for: str = ""
    answers: dict[str, int] = {}
    picks: dict[str, str] = {}
    sheets: dict[str, int] | None = None
    wanted: Wanted | None = None
    thrown: dict[str, tuple[int, ...]] = {}
    outcome: str | None = None
    rolled: dict[str, int] = {}
    passed: tuple[str, ...] = ()

    def held_in(self, state: State) -> State:
        actor, routine = state.characters[self.actor], state.book.moves[self.move].routine
        target = state.characters[self.target].id if self.target else None
        ids = {"player": actor.id, "gm": GM, "opponent": target or actor.id}
        names: dict[str, Any] = dict(self.answers)
        names |= {
            f"{key}@": (f"{ids[routine.asks[key].who]} {slot}",) for key, slot in self.picks.items()
        }
        if self.sheets is not None:
            names |= {f"!{name}": number for name, number in self.sheets.items()}
            names[PASSED] = tuple(f"{role} {ids[role]}" for role in self.passed)
        frame = today.SavedFrame(
            routine.name,
            self._place(routine.steps),
            actor.id,
            target,
            names=names,
            thrown=self.thrown,
        )
        wanted = None
        if (dice := self.wanted) and self.waits_for == "dice":
            thrower = ids["opponent" if dice.name.casefold().startswith(THEIR) else "player"]
            wanted = today.WantedDice(thrower, dice.count, dice.sides, dice.lowest, dice.faces)
        attempt = today.Attempt(
            *(self.number, self.move, actor.id, actor.seat, (frame,), self.turn),
            waits_for=(ids[self.waits_for],) if self.waits_for in ids else (),
            wanted=wanted,
            outcome=self.outcome or "" if self.waits_for in ids else "",
            can_be_dropped=self.sheets is None,
            is_rolled=self.sheets is not None,
            follows=int(not self.turn),
        )
        return state.with_attempt(attempt)

    def _place(self, steps: list[Any]) -> int:
        for place, step in enumerate(steps):
            if isinstance(step, Form):
                is_unanswered = any(ask.key not in self.answers for ask in step.asks)
                if self.sheets is None and (is_unanswered or not self.turn):
                    return place
            elif isinstance(step, Roll) or place:
                return place
        return len(steps)


class Begun(Opens[State], tag="begun/1"):
    attempt: Attempt
    what: str = ""

    def open(self, state: State) -> State:
        return self.attempt.held_in(state)

    def tell(self, seats: Seats) -> Line:
        attempt = self.attempt
        text = f"{attempt.actor}: {attempt.move}" + (
            f", against {attempt.target}" if attempt.target else ""
        )
        return Line(text, self.what, "opening", who=attempt.actor, stake=self.what)


class InMove(InConflict[State]):
    audience = EVERYONE
    line: Line | None

    def tell(self, seats: Seats) -> Line | None:
        return self.line


class Stepped(InMove, tag="stepped/1"):
    attempt: Attempt

    def apply(self, state: State) -> State:
        return self.attempt.held_in(state)


class Ended(InMove, tag="ended/1"):
    move: str = ""
    """Nothing, if it lapsed."""
    outcome: str = ""
    result: str = ""
    spent: tuple[str, ...] = ()
    by_a_player: bool = False

    @property
    def is_incidental(self) -> bool:
        return not self.move

    def apply(self, state: State) -> State:
        return replace(state, attempts=without(state.attempts, self.conflict))


class Changed(InMove, tag="changed/1"):
    name: str
    now: dict[str, int]
    out: bool
    triggered: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        return _with_values(state, self.name, self.now, self.out)


class Adjusted(Event[State], tag="adjusted/1"):
    audience = EVERYONE
    name: str
    now: dict[str, int]
    out: bool
    text: str

    def apply(self, state: State) -> State:
        return _with_values(state, self.name, self.now, self.out)

    def tell(self, seats: Seats) -> Line:
        return Line(self.text, who=self.name)


class Revised(Event[State], tag="rulebook_revised/1"):
    audience = EVERYONE
    rules: Rules
    title: str
    sheets: dict[str, Sheet]
    now: dict[str, dict[str, int]]
    changes: tuple[tuple[str, str], ...]

    def apply(self, state: State) -> State:
        for name, sheet in self.sheets.items():
            state = state.including(state.characters[name].with_sheet(sheet))
        for name, now in self.now.items():
            state = _with_values(state, name, now, state.characters[name].out)
        return replace(state, rules=replace(self.rules, language=1))

    def parted(self) -> Events:
        whole, public = self.rules.rulebook, replace(self.rules, language=1).public_text()
        if public == whole:
            return (self,)
        return replace(self, rules=replace(self.rules, rulebook=public)), RulebookKept(whole)

    def tell(self, seats: Seats) -> Line:
        return Line(f"A changed rulebook comes in: {self.title}.", "", "business", self.changes)


def _with_values(state: State, name: str, now: dict[str, int], out: bool) -> State:
    return state.amend(name, now=now | ({OUT: 1} if out else {}))
