"""Ending a turn, leaving an encounter, and setting its order."""

from collections.abc import Iterator

from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.escalation import Left
from stakes.games.personae.events import InEncounter
from stakes.games.personae.state import Encounter, Identities, Identity, State, in_a_challenge
from stakes.rules import (
    Events,
    Forbidden,
    Line,
    Move,
    Name,
    Prompt,
    Refusal,
    Seat,
    Seats,
    distinct,
    listed,
    match,
    replace,
)
from stakes.rules.cast import ANYONE, KEPT, characters_field, entrances, target_field

THE_ENCOUNTER = "The encounter"


def not_in_encounter(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.name in state.require_encounter().order:
        return None
    return Refusal("not_in_encounter", f"{identity.name} is not in the encounter.")


def _has_no_turn(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.known and identity.known.obstacle:
        return Refusal("obstacle", f"{identity.name} is an obstacle, and has no turn.")
    return None


def _negated(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    return Refusal("negated", f"{identity.name} is negated.") if identity.negated else None


def _cannot_leave(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    # A player leaves in turn, or leaving and entering again would jump the order.
    early = None if seat.is_gm else turns.out_of_turn(state, seat, identity)
    return in_a_challenge(state, seat, identity) or early


ORDERABLE: Identities = ANYONE.unless(_has_no_turn)
JOINERS = ORDERABLE.unless(_negated)
LEAVERS: Identities = KEPT.unless(not_in_encounter, _cannot_leave)


class InAnEncounter(Move[State]):
    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        state.require_encounter()


class EndTurn(InAnEncounter, tag="end_turn"):
    """Pass the turn on, keeping up any preternae. With `identity` and `round`, only that turn."""

    identity: Name | None = None
    round: int | None = None

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        name, round_ = cls._turn(state, seat)
        in_effect = state.identities[name].in_effect
        maintained = listed(power for power, lasts in in_effect.items() if lasts == "maintain")
        prompt = cls.ask("End turn", note=f"Keeps up {maintained}" if maintained else "")
        yield prompt.giving(identity=name, round=round_)

    def events(self, state: State, seat: Seat) -> Events:
        name, round_ = self._turn(state, seat, self.identity)
        if self.round not in (None, round_):
            raise Refusal("out_of_turn", f"That turn is over, and this is round {round_}.")
        return turns.pass_turn(state, name, ended=True)

    @staticmethod
    def _turn(state: State, seat: Seat, expected: str | None = None) -> tuple[str, int]:
        """Return whose turn it is and the round, or refuse if this seat may not end it."""
        if (turn := turns.current(state)) is None:
            raise Refusal("no_turn", "Nobody in the encounter can act.")
        name = turn[0]
        if expected and not match(expected, [name]):
            raise Refusal("out_of_turn", f"It is {name}’s turn now.")
        if state.identities[name].seat != seat.id and not seat.is_gm:
            raise Forbidden(f"It is {name}’s turn, so only their player or the chorus can end it.")
        return turn


class Leave(InAnEncounter, tag="leave"):
    identity: Name

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        who = target_field("identity", "Who leaves?", _in_order(state, LEAVERS.all(state, seat)))
        yield cls.ask("Leave the encounter", "menu", who, about=THE_ENCOUNTER)

    def events(self, state: State, seat: Seat) -> Events:
        return [Left(LEAVERS.named(state, seat, self.identity).name)]


class Reordered(InEncounter, tag="reordered/1"):
    is_incidental = True
    order: tuple[str, ...]

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, order=self.order, turn=encounter.turn or self.order[0])

    def tell(self, seats: Seats) -> Line:
        return Line(f"The order is now {', '.join(self.order)}.", tone="note")


class Reorder(InAnEncounter, tag="reorder"):
    """The chorus sets the order. Any that it names join, and any that it leaves out go last."""

    gm_only = needs_fresh_screen = True
    order: tuple[Name, ...]

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        joiners = _in_order(state, JOINERS.all(state, seat))
        hint = "Tap any more to add them. To start afresh, untick them all. Any left out go last."
        order = characters_field("order", "The order", joiners, hint=hint, ordered=True)
        if now := tuple(identity.name for identity in state.in_encounter if not identity.negated):
            order = replace(order, value=now, bundles={"As it is now": now} | order.bundles)
        yield cls.ask("Set the order", "menu", order, about=THE_ENCOUNTER, previewed=True)

    def events(self, state: State, seat: Seat) -> Events:
        first = [ORDERABLE.named(state, seat, name) for name in distinct(self.order)]
        was = state.require_encounter().order
        order = distinct([*(identity.name for identity in first), *was])
        return [*entrances(state, *first), Reordered(order)] if order != was else []


def _in_order(state: State, identities: list[Identity]) -> list[Identity]:
    places = {name: place for place, name in enumerate(state.require_encounter().order)}
    return sorted(identities, key=lambda identity: places.get(identity.name, len(places)))
