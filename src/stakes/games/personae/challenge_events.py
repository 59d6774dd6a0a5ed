"""What happens in a challenge, and how the story tells it."""

from typing import Literal

from stakes.core.data import replace, without
from stakes.core.display import Dice, Line
from stakes.core.game import Event
from stakes.core.seats import EVERYONE, SeatId, Seats
from stakes.core.words import count, listed, signed
from stakes.games.personae.pools import DIFFICULTIES, Choice, Pool
from stakes.games.personae.reading_dice import Comparison, Faces
from stakes.games.personae.state import ACTOR, Call, Challenge, Last, Side, State, Step


class Issued(Event[State], tag="issued/1"):
    audience = EVERYONE
    opens_thread = True
    challenge: Challenge

    @property
    def thread(self) -> str:
        return self.challenge.id

    def apply(self, state: State) -> State:
        state = self.undone(state).holding(self.challenge)
        if self.challenge.kind == "recovery":
            return state.amend(self.challenge.actor, tried_recovery_in=state.scene)
        return state.amend(self.challenge.actor, call=None)

    def undone(self, state: State) -> State:
        if self.challenge.kind == "recovery":
            return replace(state, recoveries_made=self.challenge.number)
        return replace(state, challenges_made=self.challenge.number)

    def tell(self, seats: Seats) -> Line:
        it = self.challenge
        if it.kind == "recovery":
            return Line(f"{it.actor} tries to recover", tone="opening")
        facts = (
            ("Why", it.why),
            ("Goal", it.goal),
            ("At stake", it.stakes),
            ("With", means(it.sides[ACTOR].choice or Choice())),
            ("If it lands", count(it.extra_hits, "extra hit") if it.extra_hits else ""),
        )
        return Line(headline(it), it.what, "opening", tuple(fact for fact in facts if fact[1]))


class InChallenge(Event[State]):
    audience = EVERYONE
    challenge: str

    @property
    def thread(self) -> str:
        return self.challenge

    def apply(self, state: State) -> State:
        return state.holding(self.change(state.challenges[self.challenge]))

    def change(self, challenge: Challenge) -> Challenge:
        return challenge


class Answered(InChallenge, tag="answered/1"):
    side: int
    identity: str | None
    choice: Choice

    def change(self, challenge: Challenge) -> Challenge:
        return challenge.with_side(self.side, choice=self.choice)

    def tell(self, seats: Seats) -> Line:
        if self.identity:
            return Line(f"{self.identity} answers with {means(self.choice)}.")
        difficulty = self.choice.difficulty
        name = DIFFICULTIES.get(min(difficulty, max(DIFFICULTIES)))
        return Line(f"The chorus sets the difficulty at {difficulty}{f': {name}' if name else ''}.")


class Assisted(InChallenge, tag="assisted/1"):
    side: int
    helper: str
    helped: str

    def change(self, challenge: Challenge) -> Challenge:
        helpers = (*challenge.sides[self.side].helpers, self.helper)
        return challenge.with_side(self.side, helpers=helpers)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.helper} helps {self.helped}, adding a die.")


class HelpOffered(Event[State], tag="help_offered/1"):
    audience = EVERYONE
    helper: str
    helped: str

    def apply(self, state: State) -> State:
        helpers = (*state.identities[self.helped].helpers, self.helper)
        return state.amend(self.helped, helpers=helpers)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.helper} will add a die to {self.helped}’s next challenge.")


class Committed(InChallenge, tag="committed/1"):
    """All have answered, so this side uses up what it promised."""

    identity: str
    critical: bool
    expertise: str | None
    help_left: tuple[str, ...] = ()
    """The offers of help that added no die here, and so still stand."""

    def apply(self, state: State) -> State:
        was = state.identities[self.identity]
        used = (*was.expertise_used, self.expertise) if self.expertise else was.expertise_used
        criticals = was.criticals - self.critical
        return state.amend(
            self.identity, criticals=criticals, expertise_used=used, helpers=self.help_left
        )

    def tell(self, seats: Seats) -> Line | None:
        return Line(f"{self.identity} spends a critical.") if self.critical else None


class DiceCalled(InChallenge, tag="dice_called/1"):
    pools: dict[int, Pool]
    steps: tuple[Step, ...]
    against: tuple[int, ...]
    """The reactors that this roll settles, with dice or without."""

    def change(self, challenge: Challenge) -> Challenge:
        sides = tuple(
            replace(
                side,
                pool=self.pools.get(place),
                faces=(),
                standing="open" if place in (ACTOR, *self.against) else "done",
            )
            for place, side in enumerate(challenge.sides)
        )
        rolls = challenge.rolls + 1
        return replace(challenge, sides=sides, steps=self.steps, rolls=rolls, banked=False)


class Thrown(InChallenge, tag="thrown/1"):
    who: str
    step: Step
    sides: int
    thrown: Faces
    faces: Faces
    """All of this side's dice, as they now lie."""

    def change(self, challenge: Challenge) -> Challenge:
        challenge = challenge.with_side(self.step.side, faces=self.faces)
        return replace(challenge, steps=challenge.steps[1:], throws=challenge.throws + 1)

    def tell(self, seats: Seats) -> Line:
        dice = count(self.step.count, "die", "dice")
        does = {"throw": "throws", "reroll": f"rerolls {dice}:", "forced": f"must reroll {dice}:"}
        return Line(
            f"{self.who} {does[self.step.how]} {listed(map(str, self.thrown))}.", tone="note"
        )


