"""Issuing a challenge, and the chorus's call for one."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import asdict

from stakes.games.personae.cast.sheet import Score
from stakes.games.personae.challenges import forecast, pools
from stakes.games.personae.challenges.pools import Choice, Kind
from stakes.games.personae.challenges.rolling import DETAILED, Rolling, only_for
from stakes.games.personae.challenges.wording import a_kind, headline, means
from stakes.games.personae.encounters import steps, turns
from stakes.games.personae.state import (
    ABLE,
    ACTOR,
    Call,
    Challenge,
    Identities,
    Identity,
    Side,
    State,
    issuing_one,
    unable,
)
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Field,
    Line,
    Meta,
    Move,
    Name,
    Option,
    Preview,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    Text,
    about,
    choice,
    count,
    distinct,
    find,
    match,
    remembered,
    replace,
)
from stakes.rules.cast import ANYONE, KEPT, VISIBLE, entrances, which

MOST_REACTORS = 32
_KINDS = (
    Option("interaction", "Interaction", "talk, sense"),
    Option("power", "Power", "dominate"),
    Option("attack", "Attack", "injure"),
)


def _cannot_be_challenged(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if it.seat == seat.id and not seat.is_gm:
        detail = "Only the chorus may set its own identities against each other."
        return Refusal("own_identity", detail)
    if it.negated:
        return Refusal("negated", f"{it.name} is negated, and cannot be challenged.")
    return None


def _not_a_players(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if state.is_chorus(it):
        return Refusal("own_identity", f"You play {it.name}, so issue the challenge yourself.")
    return None


def _not_called(state: State, seat: Seat, it: Identity) -> Refusal | None:
    return None if it.call else Refusal("no_call", f"The chorus is not calling on {it.name}.")


ACTORS = ABLE.unless(issuing_one, turns.out_of_turn)
REACTORS: Identities = ANYONE.unless(_cannot_be_challenged)
CALLABLE: Identities = VISIBLE.unless(unable, _not_a_players)
CALLED: Identities = KEPT.unless(_not_called)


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


class Issue(Rolling, tag="challenge", kw_only=True):
    """Declare what an identity does, and how it will roll."""

    actor: Name
    kind: Kind
    what: Annotated[Text, about("What do you do?")]
    against: Name | Annotated[tuple[Name, ...], Meta(max_length=MOST_REACTORS)] = ()
    why: Annotated[Text, about("Why?")] = ""
    goal: Annotated[Text, about("Your goal")] = ""
    stakes: Annotated[Text, about("What is at stake?")] = ""
    preternae: Name | None = None
    one_off: Annotated[bool, about("A one-off: start no encounter", extra=True)] = False
    extra_hits: Annotated[
        Score, about("Criticals to spend on extra hits, if it lands", extra=True, required=False)
    ] = 0

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it in _called_on(state, seat):
            if it.call and it in ACTORS.all(state, seat):
                target = state.identities.get(it.call.against or "")
                against = [target.name] if target and not target.negated else []
                values = asdict(it.call) | {"against": against}
                prompt = cls._form(state, seat, [it])
                fields = tuple(replace(f, value=values.get(f.name, f.value)) for f in prompt.fields)
                taken_up = replace(prompt, label="Take it up", fields=fields, **_on_call(it))
                yield taken_up.giving(actor=it.name)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if actors := ACTORS.all(state, seat):
            turn = turns.whose(state)
            yield cls._form(state, seat, sorted(actors, key=lambda each: each.name != turn))
        elif able := ABLE.all(state, seat):
            why = ACTORS.hindrance(state, seat, able[0])
            yield cls.ask("Challenge", fields=(), blocked=str(why))

    def events(self, state: State, seat: Seat) -> Events:
        actor = ACTORS.named(state, seat, self.actor)
        roll = self.chosen(state, actor, self.skill, self.preternae, self.extra_hits)
        pools.require_fitting(actor.sheet, roll, self.kind)
        if self.extra_hits and self.kind != "attack":
            raise Refusal("not_attack", "Only an attack can spend criticals for extra hits.")
        names = (self.against,) if isinstance(self.against, str) else distinct(self.against)
        reactors = [_reactor(state, actor, name) for name in names]
        sides = [Side(each.name, each.seat) for each in reactors] or [Side(None, state.gm.id)]
        challenge = Challenge(
            state.challenges_made + 1,
            self.kind,
            (Side(actor.name, actor.seat, roll), *sides),
            self.what,
            self.why,
            self.goal,
            self.stakes,
            in_encounter=state.encounter is not None or not self.one_off,
            extra_hits=self.extra_hits,
        )
        entering = steps.entering(state, challenge)
        return [*entrances(state, actor, *reactors), Issued(challenge), *entering]

    def foresee(self, state: State, seat: Seat) -> Preview:
        events = self.decide(state, seat)
        issued = next(each for each in events if isinstance(each, Issued))
        return forecast.after(state, events, issued.thread, ACTOR)

    @classmethod
    def _form(cls, state: State, seat: Seat, actors: list[Identity]) -> Prompt:
        powers = (
            Option(
                p.name,
                p.name,
                str(p),
                {"actor": (it.name,)} | only_for(hits=p.hits),
                sets={"skill": p.skill},
            )
            for it in actors
            for p in it.sheet.preternae
        )
        skill, *roll = cls.roll_fields(state, actors, issuing=True)
        fields: list[Field | str] = [
            which("actor", "Who acts?", actors),
            _against(state, seat, actors),
            "what",
            choice(
                "kind",
                "Kind",
                _KINDS,
                value="attack" if state.level == "violent" else "interaction",
            ),
            skill,
            choice("preternae", "Preternae", powers, required=False),
            *roll,
            *("why", "goal", "stakes"),
        ]
        if most := max(
            (state.free_criticals(each) for each in actors if each.criticals), default=0
        ):
            fields.append(cls.field("extra_hits", most=most, value=None))
        if state.encounter is None:
            fields.append("one_off")
        return cls.ask("Challenge", "play", *fields, lead="against", foreseen=True)


class Called(Event[State], tag="called/1"):
    audience = EVERYONE
    identity: str
    call: Call

    def apply(self, state: State) -> State:
        return state.amend(self.identity, call=self.call)

    def tell(self, seats: Seats) -> Line:
        return Line(
            f"The chorus calls on {self.identity} for {a_kind(self.call.kind)}.", self.call.what
        )


class CallOn(Move[State], tag="call"):
    """The chorus calls on a player for a challenge, which fills in their form."""

    gm_only = True
    identity: Name
    kind: Kind
    what: Annotated[Text, about("To do what?")] = ""
    against: Name | None = None
    skill: Name | None = None

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        called = CALLABLE.all(state, seat)
        skills = (
            Option(name, name, when={"identity": (each.name,)} | only_for(name))
            for each in called
            for name in each.sheet.ratings(state.rules)
        )
        against = which("against", "Against", REACTORS.all(state, seat), preset=False)
        fields = (
            which("identity", "Call on", called),
            cls.field("what"),
            choice("kind", "Kind", _KINDS, value="interaction"),
            replace(against, required=False),
            choice("skill", "Suggest a skill", skills, required=False),
        )
        yield cls.ask("Call for a challenge", "menu", *fields, section="running", foreseen=True)

    def events(self, state: State, seat: Seat) -> Events:
        actor = CALLABLE.named(state, seat, self.identity)
        reactors = [_reactor(state, actor, self.against)] if self.against else []
        skills = actor.sheet.ratings(state.rules)
        skill = self.skill and find(self.skill, skills, f"one of {actor.name}’s skills")
        pools.require_fitting(actor.sheet, Choice(skill), self.kind)
        call = Call(self.kind, self.what, reactors[0].name if reactors else None, skill)
        return [*entrances(state, *reactors), Called(actor.name, call)]


class CallDropped(Event[State], tag="call_dropped/1"):
    audience = EVERYONE
    identity: str
    by: SeatId

    def apply(self, state: State) -> State:
        return state.amend(self.identity, call=None)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.by].name} lets the call on {self.identity} pass.", tone="note")


class Decline(Move[State], tag="decline"):
    """Let the chorus's call pass."""

    while_paused = True
    identity: Name

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it in _called_on(state, seat):
            yield cls.ask("Let it pass", default=True, **_on_call(it)).giving(identity=it.name)

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it in CALLED.all(state, seat) if seat.is_gm else ():
            drop = cls.ask(f"Drop the call on {it.name}", "menu", section="running")
            yield drop.giving(identity=it.name)

    def events(self, state: State, seat: Seat) -> Events:
        return [CallDropped(CALLED.named(state, seat, self.identity).name, seat.id)]


