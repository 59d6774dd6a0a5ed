"""What happens in a move. Each event holds its own words, so no later rulebook retells it."""

from stakes.rulebook.state import Attempt, State
from stakes.rules import EVERYONE, InConflict, Line, Opens, Seats, replace, without


class Begun(Opens[State], tag="begun/1"):
    attempt: Attempt
    what: str = ""

    def open(self, state: State) -> State:
        return state.holding(self.attempt)

    def tell(self, seats: Seats) -> Line:
        it = self.attempt
        text = f"{it.actor}: {it.move}" + (f", against {it.target}" if it.target else "")
        return Line(text, self.what, "opening", who=it.actor, stake=self.what)


class InMove(InConflict[State]):
    audience = EVERYONE

    line: Line | None

    def tell(self, seats: Seats) -> Line | None:
        return self.line


class Stepped(InMove, tag="stepped/1"):
    attempt: Attempt

    def apply(self, state: State) -> State:
        return state.holding(self.attempt)


def stepped(attempt: Attempt, line: Line | None = None, **changes: object) -> Stepped:
    """Unless it is said what it waits for, its next step is then due."""
    return Stepped(attempt.number, line, replace(attempt, **{"waits_for": "", **changes}))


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


def lapsed(attempt: Attempt, why: str) -> Ended:
    return Ended(attempt.number, Line(why))


class Changed(InMove, tag="changed/1"):
    name: str
    now: dict[str, int]
    out: bool
    triggered: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        return state.amend(self.name, now=self.now, out=self.out)
