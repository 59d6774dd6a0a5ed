"""The GM moves the game on: a scene, a game session, or other house rules."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import asdict

from stakes.core.data import Phrase, Text, replace
from stakes.core.events import Events
from stakes.core.forms import house_rules
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Field, Prompt
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.core.table_events import RulesChanged, next_scene, next_session
from stakes.table.moves.base import Sitting, TableMove


class Scene(TableMove, tag="scene"):
    """The GM starts the next scene."""

    gm_only = needs_fresh_screen = True
    title: Annotated[Phrase, about("Title")] = ""
    text: Annotated[Text, about("Set the scene")] = ""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Next scene", "menu", section="running", caution=_unanswered(state))

    def events(self, state: State, seat: Seat) -> Events:
        return next_scene(state, self.title, self.text)


class Session(TableMove, tag="session"):
    """The GM starts the next game session, and a scene with it."""

    gm_only = needs_fresh_screen = True
    title: Annotated[Phrase, about("Title")] = ""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Next game session", "menu", section="running", caution=_unanswered(state))

    def events(self, state: State, seat: Seat) -> Events:
        return next_session(state, self.title)


class ChangeRules(TableMove, tag="rules"):
    """The GM changes house rules, between conflicts."""

    gm_only = needs_fresh_screen = True
    rules: dict[str, Any]

    @classmethod
    def menu_offers_at(cls, table: Sitting, state: State, seat: Seat) -> Iterator[Prompt]:
        rules = Field("rules", "", "group", fields=house_rules.form(state.rules))
        prompt = cls.ask("Change house rules", "menu", rules, section="running", setting=True)
        yield replace(prompt, blocked=table.conflict_open(state))

    def events_at(self, table: Sitting, state: State, seat: Seat) -> Events:
        was, now = asdict(state.rules), house_rules.amend(state.rules, self.rules)
        if busy := table.conflict_open(state):
            raise Refusal("conflict_open", f"House rules change between conflicts. {busy}")
        changes = {name: value for name, value in asdict(now).items() if value != was[name]}
        return [RulesChanged(changes, house_rules.in_words(now, changes))] if changes else []


def _unanswered(state: State) -> str:
    asked = state.arrangements.undo_requests
    return "A request to undo is waiting on you, and would lapse." if asked else ""