def _reactor(state: State, actor: Identity, name: str) -> Identity:
    if match(name, [actor.name]):
        raise Refusal("own_identity", f"{actor.name} cannot challenge themselves.")
    return REACTORS.named(state, state.seats[actor.seat], name)


@remembered
def _targets(state: State, seat: Seat) -> tuple[list[Option], list[Option]]:
    """Other seats' identities with foes first, and the chorus's own, which are folded away."""
    chorus = state.gm.id
    foes, friends, own = list[Option](), list[Option](), list[Option]()
    for it in REACTORS.all(state, seat):
        option = Option(it.name, it.name, "hidden" if it.hidden else "", extra=it.seat == seat.id)
        (own if option.extra else foes if it.seat == chorus else friends).append(option)
    return foes + friends, own


def _against(state: State, seat: Seat, actors: list[Identity]) -> Field:
    """None is offered to itself."""
    others, own = _targets(state, seat)
    if len(actors) <= DETAILED:
        names = [each.name for each in actors]
        own = [replace(it, when={"actor": tuple(n for n in names if n != it.value)}) for it in own]
    hint = "Leave it empty if nobody opposes you."
    return Field(
        "against", "Against", "choices", hint=hint, most=MOST_REACTORS, options=(*others, *own)
    )


def _called_on(state: State, seat: Seat) -> list[Identity]:
    return [each for each in state.identities.values() if each.call and each.seat == seat.id]


def _on_call(it: Identity) -> dict[str, Any]:
    """What the two answers to a call share, so that they stand together."""
    about = f"The chorus calls on {it.name}"
    return {"place": "start", "about": about, "quote": it.call.what if it.call else ""}
