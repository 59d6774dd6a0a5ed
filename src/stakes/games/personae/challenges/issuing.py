"""Issuing a challenge."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import asdict

from stakes.games.personae.challenges import forecast
from stakes.games.personae.challenges.habits import likely_targets
from stakes.games.personae.challenges.rolling import MOST_DETAILED, RollingMove
from stakes.games.personae.challenges.wording import (
    PLAIN_DECLARATIONS,
    headline,
    own_words,
    plain_declaration,
    roll_in_words,
    roll_name,
)
from stakes.games.personae.consequences import escalation, turns
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.attributes import Score
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.state import (
    ABLE,
    ACTOR,
    Challenge,
    Identities,
    Identity,
    Participant,
    State,
    has_open_challenge,
)
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Field,
    Line,
    Meta,
    Name,
    Option,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Seats,
    Text,
    about,
    choice,
    count,
    distinct,
    match,
    remembered,
    replace,
    without,
)
from stakes.rules.cast import ANYONE, character_field, entrances

MOST_REACTORS = 32
KIND_OPTIONS = (
    Option("interaction", "Interaction", "talk, sense"),
    Option("power", "Power", "dominate"),
    Option("attack", "Attack", "injure"),
)


def _cannot_be_challenged(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.seat == seat.id and not seat.is_gm:
        detail = "Only the chorus may set its own identities against each other."
        return Refusal("own_identity", detail)
    if identity.negated:
        return Refusal("negated", f"{identity.name} is negated, and cannot be challenged.")
    return None


ACTORS = ABLE.unless(has_open_challenge, turns.out_of_turn)
REACTORS: Identities = ANYONE.unless(_cannot_be_challenged)


class Issued(Event[State], tag="issued/1", omit_defaults=True):
    audience = EVERYONE
    opens_thread = True
    challenge: Challenge
    words: tuple[tuple[str, str], ...] = ()
    """The player's own words for each trait that is used."""

    @property
    def thread(self) -> str:
        return self.challenge.id

    def apply(self, state: State) -> State:
        state = self.undone(state).with_challenge(self.challenge)
        challenge = self.challenge
        if challenge.kind == "recovery":
            return state.amend(challenge.actor, tried_recovery_in=state.scene)
        if challenge.actor in state.failures:
            state = replace(state, failures=without(state.failures, challenge.actor))
        rolls = state.habit(challenge.actor).rolls | {challenge.kind: challenge.declared.repeatable}
        latest = {
            "number": challenge.number,
            "kind": challenge.kind,
            "against": tuple(challenge.parties[1:]),
        }
        return state.amend(challenge.actor, call=None).with_habit(
            challenge.actor, rolls=rolls, **latest
        )

    def undone(self, state: State) -> State:
        if self.challenge.kind == "recovery":
            return replace(state, recoveries_made=self.challenge.number)
        return replace(state, challenges_made=self.challenge.number)

    def tell(self, seats: Seats) -> Line:
        challenge = self.challenge
        if challenge.kind == "recovery":
            return Line(f"{challenge.actor} tries to recover", tone="opening")
        plain, roll = (
            challenge.what == plain_declaration(challenge.declared),
            roll_in_words(challenge.declared),
        )
        facts = (
            ("Why", challenge.why),
            ("Goal", challenge.goal),
            ("At stake", challenge.stakes),
            ("With", "" if plain and roll == roll_name(challenge.declared) else roll),
            (
                "If it lands",
                count(challenge.extra_hits, "extra hit") if challenge.extra_hits else "",
            ),
        )
        told = (*(fact for fact in facts if fact[1]), *self.words)
        line = Line(
            headline(challenge),
            challenge.what,
            "opening",
            told,
            who=challenge.actor,
            stake=challenge.stakes or challenge.goal,
        )
        recall: Any = "blow" if challenge.kind == "attack" else ""
        return replace(line, gist=line.text if plain else "", recall=recall)


