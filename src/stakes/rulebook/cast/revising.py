"""Bringing in a changed rulebook, and fitting every sheet to it."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from stakes.rulebook.book.schema import Book, key_of
from stakes.rulebook.cast.sheets import Sheet
from stakes.rulebook.cast.standing import Person, ratings_of
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.state import State
from stakes.rules import (
    EVERYONE,
    THE_GM,
    Event,
    Events,
    Line,
    Meta,
    Move,
    Preview,
    Prompt,
    Refusal,
    RulebookKept,
    Seat,
    Seats,
    about,
    listed,
    replace,
)

_MOST_TOLD = 12


class Revised(Event[State], tag="rulebook_revised/1"):
    audience = EVERYONE

    rules: Rules
    title: str
    sheets: dict[str, Sheet]
    now: dict[str, dict[str, int]]
    """This and `sheets` leave out who is unchanged, so that undoing their moves spares it."""
    changes: tuple[tuple[str, str], ...]

    def apply(self, state: State) -> State:
        for name, sheet in self.sheets.items():
            state = state.including(state.characters[name].with_sheet(sheet))
        for name, now in self.now.items():
            state = state.amend(name, now=now)
        return replace(state, rules=self.rules)

    def parted(self) -> Events:
        whole, public = self.rules.rulebook, self.rules.public_text()
        if public == whole:
            return (self,)
        return replace(self, rules=replace(self.rules, rulebook=public)), RulebookKept(whole)

    def tell(self, seats: Seats) -> Line:
        return Line(f"A changed rulebook comes in: {self.title}.", "", "business", self.changes)


class HiddenRefitted(Event[State], tag="hidden_refitted/1"):
    audience = THE_GM

    sheets: dict[str, Sheet]

    def apply(self, state: State) -> State:
        return replace(state, hidden=state.hidden | self.sheets)


class Revise(Move[State], tag="rulebook"):
    """The GM brings in a changed rulebook, between moves. Its preview says what that does."""

    gm_only = needs_fresh_screen = slow = True
    rulebook: Annotated[str, Meta(max_length=1_000_000), about("The rulebook’s file", kind="file")]

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        prompt = cls.ask("Bring in a changed rulebook", "menu", section="running", previewed=True)
        yield replace(prompt, blocked=_busy(state))

    def events(self, state: State, seat: Seat) -> Events:
        if busy := _busy(state):
            raise Refusal("conflict_open", busy)
        if self.rulebook == state.rules.rulebook.strip():
            raise Refusal("no_change", "This table has that very rulebook already.")
        rules = state.rules.with_rulebook(self.rulebook)
        people = [(was, _refitted(state, rules.book, was)) for was in state.characters.values()]
        hidden = {
            name: sheet
            for name, was in state.hidden.items()
            if (sheet := _refitted(state, rules.book, Person.having(was)).sheet) != was
        }
        revised = Revised(
            rules,
            rules.book.heading.title,
            {was.name: person.sheet for was, person in people if person.sheet != was.sheet},
            {was.name: person.now for was, person in people if person.now != was.now},
            tuple(_changes(state, rules, [*state.characters.values()])),
        )
        return [revised, *([HiddenRefitted(hidden)] if hidden else [])]

    def preview(self, state: State, seat: Seat) -> Preview:
        everyone = [*state.characters.values(), *map(Person.having, state.hidden.values())]
        changes = _changes(state, state.rules.with_rulebook(self.rulebook), everyone)
        return Preview(tuple(": ".join(each) for each in changes) or ("No sheet changes.",))

    @classmethod
    def example(cls, state: State, seat: Seat, random: Random) -> dict[str, Any]:
        return {"rulebook": f"# Edition {random.randint(2, 3)}\n{state.rules.rulebook}"}


def _busy(state: State) -> str:
    return "Settle or call off what is open first." if state.attempts else ""


def _refitted(state: State, book: Book, it: Person) -> Person:
    """What has the same name is kept, as far as the new bounds allow."""
    ratings, traits = (
        {key_of(k): v for k, v in part.items()} for part in (it.sheet.ratings, it.sheet.traits)
    )
    sheet = replace(
        it.sheet,
        ratings={
            label: scale.fitted(ratings.get(key_of(label), 0))
            for label, scale in book.scales.items()
        },
        traits={
            label: {
                name: 1 if scale.max is None else scale.fitted(rating)
                for name, rating in [*traits.get(key_of(label), {}).items()][: scale.most]
            }
            for label, scale in book.traits.items()
        },
    )
    rated = {each.slot: each.scale for each in ratings_of(book, Person.having(sheet))}
    resources = {*map(key_of, book.resources)} & {*map(key_of, state.book.resources)}
    now = {slot: rated[slot].fitted(n) for slot, n in it.now.items() if slot in rated}
    now |= {slot: n for slot, n in it.now.items() if slot in resources}
    return replace(it.with_sheet(sheet), now=now)


def _changes(state: State, rules: Rules, people: list[Person]) -> Iterator[tuple[str, str]]:
    """Those to whom the same happens are told together."""
    alike: dict[str, list[str]] = {}
    for it in people:
        was = _parts(state, it)
        now = _parts(replace(state, rules=rules), _refitted(state, rules.book, it))
        changes = [
            *(f"loses {' '.join(was[key]).strip()}" for key in was if key not in now),
            *(f"gains {' '.join(now[key]).strip()}" for key in now if key not in was),
            *(
                f"{it[0]} {was[k][1]} → {it[1]}"
                for k, it in now.items()
                if was.get(k, it)[1] != it[1]
            ),
        ]
        if changes:
            alike.setdefault(f"{listed(changes)}.", []).append(it.name)
    for words, names in [*alike.items()][:_MOST_TOLD]:
        yield listed(names[:_MOST_TOLD]) + " and others" * (len(names) > _MOST_TOLD), words
    if len(alike) > _MOST_TOLD:
        yield "Others", "change in like ways."


def _parts(state: State, it: Person) -> dict[str, tuple[str, str]]:
    values, book = state.values_of(it), state.book
    counted = {key_of(n): (n, str(values[key_of(n)])) for n in (*book.resources, *book.derived)}
    return counted | {
        each.slot: (each.label, "" if each.scale.max is None else each.scale.spelt(each.value))
        for each in ratings_of(book, it)
    }
