"""Issuing a challenge."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import asdict

from stakes.games.personae.challenges import forecast
from stakes.games.personae.challenges.habits import likely_targets
from stakes.games.personae.challenges.rolling import DETAILED, Rolling
from stakes.games.personae.challenges.wording import (
    PLAIN_DECLARATIONS,
    headline,
    means,
    own_words,
    plain_declaration,
    used,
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
    issuing_one,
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


def _cannot_be_challenged(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if it.seat == seat.id and not seat.is_gm:
        detail = "Only the chorus may set its own identities against each other."
        return Refusal("own_identity", detail)
    if it.negated:
        return Refusal("negated", f"{it.name} is negated, and cannot be challenged.")
    return None


ACTORS = ABLE.unless(issuing_one, turns.out_of_turn)
REACTORS: Identities = ANYONE.unless(_cannot_be_challenged)


class Issued(Event[State], tag="issued/1", omit_defaults=True):
    audience = EVERYONE
    opens_thread = True
    challenge: Challenge
    words: tuple[tuple[str, str], ...] = ()
    """The player's own, for each trait that is used."""

    @property
    def thread(self) -> str:
        return self.challenge.id

    def apply(self, state: State) -> State:
        state = self.undone(state).holding(self.challenge)
        it = self.challenge
        if it.kind == "recovery":
            return state.amend(it.actor, tried_recovery_in=state.scene)
        if it.actor in state.failures:
            state = replace(state, failures=without(state.failures, it.actor))
        rolls = state.habit(it.actor).rolls | {it.kind: it.declared.lasting}
        latest = {"number": it.number, "kind": it.kind, "against": tuple(it.parties[1:])}
        return state.amend(it.actor, call=None).with_habit(it.actor, rolls=rolls, **latest)

    def undone(self, state: State) -> State:
        if self.challenge.kind == "recovery":
            return replace(state, recoveries_made=self.challenge.number)
        return replace(state, challenges_made=self.challenge.number)

    def tell(self, seats: Seats) -> Line:
        it = self.challenge
        if it.kind == "recovery":
            return Line(f"{it.actor} tries to recover", tone="opening")
        plain, roll = it.what == plain_declaration(it.declared), means(it.declared)
        facts = (
            ("Why", it.why),
            ("Goal", it.goal),
            ("At stake", it.stakes),
            ("With", "" if plain and roll == used(it.declared) else roll),
            ("If it lands", count(it.extra_hits, "extra hit") if it.extra_hits else ""),
        )
        told = (*(fact for fact in facts if fact[1]), *self.words)
        line = Line(
            headline(it), it.what, "opening", told, who=it.actor, stake=it.stakes or it.goal
        )
        recall: Any = "blow" if it.kind == "attack" else ""
        return replace(line, gist=line.text if plain else "", recall=recall)


