"""The steps between a plain scene and a violent encounter, and what the return to calm brings."""

from collections.abc import Iterator
from typing import Any, Literal

from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.earning import earn_for_negation
from stakes.games.personae.consequences.escalation import Stepped
from stakes.games.personae.consequences.traits_in_use import Released
from stakes.games.personae.consequences.wounds import HarmChanged
from stakes.games.personae.encounters import outlook
from stakes.games.personae.encounters.order import JOINERS, THE_ENCOUNTER, Reordered
from stakes.games.personae.events import InEncounter
from stakes.games.personae.harm import conditions
from stakes.games.personae.sheets.shock import MOST_SHOCK, Harm
from stakes.games.personae.state import Encounter, Level, State
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Field,
    Forbidden,
    Line,
    Move,
    Name,
    Offered,
    Preview,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    distinct,
    remembered,
    replace,
)
from stakes.rules.cast import characters_field, entrances


class StepMove(Move[State], rename={"level": "from"}):
    level: Literal[Level, "none"] | None = None
    """The level that the sender saw. The step is refused if the encounter has left it."""

    def decide(self, state: State, seat: Seat) -> Events:
        if self.level not in (None, state.level):
            news = "over" if state.level == "none" else f"{state.level} now"
            raise Refusal("overtaken", f"The encounter is {news}, so look again.")
        return super().decide(state, seat)


class Escalate(StepMove, tag="escalate"):
    """The chorus takes one step up."""

    gm_only = True

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if state.level == "violent":
            raise Refusal("violent_already", "The encounter is violent already.")

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        label = "Turn it violent" if state.encounter else "Start an encounter"
        yield cls.ask(label, "menu", given={"from": state.level}, about=THE_ENCOUNTER)

    def events(self, state: State, seat: Seat) -> Events:
        return [
            Stepped("nonviolent", "violent") if state.encounter else Stepped(None, "nonviolent")
        ]


class StartFight(Move[State], tag="fight"):
    """The chorus makes the encounter violent, with these identities first and in this order."""

    gm_only = True
    order: tuple[Name, ...]

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        Escalate.require(state, seat)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        order = _order_field(state, seat)
        if len(order.options) > 1:
            yield cls.ask("Start a fight", "play", order, previewed=True)

    def events(self, state: State, seat: Seat) -> Events:
        fighters = [JOINERS.named(state, seat, name) for name in distinct(self.order)]
        if not fighters:
            raise Refusal("nobody", "Choose who is in the fight.")
        was = state.encounter
        order = distinct([*(fighter.name for fighter in fighters), *(was.order if was else ())])
        stepped = Stepped(was.level if was else None, "violent", order[0])
        return [*entrances(state, *fighters), stepped, Reordered(order)]

    def preview(self, state: State, seat: Seat) -> Preview:
        fighters = (JOINERS.named(state, seat, name) for name in distinct(self.order))
        return Preview(outlook.of_a_fight(state, fighters))


@remembered
def _order_field(state: State, seat: Seat) -> Field:
    hint = "Tap them in the order in which they act."
    return characters_field(
        "order", "Who is in it?", JOINERS.all(state, seat), hint=hint, ordered=True
    )


class CalmAsked(InEncounter, tag="calm_asked/1"):
    seat: SeatId

    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, calm_asked_by=self.seat)

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name} asks to end the encounter.", tone="note")


class Deescalate(StepMove, tag="deescalate"):
    """One step down. A player's last step asks the chorus."""

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        order = state.require_encounter().order
        if not (seat.is_gm or any(state.identities[name].seat == seat.id for name in order)):
            raise Forbidden("Only those in the encounter, and the chorus, can step it down.")

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if seat.is_gm and (about := _request_to_end(state)):
            yield cls.ask("End it", "now", given={"from": state.level}, about=about, default=True)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        label = "End encounter" if seat.is_gm else "Ask to end it"
        won = _why_decided(state)
        prompt = cls.ask(
            "De-escalate" if state.level == "violent" else label, given={"from": state.level}
        )
        turn = state.identities.get(turns.whose(state) or "")
        idle = state.level == "violent" and not (
            seat.is_gm or won or (turn and turn.seat == seat.id)
        )
        if idle or (won and seat.is_gm):  # it is not to be tapped by mistake
            yield replace(prompt, place="menu", about=THE_ENCOUNTER)
        elif seat.is_gm or state.require_encounter().calm_asked_by != seat.id:
            yield replace(prompt, note=won)

    def events(self, state: State, seat: Seat) -> Events:
        if state.level == "violent":
            return [Stepped("violent", "nonviolent", by=seat.id)]
        if seat.is_gm:
            return list(return_to_calm(state))
        return [] if state.require_encounter().calm_asked_by == seat.id else [CalmAsked(seat.id)]


