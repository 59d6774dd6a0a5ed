"""What is on the table in Personae."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, Self

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.read_dice import Degree, Faces, Pool, Reroll
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.pools import Additions, Choice, Kind, usual_answer
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.shock import MOST_SHOCK, Harm
from stakes.games.personae.sheets.traits import LIMITS, Duration, Limit, Usable
from stakes.rules import Candidates, Data, Refusal, Seat, SeatId, match, replace, without
from stakes.rules.cast import OWN, CastState, Character

Level = Literal["nonviolent", "violent"]
Until = Literal["lifted", "encounter", "scene"]
ACTOR = 0


class Call(Data):
    """The chorus has called on a player for a challenge."""

    kind: Kind
    what: str = ""
    against: str | None = None
    skill: str | None = None


class Condition(Data):
    modifier: int
    until: Until


def key_of(trait: Usable) -> str:
    """An enhancement and preternae may share a name."""
    return f"{type(trait).__name__} {trait.name}"


class Identity(Character[Sheet]):
    harm: Harm = Harm()
    criticals: int = 0
    development: int = 0
    issued: int = 0
    """Challenges since it last earned a development point for them."""
    advanced: bool = False
    helpers: tuple[str, ...] = ()
    """Who have offered to help with the next challenge that it issues."""
    expertise_used: tuple[str, ...] = ()
    in_effect: dict[str, Duration] = {}
    call: Call | None = None
    struck_by: str = ""
    stabilised: bool = False
    harmed_in: int = 0
    """This and the next three are scenes, by number."""
    tried_recovery_in: int = 0
    mends_after: int = 0
    healed_in: int = 0
    spent: dict[str, Limit] = {}
    """Its limited traits that are used up, as `key_of` gives them."""
    conditions: dict[str, Condition] = {}
    spare: dict[str, int] | None = None
    """The dice and trait slots that its making left over. None while its sheet still shows them."""

    def handed_to(self, seat: SeatId, npc: bool) -> Self:
        return replace(self, seat=seat, npc=npc, call=None)

    def refreshed(self, *limits: Limit) -> Self:
        return replace(self, spent={key: it for key, it in self.spent.items() if it not in limits})

    @property
    def modifiers(self) -> Additions:
        return tuple([(name, it.modifier) for name, it in self.conditions.items() if it.modifier])

    @property
    def active(self) -> bool:
        return self.harm.status == "active"

    @property
    def negated(self) -> bool:
        return self.harm.status == "negated"

    @property
    def dying(self) -> bool:
        return self.harm.shock == MOST_SHOCK and not (self.stabilised or self.negated)


class Participant(Data, omit_defaults=True):
    identity: str | None
    """None where the chorus rolls for the difficulty."""
    seat: SeatId
    choice: Choice | None = None
    """None until it has answered."""
    helpers: tuple[str, ...] = ()
    pool: Pool | None = None
    faces: Faces = ()
    standing: Literal["open", "tied", "done"] = "open"

    @property
    def name(self) -> str:
        return self.identity or "The chorus"


class PendingThrow(Data, omit_defaults=True):
    """Dice still to be thrown."""

    side: int
    count: int
    how: Literal["throw", "reroll", "forced"]
    keep_better: bool = False
    any_die: bool = False

    def after(self, faces: Faces, new: Faces) -> Faces:
        if self.how == "throw":
            return new
        forced = self.how == "forced"
        return Reroll(self.count, forced, self.keep_better, self.any_die).after(faces, new)


class Challenge(Data, omit_defaults=True):
    """A challenge, from its declaration to its result. A recovery is rolled the same way."""

    number: int
    kind: Kind | Literal["recovery"]
    sides: tuple[Participant, ...]
    """The actor, and then the reactors in the order named."""
    what: str = ""
    why: str = ""
    goal: str = ""
    stakes: str = ""
    in_encounter: bool = False
    extra_hits: int = 0
    """Criticals that the actor will spend if the attack lands."""
    rolls: int = 0
    """How often the dice have been called for. More than once means that they tied."""
    steps: tuple[PendingThrow, ...] = ()
    throws: int = 0
    succeeded: bool = False
    banked: bool = False

    @property
    def id(self) -> str:
        return f"{'recovery' if self.kind == 'recovery' else 'challenge'}-{self.number}"

    @property
    def actor(self) -> str:
        return self.sides[ACTOR].name

    @property
    def opposed(self) -> bool:
        return self.sides[1].identity is not None

    @property
    def answered(self) -> bool:
        return bool(self.rolls) or any(side.choice for side in self.sides[1:])

    @property
    def declared(self) -> Choice:
        """How the actor rolls."""
        return self.sides[ACTOR].choice or Choice()

    @property
    def usual_answer(self) -> str:
        return usual_answer(self.kind, bool(self.declared.preternae))

    @property
    def parties(self) -> list[str]:
        return [side.identity for side in self.sides if side.identity]

    def role_at(self, place: int) -> Role:
        return pools.role_in(self.kind, issuing=place == ACTOR)

    def renamed(self, old: str, new: str) -> "Challenge":
        sides = (replace(it, identity=new) if it.identity == old else it for it in self.sides)
        return replace(self, sides=tuple(sides))

    def with_side(self, place: int, **changes: Any) -> "Challenge":
        side = replace(self.sides[place], **changes)
        return replace(self, sides=(*self.sides[:place], side, *self.sides[place + 1 :]))


class Actions(Data):
    """How far one who has several actions a turn has got with them."""

    turn: tuple[str, int]
    """Whose turn, and in which round."""
    taken: int
    allowed: int


class Encounter(Data):
    level: Level
    order: tuple[str, ...] = ()
    turn: str | None = None
    """Where the order has got to. If that one cannot act, the turn is the next one's."""
    round: int = 1
    was_violent: bool = False
    calm_asked_by: SeatId | None = None
    actions: Actions | None = None


