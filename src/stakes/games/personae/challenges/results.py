"""The events of a challenge's resolution, and how the story tells its dice."""

from stakes.games.personae import read_dice
from stakes.games.personae.challenges.wording import good_and_bad_for
from stakes.games.personae.events import InChallenge
from stakes.games.personae.read_dice import Comparison, Degree, Faces, Pool
from stakes.games.personae.state import (
    ACTOR,
    Challenge,
    LastResult,
    Participant,
    PendingThrow,
    State,
)
from stakes.rules import Dice, Line, Seats, count, listed, replace, signed

_DEGREE_VERBS: dict[Degree, str] = {
    "failure": "fails",
    "partial": "partly succeeds",
    "success": "succeeds",
    "superior": "succeeds superbly",
}


class Committed(InChallenge, tag="committed/1"):
    """One side's spending of what it promised, once all have answered."""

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
    steps: tuple[PendingThrow, ...]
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
    step: PendingThrow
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
        text = f"{self.who} {does[self.step.how]} {listed(map(str, self.thrown))}."
        return Line(text, tone="note", interim=self.step.how == "throw")


class Compared(InChallenge, tag="compared/1", omit_defaults=True):
    side: int
    actor: Participant
    reactor: Participant
    success: bool | None
    comparison: Comparison | None
    """The comparison of the dice, or None where a critical settled it."""
    die: int
    summed: int
    graded: Degree | None = None
    """The degree, if it is neither a plain success nor a failure."""

    @property
    def degree(self) -> Degree:
        return self.graded or ("success" if self.success else "failure")

    def apply(self, state: State) -> State:
        challenge = state.challenges[self.challenge]
        if self.success is None:
            return state.with_challenge(challenge.with_side(self.side, standing="tied"))
        challenge = replace(challenge, succeeded=challenge.succeeded or self.success)
        last = LastResult(
            self.success, self.comparison.totals if self.comparison else None, self.degree
        )
        if state.rules.criticals == "v4" and challenge.kind != "recovery":
            state = self._noting_failure(state, challenge)
        return replace(
            state.with_challenge(challenge.with_side(self.side, standing="done")), last=last
        )

    def _noting_failure(self, state: State, challenge: Challenge) -> State:
        so_far = state.failures.get(challenge.actor)
        sides = so_far.sides if so_far else (self.actor,)
        if not self.success:
            sides += (self.reactor,)
        failed = {challenge.actor: replace(challenge, sides=sides)} if len(sides) > 1 else {}
        return replace(state, failures=state.failures | failed)

    def tell(self, seats: Seats) -> Line:
        against = f" against {self.reactor.identity}" if self.reactor.identity else ""
        result = f"{self.actor.name} {_DEGREE_VERBS[self.degree]}{against}"
        won, lost = (self.actor, self.reactor) if self.success else (self.reactor, self.actor)
        shown = good_and_bad_for(seats, won.seat, lost.seat)
        shown |= {"tone": "win" if self.success else "loss", "gist": self._gist(won)}
        shown["sentence"] = f"{result}."
        if self.comparison is None:
            return Line(f"{result}, with no roll.", **shown)
        first = self.comparison.totals[0]
        armour = self.reactor.pool.armour if self.reactor.pool else 0
        dice = (
            self._dice(self.actor, self.comparison, armour),
            self._dice(self.reactor, self.comparison),
        )
        if self.success is None:
            return Line(f"A tie at {first}, so both throw again.", dice=dice)
        loser = lost.identity or "the chorus"
        winner = "actor" if self.success else "reactor"
        how = {
            "totals": f", {first} to {self.comparison.totals[1]}.",
            "next_die": f": a tie at {first}, broken by the next dice.",
            "dice_left": f": a tie at {first}, and {loser} runs out of dice.",
            "ruling": f": a tie at {first}, which goes to the {winner}.",
        }[self.comparison.by]
        if self.comparison.success != self.success:
            how = f": a tie at {first}, and {won.name} has a natural {self.die}."
        cost = " The chorus names the cost." if self.graded == "partial" else ""
        return Line(result + how + cost, dice=dice, **shown)

    def _gist(self, won: Participant) -> str:
        if self.graded == "partial":
            return f"{won.name} partly succeeds, at a cost."
        if self.graded or not self.reactor.identity:
            who = f"{self.actor.name} {_DEGREE_VERBS[self.degree]}"
        elif self.success and self.side > 1:
            who = f"{won.name} beats {self.reactor.name}"
        else:
            who = f"{won.name} wins"
        if self.comparison is None:
            return f"{who}, by a critical."
        totals = self.comparison.totals
        first, second = sorted(totals, reverse=True) if self.reactor.identity else totals
        return f"{who} on a tie." if first == second else f"{who}, {first} to {second}."

    def _dice(self, side: Participant, comparison: Comparison, armour: int = 0) -> Dice:
        assert side.pool
        ignored = read_dice.ignored(len(side.faces), armour)
        first = side.faces[ignored : ignored + self.summed]
        added = "".join(
            f" {signed(amount)[0]} {abs(amount)} {name}" for name, amount in side.pool.additions
        )
        spelt = f"{' + '.join(map(str, first))}{added} = {sum(first) + side.pool.bonus}"
        if ignored:
            spelt = f"Armour ignores {listed(map(str, side.faces[:ignored]))}\n{spelt}"
        by_the_first = comparison.by in ("totals", "ruling")
        deciding = tuple(range(ignored, ignored + len(first))) if by_the_first else ()
        place = ignored + self.summed + comparison.depth - 1
        if not deciding and place < len(side.faces):
            deciding = (place,)
            face, bonus = side.faces[place], side.pool.bonus
            spelt += f"\nthen {face} {signed(bonus)[0]} {abs(bonus)} = {face + bonus}"
        return Dice(side.name, self.die, side.faces, deciding, spelt, tuple(range(ignored)))


class FollowedUp(InChallenge, tag="followed_up/1"):
    actor: str
    total: int
    against: int | None
    """The reactor's total, or None if it had no die left."""
    success: bool

    def tell(self, seats: Seats) -> Line:
        totals = f"{self.total} to {'nothing' if self.against is None else self.against}"
        if self.success:
            return Line(f"{self.actor} follows up, {totals}.", gist="And again!")
        return Line(f"{self.actor}’s follow-up fails, {totals}.", tone="note")


class Banked(InChallenge, tag="banked/1"):
    identity: str
    criticals: int

    def apply(self, state: State) -> State:
        challenge = state.challenges[self.challenge]
        banked = challenge.banked or self.identity == challenge.actor
        criticals = state.identities[self.identity].criticals + self.criticals
        state = state.with_challenge(replace(challenge, banked=banked))
        return state.amend(self.identity, criticals=criticals)

    def tell(self, seats: Seats) -> Line:
        banked = count(self.criticals, "critical")
        return Line(f"{self.identity} banks {banked}.", gist=f"+{banked}.")


class HitsBought(InChallenge, tag="hits_bought/1"):
    identity: str
    criticals: int

    def apply(self, state: State) -> State:
        state = state.with_challenge(replace(state.challenges[self.challenge], extra_hits=0))
        criticals = state.identities[self.identity].criticals - self.criticals
        return state.amend(self.identity, criticals=criticals)

    def tell(self, seats: Seats) -> Line:
        spent = count(self.criticals, "critical")
        return Line(f"{self.identity} spends {spent} to hit harder.", gist=f"−{spent}.")
