"""Changes outside any move: by hand, and as a scene or a game session refreshes resources."""

from collections.abc import Iterator
from typing import Any

from stakes.rulebook.book.schema import key_of
from stakes.rulebook.cast.standing import MOST_OF_ANYTHING, Person, most_of
from stakes.rulebook.play.changes import differences
from stakes.rulebook.state import State
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Field,
    Line,
    Malformed,
    Move,
    Name,
    Prompt,
    Seat,
    Seats,
    find,
    listed,
    quoted,
    replace,
)
from stakes.rules.cast import KEPT, character_field


class Adjusted(Event[State], tag="adjusted/1"):
    audience = EVERYONE

    name: str
    now: dict[str, int]
    out: bool
    text: str

    def apply(self, state: State) -> State:
        return state.amend(self.name, now=self.now, out=self.out)

    def tell(self, seats: Seats) -> Line:
        return Line(self.text, who=self.name)


def adjusted(state: State, was: Person, now: Person, why: str) -> list[Adjusted]:
    changes = listed(differences(state, was, now))
    return (
        [Adjusted(now.name, now.now, now.out, f"{why} {now.name}: {changes}.")] if changes else []
    )


def refreshed(state: State, by: str) -> Events:
    """What has risen above its start, such as points that were earned, is kept if it has no max."""
    events = []
    for it in state.characters.values():
        values, fresh = state.values_of(it), state.values_of(replace(it, now={}))
        due = [
            key
            for label, resource in state.book.resources.items()
            if resource.refresh == by
            if values[key := key_of(label)] < fresh[key] or resource.max
        ]
        now = {key: value for key, value in it.now.items() if key not in due}
        events += adjusted(state, it, replace(it, now=now), f"The new {by} refreshes")
    return events


class Adjust(Move[State], tag="adjust"):
    """Its player or the GM sets a character's resources by hand, in everyone's sight."""

    needs_fresh_screen = True
    name: Name
    now: dict[str, Any] = {}
    out: bool | None = None
    restore: bool = False

    @classmethod
    def card_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        resources = tuple(
            Field(key_of(label), label, "number", least=0, most=MOST_OF_ANYTHING)
            for label in state.book.resources
        )
        fields = (
            character_field("name", "Who?", KEPT.all(state, seat)),
            Field("now", "", "group", fields=resources),
            Field("out", "Out of action", "flag"),
            Field("restore", "Put every rating back as the sheet has it", "flag"),
        )
        yield cls.ask("Adjust", "card", *fields, note="Everyone sees it in the story.")

    def events(self, state: State, seat: Seat) -> Events:
        was: Person = KEPT.named(state, seat, self.name)
        labels, values = {key_of(it): it for it in state.book.resources}, state.values_of(was)
        now = {key: it for key, it in was.now.items() if key in labels or not self.restore}
        for name, value in ((key_of(k[:200]), v) for k, v in self.now.items() if v is not None):
            most = most_of(state.book, labels[key := find(name, labels, "a resource")], values)
            if type(value) is not int or not 0 <= value <= most:
                raise Malformed(f"{quoted(labels[key])} must be a whole number from 0 to {most:,}.")
            now[key] = value
        changed = replace(was, now=now, out=was.out if self.out is None else self.out)
        return adjusted(state, was, changed, f"{seat.name} adjusts")