class Habit(Data):
    """What an identity did last, which its forms start from."""

    rolls: dict[str, Choice] = {}
    """By the kind of challenge that it issued."""
    answers: dict[str, Choice] = {}
    """By the answer that was the usual one."""
    number: int = 0
    """This and the next two are of its latest challenge."""
    kind: Kind | None = None
    against: tuple[str, ...] = ()


_NO_HABIT = Habit()


class LastResult(Data):
    success: bool
    totals: tuple[int, int] | None
    degree: Degree


class State(CastState[Sheet, Identity]):
    character_type = Identity

    rules: Rules = Rules()
    challenges: dict[str, Challenge] = {}
    challenges_made: int = 0
    recoveries_made: int = 0
    encounter: Encounter | None = None
    fought_in: int = 0
    """The latest scene that had a violent encounter."""
    last: LastResult | None = None
    odds_shown: bool = True
    habits: dict[str, Habit] = {}
    """Apart from the identities, so that their cards need not be drawn again for it."""
    failures: dict[str, Challenge] = {}
    """By actor: what a critical could still salvage, with only the sides that it failed against."""

    @property
    def identities(self) -> dict[str, Identity]:
        return self.characters

    @property
    def level(self) -> Literal[Level, "none"]:
        return self.encounter.level if self.encounter else "none"

    @property
    def in_encounter(self) -> list[Identity]:
        """In the order of turns."""
        return [self.characters[name] for name in self.encounter.order] if self.encounter else []

    def habit(self, name: str) -> Habit:
        return self.habits.get(name, _NO_HABIT)

    def with_habit(self, name: str, **changes: Any) -> "State":
        return replace(self, habits=self.habits | {name: replace(self.habit(name), **changes)})

    def ongoing(self) -> Encounter:
        if self.encounter is None:
            raise Refusal("no_encounter", "There is no encounter: this is a plain scene.")
        return self.encounter

    def renamed(self, old: str, new: str) -> Self:
        def now(name: str) -> str:
            return new if name == old else name

        def followed(it: Identity) -> Identity:
            if it.known and match(it.known.companion_of, [old]):
                it = it.with_sheet(replace(it.known, companion_of=new))
            return replace(it, struck_by=now(it.struck_by), helpers=tuple(map(now, it.helpers)))

        identities = {
            name: followed(it) for name, it in super().renamed(old, new).identities.items()
        }
        if encounter := self.encounter:
            order, turn = tuple(map(now, encounter.order)), encounter.turn and now(encounter.turn)
            encounter = replace(encounter, order=order, turn=turn)
        habits = {
            now(name): replace(it, against=tuple(map(now, it.against)))
            for name, it in self.habits.items()
        }
        failures = {now(name): it.renamed(old, new) for name, it in self.failures.items()}
        state = replace(self, characters=identities, encounter=encounter, habits=habits)
        return replace(state, failures=failures)

    def retired(self, name: str) -> Self:
        state = replace(super().retired(name), habits=without(self.habits, name))
        failures = {actor: it for actor, it in self.failures.items() if name not in it.parties}
        return replace(state, failures=failures)

    def refreshed(self, limit: Limit) -> Self:
        fresh = {name: it.refreshed(limit) for name, it in self.characters.items() if it.spent}
        return replace(self, characters=self.characters | fresh) if fresh else self

    def holding(self, challenge: Challenge) -> "State":
        return replace(self, challenges=self.challenges | {challenge.id: challenge})

    def is_chorus(self, identity: Identity) -> bool:
        return self.seats[identity.seat].is_gm

    def owner_of(self, it: Identity) -> Identity:
        """The one whose companion it is, or else itself."""
        name = it.known and it.known.companion_of and match(it.known.companion_of, self.characters)
        return self.characters[name] if name and self.characters[name].seat == it.seat else it

    def opposed(self, one: Identity, other: Identity) -> bool:
        """Whether one is the chorus's, and the other a player's."""
        return self.is_chorus(one) != self.is_chorus(other)

    def involving(self, name: str) -> list[Challenge]:
        return [each for each in self.challenges.values() if name in each.parties]

    def reactors(self, challenge: Challenge) -> Iterator[tuple[int, Participant]]:
        """Those whom the challenge has still to be settled against, by place."""
        for place, side in enumerate(challenge.sides[1:], 1):
            gone = side.identity is not None and self.identities[side.identity].negated
            if side.standing != "done" and not gone:
                yield place, side

    def unanswered(self) -> Iterator[tuple[Challenge, int, Participant]]:
        for challenge in self.challenges.values():
            for place, side in self.reactors(challenge):
                if side.choice is None:
                    yield challenge, place, side

    def pledges(self, name: str) -> Iterator[Choice]:
        """What this identity has chosen for rolls that have not begun."""
        for challenge in self.challenges.values():
            for side in challenge.sides:
                if side.identity == name and side.choice and not challenge.rolls:
                    yield side.choice

    def pledged_criticals(self, name: str) -> int:
        for_hits = sum(each.extra_hits for each in self.challenges.values() if each.actor == name)
        return for_hits + sum(choice.critical for choice in self.pledges(name))

    def free_criticals(self, identity: Identity) -> int:
        if self.rules.criticals == "off":
            return 0
        return identity.criticals - self.pledged_criticals(identity.name)

    def is_unspent(self, it: Identity, trait: Usable) -> bool:
        if trait.limit in (None, "story"):
            return True
        named = (
            name for each in self.pledges(it.name) for name in (each.enhancement, each.preternae)
        )
        return key_of(trait) not in it.spent and trait.name not in named

    def require_unspent(self, it: Identity, traits: Iterable[Usable]) -> None:
        for each in traits:
            if each.limit and not self.is_unspent(it, each):
                often = LIMITS[each.limit].lower()
                raise Refusal("limit", f"{it.name} can use {each.name} {often}, and has done.")

    def free_expertise(self, identity: Identity) -> list[str]:
        pledged = (each.expertise for each in self.pledges(identity.name) if each.expertise)
        used = {*identity.expertise_used, *pledged}
        spheres = identity.sheet.spheres
        return [e.name for e in spheres if e.kind == "expertise" and not match(e.name, used)]


def unable(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if it.active:
        return None
    return Refusal("cannot_act", f"{it.name} is {it.harm.status}, and cannot act.")


def in_a_challenge(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if state.involving(it.name):
        return Refusal("challenge_open", f"Settle {it.name}’s open challenge first.")
    return None


def issuing_one(state: State, seat: Seat, it: Identity) -> Refusal | None:
    for challenge in state.challenges.values():
        if challenge.actor == it.name:
            detail = f"{it.name} has a challenge open. Settle or withdraw that one first."
            return Refusal("challenge_open", detail)
    return None


Identities = Candidates[State, Identity]
ABLE: Identities = OWN.unless(unable)
"""Those of a seat's identities that can act."""
