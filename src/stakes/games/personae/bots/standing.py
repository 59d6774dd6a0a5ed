"""What a seat can settle in advance, so that others need not wait for it."""

from typing import Annotated

from stakes.games.personae.bots import tactics
from stakes.games.personae.challenges.answering import Answer
from stakes.games.personae.state import State
from stakes.rules import Seat, StandingAnswers, about


class Answers(StandingAnswers[State]):
    defend: Annotated[
        bool,
        about(
            "Always Defend against an attack",
            "Or Steel, against preternae. Your best enhancement is used, but no critical or limit.",
        ),
    ] = False

    def answer(self, state: State, seat: Seat) -> Answer | None:
        for challenge, _, side in state.unanswered():
            if (
                self.defend
                and side.seat == seat.id
                and side.identity
                and challenge.kind == "attack"
            ):
                return tactics.answer(state, challenge, side, sparing=True)
        return None
