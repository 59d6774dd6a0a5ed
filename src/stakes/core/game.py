"""A game's rules, as the table and the lab see them."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from types import ModuleType
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar, final

from stakes.core.casting import Casting
from stakes.core.data import Data, tag_of
from stakes.core.display import Board, Card, Look
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.house_rules import HouseRules, RuleSet, amend
from stakes.core.forms.prompts import Prompt
from stakes.core.moves import Move, PromptSource, prompt_sources
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Seat, SeatId
from stakes.core.sheets import SheetFormat
from stakes.core.state import S, State
from stakes.core.text.names import find

T = TypeVar("T")


class Throw(Data, Generic[S]):
    """A request for dice. The server's, real ones and a simulator's all answer it alike."""

    id: str
    seat: SeatId
    count: int
    sides: int
    about: str
    thread: str
    landed: Callable[[tuple[int, ...]], Event[S]]
    """The function that makes the event from the faces, highest first."""


class StandingAnswers(Data, Generic[S], kw_only=True):
    """What a seat has said in advance. A game can add fields, annotated with `about`."""

    usual: Annotated[
        bool, about("Otherwise give the usual answer at once", "So nobody ever waits for you.")
    ] = False

    def answer(self, state: S, seat: Seat) -> Move[S] | None:
        return None


def _no_move(state: Any, learner: Seat) -> None:
    return None


def _always(state: Any, learner: Seat) -> bool:
    return True


class Cue(NamedTuple, Generic[S]):
    """One step of a lesson, which waits for the learner to be ready."""

    ready: Callable[[S, Seat], bool]
    """Whether the learner is ready, given the GM's state and the learner's seat."""
    words: str
    move: Callable[[S, Seat], Move[S] | None] = _no_move
    """What the GM then does."""
    needed: Callable[[S, Seat], bool] = _always
    """Whether the step is still needed once the learner is ready. If not, it is skipped."""


class Cover(NamedTuple):
    title: str
    blurb: str
    page: str | None = None
    """The game's rules in Markdown, if not those that come with it."""
    look: Look = "felt"
    players: str = ""
    has_a_gm: bool = True
    uses_dice: bool = False


class Kit(Generic[S]):
    """Moves and events that several games share. A game's own of the same tag take their place."""

    parts: Sequence[type] = ()
    sheets: SheetFormat[Any] | None = None
    casting: Casting | None = None

    def react(self, state: S, event: Event[Any]) -> Events:
        return ()

    def cards(self, state: S, seat: Seat) -> Iterable[Card]:
        return ()


