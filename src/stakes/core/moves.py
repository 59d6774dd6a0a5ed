"""Moves. Each is one class: when it is offered, with which fields, and the events that it makes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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

C = TypeVar("C")
T = TypeVar("T")


class Move(Data, Generic[C], tag_field="move"):
    """What a seat asks to do. Its tag is its name in the API.

    Each hook is given a context and the seat. A game's context is its state, as that seat knows
    it. The table's own moves get a `MoveContext`, which adds the log, the game and the dice.

    A condition on the whole move goes in `require`, and one on what a field names goes in a
    `Candidates`. Either way it both shapes the prompts and words the refusal.
    """

    gm_only: ClassVar[bool] = False
    while_paused: ClassVar[bool] = False
    needs_fresh_screen: ClassVar[bool] = False
    """Whether a page that is behind is refused, since the fields do not say all that was meant.
    That holds anyway for a move that is sent with no fields."""
    meant_to_reveal: ClassVar[bool] = False
    """Whether giving a secret away is the move's whole purpose, and so needs no warning."""
    keeps_secret_parts: ClassVar[bool] = False
    """Whether its events part their text, so that a %%remark%% may be written in it."""
    anonymous: ClassVar[bool] = False
    """Whether nothing that is stored says who made the move."""
    slow: ClassVar[bool] = False
    """Whether deciding can take many milliseconds, so that the server does it in a thread."""
    reads_log: ClassVar[bool] = False
    """Whether its prompts can change with any move or undo, even if the state does not."""

    # What is offered, and where. The three kinds of offer differ only in when a page needs them.

    @classmethod
    def require(cls, context: C, seat: Seat, /) -> None:
        """Raise a `Refusal` if this seat cannot make the move now, whatever its fields."""

    @classmethod
    def questions(cls, context: C, seat: Seat, /) -> Iterable[Prompt]:
        """Return the prompts for this move that others are waiting on."""
        return ()

    @classmethod
    def offers(cls, context: C, seat: Seat, /) -> Iterable[Prompt]:
        """Return the prompts that a page always needs. One with nothing to choose is dropped."""
        return ()

    @classmethod
    def menu_offers(cls, context: C, seat: Seat, /) -> Iterable[Prompt]:
        """Return the prompts that a page needs only while its menu is open."""
        return ()

    @classmethod
    def card_offers(cls, context: C, seat: Seat, /) -> Iterable[Prompt]:
        """Return the prompts that a page needs only while it shows the cards."""
        return ()

    # What it would do, and what it does.

    def preview(self, context: C, seat: Seat, /) -> Preview:
        """Return what would come of the move, for a `previewed` form. It need not be legal yet."""
        return Preview()

    def events(self, context: C, seat: Seat, /) -> Events:
        """Return what the move does, or raise a `Refusal` of its values."""
        raise NotImplementedError

    def decide(self, context: C, seat: Seat, /) -> Events:
        """Return `events`, if `require` allows the move."""
        self.require(context, seat)
        return self.events(context, seat)

    @classmethod
    def example(cls, context: C, seat: Seat, random: Random, /) -> dict[str, Any]:
        """Return values for bots and tests, where filling in the form at random would not do."""
        return {}

    @classmethod
    def ask(cls, label: str, place: Place = "play", *fields: Field | str, **more: Any) -> Prompt:
        """A prompt with these fields, or with all of the move's that are annotated with `about`.

        A string stands for the annotated field of that name. `more` sets the prompt's other parts.
        """
        asked = tuple([cls.field(field) if isinstance(field, str) else field for field in fields])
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
    """The short way to write a `Move` that has one prompt: what that does not admit is refused."""

    thread: Phrase | None = None
    """The thread being answered, so that an answer for one conflict never lands on the next."""

    @classmethod
    def offer(cls, state: S, seat: Seat) -> Prompt | None:
        """Return the prompt. If this seat cannot make the move, give None or raise a `Refusal`."""
        raise NotImplementedError

    @classmethod
    def questions(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        return [prompt for prompt in cls._offer_with_thread(state, seat) if prompt.place == "now"]

    @classmethod
    def offers(cls, state: S, seat: Seat) -> Iterable[Prompt]:
        return [prompt for prompt in cls._offer_with_thread(state, seat) if prompt.place != "now"]

    def decide(self, state: S, seat: Seat) -> Events:
        self.require(state, seat)
        prompt = self.offer(state, seat)
        if prompt is None or self.thread not in (None, prompt.thread):
            raise Refusal("not_now", "You cannot do that just now.")
        if refusal := prompt.opened().refusal(asdict(self)):
            raise refusal
        if not isinstance(events := self.events(state, seat), list | tuple):
            raise TypeError(f"{type(self).__name__}.events must return a list of events.")
        return events

    @classmethod
    def _offer_with_thread(cls, state: S, seat: Seat) -> Iterator[Prompt]:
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
        candidates = list(self._every(state, seat))
        for hindrance in self._hindrances:
            candidates = [
                candidate for candidate in candidates if not hindrance(state, seat, candidate)
            ]
        return candidates

    def named(self, state: S, seat: Seat, name: str) -> T:
        candidate = self._find(state, seat, name)
        for hindrance in self._hindrances:
            if refusal := hindrance(state, seat, candidate):
                raise refusal
        return candidate

    def hindrance(self, state: S, seat: Seat, candidate: T) -> Refusal | None:
        for hindrance in self._hindrances:
            if refusal := hindrance(state, seat, candidate):
                return refusal
        return None


Needed = Literal["always", "menu", "cards"]


OFFERS: dict[str, Needed] = {"offers": "always", "menu_offers": "menu", "card_offers": "cards"}


def _state_as_context(state: Any) -> Any:
    return state


class PromptSource(NamedTuple):
    """One of a move's hooks that makes prompts."""

    move: type[Move[Any]]
    hook: Callable[[Any, Seat], Iterable[Prompt]]
    needed: Needed = "always"
    """What a page must be showing to have any use for its prompts."""
    context_of: Callable[[Any], Any] = _state_as_context
    """The function that turns a state into the move's context."""

    def prompts(self, state: Any, seat: Seat, opened: bool = True) -> list[Prompt]:
        """Return the prompts that this seat can be shown, with their forms if `opened`."""
        if self.move.gm_only and not seat.is_gm:
            return []
        context = self.context_of(state)
        try:
            self.move.require(context, seat)
            offered = self.hook(context, seat)
            return [one.opened() if opened else one for one in offered if one.can_be_filled]
        except Refusal:
            return []


def prompt_sources(
    moves: Iterable[type[Move[Any]]], hooks: Mapping[str, Needed] = OFFERS
) -> Iterator[PromptSource]:
    """Yield a source for each of these hooks that a move defines. A field of its name is none."""
    for move in moves:
        for name, needed in hooks.items():
            inherited = getattr(Move, name).__func__
            if getattr(hook := getattr(move, name), "__func__", inherited) is not inherited:
                yield PromptSource(move, hook, needed)
