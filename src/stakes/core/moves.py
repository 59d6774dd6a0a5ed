"""Moves. Each is one class: when it is offered, with which fields, and the events that it makes."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from msgspec.structs import asdict

from stakes.core.data import Data, Phrase, replace, tag_of
from stakes.core.events import Events
from stakes.core.forms import fields as forms
from stakes.core.forms.prompts import HEADINGS, Field, Place, Preview, Prompt
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.core.state import S

T = TypeVar("T")


class Move(Data, Generic[S], tag_field="move"):
    """What a seat asks to do. Its tag is its name in the API.

    A condition on the whole move goes in `require`, and one on what a field names goes in a
    `Candidates`. Either way it both shapes the prompts and words the refusal.
    """

    gm_only: ClassVar[bool] = False
    while_paused: ClassVar[bool] = False
    needs_fresh_screen: ClassVar[bool] = False
    """Its fields do not say all that it was meant for, so a page that is behind cannot make it.
    That holds anyway for a move that is sent with no fields."""
    meant_to_reveal: ClassVar[bool] = False
    """Giving a secret away is its whole purpose, so that needs no warning."""
    slow: ClassVar[bool] = False
    """Deciding it can take many milliseconds, so the server does that apart from other tables."""

    @classmethod
    def require(cls, state: S, seat: Seat) -> None:
        """Raise a `Refusal` if this seat cannot make the move now, whatever its fields."""

    @classmethod
    def questions(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        """The prompts for this move that others are waiting on."""
        return ()

    @classmethod
    def offers(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        """Its other prompts. One with nothing to choose in a required field is not shown."""
        return ()

    @classmethod
    def menu_offers(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        """As `offers`, but a page asks for these only while its menu is open."""
        return ()

    @classmethod
    def card_offers(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        """The same, while it shows the cards."""
        return ()

    def events(self, state: S, seat: Seat) -> Events:
        """What the move does, or a `Refusal` of its values."""
        raise NotImplementedError

    def decide(self, state: S, seat: Seat) -> Events:
        self.require(state, seat)
        return self.events(state, seat)

    def foresee(self, state: S, seat: Seat) -> Preview:
        """What would come of it, for a `foreseen` prompt's form. It need not be legal."""
        return Preview()

    @classmethod
    def example(cls, state: S, seat: Seat, random: Random) -> dict[str, Any]:
        """Values for bots and tests to use, where filling in the form at random would not do."""
        return {}

    @classmethod
    def ask(cls, label: str, place: Place = "play", *fields: Field | str, **more: Any) -> Prompt:
        """A prompt with these fields, or with all of the move's that are annotated with `about`.

        A string stands for the annotated field of that name. `more` sets the prompt's other parts.
        """
        asked = tuple([cls.field(each) if isinstance(each, str) else each for each in fields])
        more.setdefault("fields", asked or tuple(forms.asked(cls).values()))
        if "section" in more:
            more.setdefault("about", HEADINGS[more["section"]])
        return Prompt(tag_of(cls), label, place, **more)

    @classmethod
    def field(cls, name: str, **changes: Any) -> Field:
        """The form's field for one of the move's that is annotated with `about`."""
        if (field := forms.asked(cls).get(name)) is None:
            raise TypeError(f"{cls.__name__} has no field “{name}” that is annotated with about.")
        return replace(field, **changes) if changes else field


class Offered(Move[S], kw_only=True):
    """A move with one prompt, which is refused unless that prompt admits its values."""

    thread: Phrase | None = None
    """The page sends this, so that an answer meant for one conflict never lands on the next."""

    @classmethod
    def offer(cls, state: S, seat: Seat) -> Prompt | None:
        """None, or a `Refusal` that says why, if this seat cannot make it now."""
        raise NotImplementedError

    @classmethod
    def questions(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        return [each for each in cls._threaded(state, seat) if each.place == "now"]

    @classmethod
    def offers(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        return [each for each in cls._threaded(state, seat) if each.place != "now"]

    def decide(self, state: S, seat: Seat) -> Events:
        self.require(state, seat)
        prompt = self.offer(state, seat)
        if prompt is None or self.thread not in (None, prompt.thread):
            raise Refusal("not_now", "You cannot do that just now.")
        if refusal := prompt.refusal(asdict(self)):
            raise refusal
        if not isinstance(events := self.events(state, seat), list | tuple):
            raise TypeError(f"{type(self).__name__}.events must return a list of events.")
        return events

    @classmethod
    def _threaded(cls, state: S, seat: Seat) -> Iterator[Prompt]:
        if prompt := cls.offer(state, seat):
            yield prompt.giving(thread=prompt.thread) if prompt.thread else prompt


class Candidates(Generic[S, T]):
    """The things that a field of a move may name, such as the characters who can act.

    `every` lists them and `find` looks one up by name. A hindrance returns the `Refusal` that
    rules one out, or None. The form leaves out just those that the move would refuse.
    """

    def __init__(
        self,
        every: Callable[[S, Seat], Iterable[T]],
        find: Callable[[S, Seat, str], T],
        *hindrances: Callable[[S, Seat, T], Refusal | None],
    ) -> None:
        self._every, self._find, self._hindrances = every, find, hindrances

    def unless(self, *hindrances: Callable[[S, Seat, T], Refusal | None]) -> "Candidates[S, T]":
        return Candidates(self._every, self._find, *self._hindrances, *hindrances)

    def all(self, state: S, seat: Seat) -> list[T]:
        found = list(self._every(state, seat))
        for hindrance in self._hindrances:
            found = [each for each in found if not hindrance(state, seat, each)]
        return found

    def named(self, state: S, seat: Seat, name: str) -> T:
        found = self._find(state, seat, name)
        if self._hindrances and (refusal := self.hindrance(state, seat, found)):
            raise refusal
        return found

    def hindrance(self, state: S, seat: Seat, one: T) -> Refusal | None:
        for hindrance in self._hindrances:
            if refusal := hindrance(state, seat, one):
                return refusal
        return None


Needed = Literal["always", "menu", "cards"]


class Source(NamedTuple):
    """One of a move's ways of making prompts."""

    move: type[Move[Any]]
    offers: Callable[[Any, Seat], Iterable[Prompt]]
    needed: Needed = "always"
    """What a page must be showing to have any use for them."""

    def prompts(self, state: Any, seat: Seat) -> list[Prompt]:
        """Those that this seat can be shown."""
        if self.move.gm_only and not seat.is_gm:
            return []
        try:
            self.move.require(state, seat)
            return [each for each in self.offers(state, seat) if each.can_be_filled]
        except Refusal:
            return []


def sources(moves: Iterable[type[Move[Any]]], **methods: Needed) -> Iterator[Source]:
    """For each of these class methods that a move defines. A field of that name is not one."""
    for move in moves:
        for name, needed in methods.items():
            usual = getattr(Move, name).__func__
            if getattr(own := getattr(move, name), "__func__", usual) is not usual:
                yield Source(move, own, needed)
