"""What a seat may expect of a roll that it is still choosing, from what that seat knows."""

from collections.abc import Callable, Iterator
from functools import partial

from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.pools import DIFFICULTIES, NORMAL, ORDINARY, Choice, Pool
from stakes.games.personae.challenges.resolution import pool_of
from stakes.games.personae.odds.chances import success, work
from stakes.games.personae.state import ACTOR, Challenge, Side, State
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Line,
    Move,
    Preview,
    Prompt,
    Seat,
    Seats,
    listed,
    replace,
)
from stakes.rules.lab import percent

_LANDMARKS = (0, NORMAL, 5)
"""The difficulties for which an unopposed challenge's odds are given."""
_MOST_WORK = 60_000  # microseconds, for which the table's next move may have to wait
Chance = Callable[[Pool, Pool], str]


class OddsShown(Event[State], tag="odds_shown/1"):
    audience = EVERYONE
    shown: bool

    def apply(self, state: State) -> State:
        return replace(state, odds_shown=self.shown)

    def tell(self, seats: Seats) -> Line:
        return Line(f"The chorus {'shows' if self.shown else 'hides'} the odds.", tone="note")


class ShowOdds(Move[State], tag="odds"):
    """The chorus switches the chance of success on or off, for everyone."""

    gm_only = True
    shown: bool

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        label = "Hide the odds" if state.odds_shown else "Show the odds"
        yield cls.ask(label, "menu", section="running").giving(shown=not state.odds_shown)

    def events(self, state: State, seat: Seat) -> Events:
        return [OddsShown(self.shown)] if self.shown != state.odds_shown else []


def after(state: State, events: Events, thread: str, place: int) -> Preview:
    """The outlook for one side of a challenge, once these events have declared or answered it."""
    for event in events:
        state = event.apply(state)
    challenge = state.challenges[thread]
    side = challenge.sides[place]
    choice = side.choice or Choice()
    if choice.critical != (challenge.declared.critical and place != ACTOR):
        spender = side.name if choice.critical else challenge.actor
        return Preview((f"{spender} succeeds with no roll, unless both spend a critical.",))
    helping = pools.applying(state.identities[side.name].sheet, choice) if side.identity else []
    using = listed(filter(None, (choice.skill, *(each.name for each in helping))))
    roll = f"{pool_of(state, challenge, side)}{f' with {using}' if using else ''}"
    odds = _Outlook(state, challenge).of(place) if state.odds_shown else ()
    if odds and place != ACTOR:  # an answer is given beside the story, where room is short
        return Preview(tuple(odds), note=roll)
    return Preview((f"{side.name} rolls {roll}.", *_other_skill(state, side), *odds))


def _other_skill(state: State, side: Side) -> Iterator[str]:
    choice = side.choice or Choice()
    for power in state.identities[side.name].sheet.preternae if choice.preternae else ():
        if power.name == choice.preternae and power.skill != choice.skill:
            own = power.skill or "one die and Resolve"
            yield f"You have changed {power.name}’s own roll, {own}, to {choice.skill}."


class _Outlook:
    def __init__(self, state: State, challenge: Challenge) -> None:
        self.state, self.challenge = state, challenge

    def of(self, place: int) -> list[str]:
        rules, needed = self.state.rules, set[tuple[Pool, Pool]]()

        def noted(actor: Pool, reactor: Pool) -> str:
            needed.add((actor, reactor))
            return ""

        def counted(actor: Pool, reactor: Pool) -> str:
            return percent(success(actor, reactor, rules, self.challenge.opposed), places=0)

        # A dry run first, so that no work is begun that could not be finished.
        lines = self._acting if place == ACTOR else partial(self._answering, place)
        list(lines(noted))
        if sum(work(*each, rules) for each in needed) > _MOST_WORK:
            return ["There are too many dice to count the odds here. The lab can."]
        return list(lines(counted))

    def _acting(self, chance_of: Chance) -> Iterator[str]:
        state, challenge = self.state, self.challenge
        actor, *reactors = challenge.sides
        mine, usual = pool_of(state, challenge, actor), challenge.usual_answer
        if not challenge.opposed:
            chances = []
            for number in _LANDMARKS:
                chorus = replace(reactors[0], choice=Choice(difficulty=number))
                chance = chance_of(mine, pool_of(state, challenge, chorus))
                chances.append(f"{chance} if it is {DIFFICULTIES[number]}")
            yield f"Your chance is {listed(chances)}."
            return
        facing: dict[str, list[str]] = {}
        for side in filter(self._known, reactors):
            theirs = pool_of(state, challenge, replace(side, choice=Choice(usual)))
            facing.setdefault(chance_of(mine, theirs), []).append(side.name)
        if facing:
            each_one = (f"{chance} against {listed(names)}" for chance, names in facing.items())
            yield f"Your chance is {'; '.join(each_one)}, if they answer with {usual}."
        if not all(map(self._known, reactors)):
            yield f"You would beat an ordinary foe {chance_of(mine, ORDINARY)} of the time."

    def _answering(self, place: int, chance_of: Chance) -> Iterator[str]:
        state, challenge = self.state, self.challenge
        actor, side = challenge.sides[ACTOR], challenge.sides[place]
        mine = pool_of(state, challenge, side)
        if self._known(actor):
            chance = chance_of(pool_of(state, challenge, actor), mine)
            yield f"{actor.name} succeeds {chance} of the time."
        else:
            yield f"An ordinary foe beats you {chance_of(ORDINARY, mine)} of the time."

    def _known(self, side: Side) -> bool:
        return self.state.identities[side.name].known is not None