class Issue(Rolling, tag="challenge", kw_only=True):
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
    def rolling(cls, roll: Choice, **declared: Any) -> "Issue":
        declared |= {"preternae": roll.preternae, "enhancement": roll.enhancement}
        return cls(skill=roll.skill, attribute=roll.attribute, **declared)

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it in called_on(state, seat):
            if it.call and it in ACTORS.all(state, seat):
                target = state.identities.get(it.call.against or "")
                against = [target.name] if target and not target.negated else []
                values = asdict(it.call) | {"against": against}
                prompt = cls._form(state, seat, [it])
                fields = tuple(replace(f, value=values.get(f.name, f.value)) for f in prompt.fields)
                taken_up = replace(prompt, label="Take it up", fields=fields, **on_call(it))
                yield taken_up.giving(actor=it.name)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if actors := ACTORS.all(state, seat):
            places = {name: place for place, name in enumerate(turns.coming(state))}
            actors.sort(key=lambda each: places.get(each.name, len(places)))
            yield cls._form(state, seat, actors)
        elif able := ABLE.all(state, seat):
            why = ACTORS.hindrance(state, seat, able[0])
            yield cls.ask("Challenge", fields=(), blocked=str(why))

    def events(self, state: State, seat: Seat) -> Events:
        actor = ACTORS.named(state, seat, self.actor)
        role = pools.role_in(self.kind, issuing=True)
        roll = self.chosen(state, actor, role, self.skill, self.preternae, self.extra_hits)
        names = (self.against,) if isinstance(self.against, str) else distinct(self.against)
        pools.require_fitting(actor.sheet, roll, self.kind, len(names))
        if self.extra_hits and self.kind != "attack":
            raise Refusal("not_attack", "Only an attack can spend criticals for extra hits.")
        reactors = [reactor_named(state, actor, name) for name in names]
        sides = [Participant(each.name, each.seat) for each in reactors] or [
            Participant(None, state.gm.id)
        ]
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
        entering = escalation.entering(state, challenge)
        return [
            *entrances(state, actor, *reactors),
            Issued(challenge, own_words(actor, roll, role)),
            *entering,
        ]

    def preview(self, state: State, seat: Seat) -> Preview:
        events = self.decide(state, seat)
        issued = next(each for each in events if isinstance(each, Issued))
        return forecast.after(state, events, issued.thread, ACTOR)

    @classmethod
    def _form(cls, state: State, seat: Seat, actors: list[Identity]) -> Prompt:
        fields: list[Field | str] = [
            _who_acts(state, actors),
            _against(state, seat, actors),
            "what",
            choice(
                "kind",
                "Kind",
                KIND_OPTIONS,
                value="attack" if state.level == "violent" else "interaction",
            ),
            *cls.issuing_fields(state, actors),
            *("why", "goal", "stakes"),
        ]
        if most := max(
            (state.free_criticals(each) for each in actors if each.criticals), default=0
        ):
            fields.append(cls.field("extra_hits", most=most, value=None))
        if state.encounter is None:
            fields.append("one_off")
        return cls.ask("Challenge", "play", *fields, lead="against", previewed=True)


def reactor_named(state: State, actor: Identity, name: str) -> Identity:
    if match(name, [actor.name]):
        raise Refusal("own_identity", f"{actor.name} cannot challenge themselves.")
    return REACTORS.named(state, state.seats[actor.seat], name)


def _who_acts(state: State, actors: list[Identity]) -> Field:
    """On the turn of one of them, the others are folded away."""
    field = character_field("actor", "Who acts?", actors)
    if actors[0].name != turns.whose(state) or len(actors) > DETAILED:
        return field
    first, *others = field.options
    return replace(field, options=(first, *(replace(each, extra=True) for each in others)))


@remembered
def _targets(state: State, seat: Seat) -> tuple[list[Option], list[Option], list[Option]]:
    """Other seats' identities with foes first, the same folded away, and the chorus's own."""
    chorus = state.gm.id
    foes, friends, own = list[Option](), list[Option](), list[Option]()
    for it in REACTORS.all(state, seat):
        note = "hidden" if it.hidden else "off stage" if it.off_stage else ""
        option = Option(it.name, it.name, note, extra=it.seat == seat.id or it.off_stage)
        (own if it.seat == seat.id else foes if it.seat == chorus else friends).append(option)
    return foes + friends, [replace(each, extra=True) for each in foes + friends], own


def _against(state: State, seat: Seat, actors: list[Identity]) -> Field:
    """The likeliest come first, and in a fight the rest are folded away. None is its own target."""
    others, folded, own = _targets(state, seat)
    if likely := [it for it in likely_targets(state, actors[0]) if it.seat != seat.id]:
        rest, taken = folded if state.level == "violent" else others, {it.name for it in likely}
        others = [
            Option(it.name, it.name, "" if it.active else "down", extra=not it.active)
            for it in likely
        ]
        others += [each for each in rest if each.value not in taken]
    if len(actors) <= DETAILED:
        names = [each.name for each in actors]
        own = [replace(it, when={"actor": tuple(n for n in names if n != it.value)}) for it in own]
    label = "Against, if anyone"
    return Field("against", label, "choices", most=MOST_REACTORS, options=(*others, *own))


def called_on(state: State, seat: Seat) -> list[Identity]:
    return [each for each in state.identities.values() if each.call and each.seat == seat.id]


def on_call(it: Identity) -> dict[str, Any]:
    """What the two answers to a call share, so that they stand together."""
    about = f"The chorus calls on {it.name}"
    return {"place": "start", "about": about, "quote": it.call.what if it.call else ""}
