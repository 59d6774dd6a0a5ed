"""A challenge's end: settled, withdrawn, called off or lapsed."""

from collections.abc import Iterable, Iterator
from typing import Literal

from stakes.games.personae.events import InChallenge
from stakes.games.personae.state import ACTOR, Challenge, State
from stakes.rules import (
    Events,
    Forbidden,
    Line,
    Move,
    Prompt,
    Refusal,
    Seat,
    Seats,
    listed,
    replace,
    without,
)


class Closed(InChallenge, tag="closed/1"):
    is_incidental = True
    why: Literal["settled", "withdrawn", "cancelled", "negated", "ended", "recast", "deadlock"]

    def apply(self, state: State) -> State:
        return replace(state, challenges=without(state.challenges, self.challenge))

    def tell(self, seats: Seats) -> Line | None:
        text = {
            "settled": "",
            "withdrawn": "The challenge is withdrawn.",
            "cancelled": "The chorus calls it off.",
            "negated": "It lapses, since one side is negated.",
            "ended": "It lapses, since its moment has passed.",
            "recast": "It lapses, since an identity in it has left its seat.",
            "deadlock": "The dice cannot part them, so it lapses.",
        }[self.why]
        return Line(text) if text else None


class Withdraw(Move[State], tag="withdraw"):
    """The actor may withdraw until it is answered, and the chorus until it is settled."""

    while_paused = True
    challenge: int | None = None
    recovery: int | None = None

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for challenge in _withdrawable(seat, state.challenges.values()):
            given = {"recovery" if challenge.kind == "recovery" else "challenge": challenge.number}
            label = "Call it off" if seat.is_gm else "Withdraw"
            yield cls.ask(label, "thread", given=given, thread=challenge.id)

    def events(self, state: State, seat: Seat) -> Events:
        wanted = {f"challenge-{self.challenge}", f"recovery-{self.recovery}"}
        anything = self.challenge is None and self.recovery is None
        matching = [
            challenge
            for challenge in state.challenges.values()
            if anything or challenge.id in wanted
        ]
        if not matching:
            raise Refusal("no_challenge", "No such challenge is open.")
        if not (withdrawable := _withdrawable(seat, matching)):
            detail = "Only its actor can withdraw a challenge, and only until it is answered."
            raise Forbidden(detail)
        if len(withdrawable) > 1:
            alternatives = listed(
                (challenge.id.replace("-", " ") for challenge in withdrawable), "or"
            )
            raise Refusal("ambiguous", f"Say which you withdraw: {alternatives}.")
        return [
            Closed(
                withdrawable[0].id,
                "withdrawn" if _is_own_and_unanswered(seat, withdrawable[0]) else "cancelled",
            )
        ]


def _withdrawable(seat: Seat, challenges: Iterable[Challenge]) -> list[Challenge]:
    return [
        challenge
        for challenge in challenges
        if seat.is_gm or _is_own_and_unanswered(seat, challenge)
    ]


def _is_own_and_unanswered(seat: Seat, challenge: Challenge) -> bool:
    """Return whether the challenge is this seat's own, and nobody has answered yet."""
    return challenge.sides[ACTOR].seat == seat.id and not challenge.answered
