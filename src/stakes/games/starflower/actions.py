"""Actions, and how long each stays open to challenge."""

from collections.abc import Iterator
from typing import Annotated

from stakes.games.starflower.state import Action, Character, Offer, State
from stakes.rules import (
    EVERYONE,
    Candidates,
    Event,
    Events,
    Line,
    Move,
    Name,
    Prompt,
    Seat,
    Seats,
    Text,
    about,
    replace,
    without,
)
from stakes.rules.cast import OWN, entrances, which

MINE: Candidates[State, Character] = OWN


class Acted(Event[State], tag="acted/1"):
    audience = EVERYONE
    opens_thread = True
    action: Action

    @property
    def thread(self) -> str:
        return f"action-{self.action.id}"

    def apply(self, state: State) -> State:
        new = self.action
        actions = _passed(state, new) if state.actions else {}
        actions[new.id] = new
        return replace(state, actions=actions, actions_made=new.id)

    def undone(self, state: State) -> State:
        return replace(state, actions_made=self.action.id)

    def tell(self, seats: Seats) -> Line:
        return Line(
            headline(self.action, seats), self.action.text, "opening", who=self.action.character
        )


class Act(Move[State], tag="act"):
    """Post what a character does, so that others may challenge it."""

    character: Name
    text: Annotated[Text, about("What do they do?")]

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        character = which("character", "Your character", MINE.all(state, seat))
        yield cls.ask("Act", "play", character, "text", note="Others may challenge it.")

    def events(self, state: State, seat: Seat) -> Events:
        actor = MINE.named(state, seat, self.character)
        action = Action(state.actions_made + 1, actor.name, self.text)
        return [*entrances(state, actor), Acted(action)]


class SceneCleared(Event[State], tag="scene_cleared/1"):
    """Actions stand for good, and spent Qualities come back."""

    audience = EVERYONE

    def apply(self, state: State) -> State:
        characters = state.characters
        for character in characters.values():
            if character.spent:
                characters = characters | {character.name: replace(character, spent=())}
        actions = _passed(state, None) if state.offers else {}
        return replace(state, actions=actions, characters=characters)


def headline(action: Action, seats: Seats) -> str:
    account = f", as {seats[action.told_by].name} tells it" if action.told_by else ""
    return f"{action.character} acts{account}"


def after_closing(
    state: State, offer: Offer, still_open: dict[int, Offer], stops: bool, counts: bool
) -> dict[int, Action]:
    """The actions once this offer has closed. One that was never answered does not count."""
    action = state.actions.get(offer.action or 0)
    if action is None:
        return state.actions
    if stops or (action.past and not _contested(action.id, still_open)):
        return without(state.actions, action.id)
    if counts:
        return state.actions
    challengers = tuple(seat for seat in action.challengers if seat != offer.opponent)
    return state.actions | {action.id: replace(action, challengers=challengers)}


def _passed(state: State, new: Action | None) -> dict[int, Action]:
    """The actions that can still be stopped after this new one, or once the scene is over.

    A challenger's account of an action closes none that its own player posted.
    """
    actions = {}
    for number, action in state.actions.items():
        if new and (action.character != new.character or (new.told_by and not action.told_by)):
            actions[number] = action
        elif state.offers and _contested(number, state.offers):
            actions[number] = replace(action, past=True)
    return actions


def _contested(action: int, offers: dict[int, Offer]) -> bool:
    return any(offer.action == action for offer in offers.values())
