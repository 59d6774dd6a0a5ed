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
        for it in _withdrawable(seat, state.challenges.values()):
            given = {"recovery" if it.kind == "recovery" else "challenge": it.number}
            label = "Call it off" if seat.is_gm else "Withdraw"
            yield cls.ask(label, "thread", given=given, thread=it.id)

    def events(self, state: State, seat: Seat) -> Events:
        wanted = {f"challenge-{self.challenge}", f"recovery-{self.recovery}"}
        anything = self.challenge is None and self.recovery is None
        meant = [each for each in state.challenges.values() if anything or each.id in wanted]
        if not meant:
            raise Refusal("no_challenge", "No such challenge is open.")
        if not (fitting := _withdrawable(seat, meant)):
            detail = "Only its actor can withdraw a challenge, and only until it is answered."
            raise Forbidden(detail)
        if len(fitting) > 1:
            which = listed((each.id.replace("-", " ") for each in fitting), "or")
            raise Refusal("ambiguous", f"Say which you withdraw: {which}.")
        return [
            Closed(fitting[0].id, "withdrawn" if _unanswered(seat, fitting[0]) else "cancelled")
        ]


def _withdrawable(seat: Seat, challenges: Iterable[Challenge]) -> list[Challenge]:
    return [each for each in challenges if seat.is_gm or _unanswered(seat, each)]


def _unanswered(seat: Seat, challenge: Challenge) -> bool:
    """Whether it is this seat's own, and nobody has answered yet."""
    return challenge.sides[ACTOR].seat == seat.id and not challenge.answered
