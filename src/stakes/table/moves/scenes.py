"""The GM moves the game on: a scene, a game session, or other house rules."""

from collections.abc import Iterator
from typing import Annotated, Any

from stakes.core.data import Phrase, Text, replace
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms import house_rules
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Field, Preview, Prompt
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import EVERYONE, Seat, Seats
from stakes.core.state import State, arranged
from stakes.core.table_events import (
    RulesChanged,
    SceneStarted,
    heading,
    next_scene,
    next_session,
    with_secrets_apart,
)
from stakes.core.text.secret_parts import require_open
from stakes.table.context import MoveContext
from stakes.table.log import ANYONE
from stakes.table.moves.prepared import SECRET_HINT, PreparedUsed, prepared_scene
from stakes.table.story.recap import recap

_PREPARED_IN_THE_MENU = 1


class SceneSet(SceneStarted, tag="empty_scene_set/1"):
    """The present scene, in which nothing had happened, gets its title."""

    triggers_reactions = False


class Scene(Move[MoveContext], tag="scene"):
    """The GM starts the next scene, which may be one that is `prepared`."""

    gm_only = keeps_secret_parts = needs_fresh_screen = meant_to_reveal = True
    title: Annotated[Phrase, about("Title")] = ""
    text: Annotated[Text, about("Set the scene", SECRET_HINT)] = ""
    picture: Annotated[Phrase, about("Picture", kind="picture")] = ""
    prepared: Phrase = ""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask(
            "Next scene", "menu", section="running", caution=_undo_request_caution(table.state)
        )

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        state = table.state
        for place, title in enumerate(state.arrangements.prepared):
            busy = table.game.in_conflict(state) or table.game.turn(state)
            caution = (
                "That ends this scene in the middle of play."
                if busy
                else _undo_request_caution(state)
            )
            start = cls.ask(f"Start “{title}”", "menu", fields=(), section="running")
            start = replace(start, caution=caution, given={"prepared": title})
            yield start if place < _PREPARED_IN_THE_MENU else replace(start, place="aside")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        state = table.state
        require_open(self.title or self.prepared)
        if not self.prepared:
            return next_scene(state, self.title, self.text, self.picture)
        scene = prepared_scene(state, self.prepared)
        empty = not (state.arrangements.scene_title or _played_since(table, _scene_start(table)))
        words = scene.title, scene.text, scene.picture
        opening = [SceneSet(state.scene, *words)] if empty else next_scene(state, *words)
        return [
            *opening,
            *table.game.casting.set_stage(state, scene.cast),
            PreparedUsed(scene.title),
        ]


class FirstSessionTitled(Event[State], tag="first_session_titled/1"):
    audience, is_landmark = EVERYONE, True
    title: str
    text: str

    def apply(self, state: State) -> State:
        return arranged(state, first_session_titled=True)

    def parted(self) -> Events:
        return with_secrets_apart(self)

    def tell(self, seats: Seats) -> Line:
        return Line(heading("Session 1", self.title), self.text, "heading", session=1)


class Session(Move[MoveContext], tag="session"):
    """The GM starts the next game session, and a scene with it, or titles the first."""

    gm_only = keeps_secret_parts = needs_fresh_screen = slow = True
    title: Annotated[Phrase, about("Title")] = ""
    text: Annotated[Text, about("Your own words", "They go above the recap.")] = ""
    previously: Annotated[
        Text,
        about(
            "Previously", "Told from scenes, starred posts and what was won. Change it as you like."
        ),
    ] = ""
    first: bool | None = None
    """Whether this titles the first session. If left out, it does until something is played."""
    after: int | None = None
    """The number of the game session that is to end, so that two forms cannot end two."""

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        later = cls.ask(
            "Next game session",
            "menu",
            section="running",
            caution=_undo_request_caution(table.state),
            previewed=True,
        ).giving(after=table.state.session)
        if _is_first_session_untitled(table.state):
            fields = cls.field("title", required=True), cls.field("text", hint="")
            yield cls.ask("Title this first session", "menu", *fields, section="table").giving(
                first=True
            )
        yield later.giving(first=False) if _is_first_session_untitled(table.state) else later

    def events(self, table: MoveContext, seat: Seat) -> Events:
        state = table.state
        require_open(self.title)
        require_open(self.previously)
        if self.first and not _is_first_session_untitled(state):
            raise Refusal("overtaken", "The first game session is titled already, or is over.")
        if self.after not in (None, state.session):
            raise Refusal("overtaken", f"Game session {state.session} has begun since you looked.")
        opening = (
            self.first is None
            and self.title
            and _is_first_session_untitled(state)
            and state.scene == 1
        )
        if self.first or (opening and not _played_since(table, -1)):
            return [FirstSessionTitled(self.title, self.text)]
        return next_session(state, self.title, self.text, self.previously)

    def preview(self, table: MoveContext, seat: Seat) -> Preview:
        if self.title or self.text or self.previously:  # the page has the draft by now
            return Preview()
        lines = recap(table.log, ANYONE, table.state.session)
        return Preview(drafts={"previously": "\n".join(line.text for line in lines)})


class ChangeRules(Move[MoveContext], tag="rules"):
    """The GM changes house rules, between conflicts."""

    gm_only = needs_fresh_screen = True
    rules: dict[str, Any]

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        rules = Field("rules", "", "group", fields=house_rules.form(table.state.rules))
        prompt = cls.ask("Change house rules", "menu", rules, section="table", setting=True)
        yield replace(prompt, blocked=table.open_conflict)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        was = house_rules.settings(table.state.rules)
        now = house_rules.amend(table.state.rules, self.rules)
        if busy := table.open_conflict:
            raise Refusal("conflict_open", f"House rules change between conflicts. {busy}")
        changes = {
            name: setting
            for name, setting in house_rules.settings(now).items()
            if setting != was[name]
        }
        return [RulesChanged(changes, house_rules.in_words(now, changes))] if changes else []


def _is_first_session_untitled(state: State) -> bool:
    return state.session == 1 and not state.arrangements.first_session_titled


def _scene_start(table: MoveContext) -> int:
    index = table.log.index
    standing = (number for number in reversed(index.landmarks) if number not in index.undone)
    return next((number for number in standing if number < table.until), -1)


def _played_since(table: MoveContext, number: int) -> bool:
    """Return whether anyone has acted. Making characters and setting up do not count."""
    moves = (move for move in table.log.standing_moves(ANYONE, after=number) if move < table.until)
    return any(event.thread for move in moves for event in table.log.entries[move].events)


def _undo_request_caution(state: State) -> str:
    asked = state.arrangements.undo_requests
    return "A request to undo is waiting on you, and would lapse." if asked else ""