class Game(Generic[S]):
    """A game's rules. Subclass it, and give it a `name`, a `title`, a `blurb` and a `start`."""

    name: ClassVar[str]
    title: ClassVar[str]
    blurb: ClassVar[str]
    """Two sentences for the home page."""
    players: ClassVar[str] = ""
    """How many play, such as “3 to 5, with a GM”."""
    look: ClassVar[Look] = "felt"
    prize: ClassVar[str] = ""
    """What one character takes as the story ends, such as “the throne”."""
    gm_title: ClassVar[str] = "GM"
    uses_dice: ClassVar[bool] = False
    modules: ClassVar[Sequence[ModuleType]] = ()
    """Where its moves, events and studies are defined, if not beside the game itself. Prompts are
    shown in this order."""
    kits: ClassVar[Sequence[Kit[Any]]] = ()
    standing: ClassVar[type[StandingAnswers[Any]]] = StandingAnswers
    playtest: ClassVar[type[Any] | None] = None
    """The game's `Playtest`. Without one, the lab's bots play its prompts at random."""
    lesson: ClassVar[Sequence[Cue[Any]]] = ()
    """What a bot GM says and does to teach a newcomer."""
    rule_sets: ClassVar[Mapping[str, RuleSet]] = {}
    """The house rules that are offered together when a table is started, by name."""
    bot_styles: ClassVar[Mapping[str, str]] = {}
    """How each kind of bot but the usual one plays, by name. `State.bot_style` says which."""
    start: S
    """The state before anything has happened, with the default house rules."""

    def cover(self, rules: Any) -> Cover:
        """What the game is called under these house rules."""
        return Cover(self.title, self.blurb, None, self.look, self.players, True, self.uses_dice)

    def admit(self, state: S, seat: Seat, move: Move[Any]) -> None:
        """Refuse a move that is not for this seat's role, or not for a paused game."""
        if move.gm_only and not seat.is_gm:
            raise Forbidden(f"Only the {self.gm_title} can do that.")
        if state.paused and not move.while_paused:
            raise Refusal("paused", "The game is paused. Talk it over, and resume when ready.")

    def decide(self, state: S, seat: Seat, move: Move[Any]) -> Events:
        if move.gm_only or state.paused:
            self.admit(state, seat, move)
        return move.decide(state, seat)

    def react(self, state: S, event: Event[Any]) -> Events:
        """What follows in this game from one of the table's events, such as a seat joining."""
        return [reaction for kit in self.kits for reaction in kit.react(state, event)]

    def due(self, state: S) -> Events:
        """What now happens by itself. It is asked again until there is nothing."""
        return ()

    def throws(self, state: S) -> Iterable[Throw[S]]:
        """The dice that the game is waiting for."""
        return ()

    def waiting(self, state: S) -> Iterable[SeatId]:
        """The seats whose answers are awaited."""
        return (seat.id for seat in state.seats.values() if any(self.answers(state, seat)))

    def turn(self, state: S) -> SeatId | None:
        """The seat that is to act next, in a game with turns."""
        return None

    def is_slow(self, state: S) -> bool:
        """Whether any move may now take many milliseconds, so the server makes it in a thread."""
        return False

    def in_conflict(self, state: S) -> bool:
        return any(self.waiting(state)) or any(self.throws(state))

    def answers(self, state: S, seat: Seat) -> Iterable[Prompt]:
        """The prompts that others wait on. The GM gets those of away seats too."""
        sources = self._question_sources
        return [prompt for source in sources for prompt in source.prompts(state, seat)]

    @final
    def prompts(self, state: S, seat: Seat) -> Iterable[Prompt]:
        """Return the prompts that the moves offer this seat, and that nobody waits on."""
        return [prompt for source in self.prompt_sources for prompt in source.prompts(state, seat)]

    def bot(self, state: S, seat: Seat, random: Random) -> Move[Any] | None:
        """What a bot in this seat does now. If nothing, it answers what waits on it at random."""
        return None

    def outlook(self, state: S, cast: Sequence[str]) -> Iterable[str]:
        """Tell the GM how a prepared scene with these NPCs is likely to go."""
        return ()

    def cautions(self, state: S) -> dict[str, str]:
        """Return anything grave that a move would bring about, by its tag, the table's too."""
        return {}

    def view(self, state: S) -> dict[str, Any]:
        """The `state` of the JSON API."""
        own = (name for name in state.__struct_fields__ if name not in State.__struct_fields__)
        return {name: getattr(state, name) for name in own}

    def board(self, state: S) -> Board:
        return Board()

    def cards(self, state: S, seat: Seat) -> Iterable[Card]:
        return (card for kit in self.kits for card in kit.cards(state, seat))

    def rules_named(self, name: str) -> HouseRules:
        """Return the house rules of a rule set. An empty name gives the usual ones."""
        if not name:
            return self.start.rules
        rule_set = find(name, self.rule_sets, f"a rule set of {self.title}")
        return amend(self.start.rules, self.rule_sets[rule_set].rules)

    @property
    def has_cards(self) -> bool:
        return type(self).cards is not Game.cards or self.sheets is not None

    @cached_property
    def sheets(self) -> SheetFormat[Any] | None:
        return next((kit.sheets for kit in self.kits if kit.sheets), None)

    @cached_property
    def casting(self) -> Casting:
        return next((kit.casting for kit in self.kits if kit.casting), Casting())

    @cached_property
    def moves(self) -> dict[str, type[Move[Any]]]:
        return self.defined(Move)

    @cached_property
    def events(self) -> dict[str, type[Event[Any]]]:
        events = self.defined(Event)
        for event in events.values():
            if event.audience is Event.audience or callable(event.audience):
                name = event.__name__
                raise TypeError(f"{name} does not name its audience, as a value or a property")
        return events

    def defined(self, base: type[T]) -> dict[str, type[T]]:
        """The game's subclasses of `base` by tag, and then those of its kits."""
        classes = tagged(base, self.modules or [sys.modules[type(self).__module__]])
        for part in (part for kit in self.kits for part in kit.parts if issubclass(part, base)):
            classes.setdefault(tag_of(part), part)
        return classes

    @cached_property
    def prompt_sources(self) -> list[PromptSource]:
        """What `prompts` is gathered from."""
        return [*prompt_sources(self.moves.values())]

    @cached_property
    def _question_sources(self) -> list[PromptSource]:
        return [*prompt_sources(self.moves.values(), {"questions": "always"})]


def tagged(base: type[T], modules: Iterable[ModuleType]) -> dict[str, type[T]]:
    """The subclasses of `base` that these modules define with a tag of their own, by tag."""
    classes: dict[str, type[T]] = {}
    for module in modules:
        for member in vars(module).values():
            if isinstance(member, type) and issubclass(member, base):
                tag = tag_of(member)
                # msgspec tags a class with its own name unless told otherwise: those are bases.
                if member.__module__ != module.__name__ or (
                    tag == member.__name__ and member.__subclasses__()
                ):
                    continue
                if tag == member.__name__ or classes.setdefault(tag, member) is not member:
                    raise TypeError(f"{member.__name__} needs a tag of its own")
    return classes