class Issue(RollingMove, tag="challenge", kw_only=True):
    """Declare what an identity does, and how it will roll."""

    actor: Name
    kind: Kind
    what: Annotated[Text, about("What do you do?", otherwise=PLAIN_DECLARATIONS)]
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
    def with_roll(cls, roll: Choice, **declared: Any) -> "Issue":
        declared |= {"preternae": roll.preternae, "enhancement": roll.enhancement}
        return cls(skill=roll.skill, attribute=roll.attribute, **declared)

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for actor in called_on(state, seat):
            if actor.call and actor in ACTORS.all(state, seat):
                target = state.identities.get(actor.call.against or "")
                against = [target.name] if target and not target.negated else []
                values = asdict(actor.call) | {"against": against}
                prompt = cls._prompt(state, seat, [actor]).opened()
                fields = tuple(
                    replace(field, value=values.get(field.name, field.value))
                    for field in prompt.fields
                )
                taken_up = replace(
                    prompt, label="Take it up", fields=fields, **call_prompt_settings(actor)
                )
                yield taken_up.giving(actor=actor.name)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if actors := ACTORS.all(state, seat):
            places = {name: place for place, name in enumerate(turns.upcoming(state))}
            actors.sort(key=lambda actor: places.get(actor.name, len(places)))
            yield cls._prompt(state, seat, actors)
        elif able := ABLE.all(state, seat):
            why = ACTORS.hindrance(state, seat, able[0])
            yield cls.ask("Challenge", fields=(), blocked=str(why))

    def events(self, state: State, seat: Seat) -> Events:
        actor = ACTORS.named(state, seat, self.actor)
        role = pools.role_in(self.kind, issuing=True)
        roll = self.checked_roll(state, actor, role, self.skill, self.preternae, self.extra_hits)
        names = (self.against,) if isinstance(self.against, str) else distinct(self.against)
        pools.require_suits_kind(actor.sheet, roll, self.kind, len(names))
        if self.extra_hits and self.kind != "attack":
            raise Refusal("not_attack", "Only an attack can spend criticals for extra hits.")
        reactors = [reactor_named(state, actor, name) for name in names]
        sides = [Participant(reactor.name, reactor.seat) for reactor in reactors]
        sides = sides or [Participant(None, state.gm.id)]
        challenge = Challenge(
            state.challenges_made + 1,
            self.kind,
            (Participant(actor.name, actor.seat, roll), *sides),
            self.what,
            self.why,
            self.goal,
            self.stakes,
            in_encounter=state.encounter is not None or not self.one_off,
            extra_hits=self.extra_hits,
        )
        entering = escalation.encounter_events(state, challenge)
        return [
            *entrances(state, actor, *reactors),
            Issued(challenge, own_words(actor, roll, role)),
            *entering,
        ]

    def preview(self, state: State, seat: Seat) -> Preview:
        events = self.decide(state, seat)
        issued = next(event for event in events if isinstance(event, Issued))
        return forecast.preview_roll(state, events, issued.thread, ACTOR)

    @classmethod
    def _prompt(cls, state: State, seat: Seat, actors: list[Identity]) -> Prompt:
        against = _against(state, seat, actors)
        button = cls.ask("Challenge", "play", against, lead="against", previewed=True)
        return button.opening(lambda: cls._fields(state, actors, against))

    @classmethod
    def _fields(cls, state: State, actors: list[Identity], against: Field) -> list[Field]:
        fields = [
            _who_acts(state, actors),
            against,
            cls.field("what"),
            choice(
                "kind",
                "Kind",
                KIND_OPTIONS,
                value="attack" if state.level == "violent" else "interaction",
            ),
            *cls.issuing_fields(state, actors),
            *map(cls.field, ("why", "goal", "stakes")),
        ]
        free = (state.free_criticals(actor) for actor in actors if actor.criticals)
        if most := max(free, default=0):
            fields.append(cls.field("extra_hits", most=most, value=None))
        if state.encounter is None:
            fields.append(cls.field("one_off"))
        return fields


def reactor_named(state: State, actor: Identity, name: str) -> Identity:
    if match(name, [actor.name]):
        raise Refusal("own_identity", f"{actor.name} cannot challenge themselves.")
    return REACTORS.named(state, state.seats[actor.seat], name)


def _who_acts(state: State, actors: list[Identity]) -> Field:
    """Return the field for the actor. On the turn of one of them, the others are folded away."""
    field = character_field("actor", "Who acts?", actors)
    if actors[0].name != turns.whose(state) or len(actors) > MOST_DETAILED:
        return field
    first, *others = field.options
    return replace(field, options=(first, *(replace(option, extra=True) for option in others)))


@remembered
def _targets(state: State, seat: Seat) -> tuple[list[Option], list[Option], list[Option]]:
    """Return the options for other seats' identities, those again folded, and the seat's own.

    Foes come first. Only the chorus can challenge its own.
    """
    chorus = state.gm.id
    foes, friends, own = list[Option](), list[Option](), list[Option]()
    for identity in REACTORS.all(state, seat):
        note = "hidden" if identity.hidden else "off stage" if identity.off_stage else ""
        option = Option(
            identity.name, identity.name, note, extra=identity.seat == seat.id or identity.off_stage
        )
        if identity.seat == seat.id:
            own.append(option)
        elif identity.seat == chorus:
            foes.append(option)
        else:
            friends.append(option)
    return foes + friends, [replace(unfolded, extra=True) for unfolded in foes + friends], own


def _against(state: State, seat: Seat, actors: list[Identity]) -> Field:
    """Return the field for the reactors, likeliest first. In a fight the rest are folded away."""
    others, folded, own = _targets(state, seat)
    if likely := [target for target in likely_targets(state, actors[0]) if target.seat != seat.id]:
        rest = folded if state.level == "violent" else others
        taken = {target.name for target in likely}
        others = [
            Option(
                target.name, target.name, "" if target.active else "down", extra=not target.active
            )
            for target in likely
        ]
        others += [option for option in rest if option.value not in taken]
    if len(actors) <= MOST_DETAILED:
        names = [actor.name for actor in actors]
        # No actor is offered as its own target.
        own = [
            replace(option, when={"actor": tuple(name for name in names if name != option.value)})
            for option in own
        ]
    label = "Against, if anyone"
    return Field("against", label, "choices", most=MOST_REACTORS, options=(*others, *own))


def called_on(state: State, seat: Seat) -> list[Identity]:
    return [
        identity
        for identity in state.identities.values()
        if identity.call and identity.seat == seat.id
    ]


def call_prompt_settings(identity: Identity) -> dict[str, Any]:
    """Return the settings that both answers to a call share, so that they stand together."""
    about = f"The chorus calls on {identity.name}"
    return {"place": "start", "about": about, "quote": identity.call.what if identity.call else ""}
