"""The phases of a challenge, and what takes it from each to the next.

No phase is stored. `phase_of` reads it off the state, so undo and a negated party need no care.

    phase       waits for                     then                                in
    (none)      the actor, or a call on them  `Issued`                            issuing, calls
    ANSWERING   each reactor, or the chorus   `Answered`, with any help           answering, helping
    QUEUED      a party's earlier challenge   that one closes
    READY       nobody                        `Committed` and `DiceCalled`        resolution
    THROWING    each throw and reroll         `Thrown`                            resolution
    COMPARING   nobody                        `Compared` for one reactor, and     resolution,
                                              the hits or effects of a success    aftermath
    TIED        nobody                        `DiceCalled` again                  resolution
    DECIDED     nobody                        `Closed`, practice and the turn     resolution
    LAPSED      nobody                        `Closed`, with no result            resolution

A tie that lasts for 50 rolls closes as a deadlock. It lapses if its actor, or every reactor, is
negated first. In `closing`, its actor can withdraw it until it is answered, and the chorus at any
time. After a failure, `salvaging` may still make a partial success of it.
"""

from enum import Enum, auto
from itertools import chain, takewhile

from stakes.games.personae.state import Challenge, State


class Phase(Enum):
    ANSWERING = auto()
    QUEUED = auto()
    READY = auto()
    THROWING = auto()
    COMPARING = auto()
    TIED = auto()
    DECIDED = auto()
    LAPSED = auto()


def phase_of(state: State, challenge: Challenge) -> Phase:
    reactors = [side for _, side in state.reactors(challenge)]
    if state.identities[challenge.actor].negated:
        return Phase.LAPSED
    if not reactors:
        compared = any(side.standing == "done" for side in challenge.sides)
        return Phase.DECIDED if compared else Phase.LAPSED
    if challenge.steps:
        return Phase.THROWING
    if not all(side.choice for side in reactors):
        return Phase.ANSWERING
    if not challenge.rolls:
        return Phase.QUEUED if _is_behind_another(state, challenge) else Phase.READY
    return Phase.COMPARING if any(side.standing == "open" for side in reactors) else Phase.TIED


def _is_behind_another(state: State, challenge: Challenge) -> bool:
    """Return whether a party rolls in another challenge first, whose harm must count in this."""
    earlier = takewhile(lambda other: other is not challenge, state.challenges.values())
    ready = (other for other in earlier if all(side.choice for _, side in state.reactors(other)))
    ahead = chain(ready, (other for other in state.challenges.values() if other.rolls))
    return any(name in challenge.parties for other in ahead for name in other.parties)
