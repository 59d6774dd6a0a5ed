"""Moving between a scene and its encounters, and keeping the order."""

from typing import Any, Literal

from stakes.core.data import Name
from stakes.core.game import Event, Events, Move, Offered
from stakes.core.names import distinct, match
from stakes.core.prompts import Prompt
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat
from stakes.games.personae import turns
from stakes.games.personae.aftermath import calm
from stakes.games.personae.encounter_events import (
    CalmAsked,
    CalmDeclined,
    Engaged,
    Left,
    Reordered,
    Stepped,
)
from stakes.games.personae.naming import kept, named, require_idle
from stakes.games.personae.state import Challenge, Encounter, Level, State

ABOUT = "The encounter"


class Step(Move[State], rename={"level": "from"}):
    level: Literal[Level, "none"] | None = None
    """Where the sender saw the encounter. The step is refused if it is no longer there."""

    def require_level(self, state: State) -> None:
        if self.level not in (None, now := level_of(state)):
            news = "over" if now == "none" else f"{now} now"
            raise Refusal("overtaken", f"The encounter is {news}, so look again.")


class Escalate(Step, tag="escalate"):
    """The chorus takes one step up."""

    gm_only = True

    def decide(self, state: State, seat: Seat) -> Events:
        self.require_level(state)
        if level_of(state) == "violent":
            raise Refusal("violent_already", "The encounter is violent already.")
        return [
            Stepped("nonviolent", "violent") if state.encounter else Stepped(None, "nonviolent")
        ]


class Deescalate(Step, tag="deescalate"):
    """One step down. A player's last step asks the chorus."""

    def decide(self, state: State, seat: Seat) -> Events:
        self.require_level(state)
        encounter = _ongoing(state)
        if not takes_part(state, seat):
            raise Forbidden("Only those in the encounter, and the chorus, can step it down.")
        if encounter.level == "violent":
            return [Stepped("violent", "nonviolent")]
        if seat.is_gm:
            return list(calm(state))
        return [] if encounter.calm_asked_by == seat.id else [CalmAsked(seat.id)]


class EndEncounter(Offered[State], tag="end_encounter"):
    gm_only = True

    @classmethod
    def offer(cls, state: State, seat: Seat) -> Prompt:
        _ongoing(state)
        return cls.ask("End it outright", "menu", about=ABOUT)

    def events(self, state: State, seat: Seat) -> Events:
        return list(calm(state))


class CarryOn(Move[State], tag="carry_on"):
    """The chorus declines to end the encounter."""

    gm_only = True

    def decide(self, state: State, seat: Seat) -> Events:
        if _ongoing(state).calm_asked_by is None:
            raise Refusal("nothing_asked", "Nobody is asking to end the encounter.")
        return [CalmDeclined()]


class EndTurn(Move[State], tag="end_turn"):
    """Pass the turn on. With `identity` and `round`, only if it is still that turn."""

    identity: Name | None = None
    round: int | None = None

    def decide(self, state: State, seat: Seat) -> Events:
        _ongoing(state)
        if (turn := turns.current(state)) is None:
            raise Refusal("no_turn", "Nobody in the encounter can act.")
        name, round_ = turn
        if self.identity and not match(self.identity, [name]):
            raise Refusal("out_of_turn", f"It is {name}’s turn now.")
        if self.round not in (None, round_):
            raise Refusal("out_of_turn", f"That turn is over, and this is round {round_}.")
        if state.identities[name].seat != seat.id and not seat.is_gm:
            raise Forbidden(f"It is {name}’s turn, so only their player or the chorus can end it.")
        return turns.after_acting(state, name, ended=True)


class Leave(Move[State], tag="leave"):
    identity: Name

    def decide(self, state: State, seat: Seat) -> Events:
        name = kept(state, seat, self.identity).name
        if name not in _ongoing(state).order:
            raise Refusal("not_in_encounter", f"{name} is not in the encounter.")
        require_idle(state, name)
        if not seat.is_gm:  # or leaving and entering again would jump the order
            turns.require_turn(state, name)
        return [Left(name)]


class Reorder(Move[State], tag="reorder"):
    """The chorus sets the order. Any that it names join, and any that it leaves out go last."""

    gm_only = needs_fresh_screen = True
    order: tuple[Name, ...]

    def decide(self, state: State, seat: Seat) -> Events:
        encounter, events = _ongoing(state), list[Event[Any]]()
        first = [named(state, name, events).name for name in distinct(self.order)]
        order = distinct([*first, *encounter.order])
        return [*events, Reordered(order)] if order != encounter.order else []


def entering(state: State, challenge: Challenge) -> Events:
    """What issuing this challenge does to the encounter."""
    if not challenge.in_encounter:
        return []
    was = state.encounter.level if state.encounter else None
    level: Level = "violent" if challenge.kind == "attack" else was or "nonviolent"
    steps = [Stepped(was, level, challenge.actor, challenge.id)] if level != was else []
    return [*steps, Engaged(tuple(challenge.parties))]


def level_of(state: State) -> Literal[Level, "none"]:
    return state.encounter.level if state.encounter else "none"


def takes_part(state: State, seat: Seat) -> bool:
    order = state.encounter.order if state.encounter else ()
    return seat.is_gm or any(state.identities[name].seat == seat.id for name in order)


def _ongoing(state: State) -> Encounter:
    if state.encounter is None:
        raise Refusal("no_encounter", "There is no encounter: this is a plain scene.")
    return state.encounter
