"""The steps that ask: a form that someone must answer, and an invitation that anyone may take."""

from functools import cached_property
from typing import Any

from stakes.rulebook.running.book import MoveRule
from stakes.rulebook.running.machine import Machine, pay, why_not
from stakes.rulebook.running.offers import NO_OFFERS
from stakes.rulebook.running.questions import GIVEN, Ask
from stakes.rulebook.running.world import Frame, Stuck

INVITED = "!invited"
"""Under this a frame names its asks that are open to volunteers."""
FREE = "!free"
"""A frame has this if its move is only being tried, and need not be paid for."""


class Form:
    """The step that asks one holder, or each of a crowd, some things at once."""

    def __init__(self, asks: list[Ask], is_first: bool = False) -> None:
        self.asks, self.is_first = asks, is_first
        self.is_the_players = not asks or asks[0].who == "player"
        self.is_for_someone = not self.is_the_players and asks[0].who != "gm"
        """Whether it is for whoever a name stands for, who may be nobody."""
        self.can_call_it_off = False
        """Whether it is a later form of the move's opening, which needs its choices as much."""
        self.unasked: list[Ask] = []
        """The numbers that are as usual, unless the move that makes this one gives them."""
        self.is_sealed = any(ask.is_sealed for ask in asks)
        self.is_for_many = any(ask.is_for_many for ask in asks)

    @cached_property
    def needed_choices(self) -> list[Ask]:
        """The choices that must be made, and that might have nothing on offer."""
        choices = (ask for ask in self.asks if ask.kind == "choice" and not ask.is_optional)
        return [ask for ask in choices if not (ask.when or (ask.fixed_offers and not ask.cost))]

    @cached_property
    def _by_routine(self) -> tuple[dict[str, Any], list[Ask]]:
        """The names that its routine answers give, and the asks that are left."""
        names = {key: value for ask in self.asks for key, value in ask.routine_answer.items()}
        return names, [ask for ask in self.asks if not ask.routine_answer]

    def lack_of_choice(self, frame: Frame) -> str:
        for ask in self.needed_choices:
            if not ask.is_open(frame) and ask.applies(frame):
                return f"There is nothing to choose for {ask.label}."
        return ""

    def _is_at_a_loss(self, machine: Machine, frame: Frame) -> bool:
        """A move that nobody chose to make goes on without the choice."""
        move = frame.routine.move
        lack = self.lack_of_choice(frame) if move and not move.on else ""
        if lack and frame is machine.frames[0]:
            raise Stuck(lack)
        return bool(lack)

    def __call__(self, machine: Machine, frame: Frame) -> None:
        players, names, own = machine.players, frame.names, frame.own
        asks, given = self.asks, names.get(GIVEN, ())
        for ask in self.unasked:
            names.setdefault(ask.key, ask.usual(frame))
        if players.follows_routine and not (given or self.is_for_someone):
            usual, asks = self._by_routine
            names |= usual
            if not (asks or self.is_the_players):
                return
        holders = (frame.actor,) if self.is_the_players else self.asks[0].answerers(frame)
        for ask in asks:
            if ask.key in names and ask.key not in given:
                ask.clear(frame)
        is_at_a_loss = self.can_call_it_off and self._is_at_a_loss(machine, frame)
        if is_at_a_loss or not players.begin(self, frame, holders):
            frame.at = len(frame.routine.steps)
            return
        move = frame.routine.move
        if self.is_first and move and move.cost and FREE not in names and not pay(move.cost, frame):
            raise Stuck(f"{frame.actor.name} cannot pay for {move.label}.")
        for holder in holders:
            frame.own = holder
            for ask in asks:
                if (given or ask.only_if) and not ask.applies(frame):
                    if ask.key in given and holder is holders[0]:
                        ask.carry_out_as_given(machine, frame)
                    continue
                if ask.kind != "choice":
                    ask.take(machine, frame, players.answer(ask, frame, NO_OFFERS))
                elif offers := ask.fixed_offers or ask.offers(frame):
                    ask.take(machine, frame, players.answer(ask, frame, offers), offers)
        frame.own = own
        if self.is_the_players and INVITED in names:
            del names[INVITED]


def first_form(move: MoveRule) -> Form:
    form = move.routine.steps[0]
    assert isinstance(form, Form)
    return form


def why_not_begun(move: MoveRule, frame: Frame) -> str:
    """Return why the frame's actor cannot set out to make a move now, or ""."""
    return why_not(move, frame) or lack_of_choice(move, frame)


def lack_of_choice(move: MoveRule, frame: Frame) -> str:
    return first_form(move).lack_of_choice(frame)


class Invite:
    """The step that opens an ask to volunteers, until the player next answers."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask

    def __call__(self, machine: Machine, frame: Frame) -> None:
        self.ask.clear(frame)
        frame.names[INVITED] = (*frame.names.get(INVITED, ()), self.ask.key)
        machine.players.volunteers(machine, self.ask, frame)
