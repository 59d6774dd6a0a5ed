"""The table's own events that a game may react to, or bring about."""

from typing import Any

from stakes.core.data import replace
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.house_rules import restored
from stakes.core.seats import EVERYONE, THE_GM, Audience, Seat, SeatId, Seats
from stakes.core.state import State, arranged, titled
from stakes.core.text.parting import secrets_apart
from stakes.core.text.secret_parts import has_secret_picture


class TableEvent(Event[State]):
    """Something at the table that everyone hears, and that a game can react to."""

    audience = EVERYONE
    triggers_reactions = True


class TableBusiness(Event[State]):
    """The table's own business, which everyone hears and undo passes over."""

    audience = EVERYONE
    survives_undo = True


class Joined(TableEvent, tag="joined/1"):
    survives_undo = True
    seat: Seat

    def apply(self, state: State) -> State:
        return replace(state, seats=state.seats | {self.seat.id: self.seat})

    def tell(self, seats: Seats) -> Line:
        verb = "opens" if self.seat.is_gm else "joins"
        who = f"{self.seat.name}, a bot," if self.seat.bot else self.seat.name
        return Line(f"{who} {verb} the table.", tone="note")


class AwayMarked(TableEvent, tag="away_marked/1"):
    survives_undo = True
    seat: SeatId
    away: bool
    by: SeatId

    def apply(self, state: State) -> State:
        seat = replace(state.seats[self.seat], away=self.away)
        return replace(state, seats=state.seats | {self.seat: seat})

    def tell(self, seats: Seats) -> Line:
        name = seats[self.seat].name
        where = "away" if self.away else "back"
        if self.by == self.seat:
            return Line(f"{name} is {where}.", tone="note")
        return Line(f"{seats[self.by].name} marks {name} as {where}.", tone="note")


class HandedOver(TableEvent, tag="handed_over/1"):
    """The GM's role has passed on. A game that gives the GM characters should pass them too."""

    survives_undo = True
    was: SeatId
    gm: SeatId

    def apply(self, state: State) -> State:
        was, gm = state.seats[self.was], state.seats[self.gm]
        changed = {was.id: replace(was, role="player"), gm.id: replace(gm, role="gm")}
        return replace(state, seats=state.seats | changed)

    def tell(self, seats: Seats) -> Line:
        was, gm = seats[self.was].name, seats[self.gm].name
        return Line(f"{was} hands the running of the table to {gm}, with its secrets.", tone="note")


class SceneEnded(TableEvent, tag="scene_ended/1"):
    scene: int


class SceneSecrets(Event[State], tag="scene_secrets/1"):
    """The secret parts of the words that open a scene or a game session."""

    audience = THE_GM
    text: str
    picture: str = ""

    @property
    def shown_picture(self) -> str:
        return self.picture

    def tell(self, seats: Seats) -> Line:
        return Line("For you alone", self.text, picture=self.picture)


def with_secrets_apart(opening: Any) -> Events:
    """An event with a `text`, and perhaps a `picture`, and after it what is secret in those."""
    text, secrets = secrets_apart(opening.text)
    if text == opening.text:
        return (opening,)
    picture = getattr(opening, "picture", "") if has_secret_picture(opening.text) else ""
    public = replace(opening, text=text, **{"picture": ""} if picture else {})
    return public, SceneSecrets(secrets, picture)


class SceneStarted(TableEvent, tag="scene_started/1"):
    is_landmark = True
    scene: int
    title: str = ""
    text: str = ""
    picture: str = ""

    @property
    def shown_picture(self) -> str:
        return self.picture

    def apply(self, state: State) -> State:
        if state.arrangements.is_finished:
            state = arranged(state, is_finished=False)
        return titled(replace(state, scene=self.scene), self.title, self.picture)

    def parted(self) -> Events:
        return with_secrets_apart(self)

    def tell(self, seats: Seats) -> Line:
        text = heading(f"Scene {self.scene}", self.title)
        return Line(text, self.text, "heading", picture=self.picture, scene=self.scene)


class SessionStarted(TableEvent, tag="session_started/1"):
    is_landmark = True
    session: int
    title: str = ""
    text: str = ""
    previously: str = ""
    """The GM's own recap of the session before, if they wrote one."""

    def apply(self, state: State) -> State:
        return replace(state, session=self.session)

    def parted(self) -> Events:
        return with_secrets_apart(self)

    def tell(self, seats: Seats) -> Line:
        text = heading(f"Session {self.session}", self.title)
        return Line(text, self.text, "heading", session=self.session)


class RulesChanged(TableEvent, tag="rules_changed/1", omit_defaults=True):
    rules: dict[str, Any]
    in_words: tuple[tuple[str, str], ...] = ()
    """The changed rules as their form shows them."""

    def apply(self, state: State) -> State:
        return replace(state, rules=restored(state.rules, self.rules))

    def tell(self, seats: Seats) -> Line:
        return Line("The house rules change.", tone="business", facts=self.in_words)


class RulebookKept(Event[State], tag="rulebook_kept/1"):
    """The whole text of a rulebook, of which everyone has heard only the public part."""

    audience = THE_GM
    rulebook: str

    def apply(self, state: State) -> State:
        return replace(state, rules=restored(state.rules, {"rulebook": self.rulebook}))


class DiceLanded(Event[State], tag="dice_landed/1"):
    """The faces of a throw, stored beside the game's own record so that they can be counted."""

    survives_undo = True
    seat: SeatId
    sides: int
    faces: tuple[int, ...]
    typed: bool = False
    seen_by: Audience = EVERYONE

    @property
    def audience(self) -> Audience:
        return self.seen_by


def next_scene(state: State, title: str = "", text: str = "", picture: str = "") -> Events:
    return SceneEnded(state.scene), SceneStarted(state.scene + 1, title, text, picture)


def next_session(state: State, title: str = "", text: str = "", previously: str = "") -> Events:
    session = SessionStarted(state.session + 1, title, text, previously)
    return SceneEnded(state.scene), session, SceneStarted(state.scene + 1)


def heading(what: str, title: str) -> str:
    return f"{what}: {title}" if title else what
