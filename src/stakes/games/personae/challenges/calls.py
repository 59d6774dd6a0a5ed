"""The chorus's call for a challenge, which a player takes up by issuing one, or lets pass."""

from collections.abc import Iterator
from typing import Annotated

from stakes.games.personae.challenges.issuing import (
    KIND_OPTIONS,
    REACTORS,
    call_prompt_settings,
    called_on,
    reactor_named,
)
from stakes.games.personae.challenges.rolling import when_kind_suits
from stakes.games.personae.challenges.wording import kind_in_words
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.state import Call, Identities, Identity, State, cannot_act
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Line,
    Move,
    Name,
    Option,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    Text,
    about,
    choice,
    find,
    replace,
)
from stakes.rules.cast import KEPT, VISIBLE, character_field, entrances, target_field


def _not_a_players(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if state.is_chorus(identity):
        return Refusal(
            "own_identity", f"You play {identity.name}, so issue the challenge yourself."
        )
    return None


def _not_called(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    return (
        None
        if identity.call
        else Refusal("no_call", f"The chorus is not calling on {identity.name}.")
    )


CALLABLE: Identities = VISIBLE.unless(cannot_act, _not_a_players)
CALLED: Identities = KEPT.unless(_not_called)


class Called(Event[State], tag="called/1"):
    audience = EVERYONE
    identity: str
    call: Call

    def apply(self, state: State) -> State:
        return state.amend(self.identity, call=self.call)

    def tell(self, seats: Seats) -> Line:
        return Line(
            f"The chorus calls on {self.identity} for {kind_in_words(self.call.kind)}.",
            self.call.what,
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
            Option(name, name, when={"identity": (identity.name,)} | when_kind_suits(name))
            for identity in called
            for name in identity.sheet.ratings(state.rules)
        )
        against = character_field("against", "Against", REACTORS.all(state, seat), preset=False)
        fields = (
            target_field("identity", "Call on", called),
            cls.field("what"),
            choice("kind", "Kind", KIND_OPTIONS, value="interaction"),
            replace(against, required=False),
            choice("skill", "Suggest a skill", skills, required=False),
        )
        yield cls.ask("Call for a challenge", "menu", *fields, section="running", previewed=True)

    def events(self, state: State, seat: Seat) -> Events:
        actor = CALLABLE.named(state, seat, self.identity)
        reactors = [reactor_named(state, actor, self.against)] if self.against else []
        skills = actor.sheet.ratings(state.rules)
        skill = self.skill and find(self.skill, skills, f"one of {actor.name}’s skills")
        pools.require_suits_kind(actor.sheet, Choice(skill), self.kind)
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
        for identity in called_on(state, seat):
            yield cls.ask("Let it pass", default=True, **call_prompt_settings(identity)).giving(
                identity=identity.name
            )

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for identity in CALLED.all(state, seat) if seat.is_gm else ():
            drop = cls.ask(f"Drop the call on {identity.name}", "menu", section="running")
            yield drop.giving(identity=identity.name)

    def events(self, state: State, seat: Seat) -> Events:
        return [CallDropped(CALLED.named(state, seat, self.identity).name, seat.id)]
