"""What happens in a move. Each event holds its own words, so no later rulebook retells it."""

from stakes.rulebook.playing.state import Attempt, Input, Secrets, State
from stakes.rulebook.running.world import Value
from stakes.rules import EVERYONE, Audience, Event, Line, Opens, Seats, replace, thread_of, without


class Begun(Opens[State], tag="begun/2"):
    attempt: Attempt
    line: Line

    def open(self, state: State) -> State:
        return state.with_attempt(self.attempt)

    def tell(self, seats: Seats) -> Line:
        return self.line


class InMove(Event[State], kw_only=True, omit_defaults=True):
    conflict: int = 0
    """0 for what happens outside any move's card."""
    line: Line | None = None
    heard_by: Audience = EVERYONE

    @property
    def audience(self) -> Audience:
        return self.heard_by

    @property
    def thread(self) -> str:
        return thread_of(self.conflict) if self.conflict else ""

    def tell(self, seats: Seats) -> Line | None:
        return self.line


class Told(InMove, tag="told/1"):
    pass


class Revealed(InMove, tag="revealed/1"):
    """Sealed answers are shown. Once seen they cannot stand, so undoing this reopens the move."""

    reopens_thread = True


class Given(InMove, tag="given/1", kw_only=True):
    """An answer or some dice. A later answer of the same holder takes an earlier one's place."""

    input: Input

    def apply(self, state: State) -> State:
        others = (
            one for one in state.inputs.get(self.conflict, ()) if one.holder != self.input.holder
        )
        return replace(state, inputs=state.inputs | {self.conflict: (*others, self.input)})


class HasAnswered(InMove, tag="has_answered/1", kw_only=True):
    holder: int

    def apply(self, state: State) -> State:
        attempt = state.attempts[self.conflict]
        return state.with_attempt(replace(attempt, answered=(*attempt.answered, self.holder)))


class Advanced(InMove, tag="advanced/1", kw_only=True):
    is_incidental = True
    attempt: Attempt

    def apply(self, state: State) -> State:
        return _without_inputs(state, self.conflict).with_attempt(self.attempt)


class SecretsHeld(InMove, tag="secrets_held/1", kw_only=True):
    is_incidental = True
    secrets: Secrets

    def apply(self, state: State) -> State:
        return replace(state, secrets=state.secrets | {self.conflict: self.secrets})


class Settled(InMove, tag="settled/1", kw_only=True):
    move: str
    outcome: str = ""
    result: str = ""
    by_a_player: bool = False


class Spent(InMove, tag="spent/1", kw_only=True):
    """What a player's character paid for in a move, noted as it ends so that it can be counted."""

    is_incidental = True
    move: str
    spent: tuple[str, ...]


class LimitReached(InMove, tag="limit_reached/1", kw_only=True):
    trigger: str
    by_a_player: bool = False


class Changed(InMove, tag="changed/2", kw_only=True):
    holder: int
    slots: dict[str, Value | None]

    def apply(self, state: State) -> State:
        return state.with_slots(self.holder, self.slots)


class Ended(InMove, tag="ended/2"):
    is_incidental = True

    def apply(self, state: State) -> State:
        state = _without_inputs(state, self.conflict)
        return replace(state, attempts=without(state.attempts, self.conflict))


def _without_inputs(state: State, conflict: int) -> State:
    if conflict not in state.inputs and conflict not in state.secrets:
        return state
    return replace(
        state, inputs=without(state.inputs, conflict), secrets=without(state.secrets, conflict)
    )