class CalmDeclined(InEncounter, tag="calm_declined/1"):
    def change(self, encounter: Encounter) -> Encounter:
        return replace(encounter, calm_asked_by=None)

    def tell(self, seats: Seats) -> Line:
        return Line("The chorus keeps the encounter going.", tone="note")


class CarryOn(Move[State], tag="carry_on"):
    """The chorus declines to end the encounter."""

    gm_only = True

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if not _request_to_end(state):
            raise Refusal("nothing_asked", "Nobody is asking to end the encounter.")

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Carry on", "now", about=_request_to_end(state))

    def events(self, state: State, seat: Seat) -> Events:
        return [CalmDeclined()]


class EncounterEnded(Event[State], tag="encounter_ended/1"):
    audience = EVERYONE

    def apply(self, state: State) -> State:
        return replace(state.refreshed("encounter"), encounter=None)

    def tell(self, seats: Seats) -> Line:
        return Line("The encounter ends.", tone="note")


class EndEncounter(Offered[State], tag="end_encounter"):
    gm_only = True

    @classmethod
    def offer(cls, state: State, seat: Seat) -> Prompt:
        if won := _why_decided(state):
            return cls.ask("End the fight", note=won)
        return cls.ask("End it outright", "menu", about=THE_ENCOUNTER)

    def events(self, state: State, seat: Seat) -> Events:
        return list(return_to_calm(state))


class Refreshed(Event[State], tag="refreshed/1"):
    """The fresh start that a new scene or game session brings.

    A scene's end drops calls, offers of help and failures. A game session restores expertise.

    Each restores the traits that are limited to it.
    """

    audience = EVERYONE
    by: Literal["scene", "session"]

    def apply(self, state: State) -> State:
        fresh = {"call": None, "helpers": ()} if self.by == "scene" else {"expertise_used": ()}
        identities = {
            name: replace(identity.refreshed("encounter", self.by), **fresh)
            for name, identity in state.identities.items()
        }
        return replace(state, characters=identities, failures={})


def return_to_calm(state: State, scene_ends: bool = False) -> Iterator[Event[Any]]:
    """Yield the events of the return to a plain scene, or of the end of the scene itself."""
    for challenge in state.challenges.values():
        if scene_ends or challenge.in_encounter:
            yield Closed(challenge.id, "ended")
    if state.encounter:
        yield EncounterEnded()
    after_violence = state.encounter is not None and state.encounter.was_violent
    for name, identity in state.identities.items():
        for preternae, duration in identity.in_effect.items():
            if duration == "independent" or (scene_ends and duration == "maintain"):
                yield Released(identity=name, preternae=preternae)
        yield from conditions.lift_expired(identity, scene_ends)
        if identity.negated or (identity.known and identity.known.obstacle):
            continue
        mended = scene_ends and identity.mends_after <= state.scene
        if identity.harm.hits and not identity.harm.shock and (after_violence or mended):
            yield HarmChanged(identity=name, harm=Harm(), why="rested")
        if identity.harm.shock == MOST_SHOCK and not identity.stabilised:
            negated = replace(identity.harm, status="negated")
            yield HarmChanged(identity=name, harm=negated, why="succumbed", seat=identity.seat)
            yield from earn_for_negation(state, identity.struck_by, identity)
    if scene_ends:
        yield Refreshed("scene")


def _why_decided(state: State) -> str:
    """Return why a fight is as good as over, if it is."""
    violent, present = state.require_encounter().level == "violent", state.in_encounter
    for chorus, words in ((True, "No foe can act"), (False, "None of the party can act")):
        side = [identity for identity in present if state.is_chorus(identity) == chorus]
        if violent and side and not any(identity.active for identity in side):
            return words
    return ""


def _request_to_end(state: State) -> str:
    """Return the words of a player's request to end the encounter, if there is one."""
    asker = state.require_encounter().calm_asked_by
    return f"{state.seats[asker].name} asks to end the encounter" if asker else ""
