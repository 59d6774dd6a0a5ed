"""Whose turn it is, and what an action takes from it."""

from stakes.games.personae.consequences.traits_in_use import Released, release_maintained
from stakes.games.personae.events import InEncounter
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice
from stakes.games.personae.state import Actions, Encounter, Identity, State
from stakes.rules import Events, Line, Refusal, Seat, Seats, count, replace

_NO_ROLL = Choice()


class TurnPassed(InEncounter, tag="turn_passed/1"):
    turn: str
    round: int
    ended_by: str = ""
    """The identity that gave up its turn, if the turn did not pass by itself."""

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, turn=self.turn, round=self.round, actions=None)

    def tell(self, seats: Seats) -> Line | None:
        text = f"{self.ended_by}’s turn ends. {self.turn} is next."
        return Line(text, tone="note") if self.ended_by else None


class ActionTaken(InEncounter, tag="action_taken/1"):
    actions: Actions

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, actions=self.actions)

    def tell(self, seats: Seats) -> Line:
        left = count(self.actions.allowed - self.actions.taken, "more action")
        return Line(f"{self.actions.turn[0]} has {left}.", tone="note")


def current(state: State) -> tuple[str, int] | None:
    """Return who is to act and in which round, if anyone can."""
    encounter = state.encounter
    if encounter is None or encounter.turn is None:
        return None
    return _first_able(state, encounter.order.index(encounter.turn), encounter.round)


def whose(state: State) -> str | None:
    turn = current(state)
    return turn[0] if turn else None


def upcoming(state: State) -> tuple[str, ...]:
    """Return the order, starting from whoever is to act."""
    order = state.encounter.order if state.encounter else ()
    place = order.index(turn) if (turn := whose(state)) else 0
    return order[place:] + order[:place]


def out_of_turn(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    """Return the refusal for acting out of turn under strict turns. Anyone may still enter."""
    bound = (
        state.rules.turns == "strict" and state.encounter and identity.name in state.encounter.order
    )
    if not bound or whose(state) in (None, identity.name):
        return None
    detail = f"It is {whose(state)}’s turn, and this table keeps strictly to turns."
    return Refusal("out_of_turn", detail)


def after_acting(state: State, name: str, roll: Choice = _NO_ROLL) -> Events:
    """Return the events that count an action against the turn.

    Acting out of turn moves nothing on. A turn's last action ends whatever else is maintained.
    """
    if (actions := _with_one_more_action(state, name, roll)) is None:
        return []
    if actions.taken < actions.allowed:
        return [ActionTaken(actions)]
    return [
        *release_maintained(state.identities[name], but=roll.preternae),
        *pass_turn(state, name),
    ]


def would_end(state: State, name: str, roll: Choice) -> list[str]:
    """Return the maintained preternae that an identity would end by acting now."""
    return [
        event.preternae for event in after_acting(state, name, roll) if isinstance(event, Released)
    ]


def pass_turn(state: State, name: str, ended: bool = False) -> list[TurnPassed]:
    turn = current(state)
    if turn is None or turn[0] != name:
        return []
    following = _first_able(state, state.require_encounter().order.index(name) + 1, turn[1])
    return [TurnPassed(*following, name if ended else "")] if following else []


def _with_one_more_action(state: State, name: str, roll: Choice) -> Actions | None:
    if (turn := current(state)) is None or turn[0] != name:
        return None
    so_far = state.require_encounter().actions
    if so_far is None or so_far.turn != turn:
        so_far = Actions(turn, 0, 1)
    allowed = pools.actions(state.identities[name].sheet, state.rules, roll)
    return Actions(turn, so_far.taken + 1, max(so_far.allowed, allowed))


def _first_able(state: State, start: int, round_: int) -> tuple[str, int] | None:
    order = state.encounter.order if state.encounter else ()
    for step in range(start, start + len(order)):
        laps, place = divmod(step, len(order))
        identity = state.identities[order[place]]
        if identity.active and not state.seats[identity.seat].away:
            return identity.name, round_ + laps
    return None