class Compared(InChallenge, tag="compared/1"):
    side: int
    actor: Side
    reactor: Side
    success: bool | None
    comparison: Comparison | None
    """None where a critical settled it."""
    die: int
    summed: int

    def apply(self, state: State) -> State:
        challenge = state.challenges[self.challenge]
        if self.success is None:
            return state.holding(challenge.with_side(self.side, standing="tied"))
        challenge = replace(challenge, succeeded=challenge.succeeded or self.success)
        last = Last(self.success, self.comparison.totals if self.comparison else None)
        return replace(state.holding(challenge.with_side(self.side, standing="done")), last=last)

    def tell(self, seats: Seats) -> Line:
        against = f" against {self.reactor.identity}" if self.reactor.identity else ""
        result = f"{self.actor.name} {'succeeds' if self.success else 'fails'}{against}"
        tone: Literal["win", "loss"] = "win" if self.success else "loss"
        if self.comparison is None:
            return Line(f"{result}, with no roll.", tone=tone)
        first = self.comparison.totals[0]
        dice = (self._dice(self.actor, self.comparison), self._dice(self.reactor, self.comparison))
        if self.success is None:
            return Line(f"A tie at {first}, so both throw again.", dice=dice)
        loser = (self.reactor if self.success else self.actor).identity or "the chorus"
        winner = "actor" if self.success else "reactor"
        how = {
            "totals": f", {first} to {self.comparison.totals[1]}.",
            "next_die": f": a tie at {first}, broken by the next dice.",
            "dice_left": f": a tie at {first}, and {loser} runs out of dice.",
            "ruling": f": a tie at {first}, which goes to the {winner}.",
        }[self.comparison.by]
        return Line(result + how, tone=tone, dice=dice)

    def _dice(self, side: Side, comparison: Comparison) -> Dice:
        assert side.pool
        first = side.faces[: self.summed]
        added = "".join(
            f" {signed(amount)[0]} {abs(amount)} {name}" for name, amount in side.pool.additions
        )
        spelt = f"{' + '.join(map(str, first))}{added} = {sum(first) + side.pool.bonus}"
        deciding = tuple(range(len(first))) if comparison.by in ("totals", "ruling") else ()
        place = self.summed + comparison.depth - 1
        if not deciding and place < len(side.faces):
            deciding = (place,)
            face, bonus = side.faces[place], side.pool.bonus
            spelt += f"\nthen {face} {signed(bonus)[0]} {abs(bonus)} = {face + bonus}"
        return Dice(side.name, self.die, side.faces, deciding, spelt)


class Banked(InChallenge, tag="banked/1"):
    identity: str
    criticals: int

    def apply(self, state: State) -> State:
        challenge = state.challenges[self.challenge]
        banked = challenge.banked or self.identity == challenge.actor
        criticals = state.identities[self.identity].criticals + self.criticals
        state = state.holding(replace(challenge, banked=banked))
        return state.amend(self.identity, criticals=criticals)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.identity} banks {count(self.criticals, 'critical')}.")


class HitsBought(InChallenge, tag="hits_bought/1"):
    identity: str
    criticals: int

    def apply(self, state: State) -> State:
        state = state.holding(replace(state.challenges[self.challenge], extra_hits=0))
        criticals = state.identities[self.identity].criticals - self.criticals
        return state.amend(self.identity, criticals=criticals)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.identity} spends {count(self.criticals, 'critical')} to hit harder.")


class Closed(InChallenge, tag="closed/1"):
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


class Called(Event[State], tag="called/1"):
    audience = EVERYONE
    identity: str
    call: Call

    def apply(self, state: State) -> State:
        return state.amend(self.identity, call=self.call)

    def tell(self, seats: Seats) -> Line:
        return Line(
            f"The chorus calls on {self.identity} for {_a(self.call.kind)}.", self.call.what
        )


class CallDropped(Event[State], tag="call_dropped/1"):
    audience = EVERYONE
    identity: str
    by: SeatId

    def apply(self, state: State) -> State:
        return state.amend(self.identity, call=None)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.by].name} lets the call on {self.identity} pass.", tone="note")


def headline(challenge: Challenge) -> str:
    actor, reactors = challenge.actor, listed(challenge.parties[1:])
    if not reactors:
        return f"{actor} attempts {_a(challenge.kind)}, unopposed"
    if challenge.kind == "attack":
        return f"{actor} attacks {reactors}"
    return f"{actor} challenges {reactors} ({challenge.kind})"


def means(choice: Choice) -> str:
    attribute = (choice.attribute or "").title()
    if choice.skill:
        roll = f"{choice.skill} and {attribute}" if attribute else choice.skill
    else:
        roll = f"{attribute}, unskilled"
    parts = (
        f"{choice.preternae} ({roll})" if choice.preternae else roll,
        choice.enhancement,
        choice.expertise and f"expertise in {choice.expertise}",
        signed(choice.modifier) if choice.modifier else "",
        "a critical" if choice.critical else "",
    )
    return ", ".join(filter(None, parts))


def _a(kind: str) -> str:
    return {"interaction": "an interaction", "power": "a power challenge"}.get(kind, "an attack")
