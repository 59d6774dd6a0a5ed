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
    """The chorus's call on a player for a challenge."""

    kind: Kind
    what: str = ""
    against: str | None = None
    skill: str | None = None


class Condition(Data):
    modifier: int
    until: Until


def trait_key(trait: Usable) -> str:
    """Return a trait's kind and name, since an enhancement and preternae may share a name."""
    return f"{type(trait).__name__} {trait.name}"


class Identity(Character[Sheet]):
    harm: Harm = Harm()
    criticals: int = 0
    development: int = 0
    issued: int = 0
    """The challenges issued since it last earned a development point for them."""
    advanced: bool = False
    helpers: tuple[str, ...] = ()
    """The identities that have offered to help with the next challenge that it issues."""
    expertise_used: tuple[str, ...] = ()
    in_effect: dict[str, Duration] = {}
    call: Call | None = None
    struck_by: str = ""
    stabilised: bool = False
    harmed_in: int = 0
    """The number of the scene in which it was last harmed. The next three are scenes too."""
    tried_recovery_in: int = 0
    mends_after: int = 0
    healed_in: int = 0
    spent: dict[str, Limit] = {}
    """The limited traits that are used up, by `trait_key`."""
    conditions: dict[str, Condition] = {}
    spare: dict[str, int] | None = None
    """The dice and trait slots that its making left over. None while its sheet still shows them."""

    def handed_to(self, seat: SeatId, npc: bool) -> Self:
        return replace(self, seat=seat, npc=npc, call=None)

    def refreshed(self, *limits: Limit) -> Self:
        spent = {key: limit for key, limit in self.spent.items() if limit not in limits}
        return replace(self, spent=spent)

    @property
    def modifiers(self) -> Additions:
        conditions = self.conditions.items()
        return tuple([(name, effect.modifier) for name, effect in conditions if effect.modifier])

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
    """The identity's name, or None where the chorus rolls for the difficulty."""
    seat: SeatId
    choice: Choice | None = None
    """How this side rolls, or None until it has answered."""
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
        sides = (
            replace(side, identity=new) if side.identity == old else side for side in self.sides
        )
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
    """The identity that the order has got to. If it cannot act, the turn is the next one's."""
    round: int = 1
    was_violent: bool = False
    calm_asked_by: SeatId | None = None
    actions: Actions | None = None


