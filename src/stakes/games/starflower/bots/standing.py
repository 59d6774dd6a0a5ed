"""What a seat can settle in advance, so that others need not wait for it."""

from typing import Annotated

from stakes.games.starflower.answers import Accept, Reject, Vote
from stakes.games.starflower.house_rules import Points
from stakes.games.starflower.state import State
from stakes.rules import Move, Seat, StandingAnswers, about


class Answers(StandingAnswers[State]):
    reject_up_to: (
        Annotated[
            Points,
            about("Reject up to strength", "If you can pay in full. No Quality is named for you."),
        ]
        | None
    ) = None
    accept_from: (
        Annotated[
            Points,
            about("Accept from this many points", "A challenge or a compel that pays you so much."),
        ]
        | None
    ) = None
    agree: Annotated[bool, about("Agree in every compel vote")] = False

    def answer(self, state: State, seat: Seat) -> Move[State] | None:
        for offer in state.offers.values():
            if self.agree and not Vote.hindrance(state, seat, offer):
                return Vote(offer.id, reasonable=True)
            if Accept.hindrance(state, seat, offer):
                continue
            most = -1 if self.reject_up_to is None else min(self.reject_up_to, state.free(seat.id))
            if offer.kind != "compel" and offer.strength <= most:
                return Reject(offer.id)
            if self.accept_from is not None and offer.price >= self.accept_from:
                return Accept(offer.id)
        return None
