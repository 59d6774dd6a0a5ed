"""Actions, and how long each stays open to challenge."""

from collections.abc import Iterable, Iterator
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
    SeatId,
    Seats,
    Text,
    about,
    replace,
    without,
)
from stakes.rules.cast import OWN, character_field, entrances

OWN_CHARACTERS: Candidates[State, Character] = OWN
MOST_OPEN = 100
"""The most open actions. Past it, the oldest whose character has acted again stands for good."""


class Acted(Event[State], tag="acted/1"):
    audience = EVERYONE
    opens_thread = True
    action: Action
    seat: SeatId | None = None
    """The seat that posted it. With none, its character's earlier actions close to every seat."""

    @property
    def thread(self) -> str:
        return f"action-{self.action.id}"

    @property
    def is_incidental(self) -> bool:
        return self.action.told_by is not None

    def apply(self, state: State) -> State:
        new = self.action
        actions = _still_open(state, self._earlier_actions(state)) if state.actions else {}
        actions[new.id] = new
        return replace(state, actions=actions, actions_made=new.id)

    def undone(self, state: State) -> State:
        return replace(state, actions_made=self.action.id)

    def tell(self, seats: Seats) -> Line:
        return Line(
            headline(self.action, seats), self.action.text, "opening", who=self.action.character
        )

    def _earlier_actions(self, state: State) -> Iterator[Action]:
        """Yield the earlier actions as this one leaves them.

        An action that a challenger describes does not count as following a posted one.
        """
        new = self.action
        surplus = len(state.actions) + 1 - MOST_OPEN
        for action in state.actions.values():
            if action.character == new.character and (action.told_by or not new.told_by):
                action = replace(action, followed=True, past=action.past or self.seat is None)
            if self.seat and not new.told_by and self.seat not in action.moved_on:
                action = replace(action, moved_on=(*action.moved_on, self.seat))
            if action.followed and (surplus > 0 or not _is_owed_a_chance(state, action)):
                action = replace(action, past=True)
                surplus -= 1
            yield action


class Act(Move[State], tag="act"):
    """Post what a character does, so that others may challenge it."""

    character: Name
    text: Annotated[Text, about("What do they do?")]

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        character = character_field("character", "Your character", OWN_CHARACTERS.all(state, seat))
        yield cls.ask("Act", "play", character, "text", note="Others may challenge it.")

    def events(self, state: State, seat: Seat) -> Events:
        actor = OWN_CHARACTERS.named(state, seat, self.character)
        action = Action(state.actions_made + 1, actor.name, self.text)
        return [*entrances(state, actor), Acted(action, seat.id)]


class SceneCleared(Event[State], tag="scene_cleared/1"):
    """A scene's end: actions stand for good, and spent Qualities come back."""

    audience = EVERYONE

    def apply(self, state: State) -> State:
        characters = state.characters
        for character in characters.values():
            if character.spent:
                characters = characters | {character.name: replace(character, spent=())}
        actions = {}
        if state.offers:
            ended = (replace(action, past=True) for action in state.actions.values())
            actions = _still_open(state, ended)
        return replace(state, actions=actions, characters=characters)


def headline(action: Action, seats: Seats) -> str:
    account = f", as {seats[action.told_by].name} tells it" if action.told_by else ""
    return f"{action.character} acts{account}"


def after_closing(
    state: State, offer: Offer, still_open: dict[int, Offer], stops: bool, counts: bool
) -> dict[int, Action]:
    """Return the actions once this offer has closed. An offer never answered does not count."""
    action = state.actions.get(offer.action or 0)
    if action is None:
        return state.actions
    if stops or (action.past and not _contested(action.id, still_open)):
        return without(state.actions, action.id)
    if counts:
        return state.actions
    challengers = tuple(seat for seat in action.challengers if seat != offer.opponent)
    return state.actions | {action.id: replace(action, challengers=challengers)}


def has_let_it_pass(state: State, seat: SeatId, action: Action) -> bool:
    """Return whether this seat has had its chance to object, and has gone on with the story."""
    return action.followed and seat in action.moved_on and not state.is_contested(action.id)


def _is_owed_a_chance(state: State, action: Action) -> bool:
    """Return whether a seat has yet to go on from an action that its own player posted."""
    if action.told_by:
        return False
    done = state.characters[action.character].seat, *action.moved_on
    return any(seat.id not in done for seat in state.present)


def _still_open(state: State, actions: Iterable[Action]) -> dict[int, Action]:
    return {
        action.id: action for action in actions if not action.past or state.is_contested(action.id)
    }


def _contested(action: int, offers: dict[int, Offer]) -> bool:
    return any(offer.action == action for offer in offers.values())