class Habit(Data):
    """What an identity did last, which its forms start from."""

    rolls: dict[str, Choice] = {}
    """The latest roll, by the kind of challenge that it issued."""
    answers: dict[str, Choice] = {}
    """The latest answer, by the skill that was the usual one."""
    number: int = 0
    """The number of its latest challenge, which the next two fields describe."""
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
    """Each identity's habit. They are kept apart so that a new habit redraws no card."""
    failures: dict[str, Challenge] = {}
    """The failure that each actor could still salvage, with only the sides that it lost to."""

    @property
    def identities(self) -> dict[str, Identity]:
        return self.characters

    @property
    def level(self) -> Literal[Level, "none"]:
        return self.encounter.level if self.encounter else "none"

    @property
    def in_encounter(self) -> list[Identity]:
        """The identities in the encounter, in the order of turns."""
        return [self.characters[name] for name in self.encounter.order] if self.encounter else []

    def habit(self, name: str) -> Habit:
        return self.habits.get(name, _NO_HABIT)

    def with_habit(self, name: str, **changes: Any) -> "State":
        return replace(self, habits=self.habits | {name: replace(self.habit(name), **changes)})

    def require_encounter(self) -> Encounter:
        if self.encounter is None:
            raise Refusal("no_encounter", "There is no encounter: this is a plain scene.")
        return self.encounter

    def renamed(self, old: str, new: str) -> Self:
        def now(name: str) -> str:
            return new if name == old else name

        def followed(identity: Identity) -> Identity:
            if identity.known and match(identity.known.companion_of, [old]):
                identity = identity.with_sheet(replace(identity.known, companion_of=new))
            helpers = tuple(map(now, identity.helpers))
            return replace(identity, struck_by=now(identity.struck_by), helpers=helpers)

        renamed = super().renamed(old, new).identities
        identities = {name: followed(identity) for name, identity in renamed.items()}
        if encounter := self.encounter:
            order, turn = tuple(map(now, encounter.order)), encounter.turn and now(encounter.turn)
            encounter = replace(encounter, order=order, turn=turn)
        habits = {
            now(name): replace(habit, against=tuple(map(now, habit.against)))
            for name, habit in self.habits.items()
        }
        failures = {now(name): failed.renamed(old, new) for name, failed in self.failures.items()}
        state = replace(self, characters=identities, encounter=encounter, habits=habits)
        return replace(state, failures=failures)

    def retired(self, name: str) -> Self:
        state = replace(super().retired(name), habits=without(self.habits, name))
        failures = {
            actor: failed for actor, failed in self.failures.items() if name not in failed.parties
        }
        return replace(state, failures=failures)

    def refreshed(self, limit: Limit) -> Self:
        everyone = self.characters.items()
        fresh = {name: identity.refreshed(limit) for name, identity in everyone if identity.spent}
        return replace(self, characters=self.characters | fresh) if fresh else self

    def with_challenge(self, challenge: Challenge) -> "State":
        return replace(self, challenges=self.challenges | {challenge.id: challenge})

    def is_chorus(self, identity: Identity) -> bool:
        return self.seats[identity.seat].is_gm

    def owner_of(self, identity: Identity) -> Identity:
        """Return the identity whose companion this is, or else the identity itself."""
        sheet = identity.known
        name = sheet and sheet.companion_of and match(sheet.companion_of, self.characters)
        owner = self.characters[name] if name else identity
        return owner if owner.seat == identity.seat else identity

    def opposed(self, identity: Identity, other: Identity) -> bool:
        """Return whether one is the chorus's, and the other a player's."""
        return self.is_chorus(identity) != self.is_chorus(other)

    def challenges_involving(self, name: str) -> list[Challenge]:
        return [challenge for challenge in self.challenges.values() if name in challenge.parties]

    def reactors(self, challenge: Challenge) -> Iterator[tuple[int, Participant]]:
        """Yield the place and side of each reactor whose result is still to be settled."""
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
        """Yield what this identity has chosen for rolls that have not begun."""
        for challenge in self.challenges.values():
            for side in challenge.sides:
                if side.identity == name and side.choice and not challenge.rolls:
                    yield side.choice

    def pledged_criticals(self, name: str) -> int:
        challenges = self.challenges.values()
        for_hits = sum(challenge.extra_hits for challenge in challenges if challenge.actor == name)
        return for_hits + sum(choice.critical for choice in self.pledges(name))

    def free_criticals(self, identity: Identity) -> int:
        if self.rules.criticals == "off":
            return 0
        return identity.criticals - self.pledged_criticals(identity.name)

    def is_unspent(self, identity: Identity, trait: Usable) -> bool:
        if trait.limit in (None, "story"):
            return True
        pledges = self.pledges(identity.name)
        named = (name for choice in pledges for name in (choice.enhancement, choice.preternae))
        return trait_key(trait) not in identity.spent and trait.name not in named

    def require_unspent(self, identity: Identity, traits: Iterable[Usable]) -> None:
        for trait in traits:
            if trait.limit and not self.is_unspent(identity, trait):
                often = LIMITS[trait.limit].lower()
                detail = f"{identity.name} can use {trait.name} {often}, and has done."
                raise Refusal("limit", detail)

    def free_expertise(self, identity: Identity) -> list[str]:
        pledged = (choice.expertise for choice in self.pledges(identity.name) if choice.expertise)
        used = {*identity.expertise_used, *pledged}
        names = (sphere.name for sphere in identity.sheet.spheres if sphere.kind == "expertise")
        return [name for name in names if not match(name, used)]


def cannot_act(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.active:
        return None
    return Refusal("cannot_act", f"{identity.name} is {identity.harm.status}, and cannot act.")


def in_a_challenge(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if state.challenges_involving(identity.name):
        return Refusal("challenge_open", f"Settle {identity.name}’s open challenge first.")
    return None


def has_open_challenge(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    for challenge in state.challenges.values():
        if challenge.actor == identity.name:
            detail = f"{identity.name} has a challenge open. Settle or withdraw that one first."
            return Refusal("challenge_open", detail)
    return None


Identities = Candidates[State, Identity]
ABLE: Identities = OWN.unless(cannot_act)
"""A seat's own identities that can act."""
