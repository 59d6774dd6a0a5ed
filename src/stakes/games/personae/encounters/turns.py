"""Whose turn it is."""

from stakes.games.personae.events import InEncounter
from stakes.games.personae.state import Encounter, Identity, State
from stakes.rules import Line, Refusal, Seat, Seats, replace


class TurnPassed(InEncounter, tag="turn_passed/1"):
    turn: str
    round: int
    ended_by: str = ""
    """Who gave up their turn, if it did not pass by itself."""

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, turn=self.turn, round=self.round)

    def tell(self, seats: Seats) -> Line | None:
        text = f"{self.ended_by}’s turn ends. {self.turn} is next."
        return Line(text, tone="note") if self.ended_by else None


def current(state: State) -> tuple[str, int] | None:
    """Who is to act and in which round, if anyone can."""
    encounter = state.encounter
    if encounter is None or encounter.turn is None:
        return None
    return _first_able(state, encounter.order.index(encounter.turn), encounter.round)


def whose(state: State) -> str | None:
    turn = current(state)
    return turn[0] if turn else None


def coming(state: State) -> tuple[str, ...]:
    """The order, starting from whoever is to act."""
    order = state.encounter.order if state.encounter else ()
    place = order.index(turn) if (turn := whose(state)) else 0
    return order[place:] + order[:place]


def out_of_turn(state: State, seat: Seat, it: Identity) -> Refusal | None:
    """Only under strict turns. Entering an encounter is never out of turn."""
    bound = state.rules.turns == "strict" and state.encounter and it.name in state.encounter.order
    if not bound or whose(state) in (None, it.name):
        return None
    detail = f"It is {whose(state)}’s turn, and this table keeps strictly to turns."
    return Refusal("out_of_turn", detail)


def after_acting(state: State, name: str, ended: bool = False) -> list[TurnPassed]:
    """One action a turn. Acting out of turn moves nothing on."""
    turn = current(state)
    if turn is None or turn[0] != name or state.encounter is None:
        return []
    following = _first_able(state, state.encounter.order.index(name) + 1, turn[1])
    return [TurnPassed(*following, name if ended else "")] if following else []


def _first_able(state: State, start: int, round_: int) -> tuple[str, int] | None:
    order = state.encounter.order if state.encounter else ()
    for step in range(start, start + len(order)):
        laps, place = divmod(step, len(order))
        identity = state.identities[order[place]]
        if identity.active and not state.seats[identity.seat].away:
            return identity.name, round_ + laps
    return None
